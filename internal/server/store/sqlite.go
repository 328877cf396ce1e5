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
	if err := d.writer.script(ctx, `PRAGMA busy_timeout = `+decimal(lockTimeout.Milliseconds())); err != nil {
		return nil, errors.Join(err, d.close())
	}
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
