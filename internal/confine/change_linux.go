//go:build amd64 || arm64

package confine

import (
	"encoding/binary"
	"io/fs"
	"path"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/adjutant/adjutant/vm/effect"
)

// make is create for a name that has yet to be resolved.
func (r *request) make(n name, build func(folder int, base string) error) reply {
	f, err := r.resolve(n, unix.AT_SYMLINK_NOFOLLOW)
	if err != nil {
		return result(err)
	}
	return result(r.create(f, build))
}

func (r *request) mkdir(n name, mode int) reply {
	return r.make(n, func(folder int, base string) error { return unix.Mkdirat(folder, base, r.creating(mode)) })
}

func (r *request) mknod(n name, mode int) reply {
	kind := uint32(mode & unix.S_IFMT)
	if kind != 0 && kind != unix.S_IFREG && kind != unix.S_IFIFO {
		return result(unix.EPERM)
	}
	return r.make(n, func(folder int, base string) error { return unix.Mknodat(folder, base, kind|r.creating(mode), 0) })
}

// symlink needs the right to read what the link leads to, as a script does: a
// program that is not confined may follow it later.
func (r *request) symlink(address uint64, n name) reply {
	text, err := r.text(address)
	if err != nil {
		return result(err)
	}
	link, err := r.resolve(n, unix.AT_SYMLINK_NOFOLLOW)
	if err != nil {
		return result(err)
	}
	target := text
	if !path.IsAbs(text) {
		target = path.Dir(link.path) + "/" + text
	}
	to, err := r.find(target, true)
	if err == nil && (to.is(unix.S_IFREG) || to.is(unix.S_IFDIR)) && !r.inScratch(link.path) && !r.mayRead(to) {
		return denied
	}
	return result(r.create(link, func(folder int, base string) error { return unix.Symlinkat(text, folder, base) }))
}

// link needs every right that the new name would give over the file.
func (r *request) link(old, n name, flags int) reply {
	how := flags&unix.AT_EMPTY_PATH | unix.AT_SYMLINK_NOFOLLOW
	if flags&unix.AT_SYMLINK_FOLLOW != 0 {
		how &^= unix.AT_SYMLINK_NOFOLLOW
	}
	from, err := existing(r.resolve(old, how))
	if err != nil {
		return result(err)
	}
	if !r.mayRead(from) || !r.may(from, effect.Writing, nil) {
		return result(unix.EXDEV) // programs then make a copy, if they may
	}
	return r.make(n, func(folder int, base string) error {
		return unix.Linkat(unix.AT_FDCWD, from.self(), folder, base, unix.AT_SYMLINK_FOLLOW)
	})
}

func (r *request) unlink(n name, flags int) reply {
	f, err := existing(r.entry(n))
	switch {
	case err != nil:
		return result(err)
	case f.indirect:
		return result(unix.EINVAL)
	case f.path == r.scratch, !r.may(f, effect.Deleting, nil):
		return denied
	}
	folder, base, err := r.parent(f)
	if err == nil {
		err = unix.Unlinkat(folder, base, flags)
	}
	if err == nil {
		delete(r.made, f.path)
	}
	return result(err)
}

func (r *request) rename(old, n name, flags int) reply {
	if flags&^unix.RENAME_NOREPLACE != 0 {
		return result(unix.EINVAL) // as on a file system that cannot exchange two files
	}
	from, err := existing(r.entry(old))
	if err != nil {
		return result(err)
	}
	to, err := r.entry(n)
	switch {
	case err != nil:
		return result(err)
	case to.exists() && flags != 0:
		return result(unix.EEXIST)
	case from.indirect || to.indirect || from.path == r.scratch:
		return result(unix.EBUSY)
	}
	moved, err := r.judgeMove(from, to)
	if err != nil {
		return result(err)
	}
	fromFolder, fromBase, err := r.parent(from)
	if err != nil {
		return result(err)
	}
	toFolder, toBase, err := r.parent(to)
	if err == nil {
		err = unix.Renameat2(fromFolder, fromBase, toFolder, toBase, uint(flags))
	}
	if err != nil {
		return result(err)
	}
	replaced := to.exists() && !r.own(to.path)
	for _, below := range moved {
		own := r.own(from.path+below) && (!replaced || below != "")
		delete(r.made, from.path+below)
		r.made[to.path+below] = own
		r.changed(to.path + below)
	}
	return reply{}
}

// judgeMove judges the move of from and of all beneath it, as a script's is
// judged. It returns their paths below from.
func (r *request) judgeMove(from, to *file) (moved []string, err error) {
	err = filepath.WalkDir(from.path, func(p string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		held := len(r.pinned)
		defer func() {
			closeAll(r.pinned[held:]...)
			r.pinned = r.pinned[:held]
		}()
		source, err := existing(r.pin(p))
		if err != nil {
			return err
		}
		below := p[len(from.path):]
		target := &file{path: to.path + below, fd: to.fd}
		readable := r.own(target.path) || r.needs.holds(target.path) || r.granted[effect.Reading].holds(target.path)
		if !r.may(source, effect.Deleting, nil) || !r.may(target, effect.Writing, nil) || readable && !r.mayRead(source) {
			return unix.EACCES
		}
		moved = append(moved, below)
		return nil
	})
	return moved, err
}

// alter judges a change to a file that exists, and has change make it.
func (r *request) alter(n name, flags int, change func(f *file) error) reply {
	f, err := existing(r.resolve(n, flags))
	if err != nil {
		return result(err)
	}
	if !r.may(f, effect.Writing, nil) {
		return denied
	}
	return result(change(f))
}

func (r *request) truncate(n name, size int64) reply {
	f, err := existing(r.resolve(n, 0))
	if err != nil {
		return result(err)
	}
	if !r.mayWrite(f, size > 0) {
		return denied
	}
	return result(unix.Truncate(f.self(), size))
}

func (r *request) chmod(n name, mode, flags int) reply {
	return r.alter(n, flags, func(f *file) error {
		if !f.is(unix.S_IFDIR) {
			mode &^= unix.S_ISUID | unix.S_ISGID
		}
		return unix.Chmod(f.self(), uint32(mode))
	})
}

// chown gives away only what the program made, as tar does when root runs it.
func (r *request) chown(n name, user, group, flags int) reply {
	return r.alter(n, flags, func(f *file) error {
		if !r.own(f.path) && (user != -1 && user != int(f.stat.Uid) || group != -1 && group != int(f.stat.Gid)) {
			return unix.EPERM
		}
		return unix.Fchownat(f.fd, "", user, group, unix.AT_EMPTY_PATH)
	})
}

func (r *request) touch(n name, address uint64, flags int) reply {
	var times []unix.Timespec
	if address != 0 {
		times = make([]unix.Timespec, 2)
		raw := make([]byte, binary.Size(times))
		if err := r.bytes(address, raw); err != nil {
			return result(err)
		}
		_, _ = binary.Decode(raw, binary.NativeEndian, times) // the sizes agree
	}
	if n.text == 0 {
		flags |= unix.AT_EMPTY_PATH
	}
	return r.alter(n, flags, func(f *file) error { return unix.UtimesNanoAt(f.fd, "", times, unix.AT_EMPTY_PATH) })
}
