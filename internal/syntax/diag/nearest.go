package diag

import "strings"

// maxNameBytes bounds the quadratic comparison; nobody mistypes a longer name.
const maxNameBytes = 128

// Nearest returns the candidate that name is most likely a misspelling of, or
// "" when none is close. It never returns name itself, and the order of
// candidates does not matter.
func Nearest(name string, candidates []string) string {
	if len(name) > maxNameBytes {
		return ""
	}
	want := []rune(strings.ToLower(name))
	limit := min((len(want)+1)/3, 3)
	best, bestDistance, bestPrefix := "", limit+1, 0
	for _, candidate := range candidates {
		if candidate == name || candidate == "" || len(candidate) > maxNameBytes {
			continue
		}
		have := []rune(strings.ToLower(candidate))
		if max(len(have)-len(want), len(want)-len(have)) > limit {
			continue
		}
		d, prefix := distance(want, have), commonPrefix(want, have)
		if d > limit || d > 0 && d >= len(have) {
			continue
		}
		if d < bestDistance || d == bestDistance && (prefix > bestPrefix || prefix == bestPrefix && candidate < best) {
			best, bestDistance, bestPrefix = candidate, d, prefix
		}
	}
	return best
}

func commonPrefix(a, b []rune) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// distance counts the insertions, deletions, substitutions and swaps of
// neighbours that turn a into b.
func distance(a, b []rune) int {
	var rows [3][maxNameBytes + 1]int
	older, last, row := &rows[0], &rows[1], &rows[2]
	for j := range len(b) + 1 {
		last[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			change := last[j-1]
			if a[i-1] != b[j-1] {
				change++
			}
			row[j] = min(last[j]+1, row[j-1]+1, change)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
		older, last, row = last, row, older
	}
	return last[len(b)]
}
