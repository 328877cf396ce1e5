package session

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	methodElicit = "elicitation/create"
	// maxRounds bounds how often a server may have one call made again.
	maxRounds = 10
)

// Call makes a request, and returns its result as the server wrote it. It fails once
// the server has been silent for too long. A question from the server goes to the
// [Person] of ctx.
func (s *Session) Call(ctx context.Context, r Request) (json.RawMessage, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	quiet := &silence{patience: s.options.Patience}
	quiet.timer = time.AfterFunc(quiet.patience, func() {
		cancel(fmt.Errorf("it gave no answer or progress for %s, and may or may not have acted", quiet.patience))
	})
	defer quiet.timer.Stop()

	first := r.Params
	for round := range maxRounds {
		raw, err := s.roundTrip(ctx, r, quiet)
		if round > 0 && errors.Is(err, ErrExpired) { // an earlier round may have acted
			err = errors.New(err.Error())
		}
		if err != nil || !s.stateless() {
			return raw, err
		}
		var interim struct {
			ResultType    string
			RequestState  *string
			InputRequests map[string]incoming
		}
		if json.Unmarshal(raw, &interim) != nil || interim.ResultType != "input_required" {
			return raw, nil
		}
		r.Params = map[string]any{}
		maps.Copy(r.Params, first)
		if interim.RequestState != nil {
			r.Params["requestState"] = *interim.RequestState
		}
		answers := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(interim.InputRequests)) {
			question := interim.InputRequests[key]
			if question.Method != methodElicit || !s.options.Elicits {
				return nil, errors.New("it wants input from a person or a model, which a script cannot give")
			}
			resume := quiet.pause()
			answers[key] = s.elicit(ctx, question.Params)
			resume()
			r.Params["inputResponses"] = answers
		}
	}
	return nil, fmt.Errorf("it put the call off %d times", maxRounds)
}

// A silence measures how long a server has said nothing about a call. Nil measures nothing.
type silence struct {
	patience time.Duration
	timer    *time.Timer

	mu     sync.Mutex
	pauses int
}

func (q *silence) renew() {
	if q != nil {
		q.pause()()
	}
}

// pause stops the clock while the wait is ours, and not the server's.
func (q *silence) pause() (resume func()) {
	if q == nil {
		return func() {}
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.pauses++
	q.timer.Stop()
	return func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.pauses--
		if q.pauses == 0 {
			q.timer.Reset(q.patience)
		}
	}
}

// A Person answers the questions that servers ask during a call. The same person must
// be an equal value.
type Person interface {
	// Elicit returns the answer to a server's form, or nil if nobody could be asked.
	Elicit(ctx context.Context, server string, form *sdk.ElicitParams) *sdk.ElicitResult
}

type personKey struct{}

// WithPerson returns a context in whose calls a server's questions go to p.
func WithPerson(ctx context.Context, p Person) context.Context {
	return context.WithValue(ctx, personKey{}, p)
}

var unanswered = &sdk.ElicitResult{Action: "cancel"}

func (s *Session) elicit(ctx context.Context, params json.RawMessage) *sdk.ElicitResult {
	form := new(sdk.ElicitParams)
	person, ok := ctx.Value(personKey{}).(Person)
	if !ok || json.Unmarshal(params, form) != nil || form.Mode != "" && form.Mode != "form" {
		return unanswered
	}
	if answer := person.Elicit(ctx, s.options.Name, form); answer != nil {
		return answer
	}
	return unanswered
}

// elicitDuring answers a question that came as a request of its own. Without an owner
// it could belong to any call under way, so it is put only if one person made them all.
func (s *Session) elicitDuring(owner *call, params json.RawMessage) *sdk.ElicitResult {
	calls := []*call{owner}
	if owner == nil {
		s.mu.Lock()
		calls = slices.DeleteFunc(slices.Collect(maps.Values(s.pending)), func(c *call) bool { return c.silence == nil || c.finished() })
		s.mu.Unlock()
	}
	if len(calls) == 0 || slices.ContainsFunc(calls, func(c *call) bool { return c.ctx.Value(personKey{}) != calls[0].ctx.Value(personKey{}) }) {
		return unanswered
	}
	for _, c := range calls {
		defer c.silence.pause()()
	}
	ctx, cancel := whileAnyLasts(calls)
	defer cancel()
	return s.elicit(ctx, params)
}

// whileAnyLasts returns a context with the values of the first call's, which ends once
// every call's has. A question must not be withdrawn because another call has returned.
func whileAnyLasts(calls []*call) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(calls[0].ctx))
	go func() {
		defer cancel()
		for _, c := range calls {
			select {
			case <-c.ctx.Done():
			case <-ctx.Done():
			}
		}
	}()
	return ctx, cancel
}
