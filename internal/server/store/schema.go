package store

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
)

const noDatabaseAdvice = "give the same --data or --database as the server has, or start the server once to make one"

// A migration takes the schema to its next version. A released one never changes.
type migration struct {
	// statements are in SQL that both databases accept.
	statements string
	// fill, if it is set, runs after them and rewrites the rows.
	fill func(*tx) error
}

// migrations[n] leads from version n to n+1. A column named body is the row as the API
// shows it, and private is the rest. The other columns are for finding the row.
var migrations = []migration{{statements: `
CREATE TABLE owners (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, body TEXT NOT NULL, audit_seq BIGINT NOT NULL, audit_hash TEXT NOT NULL);
CREATE TABLE tokens (hash TEXT PRIMARY KEY, owner TEXT NOT NULL, kind TEXT NOT NULL, expires BIGINT NOT NULL);
CREATE INDEX tokens_owner ON tokens (owner);
CREATE TABLE audit (owner TEXT NOT NULL, seq BIGINT NOT NULL, line TEXT NOT NULL, PRIMARY KEY (owner, seq));
CREATE TABLE agents (id TEXT PRIMARY KEY, owner TEXT NOT NULL, name TEXT NOT NULL, body TEXT NOT NULL, private TEXT NOT NULL, UNIQUE (owner, name));
CREATE TABLE policies (agent TEXT NOT NULL, version BIGINT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (agent, version));
CREATE TABLE workspaces (agent TEXT NOT NULL, seq BIGINT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (agent, seq));
CREATE TABLE runs (id TEXT PRIMARY KEY, owner TEXT NOT NULL, agent TEXT NOT NULL, token_hash TEXT NOT NULL UNIQUE,
	status TEXT NOT NULL, cleanup TEXT NOT NULL, instance TEXT NOT NULL, approval TEXT NOT NULL, expires BIGINT NOT NULL,
	body TEXT NOT NULL, private TEXT NOT NULL);
CREATE INDEX runs_owner ON runs (owner, id);
CREATE INDEX runs_agent ON runs (agent, id);
CREATE INDEX runs_status ON runs (status);
CREATE INDEX runs_cleanup ON runs (cleanup);
CREATE TABLE attachments (parent TEXT NOT NULL, name TEXT NOT NULL, data BYTEA NOT NULL, PRIMARY KEY (parent, name));
CREATE TABLE events (run TEXT NOT NULL, seq BIGINT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (run, seq));
CREATE TABLE approvals (id TEXT PRIMARY KEY, owner TEXT NOT NULL, run TEXT NOT NULL, status TEXT NOT NULL, digest TEXT NOT NULL,
	expires BIGINT NOT NULL, body TEXT NOT NULL);
CREATE INDEX approvals_owner ON approvals (owner, id);
CREATE INDEX approvals_run ON approvals (run);
CREATE INDEX approvals_status ON approvals (status);
CREATE TABLE resources (owner TEXT NOT NULL, name TEXT NOT NULL, actions TEXT NOT NULL, body TEXT NOT NULL, private TEXT NOT NULL, PRIMARY KEY (owner, name));
CREATE TABLE receipts (owner TEXT NOT NULL, resource TEXT NOT NULL, version BIGINT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (owner, resource, version));
CREATE TABLE instances (id TEXT PRIMARY KEY, seen BIGINT NOT NULL);
`}, {fill: fillVersion2, statements: `
ALTER TABLE runs ADD COLUMN verdict TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN created BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN ended BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN start_key TEXT;
CREATE UNIQUE INDEX runs_start_key ON runs (owner, start_key) WHERE start_key IS NOT NULL;
DROP INDEX runs_status;
DROP INDEX runs_cleanup;
CREATE INDEX runs_live ON runs (expires) WHERE status IN ('running', 'waiting');
CREATE INDEX runs_held ON runs (instance) WHERE cleanup = 'pending';
DROP INDEX approvals_status;
CREATE INDEX approvals_pending ON approvals (owner, id) WHERE status = 'pending';
CREATE TABLE past_grants (run TEXT PRIMARY KEY, owner TEXT NOT NULL, body TEXT NOT NULL);
ALTER TABLE agents ADD COLUMN used BIGINT NOT NULL DEFAULT 0;
CREATE TABLE files (agent TEXT NOT NULL, seq BIGINT NOT NULL, discards BIGINT NOT NULL, data BYTEA NOT NULL, PRIMARY KEY (agent, seq));
CREATE INDEX files_untidy ON files (agent) WHERE discards = 1;
`}}

// prepare settles the key and migrates the schema.
func (s *Store) prepare(t *tx, o Options) error {
	opening := `CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)`
	if o.URL != "" { // instances may start together, and one then waits for the whole of the other's migration
		opening = `SET LOCAL lock_timeout = 0; SELECT pg_advisory_xact_lock(4146575);` + opening
	}
	if err := t.begun.script(t.ctx, opening); err != nil {
		return err
	}
	text, err := t.setting("schema")
	if err != nil {
		return err
	}
	version, err := strconv.Atoi(cmp.Or(text, "0"))
	switch {
	case err != nil || version < 0 || version > len(migrations):
		return fmt.Errorf("it has schema version %s, and this release reads up to %d: upgrade Adjutant", text, len(migrations))
	case version == 0 && !o.Migrate:
		return errors.New("it holds none of Adjutant's tables: " + noDatabaseAdvice)
	case version < len(migrations) && !o.Migrate: // an instance of the earlier release may be using it
		return fmt.Errorf("it has schema version %d: stop every instance, and start this release's server once to migrate it", version)
	}
	if err := s.settleKey(t, o); err != nil {
		return err
	}
	for _, m := range migrations[version:] {
		err := t.begun.script(t.ctx, m.statements)
		if err == nil && m.fill != nil {
			err = m.fill(t)
		}
		if err != nil {
			return err
		}
	}
	return t.set("schema", strconv.Itoa(len(migrations)))
}

// setting returns "" for one that is not set.
func (t *tx) setting(name string) (value string, err error) {
	err = t.each(`SELECT value FROM settings WHERE name = $1`, args{name}, args{&value}, func() error { return nil })
	return value, err
}

func (t *tx) set(name, value string) error {
	return t.exec(`INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value`, name, value)
}
