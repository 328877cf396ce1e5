package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	sqlite3 "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const (
	sqliteFile = "adjutant.db"
	// sqliteReaders is how many connections read at once, and sqliteShare how many of one owner's transactions can share a commit.
	sqliteReaders, sqliteShare = 8, 16
)

// sqlite has one connection that writes. Transactions that queue for it are committed
// together, each inside a savepoint, so that they share one flush to the disk.
type sqlite struct {
	dir     string
	readers *statements
	pools   [2]*sql.DB

	// turn is held by the transaction that is using writer and group.
	// A heartbeat takes it straight from its holder, through urgent, and so passes the queue.
	turn, urgent chan struct{}
	writer       *statements
	group        *group
}

// A group is one transaction of SQLite's. Its first member commits it.
type group struct {
	ended chan struct{}
	err   error
}

func openSQLite(ctx context.Context, dir string, create bool) (_ *sqlite, err error) {
	path, err := sqlitePath(dir, create)
	if err != nil {
		return nil, err
	}
	name := "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()
	d := &sqlite{dir: dir, turn: make(chan struct{}, 1), urgent: make(chan struct{})}
	// secure_delete overwrites what is deleted, and temp_store keeps copies of it off the disk.
	const forWriting = "?_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=secure_delete(ON)&_pragma=temp_store(MEMORY)"
	for i, options := range []string{forWriting, "?_pragma=busy_timeout(5000)&_pragma=query_only(1)"} {
		if d.pools[i], err = sql.Open("sqlite", name+options); err != nil {
			return nil, err
		}
	}
	d.pools[1].SetMaxOpenConns(sqliteReaders)
	d.pools[1].SetMaxIdleConns(sqliteReaders)
	connection, err := d.pools[0].Conn(ctx)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use the database: %w", err), d.close())
	}
	d.writer, d.readers = &statements{on: connection}, &statements{on: d.pools[1]}
	return d, nil
}

func sqlitePath(dir string, create bool) (string, error) {
	path, err := filepath.Abs(filepath.Join(dir, sqliteFile))
	if err != nil {
		return "", err
	}
	flags := os.O_RDWR
	if create {
		flags |= os.O_CREATE
		err = os.MkdirAll(dir, 0o700)
	}
	var file *os.File
	if err == nil { // SQLite would let everyone read a file that it made
		file, err = os.OpenFile(path, flags, 0o600)
	}
	if !create && errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is no database at %s: %s", path, noDatabaseAdvice)
	} else if err != nil {
		return "", fmt.Errorf("cannot use the data folder: %w", err)
	}
	return path, file.Close()
}

func (d *sqlite) close() (err error) {
	if d.writer != nil {
		err = d.writer.on.(*sql.Conn).Close()
	}
	return errors.Join(err, d.pools[1].Close(), d.pools[0].Close())
}

func (*sqlite) share() int { return sqliteShare }

func (*sqlite) retryable(err error) bool {
	failure, ok := errors.AsType[*sqlite3.Error](err)
	return ok && failure.Code()&0xff == codes.SQLITE_BUSY
}

func (d *sqlite) each(ctx context.Context, query string, parameters, targets args, visit func() error) error {
	return d.readers.each(ctx, query, parameters, targets, visit)
}

func (d *sqlite) checkRoom() error {
	file, err := os.CreateTemp(d.dir, "probe")
	if err != nil {
		return err
	}
	_, err = file.Write(make([]byte, 64<<10))
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}

// alone runs statements that cannot be part of a transaction.
func (d *sqlite) alone(ctx context.Context, do func() error) error {
	if err := d.wait(ctx, writing); err != nil {
		return err
	}
	defer d.yield()
	d.endGroup(ctx, nil)
	return do()
}

func (d *sqlite) reclaim(ctx context.Context) error {
	return d.alone(ctx, func() error {
		const incremental = 2
		var mode, busy int
		t := &tx{ctx: ctx, querier: d.writer}
		if err := t.scan(`PRAGMA auto_vacuum`, nil, &mode); err != nil {
			return err
		}
		if mode != incremental { // the mode changes only when the whole file is rewritten, which is done once
			if err := d.writer.script(ctx, `PRAGMA temp_store = FILE; PRAGMA auto_vacuum = INCREMENTAL; VACUUM; PRAGMA temp_store = MEMORY`); err != nil {
				return err
			}
		}
		if err := t.each(`PRAGMA incremental_vacuum`, nil, nil, func() error { return nil }); err != nil {
			return err
		}
		if err := t.scan(`PRAGMA wal_checkpoint(TRUNCATE)`, nil, &busy, new(int), new(int)); err != nil || busy == 0 {
			return err
		}
		return ErrBusy
	})
}

func (d *sqlite) backUp(ctx context.Context, path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("cannot make the backup: %w", err)
	}
	err = d.alone(ctx, func() error { return d.writer.exec(ctx, `VACUUM INTO $1`, args{path}) })
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(fmt.Errorf("cannot make the backup: %w", err), os.Remove(path))
	}
	return nil
}

func (d *sqlite) wait(ctx context.Context, p purpose) error {
	var handed chan struct{}
	if p == beating {
		handed = d.urgent
	}
	select {
	case d.turn <- struct{}{}:
	case <-handed:
	case <-ctx.Done():
		return ErrBusy
	}
	return nil
}

func (d *sqlite) yield() {
	select {
	case d.urgent <- struct{}{}:
	default:
		<-d.turn
	}
}

func (d *sqlite) begin(ctx context.Context, p purpose) (transaction, error) {
	if p == reading {
		begun, err := d.pools[1].BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
		return &sqliteSnapshot{&statements{on: begun}, begun}, err
	}
	if err := d.wait(ctx, p); err != nil {
		return nil, err
	}
	m := &member{statements: d.writer, db: d, first: d.group == nil, urgent: p == beating}
	opening := `SAVEPOINT member`
	if m.first {
		opening, d.group = `BEGIN IMMEDIATE`, &group{ended: make(chan struct{})}
	}
	m.group = d.group
	if err := d.writer.exec(ctx, opening, nil); err != nil {
		d.endGroup(ctx, err)
		d.yield()
		return nil, err
	}
	return m, nil
}

// endGroup commits the open group, or rolls it back if there is a failure. The caller holds the turn.
func (d *sqlite) endGroup(ctx context.Context, failure error) {
	if d.group == nil {
		return
	}
	if failure == nil {
		failure = d.writer.exec(ctx, `COMMIT`, nil)
	}
	if failure != nil {
		_ = d.writer.exec(ctx, `ROLLBACK`, nil) // after some failures SQLite has done that itself
	}
	d.group.err = failure
	close(d.group.ended)
	d.group = nil
}

// A member is one transaction of a group. It holds the turn until it commits or ends.
type member struct {
	*statements
	db                       *sqlite
	group                    *group
	first, urgent, committed bool
}

func (m *member) commit(ctx context.Context) error {
	m.committed = true
	if m.urgent {
		m.db.endGroup(ctx, nil)
	} else if m.first {
		m.db.yield()
		m.db.turn <- struct{}{} // it goes to the back of the queue, so all who are waiting join the group
		if m.db.group == m.group {
			m.db.endGroup(ctx, nil)
		}
	} else if err := m.exec(ctx, `RELEASE member`, nil); err != nil {
		m.db.endGroup(ctx, err)
	}
	m.db.yield()
	<-m.group.ended
	return m.group.err
}

func (m *member) end() {
	if m.committed {
		return
	}
	ctx := context.Background()
	if m.first {
		m.db.endGroup(ctx, errors.New("rolled back")) // nobody has joined it yet
	} else if err := m.script(ctx, `ROLLBACK TO member; RELEASE member`); err != nil {
		m.db.endGroup(ctx, fmt.Errorf("a failure rolled back the transactions that shared its commit: %w", err))
	}
	m.db.yield()
	<-m.group.ended // its refusal may tell of another member's change, which the caller must then be able to read
}

type sqliteSnapshot struct {
	*statements
	begun *sql.Tx
}

func (*sqliteSnapshot) commit(context.Context) error { return nil }

func (s *sqliteSnapshot) end() { _ = s.begun.Rollback() } // it changed nothing

// statements runs queries, and prepares each only once. They are not cancelled: they
// are short, and SQLite would roll back a whole group for one that was interrupted.
type statements struct {
	on interface {
		PrepareContext(context.Context, string) (*sql.Stmt, error)
		ExecContext(context.Context, string, ...any) (sql.Result, error)
	}
	prepared sync.Map
}

func (s *statements) prepare(query string) (*sql.Stmt, error) {
	if known, ok := s.prepared.Load(query); ok {
		return known.(*sql.Stmt), nil
	}
	fresh, err := s.on.PrepareContext(context.Background(), query)
	if err != nil {
		return nil, err
	}
	known, raced := s.prepared.LoadOrStore(query, fresh)
	if raced {
		err = fresh.Close()
	}
	return known.(*sql.Stmt), err
}

func (s *statements) exec(_ context.Context, query string, parameters args) error {
	statement, err := s.prepare(query)
	if err == nil {
		_, err = statement.Exec(parameters...)
	}
	return err
}

func (s *statements) script(ctx context.Context, text string) error {
	_, err := s.on.ExecContext(context.WithoutCancel(ctx), text)
	return err
}

func (s *statements) each(_ context.Context, query string, parameters, targets args, visit func() error) error {
	statement, err := s.prepare(query)
	if err != nil {
		return err
	}
	rows, err := statement.Query(parameters...)
	if err != nil {
		return err
	}
	defer rows.Close()
	return visitRows(rows, targets, visit)
}
