// Package lexer turns Ruby source into tokens for a participle grammar.
//
// Ruby's tokens depend on their context, and the lexer settles every such
// question so that the grammar never has to guess. It follows what may come
// next (an operand or an operator), the stack of open constructs, and the local
// variables in scope. One spelling then becomes distinct kinds of token: * is
// an Operator or a Splat, [ an LBracket or an Index, if an If or a Modifier.
// A zero-width Command token marks where arguments without parentheses start.
//
// Literals arrive decoded, and a heredoc's body arrives in place of its opener.
// The names of the kinds are not stable across releases.
package lexer

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/syntax"
)

// Definition is the participle lexer definition for Ruby.
type Definition struct {
	// Locals are the top-level local variables that earlier evaluations left.
	Locals []string
}

var symbols = sync.OnceValue(syntax.Symbols)

// Symbols returns the kinds of token by name. The map must not be changed.
func (Definition) Symbols() map[string]lexer.TokenType { return symbols() }

// Lex reads all of r and returns its tokens as [Definition.LexString] does.
func (d Definition) Lex(filename string, r io.Reader) (lexer.Lexer, error) {
	src, err := io.ReadAll(io.LimitReader(r, syntax.MaxSourceBytes+1))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", filename, err)
	}
	return d.LexString(filename, string(src))
}

// LexString returns the tokens of src. Every error, here or from the lexer's
// Next, is an [*ast.Error]. Offsets count a CRLF as one byte and leave out a BOM.
func (d Definition) LexString(filename, src string) (lexer.Lexer, error) {
	start := lexer.Position{Filename: filename, Line: 1, Column: 1}
	if err := checkSource(src, start); err != nil {
		return nil, err
	}
	s := &scanner{
		original: src,
		src:      strings.ReplaceAll(strings.TrimPrefix(src, "\uFEFF"), "\r\n", "\n"),
		cursor:   start,
		frames:   append(make([]frame, 0, 16), frame{kind: topFrame}),
		queue:    make([]lexer.Token, 0, 16),
		locals:   &syntax.Locals{},
	}
	for _, name := range d.Locals {
		s.locals.Add(name)
	}
	return s, nil
}

// state says what the previous token lets come next.
type state uint8

const (
	wantOperand  state = iota // an operand must come, so a newline means nothing
	mayOperand                // after return or rescue: an operand or a newline
	afterMethod               // an operator or an argument; spacing decides which
	afterOperand              // an operator
)

type scanner struct {
	original, src string
	pos           int            // offset of the next byte to read
	cursor        lexer.Position // the last position computed; it only moves forwards
	start         lexer.Position // of the token being read
	// resume is where the next line really starts, when heredoc bodies follow
	// the current one. Its Line is 0 otherwise.
	resume lexer.Position

	state  state
	spaced bool        // white space precedes the token being read
	prev   syntax.Kind // of the last token
	// callable means that the last token can take arguments without parentheses.
	callable bool

	frames  []frame
	locals  *syntax.Locals
	targets []string // names that an = would make a multiple assignment's locals
	// captures is the named groups of the regexp just read.
	captures []string
	indent   int // of the line where the current statement starts
	margin   int // indentation of the current line
	// stray is the line of the first end that is indented too much, or 0.
	stray    int
	suspects []frame // constructs closed by an end that is indented too little

	queue   []lexer.Token
	head    int // index in queue of the next token to hand out
	emitted int
	done    bool
	err     *ast.Error
}

// Next returns the next token. It keeps the newest one back, since the token
// after it may still change its kind.
func (s *scanner) Next() (lexer.Token, error) {
	if len(s.queue)-s.head < 2 && !s.done {
		s.queue = s.queue[:copy(s.queue, s.queue[s.head:])]
		s.head = 0
		s.fill()
	}
	if s.head < len(s.queue) {
		s.head++
		return s.queue[s.head-1], nil
	}
	if s.err != nil {
		return lexer.Token{}, s.err
	}
	return lexer.EOFToken(s.start), nil
}

func (s *scanner) fill() {
	defer func() {
		if r := recover(); r != nil {
			err, ok := r.(*ast.Error)
			if !ok {
				panic(r)
			}
			s.err, s.done = err, true
		}
	}()
	for len(s.queue) < 8 && !s.done {
		s.step()
	}
}

// step reads one token, or all the tokens of one literal.
func (s *scanner) step() {
	s.skipSpace()
	s.start = s.here()
	switch c := s.peek(0); {
	case s.atEnd():
		s.finish()
	case isDigit(c):
		s.number()
	case syntax.IsNameByte(c):
		s.word()
	case c == '@' || c == '$':
		s.variable()
	case c == '"' || c == '\'' || c == '`':
		s.quoted(c)
	default:
		s.punctuation(c)
	}
}

// stepUntilClosed reads on until the innermost open construct is closed.
func (s *scanner) stepUntilClosed() {
	for depth := len(s.frames); len(s.frames) >= depth; {
		s.step()
	}
}

func (s *scanner) finish() {
	s.closeSoft()
	if len(s.frames) > 1 {
		s.unclosed("")
	}
	if s.atDataMarker() {
		data := s.original
		for range s.start.Line {
			_, data, _ = strings.Cut(data, "\n")
		}
		s.add(syntax.Data, data)
	}
	s.done = true
}

// emit adds a token, preceded by a Command marker if it starts arguments.
func (s *scanner) emit(kind syntax.Kind, value string, next state) {
	if s.callable && startsArgument(kind) {
		s.openCommand()
	}
	s.add(kind, value)
	s.state, s.callable = next, false
}

// take emits the next n bytes as a token.
func (s *scanner) take(kind syntax.Kind, n int, next state) {
	s.pos += n
	s.emit(kind, s.src[s.pos-n:s.pos], next)
}

func (s *scanner) add(kind syntax.Kind, value string) {
	if s.emitted++; s.emitted > syntax.MaxTokens {
		s.fail("too-large", fmt.Sprintf("the script has more than %d tokens", syntax.MaxTokens),
			"Move data into a file and read it from there.")
	}
	s.queue = append(s.queue, lexer.Token{Type: kind, Value: value, Pos: s.start})
	s.prev = kind
}

// last returns the newest token, of which there must be one.
func (s *scanner) last() *lexer.Token { return &s.queue[len(s.queue)-1] }

// retype changes the newest token's kind if it is from.
func (s *scanner) retype(from, to syntax.Kind) {
	if s.prev == from {
		s.last().Type, s.prev = to, to
	}
}

// here returns the position of the next byte.
func (s *scanner) here() lexer.Position {
	c := &s.cursor
	for ; c.Offset < min(s.pos, len(s.src)); c.Offset++ {
		if b := s.src[c.Offset]; b == '\n' {
			c.Line++
			c.Column = 1
		} else if utf8.RuneStart(b) {
			c.Column++
		}
	}
	return *c
}

// peek returns the byte n past the next one, or 0 beyond the end.
func (s *scanner) peek(n int) byte {
	if s.pos+n < len(s.src) {
		return s.src[s.pos+n]
	}
	return 0
}

func (s *scanner) at(text string) bool { return strings.HasPrefix(s.src[s.pos:], text) }

func (s *scanner) atWord(word string) bool {
	next := s.peek(len(word))
	return s.at(word) && !syntax.IsNameByte(next) && next != '?' && next != '!' && next != ':'
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v' }

func isSpace(c byte) bool { return isBlank(c) || c == '\n' }

func startsArgument(kind syntax.Kind) bool {
	switch kind {
	case syntax.Ident, syntax.MethodIdent, syntax.Const, syntax.InstanceVar, syntax.ClassVar, syntax.Global,
		syntax.Number, syntax.Keyword, syntax.String, syntax.Symbol, syntax.Label, syntax.Quote,
		syntax.Unary, syntax.Beginless, syntax.Splat, syntax.DoubleSplat, syntax.BlockPass, syntax.TopScope,
		syntax.LParen, syntax.LBracket, syntax.LBrace, syntax.Lambda, syntax.Not, syntax.Defined, syntax.KeywordCall,
		syntax.Case, syntax.Begin, syntax.For, syntax.Def, syntax.Class, syntax.SingletonClass, syntax.Module,
		syntax.Jump, syntax.Super, syntax.Yield:
		return true
	}
	return false
}
