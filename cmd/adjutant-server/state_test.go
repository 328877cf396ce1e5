package main

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/internal/testkit/footprint"
)

// These tokens open the fixtures v1.server-state, and nothing else.
const (
	sqliteStateToken   = "adj_owner_Z4UMQ3JQVZG6Y4DQDF7DZL5E2S"
	postgresStateToken = "adj_owner_3FIWUM4IDKEYIFBR3BBIEG2FB3"
)

const otherPolicy = `{"grants": {"read": ["/workspace/notes.txt"]}}`

func TestANewPolicyKeepsAnAgentsVariablesAndLabels(t *testing.T) {
	t.Parallel()
	a := newSQLite(t).start().owner("ann")
	agent := a.agent("keeper", "")
	a.service("checkout")
	a.run(agent, `def twice(n) = 2 * n; service = Resources.read_service("checkout"); File.write("a.txt", "x"); nil`, may("checkout", "read_service"))
	a.want(201, "POST", "/v1/agents/"+agent+"/policies", object{"policy": otherPolicy})
	run := a.run(agent, `twice(service["document"]["replicas"])`)
	assert.Equal(t, 2, run.number("result.value"), string(run.body))
	assert.Equal(t, "resources/checkout", run.text("result.labels.0.origin"))
	assert.Equal(t, "rejected", a.run(agent, `File.read("a.txt")`).text("status"))
}

func TestVariablesThatCannotBeKeptAreReported(t *testing.T) {
	t.Parallel()
	a := newSQLite(t).start().owner("ann")
	agent := a.agent("hoarder", "")
	a.run(agent, `n = 5`)
	run := a.run(agent, `n += 1; big = "x" * (33 << 20); n`)
	assert.Equal(t, []string{"limit", "state-limit"}, []string{run.text("status"), run.text("result.error.code")})
	assert.Contains(t, run.text("result.error.hint"), "as they were")
	assert.Equal(t, 6, a.run(agent, `n += 1`).number("result.value"))
}

// loadDump fills PostgreSQL from what pg_dump wrote, into the test's own schema.
func (d *database) loadDump(fixture string) {
	packed, err := os.Open("../../testdata/formats/" + fixture)
	require.NoError(d, err)
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	require.NoError(d, err)
	dump, err := io.ReadAll(unpacked)
	require.NoError(d, err)
	d.exec(regexp.MustCompile(`(?m)^\\.*|^SELECT pg_catalog.*|\bpublic\.`).ReplaceAllString(string(dump), ""))
}

// The first release's server wrote these on each database. One agent has a class, a closure, a
// turn that timed out and a value made from a secret. The other waits for an approval.
func TestVersion1AgentsKeepTheirState(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		token := sqliteStateToken
		if d.url == "" {
			d.load("v1.server-state.db.gz")
		} else {
			token = postgresStateToken
			d.loadDump("v1.server-state.sql.gz")
		}
		for table, day := range map[string]string{"runs": "2027-01-06", "approvals": "2026-12-31"} { // so that it is still waiting
			d.exec(fmt.Sprintf(`UPDATE %s SET expires = expires * 3, body = REPLACE(body, '%s', '2127-01-06') WHERE status IN ('waiting', 'pending')`, table, day))
		}
		a := d.start().as(token)
		keeper := a.get("/v1/agents").text("agents.0.id")
		if d.url != "" { // the journal is then replayed under the policy that it had
			a.want(201, "POST", "/v1/agents/"+keeper+"/policies", object{"policy": otherPolicy})
		}
		run := a.run(keeper, `[account.balance, double(2), bump.(), spins > 0, File.read("notes.txt")]`)
		assert.Equal(t, []any{42.0, 4.0, 2.0, true, "kept"}, run.at("result.value"), string(run.body))
		run = a.run(keeper, `puts token`)
		assert.Equal(t, "rejected", run.text("status"))
		assert.NotContains(t, string(run.body), "HUNTER2")

		waiting := a.get("/v1/runs?status=waiting").list("runs")[0]
		for waiting.text("status") == "waiting" { // an ask whose words have changed is put again
			require.Equal(t, 200, a.answer(waiting.text("approval"), "allow").status)
			waiting = a.get("/v1/runs/" + waiting.text("id") + "?wait=60")
		}
		assert.Equal(t, "ok", waiting.text("status"), string(waiting.body))
		assert.Equal(t, 7, a.get("/v1/resources/checkout").number("document.replicas"))
		assert.Equal(t, 7, a.run(waiting.text("agent"), "wanted(now)").number("result.value"))
		a.evidenceHolds()
	})
}

// BenchmarkRunOfASteadyAgent times a run that reads 100 KB and replaces the agent's variables,
// after so many earlier ones. Give -benchtime=20x, so that the count stays near that.
func BenchmarkRunOfASteadyAgent(b *testing.B) {
	for _, earlier := range []int{10, 1000} {
		b.Run(fmt.Sprint("after ", earlier), func(b *testing.B) {
			d := newSQLite(b)
			server := d.start()
			a := server.owner("ann")
			agent := a.agent("steady", "")
			a.run(agent, `File.write("big.txt", "x" * 100_000)`)
			var last reply
			run := func(i int) {
				last = a.run(agent, fmt.Sprintf(`def total(rows) = rows.sum { _1[:n] } + %d
					rows = (1..200).map { {n: _1, name: "row #{_1}"} }; total(rows) + File.read("big.txt").size`, i))
				require.Equal(b, "ok", last.text("status"), string(last.body))
			}
			for i := range earlier {
				run(i)
			}
			report := footprint.Watch(b, server.process.Process.Pid, last.number("worker.pid"))
			for i := earlier; b.Loop(); i++ {
				run(i)
			}
			report()
			b.ReportMetric(float64(d.count(`SELECT LENGTH(data) FROM attachments WHERE name = 'state'`)), "B-state/op")
		})
	}
}
