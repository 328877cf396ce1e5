package object

import "github.com/adjutant/adjutant/internal/runtime/rt"

// exclusion is [rt.Exclusion], for writing as a row of a table.
type exclusion rt.Exclusion

const (
	insteadOfEval    = "write the code out, or use send, define_method or const_get for a computed name"
	insteadOfBinding = "pass the values as arguments or in a Hash"
	insteadOfThread  = "do the work in order, with each or map"
	insteadOfLoad    = "use require_relative with a literal path"
	insteadOfTracing = "print what you want to see, or wrap the method with prepend"
)

var (
	fiberClass      = rt.NewClass(rt.ObjectClass, "Fiber", rt.ObjectClass)
	sizedQueueClass = rt.NewClass(rt.ObjectClass, "SizedQueue", rt.ObjectClass)
	conditionClass  = rt.NewClass(rt.ObjectClass, "ConditionVariable", rt.ObjectClass)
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
		{threadClass, false, "new, start, fork", insteadOfThread},
		{ractorClass, false, "new", insteadOfThread},
		{signalModule, false, "trap", "clean up in an ensure clause, or with at_exit"},
		{sizedQueueClass, false, "new", "use an Array, with push and shift"},
		{conditionClass, false, "new", insteadOfThread},
		{fiberClass, false, "new, yield, current", "use Enumerator.new { |y| y << value } and call next on it"},
		{objectSpaceModule, false, "count_objects, _id2ref", "keep your own list of the objects"},
	}
}

func defineExclusions(b *rt.Builder) {
	for _, x := range exclusions() {
		b.Exclude(rt.Exclusion(x))
	}
	module := b.Class(rt.ModuleClass)
	module.Def("autoload?(name, inherit = true)", returns(rt.Nil))
	b.Kernel().Def("autoload?(name, inherit = true)", returns(rt.Nil))
}
