// Package date is the libraries date and time.
package date

import (
	"cmp"
	"math/big"
	"strings"
	"time"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/runtime/timefmt"
	"github.com/adjutant/adjutant/modules/internal/core/clock"
	"github.com/adjutant/adjutant/modules/internal/core/numeric"
)

type (
	value = rt.Value
	call  = rt.Call
)

// Library is date.
var Library = &rt.Library{Names: []string{"date"}, Define: define}

var (
	dateClass     = rt.NewClass(rt.ObjectClass, "Date", rt.ObjectClass)
	dateTimeClass = rt.NewClass(rt.ObjectClass, "DateTime", dateClass)
	dateError     = rt.NewClass(dateClass, "Error", rt.ArgumentError)
)

const (
	second     = int(time.Second)
	daySeconds = 86400
	dayNanos   = daySeconds * second
	maxDay     = timefmt.MaxYear * 366
	anyDate    = " -> Date"
)

// A date is the payload of Date and of DateTime.
type date struct {
	// jd and nanos are the day and the time of day where the offset applies.
	jd, nanos int
	offset    int // seconds east of UTC
	start     calendar
}

func define(b *rt.Builder) {
	b.Class(dateError)
	d := b.Class(dateClass).Include(rt.ComparableModule).Allocator(func(c *call, class *rt.Class) value {
		return rt.NewData(c, class, date{start: italy})
	})
	t := b.Class(dateTimeClass)
	d.Const("ITALY", rt.Int(int(italy)))
	d.Const("ENGLAND", rt.Int(int(england)))
	d.Const("JULIAN", rt.Float(float64(julian)))
	d.Const("GREGORIAN", rt.Float(float64(gregorian)))
	defineNames(d, "MONTHNAMES", 1, 12, func(i int) string { return time.Month(i).String() })
	defineNames(d, "DAYNAMES", 0, 6, func(i int) string { return time.Weekday(i).String() })
	defineConstructors(d, t)
	defineParsers(d.Static(), t.Static())
	defineParts(d, t)
	defineMarshal(d)
	defineArithmetic(d)
	defineText(d, t)
	defineConversions(d, t, b.Class(clock.Class))
}

func defineNames(d rt.Definer, constant string, first, last int, name func(int) string) {
	list := func(length int) func(*call) value {
		return func(c *call) value {
			names := c.NewArray(last + 1)
			for i := first; i <= last; i++ {
				names.Set(c, i, c.Freeze(c.NewStringAs(name(i)[:min(length, len(name(i)))], rt.USASCII)))
			}
			return c.Freeze(names.Value())
		}
	}
	d.LazyConst(constant, rt.ArrayClass, list(len("September")))
	d.LazyConst("ABBR_"+constant, rt.ArrayClass, list(3))
}

// view makes a method of the receiver alone.
func view(get func(c *call, d date) value) rt.Func {
	return func(c *call, self value, _ rt.Args) value { return get(c, *rt.Read[date](c, self)) }
}

// change makes a method that gives a changed copy of the receiver.
func change(alter func(c *call, d date, args rt.Args) date) rt.Func {
	return func(c *call, self value, args rt.Args) value {
		return alter(c, *rt.Read[date](c, self), args).as(c, c.ClassOf(self))
	}
}

func (d date) as(c *call, class *rt.Class) value {
	bounded(c, d.jd, maxDay)
	return rt.NewData(c, class, d)
}

func bounded(c *call, n, limit int) int {
	if n > limit || n < -limit {
		c.Raise(rt.RangeError, "date out of range: a year must be within %d of zero", timefmt.MaxYear)
	}
	return n
}

func (d date) plusNanos(n int) date {
	d.jd, d.nanos = d.jd+floorDiv(d.nanos+n, dayNanos), floorMod(d.nanos+n, dayNanos)
	return d
}

func (d date) withOffset(offset int) date {
	d = d.plusNanos((offset - d.offset) * second)
	d.offset = offset
	return d
}

func (d date) compare(e date) int {
	d, e = d.withOffset(0), e.withOffset(0)
	return cmp.Or(cmp.Compare(d.jd, e.jd), cmp.Compare(d.nanos, e.nanos))
}

// since is the Rational number of days from e to d.
func (d date) since(c *call, e date) value {
	d = d.withOffset(e.offset)
	if d.nanos == e.nanos {
		return numeric.NewRational(c, rt.Int(d.jd-e.jd), rt.Int(1))
	}
	days := big.NewRat(int64(d.nanos-e.nanos), int64(dayNanos))
	return numeric.NewRat(c, days.Add(days, big.NewRat(int64(d.jd-e.jd), 1)))
}

// astronomical is the Julian day in UTC, counted from noon.
func (d date) astronomical(c *call) value { return d.since(c, date{nanos: dayNanos / 2}) }

func (d date) yearDay() int { return d.jd - d.start.number(d.start.year(d.jd), 1, 1) + 1 }

func (d date) fields() timefmt.Time {
	seconds := d.nanos / second
	t := timefmt.Time{
		Hour: seconds / 3600, Minute: seconds / 60 % 60, Second: seconds % 60, Nanosecond: d.nanos % second,
		Weekday: weekdayOf(d.jd), YearDay: d.yearDay(), Offset: d.offset, Zone: d.zone(), Date: true,
		Unix: int64((d.jd-unixDay)*daySeconds + seconds - d.offset),
	}
	t.Year, t.Month, t.Day = d.start.civil(d.jd)
	return t
}

func fraction(c *call, num, den int) value { return numeric.NewRational(c, rt.Int(num), rt.Int(den)) }

// datePartCount is how many of parts a Date has. The rest are DateTime's.
const datePartCount = 5

// parts lists the keys of deconstruct_keys. Each is a method too.
var parts = [...]struct {
	name, alias string
	get         func(c *call, d date) value
}{
	{"year", "", func(_ *call, d date) value { return rt.Int(d.start.year(d.jd)) }},
	{"month", ", mon", func(_ *call, d date) value { _, month, _ := d.start.civil(d.jd); return rt.Int(month) }},
	{"day", ", mday", func(_ *call, d date) value { _, _, day := d.start.civil(d.jd); return rt.Int(day) }},
	{"yday", "", func(_ *call, d date) value { return rt.Int(d.yearDay()) }},
	{"wday", "", func(_ *call, d date) value { return rt.Int(weekdayOf(d.jd)) }},
	{"hour", "", func(_ *call, d date) value { return rt.Int(d.nanos / second / 3600) }},
	{"min", ", minute", func(_ *call, d date) value { return rt.Int(d.nanos / second / 60 % 60) }},
	{"sec", ", second", func(_ *call, d date) value { return rt.Int(d.nanos / second % 60) }},
	{"sec_fraction", ", second_fraction", func(c *call, d date) value { return fraction(c, d.nanos%second, second) }},
	{"zone", "", func(c *call, d date) value { return c.NewStringAs(d.zone(), rt.USASCII) }},
}

func deconstruct(count int) rt.Func {
	return func(c *call, self value, args rt.Args) value {
		names := make([]string, count)
		for i := range names {
			names[i] = parts[i].name
		}
		return clock.Deconstruct(c, args[0], names, func(i int) value { return parts[i].get(c, *rt.Read[date](c, self)) })
	}
}

func defineParts(d, t rt.Definer) {
	for i, part := range parts {
		owner := d
		if i >= datePartCount {
			owner = t
		}
		owner.Def(part.name+part.alias+" -> data", view(part.get))
	}
	d.Def("deconstruct_keys(keys) -> data", deconstruct(datePartCount))
	t.Def("deconstruct_keys(keys) -> data", deconstruct(len(parts)))
	for day := range time.Weekday(7) {
		d.Def(strings.ToLower(day.String())+"?", view(func(_ *call, d date) value { return rt.Bool(weekdayOf(d.jd) == int(day)) }))
	}
	d.Def("jd -> Integer", view(func(_ *call, d date) value { return rt.Int(d.jd) }))
	d.Def("mjd -> Integer", view(func(_ *call, d date) value { return rt.Int(d.jd - 2400001) }))
	d.Def("ld -> Integer", view(func(_ *call, d date) value { return rt.Int(d.jd - int(italy) + 1) }))
	d.Def("ajd -> Rational", view(func(c *call, d date) value { return d.astronomical(c) }))
	d.Def("amjd -> Rational", view(func(c *call, d date) value { return d.since(c, date{jd: 2400001}) }))
	d.Def("cwyear -> Integer", view(func(_ *call, d date) value { year, _ := d.start.commercial(d.jd); return rt.Int(year) }))
	d.Def("cweek -> Integer", view(func(_ *call, d date) value { _, week := d.start.commercial(d.jd); return rt.Int(week) }))
	d.Def("cwday -> Integer", view(func(_ *call, d date) value { return rt.Int(floorMod(d.jd, 7) + 1) }))
	d.Def("day_fraction -> data", func(c *call, self value, _ rt.Args) value {
		if nanos := rt.Read[date](c, self).nanos; nanos != 0 || c.IsA(self, dateTimeClass) {
			return fraction(c, nanos, dayNanos)
		}
		return rt.Int(0)
	})
	d.Def("start -> Float", view(func(_ *call, d date) value { return rt.Float(float64(d.start)) }))
	d.Def("julian?", view(func(_ *call, d date) value { return rt.Bool(d.start.isJulian(d.jd)) }))
	d.Def("gregorian?", view(func(_ *call, d date) value { return rt.Bool(!d.start.isJulian(d.jd)) }))
	d.Def("leap?", view(func(_ *call, d date) value { return rt.Bool(d.start.isLeap(d.start.year(d.jd))) }))
	d.Def("infinite?", view(func(*call, date) value { return rt.False }))
	t.Def("offset -> Rational", view(func(c *call, d date) value { return fraction(c, d.offset, daySeconds) }))
}

func fromTime(t timefmt.Time) date {
	return date{jd: unixDay + floorDiv(int(t.Unix), daySeconds), start: italy}.
		plusNanos(floorMod(int(t.Unix), daySeconds)*second + t.Nanosecond).withOffset(t.Offset)
}

func (d date) midnight() date { return date{jd: d.jd, start: d.start} }

var symNew, symAt, symLocalTime = rt.Intern("new"), rt.Intern("at"), rt.Intern("localtime")

func defineConversions(d, t, moment rt.Definer) {
	identity := func(_ *call, self value, _ rt.Args) value { return self }
	d.Def("to_date -> self", identity)
	t.Def("to_datetime -> self", identity)
	moment.Def("to_time -> self", identity)
	t.Def("to_date -> Date", view(func(c *call, d date) value { return d.midnight().as(c, dateClass) }))
	d.Def("to_datetime -> DateTime", view(func(c *call, d date) value { return d.midnight().as(c, dateTimeClass) }))
	d.Def("to_time -> Time", view(func(c *call, d date) value {
		year, month, day := gregorian.civil(d.jd)
		return c.Send(clock.Class.Value(), symNew, rt.Int(year), rt.Int(month), rt.Int(day))
	}))
	t.Def("to_time -> Time", view(func(c *call, d date) value {
		f := d.fields()
		return c.Send(timeAt(c, clock.Class.Value(), f.Unix, int64(f.Nanosecond)), symLocalTime, rt.Int(d.offset))
	}))
	moment.Def("to_date -> Date", func(c *call, self value, _ rt.Args) value {
		return fromTime(clock.Fields(c, self)).midnight().as(c, dateClass)
	})
	moment.Def("to_datetime -> DateTime", func(c *call, self value, _ rt.Args) value {
		return fromTime(clock.Fields(c, self)).as(c, dateTimeClass)
	})
}

func timeAt(c *call, class value, unix, nanos int64) value {
	return c.Send(class, symAt, rt.Int(unix), rt.Int(nanos), rt.Intern("nsec").Value())
}
