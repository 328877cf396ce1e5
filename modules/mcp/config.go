package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// maxConfigBytes leaves room for a client's whole settings file.
const maxConfigBytes = 8 << 20

// Config says how to reach one server: by Command on stdio, or at URL over
// streamable HTTP.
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
}

func (c Config) validate() error {
	switch {
	case c.Name == "" || strings.ContainsAny(c.Name, "/*") || strings.ContainsFunc(c.Name, unicode.IsControl):
		return errors.New("its name is empty or holds /, * or a control character: rename it")
	case (c.Command == "") == (c.URL == ""):
		return errors.New(`give it either a "command" or a "url"`)
	case c.URL == "":
		return nil
	}
	if u, err := url.Parse(c.URL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return errors.New(`its "url" must start with http:// or https:// and name a host`)
	}
	return nil
}

// LoadConfig reads the usual {"mcpServers": {…}} file, and gives its servers by
// name. ${NAME} and ${NAME:-default} stand for the host's variables. The file may
// hold credentials, so protect it with ifc.Policy.WithProtected.
func LoadConfig(path string) ([]Config, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the servers: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxConfigBytes+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read the servers: %w", err)
	}
	configs, err := parseConfig(data, filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return configs, nil
}

// configEntry ignores unknown keys, since every client adds some of its own.
type configEntry struct {
	Type, Command, Cwd, URL string
	Args                    []string
	Env, Headers            map[string]string
	Disabled                bool
}

func parseConfig(data []byte, dir string) ([]Config, error) {
	switch {
	case len(data) > maxConfigBytes:
		return nil, fmt.Errorf("the file is larger than %d MiB: keep only the servers in it", maxConfigBytes>>20)
	case bytes.HasPrefix(data, []byte("\xff\xfe")), bytes.HasPrefix(data, []byte("\xfe\xff")):
		return nil, errors.New("the file is UTF-16: save it as UTF-8")
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var file struct{ MCPServers, Servers map[string]configEntry }
	if err := json.Unmarshal(data, &file); err != nil && len(bytes.TrimSpace(data)) > 0 {
		return nil, explainJSON(data, err)
	}
	entries := file.MCPServers
	if entries == nil {
		entries = file.Servers
	}
	if entries == nil {
		return nil, errors.New(`there is no "mcpServers" object: write {"mcpServers": {"NAME": {"command": "…"}}}`)
	}
	var configs []Config
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if entries[name].Disabled {
			continue
		}
		config, err := entries[name].config(name, dir)
		if err != nil {
			return nil, fmt.Errorf("server %q: %w", name, err)
		}
		configs = append(configs, config)
	}
	return configs, nil
}

func explainJSON(data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not valid JSON, which has no comments, fences or trailing commas: %w", line(e.Offset), err)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		want := cmp.Or(map[string]string{"string": "text in quotes", "slice": "a list", "bool": "true or false"}[e.Type.Kind().String()], "an object")
		return fmt.Errorf("line %d: write %s in place of this %s", line(e.Offset), want, e.Value)
	}
	return err
}

func (e configEntry) config(name, dir string) (Config, error) {
	if strings.EqualFold(e.Type, "sse") {
		return Config{}, errors.New(`the "sse" transport is not supported: give its streamable HTTP address, with "type": "http"`)
	}
	var fault error
	expand := func(text string) string {
		text, err := expandVariables(text)
		fault = cmp.Or(fault, err)
		return text
	}
	c := Config{Name: name, Command: expand(e.Command), Dir: expand(e.Cwd), URL: expand(e.URL), Args: e.Args, Env: e.Env, Headers: e.Headers}
	for i, arg := range c.Args {
		c.Args[i] = expand(arg)
	}
	for _, table := range []map[string]string{c.Env, c.Headers} {
		for _, key := range slices.Sorted(maps.Keys(table)) {
			table[key] = expand(table[key])
		}
	}
	if c.Dir != "" && !filepath.IsAbs(c.Dir) {
		c.Dir = filepath.Join(dir, c.Dir)
	}
	return c, cmp.Or(fault, c.validate())
}

// expandVariables leaves a bare $NAME alone, since passwords and shell commands hold those.
func expandVariables(text string) (string, error) {
	var out strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "${")
		reference, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			return out.String() + text, nil
		}
		name, fallback, hasFallback := strings.Cut(strings.TrimPrefix(reference, "env:"), ":-")
		value, set := os.LookupEnv(name)
		if !set && !hasFallback {
			return "", fmt.Errorf("the variable %s is not set: set it, or write ${%[1]s:-default}", name)
		}
		out.WriteString(before + cmp.Or(value, fallback))
		text = after
	}
}
