package object

import "github.com/adjutant/adjutant/internal/runtime/rt"

func defineThreadSettings(class rt.Definer) {
	flag := func(name string, inverted bool, own func(*thread) *bool, usual func(*threadDefaults) *bool) {
		class.Def(name+"() -> Boolean", func(c *call, self value, _ arguments) value {
			return rt.Bool(*own(rt.Read[thread](c, self)) != inverted)
		})
		class.Def(name+"=(on)", func(c *call, self value, args arguments) value {
			*own(rt.Write[thread](c, self)) = c.Truthy(args[0]) != inverted
			c.Decide()
			return args[0]
		})
		class.Static().Def(name+"() -> Boolean", func(c *call, _ value, _ arguments) value {
			return rt.Bool(*usual(rt.Read[threadDefaults](c, rt.State[threadDefaults](c))) != inverted)
		})
		class.Static().Def(name+"=(on)", func(c *call, _ value, args arguments) value {
			*usual(rt.Write[threadDefaults](c, rt.State[threadDefaults](c))) = c.Truthy(args[0]) != inverted
			c.Decide()
			return args[0]
		})
	}
	flag("report_on_exception", true, func(t *thread) *bool { return &t.quiet }, func(d *threadDefaults) *bool { return &d.quiet })
	flag("abort_on_exception", false, func(t *thread) *bool { return &t.aborts }, func(d *threadDefaults) *bool { return &d.aborts })

	class.Def("name() -> String", func(c *call, self value, _ arguments) value { return rt.Read[thread](c, self).name })
	class.Def("name=(name)", func(c *call, self value, args arguments) value {
		name := rt.Nil
		if !c.IsNil(args[0]) {
			name = c.Freeze(c.NewString(c.Str(args[0])))
		}
		rt.Write[thread](c, self).name = name
		return args[0]
	})
	class.Def("priority() -> Integer", func(c *call, self value, _ arguments) value { return rt.Int(rt.Read[thread](c, self).priority) })
	class.Def("priority=(priority)", func(c *call, self value, args arguments) value {
		priority := min(max(c.Int(args[0]), -3), 3) // it is kept, and changes no thread's turn
		rt.Write[thread](c, self).priority = priority
		return args[0]
	})
}

// A localTable picks one of a thread's hashes of values by name.
type localTable func(*thread) *value

func fiberLocals(t *thread) *value     { return &t.locals }
func threadVariables(t *thread) *value { return &t.variables }
func fiberStorage(t *thread) *value    { return &t.storage }

func (table localTable) lookUp(c *call, self, key value) (value, bool) {
	name, hash := c.Symbol(key).Value(), *table(rt.Read[thread](c, self))
	if c.IsNil(hash) {
		return rt.Nil, false
	}
	return c.Hash(hash).Get(c, name)
}

func (table localTable) get(c *call, self value, args arguments) value {
	v, _ := table.lookUp(c, self, args[0])
	return v
}

func (table localTable) has(c *call, self value, args arguments) value {
	v, _ := table.lookUp(c, self, args[0])
	return rt.Bool(!c.IsNil(v))
}

// set keeps a nil like any other value, so that it need not look at what it stores.
func (table localTable) set(c *call, self value, args arguments) value {
	name, hash := c.Symbol(args[0]).Value(), table(rt.Write[thread](c, self))
	if c.IsNil(*hash) {
		*hash = c.NewHash(1).Value()
	}
	c.MutHash(*hash).Set(c, name, args[1])
	return args[1]
}

func (table localTable) keys(c *call, self value, _ arguments) value {
	keys := c.NewArray(0)
	if hash := *table(rt.Read[thread](c, self)); !c.IsNil(hash) {
		for key, v := range c.Hash(hash).All {
			if !c.IsNil(v) {
				keys.Push(c, key)
			}
		}
	}
	return keys.Value()
}

func defineThreadLocals(class rt.Definer) {
	locals, variables := localTable(fiberLocals), localTable(threadVariables)
	class.Def("[](key)", locals.get)
	class.Def("[]=(key, value)", locals.set)
	class.Def("key?(key)", locals.has)
	class.Def("keys() -> Array<Symbol>", locals.keys)
	class.Def("fetch(key, default = nil, &block)", func(c *call, self value, args arguments) value {
		switch v := locals.get(c, self, args); {
		case !c.IsNil(v):
			return v
		case c.HasBlock():
			return c.Yield(args[0])
		case len(args) > 1:
			return args[1]
		}
		return c.RaiseKey(self, args[0], "key not found: %s", c.Inspect(args[0]))
	}).Once()
	class.Def("thread_variable_get(key)", variables.get)
	class.Def("thread_variable_set(key, value)", variables.set).Does(rt.Mutates)
	class.Def("thread_variable?(key)", variables.has)
	class.Def("thread_variables() -> Array<Symbol>", variables.keys)
}
