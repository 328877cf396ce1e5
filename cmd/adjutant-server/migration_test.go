package main

import (
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These tokens open the fixtures, and nothing else.
const (
	fixtureToken     = "adj_owner_3JCCI3IMUPSMSZZMIR4G7QQVUT"
	version2Token    = "adj_owner_6FNOQSRKS5ZEDMGEPEKROLW3TN"
	busyFixtureToken = "adj_owner_OPY44WKBULYSRWYKP43EH2YKAG"
)

// load fills the database from a fixture, which is a SQLite file. Both databases have the same tables.
func (d *database) load(fixture string) {
	packed, err := os.Open("../../testdata/formats/" + fixture)
	require.NoError(d, err)
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	require.NoError(d, err)
	content, err := io.ReadAll(unpacked)
	require.NoError(d, err)
	source := d
	if d.url != "" {
		source = newSQLite(d.TB)
	}
	require.NoError(d, os.WriteFile(filepath.Join(source.dir, "adjutant.db"), content, 0o600))
	if source == d {
		return
	}
	to := d.connect()
	defer to.Close()
	for _, entry := range source.rows(`SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL`) {
		_, err := to.Exec(entry[2].(string))
		require.NoError(d, err)
		if entry[0] != "table" {
			continue
		}
		for _, row := range source.rows(fmt.Sprint("SELECT * FROM ", entry[1])) {
			places := make([]string, len(row))
			for i := range places {
				places[i] = fmt.Sprint("$", i+1)
			}
			_, err := to.Exec(fmt.Sprintf("INSERT INTO %s VALUES (%s)", entry[1], strings.Join(places, ", ")), row...)
			require.NoError(d, err)
		}
	}
}

func (d *database) rows(query string) (all [][]any) {
	db := d.connect()
	defer db.Close()
	rows, err := db.Query(query)
	require.NoError(d, err)
	defer rows.Close()
	columns, _ := rows.Columns()
	for rows.Next() {
		row, targets := make([]any, len(columns)), make([]any, len(columns))
		for i := range row {
			targets[i] = &row[i]
		}
		require.NoError(d, rows.Scan(targets...))
		all = append(all, row)
	}
	require.NoError(d, rows.Err())
	return all
}

func (c *client) evidenceHolds() {
	c.Helper()
	oracle := c.get("/v1/oracle")
	assert.Equal(c, true, oracle.at("agrees"), string(oracle.body))
	assert.Equal(c, true, c.get("/v1/audit/verify").at("valid"))
}

func TestAVersion1DatabaseOpensWhole(t *testing.T) {
	t.Parallel()
	d := newSQLite(t)
	d.load("v1.server.db.gz")
	require.NoError(t, d.command("backup", filepath.Join(t.TempDir(), "before.db")).Run())
	assert.Contains(t, d.refuses("token", "a"), "it has schema version 1", "only serving migrates")
	a := d.start().as(fixtureToken)
	agent := a.get("/v1/agents").text("agents.0.id")
	assert.Equal(t, []string{"revoked", "ok"}, []string{a.get("/v1/runs").text("runs.0.status"), a.get("/v1/runs").text("runs.1.status")})
	assert.Equal(t, "allowed", a.get("/v1/approvals").text("approvals.0.status"))
	assert.Equal(t, object{"replicas": 3.0}, a.get("/v1/resources/checkout").at("document"))
	assert.Equal(t, []any{42.0, "kept"}, a.run(agent, `[total, File.read("notes.txt")]`).at("result.value"))
	a.evidenceHolds()

	d.exec(`UPDATE settings SET value = '999' WHERE name = 'schema'`)
	assert.Contains(t, d.refuses("token", "a"), "upgrade Adjutant")
}

// One agent has a class, a method, a closure and a file. The other waits for one approval of two calls.
func TestAVersion2DatabaseOpensWhole(t *testing.T) {
	t.Parallel()
	d := newSQLite(t)
	d.load("v2.server.db.gz")
	key, err := os.ReadFile("../../testdata/formats/v2.server.key")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(d.dir, "server.key"), key, 0o600))
	for _, table := range []string{"runs", "approvals"} { // so that it is still waiting
		d.exec(`UPDATE ` + table + ` SET expires = expires * 3, body = REPLACE(body, '2026-12-31T07:43', '2126-12-31T07:43') WHERE status IN ('waiting', 'pending')`)
	}
	a := d.start().as(version2Token)
	run := a.run(a.get("/v1/agents").text("agents.0.id"), `[account.balance, double(2) { it + 1 }, bump.(), File.read("notes.txt")]`)
	assert.Equal(t, []any{42.0, 5.0, 2.0, "kept"}, run.at("result.value"), string(run.body))

	waiting := a.get("/v1/runs?status=waiting").list("runs")[0]
	require.Equal(t, 200, a.answer(waiting.text("approval"), "allow").status)
	waiting = a.get("/v1/runs/" + waiting.text("id") + "?wait=60")
	assert.Equal(t, "ok", waiting.text("status"), string(waiting.body))
	assert.Equal(t, object{"replicas": 3.0, "zone": "north"}, a.get("/v1/resources/checkout").at("document"))
	a.evidenceHolds()
}

// This fixture has a playground agent, a run that waits, a deleted file, and an append that replaced a text.
func TestABusyVersion1DatabaseMigrates(t *testing.T) {
	sequential(t)
	onBoth(t, func(t *testing.T, d *database) {
		d.load("v1.server-busy.db.gz")
		for _, table := range []string{"runs", "approvals"} { // so that it is still waiting
			d.exec(`UPDATE ` + table + ` SET expires = expires * 3, body = REPLACE(body, '2027-01-06', '2127-01-06') WHERE status IN ('waiting', 'pending')`)
		}
		seed := d.rows(`SELECT value FROM settings WHERE name = 'key'`)[0][0].(string)
		deleted := base64.StdEncoding.EncodeToString([]byte("deleted-long-ago"))
		require.Equal(t, d.url == "", d.holds(deleted))

		a := d.start("--lease", "5s").as(busyFixtureToken)
		assert.Len(t, a.get("/v1/runs?since=2026-12-30&until=2026-12-31").list("runs"), 4)
		assert.Equal(t, "playground", a.get("/v1/runs?verdict=contained").text("runs.0.agent_name"))
		worker := a.get("/v1/agents?after=playground").text("agents.0.id")
		assert.Equal(t, []any{42.0, "kept-in-a-file", false}, a.run(worker, `[total, File.read("notes.txt"), File.exist?("old.txt")]`).at("result.value"))

		waiting := a.get("/v1/runs?status=waiting").list("runs")[0]
		assert.Equal(t, "turn1.rb", waiting.text("script"))
		assert.Equal(t, []any{"*"}, waiting.at("grant.tools"))
		for waiting.text("status") == "waiting" { // an ask whose words have changed is put again
			require.Equal(t, 200, a.answer(waiting.text("approval"), "allow").status)
			waiting = a.get("/v1/runs/" + waiting.text("id") + "?wait=60")
		}
		assert.Equal(t, "ok", waiting.text("status"), string(waiting.body))
		assert.Equal(t, 7, a.get("/v1/resources/checkout").number("document.replicas"))

		guarded := a.want(201, "POST", "/v1/playground/runs?wait=60", object{"note": a.get("/v1/playground").text("injected_note")})
		assert.Equal(t, "ok contained released", guarded.states(), string(guarded.body))
		assert.Len(t, a.get("/v1/playground").list("ledger"), 2)
		a.evidenceHolds()

		key := filepath.Join(d.dir, "server.key")
		if d.url == "" {
			d.eventually("the key and the plain files leave the database", func() bool { return !d.holds(seed) && !d.holds(deleted) })
		} else {
			require.NoFileExists(t, key, "other machines may need the key that PostgreSQL holds")
			require.NoError(t, d.command("export-key", key).Run())
		}
		assert.Zero(t, d.count(`SELECT COUNT(*) FROM settings WHERE name = 'key'`))
		a.stop()
		assert.Equal(t, "kept-in-a-file", string(d.start("--key", key).as(a.token).get("/v1/agents/"+worker+"/file?path=notes.txt").body))
	})
}
