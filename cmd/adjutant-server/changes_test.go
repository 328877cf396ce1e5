package main

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (c *client) events(run reply, kind string) (found []reply) {
	c.Helper()
	for _, e := range c.get("/v1/runs/" + run.text("id") + "/events?limit=1000").list("events") {
		if e.text("type") == kind {
			found = append(found, e)
		}
	}
	return found
}

func TestNoChangeLosesData(t *testing.T) {
	sequential(t)
	t.Parallel()
	a := newSQLite(t).start().owner("a")
	const put = `{"document": {"items": "precious", "price": 10.0}, "actions": {"add": "append", "patch": "merge"}}`
	a.want(200, "PUT", "/v1/resources/shop", []byte(put), "If-None-Match", "*")
	assert.Contains(t, a.want(409, "PUT", "/v1/resources/shop", []byte(put), "If-None-Match", "*").text("error.message"), "already a resource named shop")

	agent, grant := a.agent("editor", ""), may("shop", "add", "patch")
	assert.Contains(t, a.run(agent, `Resources.patch("shop", tax: 2.0); Resources.add("shop", n: 1)`, grant).text("result.error.message"), `"items", which is not a list`)
	lent, token := a.lend(agent, grant)
	token.want(200, "POST", "/v1/calls", []byte(`{"resource": "shop", "action": "patch", "arguments": {"weight": [3.0, 4]}}`))
	a.revoke(lent)
	assert.Contains(t, string(a.get("/v1/resources/shop").body), `{"items":"precious","price":10.0,"tax":2.0,"weight":[3.0,4]}`)
	assert.Contains(t, string(a.get("/v1/resources/shop?version=1").body), `"version":1,"document":{"items":"precious","price":10.0,"tax":2.0}`)
	a.want(404, "GET", "/v1/resources/shop?version=3", nil)

	policies := "/v1/agents/" + agent + "/policies"
	a.want(201, "POST", policies, object{"policy": lax, "version": 1})
	assert.Equal(t, "version_conflict", a.want(409, "POST", policies, object{"policy": "{}", "version": 1}).text("error.code"))
	assert.Equal(t, lax, a.get(policies).text("policies.0.policy"))

	log := string(a.get("/v1/audit").body)
	assert.Equal(t, 3, strings.Count(log, `"type":"change"`))
	assert.Contains(t, log, "wrote version 0 of the resource shop")
	assert.Contains(t, log, "was given version 2 of its policy")
	a.evidenceHolds()
}

func TestARefusalNamesItsDecisionAndItsApproval(t *testing.T) {
	t.Parallel()
	a := newSQLite(t).start().owner("a")
	a.service("checkout")
	agent, grant := a.agent("deployer", askingPolicy), may("checkout", "update_service")
	refused := func(run reply, approval, why string) {
		refusal, decisions := a.events(run, "refusal")[0], a.events(run, "decision")
		assert.Equal(t, decisions[len(decisions)-1].number("seq"), refusal.number("refuses"))
		assert.Contains(t, a.get("/v1/approvals/"+approval).text("refusal"), why)
	}

	run := a.run(agent, `Resources.update_service("checkout", replicas: 2)`, grant)
	a.service("checkout")
	a.answer(run.text("approval"), "allow")
	refused(a.ended(run), run.text("approval"), "no longer at version 0")

	lent, token := a.lend(agent, grant)
	approval := token.call("checkout", "update_service", nil).text("approval")
	a.answer(approval, "allow")
	a.want(204, "DELETE", "/v1/resources/checkout", nil)
	a.service("checkout")
	a.service("checkout") // another resource, with the same name and version
	assert.Equal(t, 409, token.call("checkout", "update_service", nil).status)
	refused(lent, approval, "removed since the run began")
}

func TestAStartWithAKeyHappensOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start().owner("a")
		a.service("checkout")
		path := "/v1/agents/" + a.agent("deployer", "") + "/runs?wait=60"
		start := object{"code": `Resources.update_service("checkout", replicas: 2)`, "resources": []object{may("checkout", "update_service")}}
		replies := make([]reply, 4)
		var together sync.WaitGroup
		for i := range replies[1:] {
			together.Go(func() { replies[i] = a.do("POST", path, start, "Idempotency-Key", "k") })
		}
		together.Wait()
		replies[3] = a.do("POST", path, start, "Idempotency-Key", "k")
		for _, r := range replies {
			assert.Equal(t, []string{replies[0].text("id"), replies[0].text("token"), "ok"}, []string{r.text("id"), r.text("token"), r.text("status")}, string(r.body))
		}
		assert.Equal(t, 1, a.get("/v1/resources/checkout").number("version"))
		assert.Equal(t, "grant_ended", a.as(replies[3].text("token")).call("checkout", "update_service", nil).text("error.code"))
		assert.Contains(t, a.want(409, "POST", path, object{"code": "1"}, "Idempotency-Key", "k").text("error.message"), "another request")

		b := a.owner("b")
		for range 2 {
			b.want(201, "POST", "/v1/playground/runs?wait=60", object{"note": ""}, "Idempotency-Key", "k")
		}
		assert.Len(t, b.get("/v1/playground").list("ledger"), 1)
	})
}

// walk follows a list to its end, and returns one field of each item.
func (c *client) walk(path, cursor, list, field string) (all []string) {
	c.Helper()
	for page := c.get(path); ; page = c.get(path + "&" + cursor + "=" + page.text("next")) {
		for _, item := range page.list(list) {
			all = append(all, fmt.Sprint(item.at(field)))
		}
		if page.text("next") == "" {
			return all
		}
	}
}

func TestListsArePagedAndRunsAreFiltered(t *testing.T) {
	sequential(t)
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start().owner("a")
		for range 3 {
			a.service("checkout")
		}
		one, two := a.agent("one", ""), a.agent("two", "")
		a.want(201, "POST", "/v1/agents/"+two+"/policies", object{"policy": lax})
		first := a.run(one, `"Needle"`)
		second := a.run(one, `Resources.delete_service("x")`)
		third := a.run(two, `raise "a needle"`, may("checkout", "read_service"))
		ids := func(runs ...reply) (all []string) {
			for _, run := range runs {
				all = append(all, run.text("id"))
			}
			return all
		}
		for filter, want := range map[string][]string{
			"": ids(third, second, first), "status=ok": ids(first), "verdict=contained": ids(second), "agent=one": ids(second, first), "agent=" + two: ids(third),
			"since=" + second.text("created"): ids(third, second), "until=" + second.text("created"): ids(first), "since=2001-01-01T00:00:00+02:00&status=error": ids(third),
			"search=NEEDLE": ids(third, first), "search=needle&agent=one": ids(first), "search=checkout": ids(third), "search=%25": nil, "agent=nobody": nil,
		} {
			assert.Equal(t, want, a.walk("/v1/runs?limit=1&"+filter, "before", "runs", "id"), filter)
		}
		for filter, says := range map[string]string{
			"state=ok": `no filter named "state"`, "status=fine": "status must be one of", "since=monday": "since must be a time",
			"status=ok&status=error": "more than once", "status=ok;x": "not well formed",
		} {
			assert.Contains(t, a.want(400, "GET", "/v1/runs?"+filter, nil).text("error.message"), says)
		}
		assert.Equal(t, []string{"one", "two"}, a.walk("/v1/agents?limit=1", "after", "agents", "name"))
		assert.Equal(t, []string{"2", "1"}, a.walk("/v1/agents/"+two+"/policies?limit=1", "before", "policies", "version"))
		assert.Equal(t, []string{"0", "1", "2"}, a.walk("/v1/resources/checkout/receipts?limit=2", "from", "receipts", "version"))
		newest := a.get("/v1/resources/checkout/receipts?limit=2&before=3")
		assert.Equal(t, []any{2, "1"}, []any{newest.number("receipts.0.version"), newest.text("next")})
		assert.Equal(t, []string{"created", "started", "ended", "cleanup"}, a.walk("/v1/runs/"+first.text("id")+"/events?limit=3", "after", "events", "type"))
		assert.Equal(t, []string{"a", "admin"}, a.as(d.admin).walk("/v1/owners?limit=1", "after", "owners", "name"))

		talkative := a.run(one, `3.times { puts "x" * 200_000 }`)
		assert.Len(t, talkative.text("result.stdout"), 600_003)
		assert.Len(t, a.events(talkative, "cut"), 1)
	})
}

func TestAPolicyThatAsksForMoreThanTheServerGivesSaysSo(t *testing.T) {
	sequential(t)
	t.Parallel()
	a := newSQLite(t).start("--allow-net", "*.allowed.example", "--allow-net", "narrow.example:443").owner("a")
	assert.Nil(t, a.get("/v1/agents/"+a.agent("modest", `grants: {net: [a.allowed.example, "*.allowed.example", "narrow.example:443"]}`)).at("warnings"))
	greedy := a.want(201, "POST", "/v1/agents", object{"name": "greedy", "policy": `
limits: {timeout: 1h, max_memory: 4GiB}
grants: {net: [narrow.example], env: [HOME], run: [git]}`})
	require.Len(t, greedy.list("warnings"), 5, string(greedy.body))
	assert.Equal(t, "It asks for a max_memory of 4096 MiB, and the server gives at most 256 MiB (--max-memory).", greedy.text("warnings.1"))
	assert.Contains(t, greedy.text("warnings.2"), "narrow.example")
	assert.Equal(t, greedy.at("warnings"), a.get("/v1/agents/"+greedy.text("id")).at("warnings"))
}
