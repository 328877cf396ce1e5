package conversation

import (
	"cmp"
	"context"
	"fmt"

	"github.com/adjutant/adjutant/internal/state/journal"
)

// replayPatience is how many times its own time limit a turn may take to replay,
// since the machine may be slower or busier now.
const replayPatience = 4

// replay does turns again, with every answer from their records.
func (c *Conversation[R]) replay(ctx context.Context, turns []*journal.Turn) error {
	for i, recorded := range turns {
		turn, err := c.replayTurn(ctx, recorded)
		if err != nil {
			return fmt.Errorf("replaying turn %d: %w", i+1, cmp.Or(context.Cause(ctx), err))
		}
		c.ended(turn, false)
	}
	return nil
}

func (c *Conversation[R]) replayTurn(ctx context.Context, recorded *journal.Turn) (*journal.Turn, error) {
	if recorded.Action == journal.Eval {
		p, err := c.Compile(recorded.Input)
		if err != nil {
			return nil, err
		}
		_, turn, _, err := c.evaluate(ctx, p, recorded.Input, journal.Replay, recorded)
		return turn, err
	}
	if recorded.Action == journal.Lower {
		Raise(c.machine.Parts().Interp, recorded.Origins)
	}
	c.Tape.Begin(ctx, recorded.Input, journal.Replay, recorded)
	succeeded := false
	if recorded.Action != journal.Lower || !recorded.Failed { // one that could not be logged did nothing
		succeeded = c.machine.Perform(recorded.Input) == nil
	}
	return c.Tape.End(journal.Sum(succeeded))
}
