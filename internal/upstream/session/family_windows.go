package session

import (
	"errors"
	"os/exec"

	"golang.org/x/sys/windows"
)

// A family is a server's process and all that it starts, as a launcher such as npx
// starts the real server. Here it is a job object.
type family struct{ job windows.Handle }

func startFamily(command *exec.Cmd) (*family, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, errors.Join(err, windows.CloseHandle(job))
	}
	// This fails for a process that has already ended, which leaves nothing to end.
	_ = command.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	return &family{job}, nil
}

// end kills the processes that are left.
func (f *family) end() {
	_ = windows.TerminateJobObject(f.job, 1)
	_ = windows.CloseHandle(f.job)
}
