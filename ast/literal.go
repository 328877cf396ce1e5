package ast

import "math/big"

// Nil is nil.
type Nil struct{ Pos }

// Self is self.
type Self struct{ Pos }

// Bool is true or false.
type Bool struct {
	Pos
	Value bool
}

// Int is an integer literal, or __LINE__. Big is set only when the number
// does not fit Value.
type Int struct {
	Pos
	Value int64
	Big   *big.Int
}

// Float is a floating-point literal.
type Float struct {
	Pos
	Value float64
}

// Rational is a literal such as 3r or 1.5r.
type Rational struct {
	Pos
	Value *big.Rat
}

// Imaginary is a literal such as 2i. Value is an Int, a Float or a Rational.
type Imaginary struct {
	Pos
	Value Node
}

// String is a string without interpolation, or __FILE__, with escapes decoded.
type String struct {
	Pos
	Value string
	// Encoding is that of the source, unless an escape needs another.
	Encoding Encoding
}

// Encoding says how the bytes of a [String] are read.
type Encoding uint8

// The encodings that a magic comment can choose.
const (
	UTF8 Encoding = iota
	Binary
	USASCII
)

// Interpolation is a string built from parts, each a [String] or code.
type Interpolation struct {
	Pos
	Parts []Node
}

// Symbol is a symbol without interpolation, or a label used as a key.
type Symbol struct {
	Pos
	Name string
}

// DynamicSymbol is a symbol built from parts, as an [Interpolation] is.
type DynamicSymbol struct {
	Pos
	Parts []Node
}

// Regexp is a regexp literal. Its String parts keep their escapes, as
// Regexp#source shows them. Flags holds the letters after the delimiter.
type Regexp struct {
	Pos
	Parts []Node
	Flags string
}

// Array is an array literal. An element may be a [Splat].
type Array struct {
	Pos
	Elements []Node
}

// Hash is a hash literal. Without braces, and last in a list of arguments, it
// is that call's keywords.
type Hash struct {
	Pos
	Pairs  []Pair
	Braces bool
}

// Pair is one entry of a [Hash]. A nil Key means **Value. The shorthand
// {x:} arrives with its Value filled in.
type Pair struct{ Key, Value Node }

// Range is a..b or a...b. Either end may be nil.
type Range struct {
	Pos
	Begin, End Node
	Exclusive  bool
}
