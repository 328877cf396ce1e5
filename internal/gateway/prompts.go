package gateway

import (
	"context"
	"slices"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/upstream"
)

// promptsPatience bounds each of two waits: for servers that are starting, and for their lists.
const promptsPatience = 3 * time.Second

// withPrompts reads the servers' prompts afresh whenever a client asks for them.
func (g *gateway) withPrompts(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if method == "prompts/list" || method == "prompts/get" {
			g.refreshPrompts(ctx)
		}
		return next(ctx, method, request)
	}
}

func (g *gateway) refreshPrompts(ctx context.Context) {
	g.Servers.Glance(ctx, promptsPatience)
	ctx, cancel := context.WithTimeout(ctx, promptsPatience)
	defer cancel()
	servers := g.Servers.Servers()
	lists := make([][]*sdk.Prompt, len(servers))
	var listing sync.WaitGroup
	for i, one := range servers {
		listing.Go(func() { lists[i] = one.Prompts(ctx) })
	}
	listing.Wait()

	g.mu.Lock()
	defer g.mu.Unlock()
	var names []string
	for i, one := range servers {
		for _, p := range lists[i] {
			handler := g.promptHandler(one, p.Name)
			p.Name = one.Name + "." + p.Name
			g.server.AddPrompt(p, handler)
			names = append(names, p.Name)
		}
	}
	g.server.RemovePrompts(slices.DeleteFunc(g.prompts, func(name string) bool { return slices.Contains(names, name) })...)
	g.prompts = names
}

// promptHandler fetches a prompt, and labels the conversation as a tool's result would,
// since the model reads it.
func (g *gateway) promptHandler(server *upstream.Server, name string) sdk.PromptHandler {
	return func(ctx context.Context, request *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
		c := g.conversationOf(request.Session)
		if c == nil {
			return nil, errEnded
		}
		origin := ifc.Subject{Kind: ifc.Tool, Name: server.Name + "/prompt:" + name}
		sensitivity, err := g.Config.Policy.Sensitivity(origin)
		if err != nil {
			return nil, err
		}
		if sensitivity != ifc.None {
			c.saw(ifc.Provenance{Kind: origin.Kind, Origin: origin.Name, Sensitivity: sensitivity})
		}
		return server.Prompt(ctx, name, request.Params.Arguments)
	}
}
