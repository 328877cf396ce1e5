// Package clock is Ruby's Time. The clock and the local zone are the effect
// handler's.
package clock

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/runtime/timefmt"
	"github.com/adjutant/adjutant/modules/internal/core/numeric"
)

type (
	value     = rt.Value
	call      = rt.Call
	arguments = rt.Args
)

// Class is Time.
var Class = rt.NewClass(rt.ObjectClass, "Time", rt.ObjectClass)

var symCompare = rt.Intern("<=>")

// A moment is the payload of a Time: a span since 1970, seen from a zone.
type moment struct {
	span
	zone
}

// Define declares Time.
func Define(b *rt.Builder) {
	d := b.Class(Class).Include(rt.ComparableModule).Allocator(func(c *call, class *rt.Class) value {
		return rt.NewData(c, class, moment{})
	})
	defineConstructors(d)
	defineFields(d)
	defineZones(d)
	defineText(d)

	d.Def("+(seconds) -> Time", func(c *call, self value, args arguments) value {
		if _, ok := rt.As[moment](c, args[0]); ok {
			c.Raise(rt.TypeError, "time + time?")
		}
		m := read(c, self)
		return newTime(c, Class, m.add(c, spanOf(c, args[0])), m.zone)
	}).Uses(rt.Conversion | rt.Coercion)
	d.Def("-(other) -> Time | Float", func(c *call, self value, args arguments) value {
		m := read(c, self)
		if other, ok := rt.As[moment](c, args[0]); ok {
			return rt.Float(m.add(c, other.negate()).float())
		}
		return newTime(c, Class, m.add(c, spanOf(c, args[0]).negate()), m.zone)
	}).Uses(rt.Conversion | rt.Coercion)
	d.Def("<=>(other) -> Integer", timeCompare)
	d.Def("eql?(other)", func(c *call, self value, args arguments) value {
		other, ok := rt.As[moment](c, args[0])
		return rt.Bool(ok && read(c, self).compare(other.span) == 0)
	})
	d.Def("hash -> Integer", func(c *call, self value, _ arguments) value {
		m := read(c, self)
		return rt.Int(int64(rt.Mix(rt.Mix(0, uint64(m.sec)), uint64(m.nsec)) >> 2))
	})
	d.Def("round(digits = 0) -> Time", rounding(func(excess, unit *big.Rat) bool {
		return new(big.Rat).Add(excess, excess).Cmp(unit) >= 0
	}))
	d.Def("floor(digits = 0) -> Time", rounding(func(_, _ *big.Rat) bool { return false }))
	d.Def("ceil(digits = 0) -> Time", rounding(func(excess, _ *big.Rat) bool { return excess.Sign() > 0 }))
}

func read(c *call, v value) *moment {
	m := rt.Read[moment](c, v)
	if m.kind == unset {
		c.Raise(rt.TypeError, "uninitialized %s", c.ClassOf(v))
	}
	return m
}

func newTime(c *call, class *rt.Class, at span, z zone) value {
	return rt.NewData(c, class, moment{at, z.at(c, at.sec)})
}

// wall is the time that a clock in m's zone shows, as if it were in UTC.
func (m *moment) wall() time.Time {
	sec := m.sec + int64(m.offset)
	if part := m.part(); part != nil && new(big.Rat).Add(m.fraction(), part).Cmp(big.NewRat(1, 1)) >= 0 {
		sec++
	}
	return time.Unix(sec, int64(m.nsec)).UTC()
}

func (m *moment) fields() timefmt.Time {
	t := timefmt.FromGo(m.wall())
	t.Offset, t.Zone, t.Unix, t.UTC = m.roundedOffset(), m.name, m.sec, m.kind == universal
	t.Finer = m.rest
	return t
}

// Fields breaks down the Time v.
func Fields(c *call, v value) timefmt.Time { return read(c, v).fields() }

func timeCompare(c *call, self value, args arguments) value {
	if other, ok := rt.As[moment](c, args[0]); ok {
		return rt.Int(read(c, self).compare(other.span))
	}
	result := rt.Nil
	c.Guard(symCompare, self, args[0], func() {
		if order, ok := c.TrySend(args[0], symCompare, self); ok && !c.IsNil(order) {
			result = rt.Int(-c.Sign(order, self, args[0]))
		}
	})
	return result
}

// rounding makes round, floor or ceil from the test of whether to go up.
func rounding(up func(excess, unit *big.Rat) bool) rt.Func {
	return func(c *call, self value, args arguments) value {
		digits := 0
		if !c.IsNil(args.At(0)) {
			digits = c.Int(args[0])
		}
		if digits < 0 {
			c.Raise(rt.ArgumentError, "negative ndigits given")
		}
		m := read(c, self)
		if m.rest == nil && digits >= 9 {
			return newTime(c, Class, m.span, m.zone)
		}
		scale := powerOfTen(c, digits)
		unit, fraction := new(big.Rat).SetFrac(big.NewInt(1), scale), m.fraction()
		rounded := new(big.Rat).SetFrac(scaled(fraction, scale), scale)
		if up(fraction.Sub(fraction, rounded), unit) {
			rounded.Add(rounded, unit)
		}
		return newTime(c, Class, span{sec: m.sec}.add(c, spanOfRat(c, rounded)), m.zone)
	}
}

// parts lists what deconstruct_keys gives, in its order. Each is a method too.
var parts = [...]struct {
	names string
	get   func(c *call, m *moment) value
}{
	{"year", func(_ *call, m *moment) value { return rt.Int(m.wall().Year()) }},
	{"month, mon", func(_ *call, m *moment) value { return rt.Int(m.wall().Month()) }},
	{"day, mday", func(_ *call, m *moment) value { return rt.Int(m.wall().Day()) }},
	{"yday", func(_ *call, m *moment) value { return rt.Int(m.wall().YearDay()) }},
	{"wday", func(_ *call, m *moment) value { return rt.Int(m.wall().Weekday()) }},
	{"hour", func(_ *call, m *moment) value { return rt.Int(m.wall().Hour()) }},
	{"min", func(_ *call, m *moment) value { return rt.Int(m.wall().Minute()) }},
	{"sec", func(_ *call, m *moment) value { return rt.Int(m.wall().Second()) }},
	{"subsec", func(c *call, m *moment) value {
		if m.isWhole() {
			return rt.Int(0)
		}
		return numeric.NewRat(c, m.fraction())
	}},
	{"dst?, isdst", func(_ *call, m *moment) value { return rt.Bool(m.summer) }},
	{"zone", zoneName},
}

func defineFields(d rt.Definer) {
	reader := func(declaration string, get func(*call, *moment) value) {
		d.Def(declaration, func(c *call, self value, _ arguments) value { return get(c, read(c, self)) }).Uses(rt.Conversion)
	}
	for _, part := range parts {
		result := " -> data"
		if part.names == "zone" { // which may be a script's object
			result = ""
		}
		reader(part.names+result, part.get)
	}
	for day := range time.Weekday(7) {
		reader(strings.ToLower(day.String())+"?", func(_ *call, m *moment) value { return rt.Bool(m.wall().Weekday() == day) })
	}
	reader("to_i, tv_sec -> Integer", func(_ *call, m *moment) value { return rt.Int(m.sec) })
	reader("usec, tv_usec -> Integer", func(_ *call, m *moment) value { return rt.Int(m.nsec / 1000) })
	reader("nsec, tv_nsec -> Integer", func(_ *call, m *moment) value { return rt.Int(m.nsec) })
	reader("to_f -> Float", func(_ *call, m *moment) value { return rt.Float(m.float()) })
	reader("to_r -> Rational", func(c *call, m *moment) value { return numeric.NewRat(c, m.rat()) })
	reader("utc_offset, gmt_offset, gmtoff -> Numeric", func(c *call, m *moment) value {
		if part := m.part(); part != nil {
			return numeric.NewRat(c, new(big.Rat).Add(part, big.NewRat(int64(m.offset), 1)))
		}
		return rt.Int(m.offset)
	})
	reader("utc?, gmt?", func(_ *call, m *moment) value { return rt.Bool(m.kind == universal) })
	reader("to_a -> Array", func(c *call, m *moment) value {
		t := m.fields()
		return c.ArrayOf(rt.Int(t.Second), rt.Int(t.Minute), rt.Int(t.Hour), rt.Int(t.Day), rt.Int(t.Month), rt.Int(t.Year),
			rt.Int(t.Weekday), rt.Int(t.YearDay), rt.Bool(m.summer), zoneName(c, m))
	})
	d.Def("deconstruct_keys(keys) -> Hash", func(c *call, self value, args arguments) value {
		var names [len(parts)]string
		for i, part := range parts {
			names[i] = part.names[:cmp.Or(strings.IndexAny(part.names, ",?")+1, len(part.names)+1)-1]
		}
		m := read(c, self)
		return Deconstruct(c, args[0], names[:], func(i int) value { return parts[i].get(c, m) })
	})
}

// Deconstruct is deconstruct_keys for a time or date, whose keys are all when none are asked for.
func Deconstruct(c *call, keys value, all []string, get func(index int) value) value {
	out := c.NewHash(len(all))
	add := func(key *rt.Symbol) {
		if i := slices.Index(all, key.String()); i >= 0 {
			out.Set(c, key.Value(), get(i))
		}
	}
	switch c.Kind(keys) {
	case rt.KindNil:
		for _, name := range all {
			add(rt.Intern(name))
		}
	case rt.KindArray:
		for _, key := range c.Array(keys).Values() {
			c.Step(1)
			if c.Kind(key) == rt.KindSymbol {
				add(c.Symbol(key))
			}
		}
	default:
		c.Raise(rt.TypeError, "wrong argument type %s (expected Array or nil)", c.ClassOf(keys))
	}
	return out.Value()
}
