package session

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// nonNumbers are what Python's encoder writes for floats that JSON lacks, and what
// stands for each. A number too large for a float reads back as infinite.
var nonNumbers = [][2]string{{"NaN", `"NaN"`}, {"-Infinity", "-1e999"}, {"Infinity", "1e999"}}

// Mend returns JSON for text that is nearly JSON, since the tool that sent it has
// already acted. A character that was cut in half becomes U+FFFD, a control character
// or a stray backslash in a string is escaped, and NaN and Infinity are replaced.
// Anything else is unchanged.
func Mend(text []byte) []byte {
	if !utf8.Valid(text) {
		text = bytes.ToValidUTF8(text, []byte("\uFFFD"))
	}
	var out []byte
	copied, quoted := 0, false
	replace := func(at, length int, with string) {
		out = append(append(out, text[copied:at]...), with...)
		copied = at + length
	}
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == '"':
			quoted = !quoted
		case quoted && b < ' ':
			replace(i, 1, fmt.Sprintf(`\u%04x`, b))
		case quoted && b == '\\':
			const width = len(`\u0000`)
			first := escapedUnit(text[i:])
			switch {
			case !isEscape(text[i:]):
				replace(i, 1, `\\`)
			case !utf16.IsSurrogate(first):
				i++
			case utf16.DecodeRune(first, escapedUnit(text[i+width:])) != utf8.RuneError:
				i += 2*width - 1
			default:
				replace(i, width, `\ufffd`)
				i += width - 1
			}
		case !quoted && (b == 'N' || b == 'I' || b == '-'):
			for _, pair := range nonNumbers {
				if bytes.HasPrefix(text[i:], []byte(pair[0])) {
					replace(i, len(pair[0]), pair[1])
					i += len(pair[0]) - 1
					break
				}
			}
		}
	}
	if out == nil {
		return text
	}
	return append(out, text[copied:]...)
}

// isEscape reports whether the backslash that starts text begins one of JSON's escapes.
func isEscape(text []byte) bool {
	return len(text) > 1 && strings.IndexByte(`"\/bfnrt`, text[1]) >= 0 || escapedUnit(text) != 0 || bytes.HasPrefix(text, []byte(`\u0000`))
}

// escapedUnit returns the UTF-16 unit of the \uXXXX that starts text, or 0 if none does.
func escapedUnit(text []byte) rune {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' {
		return 0
	}
	unit, _ := strconv.ParseUint(string(text[2:6]), 16, 16)
	return rune(unit)
}

var closingID = regexp.MustCompile(`"id"\s*:\s*("?\d+"?)\s*(,\s*"jsonrpc"\s*:\s*"2.0"\s*)?\}$`)

// salvage reports whether text that is not JSON was meant as a reply, and returns its
// id if that comes before the fault or at the very end.
func salvage(text []byte) (id string, isReply bool) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	_, _ = decoder.Token() // the opening brace
	for {
		key, err := decoder.Token()
		if key == "method" {
			return "", false
		}
		isReply = isReply || key == "result" || key == "error" && id != ""
		var value json.RawMessage
		if err != nil || decoder.Decode(&value) != nil {
			break
		}
		if key == "id" {
			id = string(value)
		}
	}
	const tail = 100
	if last := closingID.FindSubmatch(text[max(len(text)-tail, 0):]); id == "" && last != nil {
		id = string(last[1])
	}
	return id, isReply
}
