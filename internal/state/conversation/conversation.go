// Package conversation keeps the state of an interpreter that has a journal, so that
// it can be saved, restored, forked, paused and undone.
//
// Between turns, state is a [Snapshot]. Taking one costs as much as the heap is large,
// so a conversation holds an older one and the few turns since. Replaying those gives
// the state before the latest turn, and is never much dearer than a snapshot.
package conversation

import (
	"context"
	"fmt"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/ahead"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/script"
	"github.com/adjutant/adjutant/internal/state/journal"
)

// Machine is the interpreter whose state is kept. R is its report of an evaluation.
type Machine[R any] interface {
	// Start replaces the runtime with an empty one that tape records. With sameGate,
	// the new one has the labels and the gate's memory of the old.
	Start(tape *journal.Tape, sameGate bool)
	// Parts returns the runtime, and what belongs with it.
	Parts() Parts
	// Evaluate runs p with the limits and arguments of input.
	Evaluate(ctx context.Context, p *script.Program, input journal.Input) (R, Outcome)
	// Perform does a recorded turn that is not an evaluation.
	Perform(input journal.Input) error
	// Twin returns a machine with the same settings and modules, which is yet to be started.
	Twin() Machine[R]
}

// Parts is what a snapshot is taken of.
type Parts struct {
	*rt.Interp
	Locals   *[]string
	Loader   *script.Loader
	Assessor *script.Assessor
}

// Outcome is what a conversation needs to know of an evaluation.
type Outcome struct {
	// Sum stands for the result, which a replay must give again.
	Sum journal.Digest
	// Stopped says that a limit ended it. A replay might not end at the same place.
	Stopped bool
}

// The cost of replaying turns is counted in bytes of snapshot that take as long to write.
const (
	turnCost     = 2 << 10
	stepsPerByte = 4
	// leastCost is what any snapshot is taken to cost, so that a small one is not taken at every turn.
	leastCost = 64 << 10
)

// Conversation is the state of one machine.
type Conversation[R any] struct {
	// Tape records the turn in progress, and holds the host's world and policy.
	Tape *journal.Tape
	// Shown is what the scripts' author has seen by other ways since the last
	// evaluation. It raises the control label of the next.
	Shown []ifc.Provenance

	machine Machine[R]
	head    journal.Digest
	// loads names the libraries that the host has loaded, which outlast a Restore.
	loads []string

	// before leads to the state before the latest turn, which may be in progress.
	before past
	// latest is that turn, if it has ended and can be replayed. Stale says that it
	// cannot, so that only a new snapshot gives the present state.
	latest *journal.Turn
	stale  bool
	// paused is the state to save while the latest evaluation waits for an answer.
	paused *State
	// passing says that the conversation is a copy that will not be saved or undone.
	passing bool
}

// past is a way to reach an earlier state.
type past struct {
	// base is nil for the state of a new interpreter.
	base  *Snapshot
	turns []*journal.Turn
	cost  int64
	// err says why there is no way, if there is none.
	err error
}

// New starts a machine, and a conversation on it.
func New[R any](machine Machine[R], tape *journal.Tape) *Conversation[R] {
	c := &Conversation[R]{Tape: tape, machine: machine}
	c.clear()
	return c
}

// clear makes the conversation as new.
func (c *Conversation[R]) clear() {
	*c = Conversation[R]{Tape: c.Tape.Blank(), machine: c.machine, loads: c.loads, passing: c.passing}
	c.machine.Start(c.Tape, false)
}

// Machine returns the machine.
func (c *Conversation[R]) Machine() Machine[R] { return c.machine }

// Head identifies the present state by the turns that led to it.
func (c *Conversation[R]) Head() journal.Digest { return c.head }

// Show adds to Shown.
func (c *Conversation[R]) Show(origins []ifc.Provenance) {
	known := map[ifc.Provenance]bool{}
	c.Shown = slices.DeleteFunc(slices.Concat(c.Shown, origins), func(origin ifc.Provenance) bool {
		seen := known[origin]
		known[origin] = true
		return seen
	})
}

// Raise puts origins in a runtime's control label.
func Raise(in *rt.Interp, origins []ifc.Provenance) {
	for _, origin := range origins {
		in.Gate.Raise(in.Labels.Of(origin, ifc.Site{}), ifc.Site{})
	}
}

// advance makes before lead to the present state, by a new snapshot if that is due.
func (c *Conversation[R]) advance() {
	if c.latest != nil {
		c.before.turns, c.latest = append(c.before.turns, c.latest), nil
	}
	if c.stale && !c.passing {
		base, err := c.snapshot()
		c.before, c.stale = past{base: base, err: err}, err != nil
	}
}

// begin prepares for a turn. One that is not a Get leaves a paused evaluation behind.
func (c *Conversation[R]) begin(ctx context.Context, action journal.Action) {
	if c.paused != nil && action != journal.Get {
		if c.machine.Parts().Gate.Unreleased() {
			c.before = past{base: c.paused.Snapshot, err: c.paused.err}
			_ = c.Undo(ctx) // if it fails, the gate goes on holding every result
		}
		c.paused = nil
	}
	c.advance()
}

// ended notes a turn, and whether a replay of it would be sure to give the same state.
func (c *Conversation[R]) ended(turn *journal.Turn, repeatable bool) {
	if turn.Action != journal.Get {
		c.head = journal.Sum(c.head, turn.ID, turn.Action, turn.Name, turn.Value, turn.Origins)
	}
	c.before.cost += turnCost + int64(turn.Size()) + c.machine.Parts().Steps()/stepsPerByte
	if turn.CallsNativesAgain() {
		c.before.cost += leastCost
	}
	// A turn may have used what the snapshot could not keep.
	base := c.before.base
	c.stale = c.stale || !repeatable || turn.Dropped() || c.before.cost > max(base.cost(), leastCost) || base != nil && base.Image.Partial
	if !c.stale {
		c.latest = turn
	}
}

// Do does and records a turn that is not an evaluation.
func (c *Conversation[R]) Do(input journal.Input, work func() error) error {
	c.begin(context.Background(), input.Action)
	if input.Action == journal.Lower {
		Raise(c.machine.Parts().Interp, c.Shown)
		input.Origins, c.Shown = c.Shown, nil
	}
	c.Tape.Begin(context.Background(), input, journal.Live, nil)
	err := work()
	turn, _ := c.Tape.End(journal.Sum(err == nil)) // with no guide it cannot fail
	c.ended(turn, err == nil && input.Action != journal.Reset)
	if err == nil && input.Action == journal.Load && !slices.Contains(c.loads, input.Name) {
		c.loads = append(c.loads, input.Name)
	}
	return err
}

// Evaluate runs and records a script, with the limits and arguments of input. The turn
// follows guide as mode says. The error is why the tape stopped it, not the script's own.
func (c *Conversation[R]) Evaluate(ctx context.Context, p *script.Program, input journal.Input, mode journal.Mode, guide *journal.Turn) (R, *journal.Turn, error) {
	c.begin(ctx, journal.Eval)
	if guide == nil {
		input.Name, input.Source, input.Origins, c.Shown = p.Name(), p.Source, c.Shown, nil
		input.Files = FilesOf(p)
	}
	c.Tape.Unsaved = c.before.err != nil
	report, turn, outcome, err := c.evaluate(ctx, p, input, mode, guide)
	c.ended(turn, mode == journal.Live && !outcome.Stopped && !turn.Interrupted && !turn.Paused)
	if turn.Paused && !c.passing {
		turn.Foreseen = ahead.TurnOf(ctx).Save()
		c.pause(ctx, turn)
	}
	return report, turn, err
}

// FilesOf lists what a program's require_relative calls found.
func FilesOf(p *script.Program) (files []journal.File) {
	for _, file := range p.Files() {
		files = append(files, journal.File(file))
	}
	return files
}

func (c *Conversation[R]) evaluate(ctx context.Context, p *script.Program, input journal.Input, mode journal.Mode, guide *journal.Turn) (R, *journal.Turn, Outcome, error) {
	parts, given := c.machine.Parts(), input
	if mode == journal.Replay {
		given.Limits.Timeout = max(input.Limits.Timeout, replayPatience*input.Limits.Timeout)
		if guide.Interrupted {
			given.Limits.MaxSteps = max(guide.Steps, 1)
		}
	}
	Raise(parts.Interp, input.Origins)
	c.Tape.Enforce = parts.Enforce
	ctx = c.Tape.Begin(ctx, input, mode, guide)
	if guide != nil {
		defer parts.Enforce(c.Tape.Policy)
	}
	report, outcome := c.machine.Evaluate(ctx, p, given)
	turn, err := c.Tape.End(outcome.Sum)
	return report, turn, outcome, err
}

// Compile compiles the script of a recorded turn, without reading any file.
func (c *Conversation[R]) Compile(input journal.Input) (*script.Program, error) {
	files := make([]script.File, len(input.Files))
	for i, file := range input.Files {
		files[i] = script.File(file)
	}
	p, err := script.Compile(input.Name, input.Source, *c.machine.Parts().Locals)
	if err == nil {
		err = p.SetFiles(files)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: its script no longer compiles", journal.ErrDiverged)
	}
	return p, nil
}

// Close ends the machine's parked coroutines.
func (c *Conversation[R]) Close() { c.machine.Parts().Close() }
