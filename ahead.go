package adjutant

import (
	"context"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/ahead"
	"github.com/adjutant/adjutant/internal/state/conversation"
	"github.com/adjutant/adjutant/internal/state/journal"
	"github.com/adjutant/adjutant/vm/effect"
)

// askingOnce returns a DecideFunc that puts all the calls which it can foresee to ask at once.
func (in *Interpreter) askingOnce(ask ifc.DecideFunc) ifc.DecideFunc {
	return func(ctx context.Context, r ifc.Request) ifc.Decision {
		turn := ahead.TurnOf(ctx)
		if turn == nil { // a rehearsal, or a plan that is carried out
			return ask(ctx, r)
		}
		return turn.Decide(ctx, r, in.foresee, ask)
	}
}

// foresee implements [ahead.Foresee]. If there can be no copy, nothing is foreseen.
func (in *Interpreter) foresee(ctx context.Context, decide ifc.DecideFunc) {
	in.rt.RecordCalls(ctx)
	_, _, _ = in.conversation.LookAhead(ctx, decide, func(copied *conversation.Rehearsal[*Result]) {
		copied.Tape.World = nearby{copied.Tape.World, ahead.LookOf(ctx)}
	})
}

// nearby ends a look at a request or at the input, which the real run could not have again.
type nearby struct {
	effect.Handler
	look *ahead.Look
}

func (n nearby) HTTP(context.Context, effect.Request) (effect.Response, error) {
	n.look.End()
	return effect.Response{}, context.Canceled
}

func (n nearby) Read(context.Context, int) ([]byte, error) {
	n.look.End()
	return nil, context.Canceled
}

func (n nearby) Concurrent() effect.Handler {
	if !effect.IsConcurrent(n.Handler) {
		return nil
	}
	return n
}

// Told tells the interpreter what the person has said, in their own words. The addresses,
// accounts, sites and channels that they name become known destinations. It must never be
// given what a model or a tool has written.
func (in *Interpreter) Told(words string) error {
	if err := in.acquire(); err != nil {
		return err
	}
	defer in.release()
	return in.hostTurn(journal.Input{Action: journal.Told, Name: words}, func() error {
		in.rt.Gate.NoteWords(words)
		return nil
	})
}
