package clock

import (
	"errors"
	"fmt"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/runtime/timefmt"
)

// bytesPerDirective is how much longer than its format a formatted time may
// be, for each byte of the format. Ruby has the same bound.
const bytesPerDirective = 8192

func defineText(d rt.Definer) {
	d.Def("strftime(format) -> String", func(c *call, self value, args arguments) value {
		t := Fields(c, self)
		if m := read(c, self); m.kind == scripted {
			t.Zone = m.abbreviation(c)
		}
		return Strftime(c, &t, args[0])
	})
	d.Def("to_s -> String", func(c *call, self value, _ arguments) value {
		t := Fields(c, self)
		if t.UTC {
			return Format(c, &t, "%Y-%m-%d %H:%M:%S UTC")
		}
		return Format(c, &t, "%Y-%m-%d %H:%M:%S %z")
	})
	d.Def("ctime, asctime -> String", func(c *call, self value, _ arguments) value {
		t := Fields(c, self)
		return Format(c, &t, "%c")
	})
	d.Def("inspect -> String", timeInspect)
	d.Def("xmlschema, iso8601(digits = 0) -> String", func(c *call, self value, args arguments) value {
		m, fraction, offset := read(c, self), "", "%:z"
		if len(args) > 0 && c.Int(args[0]) > 0 {
			digits := c.Int(args[0])
			fraction = fmt.Sprintf(".%0*d", digits, scaled(m.fraction(), powerOfTen(c, digits)))
		}
		if m.kind == universal {
			offset = "Z"
		}
		t := m.fields()
		return Format(c, &t, "%Y-%m-%dT%H:%M:%S"+fraction+offset)
	})
}

// Strftime formats t as a script's format describes.
func Strftime(c *call, t *timefmt.Time, layout value) value {
	s := c.String(layout)
	return format(c, t, s.Text(), s.Encoding())
}

// Format gives the US-ASCII string that layout describes.
func Format(c *call, t *timefmt.Time, layout string) value { return format(c, t, layout, rt.USASCII) }

func format(c *call, t *timefmt.Time, layout string, enc rt.Encoding) value {
	var buf [64]byte
	// The limit grows in stages, so that a wide field is paid for before it is made.
	for limit := 256; ; limit = rt.Product(limit, 4) {
		text, err := timefmt.Strftime(buf[:0], layout, t, limit)
		switch {
		case err == nil:
			return c.NewStringBytes(text, enc)
		case !errors.Is(err, timefmt.ErrTooLong):
			return c.Raise(rt.ArgumentError, "invalid format: %s", layout)
		case limit > rt.Product(len(layout), bytesPerDirective):
			errno := c.Class(c.Const(rt.ObjectClass, rt.Intern("Errno")))
			return c.RaiseValue(c.New(c.Class(c.Const(errno, rt.Intern("ERANGE"))), c.NewString(layout)))
		}
		c.Step(limit / 16)
		c.Charge(rt.Product(limit, 4))
	}
}

func timeInspect(c *call, self value, _ arguments) value {
	m, fraction, offset := read(c, self), "", " %z"
	switch {
	case m.rest != nil:
		fraction = " " + m.fraction().String()
	case m.nsec != 0:
		fraction = strings.TrimRight(fmt.Sprintf(".%09d", m.nsec), "0")
	}
	switch {
	case m.kind == universal:
		offset = " UTC"
	case m.roundedOffset()%60 != 0:
		offset += fmt.Sprintf("%02d", max(m.roundedOffset(), -m.roundedOffset())%60)
	}
	t := m.fields()
	return Format(c, &t, "%Y-%m-%d %H:%M:%S"+fraction+offset)
}
