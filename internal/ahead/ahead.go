// Package ahead lets one answer cover the calls that a script has yet to make. A copy of
// the interpreter runs on from the first ask, with a placeholder for each result that it
// cannot have. The real calls are then matched, one for one, to those that the copy made.
package ahead

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/adjutant/adjutant/ifc"
)

// A Turn is what looking ahead has left for one real evaluation.
type Turn struct {
	mu sync.Mutex
	// plans holds the calls of each look that a person has approved.
	plans []*plan
	// reads holds the answers that looks have fetched, until the script asks for them.
	reads map[string]answer
}

type answer struct {
	result json.RawMessage
	err    error
}

type turnKey struct{}

// Begin returns the context for a real evaluation.
func Begin(ctx context.Context) context.Context {
	return context.WithValue(ctx, turnKey{}, &Turn{reads: map[string]answer{}})
}

// TurnOf returns the turn that ctx belongs to, or nil.
func TurnOf(ctx context.Context) *Turn {
	t, _ := ctx.Value(turnKey{}).(*Turn)
	return t
}

// Foresee runs the evaluation on in a copy, whose asks go to decide.
type Foresee func(ctx context.Context, decide ifc.DecideFunc)

// Decide answers a request from an earlier answer that covered it. Failing that it looks
// ahead, and has ask answer for all the calls that were found.
func (t *Turn) Decide(ctx context.Context, r ifc.Request, foresee Foresee, ask ifc.DecideFunc) ifc.Decision {
	if !canBatch(r) {
		return ask(ctx, r)
	}
	first := callOf(r)
	if decision, covered := t.claim(first); covered {
		return decision
	}
	p := t.look(ctx, first, foresee)
	for _, later := range p.calls {
		if later.asked && !later.claimed {
			r.Later = append(r.Later, later.request)
		}
	}
	p.decision = ask(ctx, r)
	if slices.Contains([]ifc.Answer{ifc.Once, ifc.ForEvaluation, ifc.ForInterpreter}, p.decision.Answer) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.plans = append(t.plans, p)
	}
	return p.decision
}

// canBatch reports whether a request can be shown and answered with others. One that
// concerns a secret or a guard is asked by itself.
func canBatch(r ifc.Request) bool {
	return r.Args != nil && !r.Confidential && r.Result == nil && r.Fork == nil &&
		!slices.ContainsFunc(r.Matches, func(m ifc.Match) bool { return m.Sensitivity == ifc.High })
}

func (t *Turn) claim(real *call) (ifc.Decision, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, p := range t.plans {
		for _, c := range p.calls {
			if c.asked && !c.claimed && slices.Equal(c.reach, real.reach) && p.matches(c, real) {
				c.claimed = true
				// Only the first call's subject was offered for widening.
				return ifc.Decision{Answer: p.decision.Answer, By: p.decision.By}, true
			}
		}
	}
	return ifc.Decision{}, false
}

// Finished is told the result of each real call of a tool, which a placeholder may stand for.
// A change that no look foresaw may have outdated the answers that were fetched.
func (t *Turn) Finished(name string, args map[string]any, changed bool, result func() any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.plans) == 0 && len(t.reads) == 0 {
		return
	}
	real := &call{name: name, args: normal(args)}
	for _, p := range t.plans {
		for _, c := range p.calls {
			if c.placeholder != "" && !c.done && p.matches(c, real) {
				c.done, p.results[c.placeholder] = true, normal(result())
				return
			}
		}
	}
	if changed {
		clear(t.reads)
	}
}

// Fetched returns, once, the answer that a look has fetched for a request.
func (t *Turn) Fetched(request string) (fetch func() (json.RawMessage, error), ok bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	a, ok := t.reads[request]
	delete(t.reads, request)
	return func() (json.RawMessage, error) { return a.result, a.err }, ok
}
