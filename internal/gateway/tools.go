package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/mcp"
)

// arguments are those of all the gateway's tools. Each takes only the ones that it declares.
type arguments struct {
	Code, Query, Name, Description string
	ID, Offset, Length             int
}

// A parameter is one argument that a tool declares.
type parameter struct {
	name, jsonType, description string
	required                    bool
}

// A handler serves one call of a tool.
type handler func(*conversation, context.Context, *sdk.CallToolRequest, arguments) *sdk.CallToolResult

const runTool = "run_ruby"

// addTools declares the gateway's own tools.
func (g *gateway) addTools() {
	code := parameter{"code", "string", "The Ruby source.", true}
	readOnly := &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	local := &sdk.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: new(false)}
	// Not every client shows its model the instructions.
	g.addTool(runTool, g.instructions(), nil, inTurn((*conversation).runScript), code)
	g.addTool("assess_ruby", "List every risky call that a Ruby script could make, without running it.",
		readOnly, inTurn((*conversation).assessScript), code)
	g.addTool("rehearse_ruby", "Show what a Ruby script would do, changing no file or variable. Tools that only read are really called; it stops at any other.",
		&sdk.ToolAnnotations{ReadOnlyHint: true}, inTurn((*conversation).rehearseScript), code)
	g.addTool("search_tools", "Find the tools and saved functions that a script can call, with their Ruby signatures and results.", readOnly, (*conversation).search,
		parameter{"query", "string", "Words from a tool's name or purpose, or a module's name. Leave it out to list the modules.", false})
	g.addTool("ruby_guide", "Describe this Ruby: its libraries, its limits, and the files, hosts and programs that scripts are granted.", readOnly, (*conversation).guide)
	g.addTool("read_output", "Read a part of a reply that was cut.", readOnly, (*conversation).readOutput,
		parameter{"id", "integer", "As the cut says.", true}, parameter{"offset", "integer", "The first byte to read.", false},
		parameter{"length", "integer", fmt.Sprintf("How many bytes, up to %d. Default: %d.", maxPageBytes, maxReplyBytes), false})
	g.addTool("reset", "Forget all variables, methods and classes. What the policy has refused stays refused.", local, inTurn((*conversation).reset))
	if g.Functions != "" {
		g.addTool("save_function", "Keep a method for later conversations. Scripts call it as "+g.savedModule()+".name(…), and search_tools finds it.",
			&sdk.ToolAnnotations{IdempotentHint: true, OpenWorldHint: new(false)}, inTurn((*conversation).saveFunction),
			parameter{"name", "string", "The method's name. It replaces any saved under that name.", true},
			parameter{"description", "string", "What it does, takes and returns.", true},
			parameter{"code", "string", "One def, with any require inside it. Empty text removes the function.", true})
	}
	if g.Answer == nil {
		g.addTool(waitTool, "Wait for a script that is waiting for the user's answer, and get its result. Call it only when a reply says to.", readOnly, (*conversation).wait)
	}
}

func (g *gateway) addTool(name, description string, annotations *sdk.ToolAnnotations, handle handler, parameters ...parameter) {
	tool := &sdk.Tool{Name: name, Description: description, InputSchema: schemaOf(parameters), Annotations: annotations}
	g.server.AddTool(tool, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		given, err := readArguments(parameters, request.Params.Arguments)
		if err != nil {
			return failure(fmt.Errorf("%s %w", name, err)), nil
		}
		c := g.conversationOf(request.Session)
		if c == nil {
			return nil, errEnded
		}
		defer reportProgress(ctx, request)()
		return handle(c, ctx, request, given), nil
	})
}

func schemaOf(parameters []parameter) map[string]any {
	properties := map[string]any{}
	schema := map[string]any{"type": "object", "properties": properties, "additionalProperties": false}
	var required []string
	for _, p := range parameters {
		properties[p.name] = map[string]any{"type": p.jsonType, "description": p.description}
		if p.required {
			required = append(required, p.name)
			schema["required"] = required
		}
	}
	return schema
}

func readArguments(parameters []parameter, text json.RawMessage) (given arguments, err error) {
	var members map[string]any
	fits := len(text) == 0 || json.Unmarshal(text, &members) == nil && json.Unmarshal(text, &given) == nil
	var wanted []string
	for _, p := range parameters {
		fits = fits && (members[p.name] != nil || !p.required)
		delete(members, p.name)
		wanted = append(wanted, fmt.Sprintf("the %s %q", p.jsonType, p.name))
	}
	switch {
	case fits && len(members) == 0:
		return given, nil
	case len(wanted) == 0:
		return given, errors.New("takes no arguments")
	case len(wanted) == 1:
		return given, errors.New("takes one argument, " + wanted[0])
	}
	return given, errors.New("takes these arguments: " + strings.Join(wanted, ", "))
}

func (c *conversation) search(ctx context.Context, _ *sdk.CallToolRequest, given arguments) *sdk.CallToolResult {
	pages := []string{c.searchFunctions(given.Query)}
	if pages[0] == "" || strings.TrimSpace(given.Query) != c.savedModule() {
		pages = append(pages, (*mcp.Servers)(c.Servers).Search(ctx, c.Config.Policy, given.Query))
	}
	return textResult(strings.Join(slices.DeleteFunc(pages, func(page string) bool { return page == "" }), "\n"), false)
}

// guide asks an interpreter of its own, since the conversation's would list every tool.
func (c *conversation) guide(context.Context, *sdk.CallToolRequest, arguments) *sdk.CallToolResult {
	in, err := adjutant.New(adjutant.Config{
		Policy: c.Config.Policy, Limits: c.Config.Limits, Decide: func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} },
	})
	if err != nil {
		return failure(err)
	}
	defer in.Close()
	page, err := in.Guide()
	if err != nil {
		return failure(err)
	}
	return textResult(page, false)
}
