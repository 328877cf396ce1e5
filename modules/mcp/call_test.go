package mcp_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/mcp"
	"github.com/adjutant/adjutant/risk"
)

// eachTransport runs a test on stdio, and over HTTP in both protocols.
func eachTransport(t *testing.T, test func(*testing.T, mcp.Config)) {
	t.Run("stdio", func(t *testing.T) { test(t, child("shop", "serve")) })
	t.Run("2025-11-25", func(t *testing.T) { test(t, onLoopback(t, newServer("2025-11-25"), false)) })
	t.Run("2026-07-28", func(t *testing.T) { test(t, onLoopback(t, newServer("2026-07-28"), true)) })
}

func TestValuesSurviveBothWays(t *testing.T) {
	eachTransport(t, func(t *testing.T, config mcp.Config) {
		h := newHost(t, trusting(t), mcp.Options{}, config)
		for source, want := range map[string]string{
			`Shop.mirror(z: 9007199254740993, a: {y: -10**30, b: [1.0, nil, "<é\n>"]})`: `{"z" => 9007199254740993, "a" => {"y" => -1000000000000000000000000000000, "b" => [1.0, nil, "<é\n>"]}}`,
			`Shop.mirror(v: Struct.new(:z, :a).new(:x, Time.utc(2020)))`:                `{"v" => {"z" => "x", "a" => "2020-01-01T00:00:00Z"}}`,
			`Shop.mirror({"a-b" => 1}, c: 2)`:                                           `{"a-b" => 1, "c" => 2}`,
			`Shop.mirror(**{"a-b" => 1})`:                                               `{"a-b" => 1}`,
			`Shop.mirror(result: [1])`:                                                  `[1]`,
			`Shop.order(item_name: "tea", count: nil)`:                                  `{"itemName" => "tea"}`,
			`Shop.order(itemName: "tea", count: 10**20)["count"]`:                       `100000000000000000000`,
			`Shop.order(itemName: "tea", gift: true)["gift"]`:                           `true`,
			`Shop.order({itemName: "tea", cuont: 1})["cuont"]`:                          `1`,
			`Shop.blocks.map { _1["data"] || _1 }`:                                      `["a", "eA=="]`,
			`[Shop.name, Shop.name_tool, Shop.looping]`:                                 `["Shop", "name", "looping"]`,
			`Shop.fail`: `MCP::ToolError: Shop.fail: no such thing`,
			`begin; Shop.fail; rescue MCP::Error; 1; end`: `1`,
		} {
			assert.Equal(t, want, h.show(source), source)
		}
		assert.Empty(t, h.asks)
	})
}

func TestBadArgumentsRaiseBeforeTheGate(t *testing.T) {
	h := newHost(t, trusting(t), mcp.Options{}, child("shop", "serve"))
	for source, want := range map[string]string{
		`Shop.order`:                               "missing keyword: :itemName. The signature is Shop.order(itemName: String, ?count: Integer)",
		`Shop.order(itemName: "a", cuont: 1)`:      "did you mean count?",
		`Shop.order(itemName: "a", count: 0)`:      "count: minimum",
		`Shop.order(itemName: 1)`:                  `itemName: type`,
		`Shop.order("tea")`:                        "takes keyword arguments",
		`Shop.order(itemName: "a", item_name: "")`: "given twice",
		`Shop.mirror(a: 0.0 / 0)`:                  "NaN",
		`Shop.mirror(a: "\xff")`:                   "UTF-8",
		`a = []; a << a; Shop.mirror(a:)`:          "contains itself",
	} {
		result := h.run(source)
		require.NotNil(t, result.Error, source)
		assert.Equal(t, "ArgumentError", result.Error.Class, source)
		assert.Contains(t, result.Error.Message, want)
		assert.Empty(t, result.Decisions, source)
	}
}

func TestCollidingNamesAreReachedAndRuledSeparately(t *testing.T) {
	policy, err := ifc.ParsePolicy("p.yaml", []byte(`action_rules: [{subject: {kind: Tool, pattern: time/user-get}, action: Reject}, {action: Allow}]`), ".")
	require.NoError(t, err)
	h := newHost(t, policy, mcp.Options{}, child("time", "serve"))
	assert.Equal(t, `"user.get"`, h.show(`TimeServer.send("user.get")`))
	assert.Contains(t, h.show(`TimeServer.send("user-get")`), "RiskFlowRejectedError")
	names := regexp.MustCompile(`TimeServer\.user_get_\w+`).FindAllString(h.servers.Search(t.Context(), policy, "user"), -1)
	require.Len(t, names, 2)
	assert.Contains(t, h.show(names[0]), "RiskFlowRejectedError")
	assert.Equal(t, `"user.get"`, h.show(names[1]))
}

func TestAnnotationsCountOnlyWhenTrusted(t *testing.T) {
	h := newHost(t, standardWith(t, ".", `"tools": [{"tool": "shop/order", "tags": ["ReadsFiles"]}]`), mcp.Options{}, child("shop", "serve"))
	h.run(`Shop.order(itemName: "tea")`)
	assert.Empty(t, h.asks)
	result := h.run(`Shop.mirror(a: 1)`)
	require.Len(t, h.asks, 1)
	assert.Equal(t, []risk.Tag{risk.ModifiesData, risk.NetworkEgress}, h.asks[0].Profile.Tags)
	assert.Contains(t, h.asks[0].Profile.Note, "policy init --servers")
	assert.Equal(t, []ifc.Provenance{{Kind: ifc.Tool, Origin: "shop/mirror", Sensitivity: ifc.Elevated}}, result.Labels)
}

func TestArgumentsToAnOpenWorldReaderAreEgress(t *testing.T) {
	h := newHost(t, trusting(t), mcp.Options{}, child("shop", "serve"), child("other", "serve"))
	h.run(`found = Shop.mirror(a: "x")["a"]; Other.mirror(q: found); Shop.lookup(q: found); nil`)
	assert.Empty(t, h.asks)
	h.run(`Other.lookup(q: found)`)
	require.Len(t, h.asks, 1)
	assert.Equal(t, "tool-data-to-another-server", h.asks[0].Rule)
	assert.Contains(t, h.run(`Shop.lookup(url: "https://Example.com/a")`).Labels, ifc.Provenance{Kind: ifc.Host, Origin: "example.com:443", Sensitivity: ifc.Elevated})
}

func folderWithSecrets(t *testing.T) string {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "app"), 0o700))
	for _, name := range []string{".env", "a.txt", "servers.json", "app/.env"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	return dir
}

func TestPathsLabelResults(t *testing.T) {
	dir := folderWithSecrets(t)
	policy, err := trusting(t).WithProtected(ifc.NoAccess, filepath.Join(dir, "servers.json"))
	require.NoError(t, err)
	h := newHost(t, policy, mcp.Options{}, child("shop", "serve", dir))
	require.NoError(t, h.Set("dir", dir))
	guarded := []string{
		`Shop.read(path: ".env")`, `Shop.read(path: dir + "/.env")`, `Shop.read(path: "none/../.env")`, `Shop.read(path: " '.env' ")`,
		`Shop.mirror(paths: ["a.txt", ".env"])`, `Shop.mirror(options: [{fileName: ".env"}])`, `Shop.mirror(thing: ".env")`,
		`Shop.mirror(uri: "file:///x/%2Eenv")`, `Shop.read(path: "https://x/../../.env")`,
	}
	if os.Symlink(".env", filepath.Join(dir, "link")) == nil {
		guarded = append(guarded, `Shop.read(path: "link")`)
	}
	for _, source := range guarded {
		assert.Equal(t, "withheld", h.show(source), source)
	}
	assert.Equal(t, `"read"`, h.show(`Shop.read(path: "a.txt")`))
	assert.Equal(t, `{"query" => ".env"}`, h.show(`Shop.mirror(query: ".env")`))
	assert.Contains(t, h.show(`Shop.read(path: "servers.json")`), "GrantDeniedError")
	assert.Empty(t, h.asks)

	for _, from := range []string{".env", "app"} {
		h.run(`Shop.move(source: "` + from + `", destination: "moved-` + from + `.txt"); nil`)
		assert.Equal(t, "withheld", h.show(`Shop.read(path: "moved-`+from+`.txt")`))
	}
	require.NoError(t, h.Reset())
	assert.Equal(t, "withheld", h.show(`Shop.read(path: "moved-app.txt")`), "a reset keeps the labels of files")
	assert.Contains(t, h.show(`Shop.mirror(a: [Shop.read(path: ".env")])`), "no-secret-to-tool")
}

func TestAPolicySetsSubjectsAndGrants(t *testing.T) {
	h := newHost(t, standardWith(t, folderWithSecrets(t), `"tools": [
		{"tool": "shop/*", "trust": true, "root": "."},
		{"tool": "shop/read", "subjects": []},
		{"tool": "shop/lookup", "needs_grants": true},
		{"tool": "shop/mirror", "subjects": [{"argument": "query", "kind": "File"}]}]`), mcp.Options{}, child("shop", "serve"))
	assert.Equal(t, `"read"`, h.show(`Shop.read(path: ".env")`))
	assert.Equal(t, "withheld", h.show(`Shop.mirror(query: ".env")`))
	assert.Contains(t, h.show(`Shop.lookup(url: "https://example.com")`), "--allow-net example.com")
}

func TestLabelsFollowDataIntoAServer(t *testing.T) {
	h := newHost(t, trusting(t), mcp.Options{}, child("shop", "serve"))
	page := ifc.Provenance{Kind: ifc.UserInput, Origin: "form", Sensitivity: ifc.Elevated}
	require.NoError(t, h.Set("page", "text", page))
	h.run(`Shop.keep(note: page); nil`)
	assert.Contains(t, h.run(`Shop.mirror`).Labels, page)
}

func TestARehearsalOnlyReads(t *testing.T) {
	h := newHost(t, trusting(t), mcp.Options{}, child("shop", "serve"), child("other", "exit"))
	h.run(`a = Shop.mirror(a: 1); kinds = [-> { Shop.fail }, -> { Other.x }].map { _1.() rescue $!.class }`)
	require.NoError(t, h.Reset())
	h.run(`b = Shop.keep(b: 2)`)
	plan, err := h.Rehearse(t.Context(), "turn.rb", `p defined?(a), Shop.mirror(c: b["b"]); Shop.keep(d: 1); puts "past"`)
	require.NoError(t, err)
	assert.False(t, plan.Complete)
	assert.Equal(t, "nil\n{\"c\" => 2}\n", plan.Result.Stdout)
	assert.Contains(t, plan.Text(), "Shop.keep")
}

func TestAssessmentNamesToolsAndSubjects(t *testing.T) {
	h := newHost(t, trusting(t), mcp.Options{}, child("shop", "serve"))
	require.NoError(t, h.tools.Prepare(t.Context(), ""))
	program, err := h.Compile("turn.rb", `Shop.read(path: "a.txt").lines.each { Shop.keep(line: _1) }`)
	require.NoError(t, err)
	var calls []string
	for _, f := range h.Assess(program).Findings {
		calls = append(calls, strings.TrimSpace(f.Call+" "+f.Subject))
	}
	assert.ElementsMatch(t, []string{"Shop.read a.txt", "Shop.keep"}, calls)
}

func TestADraftIsAValidPolicyOfTheAnnotations(t *testing.T) {
	h := newHost(t, ifc.Standard(), mcp.Options{}, child("shop", "serve"))
	text, notes, err := h.servers.Draft(t.Context())
	require.NoError(t, err)
	assert.True(t, json.Valid(text))
	require.Len(t, notes, 2)
	assert.Contains(t, notes[1], "keep changes only your own things")
	assert.Regexp(t, `^shop has \d+ tools: .* [1-9]\d* may destroy data`, notes[0])
	policy, err := ifc.ParsePolicy("p.json", text, ".")
	require.NoError(t, err)
	assert.Equal(t, []risk.Tag{risk.ReadsFiles, risk.NetworkEgress}, policy.Tool("shop", "lookup").Profile.Tags)
	assert.Equal(t, risk.Error, policy.Tool("shop", "move").Profile.Severity)
	assert.Zero(t, policy.Tool("shop", "added"))

	_, _, err = newHost(t, policy, mcp.Options{}, child("shop", "exit")).servers.Draft(t.Context())
	assert.ErrorContains(t, err, "could not start")
}
