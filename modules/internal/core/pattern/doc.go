// Package pattern is Ruby's Regexp and MatchData, and the methods of String and
// Symbol that exist only to match: =~, match, match?, scan, sub and gsub.
//
// Other natives that accept a regexp use it like this:
//
//	if re, ok := pattern.As(c, args[0]); ok {
//		m := re.Search(c, s, 0)  // or SearchBackward, or MatchAt
//		re.SetLastMatch(c, s, m) // a nil m clears $~
//		if m == nil {
//			return rt.Nil
//		}
//		return c.Substring(s, m[0], m[1])
//	}
//
// A match is the byte offsets of the start and end of the whole and then of each
// group, -1 for a group that took no part, and nil when there is none. It lies
// in scratch space that the interpreter's next search overwrites, so clone it
// before running script code. [Pattern.Group] finds the group that a script names.
package pattern

import "github.com/adjutant/adjutant/internal/runtime/rt"

type (
	value = rt.Value
	call  = rt.Call
	args  = rt.Args
)

// The classes of this package.
var (
	RegexpClass    = rt.NewClass(rt.ObjectClass, "Regexp", rt.ObjectClass)
	matchDataClass = rt.NewClass(rt.ObjectClass, "MatchData", rt.ObjectClass)
	timeoutError   = rt.NewClass(RegexpClass, "TimeoutError", rt.RegexpError)
)

// Define declares the family.
func Define(b *rt.Builder) {
	defineRegexp(b)
	defineMatchData(b)
	defineString(b)
}
