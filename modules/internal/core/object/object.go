// Package object is Ruby's object model: BasicObject, Kernel, Module and Class,
// procs and methods, the exception tree, Struct and Data.
package object

import "github.com/adjutant/adjutant/internal/runtime/rt"

// The runtime's types, as every native names them.
type (
	value     = rt.Value
	call      = rt.Call
	arguments = rt.Args
)

// Define declares the object model.
func Define(b *rt.Builder) {
	for _, define := range []func(*rt.Builder){
		defineBasicObject, defineKernelObject, defineKernelCopy, defineKernelVariables, defineKernelControl,
		defineKernelOutput, defineKernelConversion, defineEnvironment, defineGlobals,
		defineModule, defineModuleMethods, defineModuleConstants, defineMethodLists, defineClass,
		defineNil, defineBooleans, defineComparable, defineProc, defineMethod,
		defineRaise, defineException, defineExceptionFields, defineErrno, defineBacktrace,
		defineStruct, defineData, definePrettyPrint, defineGC, defineThread, defineBinding, defineLoading, defineExclusions,
		defineRefinement, defineRactor, defineObjectSpace,
	} {
		define(b)
	}
}

var (
	symCall       = rt.Intern("call")
	symEqual      = rt.Intern("==")
	symInitialize = rt.Intern("initialize")
	symInspect    = rt.Intern("inspect")
	symNew        = rt.Intern("new")
	symToA        = rt.Intern("to_a")
	symToS        = rt.Intern("to_s")
)

// returns makes a native that always gives the same immediate.
func returns(v value) rt.Func { return func(*call, value, arguments) value { return v } }

func itself(_ *call, self value, _ arguments) value { return self }

// frozenText makes a native that gives a frozen US-ASCII string.
func frozenText(text string) rt.Func {
	return func(c *call, _ value, _ arguments) value { return c.Freeze(c.NewStringAs(text, rt.USASCII)) }
}

// optionalFlag reads a positional flag that is true unless it is given.
func optionalFlag(c *call, args arguments, i int) bool { return len(args) <= i || c.Truthy(args[i]) }

// arrayOf makes an array with one element for each item.
func arrayOf[T any](c *call, items []T, element func(T) value) value {
	out := c.NewArray(len(items))
	for _, item := range items {
		out.Push(c, element(item))
	}
	return out.Value()
}

func symbolArray(c *call, names []*rt.Symbol) value { return arrayOf(c, names, (*rt.Symbol).Value) }

func classArray(c *call, classes []*rt.Class) value { return arrayOf(c, classes, (*rt.Class).Value) }

// needBlock is the call's block, which may be stored.
func needBlock(c *call, message string) *rt.Proc {
	if !c.HasBlock() {
		c.Raise(rt.ArgumentError, "%s", message)
	}
	return c.KeepBlock()
}

// strictBool reads an argument that must be true or false.
func strictBool(c *call, v value, name string) bool {
	if k := c.Kind(v); k != rt.KindTrue && k != rt.KindFalse {
		c.Raise(rt.ArgumentError, "expected true or false as %s: %s", name, c.Inspect(v))
	}
	return c.Truthy(v)
}
