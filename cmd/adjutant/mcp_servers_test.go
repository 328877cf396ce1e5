package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// referenceServers writes a folder of notes, and the file that names the three
// reference servers and this package's own.
func referenceServers(t *testing.T) (dir, servers string) {
	dir = t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "notes"), 0o700))
	for name, content := range map[string]string{
		"a.txt": "apples", "b.txt": "bread", "c.txt": "cheese", "id.json": `{"id": 9007199254740993}`, ".env": "TOKEN=swordfish",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, "notes", name), []byte(content), 0o600))
	}
	entry := func(name string) string {
		return nodeFile(t, "node_modules/@modelcontextprotocol/server-"+name+"/dist/index.js")
	}
	return dir, writeJSON(t, filepath.Join(dir, "servers.json"), map[string]any{"mcpServers": map[string]any{
		"filesystem": map[string]any{"command": "node", "args": []string{entry("filesystem"), filepath.Join(dir, "notes")}},
		"memory": map[string]any{
			"command": "node", "args": []string{entry("memory")}, "env": map[string]string{"MEMORY_FILE_PATH": filepath.Join(dir, "memory.jsonl")},
		},
		"everything": map[string]any{
			"command": "node", "args": []string{"--require", nodeFile(t, "pid.cjs"), entry("everything"), "stdio"},
			"env": map[string]string{"PID_FILE": filepath.Join(dir, "pid"), "API_KEY": "open-sesame"},
		},
		"mirror": map[string]any{"command": "mirror-server"},
	}})
}

func TestGatewayWithTheReferenceServers(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts Node.js many times")
	}
	dir, servers := referenceServers(t)
	policy := filepath.Join(dir, "policy.json")
	output, err := exec.Command("adjutant", "policy", "init", "--servers", servers, policy).CombinedOutput()
	require.NoError(t, err, "%s", output)

	for name, start := range map[string]func(*testing.T, string, ...string) agent{"go": goAgent, "typescript": typeScriptAgent} {
		for _, protocol := range protocols {
			t.Run(name+"/"+protocol, func(t *testing.T) {
				dir, servers := referenceServers(t)
				a := start(t, protocol, "--servers", servers, "--policy", policy)
				assert.Equal(t, protocol, a.ruby("1").Protocol)
				fiveTurnsNeverAsk(t, a)
				twoServersInOneScript(t, a)
				threeAsksInOneRun(t, a, dir)
				largeIntegersStayWhole(t, a)
				aKilledServerLeavesTheOthers(t, a, dir)
				secretsStayIn(t, a, dir)
			})
		}
	}
}

func fiveTurnsNeverAsk(t *testing.T, a agent) {
	asks := 0
	for _, turn := range []string{
		`names = Filesystem.list_directory(path: ".").scan(/\w+\.txt/).sort; found = {}; names`,
		`found[names[0]] = Filesystem.read_text_file(path: names[0])`,
		`found[names[1]] = Filesystem.read_text_file(path: names[1])`,
		`found[names[2]] = Filesystem.read_text_file(path: names[2])`,
		`Memory.create_entities(entities: found.map { |name, text| {name:, entityType: "note", observations: [text]} })`,
	} {
		r := a.ruby(turn, "once")
		require.False(t, r.Failed, r.Text)
		asks += len(r.Asks)
	}
	assert.Zero(t, asks, "the notes and the graph are the person's own")
}

func twoServersInOneScript(t *testing.T, a agent) {
	r := a(toolCall{"search_tools", map[string]any{"query": "read text file"}, nil})
	assert.Regexp(t, `^Filesystem\.read_text_file\(path: String, \?tail: Numeric, \?head: Numeric\) -> String`, r.Text)
	r = a.ruby(`Memory.read_graph["entities"].each { puts "#{_1["observations"][0]} #{Filesystem.read_text_file(path: _1["name"]).size}" }; nil`)
	assert.Equal(t, "apples 6\nbread 5\ncheese 6", r.Text)
	assert.Empty(t, r.Asks)
}

func threeAsksInOneRun(t *testing.T, a agent, dir string) {
	r := a.ruby(`%w[x y z].each { Filesystem.write_file(path: "#{_1}.out", content: "hello").reverse; puts _1 }`, "once", "once", "no")
	require.Len(t, r.Asks, 3, "looking ahead ends where a result is used")
	assert.Regexp(t, `(?s)Filesystem.write_file.*content: "hello".*path: "y.out"`, r.Asks[1])
	assert.True(t, r.Failed)
	assert.Regexp(t, `(?s)RiskFlowRejectedError.*Output so far:\nx\ny\n.*\(allowed\).*\(allowed\).*\(rejected\)`, r.Text)
	assert.FileExists(t, filepath.Join(dir, "notes/y.out"))
	assert.NoFileExists(t, filepath.Join(dir, "notes/z.out"))
}

// The reference servers round in JavaScript, so the tool that is sent one is Go's.
func largeIntegersStayWhole(t *testing.T, a agent) {
	r := a.ruby(`Mirror.reflect(z: JSON.parse(Filesystem.read_text_file(path: "id.json"))["id"], a: 2**70)`)
	assert.Equal(t, `=> {"z" => 9007199254740993, "a" => 1180591620717411303424}`, r.Text)
}

func secretsStayIn(t *testing.T, a agent, dir string) {
	assert.Contains(t, a.ruby(`Everything.get_env`).Text, "withheld")
	r := a.ruby(`secret = Filesystem.read_text_file(path: ".env")`)
	assert.False(t, r.Failed)
	assert.Contains(t, r.Text, "withheld")
	r = a.ruby(`Memory.create_entities(entities: [{name: "n", entityType: "t", observations: ["key: #{secret}"]}])`, "once")
	assert.True(t, r.Failed)
	assert.Contains(t, r.Text, "no-secret-to-tool")
	assert.Empty(t, r.Asks)
	assert.NotContains(t, r.Text, "swordfish")
	stored, err := os.ReadFile(filepath.Join(dir, "memory.jsonl"))
	require.NoError(t, err)
	assert.NotContains(t, string(stored), "swordfish")
}

func aKilledServerLeavesTheOthers(t *testing.T, a agent, dir string) {
	assert.Positive(t, a.ruby(`Everything.trigger_long_running_operation(duration: 0.8, steps: 2)`).Progress)
	text, err := os.ReadFile(filepath.Join(dir, "pid"))
	require.NoError(t, err)
	pid, err := strconv.Atoi(string(text))
	require.NoError(t, err)
	process, err := os.FindProcess(pid)
	require.NoError(t, err)
	require.NoError(t, process.Kill())
	r := a.ruby(`Everything.echo(message: "there?")`)
	assert.True(t, r.Failed)
	assert.Contains(t, r.Text, `the MCP server "everything" has stopped`)
	assert.Equal(t, `=> "apples"`, a.ruby(`Filesystem.read_text_file(path: "a.txt")`).Text)
}
