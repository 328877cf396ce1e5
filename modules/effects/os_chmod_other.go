//go:build unix && !linux

package effects

import (
	"io/fs"
	"syscall"
)

// chmodByDescriptor is needed only on Linux.
func chmodByDescriptor(int, string, fs.FileMode) error { return syscall.EOPNOTSUPP }
