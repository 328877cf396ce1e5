package ast

// Def defines a method, on Singleton when that is set.
type Def struct {
	Pos
	Singleton Node
	Name      string
	Params    Params
	Locals    []string // parameters included
	Body      Node
}

// Class opens a class.
type Class struct {
	Pos
	Path   *Const
	Super  Node
	Locals []string
	Body   Node
}

// SingletonClass is class << Target.
type SingletonClass struct {
	Pos
	Target Node
	Locals []string
	Body   Node
}

// Module opens a module.
type Module struct {
	Pos
	Path   *Const
	Locals []string
	Body   Node
}

// Alias is the alias keyword. New and Old are both a [Global], or each a
// [Symbol] or [DynamicSymbol].
type Alias struct {
	Pos
	New, Old Node
}

// Undef is the undef keyword. A name is a [Symbol] or [DynamicSymbol].
type Undef struct {
	Pos
	Names []Node
}
