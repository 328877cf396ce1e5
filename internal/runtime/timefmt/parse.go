package timefmt

import (
	"strconv"
	"strings"
	"unicode"
)

// ParseLimit is the longest text, in bytes, that Ruby's Date._parse takes unless
// told otherwise. Callers refuse longer text: Parse is not metered.
const ParseLimit = 128

// reader is Parse's state.
type reader struct {
	Fields
	text     string // with what has been understood blanked out
	fullYear bool   // the year was written in full
}

// Parse picks out what it can of a date and time in free text, as Date._parse
// does. With complete set, a year of two digits is put between 1969 and 2068.
func Parse(text string, complete bool) Fields {
	g := patterns()
	r := reader{text: strings.Join(strings.FieldsFunc(text, isSeparator), " ")}
	if found := r.cut(g.weekday); found != nil {
		r.Set(Weekday, int64(strings.Index("sunmontuewedthufrisat", strings.ToLower(found[1]))/3))
	}
	if found := r.cut(g.clock); found != nil {
		r.clock(found)
	}
	beforeChrist := r.cut(g.beforeChrist) != nil
	for _, form := range g.dates {
		if found := r.cut(form.pattern); found != nil {
			form.read(&r, found)
			break
		}
	}
	if found := g.loneNumber.find(r.text); found != nil {
		r.loneNumber(found[1])
	}
	for _, field := range [...]Field{Year, WeekYear} {
		switch year := r.values[field]; {
		case !r.Has(field):
		case beforeChrist:
			r.Set(field, 1-year)
		case complete && !r.fullYear && year >= 0 && year <= 99:
			r.Set(field, year+century(year))
		}
	}
	return r.Fields
}

func isSeparator(c rune) bool {
	return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("-+',./:@[]", c)
}

// cut finds p and blanks it out.
func (r *reader) cut(p pattern) []string {
	groups, start := p.locate(r.text)
	if groups != nil {
		r.text = r.text[:start] + " " + r.text[start+len(groups[0]):]
	}
	return groups
}

// set gives field the number in text, if there is one. A huge one saturates,
// at a size that is safe to calculate with and is no real date.
func (r *reader) set(field Field, text string) {
	if text = strings.TrimRightFunc(strings.TrimPrefix(text, "'"), unicode.IsLetter); text == "" {
		return
	}
	if field != Year {
		text = strings.TrimLeft(text, "+-")
	}
	n, _ := strconv.ParseInt(text, 10, 56)
	r.Set(field, n)
}

// filling returns a reader of groups that are fields as they stand.
func filling(fields ...Field) func(*reader, []string) {
	return func(r *reader, groups []string) {
		for i, field := range fields {
			r.set(field, groups[i+1])
		}
	}
}

func monthNumber(abbreviation string) string {
	month := 1
	for !strings.EqualFold(monthName(month)[:3], abbreviation) {
		month++
	}
	return strconv.Itoa(month)
}

func (r *reader) clock(g []string) {
	r.set(Hour, g[1])
	r.set(Minute, g[2]+g[5])
	r.set(Second, g[3]+g[6])
	if g[4] != "" {
		r.setFraction(g[4])
	}
	if g[7] != "" {
		r.values[Hour] %= 12
		if g[7][0]|0x20 == 'p' {
			r.values[Hour] += 12
		}
	}
	if g[8] != "" {
		r.setZone(g[8])
	}
}

// onlyYear reports whether a number is written as only a year can be.
func onlyYear(number string) bool {
	return strings.HasPrefix(number, "'") || len(strings.TrimFunc(number, func(c rune) bool { return !unicode.IsDigit(c) })) > 2
}

// date takes three numbers in the order their form suggests, and reorders them
// if one of the others has to be the year.
func (r *reader) date(year, month, day string) {
	if day == "" {
		year, month, day = "", year, month
	}
	switch {
	case onlyYear(month) && !onlyYear(day):
		year, month, day = month, day, year
	case onlyYear(day), year != "" && isLetter(year[len(year)-1]):
		year, day = day, year
	}
	r.fullYear = year != "" && (year[0] == '-' || year[0] == '+' || onlyYear(strings.TrimPrefix(year, "'")))
	r.set(Year, year)
	r.set(Month, month)
	r.set(Day, day)
}

// japaneseDate reads a date such as R06.03.05, whose year counts from an era's start.
func (r *reader) japaneseDate(g []string) {
	filling(Year, Month, Day)(r, g[1:])
	r.values[Year] += [...]int64{1867, 1911, 1925, 1988, 2018}[strings.IndexByte("mtshr", g[1][0]|0x20)]
}

// compact reads digits with no separators, whose number says what they are.
func (r *reader) compact(g []string) {
	date, clock := g[1], g[2]
	pairs := func(digits string, fields ...Field) {
		for i := 0; i < len(fields) && 2*i+2 <= len(digits); i++ {
			r.set(fields[i], digits[2*i:2*i+2])
		}
	}
	switch n := len(date); {
	case clock == "" && strings.ContainsAny(g[0], ".,") && n%2 == 0:
		// With a fraction, the digits end at the second.
		fields := []Field{Year, Month, Day, Hour, Minute, Second}
		if n == 14 {
			r.set(Year, date[:4])
			r.fullYear, date = true, date[4:]
		}
		pairs(date, fields[len(fields)-len(date)/2:]...)
	case n == 2:
		pairs(date, Day)
	case n == 4:
		pairs(date, Month, Day)
	case n == 3 || n == 5 || n == 7:
		r.set(Year, date[:n-3])
		r.set(YearDay, date[n-3:])
	case n == 6:
		pairs(date, Year, Month, Day)
	case n%2 == 0:
		r.set(Year, date[:4])
		pairs(date[4:], Month, Day, Hour, Minute, Second)
		r.fullYear = true
	}
	if len(clock)%2 == 0 {
		pairs(clock, Hour, Minute, Second)
	}
	if g[3] != "" {
		r.setFraction(g[3])
	}
	if g[4] != "" {
		r.setZone(g[4])
	}
}

// loneNumber takes a number that is all that is left as the day or the hour,
// whichever is missing beside the other.
func (r *reader) loneNumber(digits string) {
	switch n, _ := strconv.ParseInt(digits, 10, 64); {
	case r.Has(Hour) && !r.Has(Day) && n >= 1 && n <= 31:
		r.Set(Day, n)
	case r.Has(Day) && !r.Has(Hour) && n <= 24:
		r.Set(Hour, n)
	}
}
