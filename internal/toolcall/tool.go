package toolcall

import (
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// Tool says what is particular to one tool. Its risk profile is that of the native
// that it is declared as. A tool without one is invoked with no look at its arguments.
type Tool struct {
	// Server names what serves the tool, for the bound on each server's calls.
	Server string
	// Name is the tool's own, and Parties what its profile says of who hears of it.
	Name    string
	Parties ifc.Parties
	// Entry, if set, names the entry under tools in a policy that comes before Parties.
	Entry func(c *Call) (server, tool string)
	// Lists, if set, reports whether the tool's schema has an argument of this name.
	Lists func(argument string) bool
	// Bind names the arguments of a call, without reading them.
	Bind func(c *Call, args rt.Args) []Argument
	// Form says how the tool takes them.
	Form Form
	// Check raises if the arguments are not acceptable. It may be nil.
	Check func(c *Call)
	// Accepts reports whether a guard may set the argument with this name. Nil accepts any.
	Accepts func(c *Call, name string) bool

	// Subjects lists what the call acts on. It is called again if a guard rebuilds
	// the arguments.
	Subjects func(c *Call) []Subject
	// Allowed is called between the gate and the tool, and may be nil. It lets labels
	// follow the arguments to where the tool puts them, since a call may fail half-way.
	Allowed func(c *Call)

	// Invoke does the work. Simulate, which may be nil, takes its place in a rehearsal.
	Invoke, Simulate Perform
	// Changes says that Invoke could change something real, so that a rehearsal
	// stops at the tool unless it has a Simulate.
	Changes bool
	// ErrorClass returns the class to raise for a failure. The name is that of its
	// effect.ToolError, or empty.
	ErrorClass func(c *Call, name string) *rt.Class
}

// Call is one call of a tool.
type Call struct {
	*rt.Call
	Self rt.Value
	// Arguments are in the order in which Bind named them. Named holds them as plain
	// data, and JSON as an object in that order if the tool's form is [AsJSON].
	Arguments []Argument
	Named     map[string]any
	JSON      []byte
	Subjects  []Subject
	// Verdict is the gate's latest.
	Verdict gate.Verdict

	tool    *Tool
	effects []gate.Effect
	sources []ifc.Subject
	hearers *gate.Hearers
	// origins are those of the sources that the result is labelled with record by record.
	origins []ifc.Provenance
	// judged is the label of all that the tool may know without a second judgement.
	judged gate.Label
}

// Call is the body of the tool's native.
func (t *Tool) Call(rc *rt.Call, self rt.Value, args rt.Args) rt.Value {
	c := &Call{Call: rc, Self: self, tool: t}
	c.Arguments = t.Bind(c, args)
	if c.IsRisky() {
		c.Touch(self)
		c.readArguments()
		c.takeEntry()
		c.authorize()
		c.unseal()
		c.labelSources()
	}
	if placeholder, ok := c.foresee(); ok {
		return placeholder
	}
	return c.finish(c.invoke())
}

// IsRisky reports whether the call passes the gate.
func (c *Call) IsRisky() bool { return c.Method().Native.Profile != nil }
