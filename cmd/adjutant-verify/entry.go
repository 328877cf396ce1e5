package main

import (
	"bufio"
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

const (
	formatVersion  = 1
	maxEntryBytes  = 8 << 20
	signingContext = "adjutant-audit-v1:"
	bundleStart    = `{"bundle":`
	bom            = "\uFEFF"

	// Every line ends with a seal of fixed length: ,"hash":"…","sig":"…"}
	beforeHash, beforeSig, afterSig = `,"hash":"`, `","sig":"`, `"}`
	hashLetters, sigLetters         = 64, 88
	sealBytes                       = len(beforeHash) + hashLetters + len(beforeSig) + sigLetters + len(afterSig)
)

// An entry holds the parts of a line that the checks need.
type entry struct {
	Version int                   `json:"v"`
	Seq     uint64                `json:"seq"`
	Prev    string                `json:"prev"`
	Type    string                `json:"type"`
	Headed  bool                  `json:"headed"`
	After   *struct{ Seq uint64 } `json:"after"`

	body      []byte // all that comes before the seal
	hash, sig string
	signed    bool
}

// parseEntry keeps line, and finds out whether key signed the hash that it states.
func parseEntry(line []byte, key ed25519.PublicKey) (entry, error) {
	var e entry
	cut := len(line) - sealBytes
	if cut < 0 || json.Unmarshal(line, &e) != nil {
		return e, errors.New("altered content: it is not a whole entry")
	}
	if e.Version != formatVersion {
		return e, fmt.Errorf("altered content, or a newer format: it has version %d, and this verifier reads %d", e.Version, formatVersion)
	}
	seal := string(line[cut:])
	e.body = line[:cut]
	e.hash = seal[len(beforeHash):][:hashLetters]
	e.sig = seal[len(beforeHash)+hashLetters+len(beforeSig):][:sigLetters]
	if seal != beforeHash+e.hash+beforeSig+e.sig+afterSig {
		return e, errors.New("altered content: it does not end with a hash and a signature")
	}
	sig, err := base64.StdEncoding.Strict().DecodeString(e.sig)
	e.signed = err == nil && ed25519.Verify(key, []byte(signingContext+e.hash), sig)
	return e, nil
}

// A check passes or fails one entry, given the one before it.
type check struct {
	failure string
	passes  func(previous, e *entry) bool
}

var (
	contentCheck = check{"altered content: it does not match its hash", func(_, e *entry) bool {
		sum := sha256.Sum256(e.body)
		return hex.EncodeToString(sum[:]) == e.hash
	}}
	signatureCheck = check{"bad signature: this key did not sign it", func(_, e *entry) bool {
		return e.signed
	}}
	linkCheck = check{"broken link: it does not follow the entry before it", func(previous, e *entry) bool {
		return e.Seq == previous.Seq+1 && e.Prev == previous.hash && e.Type != "head"
	}}

	allChecks = []check{contentCheck, signatureCheck, linkCheck}
)

// A lineReader gives the lines that are not blank, less what an editor may have added.
type lineReader struct {
	scanner *bufio.Scanner
	number  int
	bytes   int64
	ended   bool // whether the latest line had a line end
}

func newLineReader(r io.Reader) *lineReader {
	lines := &lineReader{scanner: bufio.NewScanner(r)}
	// A bundle's first line holds a whole entry and a little more.
	lines.scanner.Buffer(make([]byte, 64<<10), maxEntryBytes+1<<10)
	lines.scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, line, err := bufio.ScanLines(data, atEOF)
		lines.bytes += int64(advance)
		lines.ended = advance > 0 && data[advance-1] == '\n'
		return advance, line, err
	})
	return lines
}

// next gives io.EOF after the last line.
func (r *lineReader) next() ([]byte, error) {
	for r.scanner.Scan() {
		r.number++
		if line := bytes.Trim(bytes.TrimPrefix(r.scanner.Bytes(), []byte(bom)), " \t\r"); len(line) > 0 {
			return bytes.Clone(line), nil
		}
	}
	if err := r.scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, fmt.Errorf("line %d: altered content: it is longer than any entry", r.number+1)
	} else if err != nil {
		return nil, err
	}
	return nil, io.EOF
}
