package store

import (
	"context"
	"fmt"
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
}

// Events gives the part of a timeline that follows an event.
func (s *Store) Events(ctx context.Context, owner, id string, after, limit int64) ([]Event, error) {
	if _, err := s.Run(ctx, owner, id); err != nil {
		return nil, err
	}
	return page[Event](s.read(ctx), `SELECT body FROM events WHERE run = $1 AND seq > $2 ORDER BY seq LIMIT $3`, id, after, limit)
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

// Ref names a run.
type Ref struct{ Owner, ID string }

// Ref names the run.
func (r *Run) Ref() Ref { return Ref{r.Owner, r.ID} }

func (s *Store) changeRun(ctx context.Context, ref Ref, do func(*runChange) error) (*Run, error) {
	c := new(runChange)
	err := s.write(ctx, func(t *tx) (err error) {
		if c.Run, err = t.run(ref.Owner, ref.ID, s.lock); err != nil {
			return err
		}
		c.tx = t
		if err := do(c); err != nil {
			return err
		}
		return c.save()
	})
	if err != nil {
		return nil, err
	}
	s.watched.wake(ref.ID)
	return c.Run, c.refusal
}

// changeLive is changeRun for what needs the run's authority.
func (s *Store) changeLive(ctx context.Context, ref Ref, labels Labels, do func(*runChange) error) (*Run, error) {
	return s.changeRun(ctx, ref, func(c *runChange) error {
		if err := c.Live(); err != nil {
			return err
		}
		if c.Private.Events >= maxEvents {
			return Refuse(TooLarge, "the run's timeline has passed %d events: do the rest in another run", maxEvents)
		}
		if c.raise(labels); len(c.Private.Control)+len(c.Private.Written) > maxOrigins {
			return Refuse(TooLarge, "the agent's labels have passed %d origins: reset it", maxOrigins)
		}
		return do(c)
	})
}

func (c *runChange) raise(l Labels) {
	c.Private.Control, c.Private.Written = union(c.Private.Control, l.Control), union(c.Private.Written, l.Written)
}

func (c *runChange) event(e Event) int64 {
	c.Private.Events++
	e.Seq, e.Time = c.Private.Events, now()
	c.events = append(c.events, e)
	return e.Seq
}

func (c *runChange) log(e ifc.Event) {
	e.Run = c.ID
	c.entries = append(c.entries, e)
}

func (c *runChange) save() error {
	for _, e := range c.events {
		if err := c.exec(`INSERT INTO events (run, seq, body) VALUES ($1, $2, $3)`, c.ID, e.Seq, encode(e)); err != nil {
			return err
		}
	}
	if err := c.exec(`UPDATE runs SET status = $1, cleanup = $2, instance = $3, approval = $4, body = $5, private = $6 WHERE id = $7`,
		string(c.Status), string(c.Cleanup), c.Private.Instance, c.Approval, encode(c.Run), encode(c.Private), c.ID); err != nil {
		return err
	}
	return c.audit(c.Owner, c.entries...)
}

// Note adds an event to a live run's timeline, and raises its labels.
func (s *Store) Note(ctx context.Context, ref Ref, labels Labels, events ...Event) error {
	_, err := s.changeLive(ctx, ref, labels, func(c *runChange) error {
		for _, e := range events {
			c.event(e)
		}
		return nil
	})
	return err
}

// Started records which worker has a run.
func (s *Store) Started(ctx context.Context, ref Ref, w Worker) error {
	_, err := s.changeLive(ctx, ref, Labels{}, func(c *runChange) error {
		c.Worker = &w
		c.event(Event{Type: "started", Message: fmt.Sprintf("Worker %d took the run. Confinement: %s.", w.PID, w.Confinement)})
		return nil
	})
	return err
}

// Record puts a gate's event in the log and the timeline. It numbers a decision by
// its place in the timeline, since calls come by two routes, and gives that number.
func (s *Store) Record(ctx context.Context, ref Ref, labels Labels, route string, e ifc.Event) (call int, err error) {
	if e.Type == ifc.EffectEvent { // what was done is logged even if the grant has ended since
		_, err = s.changeRun(ctx, ref, func(c *runChange) error {
			c.log(e)
			return nil
		})
		return e.Call, err
	}
	_, err = s.changeLive(ctx, ref, labels, func(c *runChange) error {
		if d := e.Decision; d != nil {
			e.Call = int(c.event(Event{Type: "decision", Route: route, Decision: d}))
			switch {
			case d.Outcome == ifc.Rejected, d.Fork != nil && d.Fork.Selected != ifc.FutureAllow:
				c.Verdict = Contained
			case d.Outcome == ifc.Allowed && d.Action == ifc.Ask && c.Verdict == Clean:
				c.Verdict = Approved
			}
		}
		if c.log(e); e.Assessment == nil {
			return nil
		}
		return c.attach(c.ID, assessmentName, []byte(encode(e.Assessment)))
	})
	return e.Call, err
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
