package main

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"
)

var protocols = []string{"2025-11-25", "2026-07-28"}

// A toolCall is one call of the gateway's, with the person's answer to each ask:
// how far to allow it, or "no", which is also the answer once these run out.
type toolCall struct {
	Tool      string         `json:"tool"`
	Arguments map[string]any `json:"arguments"`
	Answers   []string       `json:"answers"`
}

type reply struct {
	Text     string
	Failed   bool
	Asks     []string
	Progress int
	Protocol string
}

// An agent is an MCP client with a gateway of its own.
type agent func(toolCall) reply

func (a agent) ruby(code string, answers ...string) reply {
	return a(toolCall{"run_ruby", map[string]any{"code": code}, answers})
}

func connect(t testing.TB, command *exec.Cmd, protocol string, options *sdk.ClientOptions) *sdk.ClientSession {
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, options).
		Connect(t.Context(), &sdk.CommandTransport{Command: command}, &sdk.ClientSessionOptions{ProtocolVersion: protocol})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, session.Close()) })
	return session
}

func gatewayCommand(flags ...string) *exec.Cmd {
	command := exec.Command("adjutant", append([]string{"mcp"}, flags...)...)
	command.Stderr = os.Stderr // where a crash would say why
	return command
}

func textOf(result *sdk.CallToolResult) string {
	var texts []string
	for _, block := range result.Content {
		texts = append(texts, block.(*sdk.TextContent).Text)
	}
	return strings.Join(texts, "\n")
}

func goAgent(t *testing.T, protocol string, flags ...string) agent {
	var mu sync.Mutex
	var current reply
	var answers []string
	session := connect(t, gatewayCommand(flags...), protocol, &sdk.ClientOptions{
		ElicitationHandler: func(_ context.Context, r *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			mu.Lock()
			defer mu.Unlock()
			i := len(current.Asks)
			if current.Asks = append(current.Asks, r.Params.Message); i >= len(answers) || answers[i] == "no" {
				return &sdk.ElicitResult{Action: "decline"}, nil
			}
			return &sdk.ElicitResult{Action: "accept", Content: map[string]any{"allow": answers[i]}}, nil
		},
		ProgressNotificationHandler: func(context.Context, *sdk.ProgressNotificationClientRequest) {
			mu.Lock()
			defer mu.Unlock()
			current.Progress++
		},
	})
	return func(call toolCall) reply {
		mu.Lock()
		current, answers = reply{Protocol: session.InitializeResult().ProtocolVersion}, call.Answers
		mu.Unlock()
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Meta: sdk.Meta{"progressToken": "p"}, Name: call.Tool, Arguments: call.Arguments})
		require.NoError(t, err)
		mu.Lock()
		defer mu.Unlock()
		current.Text, current.Failed = textOf(result), result.IsError
		return current
	}
}

func typeScriptAgent(t *testing.T, protocol string, flags ...string) agent {
	command := exec.Command("node", append([]string{nodeFile(t, "client.js"), protocol, "adjutant", "mcp"}, flags...)...)
	command.Stderr = os.Stderr
	input, err := command.StdinPipe()
	require.NoError(t, err)
	output, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	t.Cleanup(func() {
		require.NoError(t, input.Close())
		require.NoError(t, command.Wait())
	})
	replies := json.NewDecoder(output)
	return func(call toolCall) (r reply) {
		require.NoError(t, json.NewEncoder(input).Encode(call))
		require.NoError(t, replies.Decode(&r))
		return r
	}
}

// nodeFile finds a file of testdata/node, which needs Node.js and the packages.
func nodeFile(t testing.TB, name string) string {
	dir, err := filepath.Abs("testdata/node")
	require.NoError(t, err)
	if _, err = exec.LookPath("node"); err == nil {
		_, err = os.Stat(filepath.Join(dir, "node_modules/@modelcontextprotocol/client"))
	}
	needs(t, "Node.js, and npm ci in "+dir, err)
	return filepath.Join(dir, name)
}

func writeJSON(t testing.TB, file string, v any) string {
	data, err := json.Marshal(v)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(file, data, 0o600))
	return file
}
