package yaml

import (
	"strings"
	"unicode"
)

// The parser refuses three things that Psych reads: the directive %YAML 1.2, the
// escape \/ that JSON allows, and a question mark inside an unquoted scalar of a
// flow collection, as in a URL. The last two are hidden from it behind
// noncharacters, one for one so that columns stay true.
const (
	hiddenBackslash = "\uFDD0"
	hiddenQuestion  = "\uFDD1"
)

// disguise gives the text to parse, and whether its scalars need [reveal].
func disguise(c *call, text string) (string, bool) {
	c.Step(len(text) / bytesPerStep)
	if rest, ok := strings.CutPrefix(text, "%YAML 1.2"); ok {
		c.Charge(len(text))
		text = "%YAML 1.1" + rest
	}
	needed := strings.Contains(text, `\/`) || strings.Contains(text, "?") && strings.ContainsAny(text, "[{")
	if !needed || strings.ContainsAny(text, hiddenBackslash+hiddenQuestion) {
		return text, false
	}
	out, escaped := c.NewBuffer(len(text)), false
	for i := range len(text) {
		b := text[i]
		switch {
		case b == '\\' && !escaped && strings.HasPrefix(text[i+1:], "/"):
			out.Append(c, hiddenBackslash)
		case b == '?' && i > 0 && (text[i-1] == '/' || unicode.IsLetter(rune(text[i-1])) || unicode.IsDigit(rune(text[i-1]))):
			out.Append(c, hiddenQuestion)
		default:
			out.AppendByte(c, b)
		}
		escaped = b == '\\' && !escaped
	}
	return out.Text(), true
}

// reveal undoes [disguise] in a scalar. Only in double quotes is \/ an escape.
func reveal(text string, doubleQuoted bool) string {
	backslash := `\`
	if doubleQuoted {
		backslash = ""
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, hiddenBackslash, backslash), hiddenQuestion, "?")
}
