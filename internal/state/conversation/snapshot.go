package conversation

import (
	"context"
	"fmt"
	"maps"

	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/state/journal"
	"github.com/adjutant/adjutant/vm/effect"
)

// Snapshot is an interpreter between two turns. It is immutable.
type Snapshot struct {
	// Image holds the heap, and then the gate's memory.
	Image rt.Image
	// History is what the walker knows of the scripts so far.
	History []byte
	// Inert says that none of them names a way to change something.
	Inert bool
	// Required lists the files that require_relative has loaded.
	Required map[string]bool
	TempDir  string
	Head     journal.Digest
}

// cost leaves out long strings, which an image shares with the heap.
func (s *Snapshot) cost() int64 {
	if s == nil {
		return 0
	}
	return int64(len(s.Image.Data) + len(s.History))
}

func (c *Conversation[R]) snapshot() (*Snapshot, error) {
	parts := c.machine.Parts()
	image, err := parts.Save(*parts.Locals, parts.Gate.Save())
	if err != nil {
		return nil, fmt.Errorf("the interpreter cannot be saved: %w", err)
	}
	history, inert, err := parts.Assessor.Save()
	if err != nil {
		return nil, fmt.Errorf("the interpreter cannot be saved: %w", err)
	}
	return &Snapshot{*image, history, inert, maps.Clone(parts.Loader.Required), c.Tape.TempDir, c.head}, nil
}

// present returns a snapshot of the present state, which is nil for a new interpreter's.
func (c *Conversation[R]) present() (*Snapshot, error) {
	c.stale = c.stale || c.latest != nil || len(c.before.turns) > 0
	c.advance()
	return c.before.base, c.before.err
}

// load gives a machine that has just been started the state in a snapshot, which may
// be nil. The gate's memory is left to the caller.
func (c *Conversation[R]) load(s *Snapshot) (memory *gate.Memory, err error) {
	c.before, c.latest, c.stale, c.head, memory = past{base: s}, nil, false, journal.Digest{}, new(gate.Memory)
	if s == nil {
		return memory, nil
	}
	parts := c.machine.Parts()
	if *parts.Locals, err = parts.Restore(&s.Image, parts.Loader.Sources(), memory); err != nil {
		return nil, &refusal{err}
	}
	parts.Assessor.Restore(s.History, s.Inert)
	parts.Loader.Required, c.head = maps.Clone(s.Required), s.Head
	return memory, nil
}

// reach gives a new conversation an earlier state, the gate's memory included.
func (c *Conversation[R]) reach(ctx context.Context, to past) error {
	if to.err != nil {
		return to.err
	}
	memory, err := c.load(to.base)
	if err != nil {
		return err
	}
	c.machine.Parts().Gate.Restore(memory)
	if to.base != nil && to.base.TempDir != "" {
		c.Tape.TempDir = to.base.TempDir
		// If the folder cannot be had again, each use of it fails.
		_, _ = c.Tape.World.File(ctx, effect.FileOp{Op: effect.TempDir, Target: to.base.TempDir})
	}
	return c.replay(ctx, to.turns)
}

// earlier returns a snapshot of the state before the latest turn.
func (c *Conversation[R]) earlier(ctx context.Context) (*Snapshot, error) {
	if len(c.before.turns) == 0 {
		return c.before.base, c.before.err
	}
	twin := c.twin(c.Tape.Blank())
	defer twin.Close()
	// The turn itself may have ended because ctx did.
	if err := twin.reach(context.WithoutCancel(ctx), c.before); err != nil {
		return nil, err
	}
	return twin.snapshot()
}

// Undo takes the variables and definitions back to how they were before the latest turn.
// What that turn did outside stays done, and the gate remembers it, up to the point at
// which its result began to be held.
func (c *Conversation[R]) Undo(ctx context.Context) error {
	s, err := c.earlier(ctx)
	if err != nil {
		return err
	}
	old, head := c.machine.Parts().Gate, c.head
	unreleased, opened := old.Unreleased(), old.Save().Opened
	c.machine.Start(c.Tape, true)
	memory, err := c.load(s)
	if err != nil {
		c.machine.Start(c.Tape, true)
		c.stale, c.head = true, head
		return fmt.Errorf("%w, so its variables are gone", err)
	}
	// What was learnt from the secrets that had been opened by then is still in the variables.
	if unreleased {
		opened = memory.Opened
	}
	g := c.machine.Parts().Gate
	kept := *g.Save()
	kept.Opened = opened
	g.Restore(&kept)
	c.stale, c.head = true, head
	return nil
}

// refusal says why a snapshot whose seal was whole could not be restored.
type refusal struct{ cause error }

func (r *refusal) Error() string { return "cannot restore the snapshot: " + r.cause.Error() }

func (r *refusal) Unwrap() []error { return []error{r.cause, journal.ErrTampered} }
