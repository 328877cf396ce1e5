package clock

import (
	"strconv"
	"strings"
	"time"

	"github.com/adjutant/adjutant/internal/rt"
)

const secondsPerDay = 86400

type zoneKind uint8

const (
	unset zoneKind = iota // the Time has been allocated but not initialized
	local
	universal
	fixed
)

// A zone is where a Time is seen from. A local one holds what applies at that time.
type zone struct {
	name   string
	offset int32 // seconds east of UTC
	kind   zoneKind
	summer bool
}

var (
	localZone = zone{kind: local}
	utcZone   = zone{kind: universal, name: "UTC"}
)

// at is z as it stands sec seconds after 1970.
func (z zone) at(c *Call, sec int64) zone {
	if z.kind != local {
		return z
	}
	t := time.Unix(sec, 0).In(c.Effects().Location())
	name, offset := t.Zone()
	return zone{name, int32(offset), local, t.IsDST()}
}

// instant is when clocks in z show wall. A time that comes twice is the second,
// unless summer is set, and one that is skipped is read by the earlier offset.
func (z zone) instant(c *Call, wall int64, summer bool) int64 {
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

func zoneName(c *Call, m *moment) Value {
	if m.kind == fixed {
		return rt.Nil
	}
	return c.NewStringAs(m.name, rt.USASCII)
}

// zoneOf reads an offset as a script gives it, where nil means fallback.
func zoneOf(c *Call, v Value, fallback zone) zone {
	if c.IsNil(v) {
		return fallback
	}
	if s, ok := c.AsString(v); ok {
		return parseZone(c, s.Text())
	}
	seconds, _ := Exact(c, v).Float64()
	if seconds <= -secondsPerDay || seconds >= secondsPerDay {
		c.Raise(rt.ArgumentError, "utc_offset out of range")
	}
	return zone{kind: fixed, offset: int32(seconds)}
}

func parseZone(c *Call, text string) zone {
	if strings.EqualFold(text, "UTC") || text == "Z" || text == "-00:00" || text == "-0000" {
		return utcZone
	}
	if len(text) == 1 {
		if i := strings.Index("YXWVUTSRQPONZABCDEFGHIKLM", text); i >= 0 {
			return zone{kind: fixed, offset: int32(i-12) * 3600}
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
		c.Raise(rt.ArgumentError, `"+HH:MM", "-HH:MM", "UTC" or "A".."I","K".."Z" expected for utc_offset: %s`, text)
	}
	if hour > 23 {
		c.Raise(rt.ArgumentError, "utc_offset out of range")
	}
	offset := int32(hour*3600 + minute*60 + second)
	if text[0] == '-' {
		offset = -offset
	}
	return zone{kind: fixed, offset: offset}
}

func defineZones(d rt.Definer) {
	move := func(c *Call, self Value, z zone) Value {
		if m := read(c, self); m.kind != z.kind || z.kind == fixed {
			rt.Write[moment](c, self).zone = z.at(c, m.sec)
		}
		return self
	}
	d.Def("utc, gmtime -> self", func(c *Call, self Value, _ Args) Value { return move(c, self, utcZone) })
	d.Def("localtime(offset = nil) -> self", func(c *Call, self Value, args Args) Value {
		return move(c, self, zoneOf(c, args.At(0), localZone))
	})
	d.Def("getutc, getgm -> Time", func(c *Call, self Value, _ Args) Value {
		return newTime(c, c.ClassOf(self), read(c, self).span, utcZone)
	})
	d.Def("getlocal(offset = nil) -> Time", func(c *Call, self Value, args Args) Value {
		return newTime(c, c.ClassOf(self), read(c, self).span, zoneOf(c, args.At(0), localZone))
	})
}
