package confine

import "golang.org/x/sys/unix"

const machine = unix.AUDIT_ARCH_X86_64

// This machine also has the calls from before there were ones that take a folder's descriptor.
var (
	olderRefused    = []uint32{unix.SYS_UTIME, unix.SYS_UTIMES, unix.SYS_FUTIMESAT, unix.SYS_USELIB}
	olderExceptions = []exception{{unix.SYS_OPEN, 1, anyBit, unix.O_PATH, unix.SECCOMP_RET_ALLOW}}
)

func olderHandlers() map[uint32]handler {
	return map[uint32]handler{
		unix.SYS_OPEN:    func(r *request) reply { return r.open(r.path(0), r.int(1), r.int(2)) },
		unix.SYS_CREAT:   func(r *request) reply { return r.open(r.path(0), unix.O_CREAT|unix.O_WRONLY|unix.O_TRUNC, r.int(1)) },
		unix.SYS_MKDIR:   func(r *request) reply { return r.mkdir(r.path(0), r.int(1)) },
		unix.SYS_MKNOD:   func(r *request) reply { return r.mknod(r.path(0), r.int(1)) },
		unix.SYS_UNLINK:  func(r *request) reply { return r.unlink(r.path(0), 0) },
		unix.SYS_RMDIR:   func(r *request) reply { return r.unlink(r.path(0), unix.AT_REMOVEDIR) },
		unix.SYS_SYMLINK: func(r *request) reply { return r.symlink(r.Args[0], r.path(1)) },
		unix.SYS_LINK:    func(r *request) reply { return r.link(r.path(0), r.path(1), 0) },
		unix.SYS_RENAME:  func(r *request) reply { return r.rename(r.path(0), r.path(1), 0) },
		unix.SYS_CHMOD:   func(r *request) reply { return r.chmod(r.path(0), r.int(1), 0) },
		unix.SYS_CHOWN:   func(r *request) reply { return r.chown(r.path(0), r.int(1), r.int(2), 0) },
		unix.SYS_LCHOWN:  func(r *request) reply { return r.chown(r.path(0), r.int(1), r.int(2), unix.AT_SYMLINK_NOFOLLOW) },
	}
}
