//go:build amd64 || arm64

package confine

import (
	"maps"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// A handler makes one call for the program.
type handler func(r *request) reply

// handlers lists the calls that go to the supervisor.
var handlers = sync.OnceValue(func() map[uint32]handler {
	all := map[uint32]handler{
		unix.SYS_OPENAT:    func(r *request) reply { return r.open(r.at(0), r.int(2), r.int(3)) },
		unix.SYS_MKDIRAT:   func(r *request) reply { return r.mkdir(r.at(0), r.int(2)) },
		unix.SYS_MKNODAT:   func(r *request) reply { return r.mknod(r.at(0), r.int(2)) },
		unix.SYS_UNLINKAT:  func(r *request) reply { return r.unlink(r.at(0), r.int(2)) },
		unix.SYS_SYMLINKAT: func(r *request) reply { return r.symlink(r.Args[0], r.at(1)) },
		unix.SYS_LINKAT:    func(r *request) reply { return r.link(r.at(0), r.at(2), r.int(4)) },
		unix.SYS_RENAMEAT:  func(r *request) reply { return r.rename(r.at(0), r.at(2), 0) },
		unix.SYS_RENAMEAT2: func(r *request) reply { return r.rename(r.at(0), r.at(2), r.int(4)) },
		unix.SYS_TRUNCATE:  func(r *request) reply { return r.truncate(r.path(0), int64(r.Args[1])) },
		unix.SYS_FCHMOD:    func(r *request) reply { return r.chmod(r.descriptor(0), r.int(1), unix.AT_EMPTY_PATH) },
		unix.SYS_FCHMODAT:  func(r *request) reply { return r.chmod(r.at(0), r.int(2), 0) },
		unix.SYS_FCHOWN:    func(r *request) reply { return r.chown(r.descriptor(0), r.int(1), r.int(2), unix.AT_EMPTY_PATH) },
		unix.SYS_FCHOWNAT:  func(r *request) reply { return r.chown(r.at(0), r.int(2), r.int(3), r.int(4)) },
		unix.SYS_UTIMENSAT: func(r *request) reply { return r.touch(r.at(0), r.Args[2], r.int(3)) },

		unix.SYS_SOCKET:     (*request).socket,
		unix.SYS_SOCKETPAIR: (*request).socket,
		unix.SYS_CONNECT:    (*request).connect,
		unix.SYS_LISTEN:     (*request).listen,

		unix.SYS_KILL:              (*request).signal,
		unix.SYS_TKILL:             (*request).signal,
		unix.SYS_TGKILL:            (*request).signal,
		unix.SYS_RT_SIGQUEUEINFO:   (*request).signal,
		unix.SYS_RT_TGSIGQUEUEINFO: (*request).signal,
	}
	maps.Copy(all, olderHandlers())
	return all
})

// refused lists the calls that fail outright, by their error. Programs take
// ENOSYS and EOPNOTSUPP as a cue to use the calls above, or to do without.
var refused = map[unix.Errno][]uint32{
	unix.ENOSYS: append([]uint32{unix.SYS_OPENAT2, unix.SYS_IO_URING_SETUP, unix.SYS_PIDFD_SEND_SIGNAL}, olderRefused...),
	unix.EOPNOTSUPP: {
		unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR, unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR,
	},
	// These reach other processes, or files and keys by something other than a path.
	unix.EPERM: {
		unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PROCESS_MADVISE, unix.SYS_PIDFD_GETFD,
		unix.SYS_PERF_EVENT_OPEN, unix.SYS_BPF, unix.SYS_OPEN_BY_HANDLE_AT, unix.SYS_FANOTIFY_INIT, unix.SYS_SYSLOG,
		unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_MQ_OPEN, unix.SYS_MQ_UNLINK,
		unix.SYS_SHMGET, unix.SYS_SHMAT, unix.SYS_SHMCTL, unix.SYS_SEMGET, unix.SYS_SEMOP, unix.SYS_SEMTIMEDOP, unix.SYS_SEMCTL,
		unix.SYS_MSGGET, unix.SYS_MSGSND, unix.SYS_MSGRCV, unix.SYS_MSGCTL,
		unix.SYS_UNSHARE, unix.SYS_SETNS, unix.SYS_CHROOT, unix.SYS_FSOPEN, unix.SYS_OPEN_TREE,
	},
}

const (
	// lastKnown is the newest call that has been considered. Later ones fail
	// with ENOSYS, as on an older kernel.
	lastKnown = unix.SYS_CACHESTAT

	fsSetXattr     = 0x401c5820 // FS_IOC_FSSETXATTR
	anyBit, equals = unix.BPF_JSET, unix.BPF_JEQ
)

// An exception decides a call by one of its arguments.
type exception struct {
	call, argument uint32
	test           uint16
	value, action  uint32
}

func failWith(errno unix.Errno) uint32 { return unix.SECCOMP_RET_ERRNO | uint32(errno) }

var exceptions = append([]exception{
	// A descriptor that only names a file gives no access to it.
	{unix.SYS_OPENAT, 2, anyBit, unix.O_PATH, unix.SECCOMP_RET_ALLOW},
	// Go's runtime sends this from the thread that forks, to stop the world, when the
	// supervisor could not answer. A process that does not expect it ignores it.
	{unix.SYS_TGKILL, 2, equals, uint32(unix.SIGURG), unix.SECCOMP_RET_ALLOW},
	// With this flag, sending connects.
	{unix.SYS_SENDTO, 3, anyBit, unix.MSG_FASTOPEN, failWith(unix.EOPNOTSUPP)},
	{unix.SYS_SENDMSG, 2, anyBit, unix.MSG_FASTOPEN, failWith(unix.EOPNOTSUPP)},
	{unix.SYS_SENDMMSG, 3, anyBit, unix.MSG_FASTOPEN, failWith(unix.EOPNOTSUPP)},
	// A process that outlived the supervisor could otherwise appoint another.
	{unix.SYS_SECCOMP, 1, anyBit, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER, failWith(unix.EBUSY)},
	// The supervisor could not read the calls of a process that is not dumpable.
	{unix.SYS_PRCTL, 0, equals, unix.PR_SET_DUMPABLE, failWith(0)},
	{unix.SYS_PRLIMIT64, 0, anyBit, ^uint32(0), failWith(unix.EPERM)},
	// These change a file that is open only for reading.
	{unix.SYS_IOCTL, 1, equals, unix.FS_IOC_SETFLAGS, failWith(unix.EOPNOTSUPP)},
	{unix.SYS_IOCTL, 1, equals, fsSetXattr, failWith(unix.EOPNOTSUPP)},
	{unix.SYS_IOCTL, 1, equals, unix.FS_IOC_ENABLE_VERITY, failWith(unix.EOPNOTSUPP)},
}, olderExceptions...)

// filter is the seccomp program.
var filter = sync.OnceValue(func() (code []unix.SockFilter) {
	const callAt, machineAt, argumentsAt = 0, 4, 16 // in struct seccomp_data
	load := func(offset uint32) {
		code = append(code, unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset})
	}
	jump := func(test uint16, value uint32, ifSo, ifNot uint8) {
		code = append(code, unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jt: ifSo, Jf: ifNot})
	}
	end := func(action uint32) { code = append(code, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: action}) }

	load(machineAt)
	jump(equals, machine, 1, 0)
	end(failWith(unix.ENOSYS))
	load(callAt)
	jump(unix.BPF_JGT, lastKnown, 0, 1)
	end(failWith(unix.ENOSYS))
	for _, e := range exceptions {
		jump(equals, e.call, 0, 4)
		load(argumentsAt + 8*e.argument)
		jump(e.test, e.value, 0, 1)
		end(e.action)
		load(callAt)
	}
	for _, call := range slices.Sorted(maps.Keys(handlers())) {
		jump(equals, call, 0, 1)
		end(unix.SECCOMP_RET_USER_NOTIF)
	}
	for errno, calls := range refused {
		for _, call := range calls {
			jump(equals, call, 0, 1)
			end(failWith(errno))
		}
	}
	end(unix.SECCOMP_RET_ALLOW)
	return code
})
