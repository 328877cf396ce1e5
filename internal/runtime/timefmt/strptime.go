package timefmt

import (
	"math"
	"strconv"
	"strings"
)

const spaces = " \t\n\v\f\r"

// scanner is Strptime's state.
type scanner struct {
	Fields
	text string // not yet read

	century     int64 // as a year, to be added to Year and WeekYear
	hasCentury  bool
	meridian    int64 // hours
	hasMeridian bool
}

// Strptime reads text as format describes, as Date._strptime does. Text beyond
// the format is left in Leftover.
func Strptime(text, format string) (Fields, bool) {
	s := scanner{text: text}
	if !s.scan(format) {
		return Fields{}, false
	}
	s.Leftover = s.text
	for _, field := range [...]Field{Year, WeekYear} {
		if s.hasCentury && s.Has(field) {
			s.values[field] += s.century
		}
	}
	if s.hasMeridian && s.Has(Hour) {
		s.Set(Hour, s.values[Hour]%12+s.meridian)
	}
	return s.Fields, true
}

func (s *scanner) scan(format string) bool {
	for format != "" {
		if strings.IndexByte(spaces, format[0]) >= 0 {
			s.text, format = strings.TrimLeft(s.text, spaces), format[1:]
			continue
		}
		verb, rest := cutVerb(format)
		if verb == 0 {
			if !s.eat(format[:1]) {
				return false
			}
			format = format[1:]
			continue
		}
		format = rest
		if s.text == "" || !s.directive(verb, rest) {
			return false
		}
	}
	return true
}

// cutVerb splits format after a directive. The verb is 0 if it starts with none.
func cutVerb(format string) (verb byte, rest string) {
	if len(format) < 2 || format[0] != '%' {
		return 0, format
	}
	rest = format[1:]
	if z := strings.TrimLeft(rest[:min(len(rest), 4)], ":"); z != "" && z[0] == 'z' {
		rest = strings.TrimLeft(rest, ":")
	} else if len(rest) > 1 && (rest[0] == 'E' || rest[0] == 'O') && modifies(rest[0], rest[1]) {
		rest = rest[1:]
	}
	return rest[0], rest[1:]
}

// digitsFollow reports whether format starts with a number, which the one
// before it must then leave some digits for.
func digitsFollow(format string) bool {
	verb, _ := cutVerb(format)
	return format != "" && isDigit(format[0]) || strings.IndexByte("CDdeFGgHIjkLlMmNQRrSsTUuVvWwXxYy", verb) >= 0
}

func (s *scanner) eat(prefix string) (ok bool) {
	s.text, ok = strings.CutPrefix(s.text, prefix)
	return ok
}

func (s *scanner) eatFolded(prefix string) bool {
	found := len(s.text) >= len(prefix) && strings.EqualFold(s.text[:len(prefix)], prefix)
	if found {
		s.text = s.text[len(prefix):]
	}
	return found
}

// take consumes up to limit bytes of a kind.
func (s *scanner) take(limit int, is func(byte) bool) string {
	n := 0
	for n < limit && n < len(s.text) && is(s.text[n]) {
		n++
	}
	taken := s.text[:n]
	s.text = s.text[n:]
	return taken
}

// bounded reads a field of up to width characters, from lo to hi.
func (s *scanner) bounded(field Field, width int, lo, hi int64) bool {
	n, err := strconv.ParseInt(s.take(width, isDigit), 10, 64)
	s.Set(field, n)
	return err == nil && n >= lo && n <= hi
}

// padded is bounded for two digits, the first of which may be a space.
func (s *scanner) padded(field Field, lo, hi int64) bool {
	if s.eat(" ") {
		return s.bounded(field, 1, lo, hi)
	}
	return s.bounded(field, 2, lo, hi)
}

// signed reads a number of up to width digits that leaves room for arithmetic.
func (s *scanner) signed(width int) (n int64, ok bool) {
	negative := s.eat("-")
	if !negative {
		s.eat("+")
	}
	n, err := strconv.ParseInt(s.take(width, isDigit), 10, 56)
	if negative {
		n = -n
	}
	return n, err == nil
}

func (s *scanner) name(field Field, first, last int, nameOf func(int) string) bool {
	for i := first; i <= last; i++ {
		if name := nameOf(i); s.eatFolded(name) || s.eatFolded(name[:3]) {
			s.Set(field, int64(i))
			return true
		}
	}
	return false
}

func (s *scanner) directive(verb byte, rest string) bool {
	width := func(usual int) int {
		if digitsFollow(rest) {
			return usual
		}
		return math.MaxInt
	}
	yearField := Year
	if verb|0x20 == 'g' {
		yearField = WeekYear
	}
	switch verb {
	case 'A', 'a':
		return s.name(Weekday, 0, 6, dayName)
	case 'B', 'b', 'h':
		return s.name(Month, 1, 12, monthName)
	case 'C':
		n, ok := s.signed(width(2))
		s.century, s.hasCentury = n*100, true
		return ok
	case 'Y', 'G':
		n, ok := s.signed(width(4))
		s.Set(yearField, n)
		return ok
	case 'y', 'g':
		ok := s.bounded(yearField, 2, 0, 99)
		if !s.hasCentury {
			s.century, s.hasCentury = century(s.values[yearField]), true
		}
		return ok
	case 'm':
		return s.bounded(Month, 2, 1, 12)
	case 'd', 'e':
		return s.padded(Day, 1, 31)
	case 'j':
		return s.bounded(YearDay, 3, 1, 366)
	case 'H', 'k':
		return s.padded(Hour, 0, 24)
	case 'I', 'l':
		return s.padded(Hour, 1, 12)
	case 'M':
		return s.bounded(Minute, 2, 0, 59)
	case 'S':
		return s.bounded(Second, 2, 0, 60)
	case 'L', 'N':
		limit := width(9)
		if verb == 'L' {
			limit = width(3)
		}
		digits := s.take(limit, isDigit)
		s.setFraction(digits)
		return digits != ""
	case 'U':
		return s.padded(SundayWeek, 0, 53)
	case 'W':
		return s.padded(MondayWeek, 0, 53)
	case 'V':
		return s.bounded(Week, 2, 1, 53)
	case 'u':
		return s.bounded(WeekDay, 1, 1, 7)
	case 'w':
		return s.bounded(Weekday, 1, 0, 6)
	case 's', 'Q':
		return s.epoch(verb == 'Q')
	case 'p', 'P':
		s.meridian, s.hasMeridian = 0, true
		if s.eatFolded("pm") || s.eatFolded("p.m.") {
			s.meridian = 12
			return true
		}
		return s.eatFolded("am") || s.eatFolded("a.m.")
	case 'z', 'Z':
		return s.zone()
	case 'n', 't':
		return s.scan(" ")
	case ':':
		return false
	case '%':
		return s.eat("%")
	}
	if format := expansion(verb); format != "" {
		return s.scan(strings.Replace(format, "^", "", 1)) // %v has a flag, and only strftime takes those
	}
	return s.eat("%") && s.eat(string([]byte{verb}))
}

func (s *scanner) epoch(milliseconds bool) bool {
	if s.eat("+") {
		return false
	}
	n, ok := s.signed(math.MaxInt)
	if milliseconds {
		fraction := (n%1000 + 1000) % 1000
		s.Set(Nanosecond, fraction*1e6)
		n = (n - fraction) / 1000
	}
	s.Set(Unix, n)
	return ok
}

func (s *scanner) zone() bool {
	const longest = 64 // keeps the search short; no zone's name comes near it
	found := patterns().zone.find(s.text[:min(len(s.text), longest)])
	if found == nil {
		return false
	}
	s.setZone(found[0])
	return s.eat(found[0])
}
