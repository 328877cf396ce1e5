package date

import "math"

// A calendar is the Julian day number of its first Gregorian day. Earlier days
// are Julian, and an infinity makes every day one or the other.
type calendar float64

const (
	italy   calendar = 2299161
	england calendar = 2361222
	// unixDay is the Julian day number of 1 January 1970.
	unixDay = 2440588
	// marchZero is that of 1 March in the Julian year 0. Counting years from
	// March puts the leap day last.
	marchZero = 1721118
)

var julian, gregorian = calendar(math.Inf(1)), calendar(math.Inf(-1))

func floorDiv(a, b int) int { return (a - floorMod(a, b)) / b }
func floorMod(a, b int) int { return (a%b + b) % b }

func (k calendar) isJulian(jd int) bool { return float64(jd) < float64(k) }

// number is the day number of a date, which it does not check.
func (k calendar) number(year, month, day int) int {
	if month < 3 {
		year, month = year-1, month+12
	}
	old := marchZero + 365*year + floorDiv(year, 4) + (153*(month-3)+2)/5 + day - 1
	if reformed := old + 2 - floorDiv(year, 100) + floorDiv(year, 400); !k.isJulian(reformed) {
		return reformed
	}
	return old
}

func (k calendar) civil(jd int) (year, month, day int) {
	days := jd - marchZero
	if !k.isJulian(jd) {
		days -= 2
		centuries := floorDiv(4*days+3, 146097)
		year, days = 100*centuries, days-floorDiv(146097*centuries, 4)
	}
	years := floorDiv(4*days+3, 1461)
	days -= floorDiv(1461*years, 4)
	month = (5*days + 2) / 153
	return year + years + month/10, (month+2)%12 + 1, days - (153*month+2)/5 + 1
}

func (k calendar) year(jd int) int {
	year, _, _ := k.civil(jd)
	return year
}

// fromCivil and its like count a negative part from the end, and report whether there is such a day.
func (k calendar) fromCivil(year, month, day int) (int, bool) {
	if month < 0 {
		month += 13
	}
	jd := k.number(year, month, day)
	if day < 0 {
		jd = k.number(year+month/12, month%12+1, 1) + day
	}
	y, m, d := k.civil(jd)
	return jd, y == year && m == month && (d == day || day < 0)
}

func (k calendar) fromOrdinal(year, day int) (int, bool) {
	jd := k.number(year, 1, 1) + day - 1
	if day < 0 {
		jd = k.number(year+1, 1, 1) + day
	}
	return jd, k.year(jd) == year
}

// firstMonday starts week 1 of an ISO 8601 year, which holds its fourth day.
func (k calendar) firstMonday(year int) int {
	fourth := k.number(year, 1, 1) + 3
	return fourth - floorMod(fourth, 7)
}

func (k calendar) commercial(jd int) (year, week int) {
	year = k.year(jd - floorMod(jd, 7) + 3)
	return year, (jd-k.firstMonday(year))/7 + 1
}

func (k calendar) fromCommercial(year, week, day int) (int, bool) {
	if day < 0 {
		day += 8
	}
	monday := k.firstMonday(year) + 7*(week-1)
	if week < 0 {
		monday = k.firstMonday(year+1) + 7*week
	}
	y, _ := k.commercial(monday)
	return monday + day - 1, y == year && day >= 1 && day <= 7
}

// fromWeek reads %U or %W, whose week 1 starts on the year's first such weekday as first.
func (k calendar) fromWeek(year, week, weekday, first int) (int, bool) {
	start := k.number(year, 1, 1)
	jd := start + floorMod(first-weekdayOf(start), 7) + 7*(week-1) + floorMod(weekday-first, 7)
	return jd, k.year(jd) == year
}

func weekdayOf(jd int) int { return floorMod(jd+1, 7) }

func (k calendar) isLeap(year int) bool {
	_, _, day := k.civil(k.number(year, 3, 1) - 1)
	return day == 29
}
