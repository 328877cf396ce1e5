package data

import (
	"strings"
	"unicode"
)

// Words splits a name or a text at punctuation and at the humps of camelCase, in lower case.
func Words(text string) []string {
	return Split(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// Split is Words with another idea of what a word is made of.
func Split(text string, inWord func(rune) bool) []string {
	var spaced []rune
	letters := []rune(text)
	for i, r := range letters {
		if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(letters[i-1]) ||
			i+2 < len(letters) && unicode.IsLower(letters[i+1]) && unicode.IsLower(letters[i+2])) {
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, unicode.ToLower(r))
	}
	return strings.FieldsFunc(string(spaced), func(r rune) bool { return !inWord(r) })
}
