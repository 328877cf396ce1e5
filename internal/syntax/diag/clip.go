package diag

import "strings"

// maxShownBytes is the longest name that a message or record repeats, so that
// a script cannot swell its report with huge subjects.
const maxShownBytes = 1024

// Clip cuts a name to the length that messages and records repeat.
func Clip(s string) string {
	if len(s) <= maxShownBytes {
		return s
	}
	return strings.ToValidUTF8(s[:maxShownBytes], "") + "…"
}
