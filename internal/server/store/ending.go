package store

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/adjutant/adjutant/ifc"
)

// Ending is how a run ended.
type Ending struct {
	Status Status
	// Why is a sentence for the timeline and the log.
	Why string
	// Cleanup is left as it was if this is empty.
	Cleanup Cleanup
	Result  json.RawMessage
	// State is the interpreter after the run. Without it, the agent keeps the one it had.
	State  []byte
	Labels Labels
	// Progress, if it is set, is stored first.
	Progress *Progress
}

var cleanupMessages = map[Cleanup]string{
	Released: "The worker is idle, and has no authority.",
	Verified: "The worker is gone.",
	Unknown:  "The server could not tell whether the worker is gone.",
}

// End ends a run and its grant, and frees its agent. For a run that has already
// ended it records only the cleanup, so it never touches a newer one.
func (s *Store) End(ctx context.Context, ref Ref, e Ending) (*Run, error) {
	return s.changeRun(ctx, ref, func(c *runChange) error { return c.end(e) })
}

func (c *runChange) end(e Ending) error {
	if e.Progress != nil && c.Grant.State != grantLive {
		c.applyLate(e.Progress)
	} else if e.Progress != nil {
		if err := c.apply(e.Progress); err != nil {
			return err
		}
	}
	if c.Grant.State != grantLive {
		if e.Cleanup != Released { // the worker of a run that was ended from outside must go
			c.cleaned(e.Cleanup)
		}
		return nil
	}
	defer c.cleaned(e.Cleanup)
	c.Grant.State = "ended"
	if e.Status == Revoked || e.Status == Expired {
		c.Grant.State = string(e.Status)
	}
	c.Status, c.Ended, c.Approval = e.Status, now(), ""
	c.raise(e.Labels)
	if e.Why == "" {
		e.Why = "The run ended: " + string(e.Status) + "."
	}
	c.Private.EndEvent = c.event(Event{Type: "ended", Message: e.Why})
	c.log(ifc.Event{Type: ifc.EndEvent, Status: string(e.Status), Reason: e.Why})
	return errors.Join(c.attach(c.ID, resultName, e.Result), c.detach(c.ID, stateName), c.expireApprovals(), c.freeAgent(e.State))
}

func (c *runChange) cleaned(how Cleanup) {
	if how != "" && c.Cleanup == Pending || how == Verified && c.Cleanup == Unknown {
		c.Cleanup = how
		c.event(Event{Type: "cleanup", Message: cleanupMessages[how]})
	}
}

func (c *runChange) freeAgent(state []byte) error {
	a, err := c.agent(c.Owner, c.Agent, c.store.lock)
	if err != nil {
		return err
	}
	a.private.Used = now().UnixMicro()
	a.Run, a.Control, a.private.Written = "", union(a.Control, c.Private.Control), union(a.private.Written, c.Private.Written)
	if state == nil { // no journal says which files the run wrote
		a.Control = union(a.Control, c.Private.Written)
		return c.saveAgent(a)
	}
	a.private.Revision, a.private.StatePolicy = c.ID, 0
	return errors.Join(c.saveState(a.ID, state), c.saveAgent(a))
}

// Abandon is End for a run that is still recorded as held by an instance.
func (s *Store) Abandon(ctx context.Context, ref Ref, instance string, e Ending) error {
	_, err := s.changeRun(ctx, ref, func(c *runChange) error {
		if c.Cleanup != Pending || c.Private.Instance != instance {
			return nil
		}
		return c.end(e)
	})
	return err
}
