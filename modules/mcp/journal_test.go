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
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm"
)

// shopKeeper returns an interpreter with a journal, and the shop's tools.
func shopKeeper(t *testing.T) *adjutant.Interpreter {
	policy, err := ifc.ParsePolicy("policy.json", []byte(`{"risk_flow_rules": [{"action": "Allow"}], "action_rules": [{"action": "Allow"}]}`), "/workspace")
	require.NoError(t, err)
	servers, err := mcp.Start([]mcp.Config{child("shop", "serve")}, mcp.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, servers.Close()) })
	in, err := adjutant.New(adjutant.Config{Policy: policy, Journal: true, Decide: func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} }})
	require.NoError(t, err)
	require.NoError(t, in.Register(vm.Module{Name: "host", Functions: []vm.Function{{
		Signature: "locate(path)", Profile: risk.Profile{Tags: []risk.Tag{risk.ReadsFiles}}, Simulated: true,
		ActsOn: []vm.Subject{{Kind: ifc.File, Parameter: "path"}},
		Run:    func(c *vm.Call) (any, error) { return c.Subjects()[0].Name, nil },
	}}}))
	require.NoError(t, servers.Bind(in, policy).Prepare(t.Context(), ""))
	return in
}

// The first release wrote the fixture, which holds four turns:
//
//	classes = [(Shop.fail rescue $!.class.name), (Shop.die rescue $!.class.name)]
//	Thread.new { classes << "a thread ran" }.join
//	classes << (Queue.new.pop rescue $!.class.name)
//	require "host"; require "tmpdir"; classes << Dir.chdir(Dir.mktmpdir) { locate("a") }
func TestAVersion1JournalReplaysItsErrors(t *testing.T) {
	in := shopKeeper(t)
	sealed, err := os.ReadFile("../../testdata/formats/v1.errors.journal")
	require.NoError(t, err)
	journal, err := adjutant.OpenJournal(sealed, nil)
	require.NoError(t, err)
	require.NoError(t, in.Restore(t.Context(), journal))
	classes, _, err := in.Get("classes")
	require.NoError(t, err)
	assert.Equal(t, []any{"MCP::ToolError", "MCP::ServerError", "ThreadError", "/workspace/a"}, classes)
}
