//go:build unix

package effects

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/adjutant/adjutant/vm/effect"
)

// openFlags keep a pipe or terminal that is swapped in from blocking the open.
const openFlags = syscall.O_NONBLOCK | syscall.O_NOCTTY

func plainName(string) bool { return true }

func longName(p string) string { return p }

func errnoCode(errno syscall.Errno) effect.Code {
	if errno == syscall.ENOTSUP {
		return effect.EOPNOTSUPP
	}
	return effect.Code(unix.ErrnoName(errno))
}

func addIdentity(to *effect.Info, info fs.FileInfo) {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		to.ID, to.UID, to.GID = stat.Ino, int64(stat.Uid), int64(stat.Gid)
		to.Device, to.Links = int64(stat.Dev), int64(stat.Nlink) //nolint:gosec // they are only compared and shown
	}
}

// withFolder lends the folder's descriptor, for the calls that os.Root offers
// only in a form that follows links.
func (p place) withFolder(use func(fd int) error) error {
	f, err := p.dir.Open(".")
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	return use(int(f.Fd()))
}

func (p place) rename(to place) error {
	return p.withFolder(func(fromFD int) error {
		return to.withFolder(func(toFD int) error { return unix.Renameat(fromFD, p.name, toFD, to.name) })
	})
}

func (p place) link(to place) error {
	return p.withFolder(func(fromFD int) error {
		return to.withFolder(func(toFD int) error { return unix.Linkat(fromFD, p.name, toFD, to.name, 0) })
	})
}

func (p place) touch(accessed, modified time.Time) error {
	first, err := unix.TimeToTimespec(accessed)
	if err != nil {
		return err
	}
	second, err := unix.TimeToTimespec(modified)
	if err != nil {
		return err
	}
	return p.withFolder(func(fd int) error {
		return unix.UtimesNanoAt(fd, p.name, []unix.Timespec{first, second}, unix.AT_SYMLINK_NOFOLLOW)
	})
}

func (p place) chmod(mode fs.FileMode) error {
	f, info, err := p.open(os.O_RDONLY, requireFileOrFolder)
	if err == nil {
		return errors.Join(f.Chmod(settable(mode, info.Mode())), f.Close())
	}
	if !errors.Is(err, syscall.EACCES) {
		return err
	}
	return p.withFolder(func(fd int) error {
		err := unix.Fchmodat(fd, p.name, uint32(mode.Perm()), unix.AT_SYMLINK_NOFOLLOW)
		if errors.Is(err, unix.EOPNOTSUPP) {
			return chmodByDescriptor(fd, p.name, mode.Perm())
		}
		return err
	})
}

// isolate gives the child a session of its own: it has no terminal to type
// into, and killing its process group takes its descendants too.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

func killTree(p *os.Process) error {
	if err := syscall.Kill(-p.Pid, syscall.SIGKILL); err != nil {
		return os.ErrProcessDone
	}
	return nil
}

func exitSignal(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return int(status.Signal())
	}
	return 0
}
