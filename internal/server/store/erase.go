package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/adjutant/adjutant/internal/server/resource"
)

// runsPerErasure keeps a transaction that erases runs short.
const runsPerErasure = 100

// pastGrant is what the oracle needs of a run. It is kept when a run that changed a resource is erased.
type pastGrant struct {
	Resources []resource.Granted `json:"resources"`
	EndEvent  int64              `json:"end_event"`
}

// EraseRuns erases some of the runs that ended before a time, in several transactions. It
// reports whether there may be more. Their entries in the log and their receipts stay.
func (s *Store) EraseRuns(ctx context.Context, before time.Time) (more bool, err error) {
	refs, err := s.refs(ctx, `SELECT owner, id FROM runs WHERE id < $1 AND ended BETWEEN 1 AND $2 AND cleanup <> 'pending'`, firstID("run", before), before.UnixMicro())
	return len(refs) == maxRefs, errors.Join(err, s.eraseRuns(ctx, refs))
}

func (s *Store) eraseRuns(ctx context.Context, refs []Ref) (failure error) {
	byOwner := map[string][]string{}
	for _, ref := range refs {
		byOwner[ref.Owner] = append(byOwner[ref.Owner], ref.ID)
	}
	for owner, ids := range byOwner {
		slices.Sort(ids) // two instances that erase at once take the locks in one order
		for some := range slices.Chunk(ids, runsPerErasure) {
			if err := s.erase(ctx, owner, func(t *tx) error { return t.eraseRuns(owner, some) }); err != nil {
				failure = errors.Join(failure, err)
				break
			}
		}
	}
	return failure
}

// erase is write for a transaction whose deleted rows must also leave the disk.
func (s *Store) erase(ctx context.Context, owner string, do func(*tx) error) error {
	defer s.erased.Store(true)
	return s.write(ctx, owner, do)
}

func (t *tx) eraseRuns(owner string, ids []string) error {
	for _, id := range ids {
		r, err := t.run(owner, id, t.store.lock)
		if errors.Is(err, ErrNotFound) {
			continue
		}
		if err == nil && r.Private.Changed {
			err = t.exec(`INSERT INTO past_grants (run, owner, body) VALUES ($1, $2, $3)`, id, owner, encode(pastGrant{r.Grant.Resources, r.Private.EndEvent}))
		}
		if err == nil {
			err = t.execAll(args{id},
				`DELETE FROM events WHERE run = $1`, `DELETE FROM attachments WHERE parent = $1`, `DELETE FROM approvals WHERE run = $1`, `DELETE FROM runs WHERE id = $1`)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Unused lists the agents that have had no run or upload since a time, and may have files or variables.
func (s *Store) Unused(ctx context.Context, since time.Time) ([]Ref, error) {
	return s.refs(ctx, `SELECT owner, id FROM agents WHERE used BETWEEN 1 AND $1`, since.UnixMicro())
}

// EmptyAgent erases an agent's files and variables, unless it has been used since a time. Its labels stay.
func (s *Store) EmptyAgent(ctx context.Context, agent Ref, since time.Time) error {
	defer s.erased.Store(true)
	_, err := s.changeIdle(ctx, agent.Owner, agent.ID, func(t *tx, a *Agent) error {
		if a.private.Used == 0 || a.private.Used > since.UnixMicro() {
			return nil
		}
		a.private.Used, a.Control = 0, union(a.Control, a.private.Written)
		return errors.Join(t.forget(a), t.changeFiles(a.ID, FileChanges{Whole: true}),
			t.audit(agent.Owner, change("the files and variables of the agent %s (%s) passed the retention period, and were erased", a.Name, a.ID)))
	})
	return err
}

// RemoveAgent erases an idle agent with its policies, files and variables. Its runs stay.
func (s *Store) RemoveAgent(ctx context.Context, owner, id string) error {
	defer s.erased.Store(true)
	_, err := s.changeIdle(ctx, owner, id, func(t *tx, a *Agent) error {
		return errors.Join(t.eraseAgent(id), t.audit(owner, change("the agent %s (%s) was removed", a.Name, id)))
	})
	return err
}

func (t *tx) eraseAgent(id string) error {
	return t.execAll(args{id},
		`DELETE FROM policies WHERE agent = $1`, `DELETE FROM files WHERE agent = $1`, `DELETE FROM attachments WHERE parent = $1`, `DELETE FROM agents WHERE id = $1`)
}

// RemoveResource erases a resource with its receipts.
func (s *Store) RemoveResource(ctx context.Context, owner, name string) error {
	return s.erase(ctx, owner, func(t *tx) error {
		r, err := t.resource(owner, name, s.lock)
		if err != nil {
			return err
		}
		return errors.Join(
			t.execAll(args{owner, name}, `DELETE FROM receipts WHERE owner = $1 AND resource = $2`, `DELETE FROM resources WHERE owner = $1 AND name = $2`),
			t.audit(owner, change("the resource %s was removed at version %d", name, r.Version)))
	})
}

// LockOut ends an owner's tokens and sessions, and returns its runs that have not ended.
func (s *Store) LockOut(ctx context.Context, owner string) ([]Ref, error) {
	if err := s.write(ctx, owner, func(t *tx) error { return t.exec(`DELETE FROM tokens WHERE owner = $1`, owner) }); err != nil {
		return nil, err
	}
	return s.refs(ctx, `SELECT owner, id FROM runs WHERE status IN ('running', 'waiting') AND owner = $1`, owner)
}

// RemoveOwner erases all that an owner has, its log included, and says so in the operator's log.
// The owner must be locked out, with no run under way. It takes several transactions, of which the
// last removes the owner itself, so after a failure it can be called again.
func (s *Store) RemoveOwner(ctx context.Context, operator string, o Owner) error {
	for {
		refs, err := s.refs(ctx, `SELECT owner, id FROM runs WHERE owner = $1`, o.ID)
		if err := errors.Join(err, s.eraseRuns(ctx, refs)); err != nil {
			return err
		} else if len(refs) < maxRefs {
			break
		}
	}
	return s.erase(ctx, o.ID, func(t *tx) error {
		agents, err := t.texts(`SELECT id FROM agents WHERE owner = $1`, o.ID)
		for i := 0; err == nil && i < len(agents); i++ {
			err = t.eraseAgent(agents[i])
		}
		if err != nil {
			return err
		}
		return errors.Join(
			t.execAll(args{o.ID}, `DELETE FROM resources WHERE owner = $1`, `DELETE FROM owners WHERE id = $1`, `DELETE FROM receipts WHERE owner = $1`,
				`DELETE FROM past_grants WHERE owner = $1`, `DELETE FROM audit WHERE owner = $1`, `DELETE FROM tokens WHERE owner = $1`),
			t.audit(operator, change("the owner %s (%s) was removed", o.Name, o.ID)))
	})
}

// Reclaim frees and overwrites the space of whatever has been erased. If other work is in
// the way, or there is much to do, it leaves the rest to its next call.
func (s *Store) Reclaim(ctx context.Context) error {
	if !s.erased.Swap(false) {
		return nil
	}
	err := s.db.reclaim(ctx)
	if err != nil {
		s.erased.Store(true)
	}
	if errors.Is(err, ErrBusy) {
		return nil
	}
	return err
}
