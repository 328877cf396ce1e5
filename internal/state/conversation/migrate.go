package conversation

import (
	"context"
	"fmt"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/state/journal"
)

// firstJournal is a journal of version 1, which lists every turn and has no snapshot.
type firstJournal struct {
	Policy string // its digest
	Turns  []*journal.Turn
	Shown  []ifc.Provenance
}

// pausedAt returns the place of the turn that is waiting for an answer, or -1.
func (j *firstJournal) pausedAt() int {
	for i, turn := range slices.Backward(j.Turns) {
		if turn.Paused {
			return i
		} else if turn.Action != journal.Get {
			break
		}
	}
	return -1
}

// migrate replays a journal of version 1, and returns the state that it leads to. That
// version stored no policy, so the conversation's own is read as the first release read it.
func (c *Conversation[R]) migrate(ctx context.Context, j *firstJournal) (*State, error) {
	tape := c.Tape.Blank()
	tape.Policy = tape.Policy.FirstRelease()
	var turns []*journal.Turn
	for _, turn := range j.Turns {
		turns = append(turns, turn.OfFirstRelease(tape.Policy))
	}
	s := &State{Shown: j.Shown}
	if at := j.pausedAt(); at >= 0 {
		turns, s.Paused = turns[:at], turns[at]
	}
	twin := c.twin(tape)
	defer twin.Close()
	err := twin.replay(ctx, turns)
	if err != nil && j.Policy != tape.Policy.Digest() {
		err = fmt.Errorf("%w; the journal is of version 1, so give the policy and grants that it was made under", err)
	}
	if err == nil {
		s.Snapshot, err = twin.snapshot()
	}
	return s, err
}
