// Package config reads the files in which MCP clients list their servers, and finds
// the credentials in them.
package config

import (
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Server says how to reach one server. It has the same fields as mcp.Config, where
// they are described, so that each converts to the other.
type Server struct {
	Name string

	Command string
	Args    []string
	Env     map[string]string
	Dir     string

	URL     string
	Headers map[string]string
	SSE     bool

	ClientID, ClientSecret string
	Scopes                 []string
	CallbackPort           int

	EnabledTools, DisabledTools []string
	StartTimeout, CallTimeout   time.Duration

	EnvFile string
	Notes   []string
	Err     error
}

// Validate returns what is wrong with the server's name or address, if anything is.
func (s Server) Validate() error {
	switch {
	case s.Name == "" || strings.ContainsFunc(s.Name, forbiddenInName):
		return errors.New("its name is empty or holds /, * or a control character: rename it")
	case s.Err != nil:
		return nil // it is never started
	case (s.Command == "") == (s.URL == ""):
		return errors.New(`give it either a "command" or a "url"`)
	case s.StartTimeout < 0 || s.CallTimeout < 0:
		return errors.New("its timeout is negative")
	case s.URL == "":
		return nil
	}
	if u, err := url.Parse(s.URL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return errors.New(`its "url" must start with http:// or https:// and name a host`)
	}
	return nil
}

// forbiddenInName reports whether a policy's "server/tool" patterns would misread r.
func forbiddenInName(r rune) bool { return r == '/' || r == '*' || unicode.IsControl(r) }

// Offers reports whether scripts may use the tool of this name.
func (s Server) Offers(tool string) bool {
	matches := func(pattern string) bool {
		matched, _ := path.Match(pattern, tool) // a malformed pattern is only a name
		return matched || pattern == tool || pattern == "*"
	}
	return (s.EnabledTools == nil || slices.ContainsFunc(s.EnabledTools, matches)) && !slices.ContainsFunc(s.DisabledTools, matches)
}
