package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/adjutant/adjutant/cmd/internal/cli"
)

// maxQuotedTurns is how many scripts are kept, for an ask to quote their lines.
const maxQuotedTurns = 100

const toolsGuide = `
## Tools

Each of these modules is an MCP server, and its methods are the tools: %s.
Find their signatures with search_tools, and call them with keywords, as in
Filesystem.read_text_file(path: "a.txt"). A ? marks a keyword that may be left out.
A result is plain data whose keys are strings; a tool with no result type gives its
text, which JSON.parse may read. A failure raises MCP::ToolError or
MCP::ServerError. Do as much as you can in one script, and print only what you need.
`

// server declares the gateway's own tools.
func (g *gateway) server() (*sdk.Server, error) {
	guide, err := g.Guide() // taken before the tools are defined, which would fill the prompt
	if err != nil {
		return nil, err
	}
	run := "Run a Ruby script, and get what it printed and its last value. Variables and methods last from one call to the next."
	if modules := strings.Join(g.servers.Modules(), ", "); modules != "" {
		// Not every client shows its model the instructions.
		run += fmt.Sprintf(toolsGuide, modules)
		guide = strings.TrimPrefix(fmt.Sprintf(toolsGuide, modules), "\n#") + "\n" + guide
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "adjutant", Version: cli.Version()}, &sdk.ServerOptions{
		Instructions: guide, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	code := &parameter{"code", "The Ruby source.", true}
	readOnly := &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	for _, t := range []struct {
		name, description string
		parameter         *parameter
		annotations       *sdk.ToolAnnotations
		handle            func(context.Context, *sdk.CallToolRequest, string) *sdk.CallToolResult
	}{
		{"run_ruby", run, code, nil, g.inTurn(g.runScript)},
		{"assess_ruby", "List every risky call that a Ruby script could make, without running it.", code, readOnly, g.inTurn(g.assessScript)},
		{
			"rehearse_ruby", "Show what a Ruby script would do, changing no file or variable. Tools that only read are really called; it stops at any other.",
			code, &sdk.ToolAnnotations{ReadOnlyHint: true}, g.inTurn(g.rehearseScript),
		},
		{
			"search_tools", "Find the tools that a script can call, with their Ruby signatures.",
			&parameter{"query", "Words from a tool's name or purpose, or a module's name. Leave it out to list the modules.", false}, readOnly, g.search,
		},
		{
			"reset", "Forget all variables, methods and classes. What the policy has refused stays refused.",
			nil, &sdk.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: new(false)}, g.inTurn(g.reset),
		},
	} {
		tool := &sdk.Tool{Name: t.name, Description: t.description, InputSchema: t.parameter.schema(), Annotations: t.annotations}
		server.AddTool(tool, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			argument, err := t.parameter.read(request.Params.Arguments)
			if err != nil {
				return failure(fmt.Errorf("%s %w", t.name, err)), nil
			}
			defer reportProgress(ctx, request)()
			return t.handle(ctx, request, argument), nil
		})
	}
	return server, nil
}

// A parameter is the one string that a tool takes. Nil is none.
type parameter struct {
	name, description string
	required          bool
}

func (p *parameter) schema() map[string]any {
	properties := map[string]any{}
	schema := map[string]any{"type": "object", "properties": properties, "additionalProperties": false}
	if p != nil {
		if properties[p.name] = map[string]any{"type": "string", "description": p.description}; p.required {
			schema["required"] = []string{p.name}
		}
	}
	return schema
}

func (p *parameter) read(arguments json.RawMessage) (string, error) {
	var given map[string]string
	malformed := len(arguments) > 0 && json.Unmarshal(arguments, &given) != nil
	if p == nil {
		if malformed || len(given) > 0 {
			return "", errors.New("takes no arguments")
		}
		return "", nil
	}
	value, ok := given[p.name]
	if delete(given, p.name); malformed || len(given) > 0 || p.required && !ok {
		return "", fmt.Errorf("takes one argument, the string %q", p.name)
	}
	return value, nil
}

func (g *gateway) search(ctx context.Context, _ *sdk.CallToolRequest, query string) *sdk.CallToolResult {
	return textResult(g.servers.Search(ctx, g.policy, query), false)
}

func (g *gateway) reset(context.Context, string) (*sdk.CallToolResult, error) {
	return textResult("Variables, methods and classes are cleared.", false), g.Reset()
}

// nextName gives each script a name of its own, since errors and asks cite lines
// of earlier ones.
func (g *gateway) nextName() string {
	name := func(turn int) string { return fmt.Sprintf("turn%d.rb", turn) }
	g.scripts++
	g.asker.sources.Delete(name(g.scripts - maxQuotedTurns))
	return name(g.scripts)
}

func (g *gateway) runScript(ctx context.Context, code string) (*sdk.CallToolResult, error) {
	if err := g.tools.Prepare(ctx, code); err != nil {
		return nil, err
	}
	program, result, err := g.prepare(ctx, g.nextName(), code)
	if result == nil && err == nil {
		result, err = g.Run(ctx, program)
	}
	if result == nil {
		return nil, err
	}
	return g.report(result)
}

func (g *gateway) rehearseScript(ctx context.Context, code string) (*sdk.CallToolResult, error) {
	if err := g.tools.Prepare(ctx, code); err != nil {
		return nil, err
	}
	name := g.nextName()
	if _, result, err := g.prepare(ctx, name, code); err != nil {
		return nil, err
	} else if result != nil {
		return g.report(result)
	}
	plan, err := g.Rehearse(ctx, name, code)
	if err != nil {
		return nil, err
	}
	failed := plan.Complete && plan.Result.Error != nil
	if g.flags.JSON {
		return jsonResult(plan, failed)
	}
	return textResult(abridge(plan.Text()), failed), nil
}

func (g *gateway) assessScript(ctx context.Context, code string) (*sdk.CallToolResult, error) {
	if err := g.tools.Prepare(ctx, code); err != nil {
		return nil, err
	}
	program, err := g.Compile(g.nextName(), code)
	if err != nil {
		return nil, err
	}
	assessment := g.Assess(program)
	if g.flags.JSON {
		return jsonResult(assessment, false)
	}
	needs, err := g.Needs(assessment)
	if err != nil {
		return nil, err
	}
	var page strings.Builder
	err = renderAssessment(&page, assessment, needs)
	return textResult(abridge(page.String()), false), err
}
