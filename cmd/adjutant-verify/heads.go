package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

const headSuffix = ".head"

var errEmptyHead = errors.New("it is empty")

// findHead reads a head that the writer keeps, if it is there.
func (v *verifier) findHead(path string) error {
	err := v.readHead(path, false)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errEmptyHead) {
		return fmt.Errorf("the head %s: %w", path, err)
	}
	return nil
}

// headFolder is where the writer keeps this user's heads, each under the hash of
// its log's first entry. It is empty if the user has no such folder.
func headFolder() string {
	state := os.Getenv("XDG_STATE_HOME")
	switch {
	case filepath.IsAbs(state):
		return filepath.Join(state, "adjutant", "audit")
	case runtime.GOOS == "windows", runtime.GOOS == "darwin":
		if config, err := os.UserConfigDir(); err == nil {
			return filepath.Join(config, "adjutant", "state", "audit")
		}
	default:
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, ".local", "state", "adjutant", "audit")
		}
	}
	return ""
}
