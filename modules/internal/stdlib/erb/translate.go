package erb

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// translator turns a template into Ruby that has each piece of code on the
// template's own line.
type translator struct {
	rest     string
	variable string
	// The trim modes: "%", "-", ">" and "<>".
	percent, explicit, afterTag, aroundTag bool

	out strings.Builder
	// text is what is still to be printed, and lines the line breaks that the Ruby
	// lacks so far.
	text  []byte
	lines int
	// atLineStart says that rest starts a line, and tagLine that the line started with a tag.
	atLineStart, tagLine bool
}

func translate(template, mode, variable string) string {
	t := &translator{rest: template, variable: variable, atLineStart: true, percent: strings.Contains(mode, "%")}
	switch {
	case strings.Contains(mode, "-"):
		t.explicit = true
	case strings.Contains(mode, "<>"), mode == "2":
		t.aroundTag = true
	case strings.Contains(mode, ">"), mode == "1":
		t.afterTag = true
	}
	t.out.WriteString(variable + " = +''; ")
	for t.rest != "" {
		t.next()
	}
	t.flush()
	t.out.WriteString(variable)
	return t.out.String()
}

func (t *translator) take(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

// next translates a tag, a line of code, or one byte of text.
func (t *translator) next() {
	if t.atLineStart {
		t.atLineStart = false
		if t.percent && t.take("%") && !strings.HasPrefix(t.rest, "%") {
			var code string
			code, t.rest, _ = strings.Cut(t.rest, "\n")
			t.flush()
			t.out.WriteString(strings.TrimSuffix(code, "\r") + "\n")
			t.atLineStart = true
			return
		}
		t.tagLine = opensTag(t.rest)
		if indented := strings.TrimLeft(t.rest, " \t"); t.explicit && strings.HasPrefix(indented, "<%-") {
			t.rest = indented
		}
	}
	switch {
	case t.take("<%%"):
		t.text = append(t.text, "<%"...)
	case t.take("<%="):
		t.tag('=')
	case t.take("<%#"):
		t.tag('#')
	case t.explicit && t.take("<%-"), t.take("<%"):
		t.tag(0)
	case t.take("%%>"):
		t.text = append(t.text, "%%>"...)
	case t.take("%>"):
		t.text = append(t.text, "%>"...)
		t.endTag(t.afterTag || t.aroundTag && t.tagLine)
	case t.rest != "":
		t.text, t.atLineStart = append(t.text, t.rest[0]), t.rest[0] == '\n'
		if t.atLineStart {
			t.lines++
		}
		t.rest = t.rest[1:]
	}
}

func opensTag(text string) bool {
	return strings.HasPrefix(text, "<%") && !strings.HasPrefix(text, "<%%")
}

// tag translates what follows the opening of a tag. One that is never closed is text.
func (t *translator) tag(kind byte) {
	t.flush()
	var code []byte
	trims := false
	for closed := false; !closed; {
		switch {
		case t.rest == "":
			t.text = code
			return
		case t.take("%%>"):
			code = append(code, "%>"...)
		case t.explicit && t.take("-%>"):
			closed, trims = true, true
		case t.take("%>"):
			closed, trims = true, t.afterTag || t.aroundTag && t.tagLine
		default:
			code, t.rest = append(code, t.rest[0]), t.rest[1:]
			if code[len(code)-1] == '\n' {
				t.tagLine = opensTag(t.rest)
			}
		}
	}
	switch kind {
	case '=':
		fmt.Fprintf(&t.out, "%s.<<((%s).to_s); ", t.variable, code)
	case '#':
		t.lines += strings.Count(string(code), "\n")
	default:
		fmt.Fprintf(&t.out, "%s; ", code)
	}
	t.endTag(trims)
}

// endTag deals with a line break that follows %>.
func (t *translator) endTag(trims bool) {
	if trims && (t.take("\n") || t.take("\r\n")) {
		t.lines, t.atLineStart = t.lines+1, true
		t.flush()
	} else if t.aroundTag && strings.HasPrefix(t.rest, "\r\n") {
		t.rest = t.rest[1:]
	}
}

// flush prints the text so far, and catches up with the template's lines.
func (t *translator) flush() {
	if len(t.text) > 0 {
		t.out.WriteString(t.variable + `.<< "`)
		for text := t.text; len(text) > 0; {
			r, size := utf8.DecodeRune(text)
			switch {
			case r == '"' || r == '\\' || r == '#':
				t.out.WriteString(`\` + string(r))
			case r == '\n':
				t.out.WriteString(`\n`)
			case r < ' ' || r == utf8.RuneError && size == 1:
				fmt.Fprintf(&t.out, `\x%02X`, text[0])
			default:
				t.out.Write(text[:size])
			}
			text = text[size:]
		}
		t.out.WriteString(`".freeze; `)
	}
	t.out.WriteString(strings.Repeat("\n", t.lines))
	t.text, t.lines = t.text[:0], 0
}
