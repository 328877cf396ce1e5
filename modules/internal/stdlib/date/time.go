package date

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/runtime/timefmt"
	"github.com/adjutant/adjutant/modules/internal/core/clock"
	"github.com/adjutant/adjutant/modules/internal/localzone"
)

// Time is the library time, which reads a Time from text.
var Time = &rt.Library{Names: []string{"time"}, Needs: []*rt.Library{Library}, Define: defineTime}

var symUTC, symLocal, symToTime = rt.Intern("utc"), rt.Intern("local"), rt.Intern("to_time")

func defineTime(b *rt.Builder) {
	d := b.Class(clock.Class)
	d.Def("rfc2822, rfc822 -> String", func(c *call, self value, _ rt.Args) value {
		t := clock.Fields(c, self)
		if t.UTC {
			return clock.Format(c, &t, "%a, %d %b %Y %T -0000")
		}
		return clock.Format(c, &t, "%a, %d %b %Y %T %z")
	})
	d.Def("httpdate -> String", func(c *call, self value, _ rt.Args) value {
		return fromTime(clock.Fields(c, self)).withOffset(0).proleptic().format(c, httpLayout)
	})
	static := d.Static()
	static.Def("parse(text, now = Time.now, &block) -> Time", func(c *call, self value, args rt.Args) value {
		return timeOf(c, self, timefmt.Parse(limited(c, args), !c.HasBlock()), args[0], args.At(1))
	}).Once().Yields("Integer")
	static.Def("strptime(text, format, now = Time.now, &block) -> Time", func(c *call, self value, args rt.Args) value {
		f, ok := strptime(c, c.Str(args[0]), c.Str(args[1]))
		if !ok {
			c.Raise(rt.ArgumentError, "invalid date or strptime format - '%s' '%s'", c.Str(args[0]), c.Str(args[1]))
		}
		return timeOf(c, self, f, args[0], args.At(2))
	}).Once().Yields("Integer")
	strict := func(names string, read standard, fault, zone string) {
		static.Def(names+"(text) -> Time", func(c *call, self value, args rt.Args) value {
			text := c.Str(args[0])
			c.Step(min(len(text), maxText))
			f := read(text[:min(len(text), maxText)])
			if !f.Has(timefmt.Year) || len(text) > maxText {
				c.Raise(rt.ArgumentError, "%s: %s", fault, c.Inspect(args[0]))
			}
			if zone != "" {
				f.Zone = zone
			}
			return timeOf(c, self, f, args[0], rt.Nil)
		})
	}
	strict("iso8601, xmlschema", timestamp, "invalid xmlschema format", "")
	strict("rfc2822, rfc822", rfc2822, "not RFC 2822 compliant date", "")
	strict("httpdate", httpdate, "not RFC 2616 compliant date", "UTC")
	static.Def("zone_offset(zone, year = nil) -> Integer", func(c *call, _ value, args rt.Args) value {
		if offset, ok := zoneOffset(c, c.Str(args[0])); ok {
			return rt.Int(offset)
		}
		return rt.Nil
	})
}

func (d date) proleptic() date {
	d.start = gregorian
	return d
}

func isUTC(zone string) bool {
	return slices.Contains([]string{"Z", "UTC", "-00", "-0000", "-00:00"}, strings.ToUpper(zone))
}

// zoneOffset knows fewer names than Date does: those of RFC 2822, and the local zone's.
func zoneOffset(c *call, zone string) (int, bool) {
	zone = strings.ToUpper(zone)
	if len(zone) == 1 || strings.IndexAny(zone, "+-") == 0 ||
		slices.Contains([]string{"UTC", "UT", "GMT", "EST", "EDT", "CST", "CDT", "MST", "MDT", "PST", "PDT"}, zone) {
		return timefmt.ZoneOffset(zone)
	}
	if zone != "" {
		today := c.Effects().Now().In(localzone.Of(c))
		for months := 0; months < 12; months += 3 {
			if name, offset := today.AddDate(0, months, 0).Zone(); name == zone {
				return offset, true
			}
		}
	}
	return 0, false
}

// timeOf makes the Time that f names. Larger units that it lacks are those of base, or of now.
func timeOf(c *call, class value, f timefmt.Fields, text, base value) value {
	offset, zoned := zoneOffset(c, f.Zone)
	nanos := f.Get(timefmt.Nanosecond, 0)
	if f.Has(timefmt.Unix) {
		return inZone(c, timeAt(c, class, f.Get(timefmt.Unix, 0), nanos), f.Zone, offset, zoned)
	}
	if f.Has(timefmt.Year) && c.HasBlock() {
		f.Set(timefmt.Year, int64(c.Int(c.Yield(rt.Int(f.Get(timefmt.Year, 0))))))
	}
	if !f.Has(timefmt.Month) && slices.ContainsFunc([]timefmt.Field{timefmt.YearDay, timefmt.Week, timefmt.SundayWeek, timefmt.MondayWeek}, f.Has) {
		jd, ok := dayOf(c, &f, gregorian, false)
		if !ok {
			c.Raise(rt.ArgumentError, "invalid date")
		}
		year, month, day := gregorian.civil(jd)
		f.Set(timefmt.Year, int64(year))
		f.Set(timefmt.Month, int64(month))
		f.Set(timefmt.Day, int64(day))
	}
	units := []timefmt.Field{timefmt.Year, timefmt.Month, timefmt.Day, timefmt.Hour, timefmt.Minute, timefmt.Second}
	first := slices.IndexFunc(units, f.Has)
	if first < 0 {
		c.Raise(rt.ArgumentError, "no time information in %s", c.Inspect(text))
	}
	numbers := [...]int{0, 1, 1, 0, 0, 0}
	if first > 0 {
		at := now(c, gregorian)
		if !c.IsNil(base) {
			at = fromTime(clock.Fields(c, c.Send(base, symToTime))).proleptic()
		}
		if zoned {
			at = at.withOffset(validOffset(offset))
		}
		t := at.fields()
		copy(numbers[:first], []int{t.Year, t.Month, t.Day, t.Hour, t.Minute})
	}
	args := make([]value, 0, len(units)+1)
	for i, unit := range units {
		args = append(args, rt.Int(f.Get(unit, int64(numbers[i]))))
	}
	if nanos != 0 {
		args = append(args, fraction(c, int(nanos), 1000))
	}
	if !zoned {
		return c.Send(class, symLocal, args...)
	}
	t := c.Send(class, symUTC, args...)
	if offset != 0 {
		t = timeAt(c, class, clock.Fields(c, t).Unix-int64(offset), nanos)
	}
	return inZone(c, t, f.Zone, offset, true)
}

// inZone prefers the local zone where that has the offset, since it knows its name.
func inZone(c *call, t value, zone string, offset int, zoned bool) value {
	switch {
	case isUTC(zone):
		return c.Send(t, symUTC)
	case zoned && clock.Fields(c, c.Send(t, symLocalTime)).Offset != offset:
		return c.Send(t, symLocalTime, rt.Int(offset))
	}
	return t
}
