package config

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func write(t *testing.T, path, text string) string {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

const (
	claudeFile = "\ufeff{\"mcpServers\": {\r\n" + `
		"web": {"type": "http", "url": "https://example.com/mcp", "headers": {"Authorization": "Bearer ${SHOP_TOKEN}"}, "oauth": {"clientId": "c", "callbackPort": 8080}},
		"off": {"disabled": true}, "// a remark": "text",
		"local": {"command": "x", "args": ["$A", "${UNSET_IN_TEST:-b}"], "cwd": "sub", "autoApprove": [], "disabledTools": ["rm"], "timeout": 60000, "colour": 1}}}`
	codeFile = `{ // VS Code
		"inputs": [{"id": "api-key", "password": true}, {"id": "region", "default": "eu"}],
		"servers": {"io.github.a/b": {"type": "stdio", "command": "x", "args": ["${workspaceFolder}${/}a", 80, "${input:region}"], "envFile": ".env",
			"env": {"KEY": "${input:api-key}", "N": 1, "GONE": null}, "sandboxEnabled": false, "sandbox": {}, "dev": {}},
		"old": {"type": "sse", "url": "http://localhost/sse"}, /* last */ }} // end`
	codexFile = `model = "m"
		[mcp_servers.a]
		command = "x"
		args = ["${HOME}"]
		env_vars = ["SHOP_TOKEN"]
		enabled_tools = []
		startup_timeout_sec = 1.5
		[mcp_servers.a.tools.rm]
		enabled = false
		[mcp_servers.b]
		url = "https://example.com"
		bearer_token_env_var = "SHOP_TOKEN"
		env_http_headers = {X-Key = "SHOP_TOKEN"}
		[mcp_servers.c]
		enabled = false`
)

func TestClientsOwnFiles(t *testing.T) {
	t.Setenv("SHOP_TOKEN", "abc")
	t.Setenv("ADJUTANT_INPUT_API_KEY", "k")
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("HOME", t.TempDir())
	env := write(t, filepath.Join(dir, ".env"), "\ufeff# note\r\nexport A=\"b c\"\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`{"mcp": {"servers": {"a": {"command": "x"}}}}`)
	require.NoError(t, err)
	for name, c := range map[string]struct {
		text string
		want []Server
	}{
		"servers.json": {claudeFile, []Server{
			{Name: "local", Command: "x", Args: []string{"$A", "b"}, Dir: filepath.Join(dir, "sub"), DisabledTools: []string{"rm"}, CallTimeout: time.Minute, Notes: []string{`"colour" has no effect here`}},
			{Name: "web", URL: "https://example.com/mcp", Headers: map[string]string{"Authorization": "Bearer abc"}, ClientID: "c", CallbackPort: 8080},
		}},
		".vscode/mcp.json": {codeFile, []Server{
			{Name: "io.github.a-b", Command: "x", Args: []string{filepath.Join(dir, "a"), "80", "eu"}, Dir: dir, EnvFile: env, Env: map[string]string{"A": "b c", "KEY": "k", "N": "1"}},
			{Name: "old", URL: "http://localhost/sse", SSE: true},
		}},
		"config.toml": {codexFile, []Server{
			{Name: "a", Command: "x", Args: []string{"${HOME}"}, Env: map[string]string{"SHOP_TOKEN": "abc"}, EnabledTools: []string{}, DisabledTools: []string{"rm"}, StartTimeout: 1500 * time.Millisecond},
			{Name: "b", URL: "https://example.com", Headers: map[string]string{"Authorization": "Bearer abc", "X-Key": "abc"}},
		}},
		".claude.json": {`{"mcpServers": {"a": {"command": "x"}, "off": {"command": "x"}, "self": {"command": "adjutant", "args": ["mcp", "--servers", ".claude.json"]}},
			"projects": {"/other": {"mcpServers": {"c": {}}}, ` + strconv.Quote(filepath.ToSlash(dir)) + `: {"mcpServers": {"a": {"command": "y"}}, "disabledMcpServers": ["off"]}}}`,
			[]Server{{Name: "a", Command: "y"}}},
		"a.code-workspace": {`{"settings": {"mcp": {"servers": {"a": {"command": "${SHOP_TOKEN:-${UNSET_IN_TEST}}", "args": ["${UNSET_IN_TEST:-${SHOP_TOKEN}/d}"]}}}}}`,
			[]Server{{Name: "a", Command: "abc", Args: []string{"abc/d"}}}},
		".devcontainer/devcontainer.json": {`{"customizations": {"vscode": {"mcp": {"servers": {"a": {"command": "x"}}}}}}`, []Server{{Name: "a", Command: "x", Dir: dir}}},
		"settings.json":                   {wide, []Server{{Name: "a", Command: "x"}}},
	} {
		servers, err := Load(write(t, filepath.Join(dir, name), c.text))
		require.NoError(t, err, name)
		assert.Equal(t, c.want, servers, name)
	}
}

func TestAnUnusableEntryCostsNoOther(t *testing.T) {
	for entry, want := range map[string]string{
		`{}`:                              `either a "command" or a "url"`,
		`7`:                               "write an object",
		`{"command": "x", "args": "y"}`:   `write a list for "args"`,
		`{"command": "${UNSET_IN_TEST}"}`: "UNSET_IN_TEST is not set",
		`{"command": "${input:a.b}"}`:     "ADJUTANT_INPUT_A_B",
		`{"type": "ws", "url": "ws://x"}`: "only stdio, http and sse",
		`{"command": "x", "sandboxEnabled": true}`: `"sandboxEnabled" restricts it`,
		`{"command": "x", "readOnly": true}`:       `"readOnly" restricts it`,
		`{"command": "x", "allowNetwork": false}`:  `"allowNetwork" restricts it`,
		`{"command": "x", "disabledTools": "rm"}`:  "write a list",
		`{"command": "x", "disabled": "maybe"}`:    "true or false",
		`{"command": "x", "envFile": "none"}`:      "cannot read its envFile",
	} {
		servers, err := parse([]byte(`{"mcpServers": {"a": `+entry+`, "b": {"command": "x"}}}`), "servers.json")
		require.NoError(t, err, entry)
		assert.ErrorContains(t, servers[0].Err, want, entry)
		assert.NoError(t, servers[1].Err)
	}
}

func TestAnUnusableFile(t *testing.T) {
	for text, want := range map[string]string{`{}`: `no "mcpServers"`, "\n": `no "mcpServers"`, "{\n\"mcpServers\": {}\n\"a\"}": "not valid JSON: line 3"} {
		_, err := parse([]byte(text), "servers.json")
		assert.ErrorContains(t, err, want, text)
	}
	_, err := parse([]byte(`{"KEY": "tok\q-12345"}`), "servers.json")
	assert.EqualError(t, err, "it is not valid JSON: line 1, column 9: text must be in double quotes, with each backslash doubled")
	_, err = parse([]byte("\n[a"), "config.toml")
	assert.ErrorContains(t, err, "not valid TOML: line 2")
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{claudeFile[3:], codeFile, codexFile} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"servers.json", "config.toml"} {
			servers, _ := parse([]byte(text), name)
			for _, s := range servers {
				assert.NoError(t, s.Validate())
				new(Secrets).Add(s.Credentials()...)
			}
		}
	})
}

func TestWhatIsACredential(t *testing.T) {
	const random, id = "q7Zr2mXw9Lk4Tb8Vn3Hs6Pd1", "3f2b8c1e-9a47-4d06-b5e3-7c1d2a9f8e64"
	env := func(name, value string) Server { return Server{Env: map[string]string{name: value}} }
	args := func(list ...string) Server { return Server{Args: list} }
	for _, c := range []struct {
		server Server
		text   string
		secret bool
	}{
		{args("postgresql://postgres:postgres@localhost/app"), "url: postgresql://postgres:postgres@localhost/app", false},
		{args("postgresql://app:sunshine@db/app"), "sunshine", false},
		{args("postgresql://app:sunshine@db/app"), "postgresql://app:sunshine@db/other", true},
		{args("--dsn=postgresql://app:s3cr%40t-pw@db/app"), "s3cr@t-pw", true},
		{env("DB_PASSWORD", "password"), "password", false},
		{env("DB_PASSWORD", "hunter2-again"), "hunter2-again", true},
		{env("MODEL", "claude-sonnet-4-5-20250929"), "claude-sonnet-4-5-20250929", false},
		{env("LLM", "Meta-Llama-3.1-70B-Instruct"), "Meta-Llama-3.1-70B-Instruct", false},
		{env("MAX_TOKENS", "10000000"), "10000000", false},
		{env("AUTH_TYPE", "client_credentials"), "client_credentials", false},
		{env("ACCOUNT_ID", random), random, false},
		{env("GOOGLE_APPLICATION_CREDENTIALS", "/home/me/key.json"), "/home/me/key.json", false},
		{env("TOKEN_URL", "https://example.com/oauth/token"), "https://example.com/oauth/token", false},
		{env("AWS_SECRET_ACCESS_KEY", "/"+random+"+x"), `"\/` + random + `+x"`, true},
		{env("API_KEY", id), id, true},
		{env("ANYTHING", random), random, true},
		{env("HEADERS", `{"Authorization": "Bearer tok-12345"}`), "tok-12345", true},
		{env("CONNECTION", "Server=db;Password=s3cret-pw;"), "s3cret-pw", true},
		{env("SLACK_WEBHOOK_URL", "https://example.com/services/"+random), random, true},
		{args("-y", "@scope/server@2026.8.31", random), random + " @scope/server@2026.8.31", false},
		{args("--api-key", "tok-12345"), "tok-12345", true},
		{args("--header", "Authorization: Bearer tok-12345"), "tok-12345", true},
		{args("-e", "GITHUB_TOKEN=tok-12345"), "tok-12345", true},
		{args("sk_test_abcdefghijklmn"), "sk_test_abcdefghijklmn", true},
		{Server{URL: "https://example.com/s/" + random + "/mcp"}, random, true},
		{Server{URL: "https://example.com/?apiKey=tok-12345"}, "tok-12345", true},
		{Server{Headers: map[string]string{"Authorization": "Basic bWU6czNjcmV0LXB3"}}, "s3cret-pw", true},
	} {
		var secrets Secrets
		secrets.Add(c.server.Credentials()...)
		assert.Equal(t, c.secret, secrets.In(c.text), "%+v", c)
	}
	var secrets Secrets
	secrets.Add("tok-12345")
	assert.True(t, secrets.InJSON([]byte(`{"a":"tok\u002d12345"}`)))
}
