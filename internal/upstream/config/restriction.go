package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/lazy"
)

// restrictions are what Claude Code's settings say of servers from outside their entries.
type restrictions struct {
	switchedOff []any
	// denied and allowed hold objects that name a server, a command or a URL. Unless
	// allowed is nil, it lists the only servers that may run.
	denied, allowed []any
	// deny and ask hold rules such as mcp__server__tool.
	deny, ask []any
}

// settingsFiles lists the files in which Claude Code keeps its rules about this file's servers.
func (f *file) settingsFiles() []string {
	if name := filepath.Base(f.path); name != ".mcp.json" && name != ".claude.json" {
		return nil
	}
	names := []string{filepath.Join(f.workspace, ".claude", "settings.json"), filepath.Join(f.workspace, ".claude", "settings.local.json")}
	if home, err := os.UserHomeDir(); err == nil {
		names = append(names, filepath.Join(home, ".claude", "settings.json"))
	}
	return names
}

func (f *file) restrictions() (*restrictions, error) {
	r := new(restrictions)
	if err := r.add(f.root); err != nil {
		return nil, err
	}
	for _, name := range f.settingsFiles() {
		if err := r.addFile(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s may restrict its servers, and cannot be read: %w", name, err)
		}
	}
	return r, nil
}

func (r *restrictions) addFile(name string) error {
	text, err := readText(name)
	if err != nil {
		return err
	}
	settings, err := decodeJSON(text)
	if err != nil {
		return err
	}
	return r.add(settings)
}

func (r *restrictions) add(settings table) error {
	permissions := asTable(settings.get("permissions"))
	for _, l := range []struct {
		from table
		key  string
		to   *[]any
	}{
		{settings, "disabledMcpjsonServers", &r.switchedOff},
		{settings, "deniedMcpServers", &r.denied},
		{settings, "allowedMcpServers", &r.allowed},
		{permissions, "deny", &r.deny},
		{permissions, "ask", &r.ask},
	} {
		switch value := l.from.get(l.key).(type) {
		case nil:
		case []any:
			*l.to = append(value, *l.to...) // an empty list stays apart from none
		default:
			return fmt.Errorf("write a list for %q", l.key)
		}
	}
	return nil
}

// apply holds back the server that its file calls name.
func (r *restrictions) apply(name string, s *Server) {
	switch {
	case s.Err != nil:
	case slices.ContainsFunc(r.denied, func(item any) bool { return identifies(item, name, s) }):
		s.Err = errors.New(`it is listed under "deniedMcpServers"`)
	case r.allowed != nil && !r.allows(name, s):
		s.Err = errors.New(`it is not listed under "allowedMcpServers"`)
	}
	for _, rule := range r.deny {
		if tool, ok := toolOfRule(fmt.Sprint(rule), name); ok {
			// A rule writes the dots of a tool's name as underscores.
			s.DisabledTools = append(s.DisabledTools, strings.ReplaceAll(tool, "_", "[_.]"))
		}
	}
	for _, rule := range r.ask {
		if _, ok := toolOfRule(fmt.Sprint(rule), name); ok {
			s.Notes = append(s.Notes, fmt.Sprintf(`%q under "ask" has no effect here: write an action rule in the policy`, rule))
		}
	}
}

// allows lets a name count only if no item names a server of the same kind more exactly.
func (r *restrictions) allows(name string, s *Server) bool {
	exact := "serverCommand"
	if s.URL != "" {
		exact = "serverUrl"
	}
	items := slices.DeleteFunc(slices.Clone(r.allowed), func(item any) bool { return asTable(item).get(exact) == nil })
	if len(items) == 0 {
		items = r.allowed
	}
	return slices.ContainsFunc(items, func(item any) bool { return identifies(item, name, s) })
}

// identifies reports whether an item of the allowed or denied servers means s.
func identifies(item any, name string, s *Server) bool {
	t := asTable(item)
	if words, ok := t.get("serverCommand").([]any); ok {
		return slices.EqualFunc(words, append([]string{s.Command}, s.Args...), func(a any, b string) bool { return a == b })
	}
	if pattern, ok := t.get("serverUrl").(string); ok {
		// A pattern with no path covers every path.
		pattern, url := strings.ToLower(pattern), strings.ToLower(s.URL)
		return url != "" && (matchesStars(pattern, url) || matchesStars(pattern, url+"/") || strings.Count(pattern, "/") == 2 && matchesStars(pattern+"/*", url))
	}
	return item == name || t.get("serverName") == name
}

var notInRule = lazy.Regexp(`[^\w-]`)

// toolOfRule returns the pattern of a server's tools that a permission rule covers.
func toolOfRule(rule, server string) (tool string, ok bool) {
	rule, _, _ = strings.Cut(rule, "(") // a condition on the arguments cannot be applied
	rest, ok := strings.CutPrefix(rule, "mcp__")
	if !ok {
		return "*", rule == "*"
	}
	for _, name := range []string{server, notInRule().ReplaceAllString(server, "_")} {
		if tool, ok := strings.CutPrefix(rest, name+"__"); ok {
			return tool, true
		}
		if matchesStars(rest, name) {
			return "*", true
		}
		if servers, tool, ok := strings.Cut(rest, "__"); ok && matchesStars(servers, name) {
			return tool, true
		}
	}
	return "", false
}

// matchesStars reports whether text fits a pattern in which * stands for any text.
func matchesStars(pattern, text string) bool {
	matched, _ := regexp.MatchString("^"+strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")+"$", text) // one that is not UTF-8 fits nothing
	return matched
}
