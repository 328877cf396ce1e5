package ast

// Pos is a place in the source. Line and Column start at 1, and Column counts
// characters.
type Pos struct{ Line, Column int32 }

// Position makes every struct that embeds a Pos a [Node].
func (p Pos) Position() Pos { return p }

// Node is an expression, an assignment target, an argument or a pattern.
type Node interface{ Position() Pos }

// Program is one source file.
type Program struct {
	Pos
	File string
	Body Node
	// Locals starts with the names the parser was told about, in their order.
	Locals []string
	// FrozenStrings is set by the frozen_string_literal comment.
	FrozenStrings bool
	// Context is set for the text of an eval. Locals then names only those that the text adds.
	Context *Context
	// Data is the text after __END__, or nil without that marker.
	Data *string
}

// Seq runs statements in order and has the value of the last. Parentheses
// around anything but one plain expression are a Seq too.
type Seq struct {
	Pos
	Stmts []Node
}

// Context is the place where the text of an eval runs.
type Context struct {
	// Scopes names the locals that the text can see: first those of the method, class
	// body or file, and then those of each block inside it.
	Scopes [][]string
	// InMethod says that the text may yield.
	InMethod bool
}
