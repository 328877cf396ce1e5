package gate

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/syntax/diag"
	"github.com/adjutant/adjutant/risk"
)

// Config is what a Gate is made from.
type Config struct {
	Policy   *ifc.Policy    // nil rejects every risky call
	Decide   ifc.DecideFunc // nil denies every ask
	Labels   *Labels        // the interpreter's labels
	Recorder ifc.Recorder   // optional
	Disk     Disk           // optional
	// Consult, if set, stands between guards and their facts and classifier, so
	// that a journal can answer in their place. The answers are plain data.
	Consult func(ctx context.Context, about string, fresh func() (any, error)) (any, error)
	// OtherTools says that the scripts' author may know private things from elsewhere,
	// so that only a trusted destination counts as known.
	OtherTools bool
	// Previous, if set, is a gate that this one replaces because the scripts' variables
	// are gone. Its memory carries over, so Labels must be that gate's labels, moved.
	Previous *Gate
}

// Run describes one evaluation to the gate. Every field is optional.
type Run struct {
	// Assessed reports whether the assessment listed a call. Output is not asked about.
	Assessed func(call string, at ifc.Site, effects []Effect) bool
	// Live fails once the run has been stopped.
	Live func() error
	// Waiting is told when a wait for an answer starts and when it ends.
	Waiting func(bool)
	// Opening is told when a script looks inside a secret.
	Opening func()
	// MaxCalls bounds the risky calls, refused ones included; 0 is no bound.
	MaxCalls int64
	// DropRecords says that nobody will read what End returns.
	DropRecords bool

	// Script, Source and Assessment are for the audit log, which keeps the
	// script's name, a digest of its text, and the assessment as JSON.
	// Assessment is called only if there is a log.
	Script     string
	Source     string
	Assessment func() any
}

// Gate judges the risky calls of one interpreter and keeps its control label.
type Gate struct {
	config Config
	rules  *rules.Set
	labels *Labels

	run      Run
	running  bool
	replaced bool // by Replace, since the last ask began
	// hasSecrets says that one of the first examined labels is a secret's.
	hasSecrets bool
	examined   int
	control    Label
	calls      int
	records    []ifc.Record
	spare      *workspace
	err        error // a failure of the audit log, which lasts until the next Begin
	mem        *gateMemory
}

var errNotRunning = errors.New("a risky call was made outside an evaluation")

// New returns a gate with an empty control label, or the memory of [Config.Previous].
func New(c Config) *Gate {
	if c.Policy == nil {
		c.Policy = ifc.RejectAll()
	}
	if c.Labels == nil {
		c.Labels = new(Labels)
	}
	g := &Gate{config: c, rules: rules.Of(c.Policy), labels: c.Labels}
	if c.Previous != nil {
		g.control, g.mem, g.config.Previous = c.Previous.control, c.Previous.mem, nil
		g.sealAgain()
	}
	return g
}

// Policy returns the policy that the gate enforces.
func (g *Gate) Policy() *ifc.Policy { return g.config.Policy }

// Replace has the gate enforce another policy from now on. If it is called while the
// host is being asked, a refusal stands, and an approved call must pass the new policy too.
func (g *Gate) Replace(p *ifc.Policy) {
	g.config.Policy, g.rules, g.replaced = p, rules.Of(p), true
	g.hasSecrets, g.examined = false, 0
	if m := g.mem; m != nil {
		m.sorter, m.outputs, m.barred, m.refusedOn = sorter{}, nil, nil, nil
	}
}

// Control returns the control label. Under TrackData it stays 0.
func (g *Gate) Control() Label { return g.control }

// Raise joins l into the control label, because it decided what the script did at a site.
func (g *Gate) Raise(l Label, at ifc.Site) {
	if g.Policy().Tracking() == ifc.TrackData || g.labels.Covers(g.control, l) {
		return
	}
	added := g.labels.Without(l, g.control)
	if g.running && g.holds(added) {
		g.hold(g.barred(exposure{added, ifc.ViaControl}))
	}
	g.control = g.labels.Join(g.control, l)
	m := g.memory()
	m.Raises = append(m.Raises, Raise{added, at})
}

// raisedAt returns the site at which p entered the control label. The index is
// built only when a decision needs it, which keeps Raise cheap.
func (g *Gate) raisedAt(p ifc.Provenance) ifc.Site {
	m := g.memory()
	for _, r := range m.Raises {
		for e := range g.labels.Entries(r.Label) {
			if _, ok := m.RaisedAt[e.Provenance]; !ok {
				put(&m.RaisedAt, e.Provenance, r.At)
			}
		}
	}
	m.Raises = nil
	return m.RaisedAt[p]
}

// Lower empties the control label. Only the host may call it. If the audit
// log cannot record the reason, the label stays.
func (g *Gate) Lower(reason string) error {
	m := g.memory()
	event := ifc.Event{Type: ifc.LowerEvent, Reason: diag.Clip(reason)}
	for e := range g.labels.Entries(g.labels.Join(g.control, m.Shown)) {
		if len(event.Lowered) == logViewer.maxMatches() {
			break
		}
		event.Lowered = append(event.Lowered, g.provenanceFor(logViewer, e.Provenance))
	}
	if err := g.record(event); err != nil {
		return err
	}
	g.control, m.Shown, m.Raises, m.RaisedAt, m.Opened, m.Released, m.undo = 0, 0, nil, nil, 0, 0, nil
	m.Parties.Seen, m.Parties.Forgotten, m.index, m.evaluation = nil, 0, nil, evaluation{}
	return nil
}

// Begin starts an evaluation. Whatever labelled output earlier ones gave back
// now raises the control label, since the caller can type it again. If Begin
// fails, so does every Check until the next Begin.
func (g *Gate) Begin(run Run) error {
	g.run, g.running, g.calls, g.records, g.err = run, true, 0, nil, nil
	if m := g.mem; m != nil {
		m.evaluation = evaluation{}
		g.Raise(m.Shown, m.ShownAt)
		if m.Opened != 0 || g.holds(g.control) {
			g.hold(0)
		}
	}
	if g.config.Recorder == nil {
		return nil
	}
	event := ifc.Event{
		Type: ifc.StartEvent, Script: diag.Clip(run.Script), ScriptDigest: fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(run.Source))),
		PolicyDigest: g.Policy().Digest(), Tracking: g.Policy().Tracking().String(),
	}
	if run.Assessment != nil {
		event.Assessment = run.Assessment()
	}
	return g.record(event)
}

// End finishes an evaluation with a report's status, such as "ok", and returns
// its decisions in order. Err then says whether the audit log is whole.
func (g *Gate) End(status string) []ifc.Record {
	if g.running && g.config.Recorder != nil {
		_ = g.record(ifc.Event{Type: ifc.EndEvent, Status: status, EnvGrants: g.memory().envGrants}) // kept for Err
	}
	records := g.records
	g.run, g.running, g.records, g.spare = Run{}, false, nil, nil
	return records
}

// Running reports whether an evaluation is under way.
func (g *Gate) Running() bool { return g.running }

// Err returns the failure, if any, to write the audit log since Begin.
func (g *Gate) Err() error { return g.err }

func (g *Gate) live() error {
	switch {
	case g.err != nil:
		return g.err
	case !g.running:
		return errNotRunning
	case g.run.Live != nil:
		return g.run.Live()
	}
	return nil
}

// Check judges a call, asks about it if the policy says so, and records the
// decision. The call may go ahead only if the error is nil. A *Refusal can be
// rescued by the script; any other error is fatal to the run.
func (g *Gate) Check(ctx context.Context, c Call) (Verdict, error) {
	if err := g.live(); err != nil {
		return Verdict{}, err
	}
	if ctx.Err() != nil {
		return Verdict{}, context.Cause(ctx)
	}
	c.Effects = completeEffects(c)
	if key, ok := g.outputKey(&c); ok {
		return g.checkOutput(ctx, c, key)
	}
	return g.check(ctx, c)
}

// completeEffects fills in what a Call may leave out, without changing the caller's slice.
func completeEffects(c Call) []Effect {
	if len(c.Effects) == 0 {
		return []Effect{{Tags: c.Profile.Tags}}
	}
	effects := c.Effects
	if slices.ContainsFunc(effects, func(e Effect) bool { return len(e.Tags) == 0 }) {
		effects = slices.Clone(effects)
		for i := range effects {
			if len(effects[i].Tags) == 0 {
				effects[i].Tags = c.Profile.Tags
			}
		}
	}
	return effects
}

// A workspace is the memory in which one call is judged. It serves the next too,
// unless the host or a guard was shown the call and so may still hold it.
type workspace struct {
	call      Call
	judgement judgement
}

func (g *Gate) check(ctx context.Context, call Call) (Verdict, error) {
	if g.run.MaxCalls > 0 && int64(g.calls) >= g.run.MaxCalls {
		return Verdict{}, ErrTooManyCalls
	}
	g.calls++
	number := g.calls
	w := g.spare
	if g.spare = nil; w == nil {
		w = new(workspace)
	}
	w.call = call
	j, stopped := g.settle(ctx, &w.call, &w.judgement, nil)
	if j == nil {
		return Verdict{}, stopped
	}
	if j.allowed && j.output {
		g.noteShown(j)
	}
	if g.config.Recorder != nil {
		record := g.recordFor(logViewer, j)
		if err := g.record(ifc.Event{Type: ifc.DecisionEvent, Call: number, Decision: &record, Effects: g.loggedEffects(j)}); err != nil {
			j.allowed, stopped = false, err
		}
	}
	if !g.Holding() && !g.run.DropRecords {
		g.records = append(g.records, g.recordFor(callerViewer, j))
	}
	switch {
	case stopped != nil:
		return Verdict{}, stopped
	case !j.allowed:
		return Verdict{}, g.refusal(j)
	}
	verdict := Verdict{Result: j.result}
	if j.fork != nil {
		verdict.Rebuilt = j.fork.Rebuilt
	}
	if g.config.Recorder != nil && !j.output && call.Name != ifc.Opening {
		verdict.gate, verdict.number = g, number
	}
	if j == &w.judgement && j.Action == rules.Allow && j.fork == nil {
		g.spare = w
	}
	return verdict, nil
}

// settle judges a call into j and gets whatever answer it needs. The judgement is nil if
// the policy could not make one. Approved is the call's judgement under a policy that has
// just been replaced, or nil.
func (g *Gate) settle(ctx context.Context, c *Call, j, approved *judgement) (_ *judgement, stopped error) {
	fork := g.fork(ctx, c)
	if err := g.judge(c, j); err != nil {
		return nil, err
	}
	if fork != nil {
		fork.rule(j)
	}
	j.allowed = j.Action == rules.Allow
	if j.Action == rules.Ask && approved != nil {
		j.allowed, j.answeredBy = true, approved.answeredBy
	} else if j.Action == rules.Ask {
		g.replaced = false
		stopped = g.ask(ctx, j)
		if j.allowed && g.replaced {
			return g.settle(ctx, c, new(judgement), j)
		}
	}
	if j.allowed && fork != nil {
		g.commit(ctx, j)
	}
	return j, stopped
}

func isOutput(e *Effect) bool { return len(e.Tags) == 1 && e.Tags[0] == risk.WritesOutput }

func isOpening(e *Effect) bool { return len(e.Tags) == 1 && e.Tags[0] == risk.OpensSecret }

func targetOf(s ifc.Subject) rules.Target { return rules.TargetOf(rules.Kind(s.Kind), s.Name) }
