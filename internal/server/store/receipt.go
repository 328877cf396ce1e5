package store

import (
	"context"
	"time"

	"github.com/adjutant/adjutant/internal/server/resource"
)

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

// Receipts lists a resource's receipts from a version on, oldest first.
func (s *Store) Receipts(ctx context.Context, owner, name string, from, limit int64) (Page[Receipt], error) {
	if _, err := s.Resource(ctx, owner, name); err != nil {
		return Page[Receipt]{}, err
	}
	return s.read(ctx).receipts(owner, name, from, limit)
}

func (t *tx) receipts(owner, name string, from, limit int64) (Page[Receipt], error) {
	return page(t, limit, func(r *Receipt) string { return decimal(r.Version + 1) },
		`SELECT body FROM receipts WHERE owner = $1 AND resource = $2 AND version >= $3 ORDER BY version`, owner, name, from)
}

// ReceiptsBefore lists the receipts of a resource's versions before one, newest first.
func (s *Store) ReceiptsBefore(ctx context.Context, owner, name string, before, limit int64) (Page[Receipt], error) {
	if _, err := s.Resource(ctx, owner, name); err != nil {
		return Page[Receipt]{}, err
	}
	return page(s.read(ctx), limit, func(r *Receipt) string { return decimal(r.Version) },
		`SELECT body FROM receipts WHERE owner = $1 AND resource = $2 AND version < $3 ORDER BY version DESC`, owner, name, before)
}

// eachReceipt visits a resource's receipts up to a version, a page at a time so that visit can make queries.
func (t *tx) eachReceipt(owner, name string, last int64, visit func(*Receipt) error) error {
	const pageSize = 200
	for from := int64(0); ; {
		p, err := t.receipts(owner, name, from, pageSize)
		for i := 0; err == nil && i < len(p.Items) && p.Items[i].Version <= last; i++ {
			err = visit(&p.Items[i])
		}
		if err != nil || p.Next == "" {
			return err
		}
		next := p.Items[len(p.Items)-1].Version + 1
		if next > last || next <= from { // a receipt that was tampered with must not send this round again
			return nil
		}
		from = next
	}
}

// ResourceAt returns a resource with the document of an earlier version, which it rebuilds from the receipts.
func (s *Store) ResourceAt(ctx context.Context, owner, name string, version int64) (r *Resource, err error) {
	err = s.transact(ctx, owner, reading, func(t *tx) error {
		r, err = t.resource(owner, name, "")
		switch {
		case err != nil || r.Version == version:
			return err
		case r.Version < version:
			return Refuse(NotFound, "%s has no version %d: its latest is %d", name, version, r.Version)
		}
		r.Version, r.Document = version, nil
		return t.eachReceipt(owner, name, version, func(receipt *Receipt) error {
			r.Document = receipt.Effect.Apply(r.Document, receipt.Arguments)
			return nil
		})
	})
	return r, err
}
