package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestALongReplyIsCutAndCanBeReadWhole(t *testing.T) {
	a := goAgent(t, "")
	r := a.ruby(`rows = (1..5000).map { {"n" => _1} }; rows.each { puts "row é #{_1["n"]}" }`)
	assert.Less(t, len(r.Text), 13_000)
	cut := regexp.MustCompile(`\n\[….*read_output\(id: (\d+), offset: (\d+)\)`).FindStringSubmatch(r.Text)
	require.NotNil(t, cut)
	id, _ := strconv.Atoi(cut[1])
	offset, _ := strconv.Atoi(cut[2])
	rest := a(toolCall{"read_output", map[string]any{"id": id, "offset": offset, "length": 200_000}, nil}).Text
	var want []string
	for i := range 5000 {
		want = append(want, fmt.Sprint("row é ", i+1))
	}
	assert.Equal(t, strings.Join(want, "\n"), r.Text[:offset]+rest)
	assert.True(t, a(toolCall{"read_output", map[string]any{"id": 99}, nil}).Failed)
}

func TestAResultTooLargeForTheMemoryFailsOnlyItsCall(t *testing.T) {
	a := goAgent(t, "", "--servers", mirrorServers(t, "wordy"), "--on-ask", "allow", "--max-memory", "16MiB")
	r := a.ruby(`[(Mirror.flood rescue $!.message), Mirror.reflect(a: 1)]`)
	assert.Contains(t, r.Text, `larger than 4 MiB: ask it for less, or raise --max-memory", {"a" => 1}]`)
}

func TestAReplyTellsOfTheThreadsThatWereKilled(t *testing.T) {
	a := goAgent(t, "")
	assert.Regexp(t, `^sent\nThreads killed because the script ended before they did: 2\..*join`, a.ruby(`2.times { Thread.new { sleep 9 } }; puts "sent"`).Text)
	assert.Equal(t, "=> 1", a.ruby(`Thread.new { 1 }.value`).Text)
}

func TestMediaGoAsBlocksThroughTheOutputGate(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, ".env"), []byte("KEY=swordfish"), 0o600))
	session := connect(t, gatewayCommand("--allow-read", dir, "--on-ask", "reject"), "", nil)
	blocks := func(code string) []sdk.Content {
		result, err := session.CallTool(t.Context(), rubyCall(code))
		require.NoError(t, err)
		return result.Content
	}
	blocks(`require "json"; shot = {"type" => "image", "annotations" => {"audience" => ["user"]}, "mimeType" => "image/png", "data" => ["GIF89a" * 20].pack("m")}; nil`)
	image := &sdk.ImageContent{Data: []byte(strings.Repeat("GIF89a", 20)), MIMEType: "image/gif"}
	for code, text := range map[string]string{
		`shot`: "=> %s", `p shot`: "%s\n=> %[1]s", `pp [shot]; nil`: "[%s]", `puts JSON.pretty_generate(shot)`: "%s", `{page: shot.transform_keys(&:to_sym)}`: "=> {page: %s}",
	} {
		assert.Equal(t, []sdk.Content{&sdk.TextContent{Text: fmt.Sprintf(text, "[image, attached as block 1]")}, image}, blocks(code), code)
	}
	assert.Equal(t, []sdk.Content{&sdk.AudioContent{Data: []byte("x"), MIMEType: "audio/wav"}, &sdk.ResourceLink{URI: "note:1", Name: "one"}},
		blocks(`[{type: "audio", mimeType: "audio/wav", data: "eA=="}, {type: "resource_link", uri: "note:1", name: "one"}]`)[1:])
	assert.Len(t, blocks(`shot.merge("data" => "not Base64")`), 1)
	assert.Len(t, blocks(fmt.Sprintf(`shot.merge("data" => [File.read(%q)].pack("m0"))`, filepath.Join(dir, ".env"))), 1)
}

func TestTheInstructionsFitWithAnyNumberOfServers(t *testing.T) {
	servers := map[string]any{}
	for i := range 300 {
		servers[fmt.Sprint("a-server-with-a-long-name-", i)] = map[string]any{"command": "${UNSET_IN_TEST}"}
	}
	command := gatewayCommand("--servers", writeJSON(t, filepath.Join(t.TempDir(), "servers.json"), map[string]any{"mcpServers": servers}))
	log := new(transcript)
	command.Stderr = log
	session := connect(t, command, "", nil)
	assert.Less(t, len(session.InitializeResult().Instructions), 2000)
	assert.Contains(t, session.InitializeResult().Instructions, "more, which search_tools lists")
	for tool, err := range session.Tools(t.Context(), nil) {
		require.NoError(t, err)
		assert.Less(t, len(tool.Description), 2000)
	}
	assert.Contains(t, callText(t, session, &sdk.CallToolParams{Name: "ruby_guide"}), "json")
	log.await(t, "(?m)^adjutant: with no policy, .*policy init --servers")
}

func TestAServersPromptsArePassedOn(t *testing.T) {
	ownHome(t)
	dir := t.TempDir()
	session := connect(t, gatewayCommand("--servers", mirrorServers(t, "full"), "--functions", dir), "", nil)
	listed, err := session.ListPrompts(t.Context(), nil)
	require.NoError(t, err)
	require.Len(t, listed.Prompts, 1)
	prompt, err := session.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: "mirror.greet", Arguments: map[string]string{"who": "Ann"}})
	require.NoError(t, err)
	assert.Equal(t, &sdk.TextContent{Text: "Hello, Ann"}, prompt.Messages[0].Content)

	callText(t, session, &sdk.CallToolParams{Name: "save_function", Arguments: map[string]any{"name": "one", "description": "", "code": "def one = 1"}})
	saved, err := os.ReadFile(filepath.Join(dir, "one.json"))
	require.NoError(t, err)
	assert.Contains(t, string(saved), "mirror/prompt:greet", "the conversation has the prompt's label")
}

func TestAServersQuestionReachesThePersonUnderItsName(t *testing.T) {
	for _, server := range protocols {
		for _, client := range protocols {
			a := goAgent(t, client, "--servers", mirrorServers(t, "full", server), "--on-ask", "allow")
			r := a.ruby(`Mirror.survey`, "blue")
			assert.Equal(t, []string{"The MCP server \"mirror\" asks this, and your answer goes to it:\n> Which?\n> Say."}, r.Asks)
			assert.Equal(t, `=> {"action" => "accept", "content" => {"allow" => "blue"}}`, r.Text)
			assert.Equal(t, `=> {"action" => "decline"}`, a.ruby(`Mirror.survey`, "no").Text)
		}
	}
}

func TestSavedFunctionsOutlastAConversationWithItsLabels(t *testing.T) {
	ownHome(t)
	flags := []string{"--servers", mirrorServers(t)}
	writer := goAgent(t, "", flags...)
	save := func(name, code string) reply {
		return writer(toolCall{"save_function", map[string]any{"name": name, "description": "Doubles a price.", "code": code}, nil})
	}
	require.False(t, save("echo", "def echo(n) = Mirror.reflect(n:)['n']").Failed)
	writer.ruby(`Mirror.reflect(a: 1)`, "once")
	require.False(t, save("twice", "def twice(n)\n  2 * Saved.echo(n)\nend # of twice").Failed)
	for name, code := range map[string]string{"a": "def a = 1\nputs 2", "b": "def File.b = 1", "c": "def other = 1", "../d": "def d = 1", "name": "def name = 1", "e": "def e"} {
		assert.True(t, save(name, code).Failed, code)
	}

	a := goAgent(t, "", flags...)
	assert.Contains(t, a(toolCall{"assess_ruby", map[string]any{"code": "Saved.echo(1)"}, nil}).Text, "Mirror.reflect")
	assert.NotContains(t, a.ruby(`Saved.echo(2)`).Asks[0], "turn1.rb")
	r := a.ruby(`Saved.twice(2)`, "once")
	assert.Equal(t, "=> 4", r.Text)
	a(toolCall{Tool: "reset"})
	assert.Equal(t, "=> 6", a.ruby(`Saved.twice(3)`, "once").Text)

	reader := goAgent(t, "", append(flags, "--json")...)
	assert.NotContains(t, reader.ruby(`1`).Text, "mirror/reflect")
	assert.Contains(t, reader(toolCall{"search_tools", map[string]any{"query": "double prices"}, nil}).Text, "Saved.twice(n)\n  # Doubles a price.")
	assert.Contains(t, reader.ruby(`1`).Text, "mirror/reflect", "reading it passes on its labels")
	caller := goAgent(t, "", append(flags, "--json")...)
	assert.Contains(t, caller.ruby(`Saved.respond_to?(:twice)`).Text, "mirror/reflect", "and so does naming it")

	require.False(t, save("twice", "").Failed)
	assert.True(t, goAgent(t, "", flags...).ruby(`Saved.twice(1)`).Failed)
}

func TestTheFirstFormatOfSavedFunctionsOpens(t *testing.T) {
	r := goAgent(t, "", "--json", "--functions", "../../testdata/formats/functions-1").ruby(`Saved.twice(21)`)
	assert.Regexp(t, `"value":42.*mail/get_message`, r.Text)
}

func TestTheTimeSpentOnAServersQuestionIsNotCharged(t *testing.T) {
	const pause = time.Second
	session := connect(t, gatewayCommand("--servers", mirrorServers(t, "full"), "--on-ask", "allow", "--json"), "", &sdk.ClientOptions{
		ElicitationHandler: func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			time.Sleep(pause)
			return &sdk.ElicitResult{Action: "decline"}, nil
		},
	})
	began := time.Now()
	var report struct{ Usage struct{ Seconds float64 } }
	require.NoError(t, json.Unmarshal([]byte(callText(t, session, rubyCall(`Thread.new { Mirror.survey }.value`))), &report))
	assert.Less(t, report.Usage.Seconds, (time.Since(began) - pause).Seconds())
}
