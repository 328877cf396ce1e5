package effects

import (
	"io/fs"
	"strconv"

	"golang.org/x/sys/unix"
)

// chmodByDescriptor changes an unreadable file without following a link, on
// kernels before 6.6, whose fchmodat cannot.
func chmodByDescriptor(dir int, name string, mode fs.FileMode) error {
	fd, err := unix.Openat(dir, name, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(fd) }()
	return unix.Chmod("/proc/self/fd/"+strconv.Itoa(fd), uint32(mode))
}
