package clock

import (
	"math/big"
	"strings"
	"time"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/runtime/timefmt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

var symInteger = rt.Intern("Integer")

func defineConstructors(d rt.Definer) {
	d.Private().Def("initialize(year = nil, month = nil, day = nil, hour = nil, min = nil, sec = nil, zone = nil, in: nil, precision: 9)", timeInitialize)
	static := d.Static()
	static.Def("now(in: nil) -> Time", func(c *call, self value, _ arguments) value {
		return newTime(c, c.Class(self), now(c), keywordZone(c, self, localZone))
	})
	static.Def("at(time, subsec = nil, unit = :microsecond, in: nil) -> Time", timeAt)
	const fields = "(year, month = 1, day = 1, hour = 0, min = 0, sec = 0, usec = 0, *rest) -> Time"
	static.Def("utc, gm"+fields, fromFields(utcZone))
	static.Def("local, mktime"+fields, fromFields(localZone))
}

func now(c *call) span {
	t := c.Effects().Now()
	return span{sec: t.Unix(), nsec: int32(t.Nanosecond())}
}

func keywordZone(c *call, class value, fallback zone) zone {
	v, _ := c.Keyword("in")
	return zoneOf(c, c.Class(class), v, symToLocal, fallback)
}

func timeAt(c *call, self value, args arguments) value {
	if m, ok := rt.As[moment](c, args[0]); ok && len(args) == 1 {
		return newTime(c, c.Class(self), read(c, args[0]).span, keywordZone(c, self, m.zone))
	}
	perSecond := 1_000_000
	if len(args) > 2 {
		perSecond = unitsPerSecond(c, args[2])
	}
	at := spanOf(c, args[0])
	if len(args) > 1 {
		at = at.add(c, spanIn(c, args[1], perSecond))
	}
	return newTime(c, c.Class(self), at, keywordZone(c, self, localZone))
}

func unitsPerSecond(c *call, unit value) int {
	if c.Kind(unit) == rt.KindSymbol {
		switch c.Symbol(unit).String() {
		case "millisecond":
			return 1000
		case "usec", "microsecond":
			return 1_000_000
		case "nsec", "nanosecond":
			return billion
		}
	}
	c.Raise(rt.ArgumentError, "unexpected unit: %s", c.ToS(unit).Text())
	return 0
}

// A reading is what a calendar and a clock show.
type reading struct {
	year, month, day, hour, minute int
	second                         span
}

func fromFields(z zone) rt.Func {
	return func(c *call, self value, args arguments) value {
		summer := false
		if len(args) == 10 { // as to_a lists them
			summer = c.Truthy(args[8])
			args = arguments{args[5], args[4], args[3], args[2], args[1], args[0]}
		}
		c.CheckArity(len(args), 1, 8)
		r := readingOf(c, args)
		if len(args) == 7 && !c.IsNil(args[6]) {
			fraction := spanIn(c, number(c, args[6]), 1_000_000)
			if fraction.sec != 0 {
				c.Raise(rt.ArgumentError, "subsecx out of range")
			}
			r.second.nsec, r.second.rest = fraction.nsec, fraction.rest
		}
		return rt.NewData(c, c.Class(self), r.in(c, z, summer))
	}
}

func timeInitialize(c *call, self value, args arguments) value {
	class := c.ClassOf(self)
	if rt.Read[moment](c, self).kind != unset {
		c.Raise(rt.TypeError, "already initialized %s", class)
	}
	where, _ := c.Keyword("in")
	summer := false
	if given := args.At(6); !c.IsNil(given) {
		if !c.IsNil(where) {
			c.Raise(rt.ArgumentError, "timezone argument given as positional and keyword arguments")
		}
		if summer = c.Identical(given, rt.Intern("dst").Value()); !summer && !c.Identical(given, rt.Intern("std").Value()) {
			where = given
		}
	}
	var m moment
	if len(args) == 0 {
		m.span = now(c)
		m.zone = zoneOf(c, class, where, symToLocal, localZone).at(c, m.sec)
	} else {
		var r reading
		if text, ok := onlyText(c, args); ok {
			if charset.IsWide(text.Encoding()) {
				c.Raise(rt.ArgumentError, "time string should have ASCII compatible encoding")
			}
			r = parseReading(c, text.Text(), &where)
		} else {
			r = readingOf(c, args)
		}
		m = r.in(c, zoneOf(c, class, where, symToUTC, localZone), summer)
	}
	*rt.Write[moment](c, self) = m
	return rt.Nil
}

func onlyText(c *call, args arguments) (*rt.String, bool) {
	if len(args) > 1 {
		return nil, false
	}
	return c.AsString(args[0])
}

// number reads a string as a decimal integer, and leaves anything else.
func number(c *call, v value) value {
	if c.Kind(v) == rt.KindString {
		return c.Send(rt.KernelModule.Value(), symInteger, v, rt.Int(10))
	}
	return v
}

func readingOf(c *call, args arguments) reading {
	field := func(v value, fallback, limit int) int {
		if c.IsNil(v) {
			return fallback
		}
		return storable(c, c.Int32(number(c, v)), limit)
	}
	if c.IsNil(args[0]) {
		c.Raise(rt.TypeError, "no implicit conversion of nil into Integer")
	}
	r := reading{year: timefmt.MaxYear + 1}
	if year := c.Integer(number(c, args[0])); c.Kind(year) == rt.KindInt {
		r.year = c.Int(year)
	}
	month := args.At(1)
	if name, ok := c.AsString(month); ok {
		month = name.Value()
		for m := time.January; m <= time.December; m++ {
			if strings.EqualFold(name.Peek(), m.String()[:3]) {
				month = rt.Int(m)
			}
		}
	}
	r.month, r.day, r.hour, r.minute = field(month, 1, 16), field(args.At(2), 1, 32), field(args.At(3), 0, 32), field(args.At(4), 0, 64)
	if !c.IsNil(args.At(5)) {
		r.second = spanOf(c, number(c, args[5]))
		storable(c, int(r.second.sec), 64)
	}
	return r
}

// storable refuses a field that CRuby has too few bits for, before it looks at any other.
func storable(c *call, n, limit int) int {
	if n < 0 || n >= limit {
		c.Raise(rt.ArgumentError, "argument out of range")
	}
	return n
}

// in checks the reading, and gives the time at which it is shown in z.
func (r reading) in(c *call, z zone, summer bool) moment {
	lastMinute, lastSecond := 59, 60
	if r.hour == 24 {
		lastMinute, lastSecond = 0, 0
	}
	for _, f := range [...]struct {
		name           string
		n, least, most int
	}{
		{"mon", r.month, 1, 12}, {"mday", r.day, 1, 31}, {"hour", r.hour, 0, 24},
		{"min", r.minute, 0, lastMinute}, {"sec", int(r.second.sec), 0, lastSecond},
	} {
		if f.n < f.least || f.n > f.most {
			c.Raise(rt.ArgumentError, "%s out of range", f.name)
		}
	}
	if r.year > timefmt.MaxYear || r.year < -timefmt.MaxYear {
		raiseOutOfRange(c)
	}
	at := r.second
	wall := time.Date(r.year, time.Month(r.month), r.day, r.hour, r.minute, int(at.sec), 0, time.UTC).Unix()
	if z.kind == scripted {
		back, _ := z.ask(c, symToUTC, wall)
		at.sec = wall + back
		return moment{at, z.withOffset(c, -back, wall)}
	}
	at.sec = z.instant(c, wall, summer)
	if z.part() != nil {
		at = at.add(c, spanOfRat(c, z.part()).negate())
	}
	return moment{at, z.at(c, at.sec)}
}

func countDigits(text string) int { return len(text) - len(strings.TrimLeft(text, "0123456789")) }

// parseReading reads "2024-12-25 09:30:00.5 +01:00", and sets z if the text has a zone.
func parseReading(c *call, text string, z *value) reading {
	const spaces = " \t\n\v\f\r"
	rest := text
	if strings.Trim(text, spaces) != text || countDigits(strings.TrimLeft(text, "+-")) == 0 {
		c.Raise(rt.ArgumentError, "can't parse: %s", c.Inspect(c.NewString(text)))
	}
	twoDigits := func(name string) int {
		if countDigits(rest[1:]) != 2 {
			after := ""
			if rest[0] == '-' || rest[0] == ':' {
				after = " after '" + rest[:1] + "'"
			}
			c.Raise(rt.ArgumentError, "two digits %s is expected%s: %.11s", name, after, rest)
		}
		n := int(rest[1]-'0')*10 + int(rest[2]-'0')
		rest = rest[3:]
		return n
	}
	digits := strings.TrimLeft(text, "+-")
	rest = digits[countDigits(digits):]
	year := text[:len(text)-len(rest)]
	if len(year) < 4 {
		c.Raise(rt.ArgumentError, "year must be 4 or more digits: %s", year)
	}
	r := reading{year: c.Int(number(c, c.NewString(year))), month: 1, day: 1}
	if rest == "" {
		return r
	}
	dated := false
	if rest[0] == '-' {
		r.month = twoDigits("mon")
		if strings.HasPrefix(rest, "-") {
			r.day, dated = twoDigits("mday"), true
		}
	}
	if rest == "" {
		c.Raise(rt.ArgumentError, "no time information")
	}
	zoned := func() reading {
		if rest = strings.TrimLeft(rest, spaces); rest != "" {
			if i := strings.IndexAny(rest, spaces); i >= 0 {
				c.Raise(rt.ArgumentError, "can't parse at: %s", strings.TrimLeft(rest[i:], spaces))
			}
			*z = c.NewString(rest)
		}
		return r
	}
	clock := strings.TrimLeft(strings.TrimPrefix(rest, "T"), spaces)
	if !dated || clock == rest || countDigits(clock) == 0 {
		return zoned()
	}
	rest = text[len(text)-len(clock)-1:]
	colon := func(last, next string) {
		switch seen := clock[:min(len(clock), len(clock)-len(rest)+1)]; {
		case strings.HasPrefix(rest, "."):
			c.Raise(rt.ArgumentError, "fraction %s is not supported: %s", last, seen)
		case !strings.HasPrefix(rest, ":"):
			c.Raise(rt.ArgumentError, "missing %s part: %s", next, seen)
		}
	}
	r.hour = twoDigits("hour")
	colon("hour", "min")
	r.minute = twoDigits("min")
	colon("min", "sec")
	second := twoDigits("sec")
	if strings.HasPrefix(rest, ".") {
		n := countDigits(rest[1:])
		if n == 0 {
			c.Raise(rt.ArgumentError, "subsecond expected after dot: %s", clock[:min(len(clock), 10)])
		}
		r.second, rest = parseFraction(c, rest[1:1+n]), rest[1+n:]
	}
	r.second.sec = int64(second)
	return zoned()
}

// parseFraction reads as many decimal places as the keyword precision allows.
func parseFraction(c *call, digits string) span {
	precision := 9
	if v, given := c.Keyword("precision"); given {
		precision = -1
		if !c.IsNil(v) {
			precision = c.Int(v)
		}
	}
	if precision >= 0 {
		digits = digits[:min(len(digits), precision)]
	}
	scale := powerOfTen(c, len(digits))
	n, _ := new(big.Int).SetString("0"+digits, 10)
	return spanOfRat(c, new(big.Rat).SetFrac(n, scale))
}
