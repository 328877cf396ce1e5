package approval

import (
	"os"

	"golang.org/x/sys/unix"
)

// Mark does nothing on macOS, where a [Desk] goes by a process's ancestors.
func Mark() error { return nil }

func peerOf(socket int) (peer, error) {
	credentials, err := unix.GetsockoptXucred(socket, unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return peer{}, err
	}
	pid, err := unix.GetsockoptInt(socket, unix.SOL_LOCAL, unix.LOCAL_PEERPID)
	if err != nil {
		return peer{}, err
	}
	process, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return peer{}, err
	}
	// A process that has lost its parent has launchd's, and no shell's command has.
	p := peer{uid: int(credentials.Uid), hasTerminal: process.Eproc.Tdev != -1, isOurs: process.Eproc.Ppid == 1}
	for ; pid > 1 && !p.isOurs; pid = int(process.Eproc.Ppid) {
		p.isOurs = pid == os.Getpid()
		if process, err = unix.SysctlKinfoProc("kern.proc.pid", pid); err != nil {
			return peer{}, err
		}
	}
	return p, nil
}
