//go:build linux || darwin

package approval

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"syscall"
)

// A peer is the process at the other end of a socket.
type peer struct {
	uid         int
	hasTerminal bool
	// isOurs says that Adjutant started it, or started something that did.
	isOurs bool
}

// vet returns why the process that has connected may not answer, or nil if it may.
func vet(conn *net.UnixConn) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var p peer
	if control := raw.Control(func(fd uintptr) { p, err = peerOf(int(fd)) }); control != nil || err != nil {
		return fmt.Errorf("the gateway cannot tell who is calling: %w", errors.Join(control, err))
	}
	switch {
	case p.uid != os.Getuid():
		return errors.New("the gateway is another user's")
	case p.isOurs:
		return errors.New("a program that a script or a server started cannot answer: open a terminal of your own")
	case !p.hasTerminal:
		return errors.New("only a person at a terminal can answer")
	}
	return nil
}

// makeFolder makes the sockets' folder, or checks that it is this user's alone.
func makeFolder() error {
	folder := Folder()
	if err := os.Mkdir(folder, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	info, err := os.Lstat(folder)
	if err != nil {
		return err
	}
	if !info.IsDir() || info.Mode().Perm()&0o077 != 0 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return fmt.Errorf("%s is not a folder that only you can enter: remove it, or name another in %s", folder, FolderVariable)
	}
	return nil
}
