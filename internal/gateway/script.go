package gateway

import (
	"context"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/internal/review"
)

// maxQuotedTurns is how many scripts are kept, for an ask to quote their lines.
const maxQuotedTurns = 100

// begin defines the tools and saved functions that a script needs, and returns its name.
// Each has a name of its own, since errors and asks cite lines of earlier ones.
func (c *conversation) begin(ctx context.Context, code string) (string, error) {
	name := func(turn int) string { return fmt.Sprintf("turn%d.rb", turn) }
	c.scripts++
	c.sources.Delete(name(c.scripts - maxQuotedTurns))
	c.sources.Store(name(c.scripts), code)
	functions := c.functionsIn(code)
	reached := code + "\n" // an empty source would name every server
	for _, f := range functions {
		reached = f.Code + "\n" + reached // code may have an __END__
		c.saw(f.Origins...)
	}
	if err := c.raiseSeen(); err != nil {
		return "", err
	}
	if err := c.tools.Prepare(ctx, reached); err != nil {
		return "", err
	}
	return name(c.scripts), c.define(ctx, functions)
}

// source returns the text of a recent script, or "" for any other name.
func (c *conversation) source(name string) string {
	stored, _ := c.sources.Load(name)
	text, _ := stored.(string)
	return text
}

func (c *conversation) runScript(ctx context.Context, given arguments) (*sdk.CallToolResult, error) {
	name, err := c.begin(ctx, given.Code)
	if err != nil {
		return nil, err
	}
	program, result, err := c.rules.Prepare(ctx, c.Interpreter, name, given.Code)
	if result == nil && err == nil {
		result, err = c.Run(ctx, program)
	}
	if result == nil {
		return nil, err
	}
	return c.report(ctx, result)
}

func (c *conversation) rehearseScript(ctx context.Context, given arguments) (*sdk.CallToolResult, error) {
	name, err := c.begin(ctx, given.Code)
	if err != nil {
		return nil, err
	}
	var refused *adjutant.Result
	if _, refused, err = c.rules.Prepare(ctx, c.Interpreter, name, given.Code); err != nil {
		return nil, err
	} else if refused != nil {
		return c.report(ctx, refused)
	}
	plan, err := c.Rehearse(ctx, name, given.Code)
	if err != nil {
		return nil, err
	}
	failed := plan.Complete && plan.Result.Error != nil
	if c.JSON {
		return jsonResult(plan, failed)
	}
	return textResult(c.outputs.abridge(plan.Text(), maxReplyBytes), failed), nil
}

func (c *conversation) assessScript(ctx context.Context, given arguments) (*sdk.CallToolResult, error) {
	name, err := c.begin(ctx, given.Code)
	if err != nil {
		return nil, err
	}
	program, err := c.Compile(name, given.Code)
	if err != nil {
		return nil, err
	}
	assessment := c.Assess(program)
	if c.JSON {
		return jsonResult(assessment, false)
	}
	needs, err := c.Needs(assessment)
	if err != nil {
		return nil, err
	}
	return textResult(c.outputs.abridge(review.Page(assessment, needs), maxReplyBytes), false), nil
}

func (c *conversation) reset(context.Context, arguments) (*sdk.CallToolResult, error) {
	clear(c.defined)
	return textResult("Variables, methods and classes are cleared.", false), c.Reset()
}
