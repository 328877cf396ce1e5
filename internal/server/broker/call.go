package broker

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"

	"go.opentelemetry.io/otel/attribute"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/server/resource"
	"github.com/adjutant/adjutant/internal/server/store"
	"github.com/adjutant/adjutant/internal/server/worker"
	"github.com/adjutant/adjutant/internal/toolcall"
)

// logEvent adds a gate's event to a run's progress, whichever route its call came by.
func (b *Broker) logEvent(ctx context.Context, r *store.Run, p *store.Progress, event ifc.Event) error {
	if d := event.Decision; d != nil {
		if !slices.Contains([]ifc.Outcome{ifc.Allowed, ifc.Rejected, ifc.Pending}, d.Outcome) {
			return errors.New("a decision has an outcome with no meaning")
		}
		b.decisions.WithLabelValues(string(d.Outcome)).Inc()
		_, span := b.span(ctx, r, "policy.decision", attribute.String("adjutant.call", d.Call), attribute.String("adjutant.route", p.Route),
			attribute.String("adjutant.action", d.Action.String()), attribute.String("adjutant.outcome", string(d.Outcome)), attribute.String("adjutant.rule", d.Rule))
		span.End()
	}
	return p.Record(event)
}

// perform carries out an action that the gate has allowed, whichever route it came by.
func (b *Broker) perform(ctx context.Context, r *store.Run, p *store.Progress, call resource.Call) (resource.Answer, error) {
	ctx, span := b.span(ctx, r, "tool.call", attribute.String("adjutant.call", resource.Module+"."+call.Action))
	answer, err := b.store.Perform(ctx, r.Ref(), p, call)
	finish(span, err)
	return answer, err
}

// Called is the answer to a call over HTTP: what it returned, or the approval that it waits for.
type Called struct {
	*resource.Answer
	Rebuilt  []string `json:"rebuilt,omitempty"`
	Approval string   `json:"approval,omitempty"`
}

// An httpCall is one call made with a run's token, and the gate that judges it.
type httpCall struct {
	*Broker
	ctx      context.Context
	run      *store.Run
	gate     *gate.Gate
	labels   gate.Labels
	progress store.Progress
	// approval is the one that the call waits for.
	approval string
	// failure is the store's, which a gate can only turn into a denial.
	failure error
}

// Call takes an action through a gate with the run's policy and its agent's control
// label. There is no script, so there is no assessment to hold it to.
func (b *Broker) Call(ctx context.Context, r *store.Run, call resource.Call) (*Called, error) {
	ctx, cancel := detached(ctx)
	defer cancel()
	if err := r.Live(); err != nil {
		_ = b.store.NoteLate(ctx, r) // it is refused either way
		return nil, err
	}
	if !store.IsName(call.Resource) || !store.IsName(call.Action) {
		return nil, store.Refuse(store.Invalid, `a call needs the names of a "resource" and an "action"`)
	}
	actions, err := b.store.Actions(ctx, r.Owner)
	if err != nil {
		return nil, err
	}
	call.Effect = actions[call.Action]
	c := &httpCall{Broker: b, ctx: ctx, run: r, progress: store.Progress{Route: "http"}}
	if err := c.open(); err != nil {
		return nil, err
	}
	verdict, err := c.judge(&call)
	if err != nil && c.failure == nil {
		c.failure = c.save()
	}
	refusal, refused := errors.AsType[*gate.Refusal](err)
	switch {
	case c.failure != nil:
		return nil, c.failure
	case errors.Is(err, ifc.ErrPaused):
		return &Called{Approval: c.approval}, nil
	case refused && refusal.Grant:
		return nil, store.Refuse(store.GrantDenied, "%s", refusal.Message)
	case err != nil:
		return nil, store.Refuse(store.Rejected, "%v", err)
	}
	if call.Effect != resource.Read {
		call.Origins = c.labels.Provenances(c.gate.Control())
	}
	call.Arguments = data.Map(call.Arguments, keepFloat).(map[string]any)
	answer, err := b.perform(ctx, r, &c.progress, call)
	if errors.Is(err, store.ErrBusy) { // nothing of it was stored
		return nil, err
	}
	_ = verdict.Done(err)
	if err == nil && call.Effect == resource.Read {
		err = c.show(call.Resource, answer.Origins)
	}
	// A change that was made is acknowledged even if its outcome cannot be logged. A document is shown only once its labels are stored.
	saving := c.save()
	if err == nil && call.Effect == resource.Read {
		err = saving
	}
	if err != nil {
		return nil, err
	}
	answer.Origins = nil
	return &Called{Answer: &answer, Rebuilt: verdict.Rebuilt}, nil
}

// keepFloat spells a whole float with its point, which encoding/json would drop.
func keepFloat(v any) any {
	if f, ok := v.(float64); ok && f == math.Trunc(f) && math.Abs(f) < 1e21 {
		return json.Number(strconv.FormatFloat(f, 'f', 1, 64))
	}
	return v
}

func (c *httpCall) save() error { return c.store.Advance(c.ctx, c.run.Ref(), &c.progress) }

func (c *httpCall) open() error {
	text, err := c.store.PolicyOf(c.ctx, c.run)
	if err != nil {
		return err
	}
	policy, err := worker.ParsePolicy(text, func(ctx context.Context, name string) (map[string]any, error) { return c.store.Facts(ctx, c.run, name) })
	if err != nil {
		return err
	}
	c.gate = gate.New(gate.Config{Policy: policy, Decide: c.decide, Labels: &c.labels, Recorder: c})
	c.gate.Raise(c.labelOf(c.run.Private.Control), ifc.Site{})
	return c.gate.Begin(gate.Run{})
}

func (c *httpCall) labelOf(origins []ifc.Provenance) (l gate.Label) {
	for _, origin := range origins {
		l = c.labels.Join(l, c.labels.Of(origin, ifc.Site{}))
	}
	return l
}

func (c *httpCall) judge(call *resource.Call) (gate.Verdict, error) {
	call.Arguments = data.Numbers(call.Arguments)
	profile, tool := call.Effect.Profile(), toolcall.Tool{Server: resource.Server, Name: call.Resource, Changes: call.Effect != resource.Read}
	tool.Parties = c.gate.Policy().Tool(tool.Server, tool.Name).Parties
	if tool.Changes && tool.Parties.Records != nil { // only the agent's interpreter knows who can read a record
		tool.Parties.UnknownAudience = true
	}
	effects := func() []gate.Effect {
		e := resource.Judged(c.run.Grant.Resources, call.Resource, call.Action, nil)
		e.Hearers, _ = toolcall.Hearing{Tool: &tool, Profile: &profile, Named: call.Arguments, Gate: c.gate, Labels: &c.labels}.Find()
		return []gate.Effect{e}
	}
	return c.gate.Check(context.WithoutCancel(c.ctx), gate.Call{
		Name: resource.Module + "." + call.Action, Profile: profile, Effects: effects(),
		Args: func() map[string]any { return call.Arguments },
		Restrict: func(rebuilt map[string]any) []gate.Effect {
			maps.Copy(call.Arguments, rebuilt)
			return effects()
		},
	})
}

// show lets a document out to the caller, whose agent has then seen it.
func (c *httpCall) show(name string, origins []ifc.Provenance) error {
	l, err := c.gate.Source(resource.Subject(name), ifc.Site{})
	l = c.labels.Join(l, c.labelOf(origins))
	if err != nil || c.gate.Barred(l) {
		return store.Refuse(store.Rejected, "%s holds data that the policy keeps from the caller", name)
	}
	c.progress.Raise(store.Labels{Control: c.labels.Provenances(l)})
	return nil
}

// Record implements [ifc.Recorder]. The run has a start and an end of its own.
func (c *httpCall) Record(event ifc.Event) error {
	if event.Type != ifc.DecisionEvent && event.Type != ifc.EffectEvent {
		return nil
	}
	return c.logEvent(c.ctx, c.run, &c.progress, event)
}

func (c *httpCall) decide(_ context.Context, r ifc.Request) ifc.Decision {
	ask := worker.NewAsk(r)
	if ask == nil {
		return worker.TooLargeToShow
	}
	a, err := c.store.Consult(c.ctx, c.run.Ref(), c.queued(ask))
	switch {
	case err != nil:
		c.failure = err
		return ifc.Decision{}
	case a.Status == store.Unanswered:
		c.approval = a.ID
		return ifc.Decision{Answer: ifc.Later}
	case a.Status == store.Allowed:
		c.progress.Approval = a.ID
		return ifc.Decision{Answer: ifc.Once, By: a.AnsweredBy}
	}
	return ifc.Decision{By: answeredBy(a)}
}
