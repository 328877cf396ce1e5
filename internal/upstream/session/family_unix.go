//go:build unix

package session

import (
	"os/exec"
	"syscall"
	"time"
)

// A family is a server's process and all that it starts, as a launcher such as npx
// starts the real server. Here it is a process group.
type family struct{ group int }

func startFamily(command *exec.Cmd) (*family, error) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		return nil, err
	}
	return &family{command.Process.Pid}, nil
}

// end asks the processes to leave, and kills those that do not.
func (f *family) end() {
	const poll = 10 * time.Millisecond
	err := syscall.Kill(-f.group, syscall.SIGTERM)
	for deadline := time.Now().Add(exitPatience); err == nil && time.Now().Before(deadline); err = syscall.Kill(-f.group, 0) {
		time.Sleep(poll)
	}
	if err == nil {
		_ = syscall.Kill(-f.group, syscall.SIGKILL) // it fails if the last has just left
	}
}
