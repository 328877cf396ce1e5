package mcp

import (
	"cmp"
	"maps"
	"net"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/webport"
	"github.com/adjutant/adjutant/modules/internal/paths"
	"github.com/adjutant/adjutant/vm/effect"
)

const (
	// maxPathBytes is Linux's; longer text is not guessed to be a path from its look.
	maxPathBytes = 4096
	// subjectBytes is roughly what judging one subject takes.
	subjectBytes = 512
)

// A subject is a file or host that one of a call's arguments names.
type subject struct {
	ifc.Subject
	argument gate.Argument
	// key is the innermost name that it stood under.
	key string
}

// kindOfKey guesses what an argument names from its own name, and gives 0 for nothing.
func kindOfKey(key string) ifc.Kind {
	parts := words(key)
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

// foldersOf lists where a server's relative paths may start: the folders among its
// arguments, as a file server takes them, and its working directory.
func foldersOf(c Config) (folders []string) {
	dir, _ := filepath.Abs(c.Dir) // without a working directory, relative paths stay so
	for _, arg := range c.Args {
		if arg = expandHome(arg); !filepath.IsAbs(arg) {
			arg = filepath.Join(dir, arg)
		}
		if info, err := os.Stat(arg); err == nil && info.IsDir() {
			folders = append(folders, filepath.ToSlash(arg))
		}
	}
	return append(folders, filepath.ToSlash(dir))
}

func expandHome(name string) string {
	if home, err := os.UserHomeDir(); err == nil && (name == "~" || strings.HasPrefix(name, "~/")) {
		return home + name[1:]
	}
	return name
}

// A subjectFinder gathers one call's subjects.
type subjectFinder struct {
	*tool
	c        *rt.Call
	argument gate.Argument
	found    []subject
	seen     map[subject]bool
}

// subjects gives what the policy says the arguments name, or else what they seem to.
func (t *tool) subjects(c *rt.Call, a *arguments) []subject {
	f := subjectFinder{tool: t, c: c, seen: map[subject]bool{}}
	for _, f.argument = range a.labels {
		name, value := f.argument.Name, a.named[f.argument.Name]
		if t.settings.Subjects == nil {
			eachString(name, value, true, f.guess)
		}
		for _, declared := range t.settings.Subjects {
			if declared.Argument == name {
				eachString(name, value, true, func(key, text string, _ bool) { f.add(declared.Kind, key, text, true) })
			}
		}
	}
	return f.found
}

// eachString visits the strings in data, each with its nearest key and whether
// that is the argument's own.
func eachString(key string, data any, top bool, visit func(key, text string, top bool)) {
	switch data := data.(type) {
	case string:
		visit(key, data, top)
	case []any:
		for _, element := range data {
			eachString(key, element, top, visit)
		}
	case map[string]any:
		for _, inner := range slices.Sorted(maps.Keys(data)) {
			eachString(inner, data[inner], false, visit)
		}
	}
}

func (f *subjectFinder) guess(key, text string, top bool) {
	switch kind := kindOfKey(key); {
	case kind == ifc.File && hasWord(key, "source", "src") && strings.Contains(strings.TrimSpace(text), "\n"):
		if len(text) <= maxPathBytes { // it is source code, unless it leads to a guarded file
			f.add(ifc.File, key, text, false)
		}
	case kind != 0:
		f.add(kind, key, text, true)
	case top && !isProseKey(key) && len(text) <= maxPathBytes:
		rooted := paths.Absolute(text) || strings.HasPrefix(text, "./") || strings.HasPrefix(text, "../") || strings.HasPrefix(text, "~/")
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
		f.addHost(key, address)
		sure = false // https://x/../../.env is also a relative path
	case kind == ifc.Host:
		if address, err = url.Parse("//" + trimmed); err == nil && address.Hostname() != "" {
			f.addHost(key, address)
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

func (f *subjectFinder) addHost(key string, address *url.URL) {
	name := strings.ToLower(address.Hostname())
	if port := webport.Of(address); port != "" {
		name = net.JoinHostPort(name, port)
	}
	f.note(key, ifc.Subject{Kind: ifc.Host, Name: name})
}

// addFile notes each file that the server could take name for: from each of its
// folders, and with .. applied before links and after them.
func (f *subjectFinder) addFile(key, name string, sure bool) {
	name = filepath.ToSlash(expandHome(name))
	folders := f.server.folders
	if f.settings.Root != "" {
		folders = []string{filepath.ToSlash(f.settings.Root)}
	}
	if paths.Absolute(name) {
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
	result, err := f.c.Effects().File(f.c.Context(), effect.FileOp{Op: effect.Resolve, Path: name, Follow: true})
	if err != nil {
		f.c.CheckLive()
		result.Path = path.Clean(name) // it may well be on another machine
	}
	return ifc.Subject{Kind: ifc.File, Name: result.Path}, err == nil
}

// isGuarded reports whether a file is sensitive or protected, or a script wrote it.
func (f *subjectFinder) isGuarded(file ifc.Subject) bool {
	g := f.c.Interp().Gate
	sensitivity, err := g.Policy().Sensitivity(file)
	return err != nil || sensitivity != ifc.None || g.Wrote(file.Name) || f.isProtected(g.Policy(), file)
}

func (f *subjectFinder) note(key string, named ifc.Subject) {
	if s := (subject{named, f.argument, key}); !f.seen[s] {
		f.c.Charge(subjectBytes + len(named.Name))
		f.seen[s], f.found = true, append(f.found, s)
	}
}
