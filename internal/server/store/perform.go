package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/adjutant/adjutant/internal/server/resource"
)

// Perform stores a run's progress and carries out a call. The check of the grant, that of the
// version, the change and its receipt are one transaction, under the lock that ending the run takes.
//
// A read that is not refused stays inside the run, so it stores nothing and takes no lock.
func (s *Store) Perform(ctx context.Context, ref Ref, p *Progress, call resource.Call) (answer resource.Answer, err error) {
	if call.Effect == resource.Read {
		if r, ok := s.readGranted(ctx, ref, call); ok {
			return r.answer(), nil
		}
	}
	err = s.advance(ctx, ref, p, func(c *runChange) error {
		answer, err = c.perform(call)
		if CodeOf(err) == "" {
			return err
		}
		return c.refuse(p, resource.Subject(call.Resource).Name, err)
	})
	return answer, err
}

// ReadAhead is [Store.Perform] for a read that a script has yet to come to. It records no refusal.
func (s *Store) ReadAhead(ctx context.Context, ref Ref, call resource.Call) (resource.Answer, error) {
	call.Effect = resource.Read
	if r, ok := s.readGranted(ctx, ref, call); ok {
		return r.answer(), nil
	}
	return resource.Answer{}, Refuse(Conflict, "the resource cannot be read now")
}

// readGranted reads a resource and the run's grant as of one moment. It reports whether the call may have the resource.
func (s *Store) readGranted(ctx context.Context, ref Ref, call resource.Call) (*Resource, bool) {
	run, r := new(Run), new(Resource)
	const query = `SELECT u.body, u.private, r.body, r.private FROM runs u JOIN resources r ON r.owner = u.owner WHERE u.id = $1 AND u.owner = $2 AND r.name = $3`
	if !IsName(call.Resource) || s.read(ctx).scan(query, args{ref.ID, ref.Owner, call.Resource}, stored{run}, stored{&run.Private}, stored{r}, stored{&r.private}) != nil {
		return nil, false
	}
	return r, run.Live() == nil && run.check(call, r) == nil
}

func (r *Resource) answer() resource.Answer {
	return resource.Answer{Version: r.Version, Document: r.Document, Origins: r.private.Origins}
}

// check refuses a call that the run may not make on a resource as it now is. The resource is nil if there is none.
func (r *Run) check(call resource.Call, target *Resource) error {
	switch granted := resource.Find(r.Grant.Resources, call.Resource, call.Action); {
	case granted == nil:
		return Refuse(GrantDenied, "the run's grant does not list that action for that resource")
	case target == nil || target.private.ID != r.Private.Resources[target.Name]:
		return Refuse(Conflict, "%s has been removed since the run began", call.Resource)
	case target.Actions[call.Action] != call.Effect:
		return Refuse(Conflict, "%s of %s has changed since the run began: start a new run", call.Action, target.Name)
	case target.Document == nil:
		return Refuse(Conflict, "%s has been deleted", target.Name)
	case call.Effect != resource.Read && target.Version != granted.Version:
		return Refuse(VersionConflict, "%s is no longer at version %d, which the run's grant expects: start a new run", target.Name, granted.Version)
	case call.Effect == resource.Append && !resource.HasRoomForItems(target.Document):
		return Refuse(Conflict, `%s appends to "items", which is not a list in %s`, call.Action, target.Name)
	}
	return nil
}

func (c *runChange) perform(call resource.Call) (none resource.Answer, _ error) {
	r, err := c.resource(c.Owner, call.Resource, c.store.lock)
	if errors.Is(err, ErrNotFound) {
		r = nil
	} else if err != nil {
		return none, err
	}
	if err := c.check(call, r); err != nil {
		return none, err
	} else if call.Effect == resource.Read {
		return r.answer(), nil
	}
	r.Version, r.Document, r.private.Origins = r.Version+1, call.Effect.Apply(r.Document, call.Arguments), union(r.private.Origins, call.Origins)
	receipt := &Receipt{Run: c.ID, Event: c.Private.Events + 1, Action: call.Action, Effect: call.Effect, Arguments: call.Arguments}
	if err := c.saveResource(c.Owner, r, receipt); err != nil {
		return none, err
	}
	resource.Find(c.Grant.Resources, call.Resource, call.Action).Version, c.Private.Changed = r.Version, true
	receipt.Arguments = nil // the timeline need not hold them too
	c.event(Event{Type: "receipt", Receipt: receipt, Message: fmt.Sprintf("%s took %s from version %d to %d.", call.Action, r.Name, r.Version-1, r.Version)})
	return resource.Answer{Version: r.Version}, nil
}
