package date

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/runtime/timefmt"
)

// maxText bounds a text whatever its limit: says, because parsing cannot be interrupted.
const maxText = 4096

func defineParsers(d, t rt.Definer) {
	const result = " -> Date | DateTime"
	free := func(c *call, args rt.Args) timefmt.Fields {
		return timefmt.Parse(limited(c, args), len(args) < 2 || c.Truthy(args[1]))
	}
	d.Def("_parse(text, complete = true, limit: 128) -> data", func(c *call, _ value, args rt.Args) value {
		return timeFirst(c, hashOf(c, free(c, args)))
	})
	d.Def("parse(text = nil, complete = true, start = Date::ITALY, limit: 128)"+result, func(c *call, self value, args rt.Args) value {
		return resolve(c, self, args, 2, free)
	})
	for _, s := range [...]struct {
		name string
		read standard
	}{
		{"iso8601", iso8601}, {"rfc3339", rfc3339}, {"xmlschema", xmlschema}, {"rfc2822", rfc2822},
		{"rfc822", rfc2822}, {"httpdate", httpdate}, {"jisx0301", jisx0301},
	} {
		read := func(c *call, args rt.Args) timefmt.Fields {
			if c.IsNil(args[0]) {
				return timefmt.Fields{}
			}
			return s.read(limited(c, args))
		}
		d.Def("_"+s.name+"(text, limit: 128) -> data", func(c *call, _ value, args rt.Args) value { return hashOf(c, read(c, args)) })
		d.Def(s.name+"(text = nil, start = Date::ITALY, limit: 128)"+result, func(c *call, self value, args rt.Args) value {
			return resolve(c, self, args, 1, read)
		})
	}
	defineStrptime(d, isoDate)
	defineStrptime(t, "%FT%T%z")
}

func defineStrptime(d rt.Definer, usual string) {
	read := func(c *call, args rt.Args) (timefmt.Fields, bool) {
		if len(args) > 1 {
			return strptime(c, c.Str(args[0]), c.Str(args[1]))
		}
		return strptime(c, c.Str(args[0]), usual)
	}
	d.Def("_strptime(text, format = nil) -> data", func(c *call, _ value, args rt.Args) value {
		if f, ok := read(c, args); ok {
			return hashOf(c, f)
		}
		return rt.Nil
	})
	d.Def("strptime(text = nil, format = nil, start = Date::ITALY) -> Date | DateTime", func(c *call, self value, args rt.Args) value {
		return resolve(c, self, args, 2, func(c *call, args rt.Args) timefmt.Fields {
			f, ok := read(c, args)
			if !ok {
				invalidDate(c)
			}
			return f
		})
	})
}

func strptime(c *call, text, format string) (timefmt.Fields, bool) {
	c.Step((len(text) + len(format)) / 8)
	return timefmt.Strptime(text, format)
}

// limited is the first argument, unless it is longer than the keyword limit.
func limited(c *call, args rt.Args) string {
	text, limit := c.Str(args[0]), timefmt.ParseLimit
	if v, given := c.Keyword("limit"); given {
		limit = maxText
		if !c.IsNil(v) {
			limit = min(c.Int(v), maxText)
		}
	}
	if len(text) > limit {
		c.Raise(rt.ArgumentError, "string length (%d) exceeds the limit %d", len(text), limit)
	}
	c.Step(len(text))
	return text
}

func hashOf(c *call, f timefmt.Fields) value {
	h := c.NewHash(0)
	set := func(key string, v value) { h.Set(c, rt.Intern(key).Value(), v) }
	for field, n := range f.All {
		switch field {
		case timefmt.Nanosecond:
			set(field.String(), fraction(c, int(n), second))
		case timefmt.Offset:
		default:
			set(field.String(), rt.Int(n))
		}
	}
	if f.Zone != "" {
		set("zone", c.NewString(f.Zone))
		set("offset", rt.Nil)
		if f.Has(timefmt.Offset) {
			set("offset", rt.Int(f.Get(timefmt.Offset, 0)))
		}
	}
	if f.Leftover != "" {
		set("leftover", c.NewString(f.Leftover))
	}
	return h.Value()
}

// timeFirst puts a hash of fields in the order in which CRuby's _parse finds them.
func timeFirst(c *call, fields value) value {
	ordered := c.NewHash(0)
	for _, name := range [...]string{"wday", "zone", "hour", "min", "sec", "sec_fraction", "cwyear", "cweek", "cwday", "year"} {
		if v, ok := c.Hash(fields).Get(c, rt.Intern(name).Value()); ok {
			ordered.Set(c, rt.Intern(name).Value(), v)
		}
	}
	for key, v := range c.Hash(fields).All {
		ordered.Set(c, key, v)
	}
	return ordered.Value()
}

// resolve makes an instance of class from what read finds in args.
func resolve(c *call, class value, args rt.Args, startAt int, read func(*call, rt.Args) timefmt.Fields) value {
	if len(args) == 0 {
		return date{start: italy}.as(c, c.Class(class))
	}
	f, timed := read(c, args), c.Interp().Inherits(c.Class(class), dateTimeClass)
	d := date{start: calendarAt(c, args, startAt), offset: validOffset(int(f.Get(timefmt.Offset, 0)))}
	nanos := int(f.Get(timefmt.Nanosecond, 0))
	if f.Has(timefmt.Unix) {
		at := fromTime(timefmt.Time{Unix: int64(bounded(c, int(f.Get(timefmt.Unix, 0)), maxDay*daySeconds)), Nanosecond: nanos, Offset: d.offset})
		d.jd, d.nanos = at.jd, at.nanos
	} else {
		var ok bool
		if d.jd, ok = dayOf(c, &f, d.start, timed); !ok {
			invalidDate(c)
		}
		hour, minute, sec := get(c, &f, timefmt.Hour, 0), get(c, &f, timefmt.Minute, 0), min(get(c, &f, timefmt.Second, 0), 59)
		seconds := hour*3600 + minute*60 + sec
		if timed {
			if seconds > daySeconds || minute > 59 {
				invalidDate(c)
			}
			d = d.plusNanos(seconds*second + nanos)
		}
	}
	if !timed {
		d = d.midnight()
	}
	return d.as(c, c.Class(class))
}

func get(c *call, f *timefmt.Fields, field timefmt.Field, fallback int) int {
	return bounded(c, int(f.Get(field, int64(fallback))), maxDay)
}

// dayOf finds the day that f names. Larger units that it lacks are today's, and smaller ones the first.
func dayOf(c *call, f *timefmt.Fields, k calendar, timed bool) (int, bool) {
	// The clock is read only for a text that needs it.
	today := func() int { return now(c, k).jd }
	year := func(field timefmt.Field) int {
		if f.Has(field) {
			return get(c, f, field, 0)
		}
		return k.year(today())
	}
	weekday := func(fallback int) int { return get(c, f, timefmt.Weekday, get(c, f, timefmt.WeekDay, fallback)) }
	switch {
	case f.Has(timefmt.Month):
		return k.fromCivil(year(timefmt.Year), get(c, f, timefmt.Month, 1), get(c, f, timefmt.Day, 1))
	case f.Has(timefmt.YearDay):
		return k.fromOrdinal(year(timefmt.Year), get(c, f, timefmt.YearDay, 1))
	case f.Has(timefmt.Day):
		month := 1
		if !f.Has(timefmt.Year) {
			_, month, _ = k.civil(today())
		}
		return k.fromCivil(year(timefmt.Year), month, get(c, f, timefmt.Day, 1))
	case f.Has(timefmt.Week) || f.Has(timefmt.WeekYear):
		return k.fromCommercial(year(timefmt.WeekYear), get(c, f, timefmt.Week, 1), floorMod(weekday(1)-1, 7)+1)
	case f.Has(timefmt.SundayWeek):
		return k.fromWeek(year(timefmt.Year), get(c, f, timefmt.SundayWeek, 0), weekday(0), 0)
	case f.Has(timefmt.MondayWeek):
		return k.fromWeek(year(timefmt.Year), get(c, f, timefmt.MondayWeek, 0), weekday(1), 1)
	case f.Has(timefmt.Year):
		return k.fromOrdinal(year(timefmt.Year), 1)
	case f.Has(timefmt.Weekday) || f.Has(timefmt.WeekDay):
		jd := today()
		return jd - weekdayOf(jd) + weekday(0), true
	}
	return today(), timed && (f.Has(timefmt.Hour) || f.Has(timefmt.Minute) || f.Has(timefmt.Second))
}
