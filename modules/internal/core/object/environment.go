package object

import (
	"runtime"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// rubyVersion is the release of CRuby whose behaviour scripts get.
const rubyVersion = "4.0.6"

// settings is the state behind Ruby's global switches. Its zero value is how a
// script starts.
type settings struct {
	silent, verbose, debug bool
	programName            value // nil until the script sets $0
	categoryChanged        [len(warningCategories)]bool
	gcDisabled             bool
}

func readSettings(c *call) *settings { return rt.Read[settings](c, rt.State[settings](c)) }

func changeSettings(c *call) *settings { return rt.Write[settings](c, rt.State[settings](c)) }

func defineEnvironment(b *rt.Builder) {
	object, ruby := b.Class(rt.ObjectClass), b.Class(rubyModule)
	for _, constant := range [...][2]string{
		{"VERSION", rubyVersion}, {"ENGINE", "ruby"}, {"ENGINE_VERSION", rubyVersion},
		{"RELEASE_DATE", "2026-07-14"}, {"REVISION", "adjutant"}, {"COPYRIGHT", "adjutant - Copyright (C) its authors"},
		{"PLATFORM", runtime.GOARCH + "-" + runtime.GOOS},
		{"DESCRIPTION", "adjutant (ruby " + rubyVersion + ") [" + runtime.GOARCH + "-" + runtime.GOOS + "]"},
	} {
		object.StringConst("RUBY_"+constant[0], constant[1])
		ruby.StringConst(constant[0], constant[1])
	}
	object.Const("RUBY_PATCHLEVEL", rt.Int(0))
	ruby.Const("PATCHLEVEL", rt.Int(0))

	b.Global("$!", rt.Global{Class: rt.ExceptionClass, Get: func(c *call) value { return c.Interp().LastError }})
	b.Global("$@", rt.Global{
		Class: rt.ArrayClass,
		Get: func(c *call) value {
			if last := c.Interp().LastError; !c.IsNil(last) {
				return c.Send(last, symBacktrace)
			}
			return rt.Nil
		},
		Set: func(c *call, v value) {
			if c.IsNil(c.Interp().LastError) {
				c.Raise(rt.ArgumentError, "$! not set")
			}
			c.Send(c.Interp().LastError, symSetBacktrace, v)
		},
	})
	programName := rt.Global{
		Class: rt.StringClass,
		Get: func(c *call) value {
			if name := readSettings(c).programName; !c.IsNil(name) {
				return name
			}
			return c.NewString(c.Interp().Script.Name)
		},
		Set: func(c *call, v value) { changeSettings(c).programName = c.NewString(c.Str(v)) },
	}
	b.Global("$0", programName)
	b.Global("$PROGRAM_NAME", programName)
	verbose := rt.Global{
		Get: func(c *call) value {
			if s := readSettings(c); !s.silent {
				return rt.Bool(s.verbose)
			}
			return rt.Nil
		},
		Set: func(c *call, v value) {
			s := changeSettings(c)
			s.silent, s.verbose = c.IsNil(v), c.Truthy(v)
		},
	}
	for _, name := range [...]string{"$VERBOSE", "$-v", "$-w"} {
		b.Global(name, verbose)
	}
	b.Global("$-W", rt.Global{Class: rt.IntegerClass, Get: func(c *call) value {
		switch s := readSettings(c); {
		case s.silent:
			return rt.Int(0)
		case s.verbose:
			return rt.Int(2)
		}
		return rt.Int(1)
	}})
	debug := rt.Global{
		Get: func(c *call) value { return rt.Bool(readSettings(c).debug) },
		Set: func(c *call, v value) { changeSettings(c).debug = c.Truthy(v) },
	}
	b.Global("$DEBUG", debug)
	b.Global("$-d", debug)
}

var rubyModule = rt.NewModule(rt.ObjectClass, "Ruby")
