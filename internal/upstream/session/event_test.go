package session

import (
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
)

func TestAnEventsLinesMayEndInAnyWay(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		stream := strings.ReplaceAll("event: a|data: 1|data: 2||data: 3||", "|", end)
		var events []string
		assert.NoError(t, new(place).readEvents(iotest.OneByteReader(strings.NewReader(stream)), 100, func(name string, data []byte) bool {
			events = append(events, name+"="+string(data))
			return true
		}))
		assert.Equal(t, []string{"a=1\n2\n", "=3\n"}, events, "%q", end)
	}
}
