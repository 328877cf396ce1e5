package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// MinConnections is one for heartbeats, one to listen on, one to read and two to write.
const MinConnections = 5

// transactionSettings are set in each transaction, since a pooler may pass on nothing that
// belongs to the connection. An instance that hangs must not keep a run locked against its revocation.
var transactionSettings = fmt.Sprintf(
	`SELECT set_config('lock_timeout', '%d', true), set_config('idle_in_transaction_session_timeout', '30s', true)`, lockTimeout.Milliseconds())

// postgres has a pool for each kind of work. Reads take no locks, so they go on while writes wait.
type postgres struct {
	readers, writers, heartbeats *pgxpool.Pool
	stopNotifying                func()
}

func openPostgres(ctx context.Context, address string, connections int, instance string, w *watchers) (_ *postgres, err error) {
	config, err := pgxpool.ParseConfig(address)
	if err != nil || !strings.HasPrefix(address, "postgres") { // err may quote the password
		return nil, errors.New("the database's URL must look like postgres://USER:PASSWORD@HOST:PORT/NAME")
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = busyPatience
	}
	pooled, err := isPooled(ctx, config.ConnConfig)
	if err != nil {
		return nil, fmt.Errorf("cannot use the database: %w", err)
	}
	if pooled { // the next transaction may be on a connection that lacks this one's prepared statements
		config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	// Only the listener wants notifications. Another connection would hoard any that a pooler passed to it.
	listening := config.ConnConfig.Copy()
	config.ConnConfig.OnNotification = func(*pgconn.PgConn, *pgconn.Notification) {}

	d, shared := new(postgres), max(connections, MinConnections)-2
	for pool, size := range map[**pgxpool.Pool]int{&d.readers: shared * 3 / 7, &d.writers: shared - shared*3/7, &d.heartbeats: 1} {
		sized := config.Copy()
		sized.MaxConns, sized.MinConns = int32(size), 0
		if *pool, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), sized); err != nil {
			return nil, err
		}
	}
	d.stopNotifying = startNotifying(listening, d.heartbeats, instance, w)
	return d, nil
}

// isPooled reports whether a pooler such as PgBouncer is in between. It gives its clients process IDs of its own.
func isPooled(ctx context.Context, config *pgx.ConnConfig) (bool, error) {
	connection, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return false, err
	}
	var pid uint32
	err = connection.QueryRow(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeSimpleProtocol).Scan(&pid)
	return pid != connection.PgConn().PID(), errors.Join(err, connection.Close(ctx))
}

func (d *postgres) close() error {
	d.stopNotifying()
	d.readers.Close()
	d.writers.Close()
	d.heartbeats.Close()
	return nil
}

func (d *postgres) share() int { return int(d.writers.Config().MaxConns) / 2 }

func (*postgres) retryable(err error) bool {
	const serializationFailure, deadlock, lockNotAvailable = "40001", "40P01", "55P03"
	// A lock timeout that fires between two waits for one row is reported as a cancellation.
	const cancelled = "57014"
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.Contains([]string{serializationFailure, deadlock, lockNotAvailable, cancelled}, failure.Code)
}

// checkRoom cannot see the database's disk. A full one shows as a write that fails.
func (*postgres) checkRoom() error { return nil }

// reclaim leaves it to autovacuum.
func (*postgres) reclaim(context.Context) error { return nil }

func (d *postgres) each(ctx context.Context, query string, parameters, targets args, visit func() error) error {
	found, err := d.readers.Query(ctx, query, parameters...)
	if err != nil {
		return err
	}
	defer found.Close()
	return visitRows(found, targets, visit)
}

func (d *postgres) begin(ctx context.Context, p purpose) (transaction, error) {
	// The locks on rows order the writes, so a query must see what the lock's last holder committed.
	pool, opening := d.writers, `BEGIN ISOLATION LEVEL READ COMMITTED`
	switch p {
	case reading:
		opening = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY`
	case beating:
		pool = d.heartbeats
	}
	connection, err := pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	t := &pipeline{connection: connection}
	t.queued.Queue(opening)
	t.queued.Queue(transactionSettings)
	return t, nil
}

// A pipeline is a transaction that sends its statements with its next query, which saves their round trips.
type pipeline struct {
	connection *pgxpool.Conn
	queued     pgx.Batch
}

func (t *pipeline) send(ctx context.Context) error {
	batch := t.queued
	t.queued = pgx.Batch{}
	return t.connection.SendBatch(ctx, &batch).Close()
}

func (t *pipeline) exec(_ context.Context, query string, parameters args) error {
	t.queued.Queue(query, parameters...)
	return nil
}

func (t *pipeline) each(ctx context.Context, query string, parameters, targets args, visit func() error) error {
	var visited error
	t.queued.Queue(query, parameters...).Query(func(found pgx.Rows) error {
		visited = visitRows(found, targets, visit)
		return nil // an error here would have pgx drop the batch's prepared statements
	})
	if err := t.send(ctx); err != nil {
		return err
	}
	return visited
}

func (t *pipeline) script(ctx context.Context, statements string) error {
	if err := t.send(ctx); err != nil {
		return err
	}
	return t.connection.Conn().PgConn().Exec(ctx, statements).Close()
}

func (t *pipeline) commit(ctx context.Context) error {
	t.queued.Queue(`COMMIT`)
	return t.send(ctx)
}

func (t *pipeline) end() {
	defer t.connection.Release() // which closes a connection that is still in a transaction
	if raw := t.connection.Conn().PgConn(); raw.TxStatus() != 'I' {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = raw.Exec(ctx, `ROLLBACK`).Close()
	}
}
