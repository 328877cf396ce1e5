package clock

import (
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/localzone"
)

const secondsPerDay = 86400

type zoneKind uint8

const (
	unset zoneKind = iota // the Time has been allocated but not initialized
	local
	universal
	fixed
	scripted
)

// A zone is where a Time is seen from. A local one holds what applies at that time.
type zone struct {
	name    string
	offset  int32 // seconds east of UTC
	kind    zoneKind
	summer  bool
	unusual *unusual
}

// unusual is what few zones have. It never changes.
type unusual struct {
	object value    // of a scripted zone
	part   *big.Rat // the fraction of a second to add to a fixed offset
}

func (z zone) part() *big.Rat {
	if z.unusual == nil {
		return nil
	}
	return z.unusual.part
}

// roundedOffset is the offset as it is shown, with halves rounded away from zero.
func (z zone) roundedOffset() int {
	if part := z.part(); part != nil {
		if side := part.Cmp(big.NewRat(1, 2)); side > 0 || side == 0 && z.offset >= 0 {
			return int(z.offset) + 1
		}
	}
	return int(z.offset)
}

var (
	localZone = zone{kind: local}
	utcZone   = zone{kind: universal, name: "UTC"}
)

// at is z as it stands sec seconds after 1970.
func (z zone) at(c *call, sec int64) zone {
	if z.kind == scripted {
		offset, ok := z.ask(c, symToLocal, sec)
		if !ok {
			return utcZone
		}
		return z.withOffset(c, offset, sec)
	}
	if z.kind != local {
		return z
	}
	t := time.Unix(sec, 0).In(localzone.Of(c))
	name, offset := t.Zone()
	return zone{name: name, offset: int32(offset), kind: local, summer: t.IsDST()}
}

// instant is when clocks in z show wall. A time that comes twice is the second,
// unless summer is set, and one that is skipped is read by the earlier offset.
func (z zone) instant(c *call, wall int64, summer bool) int64 {
	if z.kind != local {
		return wall - int64(z.offset)
	}
	before, after := z.at(c, wall-secondsPerDay).offset, z.at(c, wall+secondsPerDay).offset
	holds := func(offset int32) bool { return z.at(c, wall-int64(offset)).offset == offset }
	if before != after && holds(after) && (!summer || !holds(before)) {
		return wall - int64(after)
	}
	return wall - int64(before)
}

func zoneName(c *call, m *moment) value {
	if m.kind == scripted {
		return m.unusual.object
	}
	if m.kind == fixed && m.name == "" {
		return rt.Nil
	}
	return c.NewStringAs(m.name, rt.USASCII)
}

// zoneOf reads a zone as a script gives it, where nil means fallback. A zone
// that is an object must have the method conversion; class may find one by name.
func zoneOf(c *call, class *rt.Class, v value, conversion *rt.Symbol, fallback zone) zone {
	if c.IsNil(v) {
		return fallback
	}
	if c.Kind(v) > rt.KindString && c.RespondTo(v, conversion, false) {
		return objectZone(v)
	}
	if s, ok := c.AsString(v); ok {
		return namedZone(c, class, s.Text())
	}
	seconds := Exact(c, v)
	size, _ := new(big.Rat).Abs(seconds).Float64()
	checkOffset(c, int64(min(size, secondsPerDay)))
	offset := spanOfRat(c, seconds)
	z := zone{kind: fixed, offset: int32(offset.sec)}
	if !offset.isWhole() {
		z.unusual = &unusual{part: offset.fraction()}
	}
	return z
}

func checkOffset(c *call, seconds int64) {
	if seconds <= -secondsPerDay || seconds >= secondsPerDay {
		c.Raise(rt.ArgumentError, "utc_offset out of range")
	}
}

func namedZone(c *call, class *rt.Class, name string) zone {
	if z, ok := parseZone(c, name); ok {
		return z
	}
	object, _ := c.TrySend(class.Value(), symFindTimezone, c.NewString(name))
	if c.IsNil(object) {
		c.Raise(rt.ArgumentError, `"+HH:MM", "-HH:MM", "UTC" or "A".."I","K".."Z" expected for utc_offset: %s`, name)
	}
	return objectZone(object)
}

func parseZone(c *call, text string) (zone, bool) {
	if strings.EqualFold(text, "UTC") || text == "Z" {
		return utcZone, true
	}
	if len(text) == 1 {
		if i := strings.Index("YXWVUTSRQPONZABCDEFGHIKLM", text); i >= 0 {
			return zone{kind: fixed, offset: int32(i-12) * 3600}, true
		}
	}
	digits := ""
	if len(text) >= 3 && (text[0] == '+' || text[0] == '-') {
		digits = text[1:]
		if len(digits) == 5 && digits[2] == ':' || len(digits) == 8 && digits[2] == ':' && digits[5] == ':' {
			digits = strings.Replace(digits, ":", "", len(digits)/3)
		}
	}
	n, _ := strconv.Atoi((digits + "000000")[:6])
	hour, minute, second := n/10000, n/100%100, n%100
	if digits == "" || len(digits)%2 != 0 || len(digits) > 6 || countDigits(digits) != len(digits) || minute > 59 || second > 59 {
		return zone{}, false
	}
	if hour > 23 {
		c.Raise(rt.ArgumentError, "utc_offset out of range")
	}
	offset := int32(hour*3600 + minute*60 + second)
	if text[0] == '-' && offset == 0 {
		return utcZone, true
	} else if text[0] == '-' {
		offset = -offset
	}
	return zone{kind: fixed, offset: offset}, true
}

func defineZones(d rt.Definer) {
	move := func(c *call, self value, z zone) value {
		if m := read(c, self); m.kind != z.kind || z.kind >= fixed {
			z = z.at(c, m.sec)
			rt.Write[moment](c, self).zone = z
		}
		return self
	}
	d.Def("utc, gmtime -> self", func(c *call, self value, _ arguments) value { return move(c, self, utcZone) })
	d.Def("localtime(offset = nil) -> self", func(c *call, self value, args arguments) value {
		if c.IsNil(args.At(0)) && read(c, self).kind == scripted {
			return self
		}
		return move(c, self, zoneOf(c, c.ClassOf(self), args.At(0), symToLocal, localZone))
	})
	d.Def("getutc, getgm -> Time", func(c *call, self value, _ arguments) value {
		return newTime(c, c.ClassOf(self), read(c, self).span, utcZone)
	})
	d.Def("getlocal(offset = nil) -> Time", func(c *call, self value, args arguments) value {
		m, fallback := read(c, self), localZone
		if m.kind == scripted {
			fallback = m.zone
		}
		return newTime(c, c.ClassOf(self), m.span, zoneOf(c, c.ClassOf(self), args.At(0), symToLocal, fallback))
	})
}
