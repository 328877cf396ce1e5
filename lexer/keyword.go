package lexer

import (
	"strings"

	"github.com/adjutant/adjutant/internal/syntax"
)

// keyword reads word if it is a keyword, and reports whether it was.
func (s *scanner) keyword(word string) bool {
	n := len(word)
	switch word {
	case "nil", "true", "false", "self", "redo", "retry", "__FILE__", "__LINE__", "__ENCODING__":
		s.take(syntax.Keyword, n, afterOperand)
	case "end":
		s.close(word)
	case "do":
		s.do()
	case "if", "unless":
		s.openerOrModifier(syntax.If, word)
	case "while", "until":
		s.openerOrModifier(syntax.While, word)
	case "case":
		s.open(syntax.Case, word)
	case "begin":
		s.open(syntax.Begin, word)
	case "for":
		s.open(syntax.For, word).targets = true
	case "then":
		s.clause(syntax.Then, word)
	case "elsif":
		s.clause(syntax.Elsif, word)
	case "else":
		s.clause(syntax.Else, word)
	case "when":
		s.clause(syntax.When, word)
	case "ensure":
		s.clause(syntax.Ensure, word)
	case "rescue":
		s.rescue()
	case "in":
		s.in()
	case "and", "or":
		s.closeSoft()
		s.take(syntax.Logic, n, wantOperand)
	case "not":
		s.prefixKeyword(syntax.Not, n)
	case "defined?":
		s.prefixKeyword(syntax.Defined, n)
	case "return", "break", "next":
		s.take(syntax.Jump, n, mayOperand)
		s.callable = true
	case "super":
		s.take(syntax.Super, n, afterMethod)
		s.callable = true
	case "yield":
		s.take(syntax.Yield, n, afterMethod)
		s.callable = true
	case "def":
		s.def()
	case "class", "module":
		s.class(word)
	case "alias":
		s.take(syntax.Alias, n, wantOperand)
		s.methodReference()
		s.methodReference()
	case "undef":
		s.undef()
	case "BEGIN", "END":
		s.take(syntax.Phase, n, afterOperand)
	default:
		return false
	}
	return true
}

func (s *scanner) open(kind syntax.Kind, word string) *frame {
	s.take(kind, len(word), wantOperand)
	s.targets = s.targets[:0]
	f := s.push(keywordFrame, word)
	f.head = true
	return f
}

func (s *scanner) openerOrModifier(kind syntax.Kind, word string) {
	if s.state == wantOperand && s.top().kind != patternFrame {
		s.open(kind, word)
		return
	}
	s.closeSoft()
	s.take(syntax.Modifier, len(word), wantOperand)
}

// clause reads a keyword that continues the innermost construct.
func (s *scanner) clause(kind syntax.Kind, word string) {
	s.closeSoft()
	f := s.top()
	if f.kind != keywordFrame && f.kind != doFrame && f.kind != topFrame {
		s.unclosed(word)
	}
	if !f.accepts(kind) && f.kind != topFrame && s.start.Column-1 < f.indent {
		s.unclosed(word) // by its indentation, the clause belongs further out
	}
	f.head = false
	s.take(kind, len(word), wantOperand)
}

// accepts reports whether a construct can have a clause of this kind.
func (f *frame) accepts(clause syntax.Kind) bool {
	switch f.opener {
	case "if", "unless":
		return clause == syntax.Then || clause == syntax.Elsif || clause == syntax.Else
	case "case":
		return clause == syntax.Then || clause == syntax.When || clause == syntax.In || clause == syntax.Else
	case "while", "until", "for":
		return false
	}
	return clause == syntax.Rescue || clause == syntax.Ensure || clause == syntax.Then
}

func (s *scanner) rescue() {
	if s.state == wantOperand {
		s.clause(syntax.Rescue, "rescue")
		s.push(rescueFrame, "")
		s.state = mayOperand
		return
	}
	for s.top().soft() && s.top().kind != endlessFrame {
		s.pop()
	}
	s.take(syntax.RescueModifier, len("rescue"), wantOperand)
}

func (s *scanner) in() {
	s.closeSoft()
	switch f := s.top(); {
	case f.targets:
		f.targets = false
		s.retype(syntax.Comma, syntax.TrailingComma)
		s.take(syntax.ForIn, 2, wantOperand)
		return
	case s.prev == syntax.Term || f.opener == "case" && (f.head || s.state == wantOperand):
		s.clause(syntax.In, "in")
	default:
		s.take(syntax.Match, 2, wantOperand)
	}
	s.push(patternFrame, "").pattern = true
}

func (s *scanner) prefixKeyword(kind syntax.Kind, n int) {
	if s.peek(n) == '(' {
		kind = syntax.KeywordCall
	}
	s.take(kind, n, wantOperand)
}

func (s *scanner) class(word string) {
	kind := syntax.Module
	if word == "class" {
		kind = syntax.Class
	}
	s.take(kind, len(word), wantOperand)
	s.pushScope(keywordFrame, word).head = true
	s.skipLines()
	if kind == syntax.Class && s.at("<<") {
		s.pos += 2
		s.retype(kind, syntax.SingletonClass)
		s.top().head = false
	}
}

// def reads a method's header as far as its parameters.
func (s *scanner) def() {
	s.take(syntax.Def, len("def"), wantOperand)
	s.pushScope(keywordFrame, "def")
	s.advance()
	if s.singleton() {
		s.skipBlanks()
		s.start = s.here()
		if s.at("::") {
			s.take(syntax.Dot, 2, wantOperand)
		} else if s.at(".") {
			s.take(syntax.Dot, 1, wantOperand)
		}
		s.advance()
	}
	name, n := s.methodName()
	if n == 0 {
		return
	}
	s.pos += n
	s.emit(syntax.MethodName, name, afterOperand)
	s.skipBlanks()
	s.start = s.here()
	switch c := s.peek(0); {
	case c == '(':
		s.openParams(parenParamsFrame, 1)
	case c == '=':
		s.endless()
	case c != '\n' && c != ';' && !s.atEnd():
		s.openParams(bareParamsFrame, 0)
	}
}

// singleton reads the receiver in def receiver.name, if there is one.
func (s *scanner) singleton() bool {
	switch c := s.peek(0); {
	case c == '(':
		s.openBracket(syntax.LParen, groupFrame)
		s.stepUntilClosed()
		return true
	case c == '@' || c == '$':
		s.variable()
		return true
	case !syntax.IsNameByte(c) || isDigit(c):
		return false
	}
	name := s.identifier()
	rest := strings.TrimLeft(s.src[s.pos+len(name):], " \t")
	if !strings.HasPrefix(rest, "::") && (!strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, "..")) {
		return false
	}
	kind := syntax.Ident
	if name == "self" || name == "nil" || name == "true" || name == "false" {
		kind = syntax.Keyword
	} else if syntax.IsConstName(name) {
		kind = syntax.Const
	}
	s.take(kind, len(name), afterOperand)
	return true
}

func (s *scanner) openParams(kind frameKind, n int) {
	s.take(syntax.ParamsOpen, n, wantOperand)
	s.push(kind, s.last().Value)
}

// endless reads the = that gives a method a body without an end.
func (s *scanner) endless() {
	s.take(syntax.EndlessAssign, 1, wantOperand)
	s.top().kind = endlessFrame
}

func (s *scanner) lambda() {
	s.take(syntax.Lambda, 2, afterOperand)
	s.pushScope(lambdaFrame, "->")
	s.skipBlanks()
	s.start = s.here()
	if s.at("(") {
		s.openParams(parenParamsFrame, 1)
	} else if !s.at("{") && !s.atWord("do") {
		s.openParams(bareParamsFrame, 0)
	}
}

// methodReference reads a name after alias or undef.
func (s *scanner) methodReference() {
	s.advance()
	s.state = wantOperand
	if c := s.peek(0); c == '$' {
		s.variable()
	} else if c == ':' {
		s.colon()
	} else if s.at("%s") && !syntax.IsNameByte(s.peek(2)) {
		s.percent()
	} else if name, n := s.methodName(); n > 0 {
		s.pos += n
		s.emit(syntax.Symbol, name, afterOperand)
	}
}

func (s *scanner) undef() {
	s.take(syntax.Undef, len("undef"), wantOperand)
	for {
		s.methodReference()
		s.skipBlanks()
		if !s.at(",") {
			return
		}
		s.start = s.here()
		s.take(syntax.Comma, 1, wantOperand)
	}
}
