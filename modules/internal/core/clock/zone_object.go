package clock

import (
	"time"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// This file is the zones that a script defines: objects that convert between UTC
// and local time.

var (
	symToLocal      = rt.Intern("utc_to_local")
	symToUTC        = rt.Intern("local_to_utc")
	symFindTimezone = rt.Intern("find_timezone")
	symSummer       = rt.Intern("dst?")
)

func objectZone(object value) zone { return zone{kind: scripted, unusual: &unusual{object: object}} }

// ask gives the zone's object a time in UTC, and answers how far from that its
// answer lies, in seconds. It reports false if the object lacks the method.
func (z zone) ask(c *call, method *rt.Symbol, sec int64) (int64, bool) {
	answer, ok := c.TrySend(z.unusual.object, method, newTime(c, Class, span{sec: sec}, utcZone))
	if !ok {
		return 0, false
	}
	var shown int64
	if m, isTime := rt.As[moment](c, answer); isTime && method == symToUTC {
		shown = m.sec
	} else if isTime {
		shown = m.wall().Unix()
	} else if c.IsInteger(answer) {
		shown = spanOf(c, answer).sec
	} else {
		field := func(name string) int { return c.Int32(c.Send(answer, rt.Intern(name))) }
		shown = time.Date(field("year"), time.Month(field("mon")), field("mday"), field("hour"), field("min"), field("sec"), 0, time.UTC).Unix()
	}
	checkOffset(c, shown-sec)
	return shown - sec, true
}

// withOffset is the scripted zone z at a time when it is that far east of UTC.
func (z zone) withOffset(c *call, offset, sec int64) zone {
	z.offset, z.summer = int32(offset), false
	if c.RespondTo(z.unusual.object, symSummer, false) {
		z.summer = c.Truthy(c.Send(z.unusual.object, symSummer, newTime(c, Class, span{sec: sec}, utcZone)))
	}
	return z
}

// abbreviation is what %Z shows for a time in a scripted zone.
func (m *moment) abbreviation(c *call) string {
	object, at := m.unusual.object, newTime(c, Class, span{sec: m.sec}, utcZone)
	name, ok := c.TrySend(object, rt.Intern("abbr"), at)
	if !ok {
		name, ok = c.TrySend(object, rt.Intern("strftime"), c.NewString("%Z"), at)
	}
	if !ok {
		name, _ = c.TrySend(object, rt.Intern("name"))
	}
	return c.ToS(name).Text()
}
