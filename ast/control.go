package ast

// If is if, unless, their modifiers and the ternary operator. For unless, the
// branches are already swapped and Unless records the spelling.
type If struct {
	Pos
	Cond, Then, Else Node
	Unless           bool
}

// And is && or and.
type And struct {
	Pos
	Left, Right Node
}

// Or is || or or.
type Or struct {
	Pos
	Left, Right Node
}

// FlipFlop is a range written as a condition.
type FlipFlop struct {
	Pos
	Begin, End Node
	Exclusive  bool
}

// While is while or until. BodyFirst marks begin … end while.
type While struct {
	Pos
	Cond, Body Node
	Until      bool
	BodyFirst  bool
}

// For is for Target in Collection. It opens no scope. Target is an assignment
// target or [Targets].
type For struct {
	Pos
	Target, Collection, Body Node
}

// Case is case with when clauses. Subject may be nil.
type Case struct {
	Pos
	Subject Node
	Whens   []When
	Else    Node
}

// When is one clause of a [Case]. A value may be a [Splat].
type When struct {
	Pos
	Values []Node
	Body   Node
}

// Begin is a body with rescue, else or ensure clauses, wherever it is written,
// or the rescue modifier. An else clause that is present but empty is a [Nil].
type Begin struct {
	Pos
	Body    Node
	Rescues []Rescue
	Else    Node
	Ensure  Node
}

// Rescue is one rescue clause. No Classes means StandardError, a class may be
// a [Splat], and Target is an optional assignment target.
type Rescue struct {
	Pos
	Classes []Node
	Target  Node
	Body    Node
}

// Return leaves a method. Several values are one [Array].
type Return struct {
	Pos
	Value Node
}

// Break leaves a loop, or the call that a block was given to.
type Break struct {
	Pos
	Value Node
}

// Next ends one round of a loop or block.
type Next struct {
	Pos
	Value Node
}

// Redo restarts one round of a loop or block.
type Redo struct{ Pos }

// Retry restarts the body that a rescue clause belongs to.
type Retry struct{ Pos }
