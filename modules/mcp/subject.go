package mcp

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/internal/toolcall"
	"github.com/adjutant/adjutant/internal/upstream/config"
)

const (
	// maxPathBytes is Linux's; longer text is not guessed to be a path from its look.
	maxPathBytes = 4096
	// subjectBytes is roughly what judging one subject takes.
	subjectBytes = 512
)

// A mention is a file or host that one of a call's arguments names.
type mention struct {
	ifc.Subject
	argument gate.Argument
	// key is the innermost name that it stood under.
	key string
}

// kindOfKey guesses what an argument names from its own name, and returns 0 for nothing.
func kindOfKey(key string) ifc.Kind {
	parts := data.Words(key)
	if n := len(parts); n > 1 && (parts[n-1] == "name" || parts[n-1] == "names") {
		parts = parts[:n-1]
	}
	if len(parts) == 0 {
		return 0
	}
	switch strings.TrimSuffix(parts[len(parts)-1], "s") {
	case "path", "pathname", "file", "filename", "filepath", "dir", "dirname", "directory", "directorie", "folder", "cwd",
		"source", "src", "destination", "dest", "dst":
		return ifc.File
	case "url", "uri", "host", "hostname", "endpoint":
		return ifc.Host
	}
	return 0
}

func isProseKey(key string) bool {
	return hasWord(key, "content", "contents", "text", "body", "message", "query", "pattern", "patterns", "title", "description", "comment")
}

// searchesBy reports whether a tool takes an argument as a pattern, as search_files_by_name does.
func searchesBy(tool, key string) bool {
	return hasWord(tool, "search", "find") && strings.HasSuffix(strings.Join(data.Words(tool), ""), "by"+strings.Join(data.Words(key), ""))
}

// A subjectFinder gathers one call's subjects.
type subjectFinder struct {
	*tool
	c        *rt.Call
	argument gate.Argument
	found    []mention
	seen     map[mention]bool
}

// mentions returns what the policy says the arguments name, or else what they seem to.
func (t *tool) mentions(c *toolcall.Call) []mention {
	f := subjectFinder{tool: t, c: c.Call, seen: map[mention]bool{}}
	for _, a := range c.Arguments {
		f.argument = gate.Argument{Name: a.Name, Label: a.Label}
		if t.settings.Subjects == nil {
			data.EachString(a.Name, a.Plain, f.guess)
		}
		for _, declared := range t.settings.Subjects {
			if declared.Argument == a.Name {
				data.EachString(a.Name, a.Plain, func(key, text string, _ bool) { f.add(declared.Kind, key, text, true) })
			}
		}
	}
	return f.found
}

func (f *subjectFinder) guess(key, text string, top bool) {
	switch kind := kindOfKey(key); {
	case kind == ifc.File && hasWord(key, "source", "src") && strings.Contains(strings.TrimSpace(text), "\n"):
		if len(text) <= maxPathBytes { // it is source code, unless it leads to a guarded file
			f.add(ifc.File, key, text, false)
		}
	case kind == ifc.File && searchesBy(f.Name, key):
		f.add(kind, key, text, false)
	case kind != 0:
		f.add(kind, key, text, true)
	case top && !isProseKey(key) && len(text) <= maxPathBytes:
		rooted := subject.IsAbsolute(text) || strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../") || strings.HasPrefix(text, "~/")
		f.add(ifc.File, key, text, rooted && !strings.ContainsFunc(text, unicode.IsSpace))
	}
}

// add notes what text names. Unless sure, a file counts only if it has a label.
func (f *subjectFinder) add(kind ifc.Kind, key, text string, sure bool) {
	trimmed := strings.Trim(strings.TrimSpace(text), `"'`)
	address, err := url.Parse(trimmed)
	switch {
	case err == nil && address.Scheme == "file":
		f.addFile(key, cmp.Or(address.Path, address.Opaque), true)
		return
	case err == nil && address.Scheme != "" && address.Hostname() != "":
		f.note(key, ifc.Subject{Kind: ifc.Host, Name: subject.HostOf(address)})
		sure = false // https://x/../../.env is also a relative path
	case kind == ifc.Host:
		if name, ok := subject.ParseHost(trimmed); ok {
			f.note(key, ifc.Subject{Kind: ifc.Host, Name: name})
		} else if f.settings.NeedsGrants {
			f.c.AddLabel(f.argument.Label)
			f.c.Raise(rt.ArgumentError, "%s is not a URL or a host name", key)
		}
		sure = false
	}
	f.addFile(key, text, sure)
	if trimmed != text { // servers forgive spaces and quotes around a path
		f.addFile(key, trimmed, false)
	}
}

// addFile notes each file that the server could take name for: from each of its
// folders, and with .. applied before links and after them.
func (f *subjectFinder) addFile(key, name string, sure bool) {
	if f.settings.Subjects == nil && f.settings.Root == "" && !f.isLocal(key) {
		return
	}
	name = filepath.ToSlash(config.ExpandHome(name))
	folders := f.Server.Folders
	if f.settings.Root != "" {
		folders = []string{filepath.ToSlash(f.settings.Root)}
	}
	if subject.IsAbsolute(name) {
		folders = []string{""}
	}
	for i, folder := range folders {
		full := name
		if folder != "" {
			full = folder + "/" + name
		}
		for _, spelling := range slices.Compact([]string{path.Clean(full), full}) {
			file, resolved := f.resolve(spelling)
			// The working directory is a last resort for a server that was given folders.
			likely := sure && (i == 0 || i < len(folders)-1) && (resolved || spelling == path.Clean(full))
			if likely || f.isGuarded(file) {
				f.note(key, file)
			}
		}
	}
}

func (f *subjectFinder) resolve(name string) (file ifc.Subject, resolved bool) {
	f.c.Step(1)
	f.c.Settle(rt.RunsProgram) // a program could swap a link between the gate and the tool
	canonical, err := subject.Resolve(f.c.Context(), f.c.Effects(), "", name, true)
	if err != nil {
		f.c.CheckLive()
		canonical = path.Clean(name) // it may well be on another machine
	}
	return ifc.Subject{Kind: ifc.File, Name: canonical}, err == nil
}

// isGuarded reports whether a file is sensitive or protected, or a script wrote it.
func (f *subjectFinder) isGuarded(file ifc.Subject) bool {
	g := f.c.Interp().Gate
	sensitivity, err := g.Policy().Sensitivity(file)
	return err != nil || sensitivity != ifc.None || g.Wrote(file.Name) || f.isProtected(g.Policy(), file)
}

func (f *subjectFinder) note(key string, named ifc.Subject) {
	if s := (mention{named, f.argument, key}); !f.seen[s] {
		f.c.Charge(subjectBytes + len(named.Name))
		f.seen[s], f.found = true, append(f.found, s)
	}
}
