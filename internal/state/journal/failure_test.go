package journal

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/vm/effect"
)

func TestAToolsFailureReplaysWithItsClass(t *testing.T) {
	call := effect.ToolCall{Name: "shop/buy"}
	for stored, class := range map[Failure]string{
		{Message: `the MCP server "shop" has stopped`}:       "MCP::ServerError", // as version 1 stored it
		{Message: "Shop.buy: sold out"}:                      "",
		{Class: "IOError", Message: "the MCP server is out"}: "IOError",
	} {
		entry := request(kindTool, call.Name, []byte(nil))
		entry.Failure = &stored
		tape := &Tape{MaxBytes: 1 << 20}
		ctx := tape.Begin(context.Background(), Input{}, Replay, &Turn{Entries: []*Entry{entry}})
		_, err := tape.Tool(ctx, call, nil)
		require.EqualError(t, err, stored.Message)
		replayed := ""
		if e, ok := errors.AsType[*effect.ToolError](err); ok {
			replayed = e.Class
		}
		assert.Equal(t, class, replayed)
	}
}
