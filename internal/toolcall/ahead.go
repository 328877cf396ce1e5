package toolcall

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/ahead"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// look returns the look ahead that the call is part of, once that is past its record.
func (c *Call) look() *ahead.Look {
	if tape := c.Interp().Tape; tape == nil || !tape.Simulating() {
		return nil
	}
	return ahead.LookOf(c.Context())
}

// foresee returns a placeholder for the call's result, unless a look ahead may make the call.
func (c *Call) foresee() (placeholder rt.Value, ok bool) {
	look := c.look()
	if look == nil {
		return placeholder, false
	}
	if !c.IsRisky() || c.Block() != nil { // nothing says what it would do
		return endLook(c.Call, placeholder, nil), true
	}
	tool := c.forLooks()
	tool.Fetchable = c.tool.Form == AsJSON && !c.HasSecrets() && c.Interp().Gate.Sealed(c.Total()) == 0 &&
		!slices.ContainsFunc(c.Subjects, func(s Subject) bool { return s.Kind == ifc.File })
	name := look.Placeholder(tool)
	if name == "" {
		return placeholder, false
	}
	c.Carry(c.resultLabel())
	c.Load(pendingLibrary)
	return rt.NewData(c.Call, pendingClass, pending{name: name}), true
}

func (c *Call) forLooks() ahead.Tool {
	native := c.Method().Native
	tool := ahead.Tool{Server: c.tool.Server, Name: native.Name, Args: c.Named, Changes: c.tool.Changes, Sweeping: native.Profile.Severity == risk.Error}
	for _, a := range c.Arguments {
		if a.Target {
			tool.Target += string(data.JSON(a.Plain))
		}
	}
	return tool
}

// fetchingOnce has a look ahead and the real run share one answer to a read.
func (c *Call) fetchingOnce(request effect.ToolCall, invoke effect.Invoke) effect.Invoke {
	look, turn, key := ahead.LookOf(c.Context()), ahead.TurnOf(c.Context()), request.Name+string(request.Arguments)
	if turn == nil || c.tool.Changes {
		return invoke
	}
	return func(ctx context.Context) (json.RawMessage, error) {
		if look != nil {
			return look.Fetch(ctx, key, invoke)
		}
		if fetched, ok := turn.Fetched(key); ok {
			return fetched()
		}
		return invoke(ctx)
	}
}

// noteFinished gives an approved plan the result that one of its placeholders stands for.
// A call that is replayed came before any look that still matters.
func (c *Call) noteFinished(r Result) {
	turn := ahead.TurnOf(c.Context())
	if turn == nil || ahead.LookOf(c.Context()) != nil || !c.IsRisky() || r.Err != nil {
		return
	}
	if tape := c.Interp().Tape; tape != nil && tape.Replaying() {
		return
	}
	turn.Finished(c.forLooks(), func() any {
		if r.JSON != nil {
			return json.RawMessage(r.JSON)
		}
		return data.Plain(r.Data)
	})
}

// IsProvisional reports whether Named is not what the tool would get, because an argument
// is masked or holds a placeholder.
func (c *Call) IsProvisional() bool {
	return c.HasSecrets() || c.look() != nil && ahead.Mentions(string(c.JSON))
}
