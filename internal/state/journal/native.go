package journal

import (
	"context"
	"fmt"

	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/vm/effect"
)

// Replaying reports whether the answers now come from a guide alone.
func (t *Tape) Replaying() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.replaying()
}

// Enter notes the start of a host's native whose steps are recorded. The native
// may run only if the error is nil, and leave must be called either way.
func (t *Tape) Enter(name string, args any) (leave func(), err error) {
	p := t.current()
	p.natives++
	_, err = t.exchange(context.Background(), request(kindNative, name, data.Plain(args)), nothing)
	return func() { p.natives-- }, err
}

// Note records a native's step.
func (t *Tape) Note(step *rt.NativeStep) error {
	e := request(kindStep, step.Op, step.Name, step.Args)
	e.Step = step
	_, err := t.exchange(context.Background(), e, nothing)
	return err
}

// NextStep gives the step that the native being replayed took next.
func (t *Tape) NextStep() (*rt.NativeStep, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.replaying() {
		return nil, errInterrupted
	}
	if e := t.peek(); e != nil && e.Step != nil {
		return e.Step, nil
	}
	_, err := t.follow(&Entry{Kind: kindStep})
	return nil, fmt.Errorf("no step is recorded: %w", err)
}

// Witness records a digest of what passed between a script and a native, which
// must be the same when the turn is run again.
func (t *Tape) Witness(values ...any) error {
	_, err := t.exchange(context.Background(), request(kindWitness, values...), nothing)
	return err
}

var _ rt.Tape = (*Tape)(nil)

// Simulating implements [rt.Tape].
func (t *Tape) Simulating() bool { return t.Rehearsing && !t.Replaying() }

// Unsimulated implements [rt.Tape].
func (t *Tape) Unsimulated(what string) error { return t.Halt(&Incomplete{What: what}) }

// Diverged implements [rt.Tape].
func (t *Tape) Diverged(why string) error { return t.Halt(fmt.Errorf("%w: %s", ErrDiverged, why)) }

// Unrecorded implements [rt.Tape].
func (t *Tape) Unrecorded() effect.Handler { return t.World }
