package store

import (
	"context"
	"time"
)

// Heartbeat says that an instance is alive.
func (s *Store) Heartbeat(ctx context.Context, instance string) error {
	return s.transact(ctx, "", beating, func(t *tx) error {
		const forgotten = 24 * time.Hour
		if err := t.exec(`DELETE FROM instances WHERE seen < $1`, now().Add(-forgotten).UnixMicro()); err != nil {
			return err
		}
		return t.exec(`INSERT INTO instances (id, seen) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET seen = excluded.seen`, instance, now().UnixMicro())
	})
}

// maxRefs is the most rows that refs returns.
const maxRefs = 1000

func (s *Store) refs(ctx context.Context, query string, parameters ...any) ([]Ref, error) {
	return s.read(ctx).refs(query, parameters...)
}

func (t *tx) refs(query string, parameters ...any) (refs []Ref, err error) {
	var ref Ref
	err = t.each(query+` LIMIT `+decimal(maxRefs), parameters, args{&ref.Owner, &ref.ID}, func() error {
		refs = append(refs, ref)
		return nil
	})
	return refs, err
}

// Doomed lists the runs that have ended while an instance still holds their workers.
func (s *Store) Doomed(ctx context.Context, instance string) ([]Ref, error) {
	return s.refs(ctx, `SELECT owner, id FROM runs WHERE cleanup = 'pending' AND instance = $1 AND status <> 'running'`, instance)
}

// Held lists the runs whose workers an instance is recorded as holding.
func (s *Store) Held(ctx context.Context, instance string) ([]Ref, error) {
	return s.refs(ctx, `SELECT owner, id FROM runs WHERE cleanup = 'pending' AND instance = $1`, instance)
}

// Silent lists the other instances that hold workers, and have had no heartbeat for a lease.
func (s *Store) Silent(ctx context.Context, instance string, lease time.Duration) ([]string, error) {
	return s.read(ctx).texts(`SELECT DISTINCT instance FROM runs WHERE cleanup = 'pending' AND instance <> $1
		AND instance NOT IN (SELECT id FROM instances WHERE seen > $2)`, instance, now().Add(-lease).UnixMicro())
}

// Overdue lists the runs that are past their expiry.
func (s *Store) Overdue(ctx context.Context) ([]Ref, error) {
	return s.refs(ctx, `SELECT owner, id FROM runs WHERE status IN ('running', 'waiting') AND expires <= $1`, now().UnixMicro())
}

// OverdueApprovals lists the pending approvals that are past their expiry.
func (s *Store) OverdueApprovals(ctx context.Context) ([]Ref, error) {
	return s.refs(ctx, `SELECT owner, id FROM approvals WHERE status = 'pending' AND expires <= $1`, now().UnixMicro())
}

// Resumable lists the waiting runs whose approvals are settled.
func (s *Store) Resumable(ctx context.Context) ([]Ref, error) {
	// SQLite uses a partial index only for a query that repeats the index's condition.
	return s.refs(ctx, `SELECT r.owner, r.id FROM runs r JOIN approvals a ON a.id = r.approval WHERE r.status IN ('running', 'waiting') AND r.status = 'waiting' AND a.status <> 'pending'`)
}
