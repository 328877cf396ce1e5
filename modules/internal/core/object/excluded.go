package object

import "github.com/adjutant/adjutant/internal/runtime/rt"

// exclusion is [rt.Exclusion], for writing as a row of a table.
type exclusion rt.Exclusion

const (
	insteadOfEval       = "write the code out, or use send, define_method or const_get for a computed name"
	insteadOfBinding    = "pass the values as arguments or in a Hash"
	insteadOfThread     = "do the work in order, with each or map"
	insteadOfRefinement = "reopen the class, or write a module function"
	insteadOfLoad       = "use require_relative with a literal path"
	insteadOfTracing    = "print what you want to see, or wrap the method with prepend"
)

var (
	fiberClass        = rt.NewClass(rt.ObjectClass, "Fiber", rt.ObjectClass)
	ractorClass       = rt.NewClass(rt.ObjectClass, "Ractor", rt.ObjectClass)
	tracePointClass   = rt.NewClass(rt.ObjectClass, "TracePoint", rt.ObjectClass)
	sizedQueueClass   = rt.NewClass(rt.ObjectClass, "SizedQueue", rt.ObjectClass)
	conditionClass    = rt.NewClass(rt.ObjectClass, "ConditionVariable", rt.ObjectClass)
	marshalModule     = rt.NewModule(rt.ObjectClass, "Marshal")
	objectSpaceModule = rt.NewModule(rt.ObjectClass, "ObjectSpace")
)

// exclusions lists the methods that only raise an error saying what to write instead.
func exclusions() []exclusion {
	return []exclusion{
		{rt.KernelModule, false, "eval", insteadOfEval},
		{rt.KernelModule, false, "binding", insteadOfBinding},
		{rt.ProcClass, true, "binding", insteadOfBinding},
		{rt.KernelModule, false, "load, autoload", insteadOfLoad},
		{rt.ModuleClass, true, "autoload", insteadOfLoad},
		{rt.KernelModule, false, "test", "use File.exist?, File.directory? and the like"},
		{rt.KernelModule, false, "gem", "use the standard library, which adjutant guide lists"},
		{rt.KernelModule, false, "set_trace_func, trace_var, untrace_var", insteadOfTracing},
		{tracePointClass, false, "new, trace", insteadOfTracing},
		{rt.ModuleClass, true, "refine, using", insteadOfRefinement},
		{rt.MainSingleton, true, "using", insteadOfRefinement},
		{threadClass, false, "new, start, fork", insteadOfThread},
		{ractorClass, false, "new", insteadOfThread},
		{ractorClass, false, "make_shareable", "call freeze on the object and on what it holds"},
		{signalModule, false, "trap", "clean up in an ensure clause, or with at_exit"},
		{sizedQueueClass, false, "new", "use an Array, with push and shift"},
		{conditionClass, false, "new", insteadOfThread},
		{fiberClass, false, "new, yield, current", "use Enumerator.new { |y| y << value } and call next on it"},
		{marshalModule, false, "dump, load", "use JSON to store data, and dup, map or transform_values to copy it"},
		{objectSpaceModule, false, "each_object, count_objects, garbage_collect, define_finalizer, undefine_finalizer",
			"keep your own list of the objects, or use Class#subclasses"},
	}
}

func defineExclusions(b *rt.Builder) {
	for _, x := range exclusions() {
		b.Exclude(rt.Exclusion(x))
	}
	// With none of these, there are none to report.
	none := func(c *call, _ value, _ arguments) value { return c.ArrayOf() }
	module := b.Class(rt.ModuleClass)
	module.Def("refinements() -> Array", none)
	module.Static().Def("used_modules, used_refinements() -> Array", none)
	module.Def("autoload?(name, inherit = true)", returns(rt.Nil))
	b.Kernel().Def("autoload?(name, inherit = true)", returns(rt.Nil))
}
