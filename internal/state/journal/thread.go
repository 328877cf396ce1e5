package journal

import (
	"context"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// Wake says that a sleep or a call ended when the scheduler made its choice with this
// number. These entries are all that is needed to give threads the same turns again.
type Wake struct{ Choice, Event int64 }

// Branched is what a call did that overlapped with others. Its entry stands where the call
// began, and has none of this if the call's thread, or the run, ended first.
type Branched struct {
	Entries []*Entry
	// Joined is always true. It keeps a call that made no request from being stored as nothing.
	Joined bool
}

// Planning implements [rt.Tape].
func (t *Tape) Planning() bool { return t.Rehearsing || t.current().mode == Apply }

// NextWake implements [rt.Tape].
func (t *Tape) NextWake(choice int64) (event int64, guided bool) {
	e, guided := t.upcoming()
	if e != nil && e.Wake != nil && e.Wake.Choice == choice {
		return e.Wake.Event, true
	}
	return 0, guided
}

// upcoming returns the guide's next entry, and whether there is a guide.
func (t *Tape) upcoming() (e *Entry, guided bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.progress == nil || t.mode == Live {
		return nil, false
	}
	return t.peek(), true
}

// Wake implements [rt.Tape].
func (t *Tape) Wake(choice, event int64) error {
	e := request(kindWake, choice, event)
	e.Wake = &Wake{choice, event}
	_, err := t.exchange(context.Background(), e, nothing)
	if err != nil {
		t.current().stop(err)
	}
	return err
}

func (p *progress) stop(reason error) {
	if p.cancel != nil {
		p.cancel(reason)
	}
}

// A branch is a tape of its own for one call, so that the call can run on any goroutine.
type branch struct {
	*Tape
	parent     *Tape
	entry      *Entry
	unanswered bool
}

// Branch implements [rt.Tape].
func (t *Tape) Branch() (rt.Branch, error) {
	recorded, guided := t.upcoming()
	e, err := t.exchange(context.Background(), &Entry{Kind: kindBranch}, nothing)
	if err != nil {
		return nil, err
	}
	turn := t.current()
	p := &progress{turn: new(Turn), guide: new(Turn), mode: turn.mode}
	p.cancel = func(reason error) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.progress == turn {
			_ = t.halt(reason)
		}
	}
	b := &branch{Tape: &Tape{World: t.World, Policy: t.Policy, Rehearsing: t.Rehearsing, MaxBytes: t.MaxBytes, progress: p}, parent: t, entry: e}
	if p.mode == Resume || p.mode == Ahead {
		p.mode = Replay
	}
	if guided && p.mode != Live {
		b.unanswered = recorded.Branched == nil
		if !b.unanswered {
			p.guide.Entries = recorded.Branched.Entries
		}
	}
	return b, nil
}

// Unanswered implements [rt.Branch].
func (b *branch) Unanswered() bool { return b.unanswered }

// Join implements [rt.Branch].
func (b *branch) Join() {
	t := b.parent
	t.mu.Lock()
	defer t.mu.Unlock()
	if b.entry.Branched == nil && !b.unanswered && t.progress != nil && t.fits(b.turn.size) {
		b.entry.Branched = &Branched{Entries: b.turn.Entries, Joined: true}
	}
}
