package echo

import (
	"strings"
	"unicode"
)

// minLoneBytes is the length of the shortest value that is looked for without its name.
const minLoneBytes = 8

// AddSettings has the finder look for what a secret file of settings holds: each line that
// gives a name a value, and each value that could not pass for an ordinary word. It leaves
// out what also occurs in public, such as a value that is the name of a folder.
func (f *Finder) AddSettings(text, public string) {
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(text, "\uFEFF"), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		setting := strings.TrimLeft(line, "#; \t") // people keep old keys in comments
		name, value := "", setting
		if i := strings.IndexAny(setting, "=:"); i >= 0 {
			name, value = setting[:i], strings.Trim(setting[i+1:], " \t\"',{[")
		}
		if name != "" && value != "" {
			f.Add(line)
		}
		isPassword := strings.Contains(strings.ToLower(name), "pass") || strings.Contains(strings.ToLower(name), "secret")
		if isPassword && len(value) >= minLoneBytes && !strings.Contains(public, value) {
			f.Add(value)
		}
		for word := range strings.FieldsFuncSeq(value, isBorder) {
			if isOpaque(word) && !strings.Contains(public, word) {
				f.Add(word)
			}
		}
	}
}

// isBorder reports whether r ends a credential, as the : and @ around a password in a URL do.
func isBorder(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"',:=@<>`, r) }

// isOpaque reports whether a word looks made up: it is long, or mixes letters with digits.
func isOpaque(word string) bool {
	if strings.HasPrefix(word, "/") || len(word) < minLoneBytes { // a path, or the rest of a URL
		return false
	}
	return len(word) >= 2*minLoneBytes || strings.ContainsFunc(word, unicode.IsDigit) && strings.ContainsFunc(word, unicode.IsLetter)
}
