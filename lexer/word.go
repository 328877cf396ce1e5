package lexer

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/syntax"
)

// nameEnd returns the offset where the identifier that starts at from ends.
func (s *scanner) nameEnd(from int) int {
	end, high := from, byte(0)
	for ; end < len(s.src) && syntax.IsNameByte(s.src[end]); end++ {
		high |= s.src[end]
	}
	if high >= utf8.RuneSelf {
		s.checkEncoding(s.src[from:end])
	}
	return end
}

func (s *scanner) checkEncoding(text string) {
	if !utf8.ValidString(text) {
		s.fail("invalid-encoding", "invalid multibyte character: the script is not valid UTF-8",
			`Save it as UTF-8, or write the byte as an escape such as "\xE9".`)
	}
}

// identifier returns the next identifier, with its ? or !.
func (s *scanner) identifier() string {
	n := s.nameEnd(s.pos) - s.pos
	if c := s.peek(n); c == '?' || c == '!' {
		after := s.peek(n + 2)
		if s.peek(n+1) != '=' || after == '>' || after == '~' || after == '=' && c == '?' {
			n++
		}
	}
	return s.src[s.pos : s.pos+n]
}

func isPredicate(name string) bool { return name[len(name)-1] == '?' || name[len(name)-1] == '!' }

func (s *scanner) labelAllowed() bool {
	f := s.top()
	return f.ternary == 0 && (s.callable || !f.holdsStatements() && f.kind != endlessFrame)
}

func (s *scanner) atLabelColon(n int) bool { return s.peek(n) == ':' && s.peek(n+1) != ':' }

func (s *scanner) word() {
	name := s.identifier()
	if s.atLabelColon(len(name)) && s.labelAllowed() {
		s.pos += len(name) + 1
		s.emit(syntax.Label, name, wantOperand)
		s.declareLabel(name)
	} else if !s.keyword(name) {
		s.name(name)
	}
}

// declareLabel declares a keyword parameter, or a pattern's key that binds.
func (s *scanner) declareLabel(name string) {
	if f := s.top(); f.holdsParams() {
		s.locals.Add(name)
	} else if rest := s.afterBlanks(); f.pattern && (rest == "" || strings.Contains(",)]}\n;#", rest[:1]) ||
		strings.HasPrefix(rest, "then") || strings.HasPrefix(rest, "if ") || strings.HasPrefix(rest, "unless ")) {
		s.locals.Assign(name)
	}
}

func (s *scanner) name(name string) {
	kind, next, f := syntax.Ident, afterMethod, s.top()
	switch {
	case isPredicate(name):
		kind = syntax.MethodIdent
	case syntax.IsConstName(name):
		kind = syntax.Const
	case f.holdsParams() && s.atParamStart():
		s.locals.Add(name)
		s.take(kind, len(name), afterOperand)
		return
	case f.pattern && s.prev != syntax.Pin, f.kind == rescueFrame && s.prev == syntax.Arrow, f.targets:
		s.locals.Assign(name)
		next = afterOperand
	case s.locals.Find(name) != nil || syntax.NumberedParam(name) > 0:
		next = afterOperand
	}
	s.take(kind, len(name), next)
	s.allowArguments()
}

// allowArguments notes that the name just read may be a command.
func (s *scanner) allowArguments() {
	f := s.top()
	if s.callable = !f.pattern && (!f.head || f.opener != "class" && f.opener != "module"); !s.callable {
		s.state = afterOperand
	}
}

func (s *scanner) atParamStart() bool {
	switch s.prev {
	case syntax.ParamsOpen, syntax.Comma, syntax.Splat, syntax.DoubleSplat, syntax.BlockPass, syntax.Term:
		return true
	}
	return false
}

func (s *scanner) variable() {
	kind, n := s.variableName()
	if n == 0 {
		sigil := 1
		if kind == syntax.ClassVar {
			sigil = 2
		}
		name := s.src[s.pos:s.nameEnd(s.pos+sigil)]
		s.fail("invalid-name", fmt.Sprintf("'%s' is not allowed as a variable name", name),
			"Follow @, @@ or $ with a letter or an underscore.")
	}
	s.take(kind, n, afterOperand)
}

// variableName measures the name with a sigil that comes next; 0 means none.
func (s *scanner) variableName() (kind syntax.Kind, n int) {
	kind, n = syntax.InstanceVar, 1
	switch c := s.peek(1); {
	case s.peek(0) != '$':
		if c == '@' {
			kind, n = syntax.ClassVar, 2
		}
	case strings.IndexByte("~*$?!@/\\;,.=:<>\"&`'+", c) >= 0:
		return syntax.Global, 2
	case c == '-' && syntax.IsNameByte(s.peek(2)):
		_, size := utf8.DecodeRuneInString(s.src[s.pos+2:])
		return syntax.Global, 2 + size
	case isDigit(c):
		for isDigit(s.peek(n)) {
			n++
		}
		return syntax.Global, n
	default:
		kind = syntax.Global
	}
	if c := s.peek(n); !syntax.IsNameByte(c) || isDigit(c) {
		return kind, 0
	}
	return kind, s.nameEnd(s.pos+n) - s.pos
}

// operatorName returns the operator that comes next as a method's name, and its
// length in the source, which is 0 if there is none.
func (s *scanner) operatorName() (string, int) {
	for _, op := range [...]string{
		"[]=", "[]", "===", "==", "=~", "<=>", "<=", "<<", "<", ">=", ">>", ">", "!=", "!~", "!@", "!", "~@", "~",
		"**", "*", "+@", "+", "-@", "-", "/", "%", "&", "|", "^", "`",
	} {
		switch {
		case !s.at(op) || op == "[]=" && s.peek(3) == '>':
		case op == "!@" || op == "~@":
			return op[:1], 2
		default:
			return op, len(op)
		}
	}
	return "", 0
}

// methodName is like operatorName for any name that def or a symbol accepts.
func (s *scanner) methodName() (string, int) {
	if c := s.peek(0); !syntax.IsNameByte(c) || isDigit(c) {
		return s.operatorName()
	}
	name := s.identifier()
	n := len(name)
	if after := s.peek(n + 1); !isPredicate(name) && s.peek(n) == '=' &&
		after != '~' && after != '>' && (after != '=' || s.peek(n+2) == '>') {
		n++
	}
	return s.src[s.pos : s.pos+n], n
}

// advance moves to the next token in a place where a newline means nothing.
func (s *scanner) advance() {
	s.skipLines()
	s.start = s.here()
}

// member reads a dot or :: and the name after it.
func (s *scanner) member(kind syntax.Kind, n int) {
	s.take(kind, n, wantOperand)
	s.advance()
	c := s.peek(0)
	if syntax.IsNameByte(c) && !isDigit(c) && !s.atEnd() {
		name, nameKind := s.identifier(), syntax.MethodName
		if kind != syntax.Dot && syntax.IsConstName(name) && !isPredicate(name) {
			nameKind = syntax.Const
		}
		s.take(nameKind, len(name), afterMethod)
		s.allowArguments()
	} else if name, n := s.operatorName(); n > 0 {
		s.pos += n
		s.emit(syntax.MethodName, name, afterMethod)
		s.allowArguments()
	} else if c == '(' {
		s.openBracket(syntax.CallParen, callFrame)
	}
}
