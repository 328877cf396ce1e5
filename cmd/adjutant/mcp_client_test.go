package main

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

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
		if text, ok := block.(*sdk.TextContent); ok {
			texts = append(texts, text.Text)
		}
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
			current.Asks = append(current.Asks, r.Params.Message)
			if i >= len(answers) || answers[i] == "no" {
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
	return typeScriptClient(t, append([]string{protocol, "adjutant", "mcp"}, flags...)...)
}

// typeScriptClient runs testdata/node/client.js with these arguments.
func typeScriptClient(t *testing.T, args ...string) agent {
	command := exec.Command("node", append([]string{nodeFile(t, "client.js")}, args...)...)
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

// ownHome gives the commands of one test their own folders, in place of the user's.
func ownHome(t *testing.T) string {
	home := t.TempDir()
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "AppData"} {
		t.Setenv(variable, home)
	}
	sockets, err := os.MkdirTemp("", "") // a socket's path must be short
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(sockets)) })
	t.Setenv("ADJUTANT_APPROVALS", sockets)
	return home
}

// A transcript is what a process has written, for a test to wait on.
type transcript struct {
	mu   sync.Mutex
	text string
}

func (s *transcript) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.text += strings.ReplaceAll(string(p), "\r", "")
	return len(p), nil
}

// await returns the next match of a pattern, with its groups, and forgets the text up to its end.
func (s *transcript) await(t *testing.T, pattern string) []string {
	t.Helper()
	wanted := regexp.MustCompile(pattern)
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(10 * time.Millisecond) {
		s.mu.Lock()
		text, match := s.text, wanted.FindStringSubmatch(s.text)
		if match != nil {
			_, s.text, _ = strings.Cut(text, match[0])
		}
		s.mu.Unlock()
		if match != nil {
			return match
		}
		require.True(t, time.Now().Before(deadline), "no %s in %q", pattern, text)
	}
}

func writeJSON(t testing.TB, file string, v any) string {
	data, err := json.Marshal(v)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(file, data, 0o600))
	return file
}
