package conversation

import (
	"context"
	"slices"
	"time"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/state/journal"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/vm/effect"
)

// twin returns a new conversation that is only for use and then Close.
func (c *Conversation[R]) twin(tape *journal.Tape) *Conversation[R] {
	twin := New(c.machine.Twin(), tape)
	twin.passing = true
	return twin
}

// Rehearsal is a copy of a conversation that changes nothing real. It must be closed.
type Rehearsal[R any] struct {
	*Conversation[R]
	// Overlay holds its changes to files.
	Overlay *effects.Overlay
}

// unheard keeps a rehearsal's output in its result alone.
type unheard struct{ *effects.Overlay }

func (unheard) Write(effect.Stream, []byte) error { return nil }

func (u unheard) Concurrent() effect.Handler {
	if !effect.IsConcurrent(u.Overlay) {
		return nil
	}
	return u
}

func (c *Conversation[R]) rehearsal(ctx context.Context, tape *journal.Tape, now time.Time, from past) (*Rehearsal[R], error) {
	overlay := effects.NewOverlay(tape.World, now)
	tape.World, tape.Rehearsing, tape.MaxBytes = unheard{overlay}, true, tape.MaxPlanBytes
	r := &Rehearsal[R]{c.twin(tape), overlay}
	if err := r.reach(ctx, from); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Rehearse returns a copy of the present state, whose files are stamped with now.
func (c *Conversation[R]) Rehearse(ctx context.Context, now time.Time) (*Rehearsal[R], error) {
	s, err := c.present()
	r, err := c.rehearsal(ctx, c.Tape.Blank(), now, past{base: s, err: err})
	if err == nil {
		r.Shown = slices.Clip(c.Shown)
	}
	return r, err
}

// LookAhead is for use while the evaluation in progress waits at an ask. It runs that
// evaluation again in a copy: from its record up to the ask, and from there on as a
// rehearsal whose asks, that one first, go to decide. Nothing is logged. Prepare, if it is
// not nil, is given the copy before it runs.
//
// Halted is why the tape stopped the copy, such as a *journal.Incomplete. Err says that
// there is no looking ahead in this turn, as when its record has been dropped.
func (c *Conversation[R]) LookAhead(ctx context.Context, decide ifc.DecideFunc, prepare func(*Rehearsal[R])) (report R, halted, err error) {
	sofar, err := c.Tape.SoFar()
	if err != nil {
		return report, nil, err
	}
	tape := c.Tape.Blank()
	tape.Ask, tape.Audit = decide, nil
	r, err := c.rehearsal(ctx, tape, c.Tape.World.Now().UTC(), c.before)
	if err != nil {
		return report, nil, err
	}
	defer r.Close()
	p, err := r.Compile(sofar.Input)
	if err != nil {
		return report, nil, err
	}
	if prepare != nil {
		prepare(r)
	}
	report, _, halted = r.Evaluate(ctx, p, sofar.Input, journal.Ahead, sofar)
	return report, halted, nil
}
