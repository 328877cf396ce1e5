package pattern

import (
	"slices"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/regexp"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

// bytesPerStep is how much text a plain scan covers in about one step's time.
const bytesPerStep = 32

// Pattern is a Regexp object that has been read.
type Pattern struct {
	object value
	re     *regexpObject
}

// As reads v if it is a Regexp.
func As(c *call, v value) (Pattern, bool) {
	re, ok := rt.As[regexpObject](c, v)
	if ok && re.program == nil {
		c.Raise(rt.TypeError, "uninitialized Regexp")
	}
	return Pattern{v, re}, ok
}

func read(c *call, v value) Pattern {
	p, ok := As(c, v)
	if !ok {
		c.Raise(rt.TypeError, "wrong argument type %s (expected Regexp)", c.TypeName(v))
	}
	return p
}

// Engine gives the program that suits s and a metered matcher to run it with,
// raising if s cannot be matched. Both serve until the call next runs script code.
func (p Pattern) Engine(c *call, s *rt.String) (*regexp.Regexp, *regexp.Matcher) {
	program, matcher := p.re.program, &p.re.scratch.matcher
	matcher.Meter = c
	if !s.IsASCII() || charset.IsWide(s.Encoding()) {
		program = p.re.programFor(c, s)
	}
	return program, matcher
}

func (re *regexpObject) programFor(c *call, s *rt.String) *regexp.Regexp {
	encoding := s.Encoding()
	if encoding == rt.USASCII || encoding == rt.UTF8 && !re.scratch.isValid(c, s.Text()) {
		c.Raise(rt.ArgumentError, "invalid byte sequence in %s", charset.Describe(encoding))
	}
	if re.options&fixedEncoding != 0 && re.encoding != encoding || charset.IsWide(encoding) {
		c.Raise(rt.CompatibilityError, "incompatible encoding regexp match (%s regexp with %s string)", charset.Describe(re.encoding), charset.Describe(encoding))
	}
	if encoding == rt.UTF8 {
		return re.program
	}
	charset.CheckSearchable(c, s)
	if !re.hasBinary {
		payForCompiling(c, re.program.Source())
		c.Charge(re.program.Size())
		re.hasBinary = true
	}
	program, err := re.program.ForBinary()
	if err != nil {
		raiseRefused(c, err)
	}
	return program
}

// shortSubject is the size below which checking a text again costs next to nothing.
const shortSubject = 128

func (s *scratch) isValid(c *call, text string) bool {
	if len(text) < shortSubject {
		return utf8.ValidString(text)
	}
	// Comparing the bytes would cost as much as checking them.
	i := slices.IndexFunc(s.valid[:], func(known string) bool {
		return len(known) == len(text) && rt.SameStart(known, text)
	})
	if i < 0 {
		c.Step(len(text) / bytesPerStep)
		if !utf8.ValidString(text) {
			return false
		}
		i = len(s.valid) - 1
	}
	copy(s.valid[1:], s.valid[:i])
	s.valid[0] = text
	return true
}

// Search gives the first match that starts at or after the byte offset from.
func (p Pattern) Search(c *call, s *rt.String, from int) []int {
	program, matcher := p.Engine(c, s)
	return matcher.Search(program, s.Text(), from)
}

// SearchBackward gives the last match that starts at or before the byte offset from.
func (p Pattern) SearchBackward(c *call, s *rt.String, from int) []int {
	program, matcher := p.Engine(c, s)
	return matcher.SearchBackward(program, s.Text(), from)
}

// MatchAt gives the match that starts exactly at the byte offset at.
func (p Pattern) MatchAt(c *call, s *rt.String, at int) []int {
	program, matcher := p.Engine(c, s)
	return matcher.MatchAt(program, s.Text(), at)
}

// SetLastMatch makes m the caller's $~, if the caller ever reads that.
func (p Pattern) SetLastMatch(c *call, s *rt.String, m []int) {
	if c.WantsMatch() {
		c.SetLastMatch(p.MatchData(c, s, m))
	}
}

// MatchData makes an object of the match m in s, or gives nil for a nil m.
func (p Pattern) MatchData(c *call, s *rt.String, m []int) value {
	if m == nil {
		return rt.Nil
	}
	return newMatchData(c, p, snapshot(c, s), m)
}

// Group is the number of the group that ref stands for in the match m. A name
// must exist; a number is given as it is, so it may be negative or too large.
// Converting a number may run script code.
func (p Pattern) Group(c *call, m []int, ref value) int {
	if name, ok := groupName(c, ref); ok {
		return p.groupNamed(c, m, name)
	}
	return c.Int(ref)
}

func groupName(c *call, ref value) (string, bool) {
	switch c.Kind(ref) {
	case rt.KindSymbol:
		return c.Symbol(ref).String(), true
	case rt.KindString:
		return c.Str(ref), true
	}
	return "", false
}

func (p Pattern) groupNamed(c *call, m []int, name string) int {
	if p.re != nil {
		if i := p.re.program.GroupIndex(name, m); i >= 0 {
			return i
		}
	}
	c.Raise(rt.IndexError, "undefined group name reference: %s", charset.Legible(c, name))
	return 0
}

func (p Pattern) names() []string {
	if p.re == nil {
		return nil
	}
	return p.re.program.Names()
}

// snapshot is a frozen string that holds what s does now.
func snapshot(c *call, s *rt.String) *rt.String {
	if c.IsFrozen(s.Value()) {
		return s
	}
	return c.String(c.Freeze(c.Copy(s.Value())))
}

// group is the text of group i, or nil if it took no part.
func group(c *call, s *rt.String, m []int, i int) value {
	if m[2*i] < 0 {
		return rt.Nil
	}
	return c.Substring(s, m[2*i], m[2*i+1])
}

// groups is the text of each group from first on.
func groups(c *call, s *rt.String, m []int, first int) value {
	out := c.NewArray(len(m)/2 - first)
	for i := first; i < len(m)/2; i++ {
		out.Push(c, group(c, s, m, i))
	}
	return out.Value()
}

func isSingleByte(s *rt.String) bool { return s.Encoding() != rt.UTF8 || s.IsASCII() }

// characters counts those between two byte offsets.
func characters(c *call, s *rt.String, from, to int) int {
	if isSingleByte(s) {
		return to - from
	}
	c.Step((to - from) / bytesPerStep)
	return utf8.RuneCountInString(s.Text()[from:to])
}

// byteOffset finds character n, counted from the end when negative. It is
// negative before the start of s, and past its length beyond the end.
func byteOffset(c *call, s *rt.String, n int) int {
	if n < 0 {
		n += characters(c, s, 0, s.Len())
	}
	if n <= 0 || isSingleByte(s) {
		return n
	}
	c.Step(min(n, s.Len()) / bytesPerStep)
	for offset := range s.Text() {
		if n == 0 {
			return offset
		}
		n--
	}
	return s.Len() + min(n, 1)
}

// after is where to search next once m has matched in s: an empty match must
// not be found again.
func after(s *rt.String, m []int) int {
	end := m[1]
	switch {
	case end > m[0]:
		return end
	case end == s.Len() || isSingleByte(s):
		return end + 1
	}
	_, width := utf8.DecodeRuneInString(s.Text()[end:])
	return end + width
}
