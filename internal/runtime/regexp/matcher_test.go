package regexp

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// budget is a Meter that panics past its limits.
type budget struct{ steps, bytes int }

const spent = "budget spent"

func (b *budget) Step(n int) {
	if b.steps -= n; b.steps < 0 {
		panic(spent)
	}
}

func (b *budget) Charge(n int) {
	if b.bytes -= n; b.bytes < 0 {
		panic(spent)
	}
}

func mustCompile(t testing.TB, source string, flags Flags) *Regexp {
	t.Helper()
	re, err := Compile(source, flags)
	require.NoError(t, err)
	return re
}

func TestWorkIsLinear(t *testing.T) {
	const n = 20_000
	subject := "c!b" + strings.Repeat("a", n) + "!"
	for _, source := range []string{
		`(a*)*$`, `(a|aa)+b`, `(a+)+\d`, `a*a*a*a*b\d`, `(?:a?){20}a{20}\d`, `(\w+\s?)*\z\d`, `.*.*.*=`, `.+?.+?\d`,
		`(?=a*!)a\d`, `(?=.*\d)`, `a(?>a*)\d`, `a(?!a*!)`, `(?:(?=(?:a|aa)*\d)|a)*\d`, `(?:a{1,5}){1,9}\d`,
	} {
		m := Matcher{Meter: &budget{steps: 400 * n, bytes: 1000 * n}}
		re := mustCompile(t, source, 0)
		assert.NotPanics(t, func() { m.Search(re, subject, 0) }, source)
	}
}

func TestMeterStopsAMatchAndTheMatcherSurvives(t *testing.T) {
	for source, limits := range map[string]budget{
		`(a*)*\1\d`:  {steps: 1e5, bytes: 1e9},
		`(?:(a)|b)*`: {steps: 1e9, bytes: 1e4},
	} {
		m := Matcher{Meter: &limits}
		re := mustCompile(t, source, 0)
		assert.PanicsWithValue(t, spent, func() { m.Search(re, strings.Repeat("a", 1000), 0) })
		m.Meter = nil
		assert.Equal(t, slices.Clone(new(Matcher).Search(re, "b1", 0)), m.Search(re, "b1", 0))
	}
}

func TestOffsets(t *testing.T) {
	var m Matcher
	re := mustCompile(t, `(?<=a)b|\Gc`, 0)
	assert.Equal(t, []int{1, 2}, m.MatchAt(re, "abab", 1))
	assert.Nil(t, m.MatchAt(re, "abab", 2))
	assert.Equal(t, []int{3, 4}, m.Search(re, "abab", 2))
	assert.Equal(t, []int{1, 2}, m.Search(re, "cc", 1))
	assert.Equal(t, []int{1, 2}, m.SearchBackward(re, "abab", 2))
	assert.False(t, m.Test(re, "ab", 3))
}

func TestBinary(t *testing.T) {
	var m Matcher
	assert.Equal(t, []int{1, 3}, m.Search(mustCompile(t, `[\x80-\xff].`, Binary), "a\xff\x80\x80", 0))
	re, err := mustCompile(t, `.`, 0).ForBinary()
	require.NoError(t, err)
	assert.Equal(t, []int{1, 2}, m.Search(re, "é", 1))
}

func TestNames(t *testing.T) {
	re := mustCompile(t, `(?<b>x)|(y)|(?<a>z)|(?<b>w)`, 0)
	assert.Equal(t, []string{"b", "a"}, re.Names())
	assert.Equal(t, 3, re.NumGroups())
	offsets := new(Matcher).Search(re, "x", 0)
	assert.Equal(t, 1, re.GroupIndex("b", offsets))
	assert.Equal(t, -1, re.GroupIndex("c", offsets))
}

func TestOversizedPatternsAreRefused(t *testing.T) {
	for reason, sources := range map[string][]string{
		"depth":       {strings.Repeat("(", 5000), strings.Repeat("[", 5000), "a" + strings.Repeat("{1}", 5000)},
		"too big":     {`((ab){1000}){1000}`, `(?:(?:(?:){9999}){9999}){9999}`, `(?:a{1,9}?b){0,99999}`},
		"too long":    {strings.Repeat("a", maxSource+1)},
		"code ranges": {strings.Repeat(`\p{L}`, 5000)},
	} {
		for _, source := range sources {
			_, err := Compile(source, 0)
			assert.ErrorContains(t, err, reason)
		}
	}
}

var logPatterns = map[string]string{
	"entry":   `\A(?<time>\S+) \[(?<level>[A-Z]+)\] (?<ip>\d+(?:\.\d+){3}) (?<verb>\w+) (?<path>\S+) status=(?<status>\d{3}) took=(?<ms>\d+)ms`,
	"trouble": `(?i)timeout|refused|denied`,
	"pair":    `(\w+)=(\w+)`,
	"email":   `[\w.]+@[\w.]+\.[a-z]{2,}`,
	"id":      `/\d+`,
}

const logLine = "2024-03-05T10:11:12Z [INFO] 192.0.2.17 GET /api/users/4711 status=200 took=35ms refused for user7@example.com"

func TestSearchDoesNotAllocate(t *testing.T) {
	var m Matcher
	for name, source := range logPatterns {
		re := mustCompile(t, source, 0)
		require.True(t, m.Test(re, logLine, 0), name)
		assert.Zero(t, testing.AllocsPerRun(10, func() { m.Search(re, logLine, 0) }), name)
	}
}

func BenchmarkSearch(b *testing.B) {
	for name, source := range logPatterns {
		b.Run(name, func(b *testing.B) {
			var m Matcher
			re := mustCompile(b, source, 0)
			for b.Loop() {
				m.Search(re, logLine, 0)
			}
		})
	}
}

func BenchmarkCompile(b *testing.B) {
	for b.Loop() {
		mustCompile(b, logPatterns["entry"], 0)
	}
}

// FuzzSearch checks that nothing but the meter panics, and that the two programs agree.
func FuzzSearch(f *testing.F) {
	for _, source := range logPatterns {
		f.Add(source, logLine, uint8(0))
	}
	f.Add(`(?<a>é|\(\g<a>*\))(?~b)\k<a>(?(<a>)\X|\R)(?<!x)[^\P{L}&&\xC3\xA9]{1,2}?\K`, "(é)é\xff", uint8(IgnoreCase))
	f.Fuzz(func(t *testing.T, source, subject string, flags uint8) {
		re, err := Compile(source, Flags(flags))
		if err != nil {
			return
		}
		defer func() {
			if r := recover(); r != nil && r != spent {
				panic(r)
			}
		}()
		m := Matcher{Meter: &budget{steps: 1e6, bytes: 1e7}}
		m.SearchBackward(re, subject, len(subject))
		got := m.Search(re, subject, 0)
		if re.Linear() && utf8.ValidString(subject) {
			assert.Equal(t, got, searchMemoised(re, subject))
		}
	})
}
