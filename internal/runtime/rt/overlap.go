package rt

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/traffic"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// Slow describes a call that mostly waits, so that other threads may run meanwhile.
type Slow struct {
	// Server names what is called, for the bound on each server's calls.
	Server string
	// Label is that of what it sends, which may decide how long it takes.
	Label gate.Label
	Files FileUse
}

// FileUse says what a slow call does with this machine's files, beyond the gate's sight.
type FileUse uint8

// The uses.
const (
	NoFiles      FileUse = iota
	MayRead              // a tool, any of whose text might turn out to name a file
	ReadsNamed           // it opens the files that the gate judged, by their names
	ChangesNamed         // it changes them, so it overlaps with no other thread
	RunsProgram
)

// Errors that a slow call returns in place of its own.
var (
	errAbandoned  = errors.New("the thread was interrupted")
	errUnanswered = errors.New("the run was stopped before the call returned, so it may or may not have acted")
)

// lanes is the calls that are under way, each on a goroutine of its own.
type lanes struct {
	*traffic.Control
	running sync.WaitGroup
	// users counts the calls by their FileUse.
	users [RunsProgram + 1]sync.WaitGroup
	// unjoined holds the calls whose records are not yet in the journal.
	unjoined map[*event]bool

	mu       sync.Mutex
	finished []int64
	news     chan struct{}
}

func (l *lanes) finish(id int64) {
	l.mu.Lock()
	l.finished = append(l.finished, id)
	l.mu.Unlock()
	select {
	case l.news <- struct{}{}:
	default:
	}
}

func (l *lanes) takeFinished() (id int64, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.finished) == 0 {
		return 0, false
	}
	id, l.finished = l.finished[0], l.finished[1:]
	return id, true
}

// closingGrace is how long cancelled calls have to return. A host's tool may ignore its context.
const closingGrace = 250 * time.Millisecond

func (l *lanes) close() {
	ctx, cancel := context.WithTimeout(context.Background(), closingGrace)
	defer cancel()
	waitGroup(ctx, &l.running)
}

func waitGroup(ctx context.Context, group *sync.WaitGroup) {
	done := make(chan struct{})
	go func() {
		group.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
}

// world is the effect handler behind any journal.
func (s *scheduler) world() effect.Handler {
	if tape := s.in.Tape; tape != nil {
		return tape.Unrecorded()
	}
	return s.in.Effects
}

// Overlaps reports whether other threads would run during a slow call. They do not if
// it carries a secret, because the order in which calls end would then depend on that.
func (c *Call) Overlaps(slow Slow) bool {
	return c.HasThreads() && slow.Files != ChangesNamed && (!c.in.Gate.Barred(slow.Label) || c.in.Gate.ControlBarred())
}

// Await makes a slow call that the gate has allowed. Work may run on another goroutine,
// so it must use the context and the handler that it is given, and nothing of the
// interpreter's. After an error, [Call.CheckLive] raises whatever cut the call short.
func Await[T any](c *Call, slow Slow, work func(ctx context.Context, handler effect.Handler) (T, error)) (result T, err error) {
	if !c.Overlaps(slow) {
		return work(c.Context(), c.in.Effects)
	}
	var got T
	var failure error
	err = c.overlap(slow, func(ctx context.Context, handler effect.Handler, _ Tape) time.Duration {
		got, failure = work(ctx, handler)
		if response, ok := any(got).(effect.Response); ok {
			return traffic.Hold(response.Status, strings.Join(response.Header["retry-after"], ""))
		}
		return 0
	})
	if err != nil {
		return result, err
	}
	return got, failure
}

// Overlap is [Await] for a call that [Call.Overlaps], and that keeps its own record on
// tape, which is nil without a journal. After an error, work may still be running.
func (c *Call) Overlap(slow Slow, work func(ctx context.Context, handler effect.Handler, tape Tape)) error {
	return c.overlap(slow, func(ctx context.Context, handler effect.Handler, tape Tape) time.Duration {
		work(ctx, handler, tape)
		return 0
	})
}

// overlap starts work, which returns how long its server wants to be left alone, and
// gives way until it has returned.
func (c *Call) overlap(slow Slow, work func(context.Context, effect.Handler, Tape) time.Duration) error {
	in := c.in
	s := in.run.threads
	c.flush()
	in.RaiseControl(slow.Label)
	if s.accept(true) {
		return errAbandoned
	}
	e, handler := &event{done: make(chan struct{})}, in.Effects
	if in.Tape != nil {
		var err error
		if e.branch, err = in.Tape.Branch(); err != nil {
			return err
		}
		handler, s.traffic.unjoined[e] = e.branch, true
		defer delete(s.traffic.unjoined, e)
	}
	ctx, cancel := context.WithCancel(in.run.ctx)
	defer cancel()
	defer s.forget(s.expect(e))
	var failure error
	s.start(ctx, e, slow, func() time.Duration { return work(ctx, handler, e.branch) }, &failure)

	for !e.over && in.Live() == nil && !s.interrupted() {
		s.wait(nil)
	}
	if stopped := in.run.stopped; stopped != nil && stopped.Stop.Reason == StopPaused {
		s.finishCalls(in.run.ctx)
		panic(stopped) // the run that resumes it logs how the call ended
	}
	if !e.over {
		return errAbandoned
	}
	if e.branch != nil {
		e.branch.Join()
	}
	if errors.Is(failure, errUnanswered) && in.Tape.Simulating() {
		return in.Tape.Unsimulated("a call that is still under way")
	}
	if fault, ok := errors.AsType[panicked](failure); ok {
		panic(fault.value)
	}
	return failure
}

// panicked carries a handler's panic to the thread that made the call.
type panicked struct{ value any }

func (p panicked) Error() string { return fmt.Sprint(p.value) }

// start runs work when its turn comes, and sets failure if it does not run to its end.
func (s *scheduler) start(ctx context.Context, e *event, slow Slow, work func() time.Duration, failure *error) {
	l := &s.traffic
	run := func(ticket *traffic.Ticket) {
		var hold time.Duration
		defer func() {
			if r := recover(); r != nil {
				*failure = panicked{r}
			}
			close(e.done)
			l.finish(e.id)
		}()
		if ticket != nil {
			if *failure = ticket.Enter(ctx); *failure != nil {
				return
			}
			defer func() { ticket.Leave(hold) }()
		}
		hold = work()
	}
	switch {
	case e.branch != nil && e.branch.Unanswered():
		*failure = errUnanswered
		close(e.done)
		l.finish(e.id)
	case e.branch != nil && s.in.Tape.Replaying(), !effect.IsConcurrent(s.world()):
		run(nil) // the threads still take the same turns
	default:
		ticket := l.Join(slow.Server)
		l.users[slow.Files].Add(1)
		l.running.Go(func() {
			defer l.users[slow.Files].Done()
			run(ticket)
		})
	}
}

// finishCalls lets the calls under way return, until ctx ends, and records those that did.
// A run that goes on from this record then neither repeats nor loses them.
func (s *scheduler) finishCalls(ctx context.Context) {
	waitGroup(ctx, &s.traffic.running)
	for e := range s.traffic.unjoined {
		if !e.returned() {
			continue
		}
		if s.in.run.ctx.Err() == nil { // or it may have been cut short
			e.branch.Join()
		}
		delete(s.traffic.unjoined, e)
	}
}

// askPatience is how long a look ahead waits for the calls under way.
const askPatience = 2 * time.Second

// noteUnderWay keeps the calls that [Interp.RecordCalls] is to wait for. It does not wait
// itself: most asks are settled by an earlier answer or a flag, and their calls must overlap.
func (in *Interp) noteUnderWay(asking bool) {
	var calls *[]*event
	if s := in.run.threads; asking && s != nil {
		calls = new(slices.Collect(maps.Keys(s.traffic.unjoined)))
	}
	in.underWay.Store(calls)
}

// RecordCalls lets the calls under way return, and records them, so that a look ahead can
// follow their threads and one ask can cover them all. It is for use while the evaluation
// waits at an ask, from any goroutine, with a context that ends when the evaluation's does.
func (in *Interp) RecordCalls(ctx context.Context) {
	calls := in.underWay.Load()
	if calls == nil {
		return
	}
	patience, cancel := context.WithTimeout(ctx, askPatience)
	defer cancel()
	for _, e := range *calls {
		select {
		case <-e.done:
		case <-patience.Done():
		}
		if e.returned() && ctx.Err() == nil { // or it may have been cut short
			e.branch.Join()
		}
	}
}

func (e *event) returned() bool {
	select {
	case <-e.done:
		return true
	default:
		return false
	}
}

// Crowding says how many times smaller than usual a slow call's reply must be, so that
// all the replies under way stay in proportion to the memory limit.
func (c *Call) Crowding() int64 {
	if s := c.in.run.threads; s != nil {
		return int64(1 + min(s.calls, 16)/4)
	}
	return 1
}

// Settle waits until other threads have no call with this use of files under way.
func (c *Call) Settle(use FileUse) {
	if s := c.in.run.threads; s != nil {
		waitGroup(c.in.run.ctx, &s.traffic.users[use])
	}
}

// settleFiles makes an allowed call that may change files wait for the calls under way
// that were judged on those files as they are. Otherwise a thread could swap a link, or
// write a secret, under a tool or a program that is about to read.
func (c *Call) settleFiles(call *gate.Call) {
	changes, label := false, gate.Label(0)
	for _, e := range call.Effects {
		tags := e.Tags
		if len(tags) == 0 {
			tags = call.Profile.Tags
		}
		changes = changes || e.Subject.Kind == ifc.Program || slices.Contains(tags, risk.WritesFiles) || slices.Contains(tags, risk.DeletesFiles)
		for _, argument := range e.Data {
			label = c.in.Labels.Join(label, argument.Label)
		}
	}
	if changes {
		c.Settle(ReadsNamed)
	}
	if changes && c.in.Gate.Barred(label) {
		c.Settle(MayRead)
		c.Settle(RunsProgram)
	}
}
