package mcp_test

import (
	"context"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/mcp"
)

// shopKeeper returns an interpreter with a journal, and the shop's tools.
func shopKeeper(t *testing.T) (*adjutant.Interpreter, *mcp.Binding) {
	policy, err := ifc.ParsePolicy("policy.json", []byte(`{"risk_flow_rules": [{"action": "Allow"}], "action_rules": [{"action": "Allow"}]}`), "/workspace")
	require.NoError(t, err)
	servers, err := mcp.Start([]mcp.Config{child("shop", "serve")}, mcp.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, servers.Close()) })
	in, err := adjutant.New(adjutant.Config{Policy: policy, Journal: true, Decide: func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} }})
	require.NoError(t, err)
	tools := servers.Bind(in, policy)
	require.NoError(t, tools.Prepare(t.Context(), ""))
	return in, tools
}

// The first release wrote the fixture, which holds three turns:
//
//	classes = [(Shop.fail rescue $!.class.name), (Shop.die rescue $!.class.name)]
//	Thread.new { classes << "a thread ran" }.join
//	classes << (Queue.new.pop rescue $!.class.name)
func TestAVersion1JournalReplaysItsErrors(t *testing.T) {
	in, _ := shopKeeper(t)
	sealed, err := os.ReadFile("../../testdata/formats/v1.errors.journal")
	require.NoError(t, err)
	journal, err := adjutant.OpenJournal(sealed, nil)
	require.NoError(t, err)
	require.NoError(t, in.Restore(t.Context(), journal))
	classes, _, err := in.Get("classes")
	require.NoError(t, err)
	assert.Equal(t, []any{"MCP::ToolError", "MCP::ServerError", "ThreadError"}, classes)
}
