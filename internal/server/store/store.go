// Package store keeps the server's data in SQLite or PostgreSQL. A method that changes
// data is one transaction, unless it says otherwise. Methods take the owner, so that
// another owner's rows are not found.
//
// Locks are taken in one order: a run, then its agent or a resource, then the
// owner, whose row holds the head of its audit log.
package store

import (
	"context"
	"crypto/cipher"
	"crypto/ed25519"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"
)

const (
	// lockTimeout is how long one try of a transaction holds its connection while it waits for a lock.
	lockTimeout = 250 * time.Millisecond
	// busyPatience is how long a transaction is tried again, before it fails with [ErrBusy].
	busyPatience = 10 * time.Second
)

// ErrBusy says that a transaction could not get its locks. It changed nothing, so it can be tried again.
var ErrBusy = errors.New("the data is locked by another transaction")

// Store is one instance's connection to the data. It is safe for concurrent use.
type Store struct {
	// Instance names this process among those that share the database.
	Instance string
	// KeyFile is the file that holds the key, unless that was given in the options or KeyInDatabase is set.
	KeyFile       string
	KeyInDatabase bool

	db database
	// lock ends a query for a row that the transaction will change.
	lock   string
	shares shares

	key                                 ed25519.PrivateKey
	fileCipher, heldCipher, stateCipher cipher.AEAD
	watched                             watchers
	// failed says that a write has failed since the last check of health.
	failed atomic.Bool
	// erased says that the database's files may still hold what has been erased from its tables.
	erased atomic.Bool
}

// Options say where the data is.
type Options struct {
	// URL is a PostgreSQL one. If it is empty, the data is a SQLite file in Dir.
	URL, Dir string
	// Connections is the most that the instance opens to PostgreSQL. It is raised to [MinConnections].
	Connections int
	// Key signs the audit logs, and encrypts workspaces and interpreters. If it is nil, a file in Dir holds one.
	Key ed25519.PrivateKey
	// Migrate allows a new database to be made, and an older one to be brought up to date.
	Migrate bool
}

// A database is SQLite or PostgreSQL.
type database interface {
	// Its own queries only read, each by itself.
	querier
	begin(context.Context, purpose) (transaction, error)
	// retryable reports whether a transaction failed only because of another, and changed nothing.
	retryable(error) bool
	// share is how many transactions one owner may have under way.
	share() int
	// checkRoom fails if the disk is known to be full.
	checkRoom() error
	// reclaim frees and overwrites the space of deleted rows.
	reclaim(context.Context) error
	close() error
}

type querier interface {
	// each scans every row into the same targets, and calls visit after each.
	each(ctx context.Context, query string, parameters, targets args, visit func() error) error
}

type transaction interface {
	querier
	// exec may put off its statement, and so its error, until the next query or the commit.
	exec(ctx context.Context, query string, parameters args) error
	// script runs several statements at once.
	script(ctx context.Context, statements string) error
	commit(context.Context) error
	// end rolls back unless commit was called, and gives up the connection.
	end()
}

// A purpose picks a transaction's connection and isolation.
type purpose uint8

const (
	writing purpose = iota
	// reading sees several tables as of one moment.
	reading
	// beating has a connection that no owner's work can hold up.
	beating
)

// Open connects to a database.
func Open(ctx context.Context, o Options) (s *Store, err error) {
	s = &Store{Instance: NewID("ins")}
	s.watched.news = make(chan struct{}, 1)
	if o.URL == "" {
		s.db, err = openSQLite(ctx, o.Dir, o.Migrate)
	} else {
		s.lock = " FOR NO KEY UPDATE"
		s.db, err = openPostgres(ctx, o.URL, o.Connections, s.Instance, &s.watched)
	}
	if err != nil {
		return nil, err
	}
	s.erased.Store(true) // an earlier process may not have finished
	s.shares.most = s.db.share()
	if err := s.write(ctx, "", func(t *tx) error { return s.prepare(t, o) }); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use the database: %w", err), s.Close())
	}
	return s, nil
}

// Close disconnects.
func (s *Store) Close() error { return s.db.close() }

// CheckHealth fails unless the database can be read and written.
func (s *Store) CheckHealth(ctx context.Context) error {
	if err := s.db.checkRoom(); err != nil {
		return err
	}
	if !s.failed.Load() {
		return s.read(ctx).scan(`SELECT value FROM settings WHERE name = 'schema'`, nil, new(string))
	}
	// A heartbeat can fit in space that is already taken, so only a larger write shows that there is room again.
	probe := make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(probe) // it cannot fail, and its bytes cannot be compressed
	err := s.write(ctx, "", func(t *tx) error { return t.attach(s.Instance, "probe", probe) })
	if err == nil {
		err = s.write(ctx, "", func(t *tx) error { return t.detach(s.Instance, "probe") })
	}
	s.failed.Store(err != nil)
	return err
}

func (s *Store) read(ctx context.Context) *tx { return &tx{ctx: ctx, querier: s.db, store: s} }

// write runs a transaction on an owner's share of the connections. It may call do more than once.
func (s *Store) write(ctx context.Context, owner string, do func(*tx) error) error {
	return s.transact(ctx, owner, writing, do)
}

func (s *Store) transact(ctx context.Context, owner string, p purpose, do func(*tx) error) error {
	deadline := time.Now().Add(busyPatience)
	for delay := 2 * time.Millisecond; ; delay = min(2*delay, lockTimeout) {
		err := s.attempt(ctx, owner, deadline, p, do)
		if !s.db.retryable(err) {
			if err != nil && p != reading && CodeOf(err) == "" && ctx.Err() == nil && !errors.Is(err, ErrBusy) {
				s.failed.Store(true)
			}
			return err
		}
		if time.Now().After(deadline) {
			return ErrBusy
		}
		select {
		case <-time.After(delay + rand.N(delay)):
		case <-ctx.Done():
			return ErrBusy
		}
	}
}

func (s *Store) attempt(ctx context.Context, owner string, deadline time.Time, p purpose, do func(*tx) error) error {
	if p != beating {
		release, err := s.shares.take(ctx, owner, deadline)
		if err != nil {
			return err
		}
		defer release()
	}
	begun, err := s.db.begin(ctx, p)
	if err != nil {
		return err
	}
	defer begun.end()
	if err := do(&tx{ctx: ctx, querier: begun, begun: begun, store: s}); err != nil {
		return err
	}
	return begun.commit(ctx)
}
