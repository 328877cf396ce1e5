//go:build amd64 || arm64

package confine

import (
	"context"
	"encoding/binary"
	"errors"
	"net/netip"
	"path"
	"strings"

	"golang.org/x/sys/unix"
)

// socket permits only the kinds of socket that send nothing before they connect.
func (r *request) socket() reply {
	family, kind, protocol := r.int(0), r.int(1)&^(unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC), r.int(2)
	internet := family == unix.AF_INET || family == unix.AF_INET6
	switch {
	case family == unix.AF_UNIX && (kind == unix.SOCK_STREAM || kind == unix.SOCK_SEQPACKET),
		internet && kind == unix.SOCK_STREAM && (protocol == 0 || protocol == unix.IPPROTO_TCP):
		return reply{proceed: true}
	case internet:
		r.permits("DNS and UDP are refused: a host is reached by TCP, and needs --allow-net HOST")
		return denied
	}
	return result(unix.EAFNOSUPPORT)
}

// borrow returns our own descriptor for the socket that is the call's first argument.
func (r *request) borrow() (int, error) {
	process, err := unix.PidfdOpen(r.process(), 0)
	if err != nil {
		return 0, err
	}
	defer closeAll(process)
	if err := r.waiting(); err != nil {
		return 0, err
	}
	fd, err := unix.PidfdGetfd(process, r.int(0), 0)
	if errors.Is(err, unix.EPERM) {
		r.permits("a confined program cannot use the network here, since pidfd_getfd is refused: a container needs CAP_SYS_PTRACE for it")
	}
	if err == nil {
		r.pinned = append(r.pinned, fd)
	}
	return fd, err
}

// destination judges a struct sockaddr, and returns where to connect.
func (r *request) destination(raw []byte) (unix.Sockaddr, error) {
	port := binary.BigEndian.Uint16(raw[2:])
	switch binary.NativeEndian.Uint16(raw) {
	case unix.AF_INET:
		if addr := [4]byte(raw[4:]); r.network.mayConnect(netip.AddrPortFrom(netip.AddrFrom4(addr), port)) {
			return &unix.SockaddrInet4{Addr: addr, Port: int(port)}, nil
		}
	case unix.AF_INET6:
		if addr := [16]byte(raw[8:]); r.network.mayConnect(netip.AddrPortFrom(netip.AddrFrom16(addr).Unmap(), port)) {
			return &unix.SockaddrInet6{Addr: addr, Port: int(port)}, nil
		}
	case unix.AF_UNIX:
		name, _, _ := strings.Cut(string(raw[2:]), "\x00")
		if !path.IsAbs(name) {
			break
		}
		f, err := existing(r.find(name, true))
		if err != nil {
			return nil, err
		}
		if r.inScratch(f.path) && f.stat.Nlink == 1 {
			return &unix.SockaddrUnix{Name: f.self()}, nil
		}
		if !strings.Contains(name, "/nscd/") { // the C library always tries it
			r.permits("connecting to " + f.path + " is refused: no grant covers another program's socket")
		}
	}
	return nil, unix.EACCES
}

func (r *request) connect() reply {
	raw, size := make([]byte, unix.SizeofSockaddrAny), r.int(2)
	if size < 2 {
		return result(unix.EINVAL)
	}
	if err := r.bytes(r.Args[1], raw[:min(size, len(raw))]); err != nil {
		return result(err)
	}
	to, err := r.destination(raw)
	if err != nil {
		return result(err)
	}
	fd, err := r.borrow()
	if err != nil {
		return result(err)
	}
	return reply{later: func(r *request) reply {
		// Shutting the socket down ends a connect that still waits when the child is closed.
		finished := make(chan struct{})
		stop := context.AfterFunc(r.ctx, func() {
			_ = unix.Shutdown(fd, unix.SHUT_RDWR)
			close(finished)
		})
		err := unix.Connect(fd, to)
		if !stop() {
			<-finished
		}
		return result(err)
	}}
}

// listen permits a socket in the program's temporary folder, and an address on
// loopback that is granted.
func (r *request) listen() reply {
	fd, err := r.borrow()
	if err != nil {
		return result(err)
	}
	bound, err := unix.Getsockname(fd)
	if err != nil {
		return result(err)
	}
	var at netip.AddrPort
	switch a := bound.(type) {
	case *unix.SockaddrUnix:
		if !strings.HasPrefix(a.Name, "@") { // Landlock has judged where it lies
			return result(unix.Listen(fd, r.int(1)))
		}
	case *unix.SockaddrInet4:
		at = netip.AddrPortFrom(netip.AddrFrom4(a.Addr), uint16(a.Port))
	case *unix.SockaddrInet6:
		at = netip.AddrPortFrom(netip.AddrFrom16(a.Addr).Unmap(), uint16(a.Port))
	}
	if !at.Addr().IsLoopback() {
		r.permits("listening is refused, except on a loopback address that is granted")
		return denied
	}
	if !r.network.mayConnect(at) {
		return denied
	}
	return result(unix.Listen(fd, r.int(1)))
}
