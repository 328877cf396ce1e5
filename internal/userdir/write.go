package userdir

import (
	"errors"
	"os"
	"path/filepath"
)

// WriteFile replaces a file, whole or not at all, with one that only its owner can
// read. It makes any folder that is missing.
func WriteFile(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return Place(name, content, os.Rename)
}

// Place makes a whole file that only its owner can read, and has place give it its name.
func Place(name string, content []byte, place func(from, to string) error) error {
	draft, err := os.CreateTemp(filepath.Dir(name), ".adjutant-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return place(draft.Name(), name)
}
