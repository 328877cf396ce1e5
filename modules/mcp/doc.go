// Package mcp gives scripts the tools of MCP servers. Each server is a Ruby
// module and each tool a method, whose every call passes the gate and then the
// effect handler.
//
//	configs, err := mcp.LoadConfig("servers.json")
//	servers, err := mcp.Start(configs, mcp.Options{})
//	defer servers.Close()
//	tools := servers.Bind(in, policy)
//
//	err = tools.Prepare(ctx, source) // before each script
//	result, err := in.Eval(ctx, "turn.rb", source)
//
// One [Servers] can serve many interpreters at once. They then share whatever
// state the servers keep, and labels do not follow data from one to another.
package mcp
