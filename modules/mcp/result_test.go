package mcp_test

import (
	"bytes"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/mcp"
)

func TestNoResultIsLost(t *testing.T) {
	const image = `{"type":"image","data":"eA=="}`
	for _, c := range []struct{ result, source, want string }{
		{`{"structuredContent":{"a":NaN,"b":-Infinity,"c":"NaN Infinity"}}`, `Shop.echo`, `{"a" => "NaN", "b" => -Infinity, "c" => "NaN Infinity"}`},
		{`{"content":[{"type":"text","text":"caf` + "\xc3" + `"}]}`, `Shop.echo`, `"caf�"`},
		{`{"content":[{"type":"text","text":"\ud83d\ude00 \\ud83d \ud83d"}]}`, `Shop.echo`, `"😀 \\ud83d �"`},
		{`{"content":[{"type":"text","text":"a` + "\t" + `b"}]}`, `Shop.echo`, `"a\tb"`},
		{`{"content":[{"type":"text","text":"C:\dir\users \u0000"}]}`, `Shop.echo`, `"C:\\dir\\users \u0000"`},
		{`{"toolResult":{"n":1}}`, `Shop.echo`, `{"n" => 1}`},
		{`{"rows":[1]}`, `Shop.echo`, `{"rows" => [1]}`},
		{`{"_meta":{},"isError":false}`, `Shop.echo`, `nil`},
		{`{"isError":true,"message":"late"}`, `Shop.echo`, `MCP::ToolError: Shop.echo: {"isError":true,"message":"late"}`},
		{`null,"error":{"code":-32602,"message":"Invalid params","data":{"field":"a"}}`, `Shop.echo`, `MCP::ToolError: Shop.echo: Invalid params: {"field":"a"}`},
		{`{"content":"bare"}`, `Shop.echo`, `"bare"`},
		{`{"content":[oops]}`, `Shop.echo`, `MCP::ServerError: the MCP server "shop" failed at echo: its reply is not JSON, so the result is lost; it may have acted`},
		{`{"structuredContent":{"adjutant/reply":{"value":1}}}`, `Shop.echo`, `{"adjutant/reply" => {"value" => 1}}`},
		{`{"structuredContent":{"n":1},"content":[{"type":"text","text":"body"},` + image + `]}`, `r = Shop.echo; [r, r.instance_variables, MCP.content(r)]`,
			`[{"n" => 1}, [], ["body", {"type" => "image", "data" => "eA=="}]]`},
		{`{"structuredContent":{"result":[1]},"content":[` + image + `]}`, `MCP.content(Shop.echo).map { _1["type"] }`, `["image"]`},
		{`{"structuredContent":{"n":1},"content":[{"type":"text","text":"{\"n\": 1}"}]}`, `MCP.content(Shop.echo)`, `["{\"n\":1}"]`},
		{`{"structuredContent":{"n":1},"content":[]}`, `Marshal.load(Marshal.dump(Shop.echo))`, `{"n" => 1}`},
		{`{"content":[{"type":"text","text":"a"}]}`, `[MCP.content(Shop.echo), MCP.content(nil)]`, `[["a"], []]`},
		{`{"isError":true,"content":[{"type":"resource","resource":{"uri":"e:1","text":"no such row"}}]}`, `Shop.echo`, `MCP::ToolError: Shop.echo: no such row`},
	} {
		assert.Equal(t, c.want, answering(c.result).host(t).show(c.source), c.result)
	}
}

func TestContentKeepsItsResultsLabel(t *testing.T) {
	h := answering(`{"structuredContent":{"n":1},"content":[{"type":"text","text":"body"}]}`).host(t)
	assert.Empty(t, h.run(`Shop.echo; nil`).Control)
	assert.Contains(t, h.run(`MCP.content(Shop.echo)[0]`).Labels, ifc.Provenance{Kind: ifc.Tool, Origin: "shop/echo", Sensitivity: ifc.Elevated})
}

func TestNilIsSentWhereTheSchemaTakesIt(t *testing.T) {
	m := &mock{tools: listed("echo", `"a":{"type":"string","nullable":true},"b":{"anyOf":[{"type":"string"},{"type":"null"}]},`+
		`"c":{"type":"string"},"d":{"anyOf":[{"type":"string"},{"type":"integer"}]},"e":{}`)}
	assert.Equal(t, `"{'a':null,'b':null,'e':null}"`, m.host(t).show(`Shop.echo(a: nil, b: nil, c: nil, d: nil, e: nil)`))
}

// A lockedBuffer is safe for concurrent use.
type lockedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func TestCredentialsAreKeptFromWordsAndNeverCutFromData(t *testing.T) {
	const token = "tok-81c2f9ab77d04e6b"
	m := &mock{
		tools: `{"name":"postgres_query","description":"Uses ` + token + `.","inputSchema":{"properties":{"key":{"enum":["` + token + `"]}}}},` + listed("fail", ""),
		first: func(x *exchange) bool {
			return x.Params.Name == "fail" && x.result(`{"isError":true,"content":[{"type":"text","text":"bad key `+token+`"}]}`)
		},
	}
	log, talker := new(lockedBuffer), child("other", "talk", "postgresql://postgres:postgres@localhost/app")
	talker.Env["API_TOKEN"], talker.Env["MODEL"] = token, "gpt-4o-2024-08-06"
	h := newHost(t, trusting(t), mcp.Options{Stderr: log}, m.config(t), talker)
	assert.Equal(t, `"{'a':'postgres:16 gpt-4o-2024-08-06'}"`, h.show(`Shop.postgres_query(a: "postgres:16 gpt-4o-2024-08-06")`))
	assert.Equal(t, "withheld", h.show(`Shop.postgres_query(key: "`+token+`")`), "the server is sent it, and repeats it")
	assert.Equal(t, "MCP::ToolError: Shop.fail: bad key [redacted]", h.show(`Other; Shop.fail`))
	page := h.servers.Search(t.Context(), h.policy, "postgres")
	assert.Contains(t, page, "Uses [redacted].")
	assert.NotContains(t, page, token)
	require.NoError(t, h.servers.Close())
	assert.Contains(t, log.String(), "my token is [redacted]\nand again [redacted]")
}

func TestResourcesAreLabelledReads(t *testing.T) {
	m := &mock{first: func(x *exchange) bool {
		switch x.Method {
		case "initialize":
			x.Header().Set("Mcp-Session-Id", "s0")
			return x.result(`{"protocolVersion":"2025-06-18","capabilities":{"resources":{}}}`)
		case "resources/list":
			return x.result(`{"resources":[{"uri":"note:1","name":"one"}]}`)
		case "resources/templates/list":
			return x.result(`{"resourceTemplates":[{"uriTemplate":"note:{n}","name":"any"}]}`)
		}
		return x.Method == "resources/read" && x.result(`{"contents":[{"uri":"x:","text":"of `+x.Params.URI+`"}]}`)
	}}
	h := m.host(t)
	assert.Equal(t, `["note:{n}", "of note:1"]`, h.show(`all = Shop.list_resources; [all["templates"][0]["uriTemplate"], Shop.read_resource(uri: all["resources"][0]["uri"])]`))
	assert.Contains(t, h.run(`Shop.read_resource(uri: "note:2")`).Labels, ifc.Provenance{Kind: ifc.Tool, Origin: "shop/read_resource", Sensitivity: ifc.Elevated})
}
