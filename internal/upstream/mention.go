package upstream

import (
	"slices"
	"strings"
	"unicode"

	"github.com/adjutant/adjutant/internal/syntax"
	"github.com/adjutant/adjutant/lexer"
)

// Mentions reports whether source holds name as a whole word.
func Mentions(source, name string) bool {
	inWord := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(source, func(r rune) bool { return !inWord(r) }) {
		if word == name {
			return true
		}
	}
	return false
}

// reflective lists the words with which a script can reach a module that its code does not name.
var reflective = strings.Fields("const_get const_defined constants eval instance_eval class_eval module_eval ERB")

// naming returns the part of a script in which a word may name a module, and whether the
// script can also compute such a name. Its comments never count, and its text only if it can.
func naming(source string) (part string, computes bool) {
	var code, text strings.Builder
	tokens, err := lexer.Definition{}.LexString("", source)
	for err == nil {
		token, fault := tokens.Next()
		if err = fault; err != nil || token.EOF() {
			break
		}
		to := &code
		// A server's library is required as mcp/NAME.
		if kind := token.Type; (kind == syntax.Data || kind == syntax.Text || kind == syntax.String) && !strings.HasPrefix(token.Value, "mcp/") {
			to = &text
		}
		to.WriteString(token.Value)
		to.WriteByte(' ')
	}
	if part = code.String(); err != nil { // with the variables of earlier scripts it may be valid
		part = source
	}
	if slices.ContainsFunc(reflective, func(word string) bool { return strings.Contains(part, word) && Mentions(part, word) }) {
		return part + " " + text.String(), true
	}
	return part, false
}
