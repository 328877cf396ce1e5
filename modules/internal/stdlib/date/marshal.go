package date

import "github.com/adjutant/adjutant/internal/runtime/rt"

// daysInPeriod is where CRuby splits a day's number in two.
const daysInPeriod = 213_447_717

// defineMarshal declares the array that stands for a date in a dump. It holds the
// period, day, second and nanosecond in UTC, the offset, and the day of the reform.
func defineMarshal(d rt.Definer) {
	d.Def("marshal_dump -> data", func(c *call, self value, _ rt.Args) value {
		at := *rt.Read[date](c, self)
		utc := at.plusNanos(-at.offset * second)
		day := (utc.jd%daysInPeriod + daysInPeriod) % daysInPeriod
		return c.ArrayOf(rt.Int((utc.jd-day)/daysInPeriod), rt.Int(day), rt.Int(utc.nanos/second), rt.Int(utc.nanos%second),
			rt.Int(at.offset), rt.Float(float64(at.start)))
	})
	d.Def("marshal_load(parts) -> self", func(c *call, self value, args rt.Args) value {
		parts := c.Array(args[0])
		if parts.Len() != 6 {
			c.Raise(rt.TypeError, "invalid size")
		}
		within := func(i, limit int) int {
			n := c.Int(parts.At(i))
			if n < -limit || n > limit {
				invalidDate(c)
			}
			return n
		}
		at := date{jd: within(0, maxDay/daysInPeriod+1)*daysInPeriod + within(1, daysInPeriod), offset: within(4, daySeconds)}
		if at.jd < -maxDay || at.jd > maxDay {
			invalidDate(c)
		}
		at.start = calendarAt(c, parts.Values(), 5)
		at = at.plusNanos((within(2, daySeconds)+at.offset)*second + within(3, second))
		*rt.Write[date](c, self) = at
		return self
	})
}
