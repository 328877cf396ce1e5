package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/adjutant/adjutant/internal/server/resource"
)

// Perform stores a run's progress and carries out a call. The check of the grant, that of the
// version, the change and its receipt are one transaction, under the lock that ending the run takes.
func (s *Store) Perform(ctx context.Context, ref Ref, p *Progress, call resource.Call) (answer resource.Answer, err error) {
	err = s.advance(ctx, ref, p, func(c *runChange) error {
		answer, err = c.perform(call)
		if CodeOf(err) == "" {
			return err
		}
		return c.refuse(p, resource.Subject(call.Resource).Name, err)
	})
	return answer, err
}

func (c *runChange) perform(call resource.Call) (resource.Answer, error) {
	var none resource.Answer
	granted := resource.Find(c.Grant.Resources, call.Resource, call.Action)
	if granted == nil {
		return none, Refuse(GrantDenied, "the run's grant does not list that action for that resource")
	}
	r, err := c.resource(c.Owner, call.Resource, c.store.lock)
	switch {
	case errors.Is(err, ErrNotFound), err == nil && r.private.ID != c.Private.Resources[r.Name]:
		return none, Refuse(Conflict, "%s has been removed since the run began", call.Resource)
	case err != nil:
		return none, err
	case r.Actions[call.Action] != call.Effect:
		return none, Refuse(Conflict, "%s of %s has changed since the run began: start a new run", call.Action, r.Name)
	case r.Document == nil:
		return none, Refuse(Conflict, "%s has been deleted", r.Name)
	case call.Effect == resource.Read:
		return resource.Answer{Version: r.Version, Document: r.Document, Origins: r.private.Origins}, nil
	case r.Version != granted.Version:
		return none, Refuse(VersionConflict, "%s is no longer at version %d, which the run's grant expects: start a new run", r.Name, granted.Version)
	case call.Effect == resource.Append && !resource.HasRoomForItems(r.Document):
		return none, Refuse(Conflict, `%s appends to "items", which is not a list in %s`, call.Action, r.Name)
	}
	r.Version, r.Document, r.private.Origins = r.Version+1, call.Effect.Apply(r.Document, call.Arguments), union(r.private.Origins, call.Origins)
	receipt := &Receipt{Run: c.ID, Event: c.Private.Events + 1, Action: call.Action, Effect: call.Effect, Arguments: call.Arguments}
	if err := c.saveResource(c.Owner, r, receipt); err != nil {
		return none, err
	}
	granted.Version, c.Private.Changed = r.Version, true
	receipt.Arguments = nil // the timeline need not hold them too
	c.event(Event{Type: "receipt", Receipt: receipt, Message: fmt.Sprintf("%s took %s from version %d to %d.", call.Action, r.Name, r.Version-1, r.Version)})
	return resource.Answer{Version: r.Version}, nil
}
