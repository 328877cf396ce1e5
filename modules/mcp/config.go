package mcp

import (
	"time"

	"github.com/adjutant/adjutant/internal/upstream/config"
)

// Config says how to reach one server: by Command on stdio, or at URL.
type Config struct {
	// Name is the server's in a policy. It holds no / or *.
	Name string

	Command string
	Args    []string
	// Env is added to the few variables that a child inherits, such as PATH.
	Env map[string]string
	// Dir is where the command starts. Empty is the host's working directory.
	Dir string

	URL     string
	Headers map[string]string
	// SSE says that the server has only the older HTTP+SSE transport. Otherwise that is
	// tried after streamable HTTP.
	SSE bool

	// These are for adjutant mcp login. With no ClientID it registers a client, with no
	// Scopes it asks for those that the server names, and with no port it takes a free one.
	ClientID, ClientSecret string
	Scopes                 []string
	CallbackPort           int

	// EnabledTools, unless it is nil, lists the only tools that scripts get, and
	// DisabledTools those that they do not. A name may hold the wildcard *.
	EnabledTools, DisabledTools []string
	// StartTimeout and CallTimeout, unless zero, take the place of those in [Options].
	StartTimeout, CallTimeout time.Duration

	// EnvFile is the file from which [LoadConfig] read some of Env, if there was one.
	// Protect it as you do the servers' file.
	EnvFile string
	// Notes are about the keys that LoadConfig ignored, and Err is why it could not use
	// the entry. [Start] logs both. A server with an Err raises it when it is called.
	Notes []string
	Err   error
}

// LoadConfig reads the servers from the settings of an MCP client, such as Claude Desktop,
// Claude Code, Cursor, VS Code or Codex, and returns them in the order of their names.
// The file may hold credentials, so protect it with ifc.Policy.WithProtected.
func LoadConfig(path string) ([]Config, error) {
	servers, err := config.Load(path)
	var configs []Config
	for _, server := range servers {
		configs = append(configs, Config(server))
	}
	return configs, err
}
