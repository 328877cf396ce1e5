package object

import "github.com/adjutant/adjutant/internal/runtime/rt"

// exclusion is [rt.Exclusion], for writing as a row of a table.
type exclusion rt.Exclusion

const (
	insteadOfThread  = "do the work in order, with each or map"
	insteadOfTracing = "print what you want to see, or wrap the method with prepend"
)

// exclusions lists the methods that only raise an error saying what to write instead.
func exclusions() []exclusion {
	return []exclusion{
		{rt.KernelModule, false, "set_trace_func, trace_var, untrace_var", insteadOfTracing},
		{objectSpaceModule, false, "count_objects, _id2ref", "keep your own list of the objects"},
	}
}

func defineExclusions(b *rt.Builder) {
	for _, x := range exclusions() {
		b.Exclude(rt.Exclusion(x))
	}
}
