package ifc

import (
	"fmt"
	"iter"
	"net"
	"net/netip"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// foldsCase is true where the usual file system ignores letter case.
const foldsCase = runtime.GOOS == "darwin" || runtime.GOOS == "windows"

func isAbs(name string) bool { return strings.HasPrefix(name, "/") || filepath.IsAbs(name) }

// foldPath also composes accents, so that a pattern guards the name that it
// looks like, whichever way an editor or a file system spelled it.
func foldPath(name string) string {
	if foldsCase {
		name = strings.ToLower(name)
	}
	return norm.NFC.String(name)
}

// pathKey is the spelling in which paths are compared. Callers give canonical
// paths; a relative one is taken from the working directory rather than let
// slip past every pattern.
func pathKey(name string) string {
	if !isAbs(name) {
		if abs, err := filepath.Abs(name); err == nil {
			name = abs
		}
	}
	return foldPath(path.Clean(filepath.ToSlash(name)))
}

// within reports whether key is folder or lies beneath it.
func within(key, folder string) bool {
	rest, ok := strings.CutPrefix(key, folder)
	return ok && (rest == "" || rest[0] == '/' || strings.HasSuffix(folder, "/"))
}

// lineage yields key and then each folder above it.
func lineage(key string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(key) {
			i := strings.LastIndexByte(key, '/')
			if i < 0 || key == "/" {
				return
			}
			key = key[:max(i, 1)]
		}
	}
}

// absolute expands a leading ~ and takes a relative name from dir.
func absolute(name, dir string) (string, error) {
	if name == "~" || strings.HasPrefix(filepath.ToSlash(name), "~/") {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("cannot expand ~ in %q: %w", name, err)
		}
		name = filepath.Join(home, name[1:])
	}
	if isAbs(name) {
		return filepath.Clean(name), nil
	}
	return filepath.Abs(filepath.Join(dir, name))
}

// resolveLinks follows the symbolic links in as much of a path as exists.
func resolveLinks(abs string) string {
	for head := abs; ; head = filepath.Dir(head) {
		if resolved, err := filepath.EvalSymlinks(head); err == nil {
			rest, _ := filepath.Rel(head, abs) // head is above abs, so this cannot fail
			return filepath.Join(resolved, rest)
		}
		if head == filepath.Dir(head) {
			return abs
		}
	}
}

// spellings gives the keys of a path with its links followed and as written.
// Real files arrive under the first; simulated and in-memory ones may use either.
func spellings(abs string) []string {
	resolved, written := pathKey(resolveLinks(abs)), pathKey(abs)
	if resolved == written {
		return []string{resolved}
	}
	return []string{resolved, written}
}

// linkKey gives the key of the folder entry itself, which may be a symbolic link.
func linkKey(abs string) string {
	return pathKey(filepath.Join(resolveLinks(filepath.Dir(abs)), filepath.Base(abs)))
}

// splitHost gives a host in the spelling in which hosts are compared, and its port if it has one.
func splitHost(name string) (host, port string) {
	host = name
	if strings.Contains(name, ":") {
		var err error
		if host, port, err = net.SplitHostPort(name); err != nil {
			host = strings.Trim(name, "[]")
		}
		if addr, err := netip.ParseAddr(host); err == nil {
			host = addr.Unmap().String()
		}
	}
	return strings.TrimSuffix(strings.ToLower(host), "."), port
}

// A target is a subject or origin, spelled once for matching against many patterns.
type target struct {
	kind Kind
	name string
	port string // of a Host
}

func targetOf(s Subject) target {
	t := target{kind: s.Kind, name: s.Name}
	switch {
	case s.Kind == File:
		t.name = pathKey(s.Name)
	case s.Kind == Host:
		t.name, t.port = splitHost(s.Name)
	case s.Kind == Program && isAbs(s.Name):
		t.name = pathKey(s.Name)
	case s.Kind == Env && runtime.GOOS == "windows":
		t.name = strings.ToUpper(s.Name)
	}
	t.name = norm.NFC.String(t.name)
	return t
}

// party is who is behind a target: the tools of one server are one party.
func (t target) party() target {
	if t.kind == Tool {
		t.name, _, _ = strings.Cut(t.name, "/")
	}
	return t
}
