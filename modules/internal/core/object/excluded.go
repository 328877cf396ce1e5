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

var ()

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
		{ractorClass, false, "new", insteadOfThread},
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
