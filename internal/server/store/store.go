// Package store keeps the server's data in SQLite or PostgreSQL. Each method is
// one transaction, and takes the owner, so that another owner's rows are not found.
//
// Locks are taken in one order: a run, then its agent or a resource, then the
// owner, whose row holds the head of its audit log.
package store

import (
	"context"
	"crypto/ed25519"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite" // the driver

	"github.com/adjutant/adjutant/internal/data"
)

// connections is how many an instance opens to PostgreSQL, or for reading SQLite.
const connections = 16

// pageBytes is the size past which a page takes no further row.
const pageBytes = 8 << 20

// Store is one instance's connection to the data. It is safe for concurrent use.
type Store struct {
	// They are one pool for PostgreSQL. SQLite has one writer.
	reader, writer *sql.DB
	// lock ends a query for a row that the transaction will change.
	lock string

	key     ed25519.PrivateKey
	watched watchers
}

// Options say where the data is.
type Options struct {
	// URL is a PostgreSQL one. If it is empty, the data is a SQLite file in Dir.
	URL, Dir string
	// Key signs the audit logs and protects the journals. If it is nil, the
	// database keeps one.
	Key ed25519.PrivateKey
}

// Open connects, and brings the schema up to date.
func Open(ctx context.Context, o Options) (s *Store, err error) {
	if o.URL == "" {
		s, err = openSQLite(o.Dir)
	} else {
		s, err = openPostgres(o.URL)
	}
	if err != nil {
		return nil, err
	}
	if err := s.write(ctx, func(t *tx) error { return s.prepare(t, o.Key) }); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use the database: %w", err), s.Close())
	}
	return s, nil
}

func openSQLite(dir string) (*Store, error) {
	path, err := filepath.Abs(filepath.Join(dir, "adjutant.db"))
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	var file *os.File
	if err == nil { // SQLite would let everyone read a file that it made
		file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the data folder: %w", err)
	}
	_ = file.Close() // nothing was written
	name := "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + "?_pragma=busy_timeout(5000)"
	s := new(Store)
	if s.writer, err = sql.Open("sqlite", name+"&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_txlock=immediate"); err != nil {
		return nil, err
	}
	if s.reader, err = sql.Open("sqlite", name+"&_pragma=query_only(1)"); err != nil {
		return nil, err
	}
	s.writer.SetMaxOpenConns(1)
	s.reader.SetMaxOpenConns(connections)
	s.reader.SetMaxIdleConns(connections)
	return s, nil
}

func openPostgres(address string) (*Store, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil || !strings.HasPrefix(address, "postgres") { // err may quote the password
		return nil, errors.New("the database's URL must look like postgres://USER:PASSWORD@HOST:PORT/NAME")
	}
	// An instance that hangs must not keep a run locked against its revocation.
	config.RuntimeParams["idle_in_transaction_session_timeout"] = "30s"
	db := stdlib.OpenDB(*config)
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return &Store{reader: db, writer: db, lock: " FOR NO KEY UPDATE"}, nil
}

// Close disconnects.
func (s *Store) Close() error { return errors.Join(s.reader.Close(), s.writer.Close()) }

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error {
	return s.read(ctx).scan(`SELECT value FROM settings WHERE name = 'schema'`, nil, new(string))
}

// A tx runs queries, inside a transaction or each by itself.
type tx struct {
	ctx context.Context
	db  interface {
		ExecContext(context.Context, string, ...any) (sql.Result, error)
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	}
	store *Store
}

func (s *Store) read(ctx context.Context) *tx { return &tx{ctx, s.reader, s} }

func (s *Store) write(ctx context.Context, do func(*tx) error) error {
	return s.transact(ctx, s.writer, nil, do)
}

// snapshot reads several tables as of one moment.
func (s *Store) snapshot(ctx context.Context, do func(*tx) error) error {
	options := &sql.TxOptions{ReadOnly: true}
	if s.lock != "" {
		options.Isolation = sql.LevelRepeatableRead
	}
	return s.transact(ctx, s.reader, options, do)
}

func (s *Store) transact(ctx context.Context, db *sql.DB, options *sql.TxOptions, do func(*tx) error) error {
	begun, err := db.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	defer begun.Rollback() //nolint:errcheck // after a commit it has nothing to do
	if err := do(&tx{ctx, begun, s}); err != nil {
		return err
	}
	return begun.Commit()
}

// args are a query's parameters.
type args []any

func (t *tx) exec(query string, parameters ...any) error {
	_, err := t.db.ExecContext(t.ctx, query, parameters...)
	return err
}

// each scans every row into the same targets, and calls visit after each.
func (t *tx) each(query string, parameters args, targets args, visit func() error) error {
	rows, err := t.db.QueryContext(t.ctx, query, parameters...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// scan reads one row, or fails with ErrNotFound.
func (t *tx) scan(query string, parameters args, targets ...any) error {
	found := false
	err := t.each(query, parameters, targets, func() error {
		found = true
		return nil
	})
	if err == nil && !found {
		return ErrNotFound
	}
	return err
}

// list reads one column of JSON. The result is never nil.
func list[T any](t *tx, query string, parameters ...any) ([]T, error) {
	return listWithin[T](t, math.MaxInt, query, parameters)
}

// page is list for a caller who can ask for more. It stops early if the rows are large.
func page[T any](t *tx, query string, parameters ...any) ([]T, error) {
	return listWithin[T](t, pageBytes, query, parameters)
}

func listWithin[T any](t *tx, room int, query string, parameters args) ([]T, error) {
	all, full := []T{}, errors.New("full")
	var body []byte
	err := t.each(query, parameters, args{&body}, func() error {
		all = append(all, *new(T))
		err := data.Decode(body, &all[len(all)-1])
		if room -= len(body); err == nil && room <= 0 {
			return full
		}
		return err
	})
	if errors.Is(err, full) {
		err = nil
	}
	return all, err
}

// stored is a column of JSON, to scan into.
type stored struct{ target any }

func (s stored) Scan(column any) error {
	if text, ok := column.(string); ok {
		column = []byte(text)
	}
	raw, _ := column.([]byte)
	return data.Decode(raw, s.target)
}

// encode makes a column of JSON. All that is stored came from JSON, or is plain.
func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}
