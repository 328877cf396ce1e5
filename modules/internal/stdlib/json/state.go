package json

import "github.com/adjutant/adjutant/internal/runtime/rt"

// format is how text is generated, and the payload of a JSON::State.
type format struct {
	indent, space, spaceBefore, objectBreak, arrayBreak   string
	maxNesting, depth                                     int
	allowNaN, asciiOnly, scriptSafe, strict, noDuplicates bool
}

var (
	compact = format{maxNesting: defaultMaxNesting}
	pretty  = format{maxNesting: defaultMaxNesting, indent: "  ", space: " ", objectBreak: "\n", arrayBreak: "\n"}
)

var settingNames = [...]string{
	"indent", "space", "space_before", "object_nl", "array_nl", "allow_nan", "ascii_only", "max_nesting", "script_safe", "strict", "depth",
}

// setting points at the field for an option, or is nil.
func (f *format) setting(name string) any {
	switch name {
	case "indent":
		return &f.indent
	case "space":
		return &f.space
	case "space_before":
		return &f.spaceBefore
	case "object_nl":
		return &f.objectBreak
	case "array_nl":
		return &f.arrayBreak
	case "max_nesting":
		return &f.maxNesting
	case "depth":
		return &f.depth
	case "allow_nan":
		return &f.allowNaN
	case "ascii_only":
		return &f.asciiOnly
	case "script_safe", "escape_slash":
		return &f.scriptSafe
	case "strict":
		return &f.strict
	}
	return nil
}

func (f *format) set(c *call, name string, v value) {
	switch field := f.setting(name).(type) {
	case *string:
		*field = ""
		if c.Kind(v) == rt.KindString {
			*field = c.Str(v)
		} else if c.Truthy(v) {
			c.Raise(rt.TypeError, "wrong argument type %s (expected String)", c.TypeName(v))
		}
	case *int:
		*field = max(0, toMaxNesting(c, v))
	case *bool:
		*field = c.Truthy(v)
	}
	if name == "allow_duplicate_key" {
		f.noDuplicates = c.Kind(v) == rt.KindFalse
	}
}

func (f *format) get(c *call, name string) value {
	switch field := f.setting(name).(type) {
	case *string:
		return c.NewString(*field)
	case *int:
		return rt.Int(*field)
	case *bool:
		return rt.Bool(*field)
	}
	return rt.Nil
}

// with is f changed by a hash of options, or replaced by a JSON::State.
func (f format) with(c *call, options value) format {
	if state, ok := rt.As[format](c, options); ok {
		return *state
	}
	if c.Kind(options) == rt.KindHash {
		eachOption(c, options, func(name string, v value) { f.set(c, name, v) })
	}
	return f
}

func defineState(b *rt.Builder) {
	class := b.Class(stateClass).Allocator(func(c *call, class *rt.Class) value { return rt.NewData(c, class, compact) })
	configure := func(c *call, self value, a args) value {
		f := rt.Write[format](c, self)
		*f = f.with(c, a.At(0))
		return self
	}
	class.Static().Def("from_state(options)", func(c *call, _ value, a args) value {
		if c.IsA(a[0], stateClass) {
			return a[0]
		}
		return rt.NewData(c, stateClass, compact.with(c, a[0]))
	})
	class.Private().Def("initialize(options = nil)", configure)
	class.Def("configure, merge(options) -> self", configure).Does(rt.Mutates)
	class.Def("generate(value) -> String", func(c *call, self value, a args) value { return generate(c, a[0], *rt.Read[format](c, self)) })
	class.Def("[](name) -> data", func(c *call, self value, a args) value {
		return rt.Read[format](c, self).get(c, c.Symbol(a[0]).String())
	})
	class.Def("[]=(name, value)", func(c *call, self value, a args) value {
		rt.Write[format](c, self).set(c, c.Symbol(a[0]).String(), a[1])
		return a[1]
	})
	class.Def("to_h, to_hash() -> Hash", func(c *call, self value, _ args) value {
		f, out := rt.Read[format](c, self), c.NewHash(len(settingNames))
		for _, name := range settingNames {
			out.Set(c, rt.Intern(name).Value(), f.get(c, name))
		}
		return out.Value()
	})
	for _, name := range settingNames {
		names := name
		if _, isFlag := new(format).setting(name).(*bool); isFlag {
			names += ", " + name + "?"
		}
		class.Def(names+"() -> data", func(c *call, self value, _ args) value { return rt.Read[format](c, self).get(c, name) })
		class.Def(name+"=(value)", func(c *call, self value, a args) value {
			rt.Write[format](c, self).set(c, name, a[0])
			return a[0]
		})
	}
}
