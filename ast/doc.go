// Package ast is the syntax tree of a Ruby program.
//
// The parser builds it; the compiler and the risk walker read it, and nobody
// changes it afterwards. Everything in Ruby is an expression, so there is one
// [Node] interface. Sugar is already gone: an operator or an index is a [Call],
// unless is an [If], a %w list is an [Array], and a heredoc is a string.
//
// A node that opens a variable scope lists the locals it declares. A name
// belongs to the innermost scope that lists it, looking outwards through
// blocks only.
//
// An optional child is a nil Node, and so is an empty body.
package ast
