package worker

import (
	"errors"
	"os"
	"slices"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/sys/unix"
)

// cpuSeconds ends a worker that its parent has somehow failed to.
const cpuSeconds = 2 * 60 * 60

// runtimeCalls are what Go's runtime, and a C library's threads, need in order to
// compute and to use the descriptors that are already open.
var runtimeCalls = []string{
	"read", "write", "close", "fcntl", "pread64",
	"mmap", "munmap", "mprotect", "madvise", "mremap", "brk",
	"futex", "sched_yield", "sched_getaffinity", "set_robust_list", "rseq", "membarrier", "gettid", "getpid", "exit", "exit_group",
	"nanosleep", "clock_nanosleep", "clock_gettime", "gettimeofday", "getrandom",
	"rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack", "restart_syscall",
	"epoll_create1", "epoll_ctl", "epoll_wait", "epoll_pwait", "eventfd2",
}

// confine sets the process's limits and gives up every other system call, for good.
// It says how that went.
func confine(dataBytes int64) string {
	limits := map[int]uint64{unix.RLIMIT_CORE: 0, unix.RLIMIT_FSIZE: 0, unix.RLIMIT_NOFILE: 16, unix.RLIMIT_CPU: cpuSeconds}
	if !raceDetector { // its shadow memory counts
		limits[unix.RLIMIT_DATA] = uint64(dataBytes)
	}
	var err error
	for resource, most := range limits {
		var present unix.Rlimit
		if unix.Getrlimit(resource, &present) == nil {
			most = min(most, present.Max)
		}
		err = errors.Join(err, unix.Setrlimit(resource, &unix.Rlimit{Cur: most, Max: most}))
	}
	if filtering := filter(); filtering != nil {
		return "none: the kernel cannot filter system calls: " + filtering.Error()
	} else if err != nil {
		return "seccomp, but with a limit that could not be set: " + err.Error()
	}
	return "seccomp"
}

func filter() error {
	machine, err := arch.GetInfo("")
	if err != nil {
		return err
	}
	allowed := slices.DeleteFunc(slices.Clone(runtimeCalls), func(name string) bool {
		_, exists := machine.SyscallNames[name]
		return !exists
	})
	first := func(name string, is seccomp.Operation, value int) seccomp.NameWithConditions {
		return seccomp.NameWithConditions{Name: name, Conditions: seccomp.ArgumentConditions{{Operation: is, Value: uint64(value)}}}
	}
	return seccomp.LoadFilter(seccomp.Filter{NoNewPrivs: true, Flag: seccomp.FilterFlagTSync, Policy: seccomp.Policy{
		DefaultAction: seccomp.ActionErrno,
		Syscalls: []seccomp.SyscallGroup{
			// The flags of clone3 cannot be read by a filter. Told this, a C library uses clone.
			{Action: seccomp.ActionErrno | seccomp.Action(unix.ENOSYS), Names: []string{"clone3"}},
			{Action: seccomp.ActionAllow, Names: allowed, NamesWithCondtions: []seccomp.NameWithConditions{
				first("clone", seccomp.BitsSet, unix.CLONE_THREAD), // threads, and no processes
				first("tgkill", seccomp.Equal, os.Getpid()),        // signals to itself alone
			}},
		},
	}})
}
