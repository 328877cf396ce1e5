//go:build amd64 || arm64

package confine

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/adjutant/adjutant/vm/effect"
)

// leastLandlock came with Linux 5.19, as did the last thing that the supervisor needs.
const leastLandlock = 2

var landlockVersion = sync.OnceValue(func() int {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return int(version)
})

var available = sync.OnceValue(func() error {
	if landlockVersion() < leastLandlock {
		return unavailable("it takes Linux 5.19 or later, with Landlock switched on")
	}
	scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope") // missing if the kernel has no such setting
	if level := strings.TrimSpace(string(scope)); level == "3" || level == "2" && os.Geteuid() != 0 {
		return unavailable("kernel.yama.ptrace_scope is " + level + ", so a program's calls cannot be read")
	}
	if self, err := os.Readlink("/proc/self"); err != nil || self != fmt.Sprint(os.Getpid()) {
		return unavailable("/proc is not mounted for this process")
	}
	probe := []byte{0}
	if _, err := readMemory(os.Getpid(), uint64(uintptr(unsafe.Pointer(&probe[0]))), probe); err != nil {
		return unavailable("process_vm_readv is refused here")
	}
	root, err := pin("/")
	if err != nil {
		return unavailable("openat2 is refused here")
	}
	// Package os tests once for process descriptors. Under the filter it would find none.
	if self, err := os.FindProcess(os.Getpid()); err == nil {
		_ = self.Release()
	}
	return unix.Close(root)
})

// start forks from a thread that has confined itself, and which then ends. No
// helper program is needed, so a host that embeds the library has nothing to add.
func (c *Child) start(cmd *exec.Cmd) error {
	ruleset, err := c.ruleset()
	if err != nil {
		return unavailable("Landlock failed: " + err.Error())
	}
	defer unix.Close(ruleset)
	s, err := newSupervisor(c)
	if err != nil {
		return err
	}
	c.closers = append(c.closers, s.close)

	listening, started := make(chan int), make(chan error, 1)
	onSpareThread(func() {
		listener, err := confineThread(ruleset)
		if err != nil {
			close(listening)
			started <- unavailable(err.Error())
			return
		}
		listening <- listener
		started <- cmd.Start()
	})
	if listener, ok := <-listening; ok {
		s.serve(listener)
	}
	if err := <-started; err != nil {
		return err
	}
	s.session.Store(int64(cmd.Process.Pid))
	return nil
}

// onSpareThread runs f on a thread that ends with it. The main thread cannot end.
func onSpareThread(f func()) {
	go func() {
		runtime.LockOSThread()
		if unix.Gettid() != unix.Getpid() {
			f()
			return
		}
		defer runtime.UnlockOSThread()
		moved := make(chan struct{})
		onSpareThread(func() {
			close(moved)
			f()
		})
		<-moved
	}()
}

// ruleset lets a program read and execute where it has the right, and do nothing
// else. It is the second line: the supervisor makes the program's calls for it,
// so a call that the filter does not know fails here.
func (c *Child) ruleset() (int, error) {
	const reading = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE
	attr := unix.LandlockRulesetAttr{Handled_access_fs: unix.LANDLOCK_ACCESS_FS_REFER<<1 - 1}
	if landlockVersion() >= 3 {
		attr.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	if landlockVersion() >= 4 {
		attr.Handled_access_net = unix.LANDLOCK_ACCESS_NET_CONNECT_TCP
	}
	if landlockVersion() >= 6 {
		attr.Scoped = unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET | unix.LANDLOCK_SCOPE_SIGNAL
	}
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return 0, errno
	}
	var failed error
	allow := func(p string, access uint64) {
		at, err := pin(p)
		if err != nil {
			return // it is not there
		}
		defer unix.Close(at)
		rule := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(at)}
		_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, fd, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
		if errno != 0 {
			failed = fmt.Errorf("%s: %w", p, errno)
		}
	}
	for _, set := range []pathSet{c.needs, c.granted[effect.Reading]} {
		for p := range set {
			allow(p, reading)
		}
	}
	allow(c.scratch, reading|unix.LANDLOCK_ACCESS_FS_MAKE_SOCK)
	if failed != nil {
		return 0, errors.Join(failed, unix.Close(int(fd)))
	}
	return int(fd), nil
}

// confineThread binds the calling thread and its future children for good. It
// returns the descriptor on which their calls arrive.
func confineThread(ruleset int) (listener int, err error) {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return 0, fmt.Errorf("no_new_privs cannot be set: %w", err)
	}
	// Root keeps only what it needs to work in another user's folder.
	header, held := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, [2]unix.CapUserData{}
	if err = unix.Capget(&header, &held[0]); err == nil {
		kept := held[0].Permitted & (1 << unix.CAP_DAC_OVERRIDE)
		held = [2]unix.CapUserData{{Effective: kept, Permitted: kept}}
		err = unix.Capset(&header, &held[0])
	}
	if err != nil {
		return 0, fmt.Errorf("capabilities cannot be dropped: %w", err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(ruleset), 0, 0); errno != 0 {
		return 0, fmt.Errorf("the kernel refused a Landlock ruleset: %w", errno)
	}
	code := filter()
	program := unix.SockFprog{Len: uint16(len(code)), Filter: &code[0]}
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER,
		unix.SECCOMP_FILTER_FLAG_NEW_LISTENER|unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return 0, fmt.Errorf("the kernel refused a seccomp listener, as it does inside another sandbox: %w", errno)
	}
	return int(fd), nil
}
