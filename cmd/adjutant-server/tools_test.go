package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// runWith is run with a grant of MCP tools.
func (c *client) runWith(agent, code string, tools ...string) reply {
	c.Helper()
	return c.want(201, "POST", "/v1/agents/"+agent+"/runs?wait=60", object{"code": code, "tools": tools})
}

func TestAgentsCallMCPToolsThroughTheServer(t *testing.T) {
	const credential = "sk-very-secret-credential"
	onBoth(t, func(t *testing.T, d *database) {
		var calls atomic.Int64
		type input struct {
			Text string `json:"text"`
		}
		notes := sdk.NewServer(&sdk.Implementation{Name: "notes", Version: "1"}, nil)
		sdk.AddTool(notes, &sdk.Tool{Name: "add-note", Description: "Keeps a note, using " + credential}, func(_ context.Context, r *sdk.CallToolRequest, in input) (*sdk.CallToolResult, any, error) {
			calls.Add(1)
			assert.Equal(t, credential, r.Extra.Header.Get("X-Api-Key"))
			text := fmt.Sprintf("%s for %s", in.Text, r.Extra.Header.Get("X-Owner"))
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil, nil
		})
		remote := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return notes }, &sdk.StreamableHTTPOptions{Stateless: true}))
		t.Cleanup(remote.Close)
		servers := filepath.Join(t.TempDir(), "servers.json")
		require.NoError(t, os.WriteFile(servers, fmt.Appendf(nil, `{"mcpServers": {
			"notes": {"url": %q, "headers": {"X-Api-Key": %q, "X-Owner": "{owner}"}},
			"broken": {"command": "no-such-program"}}}`, remote.URL, credential), 0o600))

		a := d.start("--servers", servers).owner("al")
		agent := a.agent("writer", "")
		assert.Contains(t, a.get("/v1/agents/"+agent+"/tools?query=note").text("tools"), "Notes.add_note(text:")
		unasked := a.run(agent, `Notes.add_note(text: "hello")`)
		assert.Equal(t, "rejected contained released", unasked.states(), "nobody is asked about a tool that the grant lacks")
		assert.Contains(t, unasked.text("result.decisions.0.answered_by"), "grant does not list")
		run := a.runWith(agent, `note = Notes.add_note(text: "hello")`, "notes/add-note")
		require.Equal(t, "waiting", run.text("status"), "a tool with no profile asks: %s", run.body)
		a.kill()
		a = d.start("--servers", servers).as(a.token)
		a.answer(run.text("approval"), "allow")
		assert.Equal(t, "hello for al", a.ended(run).text("result.value"))

		a.stop()
		a = d.start("--servers", servers).as(a.token)
		assert.Equal(t, "HELLO", a.run(agent, `note[0, 5].upcase`).text("result.value"))
		assert.Equal(t, "notes/add-note", a.get("/v1/agents/"+agent).text("control.0.origin"))
		assert.Equal(t, "MCP::ServerError", a.run(agent, `Broken.anything`).text("result.error.class"))
		a.want(204, "PUT", "/v1/agents/"+agent+"/file?path=.env", []byte("hunter2"))
		assert.Equal(t, "rejected", a.runWith(agent, `Notes.add_note(text: File.read(".env"))`, "*").text("status"))

		// This policy allows the call, so it is the server that refuses it.
		free := a.agent("free", lax)
		refused := a.runWith(free, `Notes.add_note(text: "x")`, "notes/other", "broken/*")
		assert.Equal(t, "error contained released", refused.states())
		assert.Contains(t, refused.text("result.error.message"), `does not list the tool "notes/add-note"`)
		assert.EqualValues(t, 1, calls.Load())
		assert.Equal(t, "ok", a.runWith(free, `Notes.add_note(text: "x")`, "notes/*").text("status"))
		a.want(400, "POST", "/v1/agents/"+free+"/runs", object{"tools": []string{"notes"}})
		a.want(400, "POST", "/v1/agents/"+free+"/runs", object{"tools": []string{"nots/*"}})

		// The second resumption replays a call of the tool.
		twice := a.runWith(a.agent("repeater", ""), `2.times { Notes.add_note(text: "x#{it}").size }`, "*")
		for twice.text("status") == "waiting" {
			require.Equal(t, 200, a.answer(twice.text("approval"), "allow").status)
			twice = a.get("/v1/runs/" + twice.text("id") + "?wait=60")
		}
		assert.Equal(t, "ok", twice.text("status"), string(twice.body))
	})
}

func TestAPolicyReachesOnlyTheHostsThatTheOperatorAllows(t *testing.T) {
	t.Parallel()
	var hosts []string
	var reached atomic.Int64
	for range 2 {
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "visit ", reached.Add(1)) }))
		t.Cleanup(site.Close)
		hosts = append(hosts, strings.TrimPrefix(site.URL, "http://"))
	}
	a := newSQLite(t).start("--allow-net", hosts[0]).owner("a")
	agent := a.agent("fetcher", fmt.Sprintf(`grants: {net: [%q, %q]}`, hosts[0], hosts[1]))
	fetch := func(host string) reply {
		return a.run(agent, `require "net/http"; Net::HTTP.get(URI("http://`+host+`/"))`)
	}
	assert.Equal(t, "visit 1", fetch(hosts[0]).text("result.value"))
	assert.Contains(t, fetch(hosts[1]).text("result.error.message"), "--allow-net")
	assert.EqualValues(t, 1, reached.Load())
}

func TestAGuardsFactsAreNeverAFileOfTheServers(t *testing.T) {
	t.Parallel()
	facts := filepath.Join(t.TempDir(), "facts.yaml")
	require.NoError(t, os.WriteFile(facts, []byte("open: true"), 0o600))
	a := newSQLite(t).start().owner("a")
	a.service("checkout")
	agent := a.agent("prober", fmt.Sprintf(`guards: [{id: g, call: "*", facts: %q, invariants: [{id: i, holds: facts.open}]}]`, facts))
	_, token := a.lend(agent, may("checkout", "update_service"))
	assert.Contains(t, token.call("checkout", "update_service", nil).text("error.message"), "facts could not be read")
}

func TestAnAgentUsesASecretOfItsWorkspaceWithoutLearningIt(t *testing.T) {
	t.Parallel()
	const secret = "sk-live-8Hq2Zr5Tn1"
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Header.Get("Authorization") == "Bearer "+secret)
	}))
	t.Cleanup(site.Close)
	d, host := newSQLite(t), strings.TrimPrefix(site.URL, "http://")
	a := d.start("--allow-net", host).owner("a")
	agent := a.agent("shopper", fmt.Sprintf("grants: {read: [.env]}\nsecrets: {SHOP_TOKEN: [%q]}", host))
	assert.Nil(t, a.get("/v1/agents/"+agent).at("warnings"))
	assert.Len(t, a.get("/v1/agents/"+a.agent("hopeful", "secrets: {SHOP_TOKEN: [other.example]}")).list("warnings"), 1)
	a.want(204, "PUT", "/v1/agents/"+agent+"/file?path=.env", []byte("SHOP_TOKEN="+secret+"\n"))

	used := a.run(agent, `require "dotenv/load"; require "net/http"; token = ENV["SHOP_TOKEN"]
		Net::HTTP.get(URI("`+site.URL+`"), {"Authorization" => "Bearer #{token}"})`)
	assert.Equal(t, "true", used.text("result.value"), string(used.body))
	assert.Equal(t, "rejected", a.run(agent, `puts token`).text("status"))
	opening := a.run(agent, `puts token.reverse.reverse`)
	require.Equal(t, "waiting", opening.text("status"), string(opening.body))
	a.answer(opening.text("approval"), "allow")
	release := "/v1/approvals/" + a.get("/v1/runs/"+opening.text("id")+"?wait=60").text("approval")
	assert.Equal(t, secret+"\n", a.get(release).text("held"), "the person reads what the author would get")
	a.want(200, "POST", release, object{"answer": "deny"})
	assert.Equal(t, "secret-opened", a.ended(opening).text("result.error.code"))
	assert.NotContains(t, string(a.get(release).body), "held")
	assert.False(t, d.holds(secret))
}
