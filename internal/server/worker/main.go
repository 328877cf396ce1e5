package worker

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strconv"
	"sync"

	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/vm/effect"
)

// Main is a worker's whole life, given the arguments after [Command]. It exits
// when its parent does.
func Main(args []string) {
	var maxMemory int64
	if len(args) == 1 {
		maxMemory, _ = strconv.ParseInt(args[0], 10, 64)
	}
	if maxMemory <= 0 {
		_, _ = os.Stderr.WriteString("adjutant-server starts its workers itself\n")
		os.Exit(2)
	}
	signal.Ignore(os.Interrupt) // a terminal sends it to the parent too, which knows what to do
	runtime.GOMAXPROCS(procs)
	footprint := 2*maxMemory + 4*MaxState
	debug.SetMemoryLimit(footprint)
	for _, name := range []string{"HOME", "USERPROFILE"} { // for ~ in a policy
		_ = os.Setenv(name, Workspace)
	}
	p := &parent{pipe: newPipe(input(), os.Stdout), jobs: make(chan *Job), waiting: map[uint64]chan *frame{}}
	if p.pipe.send(&frame{Confinement: confine(2*footprint + 1<<30)}) != nil {
		os.Exit(1)
	}
	go p.listen()
	s := &session{parent: p}
	for job := range p.jobs {
		if p.pipe.send(&frame{Outcome: s.run(job)}) != nil {
			os.Exit(1)
		}
	}
}

// parent is the server, as a worker holds it.
type parent struct {
	pipe *pipe
	jobs chan *Job

	mu      sync.Mutex
	lastID  uint64
	waiting map[uint64]chan *frame
}

func (p *parent) listen() {
	for {
		f, err := p.pipe.receive()
		if err != nil {
			os.Exit(0)
		}
		if f.Job != nil {
			p.jobs <- f.Job
			continue
		}
		p.mu.Lock()
		if reply := p.waiting[f.ID]; reply != nil {
			reply <- f
		}
		delete(p.waiting, f.ID)
		p.mu.Unlock()
	}
}

// tell makes a request that has no answer. If it fails, the parent ends this worker before it serves another.
func (p *parent) tell(r *Request) error { return p.pipe.post(&frame{Request: r}) }

// ask makes a request, and reads its answer into result unless that is nil.
func (p *parent) ask(ctx context.Context, r *Request, result any) error {
	reply := make(chan *frame, 1)
	p.mu.Lock()
	p.lastID++
	id := p.lastID
	p.waiting[id] = reply
	p.mu.Unlock()
	if err := p.pipe.send(&frame{ID: id, Request: r}); errors.Is(err, errTooLarge) {
		return &effect.Error{Code: effect.EFBIG, Detail: err.Error()}
	} else if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case f := <-reply:
		switch {
		case f.Failure != nil && f.Failure.Code != "":
			return &effect.Error{Code: f.Failure.Code, Detail: f.Failure.Message}
		case f.Failure != nil && f.Failure.Class != "":
			return &effect.ToolError{Class: f.Failure.Class, Err: f.Failure}
		case f.Failure != nil:
			return f.Failure
		case result == nil:
			return nil
		}
		err := data.Decode(f.Reply, result)
		if file, ok := result.(*effect.FileResult); ok {
			file.Data = f.content
		}
		return err
	}
}
