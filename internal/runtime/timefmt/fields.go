package timefmt

// Field is a numeric part of a date or time that text may give.
type Field uint8

// The fields. String gives each one's key in the hash of Date._parse.
const (
	Year Field = iota
	Month
	Day
	YearDay
	Weekday    // 0 is Sunday
	WeekYear   // ISO 8601
	Week       // ISO 8601
	WeekDay    // ISO 8601: 1 is Monday
	SundayWeek // %U
	MondayWeek // %W
	Hour
	Minute
	Second
	Nanosecond // of Second, or of Unix; Ruby's key holds it as a fraction
	Unix       // seconds since 1970, rounded down
	Offset     // seconds east of UTC; unset if the zone is unknown
	fieldCount
)

func (f Field) String() string {
	return [...]string{
		"year", "mon", "mday", "yday", "wday", "cwyear", "cweek", "cwday", "wnum0", "wnum1",
		"hour", "min", "sec", "sec_fraction", "seconds", "offset",
	}[f]
}

// Fields is what a text said about a time. Nothing has checked that it is a real date.
type Fields struct {
	Zone     string // as written, or ""
	Leftover string // what Strptime's format did not reach

	values [fieldCount]int64
	given  uint32
}

// Has reports whether the text gave field.
func (f *Fields) Has(field Field) bool { return f.given&(1<<field) != 0 }

// Get returns field, or fallback if the text did not give it.
func (f *Fields) Get(field Field, fallback int64) int64 {
	if f.Has(field) {
		return f.values[field]
	}
	return fallback
}

// Set gives field a value.
func (f *Fields) Set(field Field, value int64) {
	f.values[field] = value
	f.given |= 1 << field
}

// All yields the fields that were given.
func (f *Fields) All(yield func(Field, int64) bool) {
	for field := range fieldCount {
		if f.Has(field) && !yield(field, f.values[field]) {
			return
		}
	}
}

func (f *Fields) setZone(zone string) {
	f.Zone = zone
	f.given &^= 1 << Offset
	if offset, ok := ZoneOffset(zone); ok {
		f.Set(Offset, int64(offset))
	}
}

// setFraction takes the digits after a decimal point, down to nanoseconds.
func (f *Fields) setFraction(digits string) {
	var n int64
	for i := range 9 {
		n *= 10
		if i < len(digits) {
			n += int64(digits[i] - '0')
		}
	}
	f.Set(Nanosecond, n)
}

// century returns the first year of the century that a two-digit year is taken to be in.
func century(year int64) int64 {
	if year >= 69 {
		return 1900
	}
	return 2000
}
