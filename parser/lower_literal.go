package parser

import (
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/syntax"
)

// leaf lowers an operand of one token that cannot be a call.
func (l *lowerer) leaf(t *token) ast.Node {
	at := posOf(t)
	switch t.Type {
	case syntax.InstanceVar:
		return &ast.InstanceVar{Pos: at, Name: t.Value}
	case syntax.ClassVar:
		return &ast.ClassVar{Pos: at, Name: t.Value}
	case syntax.Global:
		return &ast.Global{Pos: at, Name: t.Value}
	case syntax.Number:
		return number(at, t.Value)
	case syntax.String:
		return l.encodings.literal(at, t.Value, part{Token: *t})
	case syntax.Symbol:
		return symbol(at, t.Value)
	}
	switch t.Value {
	case "self":
		return &ast.Self{Pos: at}
	case "true", "false":
		return &ast.Bool{Pos: at, Value: t.Value == "true"}
	case "__FILE__":
		return &ast.String{Pos: at, Value: l.file}
	case "__LINE__":
		return &ast.Int{Pos: at, Value: int64(at.Line)}
	case "__ENCODING__":
		return &ast.Const{Pos: at, Scope: &ast.Const{Pos: at, Name: "Encoding", Top: true}, Name: l.encodings.constant()}
	case "redo", "retry":
		return l.jump(t, nil)
	}
	return &ast.Nil{Pos: at}
}

func symbol(at ast.Pos, name string) ast.Node {
	if !utf8.ValidString(name) {
		fail(at, "invalid-encoding", "invalid symbol in encoding UTF-8", "Use a string for raw bytes.")
	}
	return &ast.Symbol{Pos: at, Name: name}
}

// number converts a literal whose digits the lexer has checked.
func number(at ast.Pos, text string) ast.Node {
	if rest, ok := strings.CutSuffix(text, "i"); ok {
		return &ast.Imaginary{Pos: at, Value: number(at, rest)}
	}
	text, rational := strings.CutSuffix(text, "r")
	if !strings.ContainsAny(text, "xX") && strings.ContainsAny(text, ".eE") {
		if rational {
			value, _ := new(big.Rat).SetString(text)
			return &ast.Rational{Pos: at, Value: value}
		}
		value, _ := strconv.ParseFloat(text, 64) // out of range is infinity, as in Ruby
		return &ast.Float{Pos: at, Value: value}
	}
	base := 0 // Go shares Ruby's prefixes, but for 0d
	if i := strings.IndexAny(text, "dD"); i >= 0 && !strings.ContainsAny(text, "xX") {
		text, base = text[:i]+text[i+1:], 10
	}
	if value, err := strconv.ParseInt(text, base, 64); err == nil && !rational {
		return &ast.Int{Pos: at, Value: value}
	}
	value, _ := new(big.Int).SetString(text, base)
	if rational {
		return &ast.Rational{Pos: at, Value: new(big.Rat).SetInt(value)}
	}
	return &ast.Int{Pos: at, Big: value}
}

func (q *quoted) lower(l *lowerer, first *token) ast.Node {
	at := posOf(first)
	switch q.Open.Value {
	case syntax.QuoteRegexp:
		return &ast.Regexp{Pos: at, Parts: l.parts(q.Parts), Flags: l.encodings.regexpFlags(q.Flags, q.Parts)}
	case syntax.QuoteShell:
		return callWith(at, nil, "`", l.text(at, q.Parts, false))
	case syntax.QuoteWords, syntax.QuoteSymbols:
		list, from := &ast.Array{Pos: at}, 0
		for i := range q.Parts {
			if q.Parts[i].Token.Type == syntax.WordBreak {
				list.Elements = append(list.Elements, l.text(at, q.Parts[from:i], q.Open.Value == syntax.QuoteSymbols))
				from = i + 1
			}
		}
		return list
	}
	return l.text(at, q.Parts, q.Open.Value == syntax.QuoteSymbol)
}

// text builds a string or a symbol, which is plain unless a part is code.
func (l *lowerer) text(at ast.Pos, parts []part, isSymbol bool) ast.Node {
	plain, n := leadingText(parts)
	switch {
	case n == len(parts) && isSymbol:
		return symbol(at, plain)
	case n == len(parts):
		return l.encodings.literal(at, plain, parts...)
	case isSymbol:
		return &ast.DynamicSymbol{Pos: at, Parts: l.parts(parts)}
	}
	return &ast.Interpolation{Pos: at, Parts: l.parts(parts)}
}

// leadingText joins the parts before the first that is code, and counts them.
func leadingText(parts []part) (string, int) {
	n := 0
	for n < len(parts) && parts[n].Token.Type != syntax.InterpOpen {
		n++
	}
	if n == 1 {
		return parts[0].Token.Value, 1
	}
	var joined strings.Builder
	for i := range n {
		joined.WriteString(parts[i].Token.Value)
	}
	return joined.String(), n
}

func (l *lowerer) parts(parts []part) []ast.Node {
	nodes := make([]ast.Node, 0, len(parts))
	for len(parts) > 0 {
		first := &parts[0]
		plain, n := leadingText(parts)
		if plain != "" {
			nodes = append(nodes, l.encodings.literal(posOf(&first.Token), plain, parts[:n]...))
		} else if n == 0 {
			code := orNil(l.body(first.statements), &first.Token)
			if _, ok := code.(*ast.String); ok { // still code, unlike the text around it
				code = &ast.Seq{Pos: code.Position(), Stmts: []ast.Node{code}}
			}
			nodes = append(nodes, code)
		}
		parts = parts[max(n, 1):]
	}
	return nodes
}
