package subject

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// The functions in this file are for paths that a person wrote, in a policy or a
// configuration. They look at this machine, and not at an effect handler.

// ExpandHome replaces a leading ~ with the home folder.
func ExpandHome(name string) (string, error) {
	if name != "~" && !strings.HasPrefix(filepath.ToSlash(name), "~/") {
		return name, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return name, fmt.Errorf("cannot expand ~ in %q: %w", name, err)
	}
	return home + name[1:], nil
}

// Absolute expands a leading ~, takes a relative name from dir, and cleans the result.
func Absolute(name, dir string) (string, error) {
	name, err := ExpandHome(name)
	if err != nil {
		return "", err
	}
	if IsAbsolute(name) {
		return filepath.Clean(name), nil
	}
	return filepath.Abs(filepath.Join(dir, name))
}

// ResolveLinks follows the symbolic links in as much of an absolute path as exists.
func ResolveLinks(abs string) string {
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

// Spellings returns the keys of a path with its links followed and as written.
// Real files arrive under the first. Simulated and in-memory ones may use either.
func Spellings(abs string) []string {
	resolved, written := Key(ResolveLinks(abs)), Key(abs)
	if resolved == written {
		return []string{resolved}
	}
	return []string{resolved, written}
}

// LinkKey returns the key of the folder entry itself, which may be a symbolic link.
func LinkKey(abs string) string {
	return Key(filepath.Join(ResolveLinks(filepath.Dir(abs)), filepath.Base(abs)))
}
