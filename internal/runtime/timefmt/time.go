// Package timefmt converts between times and text as Ruby does: strftime,
// Date._strptime and Date._parse. It deals in plain fields and has no clock,
// time zone database or calendar reform; those belong to its callers.
package timefmt

import (
	"math/big"
	"strings"
	"time"
)

// Time is a moment, broken down for Strftime.
type Time struct {
	Year, Month, Day     int
	Hour, Minute, Second int
	Nanosecond           int
	Finer                *big.Rat // the fraction of a nanosecond, or nil
	Weekday              int      // 0 is Sunday
	YearDay              int      // 1 is 1 January
	Offset               int      // seconds east of UTC
	Zone                 string   // what %Z prints
	Unix                 int64    // seconds since 1970
	UTC                  bool     // Time#utc?, which %-z writes as -000
	Date                 bool     // follow Date#strftime, which has %Q and %+, not Time#strftime
}

// FromGo breaks t down. Zone is the name that t's location gives.
func FromGo(t time.Time) Time {
	year, month, day := t.Date()
	hour, minute, second := t.Clock()
	zone, offset := t.Zone()
	return Time{
		Year: year, Month: int(month), Day: day, Hour: hour, Minute: minute, Second: second,
		Nanosecond: t.Nanosecond(), Weekday: int(t.Weekday()), YearDay: t.YearDay(),
		Offset: offset, Zone: zone, Unix: t.Unix(), UTC: t.Location() == time.UTC,
	}
}

// isoWeek returns the ISO 8601 year and week, which are those of the week's Thursday.
func (t *Time) isoWeek() (year, week int) {
	year = t.Year
	thursday := t.YearDay + 3 - (t.Weekday+6)%7
	if thursday < 1 {
		year--
		thursday += daysIn(year)
	} else if thursday > daysIn(year) {
		thursday -= daysIn(year)
		year++
	}
	return year, (thursday + 6) / 7
}

func daysIn(year int) int {
	if year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		return 366
	}
	return 365
}

func modulo(a, b int) int { return (a%b + b) % b }

func monthName(month int) string { return time.Month(month).String() }

func dayName(weekday int) string { return time.Weekday(weekday).String() }

// expansion returns the format that a directive abbreviates, or "".
func expansion(verb byte) string {
	switch verb {
	case 'c':
		return "%a %b %e %H:%M:%S %Y"
	case 'D', 'x':
		return "%m/%d/%y"
	case 'F':
		return "%Y-%m-%d"
	case 'R':
		return "%H:%M"
	case 'r':
		return "%I:%M:%S %p"
	case 'T', 'X':
		return "%H:%M:%S"
	case 'v':
		return "%e-%^b-%Y"
	case '+':
		return "%a %b %e %H:%M:%S %Z %Y"
	}
	return ""
}

// modifies reports whether verb accepts the locale modifier E or O, which changes nothing.
func modifies(modifier, verb byte) bool {
	verbs := "deHkIlmMSuUVwWy"
	if modifier == 'E' {
		verbs = "cCxXyY"
	}
	return strings.IndexByte(verbs, verb) >= 0
}

// MaxYear bounds a year, so that sums of seconds fit 64 bits.
const MaxYear = 100_000_000_000
