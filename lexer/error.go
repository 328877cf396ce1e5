package lexer

import (
	"fmt"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/syntax"
)

// errorAt returns an error at a position. Incomplete means that the input ended
// inside an open construct.
func errorAt(pos lexer.Position, code, message, hint string, incomplete bool) *ast.Error {
	return &ast.Error{Code: code, Message: message, Hint: hint, File: pos.Filename, Line: pos.Line, Column: pos.Column, Incomplete: incomplete}
}

func checkSource(src string, start lexer.Position) *ast.Error {
	switch {
	case len(src) > syntax.MaxSourceBytes:
		message := fmt.Sprintf("the script is larger than %d MiB", syntax.MaxSourceBytes>>20)
		return errorAt(start, "too-large", message, "Move data into a file and read it from there.", false)
	case strings.HasPrefix(src, "\xFF\xFE"), strings.HasPrefix(src, "\xFE\xFF"):
		return errorAt(start, "invalid-encoding", "the script is encoded as UTF-16", "Save it as UTF-8.", false)
	}
	return nil
}

// fail abandons the scan with an error at the current token; fill recovers it.
func (s *scanner) fail(code, message, hint string) {
	panic(errorAt(s.start, code, message, hint, s.start.Offset >= len(s.src)))
}

func (s *scanner) unterminated(what, closer string, opened lexer.Position) {
	panic(errorAt(opened, "unterminated-literal", "unterminated "+what+" meets the end of the file", "Close it with "+closer+".", true))
}

// checkAlignment notes whether the end being read lines up with f, which it
// closes. That is the best evidence of where an end is missing or extra.
func (s *scanner) checkAlignment(f frame) {
	switch column := s.start.Column - 1; {
	case column != s.margin: // not the first on its line
	case column < f.indent, column == f.indent && s.isElseIf(f) && s.top().indent == column:
		s.suspects = append(s.suspects, f)
	case column > f.margin && s.start.Column != f.pos.Column && s.stray == 0:
		s.stray = s.start.Line
	}
}

func (s *scanner) isElseIf(f frame) bool {
	return f.opener == "if" && strings.HasSuffix(s.src[:f.pos.Offset], "else ")
}

// unclosed reports the innermost open construct, on meeting the closer of
// another or, when found is empty, the end of the input.
func (s *scanner) unclosed(found string) {
	f := *s.top()
	if f.kind == topFrame {
		hint := "Remove it, or add what it should close."
		if found == "end" && s.stray > 0 {
			hint = fmt.Sprintf("By its indentation, the 'end' on line %d is the extra one, or lacks its 'do' or 'if'.", s.stray)
		}
		s.fail("unmatched-closer", fmt.Sprintf("unexpected '%s', with nothing open for it to close", found), hint)
	}
	code, closer := "missing-closer", f.closer()
	if closer == "end" {
		code = "missing-end"
		// Every end closed the innermost construct, so the one left open is
		// seldom at fault. The first that took an outer construct's end is.
		for _, suspect := range s.suspects {
			if suspect.pos.Offset > f.pos.Offset {
				f = suspect
				break
			}
		}
	}
	message := fmt.Sprintf("missing '%s' for the '%s' on line %d", closer, f.opener, f.pos.Line)
	if found != "" {
		message += fmt.Sprintf(", before the '%s' on line %d", found, s.start.Line)
	}
	hint := fmt.Sprintf("Add '%s' where this '%s' should finish.", closer, f.opener)
	if s.isElseIf(f) {
		hint = "Write elsif rather than else if, which needs an 'end' of its own."
	}
	panic(errorAt(f.pos, code, message, hint, found == ""))
}
