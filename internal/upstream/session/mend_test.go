package session

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

// waiting returns a session in which requests with these ids wait.
func waiting(ids ...string) *Session {
	s := &Session{pending: map[string]*call{}}
	for _, id := range ids {
		s.pending[id] = &call{done: make(chan struct{})}
	}
	return s
}

func TestALineFinishesItsOwnRequestAndNoOther(t *testing.T) {
	for line, want := range map[string]string{
		`{"id":1,"result":5}`:                             "5",
		`{"id":"1","result":5,"error":null}`:              "5",
		`[{"id":1,"result":5}]`:                           "5",
		"\ufeffLoading...{\"id\":1,\"result\":5}\r":       "5",
		`{"id":1,"error":"plain text"}`:                   `"plain text"`,
		`{"jsonrpc":"2.0","id":1,"result":{"id":2,oops`:   errMalformed.Error(),
		`{"result":{"id":2,oops},"jsonrpc":"2.0","id":1}`: errMalformed.Error(),
		`{"result":oops`:                                  "",
		`{"level":"warn","error":"slow"}`:                 "",
		`{'id': 1, 'result': 5}`:                          "",
		`got {"id":1,"method":"tools/call"}`:              "",
		`[INFO] ready`:                                    "",
	} {
		s := waiting("1", "2")
		s.receive([]byte(line), nil)
		got := string(s.pending["1"].result)
		if err := s.pending["1"].err; err != nil {
			got = err.Error()
		}
		assert.Equal(t, want, got, line)
		assert.False(t, s.pending["2"].finished(), line)
	}
	s := waiting("1")
	s.receive([]byte(`{"result":oops`), nil)
	assert.ErrorIs(t, s.pending["1"].err, errMalformed, "it can be for no other")
}

func FuzzMend(f *testing.F) {
	for _, seed := range []string{`{"a":[NaN,-Infinity]}`, `"\ud83d\ude00\\"`, `"\ud83d`, "\"\xff\t\"", "id: 1\r\ndata: {}\n\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		mended := Mend([]byte(text))
		assert.True(t, utf8.Valid(mended))
		assert.Equal(t, string(mended), string(Mend(mended)))
		var before, after any
		if utf8.ValidString(text) && json.Unmarshal([]byte(text), &before) == nil {
			assert.NoError(t, json.Unmarshal(mended, &after))
			assert.Equal(t, before, after)
		}
		salvage([]byte(text))
		assert.NoError(t, new(place).readEvents(strings.NewReader(text), MaxMessageBytes, func(string, []byte) bool { return true }))
	})
}
