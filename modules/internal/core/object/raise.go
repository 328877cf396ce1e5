package object

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var (
	symCause     = rt.Intern("cause")
	symException = rt.Intern("exception")
	symToStr     = rt.Intern("to_str")
)

func defineRaise(b *rt.Builder) {
	b.Kernel().Def("raise, fail(*arguments)", kernelRaise)
}

func kernelRaise(c *call, _ value, args arguments) value {
	var cause value
	hasCause := false
	if c.KeywordsLast() {
		last := args[len(args)-1]
		if cause, hasCause = c.Hash(last).Get(c, symCause.Value()); hasCause {
			rest := c.Copy(last)
			c.MutHash(rest).Delete(c, symCause.Value())
			args = slices.Clone(args[:len(args)-1])
			if c.Hash(rest).Len() > 0 {
				args = append(args, rest)
			} else if len(args) == 0 {
				c.Raise(rt.ArgumentError, "only cause is given with no arguments")
			}
		}
	}
	c.CheckArity(len(args), 0, 3)
	exception := makeException(c, args)
	if len(args) == 3 && !c.IsNil(args[2]) {
		c.Send(exception, symSetBacktrace, args[2])
	}
	if hasCause && !c.Identical(cause, exception) {
		setCause(c, exception, cause)
	}
	return c.Fail(exception)
}

func makeException(c *call, args arguments) value {
	if len(args) == 0 {
		if last := c.Interp().LastError; !c.IsNil(last) {
			return last
		}
		return c.NewError(rt.RuntimeError, "")
	}
	if len(args) == 1 && c.Kind(args[0]) != rt.KindClass {
		if message, ok := c.TryConvert(args[0], rt.KindString, "String", symToStr); ok { // moved, not read
			return rt.NewData(c, rt.RuntimeError, rt.Exception{Message: message})
		}
	}
	if !c.HasMethod(args[0], symException, true) {
		c.Raise(rt.TypeError, "exception class/object expected")
	}
	exception := c.Send(args[0], symException, args[1:min(len(args), 2)]...)
	if _, ok := rt.As[rt.Exception](c, exception); !ok {
		c.Raise(rt.TypeError, "exception object expected")
	}
	return exception
}

func setCause(c *call, exception, cause value) {
	for link := cause; !c.IsNil(link); c.Step(1) {
		e, ok := rt.As[rt.Exception](c, link)
		if !ok {
			c.Raise(rt.TypeError, "exception object expected")
		}
		if c.Identical(link, exception) {
			c.Raise(rt.ArgumentError, "circular causes")
		}
		link = e.Cause
	}
	if !c.IsFrozen(exception) {
		e := rt.Write[rt.Exception](c, exception)
		e.Cause, e.CauseSet = cause, true
	}
}
