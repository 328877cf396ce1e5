package store

import (
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/server/resource"
)

const (
	maxResources     = 1000
	maxActions       = 64
	maxDocumentBytes = 1 << 20
)

var actionPattern = regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)

// Actions holds each action's effect, by its name.
type Actions map[string]resource.Effect

// Resource is a versioned JSON document with named actions.
type Resource struct {
	Name    string `json:"name"`
	Version int64  `json:"version"`
	// Document is nil once it is deleted.
	Document map[string]any `json:"document"`
	Actions  Actions        `json:"actions"`

	private struct {
		// ID tells it from an earlier or later resource of the same name.
		ID string `json:"id,omitempty"`
		// Origins are the labels of what runs have put in it.
		Origins []ifc.Provenance `json:"origins,omitempty"`
	}
}

// Resource returns a resource by its name.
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
func (s *Store) Resources(ctx context.Context, owner, after string, limit int64) (Page[Resource], error) {
	return page(s.read(ctx), limit, func(r *Resource) string { return r.Name }, `SELECT body FROM resources WHERE owner = $1 AND name > $2 ORDER BY name`, owner, after)
}

// Actions returns the actions of all an owner's resources.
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

// Absent is the version to expect of a resource that must not exist yet.
const Absent int64 = -1

// PutResource makes or replaces a resource, if it is at the version expected.
func (s *Store) PutResource(ctx context.Context, owner string, r *Resource, expected *int64) error {
	if err := r.check(); err != nil {
		return err
	}
	return s.write(ctx, owner, func(t *tx) error {
		old, err := t.resource(owner, r.Name, s.lock)
		exists := err == nil
		if !exists && !errors.Is(err, ErrNotFound) {
			return err
		}
		if err := t.lockOwner(owner); err != nil {
			return err
		}
		present := Absent
		r.private.ID = NewID("res")
		if exists {
			present, r.private.ID = old.Version, old.private.ID
		} else if _, err := t.resource(owner, r.Name, ""); err == nil {
			return Refuse(VersionConflict, "%s has just been made by another request", r.Name)
		} else if err := t.room("resources", owner, maxResources); err != nil {
			return err
		}
		r.Version = present + 1
		switch {
		case expected == nil || *expected == present:
		case *expected == Absent:
			return Refuse(VersionConflict, "there is already a resource named %s", r.Name)
		default:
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
		if err := t.saveResource(owner, r, &Receipt{Effect: resource.Replace, Arguments: r.Document}); err != nil {
			return err
		}
		return t.audit(owner, change("the owner wrote version %d of the resource %s, with the actions %s", r.Version, r.Name, encode(r.Actions)))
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

// Facts returns a resource's document for a guard, unless the run could have changed it.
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
