package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAScriptAndAnHTTPCallGetTheSameDecisions(t *testing.T) {
	const policy = `
action_rules:
  - {id: too-many, call: Resources.update_service, when: "args.replicas > 10", action: Reject}
  - {action: Allow}
guards:
  - id: region
    call: Resources.update_service
    facts: limits
    invariants: [{id: home-region, holds: args.region == facts.region}]
    rebuild: [{argument: region, value: facts.region}]
`
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start().owner("a")
		a.service("checkout")
		a.want(200, "PUT", "/v1/resources/limits", object{"document": object{"region": "eu"}, "actions": object{"update_service": "merge"}})
		agent, grant := a.agent("deployer", policy), may("checkout", "update_service")
		script := a.run(agent, `[["eu", 2], ["eu", 11], ["us", 3]].each { |region, replicas| Resources.update_service("checkout", region:, replicas:) rescue nil }
			Resources.delete_service("checkout")`, grant)

		lent, token := a.lend(agent, grant)
		assert.Equal(t, 3, token.call("checkout", "update_service", object{"region": "eu", "replicas": 2}).number("version"))
		assert.Equal(t, "rejected", token.call("checkout", "update_service", object{"region": "eu", "replicas": 11}).text("error.code"))
		assert.Equal(t, []any{"region"}, token.call("checkout", "update_service", object{"region": "us", "replicas": 3}).at("rebuilt"))
		assert.Equal(t, "grant_denied", token.call("checkout", "delete_service", nil).text("error.code"))
		assert.Equal(t, "ok contained none", a.want(200, "POST", "/v1/runs/"+lent.text("id")+"/finish", nil).states())

		decisions := func(run reply) (all []string) {
			for _, e := range a.get("/v1/runs/" + run.text("id") + "/events").list("events") {
				if e.text("type") == "decision" {
					all = append(all, e.text("decision.call")+" "+e.text("decision.outcome")+" "+e.text("decision.rule")+" "+e.text("decision.fork.selected"))
				}
			}
			return all
		}
		require.Len(t, decisions(script), 4)
		assert.Equal(t, decisions(script), decisions(lent))
		assert.Equal(t, object{"region": "eu", "replicas": 3.0}, a.get("/v1/resources/checkout").at("document"))

		_, token = a.lend(agent, grant, may("limits", "update_service"))
		assert.Contains(t, token.call("checkout", "update_service", object{"region": "eu", "replicas": 1}).text("error.message"), "facts could not be read",
			"facts that the run can change are not trusted")
	})
}

func TestAnHTTPCallCarriesAndRaisesTheControlLabel(t *testing.T) {
	const policy = `
sensitivity_patterns:
  - {kind: Tool, pattern: resources/inbox, sensitivity: Elevated}
  - {kind: File, pattern: secret, sensitivity: High}
risk_flow_rules:
  - {tag: WritesOutput, sensitivity: High, via: data, action: Reject}
  - {tag: ModifiesData, via: control, action: Reject}
  - {action: Allow}
` + lax
	onBoth(t, func(t *testing.T, d *database) {
		a := d.start().owner("a")
		a.service("checkout")
		a.service("inbox")
		grant := []object{may("checkout", "update_service", "read_service"), may("inbox", "read_service")}

		steered := a.begin(a.agent("steered", policy), `puts "begun" if Resources.read_service("inbox")["version"] == 0; loop { sleep 1 }`, grant...)
		refusal := a.as(steered.text("token")).call("checkout", "update_service", nil)
		assert.Contains(t, refusal.text("error.message"), "resources/inbox decided whether it is reached")

		reader := a.agent("reader", policy)
		lent, token := a.lend(reader, grant...)
		assert.Equal(t, 200, token.call("checkout", "update_service", nil).status)
		assert.Equal(t, object{"replicas": 1.0}, token.call("inbox", "read_service", nil).at("document"))
		assert.Equal(t, 403, token.call("checkout", "update_service", nil).status)
		a.want(200, "POST", "/v1/runs/"+lent.text("id")+"/finish", nil)
		assert.Equal(t, "rejected", a.run(reader, `Resources.update_service("checkout")`, grant...).text("status"))

		writer := a.agent("writer", policy)
		a.want(204, "PUT", "/v1/agents/"+writer+"/file?path=secret", []byte("hunter2"))
		require.Equal(t, "ok", a.run(writer, `Resources.update_service("checkout", key: File.read("secret")); nil`, grant...).text("status"))
		second := a.agent("second", policy)
		washed := a.run(second, `p Resources.read_service("checkout")`, grant...)
		assert.Equal(t, "rejected", washed.text("status"), "a resource keeps the labels of what was put in it")
		_, token = a.lend(second, grant...)
		assert.Equal(t, "rejected", token.call("checkout", "read_service", nil).text("error.code"))
	})
}

func TestACallCannotStoreWhatCouldNotBeReadBack(t *testing.T) {
	t.Parallel()
	a := newSQLite(t).start().owner("a")
	a.service("checkout")
	agent, grant := a.agent("deployer", lax), may("checkout", "update_service", "read_service")
	run, token := a.lend(agent, grant)
	store := func(value string) reply {
		return token.do("POST", "/v1/calls", []byte(`{"resource": "checkout", "action": "update_service", "arguments": {"x": `+value+`}}`))
	}
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	assert.Contains(t, store("1e999").text("error.message"), "not finite")
	assert.Contains(t, store(nested(9998)).text("error.message"), "more than 64 deep")
	assert.Equal(t, 1, store(nested(63)).number("version"))
	a.want(200, "POST", "/v1/runs/"+run.text("id")+"/finish", nil)
	assert.Equal(t, "ok", a.run(agent, `Resources.read_service("checkout")`, grant).text("status"))
}
