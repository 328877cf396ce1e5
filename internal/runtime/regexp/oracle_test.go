package regexp

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var oracleFile = flag.String("oracle", "testdata/oracle.jsonl", "cases written by testdata/oracle.rb")

// searchMemoised tries each position with the memoised program alone.
func searchMemoised(re *Regexp, s string) []int {
	var m Matcher
	m.begin(re, s, 0)
	m.memoise(re, s)
	for pos := 0; pos <= len(s); pos++ {
		if m.startsCharacter(s, pos) && m.attempt(re, s, pos) {
			return m.end(re, true)
		}
	}
	return nil
}

func TestAgreesWithCRuby(t *testing.T) {
	data, err := os.ReadFile(*oracleFile)
	require.NoError(t, err)
	require.NotEmpty(t, data)
	var m Matcher
	for line := range bytes.Lines(data) {
		var source, reason string
		var flags Flags
		var outcome json.RawMessage
		require.NoError(t, json.Unmarshal(line, &[]any{&source, &flags, &outcome}))
		re, err := Compile(source, flags)
		if json.Unmarshal(outcome, &reason) == nil {
			if refused, _ := errors.AsType[*Error](err); refused == nil || refused.Reason != reason {
				t.Errorf("/%s/: got %v, want %s", source, err, reason)
			}
			continue
		}
		if !assert.NoError(t, err) {
			continue
		}
		var cases []json.RawMessage
		require.NoError(t, json.Unmarshal(outcome, &cases))
		for _, c := range cases {
			var subject string
			var want []int
			wantLast := -1
			require.NoError(t, json.Unmarshal(c, &[]any{&subject, &want, &wantLast}))
			check := func(how string, got, want []int) {
				if !slices.Equal(got, want) {
					t.Errorf("%s /%s/%d on %q: got %v, want %v", how, source, flags, subject, got, want)
				}
			}
			check("forward", m.Search(re, subject, 0), want)
			if re.Linear() {
				check("memoised", searchMemoised(re, subject), want)
			}
			last := append(m.SearchBackward(re, subject, len(subject)), -1)
			check("backward", last[:1], []int{wantLast})
		}
	}
}
