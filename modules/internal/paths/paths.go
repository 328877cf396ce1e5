// Package paths computes on the text of paths as Ruby's File and Pathname do.
// Nothing here touches a file system.
package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/subject"
)

// Names gives the parts of p between its slashes.
func Names(p string) []string { return strings.FieldsFunc(p, func(r rune) bool { return r == '/' }) }

// Base is File.basename. The suffix ".*" removes any extension.
func Base(p, suffix string) string {
	if p == "" {
		return ""
	}
	name := path.Base(p)
	if suffix == ".*" {
		suffix = Ext(name)
	}
	if len(name) > len(suffix) {
		return strings.TrimSuffix(name, suffix)
	}
	return name
}

// Ext is File.extname. Dots that lead a name start no extension.
func Ext(p string) string { return path.Ext(strings.TrimLeft(path.Base(p), ".")) }

// Dir is File.dirname.
func Dir(p string) string {
	rest := strings.TrimLeft(p, "/")
	dir, _ := path.Split(strings.TrimRight(rest, "/"))
	dir = strings.TrimRight(dir, "/")
	switch {
	case len(rest) < len(p):
		return "/" + dir
	case dir == "":
		return "."
	}
	return dir
}

// Join is File.join.
func Join(parts ...string) string {
	var out []byte
	for i, part := range parts {
		switch {
		case i == 0:
		case strings.HasPrefix(part, "/"):
			for len(out) > 0 && out[len(out)-1] == '/' {
				out = out[:len(out)-1]
			}
		case len(out) == 0 || out[len(out)-1] != '/':
			out = append(out, '/')
		}
		out = append(out, part...)
	}
	return string(out)
}

// Plus is Pathname#+. Each ".." that leads right cancels a name that ends left.
func Plus(left, right string) string {
	if subject.IsAbsolute(right) {
		return right
	}
	var kept []string
	for {
		name, rest, _ := strings.Cut(right, "/")
		rest = strings.TrimLeft(rest, "/")
		if name == "." {
			right = rest
			continue
		}
		trimmed := strings.TrimRight(left, "/")
		if trimmed == "" {
			if name == ".." && left != "" { // the root is its own parent
				right = rest
				continue
			}
			break
		}
		dir, last := path.Split(trimmed)
		if last == "." {
			left = dir
			continue
		}
		if last == ".." || name != ".." {
			left = trimmed
			break
		}
		left, right = dir, rest
	}
	for _, part := range []string{left, right} {
		if part != "" {
			kept = append(kept, part)
		}
	}
	if len(kept) == 0 {
		return "."
	}
	return Join(kept...)
}

// Relative is Pathname#relative_path_from. It fails if only one of the paths is
// absolute, or if base climbs to a folder whose name cannot be known.
func Relative(p, base string) (string, bool) {
	if subject.IsAbsolute(p) != subject.IsAbsolute(base) {
		return "", false
	}
	names := func(p string) []string {
		return slices.DeleteFunc(Names(path.Clean(p)), func(name string) bool { return name == "." })
	}
	to, from := names(p), names(base)
	for len(to) > 0 && len(from) > 0 && to[0] == from[0] {
		to, from = to[1:], from[1:]
	}
	if slices.Contains(from, "..") {
		return "", false
	}
	return path.Clean(strings.Repeat("../", len(from)) + strings.Join(to, "/")), true
}

// Descent gives the paths that Pathname#descend yields. They share p's memory.
func Descent(p string) []string {
	var steps []string
	start := len(p) - len(strings.TrimLeft(p, "/"))
	if start > 0 {
		steps = append(steps, p[:start])
	}
	end := len(strings.TrimRight(p, "/"))
	for i := start + 1; i < end; i++ {
		if p[i] == '/' && p[i-1] != '/' {
			steps = append(steps, p[:i])
		}
	}
	if end > start || p == "" {
		steps = append(steps, p)
	}
	return steps
}
