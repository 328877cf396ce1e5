package worker

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzPipe(f *testing.F) {
	f.Add([]byte("\x00\x00\x00\x0e\x00\x00\x00\x01{\"Outcome\":{}}\xff"))
	f.Add([]byte("\xff\xff\xff\xff\x00\x00\x00\x03{}"))
	f.Fuzz(func(t *testing.T, input []byte) {
		if got, err := newPipe(bytes.NewReader(input), nil).receive(); err == nil {
			assert.True(t, bytes.Contains(input, *got.bulk()))
		}

		var wire bytes.Buffer
		p := newPipe(&wire, &wire)
		require.NoError(t, p.post(&frame{Request: &Request{Note: "first"}}))
		require.NoError(t, p.send(&frame{Outcome: &Outcome{State: input}}))
		first, err := p.receive()
		require.NoError(t, err)
		assert.Equal(t, "first", first.Request.Note)
		second, err := p.receive()
		require.NoError(t, err)
		assert.Equal(t, string(input), string(second.Outcome.State))
	})
}
