package ast

// Local is a local variable.
type Local struct {
	Pos
	Name string
}

// InstanceVar is an instance variable. Name includes the @.
type InstanceVar struct {
	Pos
	Name string
}

// ClassVar is a class variable. Name includes the @@.
type ClassVar struct {
	Pos
	Name string
}

// Global is a global variable, $~, $& and $1 among them. Name includes the $.
type Global struct {
	Pos
	Name string
}

// Const is Name, Scope::Name, or ::Name when Top is set.
type Const struct {
	Pos
	Scope Node
	Name  string
	Top   bool
}

// Assign is Target = Value.
//
// A target is a variable, a [Const], or a [Call] named for its reader: a.b = 1
// has the call "b", and a[i] = 1 has the call "[]" with the argument i.
type Assign struct {
	Pos
	Target, Value Node
}

// OpAssign is Target Op= Value, where Op is a binary operator, "&&" or "||".
type OpAssign struct {
	Pos
	Target Node
	Op     string
	Value  Node
}

// MultiAssign is a, b = Value. Several values on the right are one [Array].
type MultiAssign struct {
	Pos
	Targets *Targets
	Value   Node
}

// Targets is a list to destructure into. An item is an assignment target, a
// nested Targets, or at most one [Splat], whose Value is nil for a bare star.
type Targets struct {
	Pos
	Items []Node
}

// MatchAssign is /(?<name>…)/ =~ text, which assigns each named group to the
// local of that name. Match is the =~ call.
type MatchAssign struct {
	Pos
	Match *Call
	Names []string
}

// Defined is defined?(Value).
type Defined struct {
	Pos
	Value Node
}
