package parser

import (
	"github.com/alecthomas/participle/v2"
	plex "github.com/alecthomas/participle/v2/lexer"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/syntax"
)

// reach is how much of the input one call of the hook may take.
type reach uint8

const (
	atomReach       reach = iota // a primary
	operandReach                 // and the calls made on it
	argReach                     // and operators and assignments
	endlessReach                 // and the rescue modifier, for an endless method
	expressionReach              // and pattern matches, and, or
	statementReach               // and modifiers and multiple assignment
)

// chain is an expression as a flat list. It is nil where an optional one is absent.
type chain []item

// The hook, under one name for each reach.
type (
	atom        struct{ chain }
	operand     struct{ chain }
	arg         struct{ chain }
	endlessBody struct{ chain }
	expression  struct{ chain }
	statement   struct{ chain }
)

func (h *atom) Parse(lex *plex.PeekingLexer) error        { return h.gather(lex, atomReach) }
func (h *operand) Parse(lex *plex.PeekingLexer) error     { return h.gather(lex, operandReach) }
func (h *arg) Parse(lex *plex.PeekingLexer) error         { return h.gather(lex, argReach) }
func (h *endlessBody) Parse(lex *plex.PeekingLexer) error { return h.gather(lex, endlessReach) }
func (h *expression) Parse(lex *plex.PeekingLexer) error  { return h.gather(lex, expressionReach) }
func (h *statement) Parse(lex *plex.PeekingLexer) error   { return h.gather(lex, statementReach) }

// item is an operator, or an operand with its suffixes.
type item struct {
	*token    // the operator, or the operand's first token
	isOperand bool
	// construct is nil for an operand of one token. For a Match operator it is
	// the pattern.
	construct construct
	suffixes  []suffix
}

// construct is a production that lowers to one node.
type construct interface {
	lower(l *lowerer, first *token) ast.Node
}

// suffix is a member's name, a list of arguments, an index or a block.
type suffix struct {
	*token // its first token, whose kind says which
	name   *token
	args   []argument
	block  *block
}

// Most lists of parameters and clauses are absent, and whole scripts go without
// them. These hooks look at one token before they enter, or build, such a rule.
type (
	lazyParams   struct{ *paramList }
	lazyHandlers struct{ *handlerClauses }
	lazyIn       struct{ *inClause }
)

func (h *lazyParams) Parse(lex *plex.PeekingLexer) error {
	if lex.Peek().Type == syntax.ParamsOpen {
		h.paramList = paramsRule.parse(lex)
	}
	return nil
}

func (h *lazyHandlers) Parse(lex *plex.PeekingLexer) error {
	if kind := lex.Peek().Type; kind == syntax.Rescue || kind == syntax.Else || kind == syntax.Ensure {
		h.handlerClauses = handlersRule.parse(lex)
	}
	return nil
}

func (h *lazyIn) Parse(lex *plex.PeekingLexer) error {
	if lex.Peek().Type != syntax.In {
		return participle.NextMatch
	}
	h.inClause = inRule.parse(lex)
	return nil
}

// gather is the hook. It reads operands and operators in turn, as far as r allows.
func (c *chain) gather(lex *plex.PeekingLexer, r reach) error {
	if kind := lex.Peek().Type; !startsOperand(kind) && !isPrefix(kind, r) {
		return participle.NextMatch
	}
	depth := nesting(lex)
	if *depth++; *depth > syntax.MaxNesting+1 {
		tooDeep(posOf(lex.Peek()))
	}
	g := gatherer{lex: lex, reach: r}
	for g.operand(); r >= argReach && g.operator(); {
	}
	if g.questions > 0 {
		unexpected(lex, "the ':' of the ternary operator")
	}
	*c = g.chain
	*depth--
	return nil
}

type gatherer struct {
	lex       *plex.PeekingLexer
	reach     reach
	chain     chain
	questions int // how many ? still wait for their :
	assigned  bool
}

func (g *gatherer) next() syntax.Kind { return g.lex.Peek().Type }

func (g *gatherer) shift() { g.chain = append(g.chain, item{token: g.lex.Next()}) }

// operator reads an operator and what follows it, and reports whether there was one.
func (g *gatherer) operator() bool {
	needs, kind := argReach, g.next()
	switch kind {
	case syntax.Operator, syntax.Range:
	case syntax.Assign, syntax.OpAssign:
		g.assigned = true
	case syntax.Question:
		g.questions++
	case syntax.Colon:
		if g.questions == 0 {
			return false
		}
		g.questions--
	case syntax.RescueModifier:
		if !g.assigned && g.reach != endlessReach {
			needs = statementReach
		}
	case syntax.Logic, syntax.Match:
		needs = expressionReach
	case syntax.Modifier, syntax.Comma, syntax.TrailingComma:
		needs = statementReach
	default:
		return false
	}
	if g.reach < needs {
		return false
	}
	g.shift()
	switch {
	case kind == syntax.Match:
		g.chain[len(g.chain)-1].construct = patternsRule.parse(g.lex)
	case kind == syntax.TrailingComma:
	case kind == syntax.Range && !startsOperand(g.next()) && !isPrefix(g.next(), argReach):
	default:
		g.operand()
	}
	return true
}

// operand reads an operand and the prefix operators before it.
func (g *gatherer) operand() {
	for isPrefix(g.next(), g.reach) {
		g.shift()
	}
	first := g.lex.Peek()
	if !startsOperand(first.Type) {
		last := g.chain[len(g.chain)-1]
		if last.Type == syntax.Splat {
			return // a bare star among targets
		}
		unexpected(g.lex, "an expression after "+describe(last.token))
	}
	it := item{token: first, isOperand: true, construct: g.primary(first)}
	if g.reach > atomReach {
		it.suffixes = g.suffixes()
	}
	g.chain = append(g.chain, it)
}

func (g *gatherer) primary(first *token) construct {
	lex := g.lex
	switch first.Type {
	case syntax.String, syntax.Quote:
		return g.strings()
	case syntax.LParen:
		return groupRule.parse(lex)
	case syntax.KeywordCall:
		lex.Next()
		return keywordCall{groupRule.parse(lex)}
	case syntax.TopScope:
		lex.Next()
		if g.next() != syntax.Const {
			unexpected(lex, "a constant after '::'")
		}
		return topConst{lex.Next()}
	case syntax.LBracket:
		return arrayRule.parse(lex)
	case syntax.LBrace:
		return hashRule.parse(lex)
	case syntax.Lambda:
		return lambdaRule.parse(lex)
	case syntax.If:
		return ifRule.parse(lex)
	case syntax.While:
		return whileRule.parse(lex)
	case syntax.For:
		return forRule.parse(lex)
	case syntax.Case:
		return caseRule.parse(lex)
	case syntax.Begin:
		return beginRule.parse(lex)
	case syntax.Def:
		return defRule.parse(lex)
	case syntax.Class, syntax.Module:
		return classRule.parse(lex)
	case syntax.SingletonClass:
		return singletonRule.parse(lex)
	case syntax.Alias:
		return aliasRule.parse(lex)
	case syntax.Undef:
		return undefRule.parse(lex)
	case syntax.Phase:
		return phaseRule.parse(lex)
	}
	lex.Next()
	return nil
}

// strings reads a quoted literal, and any strings that are adjacent to a string.
func (g *gatherer) strings() construct {
	first := g.lex.Peek()
	if !isString(first) {
		return quotedRule.parse(g.lex)
	}
	var joined *quoted
	for t := first; isString(t); t = g.lex.Peek() {
		var more *quoted
		if t.Type == syntax.Quote {
			more = quotedRule.parse(g.lex)
		} else {
			g.lex.Next()
			if joined == nil && !isString(g.lex.Peek()) {
				return nil
			}
			more = &quoted{Open: token{Value: syntax.QuoteString}, Parts: []part{{Token: *t}}}
		}
		if joined == nil {
			joined = more
		} else {
			joined.Parts = append(joined.Parts, more.Parts...)
		}
	}
	return joined
}

func isString(t *token) bool {
	return t.Type == syntax.String || t.Type == syntax.Quote && t.Value == syntax.QuoteString
}

func (g *gatherer) suffixes() []suffix {
	var list []suffix
	for {
		s := suffix{token: g.lex.Peek()}
		switch s.Type {
		case syntax.Dot, syntax.Scope:
			g.lex.Next()
			if kind := g.next(); kind == syntax.MethodName || kind == syntax.Const {
				s.name = g.lex.Next()
			} else if kind != syntax.CallParen {
				unexpected(g.lex, "a method name after "+describe(s.token))
			}
		case syntax.CallParen:
			parens := parenArgsRule.parse(g.lex)
			s.args = parens.Args
			if parens.Trailing {
				checkTrailingComma(&s.args[len(s.args)-1])
			}
		case syntax.Index:
			s.args = indexArgsRule.parse(g.lex).Args
		case syntax.BlockOpen:
			s.block = blockRule.parse(g.lex)
		case syntax.Command, syntax.InnerCommand:
			s.args = commandArgsRule.parse(g.lex).Args
			list = append(list, s)
			open := g.lex.Peek()
			if open.Type != syntax.CommandBlock || s.Type == syntax.InnerCommand && open.Value == "do" {
				return list
			}
			s = suffix{token: open, block: blockRule.parse(g.lex)}
		default:
			return list
		}
		if list == nil {
			list = make([]suffix, 0, 2)
		}
		list = append(list, s)
	}
}

func checkTrailingComma(last *argument) {
	if kind := last.Prefix.Type; kind == syntax.BlockPass || kind == syntax.Forward {
		fail(posOf(&last.Prefix), "invalid-argument", "unexpected ',' after the last argument", "Remove the comma.")
	}
}

func isPrefix(kind syntax.Kind, r reach) bool {
	switch kind {
	case syntax.Unary, syntax.Beginless, syntax.Defined, syntax.Not:
		return r >= argReach
	case syntax.Splat:
		return r == statementReach
	}
	return false
}

func startsOperand(kind syntax.Kind) bool {
	switch kind {
	case syntax.Ident, syntax.MethodIdent, syntax.Const, syntax.InstanceVar, syntax.ClassVar, syntax.Global,
		syntax.Number, syntax.Keyword, syntax.String, syntax.Symbol, syntax.Quote, syntax.TopScope,
		syntax.LParen, syntax.LBracket, syntax.LBrace, syntax.Lambda, syntax.KeywordCall,
		syntax.If, syntax.While, syntax.For, syntax.Case, syntax.Begin, syntax.Jump, syntax.Super, syntax.Yield,
		syntax.Def, syntax.Class, syntax.SingletonClass, syntax.Module, syntax.Alias, syntax.Undef, syntax.Phase:
		return true
	}
	return false
}
