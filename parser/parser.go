// Package parser turns Ruby source into a syntax tree.
//
// It works in two passes over the tokens of package lexer. A participle grammar
// (grammar*.go) finds the structure without lookahead or backtracking, and one
// hook (chain.go) gathers each expression as a flat list of operands and
// operators. Lowering (lower*.go) then folds those lists by precedence, works
// out each scope's locals, and refuses what the lax grammar let through.
package parser

import (
	"errors"
	"slices"

	plex "github.com/alecthomas/participle/v2/lexer"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/syntax"
	"github.com/adjutant/adjutant/lexer"
)

// MaxSourceBytes is the size of the largest source that [Parse] accepts.
const MaxSourceBytes = syntax.MaxSourceBytes

type token = plex.Token

// Parse returns the tree of one source file. Locals are the top-level local
// variables that earlier evaluations left. Every error is an [*ast.Error].
//
// The tree's depth is bounded, so a recursive walk of it is safe. The bodies of
// regexp literals are not checked. Parse may be called from many goroutines.
func Parse(file string, src []byte, locals ...string) (*ast.Program, error) {
	return parse(file, src, locals, nil)
}

// ParseIn is [Parse] for the text of an eval.
func ParseIn(context *ast.Context, file string, src []byte) (*ast.Program, error) {
	return parse(file, src, slices.Concat(context.Scopes...), context)
}

func parse(file string, src []byte, locals []string, context *ast.Context) (program *ast.Program, err error) {
	text := string(src[:min(len(src), MaxSourceBytes+1)])
	tokens := &tokenSource{}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *ast.Error:
			if r.Code == codeLexer {
				r = fromLexer(tokens.err)
			}
			r.File = file
			program, err = nil, r
		default:
			panic(r)
		}
	}()
	if tokens.from, tokens.err = (lexer.Definition{Locals: locals}).LexString(file, text); tokens.err != nil {
		panic(fromLexer(tokens.err))
	}
	lex, err := plex.Upgrade(tokens)
	if err != nil {
		panic(fromLexer(err))
	}
	lex.Next() // the counter
	source := sourceRule.parse(lex)
	if !lex.Peek().EOF() {
		unexpected(lex, "")
	}
	program = lowerProgram(file, source, locals, context, newLiteralEncodings(text, lex.Range(1, lex.RawCursor())))
	program.FrozenStrings = frozenStrings(text)
	return program, nil
}

// tokenSource feeds participle. It turns the lexer's error into an Illegal
// token, so that an earlier mistake in the grammar is reported first, and it
// puts before the real tokens a spare one for [nesting].
type tokenSource struct {
	from    plex.Lexer
	started bool
	err     error
}

func (s *tokenSource) Next() (token, error) {
	if !s.started {
		s.started = true
		return token{}, nil
	}
	if s.err != nil {
		return plex.EOFToken(plex.Position{}), nil
	}
	var t token
	if t, s.err = s.from.Next(); s.err != nil {
		t.Type = syntax.Illegal
	}
	return t, nil
}

// nesting returns the count of hooks in progress. Participle hands a hook
// nothing of the parse but its tokens, so the count lives in the first.
func nesting(lex *plex.PeekingLexer) *int { return &lex.Range(0, 1)[0].Pos.Offset }

func fromLexer(err error) *ast.Error {
	var e *ast.Error
	if !errors.As(err, &e) {
		return &ast.Error{Code: "unreadable", Message: err.Error(), Line: 1, Column: 1}
	}
	return e
}
