package effects

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/adjutant/adjutant/internal/confine"
	"github.com/adjutant/adjutant/vm/effect"
)

// pipeGrace is how long to wait, after a child has ended, for a descendant that
// still holds its output open.
const pipeGrace = time.Second

// Run implements [effect.Handler]. The child is confined to the command's bounds.
// Its process group is killed when it ends, passes its cap on output, or ctx ends.
func (h *Real) Run(ctx context.Context, command effect.Command) (effect.Exit, error) {
	if strings.ContainsAny(command.Program, `/\`) {
		if err := checkPlace(command.Program, requireRegular); err != nil {
			return effect.Exit{}, portable(err)
		}
	}
	if err := checkPlace(command.Dir, requireFolder); err != nil {
		return effect.Exit{}, portable(err)
	}
	running, stop := context.WithCancel(ctx)
	defer stop()

	cmd := exec.CommandContext(running, filepath.FromSlash(command.Program), command.Args...)
	cmd.Dir = filepath.FromSlash(command.Dir)
	cmd.Env = []string{} // nil would inherit the host's
	for _, name := range slices.Sorted(maps.Keys(command.Env)) {
		cmd.Env = append(cmd.Env, name+"="+command.Env[name])
	}
	if len(command.Stdin) > 0 {
		cmd.Stdin = bytes.NewReader(command.Stdin)
	}
	limit := limitOf(h.options.MaxCommandOutput, command.MaxOutput)
	budget := &outputBudget{left: limit, stop: stop}
	stdout, stderr := &cappedOutput{budget: budget}, &cappedOutput{budget: budget}
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if command.MergeOutput {
		cmd.Stderr = stdout
	}
	isolate(cmd)
	cmd.Cancel = func() error { return killTree(cmd.Process) }
	cmd.WaitDelay = pipeGrace

	var confined *confine.Child
	var err error
	if command.Unconfined {
		err = cmd.Start()
	} else {
		confined, err = confine.Start(running, cmd, command.Bounds, childDialer{h, command.Bounds.Private})
	}
	if err == nil {
		err = cmd.Wait()
		_ = killTree(cmd.Process) // usually nothing is left
	}
	if confined != nil {
		confined.Close()
	}
	switch {
	case ctx.Err() != nil:
		return effect.Exit{}, ctx.Err()
	case budget.left < 0:
		return effect.Exit{}, tooLarge("the program's output", limit)
	case cmd.ProcessState == nil:
		return effect.Exit{}, portable(err)
	}
	exit := effect.Exit{
		PID:    cmd.Process.Pid,
		Status: max(cmd.ProcessState.ExitCode(), 0),
		Signal: exitSignal(cmd.ProcessState),
		Stdout: stdout.data,
		Stderr: stderr.data,
	}
	if confined != nil {
		confined.Report(&exit)
	}
	return exit, nil
}

func tooLarge(what string, limit int64) error {
	return &effect.Error{Code: effect.TooLarge, Detail: fmt.Sprintf("%s is over the limit of %d bytes", what, limit)}
}

// outputBudget is shared by a child's two outputs.
type outputBudget struct {
	mu   sync.Mutex
	left int64
	stop func()
}

type cappedOutput struct {
	budget *outputBudget
	data   []byte
}

func (o *cappedOutput) Write(p []byte) (int, error) {
	o.budget.mu.Lock()
	defer o.budget.mu.Unlock()
	if o.budget.left -= int64(len(p)); o.budget.left < 0 {
		o.budget.stop()
		return 0, failure(effect.TooLarge)
	}
	o.data = append(o.data, p...)
	return len(p), nil
}
