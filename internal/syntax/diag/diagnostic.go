// Package diag describes an error in a script and renders it for a person or a
// model. Whatever came from the script stays text: control characters are
// written as escapes, and markup is escaped or fenced.
package diag

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

const (
	// excerptWidth bounds the quoted source, in characters, so that a minified
	// line does not flood a terminal or a model's context.
	excerptWidth = 120
	// maxFrames bounds a printed backtrace; runaway recursion has thousands.
	maxFrames = 20
)

// Diagnostic is one error. Line and Column start at 1, and are 0 when unknown.
// Column counts characters.
type Diagnostic struct {
	Code, Class, Message, File string
	Line, Column               int
	Hint                       string
	Backtrace                  []string
	SourceLine                 string
}

// Text renders d for a terminal or a log, ending with a newline.
func (d Diagnostic) Text(color bool) string {
	paint := func(style, s string) string {
		if !color {
			return s
		}
		return "\x1b[" + style + "m" + s + "\x1b[0m"
	}
	var b strings.Builder
	if where := d.location(); where != "" {
		b.WriteString(paint("1", where) + ": ")
	}
	b.WriteString(paint("1;31", d.class()) + ": " + indented(d.Message, "  "))
	if d.Code != "" {
		b.WriteString(" " + paint("2", "["+Escape(d.Code)+"]"))
	}
	b.WriteByte('\n')
	source, caret := d.excerpt()
	if source != "" {
		b.WriteString(source + "\n")
	}
	if caret != "" {
		b.WriteString(caret + paint("1;31", "^") + "\n")
	}
	if d.Hint != "" {
		b.WriteString("  " + paint("36", "hint:") + " " + indented(d.Hint, "  ") + "\n")
	}
	for _, frame := range d.frames() {
		b.WriteString("  " + frame + "\n")
	}
	return b.String()
}

// Markdown renders d as CommonMark, ending with a newline.
func (d Diagnostic) Markdown() string {
	var b strings.Builder
	b.WriteString("**" + escapeMarkup(d.class()) + "**")
	if d.Code != "" {
		b.WriteString(" (" + escapeMarkup(d.Code) + ")")
	}
	if where := d.location(); where != "" {
		b.WriteString(" at " + escapeMarkup(where))
	}
	b.WriteString(": " + escapeMarkup(d.Message) + "\n")
	if source, caret := d.excerpt(); source != "" {
		if caret != "" {
			source += "\n" + caret + "^"
		}
		b.WriteString(fenced(source))
	}
	if d.Hint != "" {
		b.WriteString("\nHint: " + escapeMarkup(d.Hint) + "\n")
	}
	if frames := d.frames(); len(frames) > 0 {
		b.WriteString(fenced(strings.Join(frames, "\n")))
	}
	return b.String()
}

func (d Diagnostic) class() string {
	if d.Class == "" {
		return "error"
	}
	return Escape(d.Class)
}

func (d Diagnostic) location() string {
	where := Escape(d.File)
	switch {
	case d.Line <= 0:
		return where
	case where == "":
		return fmt.Sprintf("line %d", d.Line)
	case d.Column <= 0:
		return fmt.Sprintf("%s:%d", where, d.Line)
	}
	return fmt.Sprintf("%s:%d:%d", where, d.Line, d.Column)
}

// excerpt returns the numbered source line, and what precedes the caret under it.
func (d Diagnostic) excerpt() (source, caret string) {
	line := []rune(strings.TrimRight(d.SourceLine, "\r\n"))
	if len(line) == 0 {
		return "", ""
	}
	at := min(max(d.Column-1, 0), len(line))
	from := max(0, min(at-excerptWidth/2, len(line)-excerptWidth))
	to := min(len(line), from+excerptWidth)
	before, after := Escape(string(line[from:at])), Escape(string(line[at:to]))
	if from > 0 {
		before = "..." + before
	}
	if to < len(line) {
		after += "..."
	}
	number := "  "
	if d.Line > 0 {
		number = fmt.Sprintf("  %d", d.Line)
	}
	source = number + " | " + before + after
	if d.Column > 0 {
		caret = strings.Repeat(" ", len(number)) + " | " + blank(before)
	}
	return source, caret
}

func (d Diagnostic) frames() []string {
	var out []string
	hidden := len(d.Backtrace) - maxFrames
	for i, frame := range d.Backtrace {
		switch {
		case hidden <= 1 || i < maxFrames/2 || i >= maxFrames/2+hidden:
			out = append(out, "from "+Escape(frame))
		case i == maxFrames/2:
			out = append(out, fmt.Sprintf("... %d more frames", hidden))
		}
	}
	return out
}

// blank returns white space as wide as s is on a terminal.
func blank(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch kind := width.LookupRune(r).Kind(); {
		case r == '\t':
			b.WriteByte('\t')
		case unicode.Is(unicode.Mn, r):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			b.WriteString("  ")
		default:
			b.WriteByte(' ')
		}
	}
	return b.String()
}

// Escape escapes whatever could move a cursor, break a line or reorder text.
func Escape(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == '\t':
			b.WriteByte('\t')
		case size == 1 && (r == utf8.RuneError || unicode.IsControl(r)):
			fmt.Fprintf(&b, `\x%02X`, s[0])
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	return b.String()
}

// indented keeps line breaks but indents what follows each, so that a message
// cannot pass for a diagnostic of its own.
func indented(s, indent string) string {
	lines := strings.Split(strings.TrimRight(s, "\n"), "\n")
	for i, line := range lines {
		lines[i] = Escape(line)
	}
	return strings.Join(lines, "\n"+indent)
}

// escapeMarkup puts s on one line, where only inline markup can take effect.
func escapeMarkup(s string) string {
	var b strings.Builder
	s = Escape(strings.ReplaceAll(s, "\n", " "))
	for i, r := range s {
		autolink := strings.HasPrefix(s[i:], "://") || r == '.' && strings.HasSuffix(s[:i], "www")
		if autolink || strings.ContainsRune("\\`*_[]<>&~|!$@#", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

func fenced(text string) string {
	longest, run := 2, 0
	for _, r := range text {
		run++
		if r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return "\n" + fence + "text\n" + text + "\n" + fence + "\n"
}
