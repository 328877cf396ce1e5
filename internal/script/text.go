package script

import (
	"context"
	"errors"
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/parser"
)

const (
	// What compiling takes for each byte of source: steps, and memory at its peak.
	compileStepsPerByte = 4
	compileBytesPerByte = 100
	// leastCompileBytesPerByte is what even a script that is mostly one long string takes.
	leastCompileBytesPerByte = 4
	// longSource is the size from which compiling takes some milliseconds.
	longSource = 32 << 10
	// maxFirstLine bounds the line that an eval can say its text starts on.
	maxFirstLine = 100_000
	// maxCachedBytes bounds the texts that are kept compiled, which no meter counts.
	maxCachedBytes = 128 << 10
)

// The words with which Script.Inherited describes code that was made at run time, so
// that a snapshot can compile it again. The names of each scope follow scopeWord.
const (
	evalWord       = "%eval"
	methodEvalWord = "%eval-in-method"
	madeFileWord   = "%file"
	scopeWord      = "%scope"
)

// Await returns what compile does, or the cause of ctx's end if that comes first.
// An abandoned compile finishes by itself, since a source's size is bounded.
func Await(ctx context.Context, source string, compile func() (*Program, error)) (*Program, error) {
	if len(source) < longSource {
		return compile()
	}
	var p *Program
	var err error
	done := make(chan any, 1)
	go func() {
		defer func() { done <- recover() }()
		p, err = compile()
	}()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case fault := <-done:
		if fault != nil {
			panic(fault)
		}
		return p, err
	}
}

// metered compiles source on a running script's account, and raises SyntaxError.
func metered(c *rt.Call, source string, compile func() (*Program, error)) *Program {
	text := strings.TrimLeft(source, "\n")
	c.Step(compileStepsPerByte*len(text) + len(source)/16)
	c.Charge(rt.Sum(rt.Product(compileBytesPerByte, len(text)), len(source)))
	for {
		p, err := Await(c.Context(), source, compile)
		if e, ok := errors.AsType[*Error](err); ok {
			exception := c.NewError(rt.SyntaxError, "%s:%d: syntax error found: %s", e.Fault.File, e.Fault.Line, e.Fault.Message)
			details := rt.Write[rt.Exception](c, exception)
			details.Code, details.Hint = e.Fault.Code, e.Fault.Hint
			c.RaiseValue(exception)
		}
		if err == nil {
			return p
		}
		c.CheckLive()
		c.Step(compileStepsPerByte * len(text))
	}
}

// CompileText implements rt.Loader.
func (l *Loader) CompileText(c *rt.Call, text rt.EvalText) *bytecode.Func {
	if !text.Own {
		checkEvalAllowed(c)
	}
	words := []string{evalWord}
	if text.InMethod {
		words[0] = methodEvalWord
	}
	for _, names := range text.Scopes {
		words = append(append(words, scopeWord), names...)
	}
	// Blank lines in front put the text on the lines that it asks for.
	source := strings.Repeat("\n", min(max(text.Line, 1), maxFirstLine)-1) + text.Source
	file := strings.TrimLeft(text.File, rt.LibraryFilePrefix)
	key := textKey{file, source, strings.Join(words, " ")}
	// A text that is in the cache costs the same, or a replay could count otherwise.
	cached := l.texts[key]
	p := metered(c, source, func() (*Program, error) {
		if cached != nil {
			return cached, nil
		}
		return compileMade(file, source, words)
	})
	if size := len(file) + len(source) + len(key.words) + 256; cached == nil && size < maxCachedBytes {
		l.textBytes += size
		if l.texts == nil || l.textBytes > maxCachedBytes {
			l.texts, l.textBytes = map[textKey]*Program{}, size
		}
		l.texts[key] = p
	}
	return p.Top
}

type textKey struct{ file, source, words string }

func checkEvalAllowed(c *rt.Call) {
	if !c.Interp().Gate.Policy().AllowsEval() {
		c.CheckGate(&gate.Refusal{Message: "the policy forbids code that is made at run time, as by eval, ERB or loading a file that a script wrote: write the code out"})
	}
}

// isMade reports whether words are those of code that was made at run time.
func isMade(words []string) bool {
	return len(words) > 0 && (words[0] == evalWord || words[0] == methodEvalWord || words[0] == madeFileWord)
}

// compileMade compiles code that was made at run time, as words describe it.
func compileMade(file, source string, words []string) (*Program, error) {
	around := &ast.Context{InMethod: words[0] == methodEvalWord}
	for _, word := range words[1:] {
		if last := len(around.Scopes) - 1; word == scopeWord || last < 0 {
			around.Scopes = append(around.Scopes, nil)
		} else {
			around.Scopes[last] = append(around.Scopes[last], word)
		}
	}
	var tree *ast.Program
	var err error
	if words[0] == madeFileWord {
		tree, err = parser.Parse(file, []byte(source))
	} else {
		tree, err = parser.ParseIn(around, file, []byte(source))
	}
	if err != nil {
		return nil, located(err, source)
	}
	p, err := compileTree(tree, source, &bytecode.Script{Inherited: words, Made: &bytecode.Made{Scopes: around.Scopes}})
	if err == nil {
		p.Tree = nil // the walker parses for itself what it can see
	}
	return p, err
}

// Stopped is the error of a script whose compiling met a limit, or was cancelled.
type Stopped struct{ Stop rt.Stop }

func (e *Stopped) Error() string { return e.Stop.Message }

// CompileScript compiles a script and the files that it can be seen to load, within
// the limits on time and memory. The error is an [*Error] or a [*Stopped].
func (l *Loader) CompileScript(ctx context.Context, in *rt.Interp, limits ifc.Limits, name, source string, locals []string) (*Program, error) {
	limit := func(code, message string) error {
		return &Stopped{rt.Stop{Reason: rt.StopLimit, Code: code, Message: message}}
	}
	long := len(source) >= longSource
	if long && len(source) <= parser.MaxSourceBytes && leastCompileBytesPerByte*int64(len(source)) > limits.MaxMemory {
		return nil, limit("memory-limit", "compiling the script would pass the memory limit of "+rt.Size(limits.MaxMemory))
	}
	if !long && !loadsFiles(source) {
		return Compile(name, source, locals)
	}
	bounded, cancel := context.WithTimeout(ctx, limits.Timeout)
	defer cancel()
	p, err := Await(bounded, source, func() (*Program, error) { return Compile(name, source, locals) })
	if err == nil {
		err = l.ReadFiles(bounded, p, in.Effects, in.Gate)
	}
	switch _, mistaken := errors.AsType[*Error](err); {
	case err == nil || mistaken:
		return p, err
	case ctx.Err() != nil:
		return nil, &Stopped{rt.Stop{Reason: rt.StopCancelled, Code: "cancelled", Message: "compiling the script was cancelled", Cause: err}}
	}
	return nil, limit("time-limit", "compiling the script passed the time limit of "+limits.Timeout.String())
}
