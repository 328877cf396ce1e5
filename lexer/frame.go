package lexer

import (
	"fmt"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/adjutant/adjutant/internal/syntax"
)

type frameKind uint8

const (
	// Constructs that hold statements.
	topFrame frameKind = iota
	keywordFrame
	doFrame
	braceFrame
	groupFrame
	interpFrame

	// Constructs that hold a list between brackets.
	callFrame
	arrayFrame
	hashFrame
	parenParamsFrame
	pipeParamsFrame

	lambdaFrame // from -> until its body opens

	// Soft constructs have no closer, and end with the expression around them.
	bareParamsFrame
	commandFrame
	jumpFrame
	patternFrame
	rescueFrame // the classes and variable of a rescue clause
	endlessFrame
)

// frame is one open construct.
type frame struct {
	kind frameKind
	// head is set until the header of a loop, case, class or method is over.
	head    bool
	pattern bool // its contents are patterns
	targets bool // a for loop, before its in
	// argument marks a group that starts a command's arguments, as in f (1).
	argument bool
	ternary  int // how many ? still wait for their :
	indent   int // of the line where its statement starts
	margin   int // of the line where it opens
	opener   string
	pos      lexer.Position
	outer    *syntax.Locals // the scope to restore, if this construct opened one
}

func (f *frame) soft() bool { return f.kind >= bareParamsFrame }

func (f *frame) holdsStatements() bool { return f.kind <= interpFrame }

func (f *frame) holdsParams() bool {
	return f.kind == parenParamsFrame || f.kind == pipeParamsFrame || f.kind == bareParamsFrame
}

func (f *frame) closer() string {
	switch f.kind {
	case keywordFrame, doFrame:
		return "end"
	case braceFrame, interpFrame, hashFrame:
		return "}"
	case groupFrame, callFrame, parenParamsFrame:
		return ")"
	case arrayFrame:
		return "]"
	case pipeParamsFrame:
		return "|"
	case lambdaFrame:
		return "{"
	}
	return ""
}

func (s *scanner) top() *frame { return &s.frames[len(s.frames)-1] }

func (s *scanner) push(kind frameKind, opener string) *frame {
	if len(s.frames) > syntax.MaxNesting {
		s.fail("too-deep", fmt.Sprintf("the code is nested more than %d levels deep", syntax.MaxNesting),
			"Move the inner parts into variables or methods.")
	}
	s.frames = append(s.frames, frame{kind: kind, opener: opener, pos: s.start, indent: s.indent, margin: s.margin})
	return s.top()
}

// pushScope opens a construct that has its own locals.
func (s *scanner) pushScope(kind frameKind, opener string) *frame {
	f := s.push(kind, opener)
	f.outer, s.locals = s.locals, &syntax.Locals{}
	if kind != keywordFrame {
		s.locals.Outer = f.outer
	}
	return f
}

func (s *scanner) pop() frame {
	f := *s.top()
	s.frames = s.frames[:len(s.frames)-1]
	s.indent = f.indent
	if f.outer != nil {
		s.locals = f.outer
	}
	switch f.kind {
	case bareParamsFrame:
		s.add(syntax.ParamsClose, "")
	case patternFrame:
		s.retype(syntax.Comma, syntax.TrailingComma)
	}
	return f
}

// closeSoft ends the constructs that last only as long as an expression.
func (s *scanner) closeSoft() {
	for s.top().soft() {
		s.pop()
	}
	s.targets = s.targets[:0]
}

// softRun looks through the soft constructs at the top of the stack, and returns
// the construct around them and the index of their outermost command, or 0.
func (s *scanner) softRun() (around *frame, command int) {
	i := len(s.frames) - 1
	for ; s.frames[i].soft(); i-- {
		if s.frames[i].kind == commandFrame {
			command = i
		}
	}
	return &s.frames[i], command
}

func (s *scanner) openCommand() {
	marker, kind := syntax.Command, commandFrame
	_, outer := s.softRun()
	if s.prev == syntax.Jump {
		marker, kind = syntax.InnerCommand, jumpFrame
	} else if outer > 0 {
		marker = syntax.InnerCommand
	}
	s.add(marker, "")
	s.push(kind, "")
}

// openBracket emits a one-byte opener, whose contents are patterns if it is
// itself part of one.
func (s *scanner) openBracket(token syntax.Kind, kind frameKind) {
	pattern := s.top().pattern && s.prev != syntax.Pin
	argument := s.callable && s.prev != syntax.Jump
	s.take(token, 1, wantOperand)
	f := s.push(kind, s.last().Value)
	f.pattern, f.argument = pattern, argument && kind == groupFrame
}

// close handles ), ], } and end.
func (s *scanner) close(closer string) {
	for s.top().soft() {
		s.pop()
	}
	if s.top().closer() != closer {
		s.unclosed(closer)
	}
	f := s.pop()
	if f.kind == groupFrame {
		s.retype(syntax.Comma, syntax.TrailingComma) // (a, ), b = c
	} else if !f.holdsStatements() {
		s.endList()
	}
	kind := syntax.End
	switch f.kind {
	case doFrame, braceFrame:
		kind = syntax.BlockClose
	case groupFrame, callFrame:
		kind = syntax.RParen
		if f.kind == groupFrame && len(s.targets) > 0 {
			s.noteTarget()
		}
	case interpFrame:
		kind = syntax.InterpClose
	case arrayFrame:
		kind = syntax.RBracket
	case hashFrame:
		kind = syntax.RBrace
	case parenParamsFrame, pipeParamsFrame:
		kind = syntax.ParamsClose
	}
	if closer == "end" {
		s.checkAlignment(f)
	}
	s.take(kind, len(closer), afterOperand)
	switch top := s.top(); {
	case f.kind == pipeParamsFrame, f.kind == parenParamsFrame && top.opener == "def":
		s.state = wantOperand
	case f.argument && top.kind == commandFrame && strings.HasPrefix(s.afterBlanks(), "{"):
		s.skipSpace()
		s.start = s.here()
		s.pop()
		s.openBlock(syntax.CommandBlock, braceFrame, "{")
	}
}

// endList settles the tokens whose meaning depends on a closer coming next.
func (s *scanner) endList() {
	s.retype(syntax.Comma, syntax.TrailingComma)
	if s.prev == syntax.Beginless && s.last().Value == "..." {
		s.retype(syntax.Beginless, syntax.Forward)
	}
}

func (s *scanner) openBlock(token syntax.Kind, kind frameKind, opener string) {
	s.take(token, len(opener), wantOperand)
	s.targets = s.targets[:0]
	if f := s.top(); f.kind == lambdaFrame {
		f.kind, f.opener = kind, opener
		return
	}
	s.pushScope(kind, opener)
}

func (s *scanner) openBrace() {
	around, _ := s.softRun()
	switch {
	case around.kind == lambdaFrame:
		s.closeSoft()
		s.openBlock(syntax.BlockOpen, braceFrame, "{")
	case s.state <= mayOperand:
		s.openBracket(syntax.LBrace, hashFrame)
	default:
		s.openBlock(syntax.BlockOpen, braceFrame, "{")
	}
}

// do gives the keyword to a lambda, a loop, the outermost command or the
// nearest call, in that order.
func (s *scanner) do() {
	switch around, command := s.softRun(); {
	case around.kind == lambdaFrame:
		s.closeSoft()
		s.openBlock(syntax.BlockOpen, doFrame, "do")
	case around.head && (around.opener == "while" || around.opener == "until" || around.opener == "for"):
		s.closeSoft()
		around.head = false
		s.take(syntax.LoopDo, 2, wantOperand)
	case command > 0:
		for len(s.frames) > command {
			s.pop()
		}
		s.openBlock(syntax.CommandBlock, doFrame, "do")
	default:
		s.openBlock(syntax.BlockOpen, doFrame, "do")
	}
}

// terminate ends a statement.
func (s *scanner) terminate(text string) {
	if around, _ := s.softRun(); around.kind != lambdaFrame {
		s.closeSoft()
	}
	f := s.top()
	f.head, f.ternary = false, 0
	if s.prev != syntax.Term {
		s.emit(syntax.Term, text, wantOperand)
	}
}

// noteTarget remembers the identifier just read, in case an = follows the list
// that it is part of.
func (s *scanner) noteTarget() {
	if s.prev == syntax.Ident && s.top().holdsStatements() {
		s.targets = append(s.targets, s.last().Value)
	}
}

func (s *scanner) assign(kind syntax.Kind, n int) {
	if s.prev == syntax.Ident {
		s.locals.Assign(s.last().Value)
	}
	if s.top().holdsStatements() {
		for _, name := range s.targets {
			s.locals.Assign(name)
		}
		s.targets = s.targets[:0]
	}
	s.retype(syntax.Comma, syntax.TrailingComma)
	s.take(kind, n, wantOperand)
}
