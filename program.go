package adjutant

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/script"
	"github.com/adjutant/adjutant/parser"
)

// Program is a compiled script. It is immutable, so any number of interpreters
// may run it, at once and repeatedly.
type Program struct{ script *script.Program }

// Name is the name that the program was compiled under.
func (p *Program) Name() string { return p.script.Name() }

// Disassemble lists the program's instructions for people to read. The format
// is not stable.
func (p *Program) Disassemble() string { return bytecode.Disassemble(p.top()) }

func (p *Program) top() *bytecode.Func { return p.script.Top }

// Parse returns a script's syntax tree, knowing the locals of earlier evaluations.
// A fault in the script is an [*Error].
func (in *Interpreter) Parse(name, source string) (*ast.Program, error) {
	if err := in.acquire(); err != nil {
		return nil, err
	}
	defer in.release()
	tree, err := script.Parse(name, source, in.locals)
	return tree, compileError(err)
}

// Compile compiles a script, and the files that it can be seen to load.
// A fault in the script is an [*Error].
func (in *Interpreter) Compile(name, source string) (*Program, error) {
	return in.CompileContext(context.Background(), name, source)
}

// CompileContext is [Interpreter.Compile] for a caller that may give up. Like a run,
// compiling is held to the limits on time and memory.
func (in *Interpreter) CompileContext(ctx context.Context, name, source string) (*Program, error) {
	if err := in.acquire(); err != nil {
		return nil, err
	}
	defer in.release()
	return in.compile(ctx, name, source)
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

func (in *Interpreter) compile(ctx context.Context, name, source string) (*Program, error) {
	if strings.HasPrefix(name, rt.LibraryFilePrefix) {
		return nil, fmt.Errorf("adjutant: %q is not a name for a script", name)
	}
	p, err := in.loader.CompileScript(ctx, in.rt, in.limits, name, source, in.locals)
	if err != nil {
		return nil, compileError(err)
	}
	return &Program{p}, nil
}

// adapt returns p, compiled again if it expects other top-level locals than this
// interpreter has by now.
func (in *Interpreter) adapt(p *Program) (*Program, error) {
	adapted, err := p.script.Adapt(in.locals)
	if err != nil {
		return nil, compileError(err)
	}
	return &Program{adapted}, nil
}

// compileError turns a fault in a script into an [*Error].
func compileError(err error) error {
	if stopped, ok := errors.AsType[*script.Stopped](err); ok {
		return stopError(&stopped.Stop)
	}
	var e *script.Error
	if !errors.As(err, &e) {
		return err
	}
	f := e.Fault
	return &Error{
		Status: StatusSyntaxError, Code: f.Code, Class: "SyntaxError", Message: f.Message, Hint: f.Hint,
		File: f.File, Line: f.Line, Column: f.Column, Backtrace: []string{}, SourceLine: e.SourceLine, Incomplete: f.Incomplete,
	}
}
