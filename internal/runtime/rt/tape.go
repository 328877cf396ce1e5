package rt

import (
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/vm/effect"
)

// Tape is the journal of an interpreter, as its natives see it. It is also the
// interpreter's effect handler. A method that fails has ended the run's context.
type Tape interface {
	// Replaying reports whether every answer now comes from an earlier run.
	Replaying() bool
	// Simulating reports whether this is a rehearsal, in which nothing real may change.
	Simulating() bool
	// Unsimulated stops a rehearsal at a call that it cannot make.
	Unsimulated(what string) error
	// Diverged stops a replay that cannot go as its record did.
	Diverged(why string) error
	// KeepWithin drops the record of the turn if it takes more than room bytes.
	KeepWithin(room int)
	// Unrecorded returns the effect handler behind the tape.
	Unrecorded() effect.Handler

	// Enter notes the start of a host's native whose steps are recorded. The native
	// may run only if the error is nil, and leave must be called either way.
	Enter(name string, args any) (leave func(), err error)
	// Note records a step of that native, and NextStep returns the one that it took next.
	Note(step *NativeStep) error
	NextStep() (*NativeStep, error)
	// Witness records a digest of values, which must be the same in a replay.
	Witness(values ...any) error

	// Planning reports whether the turn makes a plan, checks one or applies one.
	Planning() bool
	// Branch starts the record of a call that overlaps with others.
	Branch() (Branch, error)
	// Wake records that an event ended at the scheduler's choice with this number. NextWake
	// returns the event that an earlier run had there, or 0, and whether one is being followed.
	Wake(choice, event int64) error
	NextWake(choice int64) (event int64, guided bool)
}

// Branch is the tape of one call, for use on that call's goroutine.
type Branch interface {
	Tape
	effect.Handler
	// Unanswered reports whether the run being followed never saw the call return.
	Unanswered() bool
	// Join puts the call's record in the turn's, once it has returned.
	Join()
}

// NativeStep is one thing that a host's native did with the interpreter. Journals store it.
type NativeStep struct {
	Op   uint8
	Name string
	Args []data.Datum
	// Kept is the number by which a later step refers to this one's result, or 0.
	Kept int64
	// Mismatch says why a value could not be decoded.
	Mismatch string
}

// FirstRelease reports whether the turn follows a record that the first release made.
// A native that has changed since must then do as it did, or the record would not replay.
func (c *Call) FirstRelease() bool { return c.in.Gate.FirstRelease() }
