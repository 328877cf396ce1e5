package store

import (
	"cmp"
	"context"
	"time"

	"github.com/adjutant/adjutant/ifc"
)

// These bound what one run can add to the store. Its origins are written with each event.
const (
	maxEvents  = 50_000
	maxOrigins = 2000
)

// Event is one step of a run's timeline.
type Event struct {
	Seq      int64       `json:"seq"`
	Time     time.Time   `json:"time"`
	Type     string      `json:"type"`
	Message  string      `json:"message,omitempty"`
	Stream   string      `json:"stream,omitempty"`
	Route    string      `json:"route,omitempty"`
	Decision *ifc.Record `json:"decision,omitempty"`
	Receipt  *Receipt    `json:"receipt,omitempty"`
	Approval string      `json:"approval,omitempty"`
	// Refuses, in a refusal, is the Seq of the decision whose call was not carried out.
	Refuses int64 `json:"refuses,omitempty"`
}

// Events lists the part of a timeline that follows an event.
func (s *Store) Events(ctx context.Context, owner, id string, after, limit int64) (Page[Event], error) {
	if _, err := s.Run(ctx, owner, id); err != nil {
		return Page[Event]{}, err
	}
	return page(s.read(ctx), limit, func(e *Event) string { return decimal(e.Seq) }, `SELECT body FROM events WHERE run = $1 AND seq > $2 ORDER BY seq`, id, after)
}

// A runChange is a transaction that holds a run's lock. All that a run does, and
// its end, takes that lock, so its timeline is the order in which they committed.
type runChange struct {
	*tx
	*Run
	events  []Event
	entries []ifc.Event
	// refusal is returned once the change, which records it, has committed.
	refusal error
}

// Ref names a run, or another thing of an owner's.
type Ref struct{ Owner, ID string }

// Ref names the run.
func (r *Run) Ref() Ref { return Ref{r.Owner, r.ID} }

// changeRun returns the run if the change was committed.
func (s *Store) changeRun(ctx context.Context, ref Ref, do func(*runChange) error) (*Run, error) {
	var c *runChange
	err := s.write(ctx, ref.Owner, func(t *tx) error {
		r, err := t.run(ref.Owner, ref.ID, s.lock)
		if err != nil {
			return err
		}
		c = &runChange{tx: t, Run: r}
		before := r.columns()
		if err := do(c); err != nil {
			return err
		}
		if err := c.update(before); err != nil {
			return err
		}
		return c.saveHistory()
	})
	if err != nil {
		return nil, err
	}
	s.watched.changedHere(c.Run)
	return c.Run, c.refusal
}

// changeLive is changeRun for what needs the run's authority.
func (s *Store) changeLive(ctx context.Context, ref Ref, labels Labels, do func(*runChange) error) (*Run, error) {
	return s.changeRun(ctx, ref, func(c *runChange) error {
		if err := c.admit(labels); err != nil {
			return err
		}
		return do(c)
	})
}

// admit raises a run's labels, unless its grant has ended or it has no more room.
func (c *runChange) admit(labels Labels) error {
	if err := c.Live(); err != nil {
		return err
	}
	if c.Private.Events >= maxEvents {
		return final(TooLarge, "the run's timeline has passed %d events: do the rest in another run", maxEvents)
	}
	before := c.Private.Labels
	c.raise(labels)
	if len(c.Private.Control)+len(c.Private.Written) > maxOrigins {
		c.Private.Labels = before
		return final(TooLarge, "the agent's labels have passed %d origins: reset it", maxOrigins)
	}
	return nil
}

func (c *runChange) raise(l Labels) {
	c.Private.Control, c.Private.Written = union(c.Private.Control, l.Control), union(c.Private.Written, l.Written)
}

func (c *runChange) event(e Event) int64 {
	c.Private.Events++
	e.Seq, e.Time = c.Private.Events, cmp.Or(e.Time, now())
	c.events = append(c.events, e)
	return e.Seq
}

func (c *runChange) log(e ifc.Event) {
	e.Run = c.ID
	c.entries = append(c.entries, e)
}

// update writes the run's row. It leaves alone the columns that have indexes, unless they have changed.
func (c *runChange) update(before runColumns) error {
	k := c.columns()
	if k == before {
		return c.exec(`UPDATE runs SET body = $1, private = $2 WHERE id = $3`, encode(c.Run), encode(c.Private), c.ID)
	}
	return c.exec(`UPDATE runs SET status = $1, verdict = $2, cleanup = $3, instance = $4, approval = $5, ended = $6, body = $7, private = $8 WHERE id = $9`,
		k.status, k.verdict, k.cleanup, k.instance, k.approval, k.ended, encode(c.Run), encode(c.Private), c.ID)
}

// saveHistory writes the change's part of the timeline and of the log.
func (c *runChange) saveHistory() error {
	rows := make([]args, len(c.events))
	for i, e := range c.events {
		rows[i] = args{c.ID, e.Seq, encode(e)}
	}
	if err := c.insertRows(`events (run, seq, body)`, rows); err != nil {
		return err
	}
	return c.audit(c.Owner, c.entries...)
}

// NoteLate records that a call came after the grant had ended. It keeps only the
// first few, since a dead token must not be able to fill the store.
func (s *Store) NoteLate(ctx context.Context, r *Run) error {
	const maxLate = 20
	if r.Private.EndEvent == 0 || r.Private.Events-r.Private.EndEvent >= maxLate {
		return nil
	}
	_, err := s.changeRun(ctx, r.Ref(), func(c *runChange) error {
		c.event(Event{Type: "refusal", Route: "http", Message: "A call came after the grant had ended, and was refused."})
		return nil
	})
	return err
}
