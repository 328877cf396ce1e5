package ifc

import (
	"context"
	"errors"
	"slices"

	"github.com/adjutant/adjutant/risk"
)

// GateConfig is what a Gate is made from.
type GateConfig struct {
	Policy   *Policy    // nil rejects every risky call
	Decide   DecideFunc // nil denies every ask
	Labels   *Labels    // the interpreter's labels
	Recorder Recorder   // optional
	// Consult, if set, stands between guards and their facts and classifier, so
	// that a journal can answer in their place. The answers are plain data.
	Consult func(ctx context.Context, about string, fresh func() (any, error)) (any, error)
	// Previous, if set, is a gate that this one replaces. The control label, the
	// labels of files and the remembered answers carry over, so Labels must be
	// that gate's labels, moved.
	Previous *Gate
}

// Run describes one evaluation to the gate. Every field is optional.
type Run struct {
	// Assessed reports whether the assessment listed a call. Output is not asked about.
	Assessed func(call string, at Site, effects []Effect) bool
	// Live fails once the run has been stopped.
	Live func() error
	// Waiting is told when a wait for an answer starts and when it ends.
	Waiting func(bool)
	// MaxCalls bounds the risky calls, refused ones included; 0 is no bound.
	MaxCalls int64

	// Script, Source and Assessment are for the audit log, which keeps the
	// script's name, a digest of its text, and the assessment as JSON.
	// Assessment is called only if there is a log.
	Script     string
	Source     string
	Assessment func() any
}

// Gate judges the risky calls of one interpreter and keeps its control label.
type Gate struct {
	policy   *Policy
	decide   DecideFunc
	labels   *Labels
	recorder Recorder
	consult  func(context.Context, string, func() (any, error)) (any, error)

	run     Run
	running bool
	control Label
	calls   int
	records []Record
	err     error // a failure of the audit log, which lasts until the next Begin
	mem     *gateMemory
}

// gateMemory is what only an interpreter that meets labels, files or asks needs.
type gateMemory struct {
	raises    []raise
	raisedAt  map[Provenance]Site
	written   map[target]*written
	namedBy   map[Subject]naming
	approvals map[approval]string
	shown     Label // what has reached the caller, and raises control in the next evaluation
	shownAt   Site
	runID     string
	candidate []*flowRule // scratch space for judging
	evaluation
}

// An evaluation is the part of a gate's memory that Begin clears.
type evaluation struct {
	runApprovals map[approval]string
	outputs      map[outputKey]Label // output already allowed, with its result's label
	barred       map[exposure]bool
	approved     [2]Label // what a person let into the output, by data and by control
	envGrants    []string // for the audit log
	// The kinds of record that have been kept while control was barred from the output.
	keptAllowed, keptAsked, keptRejected bool
}

type raise struct {
	label Label
	at    Site
}

var errNotRunning = errors.New("a risky call was made outside an evaluation")

// NewGate gives a gate with an empty control label.
func NewGate(c GateConfig) *Gate {
	if c.Policy == nil {
		c.Policy = RejectAll()
	}
	if c.Labels == nil {
		c.Labels = new(Labels)
	}
	g := &Gate{policy: c.Policy, decide: c.Decide, labels: c.Labels, recorder: c.Recorder, consult: c.Consult}
	if c.Previous != nil {
		g.control, g.mem = c.Previous.control, c.Previous.mem
	}
	return g
}

func (g *Gate) memory() *gateMemory {
	if g.mem == nil {
		g.mem = new(gateMemory)
	}
	return g.mem
}

// put stores into a map that is made on first use.
func put[K comparable, V any](m *map[K]V, k K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[k] = v
}

// Policy gives the policy that the gate enforces.
func (g *Gate) Policy() *Policy { return g.policy }

// Control gives the control label. Under TrackData it stays 0.
func (g *Gate) Control() Label { return g.control }

// Raise joins l into the control label, because it decided what the script did at a site.
func (g *Gate) Raise(l Label, at Site) {
	if g.policy.tracking == TrackData || g.labels.Covers(g.control, l) {
		return
	}
	g.control = g.labels.Join(g.control, l)
	m := g.memory()
	m.raises = append(m.raises, raise{l, at})
}

// raisedAt gives the site at which p entered the control label. The index is
// built only when a decision needs it, which keeps Raise cheap.
func (g *Gate) raisedAt(p Provenance) Site {
	m := g.memory()
	for _, r := range m.raises {
		g.labels.each(r.label, func(p Provenance, _ Site, _ Label) {
			if _, ok := m.raisedAt[p]; !ok {
				put(&m.raisedAt, p, r.at)
			}
		})
	}
	m.raises = m.raises[:0]
	return m.raisedAt[p]
}

// Lower empties the control label. Only the host may call it. If the audit
// log cannot record the reason, the label stays.
func (g *Gate) Lower(reason string) error {
	m := g.memory()
	event := Event{Type: LowerEvent, Reason: clip(reason)}
	for _, p := range g.labels.Provenances(g.labels.Join(g.control, m.shown)) {
		if len(event.Lowered) < logAudience.maxMatches() {
			event.Lowered = append(event.Lowered, g.provenanceFor(logAudience, p))
		}
	}
	if err := g.record(event); err != nil {
		return err
	}
	g.control, m.shown, m.raises, m.raisedAt = 0, 0, nil, nil
	return nil
}

// Begin starts an evaluation. Whatever labelled output earlier ones gave back
// now raises the control label, since the caller can type it again. If Begin
// fails, so does every Check until the next Begin.
func (g *Gate) Begin(run Run) error {
	g.run, g.running, g.calls, g.records, g.err = run, true, 0, nil, nil
	if g.mem != nil {
		g.mem.evaluation = evaluation{}
		g.Raise(g.mem.shown, g.mem.shownAt)
	}
	if g.recorder == nil {
		return nil
	}
	event := Event{
		Type: StartEvent, Script: clip(run.Script), ScriptDigest: digest([]byte(run.Source)),
		PolicyDigest: g.policy.Digest(), Tracking: g.policy.tracking.String(),
	}
	if run.Assessment != nil {
		event.Assessment = run.Assessment()
	}
	return g.record(event)
}

// End finishes an evaluation with a report's status, such as "ok", and gives
// its decisions in order. Err then says whether the audit log is whole.
func (g *Gate) End(status string) []Record {
	if g.running && g.recorder != nil {
		_ = g.record(Event{Type: EndEvent, Status: status, EnvGrants: g.memory().envGrants}) // kept for Err
	}
	records := g.records
	g.run, g.running, g.records = Run{}, false, nil
	return records
}

// Err gives the failure, if any, to write the audit log since Begin.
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
		return g.checkOutput(ctx, &c, key)
	}
	return g.check(ctx, &c)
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

func (g *Gate) check(ctx context.Context, c *Call) (Verdict, error) {
	if g.run.MaxCalls > 0 && int64(g.calls) >= g.run.MaxCalls {
		return Verdict{}, ErrTooManyCalls
	}
	g.calls++
	number := g.calls
	fork := g.fork(ctx, c)
	j, err := g.judge(c)
	if err != nil {
		return Verdict{}, err
	}
	if fork != nil {
		fork.rule(j)
	}
	var stopped error
	if j.allowed = j.action == Allow; j.action == Ask {
		stopped = g.ask(ctx, j)
	}
	if j.allowed && fork != nil {
		g.commit(ctx, j)
	}
	if j.allowed && j.output {
		g.noteShown(j)
	}
	if g.recorder != nil {
		record := g.recordFor(logAudience, j)
		if err := g.record(Event{Type: DecisionEvent, Call: number, Decision: &record, Effects: g.loggedEffects(j)}); err != nil {
			j.allowed, stopped = false, err
		}
	}
	g.report(j)
	switch {
	case stopped != nil:
		return Verdict{}, stopped
	case !j.allowed:
		return Verdict{}, g.refusal(j)
	}
	verdict := Verdict{Result: j.result}
	if fork != nil {
		verdict.Rebuilt = fork.Rebuilt
	}
	if g.recorder != nil && !j.output {
		verdict.gate, verdict.number = g, number
	}
	return verdict, nil
}

func isOutput(e *Effect) bool { return len(e.Tags) == 1 && e.Tags[0] == risk.WritesOutput }
