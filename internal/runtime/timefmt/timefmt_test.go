package timefmt

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var oracleFile = flag.String("oracle", "testdata/oracle.jsonl", "cases written by testdata/oracle.rb")

func describe(f Fields) string {
	var pairs []string
	for field, value := range f.All {
		pairs = append(pairs, fmt.Sprint(field, "=", value))
	}
	for key, text := range map[string]string{"zone=": f.Zone, "leftover=": f.Leftover} {
		if text != "" {
			pairs = append(pairs, key+text)
		}
	}
	slices.Sort(pairs)
	return strings.Join(pairs, " ")
}

func evaluate(t *testing.T, operation, format, input string) string {
	switch operation {
	case "parse":
		return describe(Parse(input, true))
	case "strptime":
		if fields, ok := Strptime(input, format); ok {
			return describe(fields)
		}
		return "!"
	}
	var seconds, nanoseconds int64
	var offset string
	_, err := fmt.Sscan(input, &seconds, &nanoseconds, &offset)
	require.NoError(t, err)
	location := time.UTC
	if east, err := strconv.Atoi(offset); err == nil {
		location = time.FixedZone("", east)
	}
	moment := time.Unix(seconds, nanoseconds).In(location)
	broken := FromGo(moment)
	if operation == "date" {
		broken.Date, broken.Zone = true, moment.Format("-07:00")
	}
	text, err := Strftime(nil, format, &broken, 1000)
	require.NoError(t, err)
	return string(text)
}

func TestAgreesWithCRuby(t *testing.T) {
	data, err := os.ReadFile(*oracleFile)
	require.NoError(t, err)
	require.NotEmpty(t, data)
	for line := range bytes.Lines(data) {
		var c [4]string
		require.NoError(t, json.Unmarshal(line, &c))
		if got := evaluate(t, c[0], c[1], c[2]); got != c[3] {
			t.Errorf("%s %q %q: got %q, want %q", c[0], c[1], c[2], got, c[3])
		}
	}
}

func TestStrftimeRefusals(t *testing.T) {
	moment := FromGo(time.Unix(0, 0).UTC())
	for format, want := range map[string]error{"%99999999999999999999Y": ErrTooLong, "%60Y%60Y": ErrTooLong, "100%": ErrDangling} {
		_, err := Strftime(nil, format, &moment, 100)
		assert.ErrorIs(t, err, want, format)
	}
}

func TestParseCanLeaveShortYears(t *testing.T) {
	assert.Equal(t, "mday=5 mon=3 year=24", describe(Parse("5 Mar 24", false)))
}

func BenchmarkStrftime(b *testing.B) {
	buf, moment := make([]byte, 0, 64), FromGo(time.Unix(1e9, 0).UTC())
	for b.Loop() {
		_, _ = Strftime(buf, "%Y-%m-%d %H:%M:%S %z", &moment, 64)
	}
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		Parse("2024-03-05T10:11:12Z", true)
	}
}

// FuzzText checks that no text or format panics or outgrows the limit.
func FuzzText(f *testing.F) {
	f.Add("Tue, 5 Mar 2024 3pm +05:30", "%a, %e %b %Y %l%P %:z")
	f.Add("20240305T101112.5Z", "%-10Ey%::z%")
	moment := FromGo(time.Unix(1e9, 0).UTC())
	f.Fuzz(func(t *testing.T, text, format string) {
		Parse(text[:min(len(text), ParseLimit)], true)
		if fields, ok := Strptime(text, format); ok {
			assert.True(t, strings.HasSuffix(text, fields.Leftover))
		}
		if out, err := Strftime(nil, format, &moment, 100); err == nil {
			assert.LessOrEqual(t, len(out), 100)
		}
	})
}
