package timefmt

import (
	"strings"
	"sync"

	"github.com/adjutant/adjutant/internal/runtime/regexp"
)

// pattern is a regular expression that ignores case, compiled on first use.
type pattern func() *regexp.Regexp

// newPattern expands the capitalised words below and compiles source under /ix.
func newPattern(source string) pattern {
	return sync.OnceValue(func() *regexp.Regexp {
		expanded := strings.NewReplacer(
			"MONTH", `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`,
			"ERA", `(?:ce|c\.e\.|ad|a\.d\.)(?![a-z])`,
			"NTH", `(?:(?:st|nd|rd|th)\b)`,
			"FIRST", `(?<!\d)`,
			"ZONE", `(?: (?:gmt|utc?)? [-+]\d+ (?:[.,]\d+ | (?::\d+){1,2})?
				| [a-z.\s]+ (?:standard|daylight)\stime\b
				| [a-z]+ (?:\sdst)? \b )`,
		).Replace(source)
		re, err := regexp.Compile(expanded, regexp.IgnoreCase|regexp.Extended|regexp.Binary)
		if err != nil {
			panic(err)
		}
		return re
	})
}

var matchers = sync.Pool{New: func() any { return new(regexp.Matcher) }}

// locate returns the text of the first match and of each group, and where it starts.
func (p pattern) locate(text string) (groups []string, start int) {
	m := matchers.Get().(*regexp.Matcher)
	defer matchers.Put(m)
	offsets := m.Search(p(), text, 0)
	if offsets == nil {
		return nil, 0
	}
	groups = make([]string, len(offsets)/2)
	for i := range groups {
		if offsets[2*i] >= 0 {
			groups[i] = text[offsets[2*i]:offsets[2*i+1]]
		}
	}
	return groups, offsets[0]
}

func (p pattern) find(text string) []string {
	groups, _ := p.locate(text)
	return groups
}

// grammar is the shapes that dates and times are written in.
type grammar struct {
	zone, weekday, clock, beforeChrist, loneNumber pattern
	dates                                          []dateForm // the first that matches is used
}

type dateForm struct {
	pattern
	read func(r *reader, groups []string)
}

var patterns = sync.OnceValue(func() *grammar {
	inOrder := func(r *reader, g []string) { r.date(g[1], g[2], g[3]) }
	monthFirst := func(r *reader, g []string) { r.date(g[3], monthNumber(g[1]), g[2]) }
	dayFirst := func(r *reader, g []string) { r.date(g[3], monthNumber(g[2]), g[1]) }
	return &grammar{
		zone:    newPattern(`\A ZONE`),
		weekday: newPattern(`\b (sun|mon|tue|wed|thu|fri|sat) [^-/\d\s]*`),
		clock: newPattern(`FIRST (\d+)
			(?: \s*:\s*(\d+) (?: \s*:\s*(\d+) (?:[.,](\d*))? (?:\s*s\b)? )?
			  | \s*h (?: \s*(\d+) m? (?:\s*(\d+)s)? | \b )
			  | (?= \s*[ap](?:m\b|\.m\.) ) )
			(?: \s*([ap])(?:m\b|\.m\.) )? (?: \s*(ZONE) )?`),
		beforeChrist: newPattern(`(?<![a-z]) (?:bce?\b | b\.c\.(?:e\.)?)`),
		loneNumber:   newPattern(`\A \s* (\d\d?) \s* \z`),
		dates: []dateForm{
			// 5th March 2024, 5-Mar-24
			{newPattern(`('?FIRST\d+) [^-\d\s]* \s* MONTH [^-\d\s']* (?: \s* (?:ERA)? \s* ('?-?\d+ NTH?) )?`), dayFirst},
			// March 5, 2024
			{newPattern(`\b MONTH [^-\d\s']* \s* ('?\d+) [^-\d\s']* (?: \s*,?\s* (?:ERA)? \s* ('?-?\d+) )?`), monthFirst},
			{newPattern(`('?[-+]?FIRST\d+) - (\d+) - ('?-?\d+)`), inOrder},
			{newPattern(`\b ([mtshr]) (\d+) \. (\d+) \. (\d+)`), (*reader).japaneseDate},
			{newPattern(`('?-?FIRST\d+) - MONTH [^-.]* - ('?-?\d+)`), dayFirst},
			{newPattern(`\b MONTH [^-.]* - ('?-?\d+) (?: - ('?-?\d+) )?`), monthFirst},
			{newPattern(`('?-?FIRST\d+) /\s* ('?\d+) (?: \D\s* ('?-?\d+) )?`), inOrder},
			{newPattern(`('?-?FIRST\d+) \.\s* ('?\d+) \.\s* ('?-?\d+)`), inOrder},
			{newPattern(`\b (\d\d|\d{4})? -?w (\d\d) (?:-?(\d))? \b`), filling(WeekYear, Week, WeekDay)},
			{newPattern(`-w- (\d) \b`), filling(WeekDay)},
			{newPattern(`-- (\d\d)? - (\d\d) \b`), filling(Month, Day)},
			{newPattern(`-- (\d\d) (\d\d)? \b`), filling(Month, Day)},
			{newPattern(`(?<![,.]) \b (\d\d|\d{4}) - (\d{3}) \b`), filling(Year, YearDay)},
			{newPattern(`\B - (\d{3}) \b`), filling(YearDay)},
			{newPattern(`' (\d+) \b`), filling(Year)},
			{newPattern(`\b MONTH \S*`), func(r *reader, g []string) { r.set(Month, monthNumber(g[1])) }},
			{newPattern(`FIRST (\d+) NTH`), filling(Day)},
			// 20240305T101112.5Z
			{newPattern(`FIRST (\d{2,14}) (?: \s* t? \s* (\d{2,6})? (?:[.,](\d*))? )? (?: \s* (z\b | [-+]\d{1,4}\b) )?`), (*reader).compact},
		},
	}
})
