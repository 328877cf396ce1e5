package adjutant

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/compiler"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/parser"
)

// Program is a compiled script. It is immutable, so any number of interpreters
// may run it, at once and repeatedly.
type Program struct {
	source string
	tree   *ast.Program
	code   *compiler.Program
	// relatives holds what require_relative can load, for this file and those files.
	relatives map[relativeKey]*relative
}

// Name is the name that the program was compiled under.
func (p *Program) Name() string { return p.tree.File }

// Disassemble lists the program's instructions for people to read. The format
// is not stable.
func (p *Program) Disassemble() string { return p.code.Disassemble() }

func (p *Program) top() *bytecode.Func { return bytecode.Of(p.code) }

// Parse gives a script's syntax tree, knowing the locals of earlier evaluations.
// A fault in the script is an [*Error].
func (in *Interpreter) Parse(name, source string) (*ast.Program, error) {
	if err := in.acquire(); err != nil {
		return nil, err
	}
	defer in.release()
	return parse(name, source, in.locals)
}

// Compile compiles a script, and the files that it names with require_relative.
// A fault in the script is an [*Error].
func (in *Interpreter) Compile(name, source string) (*Program, error) {
	if err := in.acquire(); err != nil {
		return nil, err
	}
	defer in.release()
	return in.compile(name, source)
}

// CompileReader is Compile for a script that is still to be read.
func (in *Interpreter) CompileReader(name string, r io.Reader) (*Program, error) {
	source, err := readSource(name, r)
	if err != nil {
		return nil, err
	}
	return in.Compile(name, source)
}

// readSource reads just enough for the parser to refuse a script that is too long.
func readSource(name string, r io.Reader) (string, error) {
	var source strings.Builder
	if _, err := io.Copy(&source, io.LimitReader(r, parser.MaxSourceBytes+1)); err != nil {
		return "", fmt.Errorf("adjutant: reading %s: %w", name, err)
	}
	return source.String(), nil
}

func (in *Interpreter) compile(name, source string) (*Program, error) {
	if strings.HasPrefix(name, rt.LibraryFilePrefix) {
		return nil, fmt.Errorf("adjutant: %q is not a name for a script", name)
	}
	p, err := compile(name, source, in.locals)
	if err != nil {
		return nil, err
	}
	if err := in.readRelatives(p, p); err != nil {
		return nil, err
	}
	return p, nil
}

func parse(name, source string, locals []string) (*ast.Program, error) {
	tree, err := parser.Parse(name, []byte(source), locals...)
	if e := (*parser.Error)(nil); errors.As(err, &e) {
		fault := syntaxError(e.Code, e.Message, e.Hint, name, source, e.Line, e.Column)
		fault.Incomplete = e.Incomplete
		return nil, fault
	}
	return tree, err
}

func compile(name, source string, locals []string) (*Program, error) {
	tree, err := parse(name, source, locals)
	if err != nil {
		return nil, err
	}
	code, err := compiler.Compile(tree)
	if e := (*compiler.Error)(nil); errors.As(err, &e) {
		return nil, syntaxError(e.Code, e.Message, e.Hint, name, source, e.Line, e.Column)
	} else if err != nil {
		return nil, err
	}
	p := &Program{source: source, tree: tree, code: code}
	attachSource(p.top(), source)
	return p, nil
}

func attachSource(fn *bytecode.Func, source string) {
	fn.Source = source
	for _, child := range fn.Children {
		attachSource(child, source)
	}
}

// adapt is p, compiled again if it expects other top-level locals than this
// interpreter has by now.
func (in *Interpreter) adapt(p *Program) (*Program, error) {
	if locals := p.top().Locals; len(locals) >= len(in.locals) && slices.Equal(locals[:len(in.locals)], in.locals) {
		return p, nil
	}
	adapted, err := compile(p.Name(), p.source, in.locals)
	if err != nil {
		return nil, err
	}
	adapted.relatives = p.relatives
	return adapted, nil
}
