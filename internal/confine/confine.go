// Package confine holds a program, and all that it starts, to a script's grants.
//
// On Linux, the program runs under Landlock with no right to change a file or to
// open a connection. A seccomp filter hands each such call, and each open, to a
// supervisor in this process, which judges it and then makes the call itself. The
// program cannot change a path once it has been judged, and nothing is looked at
// before the program asks for it, so a start costs the same in any project.
//
// On macOS, the program runs under a Seatbelt profile. Elsewhere [Start] fails.
package confine

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/vm/effect"
)

// A Child is a confined program that has started.
type Child struct {
	*rules
	// ctx ends when the child is closed, which ends whatever waits on its behalf.
	ctx     context.Context
	network *network
	closers []func()
}

func unavailable(why string) error { return &effect.Error{Code: effect.NoConfinement, Detail: why} }

// Start starts cmd within bounds. The command must lead a session of its own. If
// this system cannot confine it, nothing runs and the error has the code
// [effect.NoConfinement]. Close the child after waiting for cmd.
func Start(ctx context.Context, cmd *exec.Cmd, bounds effect.Bounds, dialer Dialer) (_ *Child, err error) {
	if cmd.Err != nil {
		return nil, cmd.Err
	}
	if err := available(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	c := &Child{ctx: ctx}
	defer func() {
		c.closers = append(c.closers, cancel)
		if err != nil {
			c.Close()
		}
	}()
	scratch, err := os.MkdirTemp("", "adjutant-program-")
	if err != nil {
		return nil, err
	}
	c.closers = append(c.closers, func() { removeTree(scratch) })
	c.rules = newRules(bounds, cmd.Path, canonical(scratch))
	c.network = &network{rules: c.rules, dialer: dialer}
	setDefault(cmd, "TMPDIR", c.scratch)
	if len(bounds.Net) > 0 {
		stop, err := c.network.serveProxy(ctx)
		if err != nil {
			return nil, err
		}
		c.closers = append(c.closers, stop)
		for _, name := range []string{"http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"} {
			setDefault(cmd, name, "http://"+c.network.proxy.String())
		}
	}
	if err := c.start(cmd); err != nil {
		return nil, err
	}
	return c, nil
}

// Close takes every right from what is left of the program, and removes its
// temporary files.
func (c *Child) Close() {
	for _, release := range slices.Backward(c.closers) {
		release()
	}
	c.closers = nil
}

func setDefault(cmd *exec.Cmd, name, value string) {
	if !slices.ContainsFunc(cmd.Env, func(pair string) bool { return strings.HasPrefix(pair, name+"=") }) {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
}

// removeTree removes a folder even if the program has locked a part of it.
func removeTree(dir string) {
	if !errors.Is(os.RemoveAll(dir), fs.ErrPermission) {
		return
	}
	_ = filepath.WalkDir(dir, func(p string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(p, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir) // what stays is in the system's temporary folder
}
