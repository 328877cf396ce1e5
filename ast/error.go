package ast

import "fmt"

// Error says why source text is not a program. The lexer, the parser and the
// compiler all report their errors with it.
type Error struct {
	Code    string // stable, such as "missing-end"
	Message string
	File    string
	// Line and Column start at 1, and Column counts characters.
	Line, Column int
	Hint         string // what to do about it; may be empty
	// Incomplete means that the input ended inside an open construct, so more
	// of it might parse.
	Incomplete bool
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}
