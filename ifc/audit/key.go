package audit

import (
	"crypto"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// maxKeyBytes is far more than any key file, which is about 120 bytes.
const maxKeyBytes = 64 << 10

// GenerateKey writes a new private key to path, readable by its owner alone,
// and the public key to path + ".pub". It never overwrites a file.
func GenerateKey(path string) error {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	privateDER, err := x509.MarshalPKCS8PrivateKey(private)
	if err != nil {
		return err
	}
	publicDER, err := x509.MarshalPKIXPublicKey(public)
	if err != nil {
		return err
	}
	if err := createPEM(path, 0o600, "PRIVATE KEY", privateDER); err != nil {
		return err
	}
	if err := createPEM(path+".pub", 0o644, "PUBLIC KEY", publicDER); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func createPEM(path string, mode fs.FileMode, kind string, der []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists, and a key is never overwritten: choose another name", path)
	} else if err != nil {
		return err
	}
	if err := errors.Join(pem.Encode(file, &pem.Block{Type: kind, Bytes: der}), file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// LoadKey reads an Ed25519 private key in PKCS #8 PEM, as GenerateKey writes it.
func LoadKey(path string) (crypto.Signer, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the audit key (`adjutant audit keygen` makes one): %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxKeyBytes))
	if err != nil {
		return nil, fmt.Errorf("cannot read the audit key: %w", err)
	}
	if block, _ := pem.Decode(trimLine(data)); block != nil {
		if block.Type == "PUBLIC KEY" {
			return nil, fmt.Errorf("%s is a public key: signing needs the private one, without .pub", path)
		}
		key, _ := x509.ParsePKCS8PrivateKey(block.Bytes) // any failure gets the message below
		if private, ok := key.(ed25519.PrivateKey); ok {
			return private, nil
		}
	}
	return nil, fmt.Errorf("%s is not an Ed25519 private key in PKCS #8 PEM: make one with `adjutant audit keygen`", path)
}

func publicKey(signer crypto.Signer) (ed25519.PublicKey, error) {
	if signer != nil {
		if key, ok := signer.Public().(ed25519.PublicKey); ok && len(key) == ed25519.PublicKeySize {
			return key, nil
		}
	}
	return nil, errors.New("an audit log needs a signer with an Ed25519 key")
}
