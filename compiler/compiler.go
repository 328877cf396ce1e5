// Package compiler turns a syntax tree into the bytecode that the VM runs.
//
// It makes two passes. The first lays out each scope's locals and notes which of
// them a block assigns. The second generates code, compiling each expression
// straight into the register that wants its value, or into a branch when only
// its truth matters. Whatever comes out is verified before it is returned.
package compiler

import (
	"fmt"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
)

// Program is a compiled file. It is immutable, so any number of interpreters
// may run it at once.
type Program bytecode.File

// Disassemble lists the program's instructions for people to read. The format
// is not stable.
func (p *Program) Disassemble() string { return bytecode.Disassemble((*bytecode.File)(p).Top()) }

// The codes of the compiler's errors.
const (
	codeInvalidJump   = "invalid-jump"
	codeInvalidRegexp = "invalid-regexp"
	codeTooLarge      = "too-large"
	codeTooDeep       = "too-deep"
	codeInvalidTree   = "invalid-tree"
)

// refuse abandons the compilation. Compile recovers.
func refuse(pos ast.Pos, code, message, hint string) {
	panic(&ast.Error{Code: code, Message: message, Line: int(pos.Line), Column: int(pos.Column), Hint: hint})
}

// refuseTree is for a tree that the parser would never build.
func refuseTree(pos ast.Pos, format string, args ...any) {
	refuse(pos, codeInvalidTree, fmt.Sprintf(format, args...), "Build the tree with the parser package.")
}

// unit is what the functions of one file share.
type unit struct {
	*ast.Program
	scopes map[ast.Node]*scope
	hazard hazard
	// regexpBytes is the size of the regexp literals so far.
	regexpBytes int
}

// Compile compiles a parsed file. An error is an [*ast.Error].
func Compile(tree *ast.Program) (program *Program, err error) {
	defer func() {
		if r := recover(); r != nil {
			refusal, ok := r.(*ast.Error)
			if !ok {
				panic(r)
			}
			refusal.File = tree.File
			program, err = nil, refusal
		}
	}()
	var top *bytecode.Func
	if tree.Context != nil {
		top, err = compileEval(tree)
	} else {
		u := &unit{Program: tree, scopes: analyze(tree)}
		top = u.newFunction(nil, tree, "").compile(tree.Body)
		err = bytecode.Verify(top)
	}
	if err != nil {
		refuseTree(tree.Pos, "%v", err)
	}
	return (*Program)(bytecode.NewFile(top)), nil
}
