package paths

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Flags are File's FNM_ constants.
type Flags int

// The flags, with Ruby's values.
const (
	NoEscape Flags = 1 << iota
	Pathname
	DotMatch
	CaseFold
	ExtGlob
)

// Matching takes time in proportion to pattern times name, and braces multiply
// a pattern, so all three are bounded.
const (
	MaxLength     = 4096
	maxExpansions = 4096
)

// ErrTooComplex is the error for a pattern or name past the bounds.
var ErrTooComplex = errors.New("pattern is too big: patterns and names may have 4096 bytes, and braces 4096 alternatives")

// Expand gives the alternatives that the braces of pattern stand for, in order.
func Expand(pattern string, flags Flags) ([]string, error) {
	if len(pattern) > MaxLength {
		return nil, ErrTooComplex
	}
	var done []string
	for pending := []string{pattern}; len(pending) > 0; {
		if len(done)+len(pending) > maxExpansions {
			return nil, ErrTooComplex
		}
		p := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		marks, balanced := firstBraces(p, flags)
		if marks == nil {
			done = append(done, p)
		}
		for i := len(marks) - 1; balanced && i > 0; i-- {
			pending = append(pending, p[:marks[0]]+p[marks[i-1]+1:marks[i]]+p[marks[len(marks)-1]+1:])
		}
	}
	return done, nil
}

// firstBraces gives the offsets of the first group's braces and commas.
func firstBraces(p string, flags Flags) (marks []int, balanced bool) {
	for i, depth := 0, 0; i < len(p); i++ {
		switch c := p[i]; {
		case c == '\\' && flags&NoEscape == 0:
			i++
		case c == '{':
			if depth++; depth == 1 {
				marks = append(marks, i)
			}
		case c == ',' && depth == 1:
			marks = append(marks, i)
		case c == '}' && depth > 0:
			if depth--; depth == 0 {
				return append(marks, i), true
			}
		}
	}
	return marks, false
}

// Literal gives the one name that pattern matches, if it has no wildcard.
func Literal(pattern string, flags Flags) (string, bool) {
	var name strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '*' || c == '?' || c == '[':
			return "", false
		case c == '\\' && flags&NoEscape == 0 && i+1 < len(pattern):
			i++
		}
		name.WriteByte(pattern[i])
	}
	return name.String(), true
}

// Match is File.fnmatch for a pattern whose braces are already expanded.
func Match(pattern, name string, flags Flags) bool {
	if flags&Pathname == 0 {
		return matchName(pattern, name, flags)
	}
	patterns, names := strings.Split(pattern, "/"), strings.Split(name, "/")
	p, n, retryP, retryN := 0, 0, -1, 0
	for p < len(patterns) || n < len(names) {
		switch {
		case p+1 < len(patterns) && patterns[p] == "**":
			p++
			retryP, retryN = p, n
		case p < len(patterns) && n < len(names) && matchName(patterns[p], names[n], flags):
			p, n = p+1, n+1
		case retryP >= 0 && retryN+1 < len(names) && !Hidden(names[retryN], flags):
			retryN++
			p, n = retryP, retryN
		default:
			return false
		}
	}
	return true
}

// Hidden reports whether wildcards pass over name.
func Hidden(name string, flags Flags) bool {
	return flags&DotMatch == 0 && strings.HasPrefix(name, ".")
}

// matchName goes back only to the latest star, which is enough and keeps the
// time polynomial.
func matchName(pattern, name string, flags Flags) bool {
	if first, _ := nextLiteral(pattern, flags); Hidden(name, flags) && first != '.' {
		return false
	}
	var retryPattern, retryName string
	starred := false
	for pattern != "" || name != "" {
		if rest, ok := strings.CutPrefix(pattern, "*"); ok {
			pattern, retryPattern, retryName, starred = rest, rest, name, true
			continue
		}
		if pattern != "" && name != "" {
			r, size := utf8.DecodeRuneInString(name)
			if rest, ok := matchRune(pattern, r, flags); ok {
				pattern, name = rest, name[size:]
				continue
			}
		}
		if !starred || retryName == "" {
			return false
		}
		_, size := utf8.DecodeRuneInString(retryName)
		retryName = retryName[size:]
		pattern, name = retryPattern, retryName
	}
	return true
}

func nextLiteral(pattern string, flags Flags) (r rune, rest string) {
	if flags&NoEscape == 0 && len(pattern) > 1 && pattern[0] == '\\' {
		pattern = pattern[1:]
	}
	r, size := utf8.DecodeRuneInString(pattern)
	return r, pattern[size:]
}

func inRange(r, low, high rune, flags Flags) bool {
	if r == low || r == high || low <= r && r <= high {
		return true
	}
	upper := unicode.ToUpper
	return flags&CaseFold != 0 && r < utf8.RuneSelf && upper(low) <= upper(r) && upper(r) <= upper(high)
}

// matchRune matches r against the first element of pattern.
func matchRune(pattern string, r rune, flags Flags) (rest string, ok bool) {
	switch pattern[0] {
	case '?':
		return pattern[1:], true
	case '[':
		return matchSet(pattern[1:], r, flags)
	}
	want, rest := nextLiteral(pattern, flags)
	return rest, inRange(r, want, want, flags)
}

func matchSet(set string, r rune, flags Flags) (rest string, ok bool) {
	negated := strings.HasPrefix(set, "!") || strings.HasPrefix(set, "^")
	if negated {
		set = set[1:]
	}
	for set != "" {
		if set[0] == ']' {
			return set[1:], ok != negated
		}
		var low, high rune
		low, set = nextLiteral(set, flags)
		if len(set) > 1 && set[0] == '-' && set[1] != ']' {
			high, set = nextLiteral(set[1:], flags)
			ok = ok || inRange(r, low, high, flags)
		}
		ok = ok || r == low // CRuby folds case only in ranges
	}
	return "", false
}
