//go:build unix

package filelock

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// Try takes a lock that the system drops if the process dies.
func Try(file *os.File) (held bool, err error) { return try(file, unix.LOCK_EX) }

// TryShared is Try for a lock that others may hold too.
func TryShared(file *os.File) (held bool, err error) { return try(file, unix.LOCK_SH) }

func try(file *os.File, kind int) (held bool, err error) {
	err = unix.Flock(int(file.Fd()), kind|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) || errors.Is(err, unix.EINTR) {
		return false, nil
	}
	return err == nil, err
}

// Unlock gives the lock up.
func Unlock(file *os.File) error { return unix.Flock(int(file.Fd()), unix.LOCK_UN) }

// SyncFolder makes the names of new files as durable as their content.
func SyncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
