//go:build amd64 || arm64

package confine

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/adjutant/adjutant/vm/effect"
)

// listedOfProcesses is what a read grant shows of a process that is not the caller.
var listedOfProcesses = []string{"", "stat", "statm", "status", "cmdline", "comm"}

// may judges an access to f under its own name, and under that of each link to it.
func (r *request) may(f *file, access effect.Access, content io.ReaderAt) bool {
	switch pid, rest := procOf(f.path); {
	case f.unnamed, access == effect.Reading && pid != 0 && r.ownProc(f.path):
		return true
	case pid != 0 && (access != effect.Reading || !slices.Contains(listedOfProcesses, rest)):
		return r.permits(doing[access] + " " + f.path + " is refused whatever the grants")
	case !f.exists() && access == effect.Writing && strings.HasPrefix(f.path, semaphores):
		return true
	}
	for _, link := range f.links {
		if !r.own(link) && !r.needs.holds(link) && !r.permits(r.objection(link, access, content)) {
			return false
		}
	}
	return r.permits(r.refusal(f.path, access, content)) && (access == effect.Reading || r.keepsHistory(f, access))
}

// mayRead is may for a file's content, and for that of any files which git has stored in it.
func (r *request) mayRead(f *file) bool {
	return r.mayReadAsFile(f) && r.permits(refusalOf(f.path, r.committed(f)))
}

func (r *request) mayReadAsFile(f *file) bool {
	if !f.is(unix.S_IFREG) {
		return r.may(f, effect.Reading, nil)
	}
	content := &lazyContent{r: r, file: f}
	defer content.close()
	return r.may(f, effect.Reading, content)
}

// mayWrite is may for a write. If some of the file will stay, it is judged by its content too.
// Otherwise a program could overwrite the first line of a key, and then read the rest.
func (r *request) mayWrite(f *file, inPlace bool) bool {
	if !inPlace || !f.is(unix.S_IFREG) || f.stat.Size == 0 || r.own(f.path) {
		return r.may(f, effect.Writing, nil)
	}
	content := &lazyContent{r: r, file: f}
	defer content.close()
	if !r.may(f, effect.Writing, content) {
		return false
	}
	_, err := content.ReadAt(make([]byte, 1), 0)
	return !errors.Is(err, unix.EACCES) || r.permits("changing a part of "+f.path+" is refused: it cannot be read, so it may hold a secret")
}

// lazyContent opens a file only if its content is wanted.
type lazyContent struct {
	r      *request
	file   *file
	opened *os.File
}

func (c *lazyContent) ReadAt(p []byte, offset int64) (int, error) {
	if c.opened == nil {
		fd, err := c.r.reopen(c.file, unix.O_RDONLY)
		if err != nil {
			return 0, err
		}
		c.opened = os.NewFile(uintptr(fd), c.file.path)
	}
	return c.opened.ReadAt(p, offset)
}

func (c *lazyContent) close() {
	if c.opened != nil {
		_ = c.opened.Close()
	}
}

func (r *request) reopen(f *file, flags int) (int, error) {
	return unix.Openat(r.descriptors, strconv.Itoa(f.fd), flags&^(unix.O_CREAT|unix.O_EXCL|unix.O_NOFOLLOW)|unix.O_CLOEXEC|unix.O_NOCTTY, 0)
}

func (r *request) open(n name, flags, mode int) reply {
	if flags&unix.O_TMPFILE == unix.O_TMPFILE {
		return result(unix.EOPNOTSUPP)
	}
	how, exclusive := 0, flags&(unix.O_CREAT|unix.O_EXCL) == unix.O_CREAT|unix.O_EXCL
	if exclusive || flags&unix.O_NOFOLLOW != 0 {
		how = unix.AT_SYMLINK_NOFOLLOW
	}
	f, err := r.resolve(n, how)
	if err != nil {
		return result(err)
	}
	give := func(fd int, err error) reply {
		return reply{err: err, opened: err == nil, fd: fd, closeOnExec: flags&unix.O_CLOEXEC != 0}
	}
	reads := flags&unix.O_ACCMODE != unix.O_WRONLY
	writes := flags&unix.O_ACCMODE != unix.O_RDONLY || flags&unix.O_TRUNC != 0
	switch {
	case !f.exists() && flags&unix.O_CREAT == 0:
		return result(unix.ENOENT)
	case !f.exists():
		var fd int
		err := r.create(f, func(folder int, base string) (err error) {
			fd, err = unix.Openat(folder, base, flags|unix.O_EXCL|unix.O_CLOEXEC, r.creating(mode))
			return err
		})
		return give(fd, err)
	case exclusive:
		return result(unix.EEXIST)
	case flags&unix.O_DIRECTORY != 0 && !f.is(unix.S_IFDIR):
		return result(unix.ENOTDIR)
	case f.is(unix.S_IFLNK):
		return result(unix.ELOOP)
	case f.is(unix.S_IFDIR) && (writes || flags&unix.O_CREAT != 0):
		return result(unix.EISDIR)
	case f.path == "/dev/tty":
		return result(unix.ENXIO) // the program has no terminal, and ours is not for it
	case f.unnamed, f.is(unix.S_IFCHR) && slices.Contains(devices, f.path):
		return give(r.reopen(f, flags))
	case f.is(unix.S_IFIFO) && r.own(f.path):
		return reply{later: func(r *request) reply { return give(r.openPipe(f, flags)) }}
	case !f.is(unix.S_IFREG) && !f.is(unix.S_IFDIR):
		r.permits("opening " + f.path + " is refused: it is a device, a pipe or a socket")
		return denied
	case f.path == "/etc/hosts" && !writes && !r.granted[effect.Reading].holds(f.path):
		return reply{later: func(r *request) reply { return give(memoryFile(r.network.hostsFile(r.ctx))) }}
	case !writes && f.path != "/etc/hosts":
		return give(r.openToRead(f, flags))
	case reads && !r.mayRead(f), writes && !r.mayWrite(f, flags&unix.O_TRUNC == 0):
		return denied
	}
	if f.path == "/etc/hosts" { // the program reads the real one, and may use what it finds
		r.network.hostsFile(r.ctx)
	}
	if writes {
		r.changed(f.path)
	}
	return give(r.reopen(f, flags))
}

// create judges a new name, and has build make the file.
func (r *request) create(f *file, build func(folder int, base string) error) error {
	if f.exists() {
		return unix.EEXIST
	}
	folder, base, err := r.parent(f)
	if err != nil {
		return err
	}
	delete(r.made, f.path) // someone else has removed it
	if !r.may(f, effect.Writing, nil) {
		return unix.EACCES
	}
	if err := build(folder, base); err != nil {
		return err
	}
	r.made[f.path] = true
	r.changed(f.path)
	return nil
}

// openPipe waits for a named pipe's other end, or for the child to be closed.
func (r *request) openPipe(f *file, flags int) (int, error) {
	opened, released := make(chan struct{}), make(chan struct{})
	stop := context.AfterFunc(r.ctx, func() {
		defer close(released)
		if both, err := r.reopen(f, unix.O_RDWR); err == nil {
			<-opened
			closeAll(both)
		}
	})
	fd, err := r.reopen(f, flags)
	for errors.Is(err, unix.EINTR) {
		fd, err = r.reopen(f, flags)
	}
	close(opened)
	if !stop() {
		<-released
	}
	return fd, err
}

func memoryFile(content string) (int, error) {
	fd, err := unix.MemfdCreate("adjutant", unix.MFD_CLOEXEC)
	if err != nil {
		return 0, err
	}
	if _, err := unix.Pwrite(fd, []byte(content), 0); err != nil {
		return 0, errors.Join(err, unix.Close(fd))
	}
	return fd, nil
}
