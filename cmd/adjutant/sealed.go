package main

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/adjutant/adjutant/internal/filelock"
	"github.com/adjutant/adjutant/internal/userdir"
)

const (
	// maxSealedBytes is past the largest journal, and a plan with its diffs.
	maxSealedBytes = 1 << 30
	maxKeyBytes    = 64 << 10
	minKeyBytes    = 16
)

// keyFlag chooses the key of journals and plans.
type keyFlag struct {
	Key string `help:"File of 16 or more random bytes that encrypts journals and plans. Default: one made in the user's configuration folder." placeholder:"FILE"`
}

// sealedFile is a journal or a plan on disk.
type sealedFile struct {
	name string
	key  []byte
}

// sealed finds the key for a file, and keeps scripts away from both. Without a
// name there is no file.
func (k *keyFlag) sealed(name string, flags *runFlags) (f sealedFile, err error) {
	f.name = name
	if name == "" {
		return f, nil
	}
	flags.private = append(flags.private, name, f.claimed(), f.lockName())
	keyFile := k.Key
	if keyFile == "" {
		if keyFile, err = userKey(); err != nil {
			return f, fmt.Errorf("cannot make a key for %s (%w): name a file of random bytes with --key", name, err)
		}
	}
	flags.private = append(flags.private, keyFile)
	text, err := readAtMost(keyFile, maxKeyBytes)
	if err != nil {
		return f, fmt.Errorf("cannot read the key: %w", err)
	}
	// An editor's byte order mark or last line break is no part of a key.
	if f.key = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))); len(f.key) < minKeyBytes {
		return f, fmt.Errorf("the key in %s is shorter than %d bytes: make one with openssl rand -hex 32", keyFile, minKeyBytes)
	}
	return f, nil
}

// userKey names the user's own key, which it makes on first use.
func userKey() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	name := filepath.Join(dir, "adjutant", "journal.key")
	if _, err := os.Stat(name); !errors.Is(err, fs.ErrNotExist) {
		return name, err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return "", err
	}
	// A link fails if another process has made the key meanwhile, and that one stays.
	if err := userdir.Place(name, []byte(rand.Text()+rand.Text()+"\n"), os.Link); !errors.Is(err, fs.ErrExist) {
		return name, err
	}
	return name, nil
}

func readAtMost(name string, limit int64) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, fmt.Errorf("%s is larger than %d bytes", name, limit)
	}
	return io.ReadAll(io.LimitReader(file, limit))
}

func (f sealedFile) save(seal func(key []byte) ([]byte, error)) error {
	data, err := seal(f.key)
	if err == nil {
		err = userdir.Place(f.name, data, os.Rename)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", f.name, err)
	}
	return nil
}

// vacant checks, before a script does anything, that its journal could be kept.
func (f sealedFile) vacant() error {
	if f.name == "" {
		return nil
	}
	if _, err := os.Lstat(f.name); err == nil {
		return fmt.Errorf("%s exists: go on with adjutant resume, or remove it", f.name)
	}
	if err := userdir.Place(f.name, nil, func(_, _ string) error { return nil }); err != nil {
		return fmt.Errorf("cannot write %s: %w", f.name, err)
	}
	return nil
}

// claimed is a journal's name while it is being resumed, so that a second
// process cannot repeat what follows its ask.
func (f sealedFile) claimed() string { return f.name + ".resuming" }

func (f sealedFile) lockName() string { return f.name + ".lock" }

// reserve keeps a journal for this process, since two that saved in turn would each lose
// what the other had defined. The lock is on a second file, because saving replaces the first.
func (f sealedFile) reserve() (release func(), err error) {
	if f.name == "" {
		return func() {}, nil
	}
	lock, err := os.OpenFile(f.lockName(), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", f.name, err)
	}
	held, err := filelock.Try(lock)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot lock %s: %w", f.name, err), lock.Close())
	}
	// Its last holder may have removed it since it was opened.
	opened, _ := lock.Stat()
	named, _ := os.Stat(f.lockName())
	if !held || !os.SameFile(opened, named) {
		return nil, errors.Join(fmt.Errorf("%s is in use by another repl: end that one, or name another journal", f.name), lock.Close())
	}
	return func() {
		_ = os.Remove(f.lockName()) // one that stays holds nobody up
		_ = lock.Close()
	}, nil
}
