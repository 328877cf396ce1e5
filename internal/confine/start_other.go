//go:build !darwin && !(linux && (amd64 || arm64))

package confine

import (
	"os/exec"
	"runtime"
)

func available() error {
	return unavailable("Adjutant has no way to do so on " + runtime.GOOS + "/" + runtime.GOARCH)
}

func (c *Child) start(*exec.Cmd) error { return available() }
