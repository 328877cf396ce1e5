package marshal

import (
	"encoding/binary"
	"math/big"
	"time"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/core/clock"
)

// A Time is two little-endian words that hold its fields in UTC:
//
//	1 bit set, 1 for utc?, 16 of the year, 4 of the month, 5 of the day, 5 of the hour
//	6 bits of the minute, 6 of the second, 20 of the microsecond
//
// A year out of range is held at its nearest end, and the distance from there follows.
const (
	firstYear = 1900
	lastYear  = firstYear + 0xFFFF
)

var thousand = big.NewRat(1000, 1)

func timeBytes(c *call, v value) (string, fields) {
	parts := clock.PartsOf(c, v)
	t := parts.Instant
	year := min(max(t.Year(), firstYear), lastYear)
	day := 1<<31 | uint32(year-firstYear)<<14 | uint32(t.Month()-1)<<10 | uint32(t.Day())<<5 | uint32(t.Hour())
	if parts.UTC {
		day |= 1 << 30
	}
	out := binary.LittleEndian.AppendUint32(nil, day)
	out = binary.LittleEndian.AppendUint32(out, uint32(t.Minute())<<26|uint32(t.Second())<<20|uint32(t.Nanosecond()/1000))
	if beyond := max(t.Year()-year, year-t.Year()); beyond > 0 {
		var digits []byte
		for ; beyond > 0; beyond >>= 8 {
			digits = append(digits, byte(beyond))
		}
		out = append(append(out, byte(len(digits)+5)), digits...)
	}

	var list fields
	whole := t.Nanosecond() % 1000
	if nanos := new(big.Rat).Add(big.NewRat(int64(whole), 1), parts.Finer); nanos.Sign() != 0 {
		list = fields{{"nano_num", c.NewInteger(nanos.Num())}, {"nano_den", c.NewInteger(nanos.Denom())}}
	}
	if whole != 0 { // the same again in binary-coded decimal, for Ruby 1.9.1
		digits := []byte{byte(whole/100<<4 | whole/10%10), byte(whole % 10 << 4)}
		list = append(list, field{"submicro", c.NewStringBytes(digits[:1+min(whole%10, 1)], rt.Binary)})
	}
	if !parts.UTC {
		list = append(list, field{"offset", rt.Int(parts.Offset)})
	}
	zone := rt.Nil
	if parts.Zone != "" {
		zone = c.NewStringAs(parts.Zone, rt.USASCII)
	}
	return string(out), append(list, field{"zone", zone})
}

func restoreTime(c *call, class *rt.Class, text string, list fields) value {
	const words, longestYear = 8, 4
	if len(text) < words || len(text) > words+1+longestYear || text[3]>>7 == 0 {
		c.Raise(rt.TypeError, "marshaled time format differ")
	}
	day, clockTime := int(binary.LittleEndian.Uint32([]byte(text))), int(binary.LittleEndian.Uint32([]byte(text[4:])))
	year, beyond := firstYear+day>>14&0xFFFF, 0
	for i := len(text) - 1; i > words; i-- {
		beyond = beyond<<8 | int(text[i])
	}
	if year == firstYear {
		beyond = -beyond
	}
	parts := clock.Parts{
		Instant: time.Date(year+beyond, time.Month(day>>10&15+1), day>>5&31, day&31, clockTime>>26, clockTime>>20&63, clockTime&0xFFFFF*1000, time.UTC),
		Finer:   new(big.Rat),
		UTC:     day>>30&1 == 1,
	}
	if num, den := list.get("nano_num"), list.get("nano_den"); !c.IsNil(num) && !c.IsNil(den) {
		parts.Finer = clock.Exact(c, restoreRational(c, nil, c.Array(c.ArrayOf(num, den))))
	}
	if parts.Finer.Sign() < 0 || parts.Finer.Cmp(thousand) >= 0 {
		c.Raise(rt.TypeError, "marshaled time format differ")
	}
	if offset := list.get("offset"); c.Kind(offset) == rt.KindInt {
		parts.Offset = c.Int(offset)
	}
	if zone := list.get("zone"); c.Kind(zone) == rt.KindString {
		parts.Zone = c.Str(zone)
	}
	return parts.NewTime(c, class)
}
