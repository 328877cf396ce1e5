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
	// shown is the calls of the latest ask, which were approved, declined or put off. An earlier
	// answer covers nothing more, or a call that two asks had shown could be made twice.
	shown              *plan
	approved, declined bool
	// resuming says that the next ask is the one that paused the run.
	resuming bool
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
	return context.WithValue(ctx, turnKey{}, &Turn{shown: newPlan(), reads: map[string]answer{}})
}

// TurnOf returns the turn that ctx belongs to, or nil.
func TurnOf(ctx context.Context) *Turn {
	t, _ := ctx.Value(turnKey{}).(*Turn)
	return t
}

// Foresee runs the evaluation on in a copy, whose asks go to decide.
type Foresee func(ctx context.Context, decide ifc.DecideFunc)

type askableKey struct{}

// Only returns a context in which looks end at any request that askable turns down. It is for
// a host that denies some requests without asking anyone.
func Only(ctx context.Context, askable func(ifc.Request) bool) context.Context {
	return context.WithValue(ctx, askableKey{}, askable)
}

// Decide answers a request from an earlier answer that covered it. Failing that it looks
// ahead, and has ask answer for all the calls that were found.
func (t *Turn) Decide(ctx context.Context, r ifc.Request, foresee Foresee, ask ifc.DecideFunc) ifc.Decision {
	p, putOff := newPlan(), t.putOff()
	if canBatch(ctx, r) {
		first := callOf(r)
		if decision, covered := t.claim(first); covered {
			return decision
		}
		if putOff == nil {
			p = t.look(ctx, first, foresee)
		} else if len(putOff.calls) > 0 && putOff.covers(putOff.calls[0], first) {
			p = putOff
		}
	}
	for _, later := range p.calls {
		if later.asked && !later.claimed {
			r.Later = append(r.Later, later.request)
		}
	}
	decision := ask(ctx, r)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.shown, p.decision = p, decision
	t.approved = slices.Contains([]ifc.Answer{ifc.Once, ifc.ForEvaluation, ifc.ForInterpreter}, decision.Answer)
	t.declined = decision.Answer == ifc.Deny
	return decision
}

// putOff returns, once, the calls that were shown when the run paused. Otherwise it returns nil.
func (t *Turn) putOff() *plan {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.resuming {
		return nil
	}
	t.resuming = false
	return t.shown
}

// canBatch reports whether a request can be shown and answered with others. One that
// concerns a secret or a guard is asked by itself.
func canBatch(ctx context.Context, r ifc.Request) bool {
	if askable, ok := ctx.Value(askableKey{}).(func(ifc.Request) bool); ok && !askable(r) {
		return false
	}
	return r.Args != nil && !r.Confidential && r.Result == nil && r.Fork == nil &&
		!slices.ContainsFunc(r.Matches, func(m ifc.Match) bool { return m.Sensitivity == ifc.High })
}

func (t *Turn) claim(real *call) (ifc.Decision, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	p := t.shown
	for _, c := range p.calls {
		if (t.approved || t.declined) && !c.claimed && p.covers(c, real) {
			c.claimed = true
			// Only the first call's subject was offered for widening.
			return ifc.Decision{Answer: p.decision.Answer, By: p.decision.By}, true
		}
	}
	return ifc.Decision{}, false
}

// Finished is told the result of each real call of a tool, which a placeholder may stand for.
// A change that no look foresaw may have outdated the answers that were fetched.
func (t *Turn) Finished(tool Tool, result func() any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if p := t.shown; t.approved && len(p.calls) > 0 {
		real := &call{name: tool.Name, args: normal(tool.Args)}
		for _, c := range p.calls {
			if c.placeholder != "" && !c.done && c.target == tool.Target && p.matches(c, real) {
				c.done, p.results[c.placeholder] = true, normal(result())
				return
			}
		}
	}
	if tool.Changes {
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
