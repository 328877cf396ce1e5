package yaml

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

const (
	// defaultWidth is the column after which a scalar is broken at a space.
	defaultWidth = 80
	// maxSimpleKey is the longest key, in bytes, that needs no question mark.
	maxSimpleKey = 128
)

// emitter lays nodes out in block style. The parser's own encoder is no use
// here: it indents sequences, never folds, and quotes by other rules.
type emitter struct {
	c           *call
	out         *rt.String
	step, width int
	column      int
	// fresh says that the line holds only indentation and the marks of entries,
	// so that a nested collection may start on it.
	fresh bool
	// spaced says that what comes next needs no space before it.
	spaced bool
	// openEnded says that the last scalar keeps its trailing blank lines.
	openEnded bool
	// canonical puts every scalar in quotes, and every entry on its own line in brackets.
	canonical bool
}

func (e *emitter) write(text string) {
	e.out.Append(e.c, text)
	e.column += utf8.RuneCountInString(text)
	e.fresh, e.spaced = false, false
}

func (e *emitter) word(text string) {
	if !e.spaced {
		e.write(" ")
	}
	e.write(text)
}

func (e *emitter) lineBreak() {
	e.out.AppendByte(e.c, '\n')
	e.column, e.fresh, e.spaced = 0, true, true
}

// indent moves to a column, on a new line unless this one is still fresh.
func (e *emitter) indent(column int) {
	if !e.fresh || e.column > column || e.column == column && !e.spaced {
		e.lineBreak()
	}
	e.out.AppendRepeat(e.c, " ", column-e.column)
	e.column, e.spaced = column, true
}

// mark starts an entry of a collection.
func (e *emitter) mark(column int, text string) {
	e.indent(column)
	e.write(text)
	e.fresh = true
}

func (e *emitter) document(root *node, header bool) {
	if header {
		e.write("%YAML 1.1")
		e.lineBreak()
	}
	e.write("---")
	if e.canonical {
		e.lineBreak()
		e.canonicalNode(root, 0)
	} else {
		e.node(root, -e.step, false)
	}
	e.indent(0)
}

func (e *emitter) finish() value {
	if e.openEnded {
		e.write("...\n")
	}
	return e.out.Value()
}

// node writes n inside a collection whose entries start at the column outer,
// which is negative at the top.
func (e *emitter) node(n *node, outer int, isKey bool) {
	e.c.Step(1 + len(n.text)/bytesPerStep)
	e.openEnded = false
	if n.shape == alias {
		e.word("*" + n.children[0].anchor)
		if isKey {
			e.write(" ")
		}
		return
	}
	e.properties(n)
	column := outer + e.step
	switch {
	case n.shape < sequence:
		e.scalar(n, max(column, e.step), isKey)
	case len(n.children) == 0 && n.shape == sequence:
		e.word("[]")
	case len(n.children) == 0:
		e.word("{}")
	case n.flow:
		e.brackets(n, max(column, e.step))
	case n.shape == sequence:
		for _, item := range n.children {
			e.mark(column, "-")
			e.node(item, column, false)
		}
	default:
		for i := 0; i < len(n.children); i += 2 {
			e.entry(n.children[i], n.children[i+1], column)
		}
	}
}

// canonicalNode writes n where lines start at a column.
func (e *emitter) canonicalNode(n *node, column int) {
	if n.shape < sequence {
		if n.typed && n.text == "" {
			n.tag, n.typed = "!!null", false
		}
		n.shape = doubleQuoted
	}
	if n.shape == alias || len(n.children) == 0 {
		e.node(n, column, false)
		return
	}
	e.c.Step(1)
	e.properties(n)
	marks := "[]"
	if n.shape == mapping {
		marks = "{}"
	}
	e.word(marks[:1])
	for i, child := range n.children {
		e.indent(column + e.step)
		if n.shape == mapping {
			e.write("?:"[i%2:][:1])
		}
		e.canonicalNode(child, column+e.step)
		if n.shape == sequence || i%2 == 1 {
			e.write(",")
		}
	}
	e.indent(column)
	e.write(marks[1:])
}

func (e *emitter) properties(n *node) {
	if n.anchor != "" {
		e.word("&" + n.anchor)
	}
	if n.tag != "" {
		e.word(verbatim(n.tag))
	}
}

// verbatim puts in angle brackets a tag that has no short form.
func verbatim(tag string) string {
	if tag[0] == '!' {
		return tag
	}
	return "!<" + tag + ">"
}

// brackets writes a collection, and all that is in it, in flow style.
func (e *emitter) brackets(n *node, column int) {
	marks := "[]"
	if n.shape == mapping {
		marks = "{}"
	}
	e.word(marks[:1])
	e.spaced = true
	for i, child := range n.children {
		isValue := n.shape == mapping && i%2 == 1
		switch {
		case isValue:
			e.write(":")
		case i > 0:
			e.write(",")
		}
		if !isValue && e.column > e.width {
			e.indent(column)
		}
		child.flow = true
		if child.shape == literal || child.shape == folded {
			child.shape = doubleQuoted
		} else if child.shape == plain && (child.text == "" || strings.ContainsAny(child.text, ",[]{}")) {
			child.shape = singleQuoted
		}
		e.node(child, column, n.shape == mapping && !isValue)
	}
	e.write(marks[1:])
}

func (e *emitter) entry(key, v *node, column int) {
	simple := key.shape == alias || len(key.children) == 0 && len(key.tag)+len(key.text) <= maxSimpleKey && strings.IndexFunc(key.text, isBreak) < 0
	if simple {
		e.indent(column)
		e.node(key, column, true)
		e.write(":")
	} else {
		e.mark(column, "?")
		e.node(key, column, false)
		e.mark(column, ":")
	}
	if v.shape == sequence && simple && !v.flow {
		column -= e.step // a list stands directly under its key
	}
	e.node(v, column, false)
}

func isBreak(r rune) bool {
	return r == '\n' || r == '\r' || r == 0x85 || r == 0x2028 || r == 0x2029
}

// needsEscape reports whether r can stand only in double quotes.
func needsEscape(r rune) bool {
	return r != '\n' && (r < ' ' || r > '~' && r < 0xA0 || r == 0xFEFF || r > 0xFFFD || isBreak(r))
}

// canBePlain reports whether text, which needs no escapes, survives unquoted.
func canBePlain(text string) bool {
	padded := text + " "
	return strings.IndexByte("#,[]{}&*!|>'\"%@` ", text[0]) < 0 &&
		!strings.HasPrefix(text, "---") && !strings.HasPrefix(text, "...") &&
		!strings.HasPrefix(padded, "- ") && !strings.HasPrefix(padded, "? ") &&
		!strings.HasSuffix(text, " ") && !strings.Contains(padded, ": ") && !strings.Contains(text, " #") && !strings.Contains(text, "\n")
}

// styleOf is the style that n wants, or the nearest that can hold its text.
func styleOf(n *node, isKey bool) shape {
	style, text := n.shape, n.text
	if strings.IndexFunc(text, needsEscape) >= 0 || strings.Contains(text, " \n") {
		return doubleQuoted
	}
	if style == plain && (text == "" && isKey || text != "" && !canBePlain(text)) {
		style = singleQuoted
	}
	if style == singleQuoted && strings.Contains(text, "\n ") || style >= literal && (isKey || strings.HasSuffix(text, " ")) {
		return doubleQuoted
	}
	return style
}

func (e *emitter) scalar(n *node, column int, isKey bool) {
	style, width := styleOf(n, isKey), e.width
	if isKey {
		width = rt.MaxStringBytes
	}
	if n.typed && style != plain {
		e.word("!")
	}
	switch style {
	case plain:
		if n.text != "" {
			e.word("")
			e.wrapped(n.text, column, width)
		}
	case singleQuoted:
		e.c.Charge(2 * len(n.text))
		e.word("'")
		for line := range strings.Lines(strings.ReplaceAll(n.text, "'", "''")) {
			text, ended := strings.CutSuffix(line, "\n")
			if text != "" {
				e.resume(column)
				e.wrapped(text, column, width)
			}
			if ended && !e.fresh { // one break alone would be read as a space
				e.lineBreak()
			}
			if ended {
				e.lineBreak()
			}
		}
		e.resume(column)
		e.write("'")
	case doubleQuoted:
		e.escaped(n.text, column, width)
	default:
		e.block(n.text, column, style)
	}
}

// resume indents after a line break.
func (e *emitter) resume(column int) {
	if e.column == 0 {
		e.indent(column)
	}
}

// wrapped writes a line, breaking it at lone inner spaces once past width.
func (e *emitter) wrapped(line string, column, width int) {
	for at := 0; at < len(line); {
		word, _, more := strings.Cut(line[at:], " ")
		e.write(word)
		at += len(word) + 1
		if !more {
			return
		}
		if e.column > width && word != "" && at < len(line) && line[at] != ' ' {
			e.indent(column)
		} else {
			e.write(" ")
		}
	}
}

func (e *emitter) escaped(text string, column, width int) {
	// Each letter stands at the byte offset of the character that it names.
	const named, letters = "\x00\a\b\t\n\v\f\r\x1b\"\\\u0085\u2028\u2029", `0abtnvfre"\N_L__P`
	e.word(`"`)
	for i, r := range text {
		switch at := strings.IndexRune(named, r); {
		case at >= 0:
			e.write(`\` + letters[at:at+1])
		case r == ' ' && e.column > width && i > 0 && i < len(text)-1 && text[i-1] != ' ':
			e.indent(column)
			if text[i+1] == ' ' {
				e.write(`\`)
			}
		case !needsEscape(r):
			e.write(string(r))
		case r <= 0xFF:
			e.write(fmt.Sprintf(`\x%02X`, r))
		case r <= 0xFFFF:
			e.write(fmt.Sprintf(`\u%04X`, r))
		default:
			e.write(fmt.Sprintf(`\U%08X`, r))
		}
	}
	e.write(`"`)
}

// block writes a literal or a folded scalar.
func (e *emitter) block(text string, column int, style shape) {
	e.word("|>"[style-literal:][:1])
	if text[0] == ' ' || text[0] == '\n' {
		e.write(strconv.Itoa(e.step))
	}
	if body, ended := strings.CutSuffix(text, "\n"); !ended {
		e.write("-")
	} else if body == "" || strings.HasSuffix(body, "\n") {
		e.write("+")
		e.openEnded = true
	}
	e.lineBreak()
	for line := range strings.Lines(text) {
		body, ended := strings.CutSuffix(line, "\n")
		if body != "" {
			e.indent(column)
			if style == folded && body[0] != ' ' {
				e.wrapped(body, column, e.width)
			} else {
				e.write(body)
			}
		}
		if ended {
			e.lineBreak()
		}
	}
}
