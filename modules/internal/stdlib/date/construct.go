package date

import (
	"math"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/runtime/timefmt"
	"github.com/adjutant/adjutant/modules/internal/core/clock"
	"github.com/adjutant/adjutant/modules/internal/localzone"
)

// The reform may be put on any day from the first to the last on which a country made it.
const earliestReform, latestReform = 2298874, 2426355

// A notation is one way to name a day by numbers.
type notation struct {
	name     string
	parts    []string
	defaults [3]int
	find     func(k calendar, n [3]int) (jd int, ok bool)
}

var notations = [...]notation{
	{"civil", []string{"year", "month", "day"}, [3]int{-4712, 1, 1}, func(k calendar, n [3]int) (int, bool) { return k.fromCivil(n[0], n[1], n[2]) }},
	{"ordinal", []string{"year", "yday"}, [3]int{-4712, 1}, func(k calendar, n [3]int) (int, bool) { return k.fromOrdinal(n[0], n[1]) }},
	{"commercial", []string{"year", "cweek", "cwday"}, [3]int{-4712, 1, 1}, func(k calendar, n [3]int) (int, bool) { return k.fromCommercial(n[0], n[1], n[2]) }},
	{"jd", []string{"jd"}, [3]int{}, func(_ calendar, n [3]int) (int, bool) { return n[0], true }},
}

func defineConstructors(d, t rt.Definer) {
	for i := range notations {
		n := &notations[i]
		optional := strings.Join(n.parts, " = nil, ") + " = nil, "
		n.define(d, optional, false)
		n.define(t, optional+"hour = 0, min = 0, sec = 0, offset = 0, ", true)
		names := "valid_" + n.name + "?"
		if i == 0 {
			names += ", valid_date?"
		}
		d.Static().Def(names+"("+strings.Join(n.parts, ", ")+", start = Date::ITALY)", n.valid)
	}
	leap := func(k calendar) rt.Func {
		return func(c *call, _ value, args rt.Args) value {
			year, _ := numericPart(c, args[0], "year", 1)
			return rt.Bool(k.isLeap(year))
		}
	}
	d.Static().Def("leap?, gregorian_leap?(year)", leap(gregorian))
	d.Static().Def("julian_leap?(year)", leap(julian))
	d.Static().Def("today(start = Date::ITALY) -> Date", func(c *call, self value, args rt.Args) value {
		return now(c, calendarAt(c, args, 0)).midnight().as(c, c.Class(self))
	})
	t.Static().Undef("today")
	t.Static().Def("now(start = Date::ITALY) -> DateTime", func(c *call, self value, args rt.Args) value {
		return now(c, calendarAt(c, args, 0)).as(c, c.Class(self))
	})
	t.Def("new_offset(offset = 0) -> DateTime", change(func(c *call, d date, args rt.Args) date { return d.withOffset(offsetOf(c, args.At(0))) }))
}

func now(c *call, start calendar) date {
	d := fromTime(timefmt.FromGo(c.Effects().Now().In(localzone.Of(c))))
	d.start = start
	return d
}

func (n *notation) define(d rt.Definer, parameters string, timed bool) {
	parameters = "(" + parameters + "start = Date::ITALY)"
	d.Static().Def(n.name+parameters+" -> Date | DateTime", func(c *call, self value, args rt.Args) value {
		return n.build(c, args, timed).as(c, c.Class(self))
	})
	if n.name == "civil" {
		d.Private().Def("initialize"+parameters, func(c *call, self value, args rt.Args) value {
			built := n.build(c, args, timed)
			bounded(c, built.jd, maxDay)
			*rt.Write[date](c, self) = built
			return rt.Nil
		})
	}
}

func invalidDate(c *call) date {
	c.Raise(dateError, "invalid date")
	return date{}
}

func numericPart(c *call, v value, name string, unit int) (whole, nanos int) {
	if c.Kind(v) != rt.KindInt && !c.IsA(v, rt.NumericClass) {
		c.Raise(rt.TypeError, "invalid %s (not numeric)", name)
	}
	return split(c, v, unit)
}

func (n *notation) build(c *call, args rt.Args, timed bool) date {
	numbers, count, extra := n.defaults, len(n.parts), 0
	for i := range min(count, len(args)) {
		numbers[i], extra = numericPart(c, args[i], n.parts[i], dayNanos)
	}
	var d date
	if timed {
		for i, part := range [...]struct {
			name        string
			unit, limit int
		}{{"hour", 3600 * second, 24}, {"minute", 60 * second, 60}, {"second", second, 60}} {
			if count+i >= len(args) {
				break
			}
			if extra != 0 {
				c.Raise(dateError, "invalid fraction")
			}
			var whole int
			if whole, extra = numericPart(c, args[count+i], part.name, part.unit); whole < 0 {
				whole += part.limit
			}
			if d.nanos += whole * part.unit; whole < 0 || whole >= part.limit && (i > 0 || whole > 24) || d.nanos > dayNanos {
				invalidDate(c)
			}
		}
		d.offset = offsetOf(c, args.At(count+3))
		count += 4
	}
	d.start = calendarAt(c, args, count)
	var ok bool
	if d.jd, ok = n.find(d.start, numbers); !ok {
		invalidDate(c)
	}
	return d.plusNanos(extra)
}

func (n *notation) valid(c *call, _ value, args rt.Args) value {
	var numbers [3]int
	for i, name := range n.parts {
		if !c.IsA(args[i], rt.NumericClass) {
			return rt.False
		}
		numbers[i], _ = numericPart(c, args[i], name, 1)
	}
	_, ok := n.find(calendarAt(c, args, len(n.parts)), numbers)
	return rt.Bool(ok)
}

// calendarAt reads the optional argument start. Like Ruby, it ignores one that is out of range.
func calendarAt(c *call, args rt.Args, i int) calendar {
	if i < len(args) {
		if start := c.Float(args[i]); math.IsInf(start, 0) || start >= earliestReform && start <= latestReform {
			return calendar(start)
		}
	}
	return italy
}

// offsetOf reads a zone or a fraction of a day. Like Ruby, it ignores one that is invalid.
func offsetOf(c *call, v value) (seconds int) {
	switch c.Kind(v) {
	case rt.KindNil:
	case rt.KindString:
		seconds, _ = timefmt.ZoneOffset(c.Str(v))
	default:
		if days, _ := clock.Exact(c, v).Float64(); math.Abs(days) <= 1 {
			seconds = int(math.Round(days * daySeconds))
		}
	}
	return validOffset(seconds)
}

func validOffset(seconds int) int {
	if seconds < -daySeconds || seconds > daySeconds {
		return 0
	}
	return seconds
}
