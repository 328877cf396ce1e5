package journal

import (
	"context"
	"fmt"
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
	_, err = t.exchange(context.Background(), request(kindNative, name, Plain(args)), nothing)
	return func() { p.natives-- }, err
}

// Note records a native's step.
func (t *Tape) Note(step *Step) error {
	e := request(kindStep, step.Op, step.Name, step.Args)
	e.Step = step
	_, err := t.exchange(context.Background(), e, nothing)
	return err
}

// NextStep gives the step that the native being replayed took next.
func (t *Tape) NextStep() (*Step, error) {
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
