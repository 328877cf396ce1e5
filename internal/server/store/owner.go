package store

import (
	"context"
	"errors"
	"math"
	"time"
)

// Owner is a person or a team. An operator can also add owners and read the metrics.
type Owner struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Operator bool   `json:"operator"`
}

// TokenKind says where a token is good.
type TokenKind string

// The kinds of an owner's tokens.
const (
	OwnerToken   TokenKind = "owner"
	SessionToken TokenKind = "session"
)

// SessionLife is how long a console's cookie works.
const SessionLife = 12 * time.Hour

// ErrUnauthenticated refuses a token that is unknown, expired or of the wrong kind.
var ErrUnauthenticated = Refuse(Unauthenticated, "this route needs a valid token, as the header Authorization: Bearer TOKEN")

// AddOwner adds an owner, and returns its token.
func (s *Store) AddOwner(ctx context.Context, name string, operator bool) (o Owner, token string, err error) {
	if err := checkName("an owner", name); err != nil {
		return o, "", err
	}
	o = Owner{ID: NewID("own"), Name: name, Operator: operator}
	err = s.write(ctx, "", func(t *tx) error {
		err := t.scan(`INSERT INTO owners (id, name, body, audit_seq, audit_hash) VALUES ($1, $2, $3, 0, '') ON CONFLICT DO NOTHING RETURNING id`,
			args{o.ID, name, encode(o)}, new(string))
		if errors.Is(err, ErrNotFound) {
			return Refuse(Conflict, "there is already an owner named %s", name)
		} else if err != nil {
			return err
		}
		token, err = t.issue(o.ID, OwnerToken, math.MaxInt64)
		return err
	})
	return o, token, err
}

// ReplaceToken returns a new token for an owner, and ends its old one and its sessions.
func (s *Store) ReplaceToken(ctx context.Context, name string) (token string, err error) {
	err = s.write(ctx, "", func(t *tx) error {
		var id string
		if err := t.scan(`SELECT id FROM owners WHERE name = $1`+s.lock, args{name}, &id); err != nil {
			return err
		}
		if err := t.exec(`DELETE FROM tokens WHERE owner = $1`, id); err != nil {
			return err
		}
		token, err = t.issue(id, OwnerToken, math.MaxInt64)
		return err
	})
	return token, err
}

// StartSession returns a token for a console's cookie.
func (s *Store) StartSession(ctx context.Context, owner string) (token string, err error) {
	err = s.write(ctx, owner, func(t *tx) error {
		if err := t.exec(`DELETE FROM tokens WHERE owner = $1 AND expires < $2`, owner, now().UnixMicro()); err != nil {
			return err
		}
		token, err = t.issue(owner, SessionToken, now().Add(SessionLife).UnixMicro())
		return err
	})
	return token, err
}

// EndSession makes a session's token stop working.
func (s *Store) EndSession(ctx context.Context, token string) error {
	return s.write(ctx, "", func(t *tx) error {
		return t.exec(`DELETE FROM tokens WHERE hash = $1 AND kind = $2`, Hash(token), string(SessionToken))
	})
}

func (t *tx) issue(owner string, kind TokenKind, expires int64) (string, error) {
	token := newToken(string(kind))
	return token, t.exec(`INSERT INTO tokens (hash, owner, kind, expires) VALUES ($1, $2, $3, $4)`, Hash(token), owner, string(kind), expires)
}

// Authenticate returns the owner of a token.
func (s *Store) Authenticate(ctx context.Context, token string, kind TokenKind) (o Owner, err error) {
	err = s.read(ctx).scan(`SELECT o.body FROM tokens t JOIN owners o ON o.id = t.owner WHERE t.hash = $1 AND t.kind = $2 AND t.expires > $3`,
		args{Hash(token), string(kind), now().UnixMicro()}, stored{&o})
	if errors.Is(err, ErrNotFound) {
		err = ErrUnauthenticated
	}
	return o, err
}

// Owner returns an owner by its id.
func (s *Store) Owner(ctx context.Context, id string) (o Owner, err error) {
	err = s.read(ctx).scan(`SELECT body FROM owners WHERE id = $1`, args{id}, stored{&o})
	return o, err
}

// OwnerNamed returns an owner by its name.
func (s *Store) OwnerNamed(ctx context.Context, name string) (o Owner, err error) {
	err = s.read(ctx).scan(`SELECT body FROM owners WHERE name = $1`, args{name}, stored{&o})
	return o, err
}

// Owners lists the owners whose names come after one, in the database's order.
func (s *Store) Owners(ctx context.Context, after string, limit int64) (Page[Owner], error) {
	return page(s.read(ctx), limit, func(o *Owner) string { return o.Name }, `SELECT body FROM owners WHERE name > $1 ORDER BY name`, after)
}

// lockOwner makes what follows the owner's only change of its kind.
func (t *tx) lockOwner(id string) error {
	return t.scan(`SELECT id FROM owners WHERE id = $1`+t.store.lock, args{id}, new(string))
}

// room refuses a further row of a table that has its most.
func (t *tx) room(table, owner string, most int) error {
	var n int
	if err := t.scan(`SELECT COUNT(*) FROM `+table+` WHERE owner = $1`, args{owner}, &n); err != nil || n < most {
		return err
	}
	return Refuse(Conflict, "an owner can have at most %d %s", most, table)
}
