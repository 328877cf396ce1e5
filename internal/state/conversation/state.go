package conversation

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/state/journal"
)

// State is a conversation as a host stores it. It is immutable.
type State struct {
	// Snapshot is nil for a new interpreter.
	Snapshot *Snapshot
	// Paused is the evaluation, after the snapshot, that is waiting for an answer.
	Paused *journal.Turn
	Shown  []ifc.Provenance

	// first is set, in place of all that, for a journal of version 1.
	first *firstJournal
	// err says why a paused evaluation could not be kept.
	err error
}

// version is that of the journals that are written.
const version = 2

// Seal returns the state as a file.
func (s *State) Seal(key []byte) ([]byte, error) {
	if s.first != nil {
		return journal.Seal("journal", 1, s.first, key)
	}
	return journal.Seal("journal", version, s, key)
}

// Open reads what Seal wrote, in this release or an earlier one.
func Open(sealed, key []byte) (*State, error) {
	s := new(State)
	err := journal.Open("journal", version, sealed, key, func(written int) any {
		if written == 1 {
			s.first = new(firstJournal)
			return s.first
		}
		return s
	})
	return s, err
}

// IsPaused reports whether the last evaluation is waiting for an answer.
func (s *State) IsPaused() bool { return s.PausedTurn() != nil }

// PausedTurn returns that evaluation, or nil.
func (s *State) PausedTurn() *journal.Turn {
	if s.first != nil && s.first.pausedAt() >= 0 {
		return s.first.Turns[s.first.pausedAt()]
	}
	return s.Paused
}

// Save returns the present state.
func (c *Conversation[R]) Save() (*State, error) {
	if p := c.paused; p != nil {
		return &State{Snapshot: p.Snapshot, Paused: p.Paused, Shown: slices.Clip(c.Shown)}, p.err
	}
	s, err := c.present()
	return &State{Snapshot: s, Shown: slices.Clip(c.Shown)}, err
}

// pause keeps what it takes to go on with the latest turn, in another process if need be.
func (c *Conversation[R]) pause(ctx context.Context, turn *journal.Turn) {
	turn.Ended = c.Tape.World.Now().UTC()
	s, err := c.earlier(ctx)
	if err == nil {
		c.before = past{base: s}
		err = turn.StorePolicy(c.Tape.Policy)
	}
	c.paused = &State{Snapshot: s, Paused: turn, err: err}
}

// Restore replaces the conversation's state. After an error it is as new.
func (c *Conversation[R]) Restore(ctx context.Context, s *State) error {
	paused, err := c.rewind(ctx, s)
	if err == nil && paused != nil {
		err = c.replay(ctx, []*journal.Turn{paused})
		c.pause(ctx, paused)
	}
	if err != nil {
		c.clear()
		return err
	}
	parts := c.machine.Parts()
	for _, name := range c.loads {
		if c.paused == nil && !slices.Contains(parts.Loaded(), parts.Loader.Registry.Find(name)) {
			load := journal.Input{Action: journal.Load, Name: name}
			err = cmp.Or(err, c.Do(load, func() error { return c.machine.Perform(load) }))
		}
	}
	return err
}

// rewind gives the conversation the state before any paused turn, and returns that turn.
func (c *Conversation[R]) rewind(ctx context.Context, s *State) (paused *journal.Turn, err error) {
	if s.first != nil {
		if s, err = c.migrate(ctx, s.first); err != nil {
			return nil, err
		}
	}
	c.clear()
	c.Shown = slices.Clip(s.Shown)
	if s.Paused != nil {
		if paused, err = s.Paused.UnderItsPolicy(c.Tape.Policy); err != nil {
			return nil, err
		}
	}
	return paused, c.reach(ctx, past{base: s.Snapshot})
}

// Resume restores a paused state, and goes on with its evaluation under limits.
// After an error the conversation is as new.
func (c *Conversation[R]) Resume(ctx context.Context, s *State, limits ifc.Limits) (report R, err error) {
	defer func() {
		if err != nil {
			c.clear()
		}
	}()
	paused, err := c.rewind(ctx, s)
	if err != nil {
		return report, err
	}
	input := paused.Input
	input.Limits = limits
	p, err := c.Compile(input)
	if err == nil {
		report, _, err = c.Evaluate(ctx, p, input, journal.Resume, paused)
	}
	if err != nil {
		err = fmt.Errorf("replaying the paused turn: %w", cmp.Or(context.Cause(ctx), err))
	}
	return report, err
}
