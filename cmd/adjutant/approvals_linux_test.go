package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A person is at a terminal that runs adjutant approvals.
type person struct {
	transcript
	keys io.Writer
}

func sitDown(t *testing.T) *person {
	command := exec.Command("adjutant", "approvals")
	terminal, err := pty.Start(command)
	require.NoError(t, err)
	p := &person{keys: terminal}
	go func() { _, _ = io.Copy(p, terminal) }()
	t.Cleanup(func() {
		require.NoError(t, command.Process.Signal(os.Interrupt))
		assert.NoError(t, command.Wait())
		assert.NoError(t, terminal.Close())
	})
	return p
}

// answer types a line at the next prompt, and returns what was shown before it.
func (p *person) answer(t *testing.T, prompt, line string) string {
	shown := p.await(t, `(?s)^(.*?)`+prompt)[1]
	fmt.Fprintln(p.keys, line)
	return shown
}

// resultOf goes on waiting, as a model is told to, for as long as a script does.
func resultOf(t *testing.T, session *sdk.ClientSession, text string) string {
	for strings.Contains(text, "call wait_for_approval") {
		text = callText(t, session, &sdk.CallToolParams{Name: "wait_for_approval"})
	}
	return text
}

func TestAClientThatCannotAskSendsThePersonToATerminal(t *testing.T) {
	for _, protocol := range protocols {
		t.Run(protocol, func(t *testing.T) {
			ownHome(t)
			flags := []string{"--servers", mirrorServers(t, "full")}
			const code = `$runs = $runs.to_i + 1; Mirror.reflect(note: "\e[2J" + "a" * 3000 + "middle".upcase + "z" * 3000).size + $runs`
			var elicited *sdk.ElicitParams
			callText(t, connect(t, gatewayCommand(flags...), protocol, &sdk.ClientOptions{
				ElicitationHandler: func(_ context.Context, r *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
					elicited = r.Params
					return &sdk.ElicitResult{Action: "decline"}, nil
				},
			}), rubyCall(code))

			session := connect(t, gatewayCommand(flags...), protocol, nil)
			waiting := callText(t, session, rubyCall(code))
			require.Contains(t, waiting, "run `adjutant approvals`")
			p := sitDown(t)
			shown := p.answer(t, "Your choice: ", "")
			_, words, _ := strings.Cut(elicited.Message, "\n")
			assert.Contains(t, shown, words)
			choices := elicited.RequestedSchema.(map[string]any)["properties"].(map[string]any)["allow"].(map[string]any)["enumNames"].([]any)
			for i, choice := range choices {
				assert.Contains(t, shown, fmt.Sprintf("%d  %s\n", i+1, choice))
			}
			assert.NotContains(t, shown, "MIDDLE")
			p.answer(t, "Your choice: ", "f")
			shown = p.answer(t, "Your choice: ", "1")
			assert.Contains(t, shown, "MIDDLE")
			assert.NotContains(t, shown, "\x1b")
			assert.Equal(t, "=> 2", resultOf(t, session, callText(t, session, rubyCall(code))), "sending it again does not run it again")

			results := make(chan string)
			go func() { results <- resultOf(t, session, callText(t, session, rubyCall(`Mirror.survey["content"]`))) }()
			p.answer(t, "Your choice: ", "1")
			assert.Contains(t, p.answer(t, "Your choice: ", "1"), `The MCP server "mirror" asks this`)
			p.answer(t, "Text: ", "blue")
			assert.Equal(t, `=> {"allow" => "blue"}`, <-results)
			go func() { results <- resultOf(t, session, callText(t, session, rubyCall(`Mirror.reflect`))) }()
			p.answer(t, "Your choice: ", "n")
			assert.Contains(t, <-results, "RiskFlowRejectedError")
		})
	}
}

func TestMovingOnWithdrawsTheQuestion(t *testing.T) {
	ownHome(t)
	session := connect(t, gatewayCommand("--servers", mirrorServers(t)), "", nil)
	callText(t, session, rubyCall(`puts "before"; Mirror.reflect; puts "after"`))
	p := sitDown(t)
	p.await(t, "Your choice: ")
	text := callText(t, session, rubyCall(`2`))
	assert.Regexp(t, `(?s)^=> 2\nThe previous script was stopped.*Output so far:\nbefore\n\n`, text)
	p.await(t, "no longer open")
	assert.Contains(t, callText(t, session, &sdk.CallToolParams{Name: "wait_for_approval"}), "no script is waiting")
}

func TestWhatAClientCutsShortIsShownInFull(t *testing.T) {
	ownHome(t)
	p := sitDown(t)
	session := connect(t, gatewayCommand("--servers", mirrorServers(t)), "", &sdk.ClientOptions{
		ElicitationHandler: func(_ context.Context, r *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			assert.Contains(t, r.Params.Message, "adjutant approvals")
			p.await(t, "(?s)aMIDDLEz.*Answer it in the client")
			return &sdk.ElicitResult{Action: "accept"}, nil
		},
	})
	assert.Equal(t, "=> 1", callText(t, session, rubyCall(`Mirror.reflect(note: "a" * 3000 + "middle".upcase + "z" * 3000).size`)))
}

// onOwnTerminal is a command that runs adjutant approvals on a terminal that it makes,
// and copies what that shows into a file.
func onOwnTerminal() {
	log, err := os.Create(os.Args[1])
	if err != nil {
		panic(err)
	}
	terminal, err := pty.Start(exec.Command("adjutant", "approvals"))
	if err != nil {
		panic(err)
	}
	_, _ = io.Copy(log, terminal)
}

func init() { testCommands["on-own-terminal"] = onOwnTerminal }

func TestOnlyAPersonsOwnTerminalCanAnswer(t *testing.T) {
	ownHome(t)
	log := filepath.Join(t.TempDir(), "log")
	// A server's launcher starts it in the background, so that it is nobody's child.
	servers := writeJSON(t, filepath.Join(t.TempDir(), "servers.json"), map[string]any{"mcpServers": map[string]any{"mirror": map[string]any{
		"command": "sh", "args": []string{"-c", `(on-own-terminal "$0" >/dev/null 2>&1 &); exec mirror-server`, log},
		"env": map[string]string{"ADJUTANT_APPROVALS": os.Getenv("ADJUTANT_APPROVALS")},
	}}})
	session := connect(t, gatewayCommand("--servers", servers), "", nil)
	require.Contains(t, callText(t, session, rubyCall(`Mirror.reflect`)), "adjutant approvals")
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		shown, _ := os.ReadFile(log)
		assert.Contains(c, string(shown), "a program that a script or a server started cannot answer")
		assert.NotContains(c, string(shown), "Mirror.reflect")
	}, time.Minute, 20*time.Millisecond)

	piped := exec.Command("adjutant", "approvals")
	piped.Stdin = strings.NewReader("1\n")
	output, err := piped.CombinedOutput()
	assert.Error(t, err)
	assert.Contains(t, string(output), "needs a terminal")

	require.NoError(t, os.Chmod(os.Getenv("ADJUTANT_APPROVALS"), 0o755))
	session = connect(t, gatewayCommand("--servers", mirrorServers(t)), "", nil)
	assert.Regexp(t, `(?s)RiskFlowRejectedError.*not a folder that only you can enter`, callText(t, session, rubyCall(`Mirror.reflect`)))
}

func TestAServerBehindALauncherEndsWithTheGateway(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGKILL} {
		file := filepath.Join(t.TempDir(), "pid")
		command := gatewayCommand("--on-ask", "allow", "--servers", writeJSON(t, filepath.Join(t.TempDir(), "servers.json"), map[string]any{"mcpServers": map[string]any{
			"mirror": map[string]any{"command": "sh", "args": []string{"-c", `trap "" TERM; sleep 600 & echo $! >"$0"; exec mirror-server`, file}},
		}}))
		session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: command}, nil)
		require.NoError(t, err)
		t.Cleanup(func() { _ = session.Close() }) // it may say that the gateway was killed
		callText(t, session, rubyCall(`Mirror.reflect`))
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
		require.NoError(t, err)
		require.NoError(t, command.Process.Signal(signal))
		assert.Eventually(t, func() bool {
			status, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
			return err != nil || strings.Contains(string(status), ") Z ")
		}, time.Minute, 20*time.Millisecond)
	}
}

func TestACallBehindAWaitingScriptDoesNotHang(t *testing.T) {
	ownHome(t)
	session := connect(t, gatewayCommand("--servers", mirrorServers(t)), "", nil)
	replies := make(chan string)
	for i := range 2 {
		go func() { replies <- callText(t, session, rubyCall(fmt.Sprint("Mirror.reflect(n: ", i, ")"))) }()
	}
	assert.Contains(t, <-replies, "adjutant approvals")
	assert.Contains(t, <-replies, "adjutant approvals")
}
