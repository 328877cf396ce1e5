package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// askingPolicy asks at every change of a resource.
const askingPolicy = `action_rules: [{id: changes, tag: ModifiesData, action: Ask}, {action: Allow}]`

func (c *client) answer(approval, answer string) reply {
	c.Helper()
	return c.do("POST", "/v1/approvals/"+approval, object{"answer": answer})
}

func TestAWaitOutlastsAnAnsweredApproval(t *testing.T) {
	t.Parallel()
	a := newSQLite(t).start("--max-runs", "1").owner("a")
	a.service("checkout")
	run := a.run(a.agent("deployer", askingPolicy), `Resources.update_service("checkout", replicas: 2); nil`, may("checkout", "update_service"))
	require.Equal(t, "waiting", run.text("status"))

	// Another run takes the only place, so that the first cannot go on at its answer.
	runs := "/v1/agents/" + a.agent("sleeper", askingPolicy) + "/runs"
	require.Eventually(t, func() bool { return a.do("POST", runs, object{"code": "sleep 2"}).status == 201 }, patience, 10*time.Millisecond)
	require.Equal(t, 200, a.answer(run.text("approval"), "allow").status)
	assert.Equal(t, "ok", a.get("/v1/runs/"+run.text("id")+"?wait=60").text("status"))
}

func TestApprovalsSurviveARestartAndCoverOnlyWhatTheyShow(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start().owner("a")
		a.service("checkout")
		run := a.run(a.agent("deployer", askingPolicy), `puts "once"
			[2, 2, 3].each { |n| (Resources.update_service("checkout", replicas: n)["version"] + 1) rescue puts $!.class }`, may("checkout", "update_service"))
		assert.Equal(t, "waiting clean verified", run.states())
		assert.False(t, alive(run.number("worker.pid")), "a waiting run holds no worker")
		assert.Equal(t, 401, a.as(run.text("token")).answer(run.text("approval"), "allow").status, "a run cannot answer its own ask")

		for i, answer := range []string{"allow", "deny", "allow"} {
			a.kill()
			a = d.start().as(a.token)
			queue := a.get("/v1/approvals?status=pending").list("approvals")
			require.Len(t, queue, 1)
			assert.Equal(t, []int{2, 2, 3}[i], queue[0].number("arguments.replicas"))
			assert.Equal(t, "a", a.answer(queue[0].text("id"), answer).text("answered_by"))
			assert.Equal(t, 409, a.answer(queue[0].text("id"), "allow").status)
			a.until("/v1/runs/"+run.text("id"), func(r reply) bool { return r.text("status") != "running" && r.text("approval") != queue[0].text("id") })
		}
		run = a.ended(run)
		assert.Equal(t, "ok contained released", run.states())
		assert.Equal(t, "once\nRiskFlowRejectedError\n", run.text("result.stdout"))
		assert.Equal(t, 2, a.get("/v1/resources/checkout").number("version"))
	})
}

func TestAnApprovalOverHTTPIsBoundToItsCall(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start().owner("a")
		a.service("checkout")
		run, token := a.lend(a.agent("deployer", askingPolicy), may("checkout", "update_service"))
		scale := func(n int) reply { return token.call("checkout", "update_service", object{"replicas": n}) }
		approval := scale(2).text("approval")
		assert.Equal(t, approval, scale(2).text("approval"))
		assert.Equal(t, 200, a.answer(approval, "allow").status)
		other := scale(200)
		assert.Equal(t, 202, other.status, "other arguments are another call")
		assert.Equal(t, 1, scale(2).number("version"))
		assert.Equal(t, 202, scale(2).status, "the answer is used up")
		assert.Equal(t, "approved", a.get("/v1/runs/"+run.text("id")).text("verdict"))

		a.want(200, "POST", "/v1/runs/"+run.text("id")+"/revoke", nil)
		assert.Equal(t, "expired", a.get("/v1/approvals/"+other.text("approval")).text("status"))
		assert.Equal(t, 409, a.answer(other.text("approval"), "allow").status)
	})
}

func TestAnApprovalExpiresAndShowsNoSecret(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start("--approval-expiry", "200ms").owner("a")
		agent := a.agent("copier", "")
		a.want(204, "PUT", "/v1/agents/"+agent+"/file?path=.env", []byte("hunter2"))
		run := a.ended(a.run(agent, `File.write("copy", File.read(".env"))`))
		assert.Equal(t, "rejected contained released", run.states())
		assert.Equal(t, "(the approval expired)", run.text("result.decisions.1.answered_by"))
		queue := a.get("/v1/approvals")
		assert.Equal(t, "expired", queue.text("approvals.0.status"))
		assert.NotContains(t, string(queue.body), "hunter2")
		a.want(404, "GET", "/v1/agents/"+agent+"/file?path=copy", nil)
	})
}
