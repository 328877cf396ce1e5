package envfile

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/internal/gate"
)

func parsed(text string) map[string]string {
	values := map[string]string{}
	outside := func(string) (string, gate.Label) { return "out", 0 }
	for _, v := range Parse(text, outside, func(a, b gate.Label) gate.Label { return a | b }) {
		values[v.Name] = v.Value
	}
	return values
}

var examples = map[string]map[string]string{
	"A=1\n\n# note\nexport B = two words # note\nC: 3\nD=\nA=4": {"A": "4", "B": "two words", "C": "3", "D": ""},
	"A='$B # \\n'\nB=\"a\\nb # c\"\nC=\"one\ntwo\"":             {"A": `$B # \n`, "B": "a\nb # c", "C": "one\ntwo"},
	"A=1\nB=${A}-$A-\\$A-$HOME\nC=$(date)":                      {"A": "1", "B": "1-1-$A-out", "C": "$(date)"},
	"-----BEGIN KEY-----\nQUJD=\n-----END KEY-----\nA=1":        {"A": "1"},
	"c2VjcmV0c2VjcmV0c2VjcmV0cw==\nA=1":                         {"A": "1"},
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	for text, want := range examples {
		assert.Equal(t, want, parsed(text), text)
		assert.Equal(t, want, parsed("\uFEFF"+strings.ReplaceAll(text+"\n", "\n", "\r\n")), text)
	}
}

func FuzzParse(f *testing.F) {
	for text := range examples {
		f.Add(text)
	}
	f.Add("A=xxxxxxxx\n" + strings.Repeat("A=$A$A$A$A\n", 40))
	f.Fuzz(func(t *testing.T, text string) {
		size := 0
		for name, value := range parsed(text) {
			require.Regexp(t, `^[A-Za-z_][\w.]*$`, name)
			size += len(value)
		}
		require.LessOrEqual(t, size, len(text)+maxValueBytes)
	})
}
