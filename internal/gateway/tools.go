package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/adjutant/adjutant/internal/review"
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
func (c *conversation) server() (*sdk.Server, error) {
	guide, err := c.Guide() // taken before the tools are defined, which would fill the prompt
	if err != nil {
		return nil, err
	}
	run := "Run a Ruby script, and get what it printed and its last value. Variables and methods last from one call to the next."
	if modules := strings.Join(c.options.Servers.Modules(), ", "); modules != "" {
		// Not every client shows its model the instructions.
		run += fmt.Sprintf(toolsGuide, modules)
		guide = strings.TrimPrefix(fmt.Sprintf(toolsGuide, modules), "\n#") + "\n" + guide
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "adjutant", Version: c.options.Version}, &sdk.ServerOptions{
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
		{"run_ruby", run, code, nil, c.inTurn(c.runScript)},
		{"assess_ruby", "List every risky call that a Ruby script could make, without running it.", code, readOnly, c.inTurn(c.assessScript)},
		{
			"rehearse_ruby", "Show what a Ruby script would do, changing no file or variable. Tools that only read are really called; it stops at any other.",
			code, &sdk.ToolAnnotations{ReadOnlyHint: true}, c.inTurn(c.rehearseScript),
		},
		{
			"search_tools", "Find the tools that a script can call, with their Ruby signatures.",
			&parameter{"query", "Words from a tool's name or purpose, or a module's name. Leave it out to list the modules.", false}, readOnly, c.search,
		},
		{
			"reset", "Forget all variables, methods and classes. What the policy has refused stays refused.",
			nil, &sdk.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: new(false)}, c.inTurn(c.reset),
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
		properties[p.name] = map[string]any{"type": "string", "description": p.description}
		if p.required {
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
	delete(given, p.name)
	if malformed || len(given) > 0 || p.required && !ok {
		return "", fmt.Errorf("takes one argument, the string %q", p.name)
	}
	return value, nil
}

func (c *conversation) search(ctx context.Context, _ *sdk.CallToolRequest, query string) *sdk.CallToolResult {
	return textResult(c.options.Servers.Search(ctx, c.options.Config.Policy, query), false)
}

func (c *conversation) reset(context.Context, string) (*sdk.CallToolResult, error) {
	return textResult("Variables, methods and classes are cleared.", false), c.Reset()
}

// nextName gives each script a name of its own, since errors and asks cite lines
// of earlier ones.
func (c *conversation) nextName() string {
	name := func(turn int) string { return fmt.Sprintf("turn%d.rb", turn) }
	c.scripts++
	c.sources.Delete(name(c.scripts - maxQuotedTurns))
	return name(c.scripts)
}

func (c *conversation) runScript(ctx context.Context, code string) (*sdk.CallToolResult, error) {
	if err := c.tools.Prepare(ctx, code); err != nil {
		return nil, err
	}
	program, result, err := c.prepare(ctx, c.nextName(), code)
	if result == nil && err == nil {
		result, err = c.Run(ctx, program)
	}
	if result == nil {
		return nil, err
	}
	return c.report(result)
}

func (c *conversation) rehearseScript(ctx context.Context, code string) (*sdk.CallToolResult, error) {
	if err := c.tools.Prepare(ctx, code); err != nil {
		return nil, err
	}
	name := c.nextName()
	if _, result, err := c.prepare(ctx, name, code); err != nil {
		return nil, err
	} else if result != nil {
		return c.report(result)
	}
	plan, err := c.Rehearse(ctx, name, code)
	if err != nil {
		return nil, err
	}
	failed := plan.Complete && plan.Result.Error != nil
	if c.options.JSON {
		return jsonResult(plan, failed)
	}
	return textResult(abridge(plan.Text()), failed), nil
}

func (c *conversation) assessScript(ctx context.Context, code string) (*sdk.CallToolResult, error) {
	if err := c.tools.Prepare(ctx, code); err != nil {
		return nil, err
	}
	program, err := c.Compile(c.nextName(), code)
	if err != nil {
		return nil, err
	}
	assessment := c.Assess(program)
	if c.options.JSON {
		return jsonResult(assessment, false)
	}
	needs, err := c.Needs(assessment)
	if err != nil {
		return nil, err
	}
	return textResult(abridge(review.Page(assessment, needs)), false), nil
}
