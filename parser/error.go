package parser

import (
	"fmt"
	"strings"

	plex "github.com/alecthomas/participle/v2/lexer"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/syntax"
)

// codeLexer stands for the lexer's own error, which Parse puts in its place.
const codeLexer = "lexer"

// maxQuoted bounds how much of a token a message repeats, in characters.
const maxQuoted = 40

// fail abandons the parse; Parse recovers the error. Returning it instead would
// let participle drop it inside an optional rule.
func fail(at ast.Pos, code, message, hint string) {
	panic(&ast.Error{Code: code, Message: message, Hint: hint, Line: int(at.Line), Column: int(at.Column)})
}

func posOf(t *token) ast.Pos { return ast.Pos{Line: int32(t.Pos.Line), Column: int32(t.Pos.Column)} }

func tooDeep(at ast.Pos) {
	fail(at, "too-deep", "the expression is nested or chained too deeply", "Move parts of it into variables or methods.")
}

// unexpected fails at the next token. Expected, if known, is what should be there.
func unexpected(lex *plex.PeekingLexer, expected string) {
	t := lex.Peek()
	if t.Type == syntax.Command || t.Type == syntax.InnerCommand {
		lex.Next()
		t = lex.Peek()
	}
	if t.Type == syntax.Illegal {
		panic(&ast.Error{Code: codeLexer})
	}
	message := "unexpected " + describe(t)
	if expected != "" {
		message += "; expected " + expected
	}
	before := &lex.Range(0, lex.RawCursor())[lex.RawCursor()-1]
	e := &ast.Error{Code: "unexpected-token", Message: message, Hint: hintFor(before, t), Line: t.Pos.Line, Column: t.Pos.Column}
	if t.EOF() {
		e.Code, e.Incomplete = "unexpected-end-of-input", true
		e.Line, e.Column = before.Pos.Line, before.Pos.Column
	}
	panic(e)
}

// misplaced fails at a token that the grammar accepted and lowering cannot.
func misplaced(t *token, hint string) {
	fail(posOf(t), "unexpected-token", "unexpected "+describe(t), hint)
}

func describe(t *token) string {
	switch {
	case t.EOF() || t.Type == syntax.Data:
		return "end of input"
	case t.Value == "\n" && t.Type == syntax.Term:
		return "end of line"
	case t.Type == syntax.String || t.Type == syntax.Quote && t.Value == syntax.QuoteString:
		return "string"
	case t.Type == syntax.Quote:
		return "literal"
	case t.Type == syntax.Symbol:
		return "symbol"
	case t.Type == syntax.StringLabel || t.Type == syntax.LabelQuote:
		return "label"
	case t.Type == syntax.Label:
		return fmt.Sprintf("label '%.*s:'", maxQuoted, t.Value)
	case t.Type == syntax.ParamsClose && t.Value == "":
		return "end of the parameters"
	}
	return fmt.Sprintf("'%.*s'", maxQuoted, t.Value)
}

// hintFor recognises common slips, mostly habits from other languages.
func hintFor(before, t *token) string {
	switch {
	case before.Type == syntax.Unary && (before.Value == "+" || before.Value == "-"):
		return "Ruby has no ++ or --; write += 1 or -= 1."
	case t.Type == syntax.Colon:
		return "A colon belongs in a ternary or right after a hash key; if, while and def take none."
	case t.Type == syntax.Dot && before.Type == syntax.Term:
		return "A line that starts with a dot must follow its receiver with no empty line between."
	case t.Type == syntax.BlockOpen || t.Type == syntax.CommandBlock:
		return "Only a method call takes a block; put that call's arguments in parentheses."
	case t.Type == syntax.Ident && (before.Type == syntax.String || before.Type == syntax.QuoteEnd):
		return "Check for a missing comma or operator, or a quote that ends the string too soon."
	case t.Type == syntax.Match:
		return "Put the pattern match in parentheses of its own."
	case t.Type >= syntax.Elsif && t.Type <= syntax.Ensure && before.Type == syntax.Term:
		return "Check that it is inside the construct it continues, and that an 'end' above is not missing or extra."
	}
	return ""
}

// expectation words the first symbol of the EBNF that participle says it wanted.
func expectation(message string) string {
	_, ebnf, _ := strings.Cut(message[max(strings.LastIndex(message, "(expected "), 0):], "(expected ")
	symbol := strings.TrimLeft(ebnf, "(<")
	if end := strings.IndexAny(symbol, "> )"); end >= 0 {
		symbol = symbol[:end]
	}
	switch strings.ToLower(symbol) {
	case "rparen":
		return "')'"
	case "rbracket":
		return "',' or ']'"
	case "rbrace":
		return "',' or '}'"
	case "interpclose":
		return "'}'"
	case "end":
		return "a new statement or 'end'"
	case "blockclose":
		return "a new statement or the end of the block"
	case "paramsclose":
		return "a parameter, ',' or the end of the parameters"
	case "term", "then", "loopdo":
		return "a new line"
	case "forin":
		return "'in'"
	case "blockopen":
		return "'{' or 'do'"
	case "methodname", "ident", "const", "atom", "operand":
		return "a name"
	case "arg", "expression", "statement", "argument":
		return "an expression"
	case "pattern", "patternitem", "patternlist", "patternprimary":
		return "a pattern"
	}
	return ""
}
