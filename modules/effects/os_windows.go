package effects

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/windows"

	"github.com/adjutant/adjutant/vm/effect"
)

const openFlags = 0

// plainName refuses the spellings that Windows takes as another file's name:
// a trailing dot or space, and a stream after a colon.
func plainName(name string) bool {
	return !strings.Contains(name, ":") && strings.TrimRight(name, ". ") == name
}

// longName spells the part of p that exists without 8.3 short names.
func longName(p string) string {
	root, names := splitPath(p)
	for n := len(names); n > 0; n-- {
		short, err := windows.UTF16PtrFromString(filepath.FromSlash(joinPath(root, names[:n])))
		if err != nil {
			break
		}
		long := make([]uint16, maxPath+1)
		if size, err := windows.GetLongPathName(short, &long[0], maxPath); err == nil && size < maxPath {
			root, found := splitPath(windows.UTF16ToString(long))
			return joinPath(root, append(found, names[n:]...))
		}
	}
	return p
}

func errnoCode(errno syscall.Errno) effect.Code {
	switch errno {
	case windows.ERROR_DIR_NOT_EMPTY:
		return effect.ENOTEMPTY
	case windows.ERROR_DIRECTORY:
		return effect.ENOTDIR
	case windows.ERROR_NOT_SAME_DEVICE:
		return effect.EXDEV
	case windows.ERROR_DISK_FULL:
		return effect.ENOSPC
	case windows.ERROR_SHARING_VIOLATION:
		return effect.EBUSY
	case windows.ERROR_NOT_A_REPARSE_POINT, syscall.EINVAL:
		return effect.EINVAL
	case windows.ERROR_BROKEN_PIPE:
		return effect.EPIPE
	case windows.WSAECONNREFUSED:
		return effect.ECONNREFUSED
	case windows.WSAECONNRESET:
		return effect.ECONNRESET
	case syscall.EISDIR:
		return effect.EISDIR
	}
	return ""
}

// gitGuard has nothing to do, since no program is confined here.
type gitGuard struct{}

func (*gitGuard) beforeChange(context.Context, *effect.FileOp) error { return nil }

func addIdentity(*effect.Info, fs.FileInfo) {}

// link is refused, since a file that has two names could not be told from one that has one.
func (place) link(place) error { return failure(effect.EOPNOTSUPP) }

// rename goes by name. Both folders are held open meanwhile.
func (p place) rename(to place) error {
	return os.Rename(filepath.FromSlash(p.path), filepath.FromSlash(to.path))
}

func (p place) touch(accessed, modified time.Time) error {
	return p.dir.Chtimes(p.name, accessed, modified)
}

func (p place) chmod(mode fs.FileMode) error {
	if err := p.check(requireFileOrFolder); err != nil {
		return err
	}
	return p.dir.Chmod(p.name, mode.Perm())
}

func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// killTree ends only the child itself on Windows.
func killTree(p *os.Process) error { return p.Kill() }

func exitSignal(*os.ProcessState) int { return 0 }
