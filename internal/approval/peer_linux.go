package approval

import (
	"bytes"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// mark is the hard limit on file locks that Adjutant's descendants have. Linux has not
// enforced that limit since 2.4, but every child inherits it, and only a privileged
// process can raise it. So it outlasts a double fork or a new session, as ancestry would not.
const mark = 1<<31 - 1234

// Mark makes every process that this one starts from now on unable to answer a [Desk].
func Mark() error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_LOCKS, &limit); err != nil {
		return err
	}
	return unix.Setrlimit(unix.RLIMIT_LOCKS, &unix.Rlimit{Cur: min(limit.Cur, mark), Max: min(limit.Max, mark)})
}

func peerOf(socket int) (peer, error) {
	credentials, err := unix.GetsockoptUcred(socket, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return peer{}, err
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", credentials.Pid))
	if err != nil {
		return peer{}, err
	}
	// The process chooses its own name, which stands in parentheses before these.
	var state string
	var parent, group, session, terminal int
	if _, err := fmt.Sscan(string(status[bytes.LastIndexByte(status, ')')+1:]), &state, &parent, &group, &session, &terminal); err != nil {
		return peer{}, err
	}
	var limit unix.Rlimit
	err = unix.Prlimit(int(credentials.Pid), unix.RLIMIT_LOCKS, nil, &limit)
	return peer{uid: int(credentials.Uid), hasTerminal: terminal != 0, isOurs: limit.Max <= mark}, err
}
