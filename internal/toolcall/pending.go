package toolcall

import (
	"github.com/adjutant/adjutant/internal/ahead"
	"github.com/adjutant/adjutant/internal/runtime/convert"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// A pending value stands for a result, or a part of it. It can be kept, indexed, matched,
// tidied and printed. Anything else that is asked of it ends the look.
type pending struct {
	name, steps string
}

var (
	pendingClass   = rt.NewClass(rt.ObjectClass, "PendingToolResult", rt.ObjectClass)
	pendingLibrary = &rt.Library{Names: []string{"pending"}, Source: parsesPending, Define: func(b *rt.Builder) {
		class := b.Class(pendingClass)
		class.Def("[], dig(*keys)", index)
		class.Def("fetch(key, default = nil, &block)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value { return index(c, self, args[:1]) })
		class.Def("match(pattern)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
			return stepped(c, self, ahead.Match(c.Inspect(args[0])))
		})
		for _, name := range ahead.Methods() {
			class.Def(name+"(*arguments)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
				if len(args) > 0 {
					return endLook(c, self, args)
				}
				return stepped(c, self, "."+name)
			})
		}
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
	steps := ""
	if len(args) > 0 && c.ClassOf(args[0]).Name() == "Regexp" {
		if steps, args = ahead.Match(c.Inspect(args[0])), args[1:]; len(args) == 0 {
			args = rt.Args{rt.Int(0)}
		}
	}
	for _, key := range args {
		steps += ahead.Key(convert.ToGo(c, key))
	}
	return stepped(c, self, steps)
}

func stepped(c *rt.Call, self rt.Value, steps string) rt.Value {
	p := rt.Read[pending](c, self)
	c.Charge(len(p.steps) + len(steps))
	return rt.NewData(c, pendingClass, pending{p.name, p.steps + steps})
}

func textOfPending(c *rt.Call, v rt.Value) string {
	p := rt.Read[pending](c, v)
	text, ok := ahead.Write(p.name, p.steps)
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
