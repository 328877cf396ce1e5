package main

import (
	"fmt"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/internal/testkit/footprint"
)

// BenchmarkGatewayTurn rehearses and runs one turn of a conversation whose heap is steady,
// after so many earlier ones. Give -benchtime=20x, so that the count stays near that.
func BenchmarkGatewayTurn(b *testing.B) {
	for _, earlier := range []int{10, 1000} {
		b.Run(fmt.Sprint("after ", earlier), func(b *testing.B) {
			command := gatewayCommand()
			session := connect(b, command, "", nil)
			turn := func(i int) {
				code := fmt.Sprintf(`def total(rows) = rows.sum { _1[:n] } + %d
					rows = (1..200).map { {n: _1, name: "row #{_1}"} }; total(rows)`, i)
				require.Contains(b, callText(b, session, &sdk.CallToolParams{Name: "rehearse_ruby", Arguments: map[string]any{"code": code}}), "complete")
				require.Equal(b, fmt.Sprint("=> ", 20100+i), callText(b, session, rubyCall(code)))
			}
			for i := range earlier {
				turn(i)
			}
			defer footprint.Watch(b, command.Process.Pid)()
			for i := earlier; b.Loop(); i++ {
				turn(i)
			}
		})
	}
}
