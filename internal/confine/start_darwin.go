package confine

import (
	"os/exec"
	"sync"
)

const sandboxExec = "/usr/bin/sandbox-exec"

// available tries the fixed part of the profile, which fails inside another sandbox.
var available = sync.OnceValue(func() error {
	if err := exec.Command(sandboxExec, "-p", seatbeltBase+"(allow file-read*)", "/usr/bin/true").Run(); err != nil {
		return unavailable("sandbox-exec does not work here (" + err.Error() + ")")
	}
	return nil
})

func (c *Child) start(cmd *exec.Cmd) error {
	profile, err := c.seatbelt()
	if err != nil {
		return err
	}
	cmd.Args = append([]string{sandboxExec, "-p", profile, "--", cmd.Path}, cmd.Args[1:]...)
	cmd.Path = sandboxExec
	return cmd.Start()
}
