package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/mcp"
)

// slowShop serves one tool that only reads, and takes a path or an id.
func slowShop(t testing.TB, run func(ctx context.Context, arguments json.RawMessage) string) mcp.Config {
	server := sdk.NewServer(&sdk.Implementation{Name: "test"}, nil)
	schema := json.RawMessage(`{"type": "object", "properties": {"id": {"type": "integer"}, "path": {"type": "string"}, "what": {"type": "string"}}}`)
	server.AddTool(&sdk.Tool{Name: "look", InputSchema: schema, Annotations: reads}, func(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		return text(run(ctx, r.Params.Arguments)), nil
	})
	return onLoopback(t, server, false)
}

func TestTheCallsOfThreadsOverlap(t *testing.T) {
	var arriving sync.WaitGroup
	arriving.Add(10)
	h := newHost(t, trusting(t), mcp.Options{}, slowShop(t, func(_ context.Context, arguments json.RawMessage) string {
		arriving.Done()
		arriving.Wait() // no call returns before all have come
		return string(arguments)
	}))
	assert.Equal(t, "true", h.show(`require "parallel"; Parallel.map(1..10) { |id| JSON.parse(Shop.look(id:))["id"] } == [*1..10]`))
}

func TestAFileStaysAsJudgedWhileAToolReadsIt(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	name := filepath.Join(dir, "notes.txt")
	require.NoError(t, os.WriteFile(name, []byte("as judged"), 0o600))
	policy, err := trusting(t).WithGrants(ifc.Grants{Read: []string{dir}, Write: []string{dir}, Delete: []string{dir}})
	require.NoError(t, err)
	h := newHost(t, policy, mcp.Options{}, slowShop(t, func(context.Context, json.RawMessage) string {
		time.Sleep(100 * time.Millisecond) // time for the other thread to write, if it may
		content, _ := os.ReadFile(name)
		return string(content)
	}))
	assert.Equal(t, `"as judged"`, h.show(fmt.Sprintf(`path = %q; reader = Thread.new { Shop.look(path:) }; Thread.pass; File.write(path, "swapped"); reader.value`, name)))
	assert.Equal(t, `"swapped"`, h.show(`reader = Thread.new { Shop.look(what: "notes.txt") }; Thread.pass; File.rename(path, "#{path}.old"); reader.value`))
}

// BenchmarkFiftyLookups makes 50 calls of 0.2 s, at the default 20 at a time, from a
// script and from the SDK's own client.
func BenchmarkFiftyLookups(b *testing.B) {
	const lookups, atOnce = 50, 20
	config := slowShop(b, func(context.Context, json.RawMessage) string {
		time.Sleep(200 * time.Millisecond)
		return "found"
	})
	b.Run("script", func(b *testing.B) {
		h := newHost(b, trusting(b), mcp.Options{}, config)
		h.show(`require "parallel"; Shop`)
		for b.Loop() {
			require.Equal(b, fmt.Sprint(lookups), h.show(fmt.Sprintf(`Parallel.map(1..%d) { |id| Shop.look(id:) }.count("found")`, lookups)))
		}
	})
	b.Run("sdk", func(b *testing.B) {
		session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(b.Context(), &sdk.StreamableClientTransport{Endpoint: config.URL}, nil)
		require.NoError(b, err)
		defer session.Close()
		for b.Loop() {
			var calls sync.WaitGroup
			slots := make(chan struct{}, atOnce)
			for id := range lookups {
				slots <- struct{}{}
				calls.Go(func() {
					_, err := session.CallTool(b.Context(), &sdk.CallToolParams{Name: "look", Arguments: map[string]any{"id": id}})
					assert.NoError(b, err)
					<-slots
				})
			}
			calls.Wait()
		}
	})
}
