package ast

// CaseIn is case with in clauses. An else clause that is present but empty is
// a [Nil].
type CaseIn struct {
	Pos
	Subject Node
	Clauses []In
	Else    Node
}

// In is one clause of a [CaseIn].
type In struct {
	Pos
	Pattern Node
	Guard   Node
	Unless  bool // the guard is written with unless
	Body    Node
}

// PatternTest is Value in Pattern, or Value => Pattern when Raises is set.
type PatternTest struct {
	Pos
	Value, Pattern Node
	Raises         bool
}

// ValuePattern matches by Value === subject. A pin is a ValuePattern too.
type ValuePattern struct {
	Pos
	Value Node
}

// BindPattern assigns the subject to a local: a bare name, or Pattern => Name.
type BindPattern struct {
	Pos
	Pattern Node // nil for a bare name
	Name    string
}

// AltPattern is Left | Right.
type AltPattern struct {
	Pos
	Left, Right Node
}

// ArrayPattern is Const[Before…, *Rest, After…].
type ArrayPattern struct {
	Pos
	Const   Node
	Before  []Node
	HasRest bool
	Rest    string // empty for a bare star
	After   []Node
}

// FindPattern is Const[*Before, Middle…, *After]. A bare star has no name.
type FindPattern struct {
	Pos
	Const  Node
	Before string
	Middle []Node
	After  string
}

// HashPattern is Const(key: pattern, **Rest). A key written without a pattern
// arrives with a [BindPattern].
type HashPattern struct {
	Pos
	Const   Node
	Pairs   []PatternPair
	HasRest bool   // ** or **name
	Rest    string // empty for a bare **
	NoRest  bool   // **nil
}

// PatternPair is one key of a [HashPattern].
type PatternPair struct {
	Key     string
	Pattern Node
}
