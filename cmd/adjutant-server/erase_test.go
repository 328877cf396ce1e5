package main

import (
	"bytes"
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnAgentAResourceAndAnOwnerCanBeRemoved(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start().owner("a")
		admin, b := a.as(d.admin), a.owner("b")
		b.service("checkout")
		a.service("checkout")
		agent := a.agent("deployer", "")
		run := a.begin(agent, `File.write("f", "x"); Resources.update_service("checkout", replicas: 2); `+forever, may("checkout", "update_service"))
		a.want(409, "DELETE", "/v1/agents/"+agent, nil)
		a.revoke(run)
		for _, path := range []string{"/v1/agents/" + agent, "/v1/resources/checkout"} {
			a.want(204, "DELETE", path, nil)
			a.want(404, "GET", path, nil)
			a.want(404, "DELETE", path, nil)
		}
		assert.Equal(t, "revoked", a.get("/v1/runs/"+run.text("id")).text("status"))
		assert.Equal(t, 2, strings.Count(string(a.get("/v1/audit").body), "was removed"))
		a.evidenceHolds()
		assert.Zero(t, d.count(`SELECT (SELECT COUNT(*) FROM files) + (SELECT COUNT(*) FROM policies)`))

		a.service("checkout")
		running := a.begin(a.agent("deployer", ""), `File.write("f", "x"); `+forever)
		a.run(a.agent("asker", askingPolicy), `Resources.update_service("checkout")`, may("checkout", "update_service"))
		admin.want(409, "DELETE", "/v1/owners/admin", nil)
		admin.want(204, "DELETE", "/v1/owners/a", nil)
		assert.False(t, alive(running.number("worker.pid")))
		a.want(401, "GET", "/v1/agents", nil)
		for table, left := range map[string]int{
			"owners": 2, "tokens": 2, "audit": 2, "resources": 1, "receipts": 1,
			"agents": 0, "policies": 0, "files": 0, "runs": 0, "events": 0, "attachments": 0, "approvals": 0, "past_grants": 0,
		} {
			assert.Equal(t, left, d.count(`SELECT COUNT(*) FROM `+table), table)
		}
		assert.Contains(t, string(admin.get("/v1/audit").body), "the owner a (")
		b.evidenceHolds()
	})
}

func TestRetentionErasesRunsAndFilesAndKeepsTheEvidence(t *testing.T) {
	sequential(t)
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start().owner("a")
		a.service("checkout")
		agent := a.agent("deployer", lax)
		old := a.run(agent, `kept = File.write("f", "x" * 900_000); Resources.update_service("checkout", replicas: 2); puts "confidential" * 50_000`, may("checkout", "update_service"))
		require.Equal(t, "ok", old.text("status"))
		waiting := a.run(a.agent("asker", askingPolicy), `Resources.update_service("checkout")`, may("checkout", "update_service"))
		a.stop()
		require.Equal(t, d.url == "", d.holds("confidential"))

		a = d.start("--retention", "1s", "--lease", "1s").as(a.token)
		d.eventually("the run and the files go", func() bool {
			return d.count(`SELECT (SELECT COUNT(*) FROM files) + (SELECT COUNT(*) FROM runs)`) == 1 && !d.holds("confidential")
		})
		a.want(404, "GET", "/v1/runs/"+old.text("id"), nil)
		assert.Equal(t, "waiting", a.get("/v1/runs/"+waiting.text("id")).text("status"))
		assert.Zero(t, d.count(`SELECT COUNT(*) FROM attachments WHERE parent LIKE 'agt%'`))
		a.evidenceHolds()
		if d.url == "" {
			d.eventually("the file shrinks", func() bool {
				info, err := os.Stat(filepath.Join(d.dir, "adjutant.db"))
				return err == nil && info.Size() < 500_000
			})
		}
		d.exec(`UPDATE receipts SET body = REPLACE(body, 'update_service', 'other')`)
		assert.Contains(t, string(a.get("/v1/oracle").body), "grant does not list other", "the oracle still checks an erased run's grant")
	})
}

func TestFilesAreEncryptedAndRemovedOnesLeaveTheDisk(t *testing.T) {
	sequential(t)
	t.Parallel()
	d := newSQLite(t)
	a := d.start("--lease", "3s").owner("a")
	agent, secret := a.agent("keeper", lax), bytes.Repeat([]byte("hunter"), 10_000)
	file := "/v1/agents/" + agent + "/file?path="
	a.want(204, "PUT", file+"kept", []byte("kept"))
	for _, remove := range []func(){
		func() { a.want(204, "DELETE", file+"private-name", nil) },
		func() { require.Equal(t, "ok", a.run(agent, `File.delete("private" + "-name")`).text("status")) },
		func() { a.want(204, "PUT", file+"private-name", []byte("short")) },
	} {
		a.want(204, "PUT", file+"private-name", secret)
		assert.False(t, d.holds("hunterhunter") || d.holds(base64.StdEncoding.EncodeToString(secret[:12])))
		sealed := string(d.rows(`SELECT data FROM files ORDER BY LENGTH(data) DESC LIMIT 1`)[0][0].([]byte)[40_000:40_016])
		remove()
		d.eventually("its ciphertext is overwritten", func() bool { return d.count(`SELECT SUM(LENGTH(data)) FROM files`) < 5000 && !d.holds(sealed) })
	}
	assert.Equal(t, "kept", string(a.get(file+"kept").body))
	a.want(404, "DELETE", file+"missing", nil)

	d.exec(`UPDATE files SET seq = seq + 1000`)
	assert.Contains(t, a.want(409, "GET", file+"kept", nil).text("error.message"), "altered")
}

func TestABackupRestoresWithItsKey(t *testing.T) {
	sequential(t)
	onBoth(t, func(t *testing.T, d *database) {
		assert.Contains(t, d.refuses("token", "a"), "start the server once")
		left, err := os.ReadDir(d.dir)
		require.NoError(t, err)
		require.Empty(t, left)

		a := d.start().owner("a")
		a.service("checkout")
		agent := a.agent("keeper", "")
		a.run(agent, `total = 42; File.write("notes", "kept"); Resources.update_service("checkout", replicas: 2)`, may("checkout", "update_service"))
		restored := d.restoredCopy(t)

		assert.Contains(t, restored.refuses("--listen", "127.0.0.1:0"), "server.key is missing")
		key, err := os.ReadFile(filepath.Join(d.dir, "server.key"))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(restored.dir, "server.key"), key, 0o600))
		a = restored.start().as(a.token)
		assert.Equal(t, []any{42.0, "kept"}, a.run(agent, `[total, File.read("notes")]`).at("result.value"))
		assert.Equal(t, 2, a.get("/v1/resources/checkout").number("document.replicas"))
		a.evidenceHolds()
	})
}
