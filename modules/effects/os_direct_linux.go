package effects

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/adjutant/adjutant/vm/effect"
)

// Linux can walk a whole path in one call and refuse every link on the way, which is
// what locate does with four calls for each folder. Nothing is remembered between
// operations, so there is nothing that a change to the disk could make stale.

// hasDirectCalls is false before Linux 5.6, and in a container that filters the calls.
var hasDirectCalls = sync.OnceValue(func() bool {
	fd, err := openFolder("/")
	if err != nil {
		return false
	}
	defer release(fd)
	_, _, ok := describeOpen(fd)
	return ok
})

// openDirectly opens a path in which no name is a link.
func openDirectly(p string, flags int, mode fs.FileMode) (fd int, err error) {
	if flags&unix.O_PATH == 0 {
		flags |= unix.O_LARGEFILE
	}
	how := unix.OpenHow{Flags: uint64(flags | unix.O_CLOEXEC), Mode: uint64(mode), Resolve: unix.RESOLVE_NO_SYMLINKS}
	return unix.Openat2(unix.AT_FDCWD, p, &how)
}

func openFolder(p string) (fd int, err error) {
	return openDirectly(p, unix.O_PATH|unix.O_DIRECTORY, 0)
}

func release(fd int) { _ = unix.Close(fd) } // nothing was written to it

// resolveDirectly returns the canonical form of a path that has no link to follow.
func resolveDirectly(p string, follow bool) (string, bool) {
	if !strings.HasPrefix(p, "/") || len(p) > maxPath || strings.Contains(p, "/..") || !hasDirectCalls() {
		return "", false
	}
	// Asking for a folder saves closing a file: the walk is over by the time that fails.
	flags := unix.O_PATH | unix.O_DIRECTORY
	if !follow {
		flags |= unix.O_NOFOLLOW
	}
	fd, err := openDirectly(p, flags, 0)
	if err == nil {
		release(fd)
	}
	return path.Clean(p), err == nil || errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR)
}

// fileDirectly carries out the usual case of the usual operations. If it is not done
// it has changed nothing, and the walk by locate does the work or finds the error.
func fileDirectly(op *effect.FileOp) (result effect.FileResult, done bool, err error) {
	if !isPlainlyCanonical(op.Path) || !hasDirectCalls() {
		return result, false, nil
	}
	switch op.Op {
	case effect.Stat:
		fd, err := openDirectly(op.Path, unix.O_PATH|unix.O_NOFOLLOW, 0)
		if err != nil {
			return result, errors.Is(err, unix.ENOENT), err
		}
		defer release(fd)
		info, born, ok := describeOpen(fd)
		info.BirthTime = born
		return effect.FileResult{Info: info}, ok, nil
	case effect.List:
		fd, err := openDirectly(op.Path, unix.O_RDONLY|unix.O_DIRECTORY, 0)
		if err != nil {
			return result, false, nil
		}
		result.Entries, err = listAndClose(os.NewFile(uintptr(fd), op.Path))
		return result, true, err
	case effect.Read:
		return readDirectly(op)
	case effect.Write:
		result.Info, done, err = writeDirectly(op)
	case effect.Remove:
		done = inFolder(op.Path, func(dir int, name string) bool { return unix.Unlinkat(dir, name, 0) == nil })
	case effect.Rename:
		done = isPlainlyCanonical(op.Target) && inFolder(op.Path, func(from int, name string) bool {
			rename := func(to int, newName string) bool { return unix.Renameat(from, name, to, newName) == nil }
			if folder, newName := path.Split(op.Target); folder == strings.TrimSuffix(op.Path, name) {
				return rename(from, newName)
			}
			return inFolder(op.Target, rename)
		})
	}
	return result, done, err
}

// isPlainlyCanonical leaves it to the kernel to refuse a name that is too long or has a null byte.
func isPlainlyCanonical(p string) bool {
	return len(p) > 1 && len(p) <= maxPath && p[0] == '/' && path.Clean(p) == p
}

func inFolder(p string, act func(dir int, name string) bool) bool {
	folder, name := path.Split(p)
	dir, err := openFolder(folder)
	if err != nil {
		return false
	}
	defer release(dir)
	return act(dir, name)
}

// describeOpen describes an open file, if it is a regular one or a folder.
func describeOpen(fd int) (info effect.Info, born time.Time, ok bool) {
	var stat unix.Statx_t
	if unix.Statx(fd, "", unix.AT_EMPTY_PATH, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &stat) != nil {
		return info, born, false
	}
	at := func(t unix.StatxTimestamp) time.Time { return time.Unix(t.Sec, int64(t.Nsec)) }
	info = effect.Info{
		Mode: fs.FileMode(stat.Mode).Perm(), Size: int64(stat.Size), ID: stat.Ino,
		Device: int64(unix.Mkdev(stat.Dev_major, stat.Dev_minor)), Links: int64(stat.Nlink), UID: int64(stat.Uid), GID: int64(stat.Gid),
		ModTime: at(stat.Mtime), AccessTime: at(stat.Atime), ChangeTime: at(stat.Ctime),
	}
	if stat.Mask&unix.STATX_BTIME != 0 {
		born = at(stat.Btime)
	}
	for _, bit := range [...]struct {
		theirs uint16
		ours   fs.FileMode
	}{{unix.S_IFDIR, fs.ModeDir}, {unix.S_ISUID, fs.ModeSetuid}, {unix.S_ISGID, fs.ModeSetgid}, {unix.S_ISVTX, fs.ModeSticky}} {
		if stat.Mode&bit.theirs != 0 {
			info.Mode |= bit.ours
		}
	}
	kind := stat.Mode & unix.S_IFMT
	return info, born, kind == unix.S_IFREG || kind == unix.S_IFDIR
}

// openRegular looks before it opens, since merely opening a device can have an effect.
func openRegular(p string, flags int) (fd int, info effect.Info, ok bool) {
	var seen unix.Stat_t
	if unix.Lstat(p, &seen) != nil || seen.Mode&unix.S_IFMT != unix.S_IFREG {
		return 0, info, false
	}
	fd, err := openDirectly(p, flags|openFlags, 0)
	if err != nil {
		return 0, info, false
	}
	if info, _, ok = describeOpen(fd); !ok || !info.Mode.IsRegular() {
		release(fd)
		return 0, effect.Info{}, false
	}
	return fd, info, true
}

func readDirectly(op *effect.FileOp) (result effect.FileResult, done bool, err error) {
	fd, info, ok := openRegular(op.Path, unix.O_RDONLY)
	if !ok {
		return result, false, nil
	}
	defer release(fd)
	data, err := readPart(descriptor(fd), op.Offset, op.Size, info.Size)
	return effect.FileResult{Data: data, Info: info}, true, err
}

func writeDirectly(op *effect.FileOp) (info effect.Info, done bool, err error) {
	flags, fd := unix.O_WRONLY, 0
	if op.Flags&(effect.Append|effect.Replace) == effect.Append {
		flags |= unix.O_APPEND
	}
	if op.Flags&effect.Create != 0 {
		fd, err = openDirectly(op.Path, flags|unix.O_CREAT|unix.O_EXCL, op.Mode.Perm())
		if done = err == nil; !done && (!errors.Is(err, unix.EEXIST) || op.Flags&effect.Exclusive != 0) {
			return info, false, nil
		}
	}
	if !done {
		if fd, _, done = openRegular(op.Path, flags); !done {
			return info, false, nil
		}
		if op.Flags&effect.Replace != 0 && unix.Ftruncate(fd, 0) != nil {
			release(fd)
			return info, false, nil
		}
	}
	err = descriptor(fd).write(op.Data, op.Offset, op.Flags&effect.Append != 0)
	info, _, described := describeOpen(fd)
	if err == nil && !described {
		err = failure(effect.EIO)
	}
	return info, true, cmp.Or(err, unix.Close(fd))
}

// A descriptor is an open regular file. An os.File would take several more calls to set up.
type descriptor int

// ReadAt implements [io.ReaderAt], but may return less than there is.
func (fd descriptor) ReadAt(p []byte, offset int64) (int, error) {
	switch n, err := unix.Pread(int(fd), p, offset); {
	case errors.Is(err, unix.EINTR):
		return 0, nil
	case err == nil && n == 0:
		return 0, io.EOF
	default:
		return max(n, 0), err
	}
}

func (fd descriptor) write(data []byte, offset int64, appends bool) (err error) {
	for n := 0; len(data) > 0; data, offset = data[n:], offset+int64(n) {
		if appends {
			n, err = unix.Write(int(fd), data)
		} else {
			n, err = unix.Pwrite(int(fd), data, offset)
		}
		switch {
		case errors.Is(err, unix.EINTR):
			n = 0
		case err != nil:
			return err
		case n == 0:
			return io.ErrShortWrite
		}
	}
	return nil
}
