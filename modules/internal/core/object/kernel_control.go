package object

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/vm/effect"
)

var (
	fieldTag   = rt.Intern("tag")
	fieldValue = rt.Intern("value")
	symDivmod  = rt.Intern("divmod")
)

func defineKernelControl(b *rt.Builder) {
	kernel := b.Kernel()
	kernel.Def("restricted_arguments() -> Array", func(c *call, _ value, _ arguments) value {
		names := c.NewArray(len(c.Rebuilt()))
		for _, name := range c.Rebuilt() {
			names.Push(c, c.NewSymbol(name).Value())
		}
		return names.Value()
	})
	kernel.Def("loop(&block)", kernelLoop).Enumerates(returns(rt.Float(math.Inf(1))))
	kernel.Def("catch(tag = Object.new, &block)", func(c *call, _ value, args arguments) value {
		if !c.HasBlock() {
			c.Raise(rt.LocalJumpError, "no block given")
		}
		tag := args.At(0)
		if len(args) == 0 {
			tag = c.NewObject(rt.ObjectClass)
		}
		return c.Catch(tag, func() value { return c.Iterate(tag) })
	}).Once()
	kernel.Def("throw(tag, value = nil)", kernelThrow)
	kernel.Def("proc(&block) -> Proc", func(c *call, _ value, _ arguments) value { return needBlock(c, noBlockForProc).Value() })
	kernel.Def("lambda(&block) -> Proc", kernelLambda)
	kernel.Def("block_given?, iterator?()", func(c *call, _ value, _ arguments) value {
		return rt.Bool(c.Caller() != nil && c.Caller().MethodBlock() != nil)
	})
	kernel.Def("__method__() -> Symbol", runningMethod(func(m *rt.Method) *rt.Symbol { return m.Original }))
	kernel.Def("__callee__() -> Symbol", runningMethod(func(m *rt.Method) *rt.Symbol { return m.Name }))
	kernel.Def("sleep(seconds = nil) -> Integer", kernelSleep)
	kernel.Def("exit(status = true) -> nil", kernelExit).Does(rt.Exits)
	kernel.Def("exit!(status = false)", func(c *call, self value, args arguments) value {
		for c.Interp().NextAtExit() != nil {
			c.Step(1)
		}
		return kernelExit(c, self, append(slices.Clip(args), rt.False))
	}).Does(rt.Exits)
	kernel.Def("abort(message = nil) -> nil", kernelAbort).Does(rt.Prints).Uses(rt.Conversion)
	kernel.Def("at_exit(&block) -> Proc", func(c *call, _ value, _ arguments) value {
		block := needBlock(c, "called without a block")
		c.AtExit(block)
		return block.Value()
	}).Once()
	kernel.Def("require(library)", func(c *call, _ value, args arguments) value {
		return rt.Bool(c.Interp().Loader.Require(c, pathText(c, args[0])))
	})
	kernel.Def("require_relative(path)", func(c *call, _ value, args arguments) value {
		return rt.Bool(c.Interp().Loader.RequireRelative(c, pathText(c, args[0])))
	})
}

func runningMethod(name func(*rt.Method) *rt.Symbol) rt.Func {
	return func(c *call, _ value, _ arguments) value {
		if frame := c.Caller(); frame != nil && frame.Code.Method != nil {
			return name(frame.Code.Method).Value()
		}
		return rt.Nil
	}
}

func pathText(c *call, v value) string {
	if path, ok := c.TrySend(v, rt.Intern("to_path")); ok {
		v = path
	}
	return c.Str(v)
}

func kernelLoop(c *call, _ value, _ arguments) value {
	// Yielding integers is the quick way, and is the same to a block that takes no value.
	block := c.Block()
	ignoresValues := block.Code != nil && !block.Lambda && block.Code.Func.Params.Count() == 0
	stop, raised := c.Rescue(func() {
		for v := rt.Nil; !v.IsUnwinding(); {
			c.Step(1)
			if ignoresValues {
				v = c.IterateInts(0, 0, math.MaxUint, rt.Nil)
			} else {
				v = c.IterateAll()
			}
		}
		if u := c.Interp().Pending; u.Kind == rt.UnwindRaise {
			panic(u)
		}
	}, rt.StopIteration)
	if !raised {
		return rt.Unwinding
	}
	result, _ := c.Ivar(stop, rt.FieldResult)
	return result
}

func kernelThrow(c *call, _ value, args arguments) value {
	if answer, caught := c.Throw(args[0], args.At(1)); caught {
		return answer
	}
	exception := c.NewError(rt.UncaughtThrowError, "uncaught throw %s", c.Inspect(args[0]))
	c.SetIvar(exception, fieldTag, args[0])
	c.SetIvar(exception, fieldValue, args.At(1))
	return c.Fail(exception)
}

func kernelLambda(c *call, _ value, _ arguments) value {
	literal := c.Caller() != nil && c.Block() == &c.Caller().Literal
	block := needBlock(c, noBlockForProc)
	if block.Lambda {
		return block.Value()
	}
	if !literal {
		c.Raise(rt.ArgumentError, "the lambda method requires a literal block")
	}
	return c.AsLambda(block).Value()
}

func kernelSleep(c *call, _ value, args arguments) value {
	duration := time.Duration(math.MaxInt64)
	if !c.IsNil(args.At(0)) {
		if seconds := interval(c, args[0]); seconds < duration.Seconds() {
			duration = time.Duration(seconds * float64(time.Second))
		}
	}
	c.Decide() // the clock will show how long it was
	return rt.Int(int64(c.Sleep(duration).Round(time.Second) / time.Second))
}

func interval(c *call, v value) (seconds float64) {
	if c.IsA(v, rt.NumericClass) {
		seconds = c.Float(v)
	} else if parts, ok := c.TrySend(v, symDivmod, rt.Int(1)); ok {
		seconds = c.Float(c.Array(parts).At(0)) + c.Float(c.Array(parts).At(1))
	} else {
		c.Raise(rt.TypeError, "can't convert %s into time interval", c.ClassOf(v))
	}
	switch {
	case seconds < 0:
		c.Raise(rt.ArgumentError, "time interval must not be negative")
	case math.IsNaN(seconds):
		c.Raise(rt.FloatDomainError, "NaN")
	}
	return seconds
}

// exitStatus converts true, false or an integer.
func exitStatus(c *call, v value) value {
	switch c.Kind(v) {
	case rt.KindTrue:
		return rt.Int(0)
	case rt.KindFalse:
		return rt.Int(1)
	}
	return rt.Int(c.Int(v))
}

func failWithExit(c *call, status value, message string) value {
	exception := c.NewError(rt.SystemExit, "%s", message)
	c.SetIvar(exception, rt.FieldStatus, status)
	return c.Fail(exception)
}

func kernelExit(c *call, _ value, args arguments) value {
	if len(args) == 0 {
		return failWithExit(c, rt.Int(0), "exit")
	}
	return failWithExit(c, exitStatus(c, args[0]), "exit")
}

func kernelAbort(c *call, _ value, args arguments) value {
	message := "exit"
	if len(args) > 0 {
		message = c.Str(args[0])
		c.Print(effect.Stderr, strings.TrimSuffix(message, "\n")+"\n")
	} else if last := c.Interp().LastError; !c.IsNil(last) {
		c.Print(effect.Stderr, fullMessage(c, last, keywordHash(c, symHighlight, rt.False), false, false))
	}
	return failWithExit(c, rt.Int(1), message)
}
