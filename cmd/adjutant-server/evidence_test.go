package main

import (
	"bytes"
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	traces "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/adjutant/adjutant/ifc/audit"
)

func TestAnOwnersLogVerifiesOfflineAndTamperingShows(t *testing.T) {
	verifier := filepath.Join(t.TempDir(), "adjutant-verify.exe")
	built, err := exec.Command("go", "build", "-o", verifier, "../adjutant-verify").CombinedOutput()
	require.NoError(t, err, string(built))
	onBoth(t, func(t *testing.T, d *database) {
		key := filepath.Join(t.TempDir(), "key")
		require.NoError(t, audit.GenerateKey(key))
		a := d.start("--key", key).owner("a")
		assert.Equal(t, "the log is empty", a.get("/v1/audit/verify").text("problem"))
		a.service("checkout")
		agent := a.agent("deployer", "")
		a.run(agent, `Resources.update_service("checkout", replicas: 3)`, may("checkout", "update_service"))
		a.revoke(a.begin(agent, forever))
		verify := func() (string, error) {
			bundle := filepath.Join(t.TempDir(), "bundle")
			require.NoError(t, os.WriteFile(bundle, a.get("/v1/audit").body, 0o600))
			said, err := exec.Command(verifier, "--key", key+".pub", bundle).CombinedOutput()
			return string(said), err
		}
		said, err := verify()
		assert.NoError(t, err, said)
		assert.Contains(t, string(a.get("/v1/audit").body), "revoked by a")
		public, _ := os.ReadFile(key + ".pub")
		assert.Equal(t, public, a.get("/v1/audit/key").body)
		assert.Equal(t, 8, a.get("/v1/audit/verify").number("entries"))

		for _, c := range []struct{ tampering, problem string }{
			{`DELETE FROM audit WHERE seq = 8`, "cut short"},
			{`DELETE FROM audit WHERE seq = 6`, "entry 6: its link"},
			{`UPDATE audit SET line = REPLACE(line, 'allowed', 'refused') WHERE seq = 4`, "entry 4: its content was altered"},
		} {
			d.exec(c.tampering)
			assert.Contains(t, a.get("/v1/audit/verify").text("problem"), c.problem)
			_, err = verify()
			assert.Error(t, err, c.problem)
		}

		refusal, err := d.command("--listen", "127.0.0.1:0").CombinedOutput()
		assert.Error(t, err)
		assert.Contains(t, string(refusal), "signed with another key")
	})
}

func TestTheOracleFindsWhatReceiptsDoNotExplain(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start().owner("a")
		agent := a.agent("deployer", "")
		for name, c := range map[string]struct{ tampering, says string }{
			"edited":  {`UPDATE resources SET body = REPLACE(body, '"replicas":3', '"replicas":4') WHERE name = $1`, "not the one that its receipts lead to"},
			"missing": {`DELETE FROM resources WHERE name = $1`, "is missing"},
			"gap":     {`DELETE FROM receipts WHERE version = 1 AND resource = $1`, "no receipt for version 1"},
			"behind":  {`DELETE FROM receipts WHERE version = 2 AND resource = $1`, "receipts end at 1"},
			"late":    {`UPDATE receipts SET body = REPLACE(body, '"event":', '"event":99') WHERE resource = $1`, "after its grant had ended"},
			"beyond":  {`UPDATE receipts SET body = REPLACE(body, 'update_service', 'other') WHERE resource = $1`, "grant does not list other"},
		} {
			a.service(name)
			a.run(agent, `[2, 3].each { Resources.update_service("`+name+`", replicas: it) }`, may(name, "update_service"))
			assert.NotContains(t, string(a.get("/v1/oracle").body), `"resource":"`+name)
			d.exec(c.tampering, name)
			assert.Regexp(t, `"resource":"`+name+`","message":"[^"]*`+c.says, string(a.get("/v1/oracle").body))
		}
	})
}

func TestARunsSpansShareOneTraceAndHoldNoData(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var received []byte
	byTrace := map[string][]string{}
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var data traces.TracesData
		assert.NoError(t, proto.Unmarshal(body, &data))
		mu.Lock()
		defer mu.Unlock()
		received = append(received, body...)
		for _, resource := range data.ResourceSpans {
			for _, scope := range resource.ScopeSpans {
				for _, span := range scope.Spans {
					id := hex.EncodeToString(span.TraceId)
					byTrace[id] = append(byTrace[id], span.Name)
				}
			}
		}
	}))
	defer collector.Close()
	d := newSQLite(t)
	here := d.start("OTEL_EXPORTER_OTLP_ENDPOINT=" + collector.URL).owner("a")
	there := d.start("OTEL_EXPORTER_OTLP_ENDPOINT=" + collector.URL).as(here.token)
	here.service("checkout")
	run := here.begin(here.agent("deployer", ""), `Resources.update_service("checkout", key: "hunter2"); `+forever, may("checkout", "update_service"))
	there.revoke(run)
	there.ended(run)
	metrics := here.as(d.admin).until("/metrics", func(r reply) bool { return bytes.Contains(r.body, []byte("adjutant_runs_active 0")) })
	assert.Contains(t, string(metrics.body), `adjutant_runs_total{status="revoked"} 1`)
	assert.Contains(t, string(metrics.body), `adjutant_decisions_total{outcome="allowed"} 1`)
	here.stop()
	there.stop()
	assert.ElementsMatch(t, []string{"run.create", "run.execute", "policy.decision", "tool.call", "run.revoke", "run.cleanup"}, byTrace[run.text("trace_id")])
	assert.Contains(t, string(received), run.text("id"))
	for _, secret := range []string{"hunter2", "checkout", "adj_"} {
		assert.NotContains(t, string(received), secret)
	}
}
