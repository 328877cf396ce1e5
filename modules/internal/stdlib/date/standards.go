package date

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/adjutant/adjutant/internal/runtime/timefmt"
)

// A standard reads one fixed way of writing dates, and gives no fields for any other text.
type standard func(text string) timefmt.Fields

// The groups of a pattern are named as Date._parse names its keys.
const (
	monthName    = `(?<month>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`
	dayName      = `(?<weekday>sun|mon|tue|wed|thu|fri|sat)`
	monthAndDay  = `-(?<mon>\d\d)-(?<mday>\d\d)`
	fullClock    = `(?<hour>\d\d):(?<min>\d\d):(?<sec>\d\d)`
	decimals     = `(?:[.,](?<fraction>\d+))?`
	shortClock   = `(?<hour>\d\d):(?<min>\d\d)(?::(?<sec>\d\d)` + decimals + `)?`
	isoZone      = `(?<zone>z|[-+]\d+(?::?\d\d)?)?`
	isoClock     = `(?:t(?<hour>\d\d):?(?<min>\d\d)(?::?(?<sec>\d\d)` + decimals + `)?` + isoZone + `)?`
	colonZone    = `(?<zone>z|[-+]\d\d:\d\d)`
	isoYear      = `(?<year>[-+]?\d{2,})`
	compactYear  = `(?<year>\d{4}|\d\d)`
	nanosPadding = "000000000"
)

var (
	iso8601 = newStandard(69,
		isoYear+`-(?<yday>\d{3})`+isoClock, isoYear+`-(?<mon>\d\d)(?:-(?<mday>\d\d))?`+isoClock, `--(?<mon>\d\d)-?(?<mday>\d\d)`+isoClock,
		compactYear+`(?<mon>\d\d)(?<mday>\d\d)`+isoClock, compactYear+`(?<yday>\d{3})`+isoClock,
		`(?<cwyear>\d{4}|\d\d)?-?w(?<cweek>\d\d)-?(?<cwday>\d)`+isoClock, shortClock+isoZone)
	rfc3339   = newStandard(0, `(?<year>-?\d{4})`+monthAndDay+`[t\s]`+fullClock+decimals+colonZone)
	xmlschema = newStandard(0, `(?<year>-?\d{4,})(?:-(?<mon>\d\d)(?:-(?<mday>\d\d))?)?(?:t`+fullClock+decimals+`)?`+colonZone+`?`,
		fullClock+decimals+colonZone+`?`, `--(?<mon>\d\d)(?:-(?<mday>\d\d))?`+colonZone+`?`)
	rfc2822 = newStandard(50, `(?:`+dayName+`\s*,\s*)?(?<mday>\d\d?)\s+`+monthName+`\s+(?<year>-?\d{2,})\s+`+shortClock+
		`\s*(?<zone>[-+]\d{4}|[a-z]+)(?:\s*\(.*\))?`)
	httpdate = newStandard(69, dayName+`[a-z]*\s*,\s+(?<mday>\d\d)[-\s]+`+monthName+`[-\s]+(?<year>\d{4}|\d\d)\s+`+fullClock+`\s+(?<zone>gmt)`,
		dayName+`\s+`+monthName+`\s+(?<mday>\d\d?)\s+`+fullClock+`\s+(?<year>\d{4})`)
	japanese = newStandard(0, `(?<era>[mtshr]?\d\d)\.(?<mon>\d\d)\.(?<mday>\d\d)`+isoClock)
	// timestamp is what Time.iso8601 takes.
	timestamp = newStandard(0, `(?<year>-?\d+)`+monthAndDay+`t`+fullClock+decimals+`(?<zone>z|[-+]\d\d(?::?\d\d)?)?`)
)

func jisx0301(text string) timefmt.Fields {
	if f := japanese(text); f.Has(timefmt.Year) {
		return f
	}
	return iso8601(text)
}

// newStandard tries each pattern in turn. A year of two digits is in the 1900s
// from pivot on and in the 2000s below it, unless pivot is 0.
func newStandard(pivot int64, patterns ...string) standard {
	compiled := sync.OnceValue(func() (all []*regexp.Regexp) {
		for _, pattern := range patterns {
			all = append(all, regexp.MustCompile(`(?i)\A\s*`+pattern+`\s*\z`))
		}
		return all
	})
	return func(text string) (f timefmt.Fields) {
		for _, re := range compiled() {
			groups := re.FindStringSubmatch(text)
			for i, group := range groups {
				if i > 0 && group != "" {
					setField(&f, re.SubexpNames()[i], group, pivot)
				}
			}
			if groups != nil {
				break
			}
		}
		return f
	}
}

func setField(f *timefmt.Fields, name, text string, pivot int64) {
	switch name {
	case "zone":
		f.Zone = text
		if seconds, ok := timefmt.ZoneOffset(text); ok {
			f.Set(timefmt.Offset, int64(seconds))
		}
	case "month":
		t, _ := time.Parse("Jan", text)
		f.Set(timefmt.Month, int64(t.Month()))
	case "weekday":
		f.Set(timefmt.Weekday, int64(strings.Index("sun mon tue wed thu fri sat", strings.ToLower(text))/4))
	case "fraction":
		f.Set(timefmt.Nanosecond, decimal((text + nanosPadding)[:len(nanosPadding)]))
	case "era":
		first := eras[1].year
		for _, era := range eras {
			if strings.EqualFold(text[:1], era.letter) {
				first = era.year
			}
		}
		f.Set(timefmt.Year, int64(first)-1+decimal(text[len(text)-2:]))
	default:
		n := decimal(text)
		if pivot != 0 && len(text) == 2 && strings.HasSuffix(name, "year") {
			n = 1900 + pivot + (n+100-pivot)%100
		}
		for field := range timefmt.Nanosecond {
			if field.String() == name {
				f.Set(field, n)
			}
		}
	}
}

// decimal reads digits. Too many give the nearest int64, which is past every range.
func decimal(digits string) int64 {
	n, _ := strconv.ParseInt(digits, 10, 64)
	return n
}
