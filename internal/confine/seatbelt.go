//go:build unix

package confine

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/vm/effect"
)

// A profile is fixed before the program starts, so the grants are searched for
// secrets first. These bound the search, and the argument that holds the profile.
const (
	maxSearched     = 200_000
	maxProfileBytes = 200 << 10
)

const seatbeltBase = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata ipc-posix-sem)
(allow signal process-info* (target same-sandbox))
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo") (global-name "com.apple.system.opendirectoryd.membership") (global-name "com.apple.bsd.dirhelper"))
(allow file-read-data (literal "/"))
(allow file-read* file-write-data (subpath "/dev/fd"))
`

// seatbelt writes the profile for macOS. In a profile, the last rule that
// matches decides. It is built on every Unix so that it can be tested there.
func (c *Child) seatbelt() (string, error) {
	var profile strings.Builder
	profile.WriteString(seatbeltBase)
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	rule := func(verdict, filter string, paths ...string) {
		for _, p := range paths {
			fmt.Fprintf(&profile, "(%s (%s \"%s\"))\n", verdict, filter, escape.Replace(p))
		}
	}
	sorted := func(s pathSet) []string { return slices.Sorted(maps.Keys(s)) }
	const (
		writes  = "file-write-create file-write-data file-write-mode file-write-times"
		changes = writes + " file-write-unlink file-link"
	)
	rule("allow file-read* file-write-data", "literal", devices...)
	rule("allow file-read* file-map-executable", "subpath", slices.Concat(sorted(c.needs), sorted(c.granted[effect.Reading]))...)
	rule("allow "+writes, "subpath", sorted(c.granted[effect.Writing])...)
	rule("allow file-write-unlink", "subpath", sorted(c.granted[effect.Deleting])...)
	rule("allow file-read* file-map-executable "+changes, "subpath", c.scratch)

	unreadable, fixed, err := c.searchGrants()
	if err != nil {
		return "", err
	}
	rule("deny file-read-data", "subpath", unreadable...)
	rule("deny "+changes, "subpath", fixed...)
	// Moving a folder would take what it holds out from under its rule.
	above := pathSet{}
	for _, p := range fixed {
		for dir := filepath.Dir(p); !above[dir]; dir = filepath.Dir(dir) {
			above[dir] = true
		}
	}
	rule("deny file-write-unlink", "literal", sorted(above)...)

	for _, grant := range append([]string{c.network.proxy.String()}, c.bounds.Net...) {
		if to, err := netip.ParseAddrPort(grant); err == nil && to.Addr().IsLoopback() {
			rule("allow network-outbound", "remote tcp", fmt.Sprint("localhost:", to.Port()))
		}
	}
	if profile.Len() > maxProfileBytes {
		return "", unavailable("the grants hold too many secret files to list in a Seatbelt profile")
	}
	return profile.String(), nil
}

// searchGrants lists the files inside the grants that may not be read, and those
// that may not be changed.
func (c *Child) searchGrants() (unreadable, fixed []string, err error) {
	unreadable = slices.Sorted(maps.Keys(c.kept))
	fixed = slices.Clone(unreadable)
	searched, seen, guard := 0, pathSet{}, c.newGuard()
	defer guard.Close()
	visit := func(p string, entry fs.DirEntry, err error) error {
		searched++
		switch {
		case searched > maxSearched:
			return unavailable(fmt.Sprintf("the grants cover more than %d files, which is too many to search for secrets", maxSearched))
		case err != nil:
			return nil // the program cannot read it either
		}
		var content io.ReaderAt
		if entry.Type().IsRegular() {
			if f, err := os.Open(p); err == nil {
				defer f.Close()
				content = f
			}
		}
		if entry.IsDir() && entry.Name() == "objects" && guard.Remember(c.ctx, canonical(p)) != nil {
			fixed = append(fixed, filepath.Dir(canonical(p)))
		}
		hidden := c.objection(p, effect.Reading, content) != "" || content != nil && guard.Check(c.ctx, p, content).Why != ""
		if hidden {
			unreadable = append(unreadable, canonical(p))
			if pack, isPack := strings.CutSuffix(canonical(p), ".pack"); isPack {
				fixed = append(fixed, pack+".idx")
			}
		}
		if hidden || c.objection(p, effect.Writing, nil) != "" {
			fixed = append(fixed, p, canonical(p))
		}
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	}
	roots := slices.Concat(slices.Collect(maps.Keys(c.granted[effect.Reading])), c.bounds.Write, c.bounds.Delete)
	for _, root := range slices.Sorted(slices.Values(roots)) {
		if seen.holds(root) {
			continue
		}
		seen[root] = true
		if err := filepath.WalkDir(root, visit); err != nil {
			return nil, nil, err
		}
	}
	return unreadable, slices.Compact(fixed), nil
}
