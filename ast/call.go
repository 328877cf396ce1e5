package ast

// Call is a method call. Its Pos is where the whole expression starts, or the
// method's name when that stands on a later line.
//
// Operators are calls named "+", "-@", "!", "!=", "[]" and so on; not is "!",
// a.() is "call", and a backtick string is a call of "`" on self.
type Call struct {
	Pos
	Receiver Node // nil for a call on the implicit self
	Name     string
	Arguments
	SafeNav bool // written with &.
	Bare    bool // a lone identifier, which could have been a variable
}

// Arguments is what a call passes.
//
// Anonymous forwarding reads the locals named by [AnonymousRest],
// [AnonymousKeywords] and [AnonymousBlock]; (...) stands for all three.
type Arguments struct {
	// Args may hold a [Splat] anywhere and a [Hash] without braces last.
	Args      []Node
	BlockPass Node   // the value after &
	Block     *Block // a literal block
}

// The locals that hold parameters declared without a name.
const (
	AnonymousRest     = "*"
	AnonymousKeywords = "**"
	AnonymousBlock    = "&"
)

// Splat is *Value.
type Splat struct {
	Pos
	Value Node
}

// Super is a call of super. Implicit means that it has no argument list and
// passes on the method's own parameters.
type Super struct {
	Pos
	Arguments
	Implicit bool
}

// Yield calls the method's block.
type Yield struct {
	Pos
	Args []Node
}

// Block is a literal block. The parameters it and _1 arrive as ordinary
// required parameters with those names.
type Block struct {
	Pos
	Params Params
	Locals []string // parameters included
	Body   Node
}

// Lambda is ->(params) { body }.
type Lambda struct {
	Pos
	Block *Block
}

// Params is a parameter list.
type Params struct {
	Required []Param
	Optional []Param
	Rest     string // empty without one
	Post     []Param
	Keywords []Param // required when Default is nil
	// KeywordRest and Block are empty without one.
	KeywordRest   string
	Block         string
	NoKeywords    bool // **nil
	TrailingComma bool // |a,|, which destructures
	Implicit      bool // it, or numbered parameters
}

// Param is one parameter. One that destructures has Targets and no Name. Only
// a name that starts with an underscore may repeat.
type Param struct {
	Pos
	Name    string
	Default Node
	Targets *Targets
}
