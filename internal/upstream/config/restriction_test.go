package config

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const twoServers = `"mcpServers": {"my.git": {"command": "git-mcp", "args": ["-v"]}, "web": {"url": "https://API.example.com/mcp"}}`

// offered lists which of some tools a file's servers would give to scripts.
func offered(servers []Server) (tools []string) {
	for _, s := range servers {
		for _, tool := range []string{"get", "rm.all"} {
			if s.Err == nil && s.Offers(tool) {
				tools = append(tools, s.Name+"/"+tool)
			}
		}
	}
	return tools
}

func TestRestrictionsOutsideAnEntry(t *testing.T) {
	git, web := []string{"my.git/get", "my.git/rm.all"}, []string{"web/get", "web/rm.all"}
	for setting, want := range map[string][]string{
		`"permissions": {"deny": ["mcp__web", "Bash(rm *)", "mcp__we"]}`:               git,
		`"permissions": {"deny": ["mcp__my_git__*"]}`:                                  web,
		`"permissions": {"deny": ["mcp__web__rm_all", "mcp__my_git__g*"]}`:             {"my.git/rm.all", "web/get"},
		`"permissions": {"deny": ["mcp__*__rm*"]}`:                                     {"my.git/get", "web/get"},
		`"permissions": {"deny": ["mcp__*"]}`:                                          nil,
		`"disabledMcpjsonServers": ["web"]`:                                            git,
		`"deniedMcpServers": [{"serverName": "web"}, {"serverCommand": ["git-mcp"]}]`:  git,
		`"deniedMcpServers": [{"serverCommand": ["git-mcp", "-v"]}]`:                   web,
		`"deniedMcpServers": [{"serverUrl": "*://*.example.com/*"}]`:                   git,
		`"deniedMcpServers": [{"serverUrl": "https://api.example.com"}]`:               git,
		`"allowedMcpServers": []`:                                                      nil,
		`"allowedMcpServers": [{"serverName": "web"}]`:                                 web,
		`"allowedMcpServers": [{"serverName": "web"}, {"serverUrl": "https://b.c/*"}]`: nil,
	} {
		servers, err := parse([]byte("{"+twoServers+", "+setting+"}"), "servers.json")
		require.NoError(t, err, setting)
		assert.Equal(t, want, offered(servers), setting)

		for _, settings := range []string{"home/.claude/settings.json", "project/.claude/settings.json", "project/.claude/settings.local.json"} {
			dir := t.TempDir()
			t.Setenv("HOME", filepath.Join(dir, "home"))
			t.Setenv("USERPROFILE", filepath.Join(dir, "home"))
			write(t, filepath.Join(dir, settings), "\ufeff{"+setting+"}\r\n")
			servers, err = Load(write(t, filepath.Join(dir, "project/.mcp.json"), "{"+twoServers+"}"))
			require.NoError(t, err, setting)
			assert.Equal(t, want, offered(servers), "%s in %s", setting, settings)
		}
	}
}

func TestARestrictionThatIsNotAppliedIsReported(t *testing.T) {
	servers, err := parse([]byte("{"+twoServers+`, "permissions": {"ask": ["mcp__web__get"]}}`), "servers.json")
	require.NoError(t, err)
	assert.Empty(t, servers[0].Notes)
	assert.Equal(t, []string{`"mcp__web__get" under "ask" has no effect here: write an action rule in the policy`}, servers[1].Notes)

	_, err = parse([]byte("{"+twoServers+`, "deniedMcpServers": "web"}`), "servers.json")
	assert.EqualError(t, err, `write a list for "deniedMcpServers"`)

	dir := t.TempDir()
	write(t, filepath.Join(dir, ".claude/settings.json"), "{")
	_, err = Load(write(t, filepath.Join(dir, ".mcp.json"), "{"+twoServers+"}"))
	assert.ErrorContains(t, err, "settings.json may restrict its servers, and cannot be read: it is not valid JSON")
}
