package clock

import (
	"math/big"
	"time"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// Parts is a Time taken apart, for a library that stores it.
type Parts struct {
	// Instant is in UTC, and Finer is a number of nanoseconds to add to it.
	Instant time.Time
	Finer   *big.Rat
	// UTC is Time#utc?. Otherwise Offset is in seconds east of UTC.
	UTC    bool
	Offset int
	// Zone is the zone's abbreviation, or empty.
	Zone string
}

// PartsOf takes the Time v apart.
func PartsOf(c *call, v value) Parts {
	m := read(c, v)
	finer := new(big.Rat).Mul(m.fraction(), big.NewRat(int64(time.Second), 1))
	finer.Sub(finer, big.NewRat(int64(m.nsec), 1))
	return Parts{time.Unix(m.sec, int64(m.nsec)).UTC(), finer, m.kind == universal, m.roundedOffset(), m.name}
}

// NewTime puts the parts together as an instance of class, at a fixed offset.
func (p Parts) NewTime(c *call, class *rt.Class) value {
	nanos := new(big.Rat).Add(big.NewRat(int64(p.Instant.Nanosecond()), 1), p.Finer)
	at := wholeSeconds(c, p.Instant.Unix()).add(c, spanOfRat(c, nanos.Quo(nanos, big.NewRat(int64(time.Second), 1))))
	if p.UTC {
		return newTime(c, class, at, utcZone)
	}
	if p.Offset <= -secondsPerDay || p.Offset >= secondsPerDay {
		c.Raise(rt.ArgumentError, "utc_offset out of range")
	}
	c.Charge(len(p.Zone))
	return newTime(c, class, at, zone{kind: fixed, offset: int32(p.Offset), name: p.Zone})
}
