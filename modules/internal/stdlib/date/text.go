package date

import (
	"fmt"
	"math"
	"strconv"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/core/clock"
)

const (
	isoDate    = "%Y-%m-%d"
	isoTime    = "%Y-%m-%dT%H:%M:%S%:z"
	httpLayout = "%a, %d %b %Y %T GMT"
)

// eras lists Japan's, by the day and the year in which each starts for JIS X 0301.
var eras = [...]struct {
	letter   string
	jd, year int
}{{"R", 2458605, 2019}, {"H", 2447535, 1989}, {"S", 2424875, 1926}, {"T", 2419614, 1912}, {"M", 2405160, 1868}}

func (d date) zone() string {
	if d.offset == 0 {
		return "+00:00"
	}
	sign, minutes := '+', d.offset/60
	if d.offset < 0 {
		sign, minutes = '-', -minutes
	}
	return fmt.Sprintf("%c%02d:%02d", sign, minutes/60, minutes%60)
}

func (d date) format(c *call, layout string) value {
	t := d.fields()
	return clock.Format(c, &t, layout)
}

func (d date) japaneseLayout() string {
	for _, era := range eras {
		if d.jd >= era.jd {
			return fmt.Sprintf("%s%02d.%%m.%%d", era.letter, d.start.year(d.jd)-era.year+1)
		}
	}
	return isoDate
}

// timeLayout is the part after the day, with as many decimal places as args asks for.
func timeLayout(c *call, args rt.Args) string {
	if len(args) > 0 && c.Int(args[0]) > 0 {
		return "T%H:%M:%S.%" + strconv.Itoa(c.Int(args[0])) + "N%:z"
	}
	return "T%H:%M:%S%:z"
}

func defineText(d, t rt.Definer) {
	fixed := func(layout string) rt.Func { return view(func(c *call, d date) value { return d.format(c, layout) }) }
	strftime := func(usual string) rt.Func {
		return func(c *call, self value, args rt.Args) value {
			fields := rt.Read[date](c, self).fields()
			if len(args) == 0 {
				return clock.Format(c, &fields, usual)
			}
			return clock.Strftime(c, &fields, args[0])
		}
	}
	d.Def("strftime(format = '%F') -> String", strftime(isoDate))
	t.Def("strftime(format = '%FT%T%:z') -> String", strftime(isoTime))
	d.Def("to_s, iso8601, xmlschema -> String", fixed(isoDate))
	d.Def("rfc3339 -> String", fixed(isoTime))
	d.Def("rfc2822, rfc822 -> String", fixed("%a, %-d %b %Y %T %z"))
	d.Def("ctime, asctime -> String", fixed("%c"))
	d.Def("httpdate -> String", view(func(c *call, d date) value { return d.withOffset(0).format(c, httpLayout) }))
	d.Def("jisx0301 -> String", view(func(c *call, d date) value { return d.format(c, d.japaneseLayout()) }))
	t.Def("to_s -> String", fixed(isoTime))
	t.Def("iso8601, xmlschema, rfc3339(digits = 0) -> String", func(c *call, self value, args rt.Args) value {
		return rt.Read[date](c, self).format(c, isoDate+timeLayout(c, args))
	})
	t.Def("jisx0301(digits = 0) -> String", func(c *call, self value, args rt.Args) value {
		d := rt.Read[date](c, self)
		return d.format(c, d.japaneseLayout()+timeLayout(c, args))
	})
	d.Def("inspect -> String", func(c *call, self value, _ rt.Args) value {
		d := rt.Read[date](c, self)
		utc, start := d.withOffset(0), fmt.Sprintf("%.0f", d.start)
		if math.IsInf(float64(d.start), 1) {
			start = "Inf"
		}
		return c.NewString(fmt.Sprintf("#<%s: %s ((%dj,%ds,%dn),%+ds,%sj)>",
			c.ClassOf(self), c.ToS(self).Text(), utc.jd, utc.nanos/second, utc.nanos%second, d.offset, start))
	})
}
