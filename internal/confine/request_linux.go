//go:build amd64 || arm64

package confine

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A request is one call of the program, which waits for the reply.
type request struct {
	*supervisor
	notification
	// pinned are our descriptors that last until the reply.
	pinned []int
}

// A name is a path argument: a folder's descriptor and the address of a text.
type name struct {
	folder int
	text   uint64
}

func (r *request) int(i int) int         { return int(int32(r.Args[i])) }
func (r *request) at(i int) name         { return name{r.int(i), r.Args[i+1]} }
func (r *request) path(i int) name       { return name{unix.AT_FDCWD, r.Args[i]} }
func (r *request) descriptor(i int) name { return name{folder: r.int(i)} }

func (r *request) proc(file string) string {
	return "/proc/" + strconv.Itoa(int(r.Thread)) + "/" + file
}

// waiting fails if the caller has gone, when its number may be another's.
func (r *request) waiting() error {
	return r.control(unix.SECCOMP_IOCTL_NOTIF_ID_VALID, unsafe.Pointer(&r.ID))
}

func readMemory(pid int, address uint64, into []byte) (int, error) {
	local := unix.Iovec{Base: &into[0]}
	local.SetLen(len(into))
	return unix.ProcessVMReadv(pid, []unix.Iovec{local}, []unix.RemoteIovec{{Base: uintptr(address), Len: len(into)}}, 0)
}

// bytes copies the caller's memory.
func (r *request) bytes(address uint64, into []byte) error {
	if n, err := readMemory(int(r.Thread), address, into); err != nil || n < len(into) {
		return unix.EFAULT
	}
	return r.waiting()
}

// text copies a C string, in pieces that never cross into the next page.
func (r *request) text(address uint64) (string, error) {
	const piece = 512
	var text []byte
	for len(text) < unix.PathMax {
		next := make([]byte, piece-address%piece)
		if err := r.bytes(address, next); err != nil {
			return "", err
		}
		if end := bytes.IndexByte(next, 0); end >= 0 {
			return string(append(text, next[:end]...)), nil
		}
		text, address = append(text, next...), address+uint64(len(next))
	}
	return "", unix.ENAMETOOLONG
}

// status returns a number from a process's status, or -1.
func status(pid int, field string, base int) int {
	text, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	_, rest, _ := strings.Cut(string(text), "\n"+field+":\t")
	value, _, _ := strings.Cut(rest, "\n")
	if n, err := strconv.ParseInt(value, base, 32); err == nil {
		return int(n)
	}
	return -1
}

// process returns the caller's process, of which Thread is one thread.
func (r *request) process() int { return status(int(r.Thread), "Tgid", 10) }

// creating returns the mode of a new file. The host's own umask applies as well.
func (r *request) creating(mode int) uint32 {
	return uint32(mode&0o1777) &^ uint32(status(int(r.Thread), "Umask", 8))
}

// signal lets a program signal only its own processes.
func (r *request) signal() reply {
	target := r.int(0)
	if target == 0 && r.Call == unix.SYS_KILL {
		return reply{proceed: true}
	}
	target = max(target, -target) // a group has its leader's number
	session, err := unix.Getsid(target)
	if err != nil {
		return result(unix.ESRCH)
	}
	own, _ := unix.Getsid(int(r.Thread))
	if target != 1 && (session == own || int64(session) == r.session.Load() || status(target, "PPid", 10) == r.process()) {
		return reply{proceed: true}
	}
	r.permits("a program may signal only the processes that it started")
	return result(unix.EPERM)
}
