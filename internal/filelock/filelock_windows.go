package filelock

import (
	"errors"
	"math"
	"os"

	"golang.org/x/sys/windows"
)

// lockedByte lies far past any content, because a Windows lock also keeps readers out.
func lockedByte() *windows.Overlapped { return &windows.Overlapped{OffsetHigh: math.MaxInt32} }

// Try takes a lock that the system drops if the process dies.
func Try(file *os.File) (held bool, err error) { return try(file, windows.LOCKFILE_EXCLUSIVE_LOCK) }

// TryShared is Try for a lock that others may hold too.
func TryShared(file *os.File) (held bool, err error) { return try(file, 0) }

func try(file *os.File, kind uint32) (held bool, err error) {
	err = windows.LockFileEx(windows.Handle(file.Fd()), kind|windows.LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, lockedByte())
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return false, nil
	}
	return err == nil, err
}

// Unlock gives the lock up.
func Unlock(file *os.File) error {
	return windows.UnlockFileEx(windows.Handle(file.Fd()), 0, 1, 0, lockedByte())
}

// SyncFolder does nothing: a folder that os.Open opened cannot be flushed on Windows.
func SyncFolder(string) error { return nil }
