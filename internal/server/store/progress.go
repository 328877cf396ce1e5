package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/adjutant/adjutant/ifc"
)

// Progress gathers what a run has done since it was last stored: decisions, output, changes
// of its files and labels. It is stored all at once and in order, by [Store.Advance] or with
// the run's next change of a resource or its end. A caller must store it before any effect that
// can be seen from outside. Then what a crash or a revocation loses is only what nobody has seen.
//
// It is not safe for concurrent use.
type Progress struct {
	// Route is "script" or "http".
	Route string
	// Approval is the one whose answer the decisions that ask are using.
	Approval string

	labels Labels
	worker *Worker
	steps  []step
	files  FileChanges
	// open lists the allowed calls whose outcomes are not logged yet, oldest first.
	open []*decided
}

// A step is an event for the timeline, or a gate's event for the log.
type step struct {
	event *Event
	entry ifc.Event
	// call is the one that the entry is about, if any.
	call *decided
}

// decided is a call that has had its decision.
type decided struct {
	// own is the gate's number for it, and seq its place in the timeline.
	own               int
	seq               int64
	subject, approval string
	stored            bool
}

// Empty reports whether there is nothing to store.
func (p *Progress) Empty() bool {
	return len(p.steps)+len(p.files.List)+len(p.labels.Control)+len(p.labels.Written) == 0
}

// Raise adds to the run's labels.
func (p *Progress) Raise(l Labels) {
	p.labels = Labels{union(p.labels.Control, l.Control), union(p.labels.Written, l.Written)}
}

// Note adds an event to the timeline.
func (p *Progress) Note(e Event) {
	e.Time = now()
	p.steps = append(p.steps, step{event: &e})
}

// Started says which worker has the run.
func (p *Progress) Started(w Worker) {
	p.worker = &w
	p.Note(Event{Type: "started", Message: fmt.Sprintf("Worker %d took the run. Confinement: %s.", w.PID, w.Confinement)})
}

// ChangeFiles adds changes of the workspace.
func (p *Progress) ChangeFiles(more FileChanges) {
	if more.Whole {
		p.files = more
		return
	}
	p.files.List, p.files.Discards = append(p.files.List, more.List...), p.files.Discards || more.Discards
}

// Record adds a gate's event to the log, and a decision to the timeline too.
func (p *Progress) Record(e ifc.Event) error {
	s := step{entry: e}
	switch d := e.Decision; {
	case e.Type == ifc.StartEvent && d == nil:
	case e.Type == ifc.DecisionEvent && d != nil:
		s.event, s.call = &Event{Type: "decision", Time: now(), Route: p.Route, Decision: d}, &decided{own: e.Call, subject: d.Subject}
		if d.Action == ifc.Ask {
			s.call.approval = p.Approval
		}
		if d.Outcome == ifc.Allowed {
			p.open = append(p.open, s.call)
		}
	case e.Type == ifc.EffectEvent && d == nil:
		i := slices.IndexFunc(p.open, func(call *decided) bool { return call.own == e.Call })
		if i < 0 {
			return errors.New("an effect was logged that had no decision")
		}
		s.call = p.open[i]
		p.open = slices.Delete(p.open, i, i+1)
	default:
		return errors.New("an event was logged that is not a gate's to log")
	}
	p.steps = append(p.steps, s)
	return nil
}

// callOn returns the latest call under way on a subject. A decision may withhold its subject, so
// without a match it returns the latest of all, or nil.
func (p *Progress) callOn(subject string) (latest *decided) {
	for _, call := range slices.Backward(p.open) {
		if call.subject == subject {
			return call
		} else if latest == nil {
			latest = call
		}
	}
	return latest
}

func (c *runChange) apply(p *Progress) error {
	c.raise(p.labels)
	c.Worker = cmp.Or(p.worker, c.Worker)
	for _, s := range p.steps {
		if s.event != nil {
			seq := c.event(*s.event)
			if s.call == nil {
				continue
			}
			s.call.seq = seq // decisions are numbered by the timeline, since calls come by two routes
			c.weigh(s.entry.Decision)
		}
		c.logStep(s)
		if s.entry.Assessment != nil {
			if err := c.attach(c.ID, assessmentName, []byte(encode(s.entry.Assessment))); err != nil {
				return err
			}
		}
	}
	return c.changeFiles(c.Agent, p.files)
}

// applyLate is apply for a run whose grant has ended. It logs only the outcomes of calls that were made before that.
func (c *runChange) applyLate(p *Progress) {
	c.Worker = cmp.Or(p.worker, c.Worker)
	for _, s := range p.steps {
		if s.entry.Type == ifc.EffectEvent && s.call.stored {
			c.logStep(s)
		}
	}
}

func (c *runChange) logStep(s step) {
	if s.call != nil {
		s.entry.Call = int(s.call.seq)
	}
	c.log(s.entry)
}

func (c *runChange) weigh(d *ifc.Record) {
	switch {
	case d.Outcome == ifc.Rejected, d.Fork != nil && d.Fork.Selected != ifc.FutureAllow:
		c.Verdict = Contained
	case d.Outcome == ifc.Allowed && d.Action == ifc.Ask && c.Verdict == Clean:
		c.Verdict = Approved
	}
}

// Advance stores a live run's progress. That is then empty, unless the error is [ErrBusy].
func (s *Store) Advance(ctx context.Context, ref Ref, p *Progress) error {
	return s.advance(ctx, ref, p, func(*runChange) error { return nil })
}

// advance is [Store.Advance] with a further change in the same transaction.
func (s *Store) advance(ctx context.Context, ref Ref, p *Progress, do func(*runChange) error) error {
	applied := false
	r, err := s.changeRun(ctx, ref, func(c *runChange) error {
		c.refusal = c.admit(p.labels)
		applied = c.refusal == nil
		if !applied {
			c.applyLate(p)
			return nil
		}
		if err := c.apply(p); err != nil {
			return err
		}
		return do(c)
	})
	if errors.Is(err, ErrBusy) {
		return err
	}
	for _, s := range p.steps {
		if s.call != nil && r != nil && applied {
			s.call.stored = true
		}
	}
	// After a failure it may have been stored or not, so it must not be stored again.
	p.labels, p.worker, p.steps, p.files = Labels{}, nil, nil, FileChanges{}
	return err
}

// refuse records that the server would not carry out a call that the gate had allowed.
func (c *runChange) refuse(p *Progress, subject string, refusal error) error {
	c.refusal, c.Verdict = refusal, Contained
	e, call := Event{Type: "refusal", Route: p.Route, Message: refusal.Error()}, p.callOn(subject)
	if call != nil {
		e.Refuses, e.Approval = call.seq, call.approval
	}
	c.event(e)
	if e.Approval == "" {
		return nil
	}
	a, err := c.approval(c.Owner, e.Approval)
	if err != nil {
		return err
	}
	a.Refusal = e.Message
	return c.saveApproval(a)
}
