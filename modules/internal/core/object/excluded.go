package object

import "github.com/adjutant/adjutant/internal/runtime/rt"

// Exclusion is a part of Ruby that is left out on purpose.
type Exclusion struct {
	// Owner is the class or module. Its own methods are meant, unless Instance is
	// set; those of Kernel are the functions.
	Owner    *rt.Class
	Instance bool
	// Methods lists the names, separated by commas.
	Methods string
	// Instead says what to write.
	Instead string
}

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

// Exclusions lists the methods that only raise an error saying what to write instead.
func Exclusions() []Exclusion {
	return []Exclusion{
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
	for _, x := range Exclusions() {
		definer, prefix := b.Class(x.Owner), ""
		if x.Owner == rt.KernelModule {
			definer = definer.Functions()
		} else if !x.Instance {
			definer, prefix = definer.Static(), x.Owner.Name()+"."
		}
		definer.Def(x.Methods+"(*arguments)", func(c *call, _ value, _ arguments) value {
			return c.RaiseExcluded(prefix+c.Method().Original.String(), x.Instead)
		})
	}
	// With none of these, there are none to report.
	none := func(c *call, _ value, _ arguments) value { return c.ArrayOf() }
	module := b.Class(rt.ModuleClass)
	module.Def("refinements() -> Array", none)
	module.Static().Def("used_modules, used_refinements() -> Array", none)
	module.Def("autoload?(name, inherit = true)", returns(rt.Nil))
	b.Kernel().Def("autoload?(name, inherit = true)", returns(rt.Nil))
}
