package rt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/adjutant/adjutant/ifc"
)

// meters measures one interpreter against its limits.
type meters struct {
	run *run
	// credit is the bytes that may be allocated before memory is measured again.
	credit  int
	granted int // what credit was when live was measured
	live    int
	mark    uint8
	// permanentBytes counts shapes, which are never freed.
	permanentBytes int
	// Cramped says that an evaluation which reached the memory limit has left too
	// little room. Until there is enough again, the limit is half as large again.
	Cramped bool
	// started holds where each top-level local pointed when the evaluation began.
	started []uintptr
}

// run is the meters of one evaluation. Its timer may outlive it.
type run struct {
	interrupted atomic.Bool
	limits      ifc.Limits
	ctx         context.Context
	cancel      context.CancelCauseFunc
	unwatch     func() bool
	clock       clock

	steps, fuelled int64     // spent before the last Poll, and handed out by it
	cut            bool      // by the clock or the host
	cutAfter       int64     // steps
	stdout, stderr []byte    // what is kept of the output
	printed        int       // bytes of output, held or not
	keepsOutput    int       // the most bytes that are kept of each stream
	held           []printed // what was printed while the result was held
	heldBytes      int
	rebuilt        []string
	refusal        string // the message of the last call that the gate refused
	peak           int
	handles        int
	reported       int // bytes of subjects that the gate keeps for the result
	stopped        *Unwind
	cleanups       []*func()
	atExit         []*Proc
	alarms         []*alarm   // of the running thread, soonest first
	threads        *scheduler // nil until a thread or a wait needs it
}

// pollEvery is the most steps between looks at the limits: some microseconds.
const pollEvery = 2048

var errTimeout = errors.New("time limit reached")

// Usage is what an evaluation has consumed.
type Usage struct {
	Steps int64
	// Memory is the most bytes that were measured live, or that were allocated
	// if that was too few to be worth a measurement.
	Memory  int64
	Elapsed time.Duration
	// Stdout and Stderr are what it printed.
	Stdout, Stderr string
}

// Begin starts the meters of an evaluation. Every limit must be set.
func (in *Interp) Begin(ctx context.Context, limits ifc.Limits) {
	r := &run{limits: limits, keepsOutput: math.MaxInt}
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	r.ctx = r.clock.start(r.ctx, limits.Timeout, func() { r.interrupt(errTimeout) })
	if ctx.Done() != nil {
		r.interrupted.Store(ctx.Err() != nil)
		r.unwatch = context.AfterFunc(ctx, func() { r.interrupt(context.Cause(ctx)) })
	}
	in.live += in.granted - in.credit
	in.granted = max(int(limits.MaxMemory)-in.live, in.leastCredit())
	in.run, in.credit, in.Fuel, in.Covered, in.MaxDepth = r, in.granted, 0, 0, limits.MaxDepth
	in.lastRead = 0 // it may have been sealed again
	in.Fast.Expect(0)
	in.Call.callState, in.LastError = callState{}, Value{}
}

func (r *run) interrupt(cause error) {
	r.cancel(cause)
	r.interrupted.Store(true)
}

// End stops the meters, and releases what the evaluation left open.
func (in *Interp) End() Usage {
	r := in.run
	if r.threads != nil {
		r.threads.end()
	}
	for len(r.cleanups) > 0 {
		last := len(r.cleanups) - 1
		cleanup := *r.cleanups[last]
		r.cleanups = r.cleanups[:last]
		finish(cleanup)
	}
	elapsed := r.clock.hold()
	if r.unwatch != nil {
		r.unwatch()
	}
	r.cancel(context.Canceled)
	in.stack.shrink()
	in.Pending = nil
	if r.peak == 0 {
		r.peak = min(in.live+in.granted-in.credit, int(r.limits.MaxMemory))
	}
	usage := Usage{r.steps + r.fuelled - int64(in.Fuel), int64(r.peak), elapsed, textOf(r.stdout), textOf(r.stderr)}
	r.stdout, r.stderr = nil, nil
	return usage
}

// finish runs one cleanup. Its error would be dropped, so a handler's panic is too.
func finish(cleanup func()) {
	defer func() { _ = recover() }()
	cleanup()
}

// Live fails once the evaluation has been stopped.
func (in *Interp) Live() error {
	if u := in.run.stopped; u != nil {
		return u.Stop
	}
	return context.Cause(in.run.ctx)
}

// Context ends when the run is cancelled or out of time, or an alarm is due. After
// a blocking call fails, [Call.CheckLive] tells those apart from the call's own errors.
func (c *Call) Context() context.Context {
	if alarms := c.in.run.alarms; len(alarms) > 0 {
		return alarms[0].ctx
	}
	return c.in.run.ctx
}

// CheckLive ends the run if it is cancelled or out of time, and rings an alarm
// that is due.
func (c *Call) CheckLive() {
	c.checkRun()
	c.in.Poll()
}

// checkRun is CheckLive for where an alarm must not hide a graver error.
func (c *Call) checkRun() {
	if c.in.run.ctx.Err() != nil {
		c.in.run.interrupted.Store(true)
	}
	c.in.refuel()
}

// Step charges n steps. Every loop in a native that the size of a value in
// memory does not bound, or that does more than move bytes, calls it.
func (c *Call) Step(n int) {
	if c.in.Fuel -= n; c.in.Fuel < 0 {
		c.in.Poll()
	}
}

// longText is the length at which one pass over a string outlasts many steps.
const longText = 16 << 10

// Scanning makes the next step look at the limits if s is long, because the work
// on it, such as a comparison, counts as a single step.
func (in *Interp) Scanning(s *String) {
	if s.size > longText {
		in.run.fuelled -= int64(in.Fuel)
		in.Fuel = 0
	}
}

// Poll ends the run if it has reached a limit, and otherwise refuels it and
// raises an interrupt or an alarm that is due.
func (in *Interp) Poll() {
	in.refuel()
	if s := in.run.threads; s != nil {
		s.raiseAccepted()
	}
	if len(in.run.alarms) > 0 {
		in.ringIfDue()
	}
}

func (in *Interp) refuel() {
	r := in.run
	r.steps += r.fuelled - int64(in.Fuel)
	spent := in.Fuel < 0
	r.fuelled, in.Fuel = 0, 0
	switch {
	case r.stopped != nil:
		panic(r.stopped)
	case r.interrupted.Load():
		r.cut, r.cutAfter = true, r.steps
		if spent {
			r.cutAfter--
		}
		cause := context.Cause(r.ctx)
		if errors.Is(cause, errTimeout) {
			in.limit("time-limit", "ran for longer than %s: do less work, or raise --timeout", r.limits.Timeout)
		}
		in.Halt(&Stop{Reason: StopCancelled, Code: "cancelled", Message: "the run was cancelled", Cause: cause})
	case r.steps > r.limits.MaxSteps:
		in.limit("step-limit", "took more than %d steps: do less work, or raise --max-steps", r.limits.MaxSteps)
	}
	r.fuelled = min(pollEvery, r.limits.MaxSteps-r.steps)
	if r.threads != nil { // so that a slice ends at the same step in every run
		r.fuelled = min(r.fuelled, max(r.threads.sliceEnd-r.steps, 0))
	}
	in.Fuel = int(r.fuelled)
}

// Steps returns how many steps the latest evaluation took.
func (in *Interp) Steps() int64 {
	if in.run == nil {
		return 0
	}
	return in.run.steps + in.run.fuelled - int64(in.Fuel)
}

// Interruption reports whether the clock or the host has stopped the evaluation,
// and the step limit that would stop it at the same place.
func (in *Interp) Interruption() (steps int64, ok bool) { return in.run.cutAfter, in.run.cut }

func (in *Interp) limit(code, format string, args ...any) {
	in.Halt(&Stop{Reason: StopLimit, Code: code, Message: "the script " + fmt.Sprintf(format, args...)})
}

// Charge pays for bytes that a native is about to allocate by itself. They
// count as live until it returns or next yields. The constructors and the
// methods of String, Array and Hash charge for themselves.
func (c *Call) Charge(bytes int) {
	c.in.charge(bytes)
	c.held += bytes
}

func (in *Interp) charge(bytes int) {
	if in.credit -= bytes; in.credit < 0 {
		in.remeasure(bytes)
	}
}

// remeasure finds what is live, and grants new credit if bytes more will fit.
func (in *Interp) remeasure(bytes int) {
	in.credit += bytes
	r := in.run
	limit := int(r.limits.MaxMemory)
	if bytes <= limit {
		in.live, in.granted, in.credit = in.measure(), 0, 0
		r.peak, in.Cramped = max(r.peak, in.live), in.Cramped && !hasRoom(in.live, limit)
	}
	if bytes > limit || in.live+bytes > in.ceiling(limit) {
		in.limit("memory-limit", "needs more than %s of memory: keep less data at once, or raise --max-memory", Size(int64(limit)))
	}
	if in.Tape != nil {
		in.Tape.KeepWithin(limit - in.live - bytes)
	}
	// At least a quarter of the limit, so that a script near it does not thrash.
	in.granted = max(limit-in.live, limit/4, bytes)
	in.credit = in.granted - bytes
}

// Size writes a number of bytes as a limit is spelt.
func Size(bytes int64) string {
	for i, unit := range []string{"GiB", "MiB", "KiB"} {
		if size := int64(1) << (30 - 10*i); bytes >= size && bytes%size == 0 {
			return fmt.Sprintf("%d%s", bytes/size, unit)
		}
	}
	return fmt.Sprintf("%d bytes", bytes)
}

// Limits is the evaluation's limits.
func (c *Call) Limits() ifc.Limits { return c.in.run.limits }

// AtEnd has cleanup run when the evaluation ends, however it ends. It must not
// call script code or raise. The result cancels it.
func (c *Call) AtEnd(cleanup func()) (cancel func()) {
	r := c.in.run
	r.cleanups = append(r.cleanups, &cleanup)
	return func() {
		if i := slices.Index(r.cleanups, &cleanup); i >= 0 {
			r.cleanups = slices.Delete(r.cleanups, i, i+1)
		}
	}
}

// OpenHandle counts one open handle, and has it closed when the evaluation
// ends. The result is to be called, once, if the script closes it first.
func (c *Call) OpenHandle(closeHandle func()) (closed func()) {
	r := c.in.run
	if r.handles >= r.limits.MaxHandles {
		closeHandle()
		c.in.limit("handle-limit", "holds more than %d files open: close each one, or open it with a block", r.limits.MaxHandles)
	}
	r.handles++
	cancel := c.AtEnd(closeHandle)
	return func() {
		r.handles--
		cancel()
	}
}

// AtExit has p run when the evaluation's script ends, as Kernel#at_exit does.
func (c *Call) AtExit(p *Proc) {
	c.Decide()
	c.in.run.atExit = append(c.in.run.atExit, p)
}

// NextAtExit takes the block that is to run next, or gives nil.
func (in *Interp) NextAtExit() *Proc {
	r := in.run
	if len(r.atExit) == 0 {
		return nil
	}
	p := r.atExit[len(r.atExit)-1]
	r.atExit = r.atExit[:len(r.atExit)-1]
	return p
}
