package adjutant

import (
	"context"
	"errors"
	"fmt"

	"github.com/adjutant/adjutant/internal/state/conversation"
	"github.com/adjutant/adjutant/internal/state/journal"
)

// The errors of journals and plans.
var (
	// ErrDiverged says that a script, the policy or the world is not as a journal
	// or a plan has it.
	ErrDiverged = journal.ErrDiverged
	// ErrTampered says that a journal's or a plan's bytes are not as they were sealed.
	ErrTampered = journal.ErrTampered
	// ErrIncomplete is the error for applying a plan that is not complete.
	ErrIncomplete = errors.New("the plan is incomplete: run the script instead, or give its calls simulations")

	// ErrPlanFails is the error for applying a plan that ends in an error or a refusal.
	ErrPlanFails = errors.New("the plan ends in an error or a refusal: mend the script, and rehearse again")

	errNoJournal = errors.New("adjutant: the interpreter keeps no journal; set Config.Journal")
)

// Journal is a saved interpreter: a snapshot of its variables, definitions, labels and
// remembered answers, and the record of its last evaluation if that is paused. It is
// immutable. It may hold secrets, so it is for the host alone.
type Journal struct{ state *conversation.State }

// Paused reports whether the last evaluation is waiting for an answer.
func (j *Journal) Paused() bool { return j.state.IsPaused() }

// Seal returns the journal as bytes, encrypted and authenticated with a key of 16
// or more random bytes. With a nil key they are readable, and their checksum
// finds damage but not forgery.
func (j *Journal) Seal(key []byte) ([]byte, error) { return j.state.Seal(key) }

// OpenJournal reads what [Journal.Seal] wrote with the same key, in this release or an
// earlier one.
func OpenJournal(sealed, key []byte) (*Journal, error) {
	state, err := conversation.Open(sealed, key)
	if err != nil {
		return nil, fmt.Errorf("adjutant: cannot read the journal: %w", err)
	}
	return &Journal{state}, nil
}

// Journal saves the interpreter. It needs [Config.Journal]. It costs as much as the
// scripts keep alive, however many have run.
func (in *Interpreter) Journal() (*Journal, error) {
	if err := in.acquireTape(); err != nil {
		return nil, err
	}
	defer in.release()
	state, err := in.conversation.Save()
	if err != nil {
		return nil, fmt.Errorf("adjutant: %w", err)
	}
	return &Journal{state}, nil
}

// Restore replaces the interpreter's state with a journal's. It repeats no effect, ask,
// output or audit entry. The interpreter needs [Config.Journal], and should have the same
// registered modules. Its policy may differ: values keep the labels that they had. After
// a failure it is as new.
func (in *Interpreter) Restore(ctx context.Context, j *Journal) error {
	if err := in.acquireTape(); err != nil {
		return err
	}
	defer in.release()
	if err := in.conversation.Restore(ctx, j.state); err != nil {
		return fmt.Errorf("adjutant: %w", err)
	}
	return nil
}

// Fork returns a second interpreter with the same [Config], registered modules and state.
// From then on the two share nothing but the world that they act on, so neither knows
// the labels of files that the other writes. It needs [Config.Journal].
func (in *Interpreter) Fork(ctx context.Context) (*Interpreter, error) {
	if err := in.acquireTape(); err != nil {
		return nil, err
	}
	defer in.release()
	state, err := in.conversation.Save()
	if err != nil {
		return nil, fmt.Errorf("adjutant: %w", err)
	}
	fork, err := New(in.config)
	if err != nil {
		return nil, err
	}
	fork.registry = in.registry
	if err := fork.Restore(ctx, &Journal{state}); err != nil {
		return nil, err
	}
	return fork, nil
}

func (in *Interpreter) acquireTape() error {
	if !in.journals {
		return errNoJournal
	}
	return in.acquire()
}
