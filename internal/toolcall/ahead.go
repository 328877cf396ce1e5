package toolcall

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/ahead"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/runtime/convert"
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

// A pending value stands for a result, or the part of it under some keys. It can be kept,
// indexed and printed. Anything else that is asked of it ends the look.
type pending struct {
	name string
	keys []any
}

var (
	pendingClass   = rt.NewClass(rt.ObjectClass, "PendingToolResult", rt.ObjectClass)
	pendingLibrary = &rt.Library{Names: []string{"pending"}, Source: parsesPending, Define: func(b *rt.Builder) {
		class := b.Class(pendingClass)
		class.Def("[], dig(*keys)", index)
		class.Def("fetch(key, default = nil, &block)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value { return index(c, self, args[:1]) })
		class.Def("to_s, to_str, inspect()", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return c.NewString(textOfPending(c, self)) })
		class.Def("to_ary, to_hash()", func(*rt.Call, rt.Value, rt.Args) rt.Value { return rt.Nil })
		class.Def("method_missing, ==, !=, !, nil?, is_a?, kind_of?, respond_to?(*arguments, **keywords, &block)", endLook)
	}}
)

// parsesPending lets a result that will be JSON as text stand for what it holds.
const parsesPending = `
if defined?(JSON)
  JSON.singleton_class.prepend(Module.new { def parse(text, ...) = PendingToolResult === text ? text : super })
end
`

func init() { rt.NotSaved[pending]("pending") }

func index(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	p := *rt.Read[pending](c, self)
	p.keys = slices.Clip(p.keys)
	for _, key := range args {
		p.keys = append(p.keys, convert.ToGo(c, key))
	}
	return rt.NewData(c, pendingClass, p)
}

func textOfPending(c *rt.Call, v rt.Value) string {
	p := rt.Read[pending](c, v)
	text, ok := ahead.Write(p.name, p.keys)
	if !ok {
		endLook(c, v, nil)
	}
	return text
}

func endLook(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value {
	ahead.LookOf(c.Context()).End()
	c.CheckGate(c.Interp().Tape.Unsimulated("what follows"))
	return rt.Nil
}
