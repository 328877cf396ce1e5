package journal

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/vm/effect"
)

// maxMovedBytes bounds a file that applying a plan moves between devices.
const maxMovedBytes = 256 << 20

// identityBytes is what an object's number takes, with its place in the runtime's table.
const identityBytes = 64

// The reasons for which a tape stops a turn, or has no record of it.
var (
	ErrDiverged = errors.New("the run differs from its record")
	ErrFull     = errors.New("it read or did more than can be recorded, which is half the memory limit: do less at once, or raise --max-memory")

	errInterrupted = errors.New("the turn was stopped here")
)

// Incomplete stops a rehearsal at a call that it cannot make.
type Incomplete struct{ What string }

func (e *Incomplete) Error() string {
	return e.What + " could change something real and has no simulation"
}

// Mode says how a turn follows an earlier one, its guide.
type Mode uint8

// The modes.
const (
	Live   Mode = iota // there is no guide
	Replay             // every answer is the guide's, and nothing is done
	Resume             // Replay, up to the ask that paused the guide, and then Live
	Check              // the world is asked again, and must answer as it did
	Apply              // changes are made, and what is read is the guide's
	Ahead              // Replay, up to the end of a guide that is still in progress, and then Live
)

// Tape records one interpreter. Outside a turn it passes everything on.
type Tape struct {
	World  effect.Handler
	Policy *ifc.Policy
	Ask    ifc.DecideFunc
	Audit  ifc.Recorder
	// Rehearsing says that World is a copy, beyond which nothing may change.
	Rehearsing bool
	// MaxBytes bounds the record of one turn, and MaxPlanBytes that of a rehearsal.
	MaxBytes, MaxPlanBytes int

	// Replayed, if set, is told of each operation on a file that a resumed turn had
	// carried out before it paused.
	Replayed func(effect.FileOp, effect.FileResult)

	// Enforce has the gate enforce another policy.
	Enforce func(*ifc.Policy)
	// Unsaved says that the state before the turn has not been kept, so it cannot pause.
	Unsaved bool
	// TempDir is the temporary folder that the scripts have been given, or "".
	TempDir string

	// mu guards what follows from an ask or a native that outlasts its turn. It is
	// never held while the world is asked.
	mu sync.Mutex
	*progress
}

// progress is the state of the turn being recorded.
type progress struct {
	turn, guide *Turn
	mode        Mode
	next        int // in the guide's entries
	identities  int
	output      uint32
	natives     int // that are being transcribed
	process     *effect.Process
	zone        *time.Location
	start       *ifc.Event // held back from the audit log during a replay
	cancel      context.CancelCauseFunc
	halted      error
	// otherPolicy says that the gate enforces a stored policy, and not the tape's.
	otherPolicy bool
}

// Blank returns a tape with the same settings, which has recorded nothing.
func (t *Tape) Blank() *Tape {
	return &Tape{World: t.World, Policy: t.Policy, Ask: t.Ask, Audit: t.Audit, Rehearsing: t.Rehearsing, MaxBytes: t.MaxBytes, MaxPlanBytes: t.MaxPlanBytes, Replayed: t.Replayed}
}

// SoFar returns the record of the turn in progress.
func (t *Tape) SoFar() (*Turn, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.progress == nil:
		return nil, errors.New("no turn is in progress")
	case t.turn.dropped:
		return nil, ErrFull
	case t.natives > 0:
		return nil, errors.New("the turn is inside a host's risky native")
	}
	sofar := *t.turn
	sofar.Entries, sofar.Identities = slices.Clip(sofar.Entries), slices.Clip(sofar.Identities)
	return &sofar, nil
}

// Begin starts a turn, which must run under the context that it gives.
func (t *Tape) Begin(ctx context.Context, input Input, mode Mode, guide *Turn) context.Context {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.progress = &progress{turn: &Turn{Input: input}, guide: guide, mode: mode}
	if guide != nil {
		t.turn.StoredPolicy, t.turn.FirstRelease, t.turn.policy = guide.StoredPolicy, guide.FirstRelease, guide.policy
	}
	if t.turn.policy != nil && input.Action == Eval {
		t.otherPolicy = true
		t.Enforce(t.turn.policy)
	}
	if mode == Replay {
		t.turn.ID = guide.ID
	} else if input.Action == Eval {
		t.turn.ID = rand.Text()
	}
	size := entryBytes + len(input.Source) + input.Value.Size()
	for _, file := range input.Files {
		size += len(file.Source)
	}
	ctx, t.cancel = context.WithCancelCause(ctx)
	t.fits(size)
	return ctx
}

// Ending is told that the script has ended, and whether time or the host stopped it
// after so many steps. What follows is the closing of its files.
func (t *Tape) Ending(steps int64, interrupted bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !interrupted && (t.mode != Replay || !t.guide.Interrupted) {
		return
	}
	if t.replaying() {
		if e := t.peek(); e == nil || e.Kind != kindStop {
			_ = t.halt(fmt.Errorf("%w: it was stopped before its end", ErrDiverged))
			return
		}
		t.next, t.output, steps = t.next+1, t.guide.Entries[t.next].Output, t.guide.Steps
	}
	t.turn.Interrupted, t.turn.Steps = true, steps
	t.keep(&Entry{Kind: kindStop, Output: t.output})
}

// End finishes the turn with a digest of its outcome. The error is why the tape
// stopped it, or that it did not go as its guide did.
func (t *Tape) End(outcome Digest) (*Turn, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	p := t.progress
	if p.halted != nil && !p.turn.Interrupted { // the script ended before it noticed
		p.turn.Interrupted, p.turn.Steps = true, p.turn.Limits.MaxSteps
		t.keep(&Entry{Kind: kindStop})
	}
	if !p.turn.Interrupted {
		p.turn.Outcome = Sum(outcome, p.output)
	}
	switch {
	case p.mode == Live:
	case p.mode == Apply && p.turn.Interrupted:
	case t.peek() != nil:
		_ = t.halt(fmt.Errorf("%w: it ended where the record has %s", ErrDiverged, t.peek().Kind))
	case p.mode != Apply && !p.guide.FirstRelease && p.turn.Outcome != p.guide.Outcome:
		_ = t.halt(fmt.Errorf("%w: it ended with another result or output", ErrDiverged))
	}
	p.cancel(nil)
	t.progress = nil
	return p.turn, p.halted
}

// Identity gives the number for an object that a script looks at for the first time.
func (t *Tape) Identity(fresh uint64) uint64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.progress == nil {
		return fresh
	}
	if t.guide != nil && t.identities < len(t.guide.Identities) {
		fresh = t.guide.Identities[t.identities]
	}
	t.identities++
	if t.fits(identityBytes) {
		t.turn.Identities = append(t.turn.Identities, fresh)
	}
	return fresh
}

// Halt stops the turn for a reason that End will give.
func (t *Tape) Halt(reason error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.progress == nil {
		return reason
	}
	return t.halt(reason)
}

func (t *Tape) halt(reason error) error {
	if t.halted == nil {
		t.halted = reason
		t.cancel(reason)
	}
	return t.halted
}

func (t *Tape) replaying() bool {
	return t.progress != nil && (t.mode == Replay || t.mode == Resume || t.mode == Ahead)
}

// fits charges for a part of the record, and reports whether that is still kept.
func (t *Tape) fits(size int) bool {
	t.turn.size += size
	t.keepWithin(t.MaxBytes)
	return !t.turn.dropped
}

// keepWithin drops a record that is larger than room. The script goes on, unless the
// record is what it is run for.
func (t *Tape) keepWithin(room int) {
	if t.turn.size > room && !t.turn.dropped {
		t.turn.Entries, t.turn.Identities, t.turn.dropped = nil, nil, true
		if t.Rehearsing {
			_ = t.halt(ErrFull)
		}
	}
}

// leastRoom is what a record may take however full the heap is.
const leastRoom = 64 << 10

// KeepWithin implements [rt.Tape].
func (t *Tape) KeepWithin(room int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.progress != nil {
		t.keepWithin(max(room, leastRoom))
	}
}

func (t *Tape) keep(e *Entry) {
	if t.fits(e.size()) {
		t.turn.Entries = append(t.turn.Entries, e)
	}
}

// peek gives the guide's next entry. A native that is really run need not do
// what its simulation did, so Apply passes over that.
func (t *Tape) peek() *Entry {
	for ; t.next < len(t.guide.Entries); t.next++ {
		if e := t.guide.Entries[t.next]; t.mode != Apply || e.Kind != kindStep && e.Kind != kindWitness {
			return e
		}
	}
	return nil
}

// follow takes from the guide the entry that answers e, if there is a guide.
func (t *Tape) follow(e *Entry) (*Entry, error) {
	switch {
	case t.halted != nil:
		return nil, t.halted
	case t.turn.Paused:
		// What its files have buffered is written by the run that resumes it.
		return nil, ifc.ErrPaused
	case t.mode == Live, t.mode == Apply && (e.Kind == kindStep || e.Kind == kindWitness):
		return nil, nil
	}
	recorded := t.peek()
	switch {
	case recorded == nil && t.mode == Ahead:
		t.mode = Live
		return nil, nil
	case recorded == nil && t.turn.Interrupted && t.replaying():
		return nil, errInterrupted // a halted turn's files were not flushed
	case recorded == nil:
		return nil, t.halt(fmt.Errorf("%w: it wants %s past the record's end", ErrDiverged, e.Kind))
	case recorded.Kind == kindStop:
		t.cancel(errInterrupted)
		return nil, errInterrupted
	case recorded.Kind != e.Kind:
		return nil, t.halt(fmt.Errorf("%w: it wants %s where the record has %s", ErrDiverged, e.Kind, recorded.Kind))
	case recorded.Request != e.Request && (e.Kind != kindAsk || !t.guide.FirstRelease):
		return nil, t.halt(fmt.Errorf("%w: %s is not the same", ErrDiverged, e.Kind))
	case t.mode != Apply && !t.guide.Interrupted && !t.guide.FirstRelease && recorded.Output != e.Output:
		return nil, t.halt(fmt.Errorf("%w: it printed something else", ErrDiverged))
	}
	t.next++
	return recorded, nil
}

// exchange answers one request: from the guide, by perform, or by both. The
// entry is never nil.
func (t *Tape) exchange(ctx context.Context, e *Entry, perform func(*Entry) error) (*Entry, error) {
	t.mu.Lock()
	p := t.progress
	if p == nil {
		t.mu.Unlock()
		return e, perform(e)
	}
	e.Output = p.output
	recorded, err := (*Entry)(nil), ctx.Err()
	if err == nil {
		recorded, err = t.follow(e)
	}
	if recorded != nil && p.mode == Resume && t.peek() == nil {
		recorded, p.mode = nil, Live // this is the ask that was put off
	}
	mode := p.mode
	t.mu.Unlock()
	if err != nil {
		return e, err
	}

	performed := recorded == nil || performs(mode, recorded)
	if performed {
		if err = perform(e); err != nil && ctx.Err() != nil {
			return e, err
		}
		e.Failure = failureOf(err)
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	if t.progress != p {
		return e, errInterrupted
	}
	if recorded != nil && performed && !agrees(mode, recorded, e) {
		return e, t.halt(&Changed{Kind: e.Kind, Failure: e.Failure})
	}
	if recorded != nil && (!performed || e.Kind <= kindChange) {
		taken := *recorded
		taken.Output = e.Output
		e, err = &taken, recorded.Failure.err()
	}
	t.keep(e)
	if e.Kind == kindAsk && e.Decision.Answer == ifc.Later {
		p.turn.Paused = true
	}
	return e, err
}

// performs reports whether the world is asked although the guide has an answer.
func performs(mode Mode, recorded *Entry) bool {
	switch mode {
	case Check:
		return recorded.Kind > kindInput && (recorded.Kind != kindAsk || allows(recorded.Decision))
	case Apply:
		if recorded.Kind == kindChange {
			return recorded.Failure == nil // one that failed in the rehearsal is not in the plan
		}
		return recorded.Kind > kindChange && recorded.Kind != kindAsk
	}
	return false
}

func allows(d *ifc.Decision) bool {
	return d.Answer == ifc.Once || d.Answer == ifc.ForEvaluation || d.Answer == ifc.ForInterpreter
}

// Changed says that the world did not answer as it had in a rehearsal.
type Changed struct {
	Kind    Kind
	Failure *Failure
	// Path is the file's, if it was one.
	Path string
}

// Declined reports whether it was an ask.
func (c *Changed) Declined() bool { return c.Kind == kindAsk }

func (c *Changed) Error() string {
	switch {
	case c.Declined():
		return "a call that needs approval did not get it"
	case c.Kind == kindChange && c.Failure != nil && c.Failure.Code != "":
		return "a change to a file failed with " + string(c.Failure.Code)
	}
	return "the answer to " + c.Kind.String() + " has changed"
}

func (c *Changed) Unwrap() error { return ErrDiverged }

// agrees reports whether a fresh answer is as good as the recorded one.
func agrees(mode Mode, recorded, fresh *Entry) bool {
	switch {
	case mode == Apply && fresh.Kind != kindChange:
		return true // the script is given the real answer, and must still keep to the plan
	case effect.CodeOf(recorded.Failure.err()) != effect.CodeOf(fresh.Failure.err()):
		return false
	case fresh.Kind == kindAsk:
		return allows(fresh.Decision)
	case fresh.Kind == kindLook:
		return sameLook(recorded.File, fresh.File)
	case fresh.Kind == kindFetch:
		a, b := recorded.Response, fresh.Response
		return Sum(a.Status, a.Header["location"], a.Body) == Sum(b.Status, b.Header["location"], b.Body)
	}
	return slices.Equal(recorded.Data, fresh.Data)
}

// sameLook leaves out a folder's size and time, which any unrelated file changes.
func sameLook(a, b *effect.FileResult) bool {
	if !a.Info.Mode.IsDir() && (a.Info.Size != b.Info.Size || len(a.Data) == 0 && !a.Info.ModTime.Equal(b.Info.ModTime)) {
		return false
	}
	return a.Path == b.Path && a.Info.Mode == b.Info.Mode && slices.Equal(a.Data, b.Data) && slices.Equal(a.Entries, b.Entries)
}
