//go:build unix

package session

import (
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

// A family is a server's process and all that it starts, as a launcher such as npx
// starts the real server. Here it is a process group.
type family struct {
	group int
	// watcher ends the group if the host is killed. It is nil where there is no shell.
	watcher *exec.Cmd
}

// watch waits for the end of its input, which only the host holds open.
const watch = `read line; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"`

func startFamily(command *exec.Cmd) (*family, error) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		return nil, err
	}
	f := &family{group: command.Process.Pid}
	watcher := exec.Command("/bin/sh", "-c", watch, strconv.Itoa(f.group))
	watcher.Env, watcher.SysProcAttr = []string{"PATH=/usr/bin:/bin"}, &syscall.SysProcAttr{Setpgid: true}
	if _, err := watcher.StdinPipe(); err == nil && watcher.Start() == nil {
		f.watcher = watcher
	}
	return f, nil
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
	if f.watcher != nil {
		_ = f.watcher.Process.Kill()
		_ = f.watcher.Wait() // it says that it was killed
	}
}
