package text

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

func defineTranslate(d rt.Definer) {
	d.Def("count(selector, *selectors) -> Integer", stringCount).Uses(rt.Ordering)
	d.Def("delete(selector, *selectors) -> String", stringDelete)
	d.Def("delete!(selector, *selectors) -> String", inPlace(stringDelete))
	d.Def("squeeze(*selectors) -> String", stringSqueeze)
	d.Def("squeeze!(*selectors) -> String", inPlace(stringSqueeze))
	d.Def("tr(from, to) -> String", translating(false))
	d.Def("tr!(from, to) -> String", translatingInPlace(false))
	d.Def("tr_s(from, to) -> String", translating(true))
	d.Def("tr_s!(from, to) -> String", translatingInPlace(true))
}

// decodeValid is decode for a loop that refuses invalid text.
func decodeValid(c *call, enc rt.Encoding, text string) (rune, int) {
	c.Step(1)
	if text[0] < utf8.RuneSelf {
		return rune(text[0]), 1
	}
	code, size := decode(enc, text)
	if code < 0 {
		raiseInvalid(c, enc)
	}
	return code, size
}

// codeRange is the characters from low to high, both included.
type codeRange struct{ low, high rune }

const codeRangeSize = 8

// negation takes the ^ off a selector that has one.
func negation(selector string) (string, bool) {
	if len(selector) > 1 && selector[0] == '^' {
		return selector[1:], true
	}
	return selector, false
}

// appendRanges reads a selector such as "a-z_", stopping once it has enough characters.
func appendRanges(c *call, ranges []codeRange, enc rt.Encoding, text string, enough int) []codeRange {
	if len(text) > shortText {
		c.Charge(len(text) * codeRangeSize)
	}
	for text != "" && enough > 0 {
		if len(text) > 1 && text[0] == '\\' {
			text = text[1:]
		}
		low, size := decodeValid(c, enc, text)
		high := low
		if text = text[size:]; len(text) > 1 && text[0] == '-' {
			high, size = decodeValid(c, enc, text[1:])
			text = text[1+size:]
		}
		if low > high && low < utf8.RuneSelf {
			c.Raise(rt.ArgumentError, `invalid range "%c-%c" in string transliteration`, low, high)
		} else if low > high {
			c.Raise(rt.ArgumentError, "invalid range in string transliteration")
		}
		ranges, enough = append(ranges, codeRange{low, high}), enough-int(high-low)-1
	}
	return ranges
}

// charSet is the characters that all of some selectors select.
type charSet struct {
	outside [4]uint64 // a bit for each code below 256 that is not in the set
	// beyond holds each selector's ranges, cut down to the codes from 256 on.
	beyond []selection
	// narrow says that some selector has no code from 256 on.
	narrow bool
}

type selection struct {
	ranges  []codeRange
	negated bool
}

func (set *charSet) parse(c *call, s *rt.String, selectors arguments) {
	for _, v := range selectors {
		t := operand(c, s, v)
		text, negated := negation(t.Text())
		var buf [16]codeRange
		var listed [4]uint64
		var beyond []codeRange
		for _, r := range appendRanges(c, buf[:0], t.Encoding(), text, math.MaxInt) {
			c.Step(1)
			for code := r.low; code <= min(r.high, 0xFF); code++ {
				listed[code>>6] |= 1 << (code & 63)
			}
			if r.high > 0xFF {
				beyond = append(beyond, r)
			}
		}
		for i, bits := range listed {
			if !negated {
				bits = ^bits
			}
			set.outside[i] |= bits
		}
		if beyond != nil {
			set.beyond = append(set.beyond, selection{beyond, negated})
		} else if !negated {
			set.narrow = true
		}
	}
}

func (set *charSet) has(c *call, code rune) bool {
	if code <= 0xFF {
		return set.outside[code>>6&3]>>(code&63)&1 == 0
	}
	return set.hasBeyond(c, code)
}

func (set *charSet) hasBeyond(c *call, code rune) bool {
	for _, selected := range set.beyond {
		c.Step(1 + len(selected.ranges)/8)
		if slices.ContainsFunc(selected.ranges, func(r codeRange) bool { return r.low <= code && code <= r.high }) == selected.negated {
			return false
		}
	}
	return !set.narrow
}

func stringCount(c *call, self value, args arguments) value {
	s := charset.Readable(c, self)
	if len(args) == 1 && c.Kind(args[0]) == rt.KindString {
		if t := c.String(args[0]); t.Len() == 1 && asciiOnly(t) && !charset.IsMultibyte(s.Encoding()) && isValid(c, s) {
			return rt.Int(strings.Count(s.Peek(), t.Peek()))
		}
	}
	var set charSet
	set.parse(c, s, args)
	n := 0
	for text := s.Peek(); text != ""; {
		code, size := decodeValid(c, s.Encoding(), text)
		if set.has(c, code) {
			n++
		}
		text = text[size:]
	}
	return rt.Int(n)
}

func stringDelete(c *call, self value, args arguments) value {
	return dropSelected(c, self, args, false)
}
func stringSqueeze(c *call, self value, args arguments) value {
	return dropSelected(c, self, args, true)
}

// dropSelected leaves out the selected characters, or only their repeats.
func dropSelected(c *call, self value, selectors arguments, onlyRepeats bool) value {
	s := charset.Readable(c, self)
	if s.Len() == 0 && !onlyRepeats {
		return plainCopy(c, s)
	}
	var set charSet
	set.parse(c, s, selectors)
	text, enc := s.Peek(), s.Encoding()
	out, kept, previous := newBuffer(c, len(text), enc), 0, rune(-1)
	for at := 0; at < len(text); {
		code, size := decodeValid(c, enc, text[at:])
		if (!onlyRepeats || code == previous) && set.has(c, code) {
			out.Append(c, text[kept:at])
			kept = at + size
		}
		at, previous = at+size, code
	}
	out.Append(c, text[kept:])
	return out.Value()
}

// mapping sends a run of characters to a run as long, or all to one.
type mapping struct {
	codeRange
	target, step rune
}

// appendMappings pairs two lists of characters. The last of to serves for the rest of from.
func appendMappings(mappings []mapping, from, to []codeRange) []mapping {
	last := to[len(to)-1].high
	for _, r := range from {
		for r.low <= r.high && len(to) > 0 {
			n := min(r.high-r.low, to[0].high-to[0].low) + 1
			mappings = append(mappings, mapping{codeRange{r.low, r.low + n - 1}, to[0].low, 1})
			r.low += n
			if to[0].low += n; to[0].low > to[0].high {
				to = to[1:]
			}
		}
		if r.low <= r.high {
			mappings = append(mappings, mapping{r, last, 0})
		}
	}
	return mappings
}

// translation is what tr does to each character. A target of -1 keeps it.
type translation struct {
	mappings []mapping
	others   rune // the target of a character that no mapping lists
}

func (t *translation) target(c *call, code rune) rune {
	c.Step(1 + len(t.mappings)/8)
	for _, m := range slices.Backward(t.mappings) {
		if m.low <= code && code <= m.high {
			return m.target + (code-m.low)*m.step
		}
	}
	return t.others
}

func translating(squeeze bool) rt.Func {
	return func(c *call, self value, args arguments) value {
		out, _ := translate(c, self, args, squeeze)
		return out
	}
}

// translatingInPlace counts a character that maps to itself as a change.
func translatingInPlace(squeeze bool) rt.Func {
	return func(c *call, self value, args arguments) value {
		s := c.MutString(self)
		out, touched := translate(c, self, args, squeeze)
		if !touched {
			return rt.Nil
		}
		s.Share(c.String(out))
		return self
	}
}

func translate(c *call, self value, args arguments, squeeze bool) (result value, touched bool) {
	from, to := c.String(args[0]), c.String(args[1])
	s := charset.Readable(c, self)
	if to.Len() == 0 || s.Len() == 0 {
		result = stringDelete(c, self, arguments{from.Value()})
		return result, c.String(result).Len() < s.Len()
	}
	enc := joinedEncoding(c, s, to)
	if other := joinedEncoding(c, s, from); other != enc {
		enc = joinedEncoding(c, from, to)
	}
	if from.Len() == 0 {
		checkValid(c, s)
		return plainCopy(c, s), false
	}
	var fromBuf, toBuf [8]codeRange
	var mappingBuf [8]mapping
	selector, negated := negation(from.Peek())
	sources := appendRanges(c, fromBuf[:0], from.Encoding(), selector, math.MaxInt)
	needed := 0
	for _, r := range sources {
		needed += int(r.high-r.low) + 1
	}
	if negated {
		needed = math.MaxInt
	}
	targets := appendRanges(c, toBuf[:0], to.Encoding(), to.Peek(), max(needed, 1))
	c.Charge((len(sources) + len(targets)) * 2 * codeRangeSize)
	t := translation{mappings: mappingBuf[:0], others: -1}
	if negated {
		t.others = targets[len(targets)-1].high
		for _, r := range sources {
			t.mappings = append(t.mappings, mapping{r, -1, 0})
		}
	} else {
		t.mappings = appendMappings(t.mappings, sources, targets)
	}

	var known [256]rune // the targets met so far, plus 2 so that 0 is unknown
	text, previous, kept := s.Peek(), rune(-1), 0
	out := newBuffer(c, len(text), enc)
	for at := 0; at < len(text); {
		code, size := decodeValid(c, s.Encoding(), text[at:])
		target := known[code&0xFF] - 2
		if code > 0xFF {
			target = t.target(c, code)
		} else if target < -1 {
			target = t.target(c, code)
			known[code] = target + 2
		}
		if target >= 0 {
			if kept < at {
				out.Append(c, text[kept:at])
			}
			kept = at + size
			if !squeeze || target != previous {
				writeCode(c, out, target)
			}
		}
		at, previous = at+size, target
	}
	out.Append(c, text[kept:])
	if kept == 0 {
		out.SetEncoding(s.Encoding())
	}
	return out.Value(), kept > 0
}
