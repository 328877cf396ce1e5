package store

import (
	"crypto/ed25519"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
)

// migrations[n] takes the schema from version n to n+1, in SQL that both
// databases accept. A released one never changes. A column named body is the
// row as the API shows it, and private is the rest; the others are for finding it.
var migrations = []string{`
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
`}

// prepare migrates the schema and settles the key.
func (s *Store) prepare(t *tx, key ed25519.PrivateKey) error {
	if s.lock != "" { // instances may start together
		if err := t.exec(`SELECT pg_advisory_xact_lock(4146575)`); err != nil {
			return err
		}
	}
	if err := t.exec(`CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)`); err != nil {
		return err
	}
	text, err := t.setting("schema", "0")
	if err != nil {
		return err
	}
	version, err := strconv.Atoi(text)
	if err != nil || version < 0 || version > len(migrations) {
		return fmt.Errorf("it has schema version %s, and this release reads up to %d: upgrade Adjutant", text, len(migrations))
	}
	for _, migration := range migrations[version:] {
		if err := t.exec(migration); err != nil {
			return err
		}
	}
	if err := t.exec(`UPDATE settings SET value = $1 WHERE name = 'schema'`, strconv.Itoa(len(migrations))); err != nil {
		return err
	}
	return s.settleKey(t, key)
}

func (s *Store) settleKey(t *tx, key ed25519.PrivateKey) error {
	if key == nil {
		_, fresh, err := ed25519.GenerateKey(nil)
		if err != nil {
			return err
		}
		text, err := t.setting("key", hex.EncodeToString(fresh.Seed()))
		if err != nil {
			return err
		}
		seed, _ := hex.DecodeString(text)
		if len(seed) != ed25519.SeedSize {
			return errors.New("its signing key is damaged: restore it from a backup")
		}
		key = ed25519.NewKeyFromSeed(seed)
	}
	public := hex.EncodeToString(key.Public().(ed25519.PublicKey))
	first, err := t.setting("public_key", public)
	if err == nil && first != public {
		return errors.New("its logs are signed with another key: give the same --key as at its first start, or none if it had none")
	}
	s.key = key
	return err
}

// setting reads a value, which starts as initial.
func (t *tx) setting(name, initial string) (value string, err error) {
	if err := t.exec(`INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING`, name, initial); err != nil {
		return "", err
	}
	err = t.scan(`SELECT value FROM settings WHERE name = $1`, args{name}, &value)
	return value, err
}
