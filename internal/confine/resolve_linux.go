//go:build amd64 || arm64

package confine

import (
	"errors"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const maxLinks = 40 // as in the kernel

// A file is what a name means to the caller.
type file struct {
	// path is canonical.
	path string
	// links are the symbolic links whose own names stood for the file.
	links []string
	// fd pins the file, whatever becomes of its path. It is -1 if there is none.
	fd   int
	stat unix.Stat_t
	// unnamed says that the file is a pipe or the like that the caller has open.
	unnamed bool
	// indirect says that the name does not end in the file's own, as "a/.." does not.
	indirect bool
}

func (f *file) exists() bool        { return f.fd >= 0 }
func (f *file) is(kind uint32) bool { return f.stat.Mode&unix.S_IFMT == kind }

// self is a path of ours that leads to the pinned file.
func (f *file) self() string { return "/proc/self/fd/" + strconv.Itoa(f.fd) }

// pin returns a descriptor that only names the file at a canonical path. It
// follows no link, so the file is the one that the path was judged to mean.
func pin(p string) (int, error) {
	return unix.Openat2(unix.AT_FDCWD, p, &unix.OpenHow{Flags: unix.O_PATH | unix.O_NOFOLLOW | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS})
}

// hold keeps a descriptor until the reply, and describes its file.
func (r *request) hold(p string, fd int, err error) (*file, error) {
	if errors.Is(err, unix.ENOENT) {
		return &file{path: p, fd: -1}, nil
	}
	if err != nil {
		return nil, err
	}
	r.pinned = append(r.pinned, fd)
	f := &file{path: p, fd: fd}
	return f, unix.Fstat(fd, &f.stat)
}

func (r *request) pin(p string) (*file, error) {
	fd, err := pin(p)
	return r.hold(p, fd, err)
}

// existing turns a missing file into an error.
func existing(f *file, err error) (*file, error) {
	if err == nil && !f.exists() {
		return nil, unix.ENOENT
	}
	return f, err
}

// parent pins the folder that holds f, and returns f's name there.
func (r *request) parent(f *file) (folder int, base string, err error) {
	dir, err := existing(r.pin(path.Dir(f.path)))
	if err != nil {
		return 0, "", err
	}
	return dir.fd, path.Base(f.path), nil
}

// openFile returns the file behind one of the caller's descriptors, given its link in /proc.
func (r *request) openFile(link string) (*file, error) {
	fd, err := unix.Open(link, unix.O_PATH|unix.O_CLOEXEC, 0)
	f, err := existing(r.hold("", fd, err))
	if err != nil {
		return nil, err
	}
	if f.path, err = os.Readlink(f.self()); err != nil {
		return nil, err
	}
	f.unnamed = !path.IsAbs(f.path) || f.stat.Nlink == 0 && (strings.HasPrefix(f.path, "/memfd:") || r.inScratch(f.path))
	return f, nil
}

// resolve finds the file that a name means. Of flags it reads
// AT_SYMLINK_NOFOLLOW and AT_EMPTY_PATH.
func (r *request) resolve(n name, flags int) (*file, error) {
	text := ""
	if n.text != 0 {
		var err error
		if text, err = r.text(n.text); err != nil {
			return nil, err
		}
	}
	start := r.proc("cwd")
	if n.folder != unix.AT_FDCWD {
		start = r.proc("fd/" + strconv.Itoa(n.folder))
	}
	switch {
	case text == "" && flags&unix.AT_EMPTY_PATH == 0:
		return nil, unix.ENOENT
	case text == "":
		return r.openFile(start)
	case text[0] != '/':
		dir, err := os.Readlink(start)
		if err != nil || !path.IsAbs(dir) {
			return nil, unix.EBADF
		}
		text = dir + "/" + text
	}
	return r.find(text, flags&unix.AT_SYMLINK_NOFOLLOW == 0)
}

// entry resolves a name that is to be made, moved or removed.
func (r *request) entry(n name) (*file, error) {
	text, err := r.text(n.text)
	if err != nil {
		return nil, err
	}
	f, err := r.resolve(n, unix.AT_SYMLINK_NOFOLLOW)
	if err == nil {
		base := path.Base(text)
		f.indirect = base == "." || base == ".." || len(f.links) > 0 || f.unnamed
	}
	return f, err
}

// find resolves an absolute path.
func (r *request) find(text string, follow bool) (*file, error) {
	folder := strings.HasSuffix(text, "/") || strings.HasSuffix(text, "/.")
	follow = follow || folder
	f, err := (*file)(nil), error(unix.ELOOP)
	if !strings.Contains(text, "/..") { // most paths hold no link, which one call can show
		f, err = r.pin(path.Clean(text))
	}
	if errors.Is(err, unix.ELOOP) || err == nil && follow && f.is(unix.S_IFLNK) {
		f, err = r.walk(text, follow)
	}
	if err == nil && folder && f.exists() && !f.is(unix.S_IFDIR) {
		return nil, unix.ENOTDIR
	}
	return f, err
}

// walk follows links one at a time. The kernel would take /proc/self for us.
func (r *request) walk(text string, follow bool) (*file, error) {
	split := func(p string) []string {
		return slices.DeleteFunc(strings.Split(p, "/"), func(s string) bool { return s == "" || s == "." })
	}
	var links []string
	here, ahead := "/", split(text)
	for hops := 0; len(ahead) > 0; {
		folder := here
		here, ahead = path.Join(here, ahead[0]), ahead[1:]
		last := len(ahead) == 0
		if last && !follow {
			break
		}
		target, err := os.Readlink(here)
		switch {
		case here == "/proc/self":
			target = strconv.Itoa(r.process())
		case here == "/proc/thread-self":
			target = strconv.Itoa(r.process()) + "/task/" + strconv.Itoa(int(r.Thread))
		case errors.Is(err, unix.EINVAL), errors.Is(err, unix.ENOENT) && last: // it is no link
			continue
		case err != nil:
			return nil, err
		case last && path.Base(folder) == "fd" && r.ownProc(folder):
			f, err := r.openFile(here)
			if err == nil {
				f.links = []string{here}
			}
			return f, err
		}
		hops++
		if hops > maxLinks {
			return nil, unix.ELOOP
		}
		if last {
			links = append(links, here)
		}
		here, ahead = folder, append(split(target), ahead...)
		if path.IsAbs(target) {
			here = "/"
		}
	}
	f, err := r.pin(here)
	if err == nil {
		f.links = links
	}
	return f, err
}

// procOf splits a path under /proc/PID. The number is 0 for any other path.
func procOf(p string) (pid int, rest string) {
	below, ok := strings.CutPrefix(p, "/proc/")
	if !ok {
		return 0, ""
	}
	number, rest, _ := strings.Cut(below, "/")
	pid, _ = strconv.Atoi(number)
	return pid, rest
}

// ownProc reports whether a path describes the caller's own process.
func (r *request) ownProc(p string) bool {
	pid, _ := procOf(p)
	return pid > 0 && pid != os.Getpid() && pid == r.process()
}
