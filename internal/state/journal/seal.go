package journal

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A sealed file is one line, "adjutant WHAT VERSION PROTECTION", and then a gob.
// Unlike JSON, that keeps names and text which are not UTF-8.
const (
	encrypted = "aes-256-gcm" // the first line is its additional data
	summed    = "sha-256"     // the file ends with the digest of the rest

	// minKeyBytes is 128 bits. A key is not stretched, so it must be random.
	minKeyBytes = 16
)

// ErrTampered says that a sealed file is not as it was written.
var ErrTampered = errors.New("it was edited or damaged, or sealed with another key")

func newCipher(key []byte, what string) (cipher.AEAD, error) {
	if len(key) < minKeyBytes {
		return nil, fmt.Errorf("a key must be at least %d random bytes", minKeyBytes)
	}
	derived, err := hkdf.Key(sha256.New, key, nil, "adjutant "+what, 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// Seal writes v as a file of the kind what. With no key it is only summed.
func Seal(what string, version int, v any, key []byte) ([]byte, error) {
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(v); err != nil {
		return nil, err
	}
	header := fmt.Sprintf("adjutant %s %d ", what, version)
	if key == nil {
		file := append([]byte(header+summed+"\n"), body.Bytes()...)
		sum := sha256.Sum256(file)
		return append(file, sum[:]...), nil
	}
	aead, err := newCipher(key, what)
	if err != nil {
		return nil, err
	}
	header += encrypted + "\n"
	return aead.Seal([]byte(header), nil, body.Bytes(), []byte(header)), nil
}

// Open reads what Seal wrote, of any version up to latest, into what target returns for
// that version. Given a key, it takes no file without one.
func Open(what string, latest int, file, key []byte, target func(version int) any) error {
	line, body, _ := bytes.Cut(file, []byte("\n"))
	words := strings.Fields(string(line[:min(len(line), 64)]))
	if len(words) != 4 || words[0] != "adjutant" || words[1] != what {
		return fmt.Errorf("it does not start as a %s does: %w", what, ErrTampered)
	}
	version, err := strconv.Atoi(words[2])
	switch {
	case err != nil || version < 1 || version > latest:
		return fmt.Errorf("it has version %q, and this release reads versions up to %d", words[2], latest)
	case words[3] == encrypted && key == nil:
		return errors.New("it is encrypted: give its key")
	case words[3] == encrypted:
		aead, err := newCipher(key, what)
		if err != nil {
			return err
		}
		if body, err = aead.Open(nil, nil, body, file[:min(len(line)+1, len(file))]); err != nil {
			return ErrTampered
		}
	case key != nil:
		return fmt.Errorf("it has no key's seal: %w", ErrTampered)
	case len(body) < sha256.Size || sha256.Sum256(file[:len(file)-sha256.Size]) != Digest(body[len(body)-sha256.Size:]):
		return ErrTampered
	}
	if gob.NewDecoder(bytes.NewReader(body)).Decode(target(version)) != nil {
		return ErrTampered
	}
	return nil
}
