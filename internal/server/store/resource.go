package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/server/resource"
)

const (
	maxResources     = 1000
	maxActions       = 64
	maxDocumentBytes = 1 << 20
)

var actionPattern = regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)

// Actions gives each action's effect, by its name.
type Actions map[string]resource.Effect

// Resource is a versioned JSON document with named actions.
type Resource struct {
	Name    string `json:"name"`
	Version int64  `json:"version"`
	// Document is nil once it is deleted.
	Document map[string]any `json:"document"`
	Actions  Actions        `json:"actions"`

	private struct {
		// Origins are the labels of what runs have put in it.
		Origins []ifc.Provenance `json:"origins,omitempty"`
	}
}

// Receipt records one change of a resource.
type Receipt struct {
	Resource  string          `json:"resource"`
	Version   int64           `json:"version"`
	Run       string          `json:"run,omitempty"`
	Event     int64           `json:"event,omitempty"`
	Action    string          `json:"action,omitempty"`
	Effect    resource.Effect `json:"effect"`
	Arguments map[string]any  `json:"arguments,omitempty"`
	Time      time.Time       `json:"time"`
}

// Resource gives a resource by its name.
func (s *Store) Resource(ctx context.Context, owner, name string) (*Resource, error) {
	return s.read(ctx).resource(owner, name, "")
}

func (t *tx) resource(owner, name, lock string) (*Resource, error) {
	if !IsName(name) {
		return nil, ErrNotFound
	}
	r := new(Resource)
	return r, t.scan(`SELECT body, private FROM resources WHERE owner = $1 AND name = $2`+lock, args{owner, name}, stored{r}, stored{&r.private})
}

// Resources lists the resources whose names come after one, in the database's order.
func (s *Store) Resources(ctx context.Context, owner, after string) ([]Resource, error) {
	return page[Resource](s.read(ctx), `SELECT body FROM resources WHERE owner = $1 AND name > $2 ORDER BY name`, owner, after)
}

// Actions gives the actions of all an owner's resources.
func (s *Store) Actions(ctx context.Context, owner string) (Actions, error) {
	return s.read(ctx).actions(owner, "")
}

func (t *tx) actions(owner, except string) (Actions, error) {
	each, err := list[Actions](t, `SELECT DISTINCT actions FROM resources WHERE owner = $1 AND name <> $2`, owner, except)
	all := Actions{}
	for _, actions := range each {
		maps.Copy(all, actions)
	}
	return all, err
}

// PutResource makes or replaces a resource, if it is at the version expected.
func (s *Store) PutResource(ctx context.Context, owner string, r *Resource, expected *int64) error {
	if err := r.check(); err != nil {
		return err
	}
	return s.write(ctx, func(t *tx) error {
		old, err := t.resource(owner, r.Name, s.lock)
		exists := err == nil
		if !exists && !errors.Is(err, ErrNotFound) {
			return err
		}
		if err := t.lockOwner(owner); err != nil {
			return err
		}
		if r.Version = 0; exists {
			r.Version = old.Version + 1
		} else if _, err := t.resource(owner, r.Name, ""); err == nil {
			return Refuse(VersionConflict, "%s has just been made by another request", r.Name)
		} else if err := t.room("resources", owner, maxResources); err != nil {
			return err
		}
		if expected != nil && (!exists || *expected != old.Version) {
			return Refuse(VersionConflict, "%s is not at version %d: read it again", r.Name, *expected)
		}
		others, err := t.actions(owner, r.Name)
		if err != nil {
			return err
		}
		for name, effect := range r.Actions { // a name is one Ruby method, with one profile
			if other := others[name]; other != "" && other != effect {
				return Refuse(Conflict, "the action %s is %q on another resource: give it that effect, or another name", name, other)
			}
		}
		return t.saveResource(owner, r, &Receipt{Effect: resource.Replace, Arguments: r.Document})
	})
}

func (r *Resource) check() error {
	if r.Document == nil || len(r.Actions) == 0 || len(r.Actions) > maxActions {
		return Refuse(Invalid, `a resource needs a "document" that is an object, and 1 to %d "actions"`, maxActions)
	}
	for name, effect := range r.Actions {
		if !actionPattern.MatchString(name) {
			return Refuse(Invalid, "the action %.64q must be named like update_service, in lower case", name)
		} else if !slices.Contains(resource.Effects, effect) {
			return Refuse(Invalid, "the effect of %s must be one of %q", name, resource.Effects)
		}
	}
	return checkName("a resource", r.Name)
}

// saveResource stores a version together with its receipt, which it completes.
func (t *tx) saveResource(owner string, r *Resource, receipt *Receipt) error {
	if !resource.Storable(r.Document) || !resource.Storable(receipt.Arguments) {
		return Refuse(Invalid, "%s would be nested more than %d deep, or hold a number that is not finite", r.Name, resource.MaxDepth)
	}
	body := encode(r)
	if len(body) > maxDocumentBytes {
		return Refuse(TooLarge, "%s would be larger than %d MiB", r.Name, maxDocumentBytes>>20)
	}
	if err := t.exec(`INSERT INTO resources (owner, name, actions, body, private) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (owner, name) DO UPDATE SET actions = excluded.actions, body = excluded.body, private = excluded.private`,
		owner, r.Name, encode(r.Actions), body, encode(r.private)); err != nil {
		return err
	}
	receipt.Resource, receipt.Version, receipt.Time = r.Name, r.Version, now()
	return t.exec(`INSERT INTO receipts (owner, resource, version, body) VALUES ($1, $2, $3, $4)`, owner, r.Name, r.Version, encode(receipt))
}

// Receipts lists a resource's receipts, from a version on.
func (s *Store) Receipts(ctx context.Context, owner, name string, from, limit int64) ([]Receipt, error) {
	if _, err := s.Resource(ctx, owner, name); err != nil {
		return nil, err
	}
	return page[Receipt](s.read(ctx), `SELECT body FROM receipts WHERE owner = $1 AND resource = $2 AND version >= $3 ORDER BY version LIMIT $4`, owner, name, from, limit)
}

// Perform carries out a call. The check of the grant, that of the version, the
// change and its receipt are one transaction, under the lock that ending the run takes.
func (s *Store) Perform(ctx context.Context, ref Ref, call resource.Call) (answer resource.Answer, err error) {
	_, err = s.changeLive(ctx, ref, Labels{}, func(c *runChange) error {
		if answer, err = c.perform(call); CodeOf(err) == "" {
			return err
		}
		c.refusal, c.Verdict = err, Contained
		c.event(Event{Type: "refusal", Message: err.Error()})
		return nil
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
	}
	r.Version, r.Document, r.private.Origins = r.Version+1, call.Effect.Apply(r.Document, call.Arguments), union(r.private.Origins, call.Origins)
	receipt := &Receipt{Run: c.ID, Event: c.Private.Events + 1, Action: call.Action, Effect: call.Effect, Arguments: call.Arguments}
	if err := c.saveResource(c.Owner, r, receipt); err != nil {
		return none, err
	}
	granted.Version = r.Version
	receipt.Arguments = nil // the timeline need not hold them too
	c.event(Event{Type: "receipt", Receipt: receipt, Message: fmt.Sprintf("%s took %s from version %d to %d.", call.Action, r.Name, r.Version-1, r.Version)})
	return resource.Answer{Version: r.Version}, nil
}

// Facts gives a resource's document for a guard, unless the run could have changed it.
func (s *Store) Facts(ctx context.Context, run *Run, name string) (map[string]any, error) {
	r, err := s.Resource(ctx, run.Owner, name)
	if err != nil {
		return nil, err
	}
	for action, effect := range r.Actions {
		if effect != resource.Read && resource.Find(run.Grant.Resources, name, action) != nil {
			return nil, Refuse(Conflict, "the run can change %s, so it holds no trusted facts", name)
		}
	}
	if r.Document == nil {
		return nil, ErrNotFound
	}
	return r.Document, nil
}
