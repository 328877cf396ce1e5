package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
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

func TestACopyOfASecretStaysOneAfterAReset(t *testing.T) {
	t.Parallel()
	a := newSQLite(t).start().owner("a")
	agent := a.agent("copier", "grants: {read: [.], write: [.]}")
	a.want(204, "PUT", "/v1/agents/"+agent+"/file?path=.env", []byte("KEY=abc-kb-12345\n"))
	copying := a.run(agent, `File.write("copy.txt", File.read(".env")); nil`)
	a.answer(copying.text("approval"), "allow")
	require.Equal(t, "ok", a.ended(copying).text("result.status"))
	a.want(200, "POST", "/v1/agents/"+agent+"/reset", object{"reason": "new conversation"})

	printing := a.run(agent, `puts File.read("copy.txt")`)
	assert.Equal(t, "rejected", printing.text("result.status"))
	assert.NotContains(t, string(printing.body), "abc-kb")
	assert.Equal(t, "2\n", a.run(agent, `puts 1 + 1`).text("result.stdout"))
}

func TestABindingAloneSendsATokenToItsHost(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Header.Get("Authorization") == "Bearer abc-kb-12345")
	}))
	t.Cleanup(site.Close)
	host := strings.TrimPrefix(site.URL, "http://")
	a := newSQLite(t).start("--allow-net", host).owner("a")
	agent := a.agent("shopper", fmt.Sprintf("secrets: {SHOP: [%q]}", host))
	a.want(204, "PUT", "/v1/agents/"+agent+"/file?path=.env", []byte("SHOP=abc-kb-12345\nOTHER=not-bound\n"))
	used := a.run(agent, `require "net/http"; Net::HTTP.get(URI("`+site.URL+`"), {"Authorization" => "Bearer #{ENV["SHOP"]}"})`)
	assert.Equal(t, "true", used.text("result.value"), string(used.body))
	printing := a.run(agent, `puts ENV["SHOP"]`)
	assert.Equal(t, "rejected", printing.text("status"))
	assert.NotContains(t, string(printing.body), "abc-kb")

	a.want(201, "POST", "/v1/agents/"+agent+"/policies", object{"policy": fmt.Sprintf("grants: {env: [OTHER]}\nsecrets: {SHOP: [%q]}", host)})
	assert.Equal(t, []any{"SHOP"}, a.run(agent, `ENV.keys`).at("result.value"), "a key with no binding would not be sealed")
}
