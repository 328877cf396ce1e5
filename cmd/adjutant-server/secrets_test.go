package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheServerAnswersAlikeForTwoSecrets(t *testing.T) {
	t.Parallel()
	a := newSQLite(t).start().owner("a")
	converse := func(name, secret string) (seen []any) {
		agent := a.agent(name, "grants: {read: [.env]}")
		a.want(204, "PUT", "/v1/agents/"+agent+"/file?path=.env", []byte("KEY="+secret+"\n"))
		note := func(id string) {
			run := a.get("/v1/runs/" + id)
			result, ok := run.at("result").(map[string]any)
			require.True(t, ok, string(run.body))
			if usage, ok := result["usage"].(map[string]any); ok {
				delete(usage, "seconds")
			}
			seen = append(seen, run.text("status"), run.at("verdict"), result)
		}
		note(a.run(agent, `s = File.read(".env")`).text("id"))
		note(a.run(agent, `puts s`).text("id"))
		opening := a.run(agent, `puts "before"; s.start_with?("KEY=a") ? puts(s) : raise(s)`)
		a.answer(opening.text("approval"), "allow")
		a.answer(a.get("/v1/runs/"+opening.text("id")+"?wait=60").text("approval"), "deny")
		assert.Equal(t, "secret-opened", a.ended(opening).text("result.error.code"))
		note(opening.text("id"))
		note(a.run(agent, `1 + 1`).text("id"))
		return append(seen, a.get("/v1/agents/"+agent).at("control"))
	}
	assert.Equal(t, converse("first", "abc-kb-12345"), converse("second", "Zkq/+0000xyz"))
}
