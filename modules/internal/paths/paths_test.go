package paths

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAgainstCRuby(t *testing.T) {
	text, err := os.ReadFile("testdata/cases.json")
	require.NoError(t, err)
	var cases []struct {
		Kind, A, B string
		Flags      Flags
		Want       []string
	}
	require.NoError(t, json.Unmarshal(text, &cases))
	require.NotEmpty(t, cases)
	for _, c := range cases {
		var got []string
		switch c.Kind {
		case "one":
			got = append([]string{Base(c.A, ""), Base(c.A, ".*"), Base(c.A, "a"), Ext(c.A), Dir(c.A)}, Descent(c.A)...)
		case "two":
			relative, _ := Relative(c.A, c.B)
			got = []string{Join(c.A, c.B), Plus(c.A, c.B), relative}
		default:
			patterns := []string{c.A}
			if c.Flags&ExtGlob != 0 {
				patterns, err = Expand(c.A, c.Flags)
				require.NoError(t, err)
			}
			got = slices.DeleteFunc(strings.Fields(c.B), func(name string) bool {
				return !slices.ContainsFunc(patterns, func(p string) bool { return Match(p, name, c.Flags) })
			})
		}
		assert.Equal(t, c.Want, got, "%+v", c)
	}
}

func TestBracesAreBounded(t *testing.T) {
	_, err := Expand(strings.Repeat("{a,b}", 40), 0)
	assert.ErrorIs(t, err, ErrTooComplex)
}
