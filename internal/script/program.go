// Package script compiles scripts, finds the code that they load, and keeps an
// interpreter's assessments. It joins the compiler and the walker to the runtime.
package script

import (
	"errors"
	"slices"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/compiler"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/syntax/diag"
	"github.com/adjutant/adjutant/parser"
)

// Program is a compiled script. It is immutable once it is shared.
type Program struct {
	Source string
	Tree   *ast.Program
	Top    *bytecode.Func
	// relatives holds the files that it can load, for this file and those files.
	relatives map[relativeKey]*relative
}

// Name returns the name that the program was compiled under.
func (p *Program) Name() string { return p.Tree.File }

// Error is a syntax error, with the line that it is on.
type Error struct {
	Fault      ast.Error
	SourceLine string
}

func (e *Error) Error() string { return e.Fault.Error() }

func located(err error, source string) error {
	if e := (*ast.Error)(nil); errors.As(err, &e) {
		return &Error{*e, diag.Line(source, e.Line)}
	}
	return err
}

// Parse returns a script's tree. Locals are those that earlier evaluations left.
// A fault in the script is an [*Error].
func Parse(name, source string, locals []string) (*ast.Program, error) {
	tree, err := parser.Parse(name, []byte(source), locals...)
	return tree, located(err, source)
}

// Compile parses and compiles a script. A fault in it is an [*Error].
func Compile(name, source string, locals []string) (*Program, error) {
	tree, err := Parse(name, source, locals)
	if err != nil {
		return nil, err
	}
	return compileTree(tree, source, &bytecode.Script{Inherited: locals})
}

func compileTree(tree *ast.Program, source string, script *bytecode.Script) (*Program, error) {
	code, err := compiler.Compile(tree)
	if err != nil {
		return nil, located(err, source)
	}
	top := (*bytecode.File)(code).Top()
	script.Top = top
	attachSource(top, source, script)
	return &Program{Source: source, Tree: tree, Top: top}, nil
}

func attachSource(fn *bytecode.Func, source string, script *bytecode.Script) {
	fn.Source, fn.Script = source, script
	for _, child := range fn.Children {
		attachSource(child, source, script)
	}
}

// Adapt returns p, compiled again if it expects other top-level locals.
func (p *Program) Adapt(locals []string) (*Program, error) {
	if own := p.Top.Locals; len(own) >= len(locals) && slices.Equal(own[:len(locals)], locals) {
		return p, nil
	}
	adapted, err := Compile(p.Name(), p.Source, locals)
	if err != nil {
		return nil, err
	}
	adapted.relatives = p.relatives
	return adapted, nil
}
