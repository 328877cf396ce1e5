package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxFileBytes leaves room for a client's whole settings file.
	maxFileBytes = 8 << 20
	// maxNesting is far past any settings file, and well inside Go's stack.
	maxNesting = 10_000
)

// Load reads a client's settings, and returns its servers in the order of their names.
// An entry that cannot be used is returned with its Err set.
func Load(path string) ([]Server, error) {
	text, err := readText(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the servers: %w", err)
	}
	servers, err := parse(text, path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return servers, nil
}

func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
	if len(text) > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB: keep only the servers in it", path, maxFileBytes>>20)
	}
	return text, err
}

// A table is an object of a settings file.
type table map[string]any

// spelling makes disabledTools, disabled_tools and Disabled-Tools one key.
func spelling(key string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(key))
}

// get returns the value of a key, however it is spelt.
func (t table) get(key string) any {
	for _, have := range slices.Sorted(maps.Keys(t)) {
		if spelling(have) == spelling(key) {
			return t[have]
		}
	}
	return nil
}

func asTable(value any) table {
	t, _ := value.(map[string]any)
	return t
}

// A file is what the entries of one settings file share.
type file struct {
	path string
	root table
	// workspace is the folder of the project that the file is for, and base is where
	// its relative paths start.
	workspace, base string
	// literal says that the file's client expands no variables.
	literal bool
}

func parse(text []byte, path string) (servers []Server, err error) {
	f := &file{literal: strings.EqualFold(filepath.Ext(path), ".toml")}
	if f.path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	f.locate()
	if f.literal {
		f.root, err = decodeTOML(text)
	} else {
		f.root, err = decodeJSON(text)
	}
	if err != nil {
		return nil, err
	}
	entries, err := f.entries()
	if err != nil {
		return nil, err
	}
	held, err := f.restrictions()
	if err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		s, enabled := f.server(name, entries[name])
		if !enabled || slices.Contains(held.switchedOff, any(name)) {
			continue
		}
		// VS Code's gallery gives names such as io.github.owner/server.
		for s.Name = policyName(name); s.Name == "" || taken[s.Name] || s.Name != name && entries[s.Name] != nil; {
			s.Name += "_"
		}
		taken[s.Name] = true
		if err := s.Validate(); err != nil {
			s.Err = err
		}
		held.apply(name, &s)
		servers = append(servers, s)
	}
	return servers, nil
}

func policyName(name string) string {
	return strings.Map(func(r rune) rune {
		if forbiddenInName(r) {
			return '-'
		}
		return r
	}, name)
}

// locate works out the project from where the file is kept.
func (f *file) locate() {
	f.base = filepath.Dir(f.path)
	f.workspace, _ = os.Getwd() // without one, paths stay relative
	home, _ := os.UserHomeDir()
	switch parent := filepath.Dir(f.base); {
	case slices.Contains([]string{".vscode", ".cursor", ".codex", ".devcontainer"}, filepath.Base(f.base)) && parent != home:
		f.workspace, f.base = parent, parent
	case filepath.Base(f.path) == ".mcp.json", filepath.Ext(f.path) == ".code-workspace":
		f.workspace = f.base
	}
}

func decodeJSON(text []byte) (root table, err error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, nil
	}
	if nesting(text) > maxNesting {
		return nil, errors.New("it is nested too deeply")
	}
	// A line comment must end in a newline.
	if text, err = hujson.Standardize(append(text, '\n')); err != nil {
		complaint, _, quotesText := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), "invalid literal")
		if quotesText { // which may be a credential
			complaint += "text must be in double quotes, with each backslash doubled"
		}
		return nil, fmt.Errorf("it is not valid JSON: %s", complaint)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	err = decoder.Decode(&value)
	return asTable(value), err
}

// nesting returns a bound on how deeply a parser could descend into text.
func nesting(text []byte) (deepest int) {
	depth := 0
	for _, b := range text {
		switch b {
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			depth = max(depth-1, 0)
		}
	}
	return deepest
}

func decodeTOML(text []byte) (table, error) {
	var root map[string]any
	err := toml.Unmarshal(text, &root)
	if e, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := e.Position()
		err = fmt.Errorf("it is not valid TOML: line %d: %w", line, e)
	}
	return root, err
}

// section returns the "mcp" object of an editor's settings, workspace or development container.
func (f *file) section() table {
	for _, holder := range []table{f.root, asTable(f.root.get("settings")), asTable(asTable(f.root.get("customizations")).get("vscode"))} {
		if section := asTable(holder.get("mcp")); section != nil {
			return section
		}
	}
	return nil
}

// entries returns the file's servers by name, less those that it switches off.
func (f *file) entries() (table, error) {
	section := f.section()
	project := asTable(asTable(f.root.get("projects"))[filepath.ToSlash(f.workspace)]) // in ~/.claude.json
	entries, found := table{}, false
	for _, listed := range []any{section.get("servers"), f.root["mcp.servers"], f.root.get("servers"), f.root.get("mcpServers"), project.get("mcpServers")} {
		maps.Copy(entries, asTable(listed))
		found = found || asTable(listed) != nil
	}
	if !found {
		return nil, errors.New(`there is no "mcpServers" object: write {"mcpServers": {"NAME": {"command": "…"}}}`)
	}
	for _, list := range []any{f.root.get("disabledMcpServers"), project.get("disabledMcpServers"), section.get("excluded")} {
		names, _ := list.([]any)
		for _, name := range names {
			delete(entries, fmt.Sprint(name))
		}
	}
	if allowed, ok := section.get("allowed").([]any); ok {
		maps.DeleteFunc(entries, func(name string, _ any) bool { return !slices.Contains(allowed, any(name)) })
	}
	return entries, nil
}
