package store

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/ifc/audit"
)

// PublicKey is the key that verifies every owner's log.
func (s *Store) PublicKey() ed25519.PublicKey { return s.key.Public().(ed25519.PublicKey) }

func (t *tx) head(owner, lock string) (audit.Chain, error) {
	chain := audit.Chain{Signer: t.store.key}
	err := t.scan(`SELECT audit_seq, audit_hash FROM owners WHERE id = $1`+lock, args{owner}, &chain.Seq, &chain.Hash)
	return chain, err
}

// change is the log's entry for a change that an owner, or the server's upkeep, has made.
func change(format string, a ...any) ifc.Event {
	return ifc.Event{Type: audit.ChangeEvent, Reason: fmt.Sprintf(format, a...)}
}

// audit appends to an owner's log. Each owner has a chain of its own, so that it
// verifies without showing anything of the others.
func (t *tx) audit(owner string, events ...ifc.Event) error {
	if len(events) == 0 {
		return nil
	}
	chain, err := t.head(owner, t.store.lock)
	if err != nil {
		return err
	}
	rows := make([]args, len(events))
	for i, event := range events {
		line, err := chain.Append(event)
		if err != nil {
			return err
		}
		rows[i] = args{owner, int64(chain.Seq), string(line)}
	}
	if err := t.insertRows(`audit (owner, seq, line)`, rows); err != nil {
		return err
	}
	return t.exec(`UPDATE owners SET audit_seq = $1, audit_hash = $2 WHERE id = $3`, int64(chain.Seq), chain.Hash, owner)
}

// eachEntry reads a log up to an entry, a page at a time, so that a slow reader holds no connection.
func (s *Store) eachEntry(ctx context.Context, owner string, last uint64, visit func(line []byte) error) error {
	const pageSize = 200
	for after := uint64(0); after < last; after += pageSize {
		lines, err := s.read(ctx).texts(`SELECT line FROM audit WHERE owner = $1 AND seq > $2 AND seq <= $3 ORDER BY seq`, owner, int64(after), int64(min(after+pageSize, last)))
		if err != nil {
			return err
		}
		for _, line := range lines {
			if err := visit([]byte(line)); err != nil {
				return err
			}
		}
	}
	return nil
}

// LogLength returns how many entries an owner's log has.
func (s *Store) LogLength(ctx context.Context, owner string) (uint64, error) {
	head, err := s.read(ctx).head(owner, "")
	return head.Seq, err
}

// ExportLog writes an owner's log as a bundle.
func (s *Store) ExportLog(ctx context.Context, owner string, w io.Writer) error {
	head, err := s.read(ctx).head(owner, "")
	if err != nil {
		return err
	}
	if head.Seq == 0 {
		return Refuse(NotFound, "the log is empty: its first entry comes with the first agent or resource")
	}
	write := func(line []byte) error {
		_, err := w.Write(append(line, '\n'))
		return err
	}
	header, err := head.BundleHeader()
	if err == nil {
		err = write(header)
	}
	if err != nil {
		return err
	}
	return s.eachEntry(ctx, owner, head.Seq, write)
}

// Verification is what a check of a log found.
type Verification struct {
	Valid bool `json:"valid"`
	// Empty says that nothing has been logged yet, so there was nothing to check.
	Empty   bool   `json:"empty,omitempty"`
	Entries uint64 `json:"entries"`
	Head    string `json:"head,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// VerifyLog checks every entry of an owner's log.
func (s *Store) VerifyLog(ctx context.Context, owner string) (Verification, error) {
	head, err := s.read(ctx).head(owner, "")
	if err != nil {
		return Verification{}, err
	}
	chain := audit.Chain{Signer: s.key}
	var problem error
	err = s.eachEntry(ctx, owner, head.Seq, func(line []byte) error {
		problem = chain.Follow(line)
		return problem
	})
	v := Verification{Entries: chain.Seq, Head: chain.Hash}
	switch {
	case err != nil && !errors.Is(err, problem):
		return v, err
	case problem != nil:
		v.Problem = fmt.Sprintf("entry %d: %v", chain.Seq+1, problem)
	case head.Seq == 0:
		v.Empty, v.Problem = true, "the log is empty"
	case chain.Hash != head.Hash:
		v.Problem = fmt.Sprintf("the log is cut short: it should reach entry %d", head.Seq)
	default:
		v.Valid = true
	}
	return v, nil
}
