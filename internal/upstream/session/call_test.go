package session

import (
	"context"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
)

// A slowPerson accepts a form once told to, unless it has been withdrawn.
type slowPerson struct{ asked, answer chan struct{} }

func (p *slowPerson) Elicit(ctx context.Context, _ string, _ *sdk.ElicitParams) *sdk.ElicitResult {
	p.asked <- struct{}{}
	select {
	case <-p.answer:
		return &sdk.ElicitResult{Action: "accept"}
	case <-ctx.Done():
		return nil
	}
}

func TestAQuestionLastsWhileAnyCallCouldBeItsOwn(t *testing.T) {
	ids := []string{"1", "2", "3", "4", "5"}
	for ended, want := range map[int]string{len(ids) - 1: "accept", len(ids): "cancel"} {
		for range 5 { // the calls are kept in no order
			s, person := waiting(ids...), &slowPerson{make(chan struct{}), make(chan struct{})}
			s.options = new(Options)
			var ends []context.CancelFunc
			for _, c := range s.pending {
				ctx, end := context.WithCancel(WithPerson(t.Context(), person))
				c.ctx, ends = ctx, append(ends, end)
				c.silence = &silence{patience: time.Hour, timer: time.NewTimer(time.Hour)}
			}
			go func() {
				<-person.asked
				for _, end := range ends[:ended] {
					end()
				}
				if want == "accept" {
					time.Sleep(10 * time.Millisecond) // time to withdraw it wrongly
					close(person.answer)
				}
			}()
			assert.Equal(t, want, s.elicitDuring(nil, []byte(`{"message":"Sure?"}`)).Action)
		}
	}
}
