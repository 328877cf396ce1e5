//go:build amd64 || arm64

package confine

import (
	"errors"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/adjutant/adjutant/internal/confine/history"
)

// A supervisor answers the calls of one program and its descendants. It takes
// them one at a time, so none of them can move a folder while a path through it
// is being judged.
type supervisor struct {
	*Child
	listener int
	// stop is an eventfd, and descriptors is /proc/self/fd.
	stop, descriptors int
	// session is the program's, once it has started.
	session atomic.Int64
	working sync.WaitGroup

	history *history.Guard
	// blanked holds the copies of packs that git has been given, by their paths.
	blanked map[string]*os.File
}

func newSupervisor(c *Child) (*supervisor, error) {
	stop, err := unix.Eventfd(0, unix.EFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	descriptors, err := unix.Open("/proc/self/fd", unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, errors.Join(err, unix.Close(stop))
	}
	return &supervisor{Child: c, listener: -1, stop: stop, descriptors: descriptors, history: c.newGuard(), blanked: map[string]*os.File{}}, nil
}

// close makes every later call of a surviving process fail with ENOSYS.
func (s *supervisor) close() {
	_, _ = unix.Write(s.stop, []byte{1, 0, 0, 0, 0, 0, 0, 0})
	s.working.Wait()
	closeAll(s.listener, s.stop, s.descriptors)
	s.history.Close()
	for _, copied := range s.blanked {
		_ = copied.Close()
	}
	for p := range s.made {
		if strings.HasPrefix(p, semaphores) {
			_ = unix.Unlink(p)
		}
	}
}

func closeAll(fds ...int) {
	for _, fd := range fds {
		_ = unix.Close(fd)
	}
}

// notification is struct seccomp_notif.
type notification struct {
	ID     uint64
	Thread int32
	_      uint32
	Call   uint32
	_      uint32
	_      uint64
	Args   [6]uint64
}

func (s *supervisor) control(command uintptr, argument unsafe.Pointer) error {
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(s.listener), command, uintptr(argument)); errno != 0 {
		return errno
	}
	return nil
}

func (s *supervisor) serve(listener int) {
	s.listener = listener
	// Since Linux 6.6, this hands the processor straight from a caller to us and back.
	_ = unix.IoctlSetInt(listener, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	s.working.Go(func() {
		waiting := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}, {Fd: int32(s.stop), Events: unix.POLLIN}}
		for {
			if _, err := unix.Poll(waiting, -1); err != nil {
				continue // it was interrupted, or short of memory
			}
			if waiting[1].Revents != 0 || waiting[0].Revents&unix.POLLHUP != 0 {
				return
			}
			r := &request{supervisor: s}
			if s.control(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&r.notification)) == nil {
				r.answer(handlers()[r.Call])
			}
		}
	})
}

// A reply is the outcome of a call. The zero reply is success.
type reply struct {
	err error
	// proceed lets the kernel make the call. That is safe only if the decision
	// rested on the arguments' own bits, since the program can change its memory.
	proceed bool
	// opened says that the result is our descriptor fd, which the program gets.
	opened, closeOnExec bool
	fd                  int
	// later makes a call that may wait. It must return when the child is closed.
	later handler
}

func result(err error) reply { return reply{err: err} }

var denied = result(unix.EACCES)

func (r *request) answer(h handler) {
	a := r.contain(h)
	if a.later != nil {
		r.working.Go(func() { r.answer(a.later) })
		return
	}
	defer closeAll(r.pinned...)
	if a.opened {
		a.err = r.hand(a.fd, a.closeOnExec)
		closeAll(a.fd)
		if a.err == nil {
			return
		}
	}
	response := struct { // struct seccomp_notif_resp
		id           uint64
		value        int64
		errno, flags int32
	}{id: r.ID}
	if a.proceed {
		response.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	} else if a.err != nil {
		errno := unix.EIO
		errors.As(a.err, &errno)
		response.errno = -int32(errno)
	}
	// Any other failure means that the caller has gone.
	for errors.Is(r.control(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&response)), unix.EINTR) {
	}
}

// contain turns a panic into a refusal, since no caller's recover covers this goroutine.
func (r *request) contain(h handler) (a reply) {
	defer func() {
		if recover() != nil {
			r.permits("a call is refused, because judging it failed")
			a = denied
		}
	}()
	return h(r)
}

// hand makes a copy of fd the result of the call.
func (r *request) hand(fd int, closeOnExec bool) error {
	addition := struct { // struct seccomp_notif_addfd
		id                            uint64
		flags, source, target, status uint32
	}{id: r.ID, flags: unix.SECCOMP_ADDFD_FLAG_SEND, source: uint32(fd)}
	if closeOnExec {
		addition.status = unix.O_CLOEXEC
	}
	// If a signal interrupted this, the caller would take 0 for its descriptor.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	all, before := unix.Sigset_t{Val: [16]uint64{^uint64(0)}}, unix.Sigset_t{}
	if err := unix.PthreadSigmask(unix.SIG_SETMASK, &all, &before); err != nil {
		return err
	}
	err := r.control(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&addition))
	return errors.Join(err, unix.PthreadSigmask(unix.SIG_SETMASK, &before, nil))
}
