package party

import (
	"encoding/base64"
	"encoding/hex"
	"iter"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/lazy"
)

// A model can type again what it was shown, and no label follows that. A trace is a bit
// of text that is unlikely to be in two places by chance. Case, spaces and punctuation
// are left out of it.

const (
	// window is the length of a trace from a number or a code, of which half must be digits.
	window = 8
	// The least lengths of a trace from one word of free text, from two, and from a name.
	wordBytes, pairBytes, nameBytes = 4, 9, 16
)

// dates are typed all the time, and tell little.
var dates = lazy.Regexp(`\b(?:19|20)\d\d[-/]\d\d(?:[-/]\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?)?\b`)

func isYear(token string) bool { return len(token) == 4 && digits(token) == 4 && token[:2] == "20" }

var thousands = lazy.Regexp(`(\d)[,.' ](\d{3})\b`)

func tokens(text string) []string {
	text = thousands().ReplaceAllString(dates().ReplaceAllString(text, " "), "$1$2")
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Squeezed returns a text in the form in which its traces are found in it.
func Squeezed(text string) string { return strings.ToLower(strings.Join(tokens(text), "")) }

// HasName reports whether a text holds a name, other than as part of a longer word.
func HasName(text, name string) bool {
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for before, after, found := strings.Cut(text, name); found && name != ""; before, after, found = strings.Cut(after, name) {
		if !inWord(utf8.DecodeLastRuneInString(before)) && !inWord(utf8.DecodeRuneInString(after)) {
			return true
		}
	}
	return false
}

func digits(text string) (n int) {
	for i := range len(text) {
		if text[i] >= '0' && text[i] <= '9' {
			n++
		}
	}
	return n
}

// Traces yields the traces of a text. In free text more counts as one, since names and
// identifiers are repeated in the ordinary course of work.
func Traces(text string, free bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		all := tokens(text)
		for i, token := range all {
			first, _ := utf8.DecodeRuneInString(token)
			marked := (digits(token) > 0 || !unicode.IsLower(first) || len(token) >= window) && !isYear(token)
			pair := token
			if i > 0 {
				pair = all[i-1] + token
			}
			switch {
			case (free && marked && len(token) >= wordBytes || len(token) >= nameBytes || digits(token) > wordBytes) && !yield(strings.ToLower(token)):
				return
			case (free && len(pair) >= pairBytes || len(pair) >= nameBytes) && !yield(strings.ToLower(pair)):
				return
			}
		}
		squeezed := strings.ToLower(strings.Join(all, ""))
		for i := 0; i+window <= len(squeezed); i++ {
			if part := squeezed[i : i+window]; 2*digits(part) >= window && !yield(part) {
				return
			}
		}
		for _, address := range mailboxes(text) {
			if !yield(Squeezed(address)) {
				return
			}
		}
	}
}

// ShownTraces yields every trace that a part of the text could have if it were typed again.
func ShownTraces(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for trace := range Traces(text, true) {
			if !yield(trace) {
				return
			}
		}
		for _, token := range tokens(text) {
			if len(token) >= wordBytes && !yield(strings.ToLower(token)) {
				return
			}
		}
	}
}

var encoded = lazy.Regexp(`[A-Za-z0-9+/_-]{12,}`)

// Readings returns a text, and what it holds in URL, Base64 or hexadecimal encoding.
func Readings(text string) []string {
	readings := []string{text}
	if plain, err := url.QueryUnescape(text); err == nil && plain != text {
		readings = append(readings, plain)
	}
	for _, run := range encoded().FindAllString(text, -1) {
		for _, decode := range []func(string) ([]byte, error){hex.DecodeString, base64.RawStdEncoding.DecodeString, base64.RawURLEncoding.DecodeString} {
			if plain, err := decode(run); err == nil && utf8.Valid(plain) {
				readings = append(readings, string(plain))
			}
		}
	}
	return readings
}
