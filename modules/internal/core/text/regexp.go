package text

import (
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/core/pattern"
)

func isRegexp(c *call, v value) bool {
	_, ok := pattern.As(c, v)
	return ok
}

// searchRegexp sets $~. From is -1 if there is no match.
func searchRegexp(c *call, self, regexp value, at int, way direction) (from, to int) {
	s := c.String(self)
	re, _ := pattern.As(c, regexp)
	var m []int
	switch way {
	case forward:
		m = re.Search(c, s, at)
	case backward:
		m = re.SearchBackward(c, s, at)
	case anchored:
		m = re.MatchAt(c, s, at)
	}
	re.SetLastMatch(c, s, m)
	if m == nil {
		return -1, -1
	}
	return m[0], m[1]
}

// locateGroup finds a match, or the group of it that the one optional argument
// names. If that is required and missing, it raises.
func locateGroup(c *call, self, regexp value, group arguments, required bool) (from, to int, ok bool) {
	ref := rt.Int(0)
	if len(group) > 0 {
		// Script code must not run between the search and the use of its offsets.
		if ref = group[0]; c.Kind(ref) != rt.KindString && c.Kind(ref) != rt.KindSymbol {
			ref = rt.Int(c.Int(ref))
		}
	}
	s := c.String(self)
	re, _ := pattern.As(c, regexp)
	m := re.Search(c, s, 0)
	missing := func(format string, args ...any) (int, int, bool) {
		if required {
			c.Raise(rt.IndexError, format, args...)
		}
		return 0, 0, false
	}
	re.SetLastMatch(c, s, m)
	if m == nil {
		return missing("regexp not matched")
	}
	if c.Kind(ref) == rt.KindString && strings.ContainsRune(c.Str(ref), 0) {
		c.Raise(rt.ArgumentError, "string contains null byte")
	}
	n, groups := re.Group(c, m, ref), len(m)/2
	if n >= groups || n <= -groups {
		return missing("index %d out of regexp", n)
	}
	if n = (n + groups) % groups; m[2*n] < 0 {
		return missing("regexp group %d not matched", n)
	}
	return m[2*n], m[2*n+1], true
}

func (p *splitter) atRegexp(regexp value) (from int) {
	re, _ := pattern.As(p.c, regexp)
	var buf [8]int
	for at := 0; p.more(); {
		m := append(buf[:0], re.Search(p.c, p.s, at)...) // a block may search too
		if len(m) == 0 {
			break
		}
		// An empty match separates nothing at the start of a field.
		if m[0] == m[1] && m[0] <= from {
			if at == p.s.Len() {
				break
			}
			_, size := decode(p.s.Encoding(), p.s.Peek()[at:])
			at += size
			continue
		}
		p.cut(from, max(m[0], from))
		for i := 2; i < len(m); i += 2 {
			if m[i] >= 0 {
				p.field(m[i], m[i+1])
			}
		}
		from, at = m[1], m[1]
	}
	return from
}
