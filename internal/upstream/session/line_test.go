package session

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestALongLineIsPassedOverButItsIDIsFound(t *testing.T) {
	const limit = 200_000
	fits, text := strings.Repeat("y", limit-len("\r\n")), strings.Repeat("x", 3*limit)
	lines := newLineReader(strings.NewReader(fits+"\r\n"+
		`{"id":7,"result":{"text":"`+text+`","id":1}}`+"\n"+`{"result":{"id":1,"text":"`+text+`"},"id":7}`+"\n\nlast"), limit)
	for _, want := range []string{fits, "cut", "cut", "", "last"} {
		line, whole, err := lines.next()
		require.NoError(t, err)
		require.Equal(t, want != "cut", whole)
		if whole {
			assert.Equal(t, want, string(line))
			continue
		}
		id, isReply := salvage(line)
		assert.True(t, isReply)
		assert.Equal(t, "7", id)
	}
	_, _, err := lines.next()
	assert.ErrorIs(t, err, io.EOF)
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestAnEndlessLineIsAnError(t *testing.T) {
	_, _, err := newLineReader(endless{}, 1<<20).next()
	assert.True(t, isTooLarge(err))
}
