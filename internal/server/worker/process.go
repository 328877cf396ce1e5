package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/adjutant/adjutant/vm/effect"
)

// Command is the first argument with which the server's executable is a worker.
const Command = "worker"

// maxRequests bounds those under way. It is twice the calls that a script's threads
// may have at once, which leaves room for its other requests and for calls that it abandons.
const maxRequests = 128

// starting bounds the workers that are starting at once. More would start no sooner, and would starve the server.
var starting = make(chan struct{}, 2*runtime.GOMAXPROCS(0))

// Process is a worker, as its parent holds it.
type Process struct {
	PID int
	// Confinement is "seccomp", or "none" and the reason.
	Confinement string

	pipe   *pipe
	files  []*os.File
	kill   func() error
	killed atomic.Bool
	// gone is closed once the process has been reaped, and exit then says how it ended.
	gone chan struct{}
	exit error
}

// Start starts a worker with an empty environment, whose scripts may keep maxMemory alive.
func Start(ctx context.Context, maxMemory int64) (*Process, error) {
	select {
	case starting <- struct{}{}:
		defer func() { <-starting }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	itsInput, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer itsInput.Close()
	output, itsOutput, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, input.Close())
	}
	// Its standard error is dropped, since a panic's text could hold labelled data.
	cmd := exec.Command(executable, Command, strconv.FormatInt(maxMemory, 10))
	cmd.Env, cmd.Dir, cmd.Stdin, cmd.Stdout = []string{}, string(os.PathSeparator), itsInput, itsOutput
	if err := errors.Join(cmd.Start(), itsOutput.Close()); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start a worker: %w", err), input.Close(), output.Close())
	}
	lowerPriority(cmd.Process.Pid)
	p := &Process{PID: cmd.Process.Pid, pipe: newPipe(output, input), files: []*os.File{input, output}, kill: cmd.Process.Kill, gone: make(chan struct{})}
	go func() {
		p.exit = cmd.Wait()
		close(p.gone)
	}()
	stop := context.AfterFunc(ctx, p.abort)
	hello, err := p.pipe.receive()
	if !stop() || err != nil {
		p.Kill(time.Second)
		return p, errors.New("a worker ended as it started")
	}
	p.Confinement = hello.Confinement
	return p, nil
}

func (p *Process) abort() {
	p.killed.Store(true)
	_ = p.kill() // Kill finds out whether it worked
	for _, file := range p.files {
		_ = file.Close() // it may be closed already
	}
}

// Kill ends the worker, and reports whether it is known to be gone. Only reaping it
// proves that: a signal can fail, and a process ID can be given out again.
func (p *Process) Kill(patience time.Duration) (gone bool) {
	p.abort()
	select {
	case <-p.gone:
		return true
	case <-time.After(patience):
		return false
	}
}

// Alive reports whether the worker has neither ended nor been killed.
func (p *Process) Alive() bool {
	select {
	case <-p.gone:
		return false
	default:
		return !p.killed.Load()
	}
}

// Run gives the worker a job, and passes its requests to serve. It returns once no
// request is under way. The end of ctx kills the worker. After an error it is of no more use.
func (p *Process) Run(ctx context.Context, job *Job, serve func(context.Context, *Request) (any, error)) (*Outcome, error) {
	defer context.AfterFunc(ctx, p.abort)()
	var serving sync.WaitGroup
	defer serving.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if err := p.pipe.send(&frame{Job: job}); err != nil {
		return nil, p.explain(err)
	}
	slots := make(chan struct{}, maxRequests)
	for {
		f, err := p.pipe.receive()
		switch {
		case err != nil:
			return nil, p.explain(err)
		case f.Outcome != nil:
			return f.Outcome, nil
		case f.Request == nil:
			return nil, p.explain(errors.New("it sent a message that has no meaning"))
		case f.ID == 0:
			if _, err := serve(ctx, f.Request); err != nil && ctx.Err() == nil {
				return nil, p.explain(err)
			}
			continue
		}
		select {
		case slots <- struct{}{}:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		serving.Go(func() {
			defer func() { <-slots }()
			reply := answer(serve(ctx, f.Request))
			reply.ID = f.ID
			if err := p.pipe.send(reply); errors.Is(err, errTooLarge) { // any other failure is seen by receive
				_ = p.pipe.send(&frame{ID: f.ID, Failure: &Failure{Code: effect.TooLarge, Message: err.Error()}})
			}
		})
	}
}

func answer(result any, err error) *frame {
	f := new(frame)
	if file, ok := result.(effect.FileResult); ok {
		f.content, file.Data = file.Data, nil
		result = file
	}
	if err == nil {
		f.Reply, err = json.Marshal(result)
	}
	if e, ok := errors.AsType[*effect.Error](err); ok {
		f.Failure = &Failure{Code: e.Code, Message: e.Detail}
	} else if e, ok := errors.AsType[*effect.ToolError](err); ok {
		f.Failure = &Failure{Class: e.Class, Message: err.Error()}
	} else if err != nil {
		f.Failure = &Failure{Message: err.Error()}
	}
	return f
}

// explain prefers how the process ended to how its pipe failed.
func (p *Process) explain(err error) error {
	select {
	case <-p.gone:
		if p.exit != nil {
			return p.exit
		}
	case <-time.After(100 * time.Millisecond):
	}
	p.abort()
	return err
}
