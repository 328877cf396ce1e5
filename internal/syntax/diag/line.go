package diag

import "strings"

// maxSourceLine keeps a script that is one huge line out of its own error.
const maxSourceLine = 2000

// Line is a line of source, counted from 1, or empty if there is none.
func Line(source string, number int) string {
	for line := range strings.Lines(strings.TrimPrefix(source, "\ufeff")) {
		if number--; number == 0 {
			return strings.ToValidUTF8(strings.TrimRight(line[:min(len(line), maxSourceLine)], "\r\n"), "")
		}
	}
	return ""
}
