// Package userdir names the folders in which Adjutant keeps a user's own files.
// Neither a script nor a program that it runs may touch them.
package userdir

import (
	"os"
	"path/filepath"
	"runtime"
)

const name = "adjutant"

// Config returns the folder of the user's keys and settings. It may not exist yet.
func Config() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, name), nil
}

// State returns the folder of what one run must remember for the next, such as
// the plans that have been applied. It may not exist yet.
func State() (string, error) {
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, name), nil
	}
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		dir, err := Config()
		if err != nil {
			return "", err
		}
		return filepath.Join(dir, "state"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(home, ".local", "state", name), nil
}

// All returns those of the two folders that can be named.
func All() (dirs []string) {
	for _, find := range []func() (string, error){Config, State} {
		if dir, err := find(); err == nil {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
