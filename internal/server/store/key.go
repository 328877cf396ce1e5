package store

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/sha256"
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/adjutant/adjutant/ifc/audit"
)

// keyFile holds the key, in the data folder, unless the operator gives one.
const keyFile = "server.key"

// LoadKey reads a key as adjutant audit keygen writes it.
func LoadKey(path string) (ed25519.PrivateKey, error) {
	signer, err := audit.LoadKey(path)
	if err != nil {
		return nil, err
	}
	return signer.(ed25519.PrivateKey), nil
}

// settleKey finds the database's key, or makes one for a new database.
//
// Schema 1 kept the key in the database. For SQLite it moves to the folder that the database is in. For
// PostgreSQL it stays until [Store.ExportKey], since this machine's folder may not last, and other machines lack it.
func (s *Store) settleKey(t *tx, o Options) error {
	public, err := t.setting("public_key")
	if err != nil {
		return err
	}
	inside, err := t.setting("key")
	if err != nil {
		return err
	}
	if s.key, err = s.findKey(o, inside, public == ""); err != nil {
		return err
	}
	own := hex.EncodeToString(s.PublicKey())
	if public != "" && public != own {
		return errors.New("its logs are signed with another key: give the key of its first start with --key")
	}
	if inside != "" && !s.KeyInDatabase {
		if err := t.forgetKey(); err != nil {
			return err
		}
	}
	s.fileCipher, s.heldCipher, s.stateCipher = s.cipherFor("workspaces"), s.cipherFor("held results"), s.cipherFor("state")
	return t.set("public_key", own)
}

func (s *Store) findKey(o Options, inside string, isNew bool) (key ed25519.PrivateKey, err error) {
	if o.Key != nil {
		return o.Key, nil
	}
	if inside != "" {
		seed, _ := hex.DecodeString(inside)
		if len(seed) != ed25519.SeedSize {
			return nil, errors.New("its signing key is damaged: restore it from a backup")
		}
		key, s.KeyInDatabase = ed25519.NewKeyFromSeed(seed), o.URL != ""
		if s.KeyInDatabase {
			return key, nil
		}
	}
	s.KeyFile = filepath.Join(o.Dir, keyFile)
	if _, err := os.Stat(s.KeyFile); !errors.Is(err, fs.ErrNotExist) {
		return LoadKey(s.KeyFile)
	}
	if isNew {
		_, key, _ = ed25519.GenerateKey(nil) // the system's random source cannot fail
	} else if key == nil {
		return nil, fmt.Errorf("its logs are signed with another key, and %s is missing: copy it from the first instance or a backup, or give the key with --key", s.KeyFile)
	}
	if err := os.MkdirAll(o.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot keep a key in the data folder: %w: give --data or --key", err)
	}
	return key, writeKey(s.KeyFile, key)
}

// writeKey returns once a new file and its name are on the disk, since the only other copy may be deleted next.
func writeKey(path string, key ed25519.PrivateKey) error {
	der, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("cannot write the key: %w", err)
	}
	if err := errors.Join(pem.Encode(file, &pem.Block{Type: "PRIVATE KEY", Bytes: der}), file.Sync(), file.Close()); err != nil {
		return errors.Join(fmt.Errorf("cannot write the key: %w", err), os.Remove(path))
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	_ = folder.Sync() // Windows cannot flush a folder
	return folder.Close()
}

// ExportKey writes the key to a new file, and removes it from the database if it is there.
func (s *Store) ExportKey(ctx context.Context, path string) error {
	if err := writeKey(path, s.key); err != nil {
		return err
	}
	return s.write(ctx, "", (*tx).forgetKey)
}

func (t *tx) forgetKey() error { return t.exec(`DELETE FROM settings WHERE name = 'key'`) }

// derive returns 32 bytes that follow from the key, and differ for each use.
func (s *Store) derive(use string) []byte {
	key, _ := hkdf.Key(sha256.New, s.key.Seed(), nil, "adjutant-server "+use, 32) // it fails only for a far greater length
	return key
}

func (s *Store) cipherFor(use string) cipher.AEAD {
	block, _ := aes.NewCipher(s.derive(use)) // with these sizes, neither can fail
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}
