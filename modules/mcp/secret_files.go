package mcp

import (
	"bytes"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/gate/echo"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/internal/toolcall"
	"github.com/adjutant/adjutant/internal/upstream/schema"
	"github.com/adjutant/adjutant/vm/effect"
)

const (
	// maxSearchedFolders bounds the work that one call on a large tree causes, unless it is a search. The
	// folders nearest to the subject come first, since that is where people keep secrets.
	maxSearchedFolders = 2000
	// maxSecretFileBytes is how much of a secret file is looked for in a result.
	maxSecretFileBytes = 256 << 10
)

// secretsIn returns the origins of the secrets that the texts of a reply give away: a
// private key, or a value from a secret file beneath one of the call's subjects.
func (t *tool) secretsIn(c *toolcall.Call, texts ...[]byte) (origins []ifc.Provenance) {
	in := c.Interp()
	if !in.Gate.SeesContent() || in.Live() != nil {
		return nil
	}
	if slices.ContainsFunc(texts, func(text []byte) bool { return rules.FileContent(text, false) == rules.HoldsSecret }) {
		origins = append(origins, ifc.Provenance{Kind: ifc.Tool, Origin: t.origin().Name + "#private-key", Sensitivity: ifc.High})
	}
	searches := t.searchesContent(c)
	files, paths := secretFilesBeneath(c, t.foldersRead(c, searches), searches)
	if len(files) == 0 {
		return origins
	}
	survey, text := in.Gate.Survey(), string(bytes.Join(texts, []byte("\n")))
	for _, file := range files {
		content := readSecretFile(c, file)
		var values echo.Finder
		values.AddSettings(string(content), paths)
		c.Step(1 + len(text)/64) // not by the values, whose number and lengths must not show
		if searches || values.In(text) {
			found, err := survey(file, content, len(content) < maxSecretFileBytes)
			c.CheckGate(err)
			origins = append(origins, found...)
		}
	}
	return origins
}

// searchesContent reports whether a call seems to search what files hold. Even finding nothing
// would then confirm a guess at a secret, so the result is sealed whatever it is.
func (t *tool) searchesContent(c *toolcall.Call) bool {
	if t.isGrep() {
		return true
	}
	about := t.Name + " " + t.Description
	if hasWord(about, "glob") && !hasWord(about, "content", "contents", "text", "line", "lines", "grep", "regex", "regexp", "containing", "inside") {
		return false // it matches names
	}
	searches := hasWord(t.Name, "search")
	data.EachString("", c.Named, func(key, text string, _ bool) {
		searches = searches || text != "" && !hasWord(key, "exclude", "ignore") &&
			hasWord(key, "pattern", "patterns", "query", "q", "regex", "regexp", "search", "term", "keyword", "needle")
	})
	return searches
}

func (t *tool) isGrep() bool { return hasWord(t.Name, "grep", "egrep", "ripgrep", "rg") }

// foldersRead returns the files and folders that a call names. A search that names none
// covers its server's own, if the tool has to do with local files at all.
func (t *tool) foldersRead(c *toolcall.Call, searches bool) (folders []string) {
	for _, s := range c.Subjects {
		if s.Kind == ifc.File {
			folders = append(folders, s.Name)
		}
	}
	switch given := t.Server.Folders; {
	case folders != nil || !searches || !t.isGrep() && !hasWord(t.Name, "search", "find") || t.Server.Remote || !t.isLocal(""):
		return folders
	case t.settings.Root != "":
		return []string{filepath.ToSlash(t.settings.Root)}
	case len(given) > 1: // the last is only its working directory
		return slices.Clone(given[:len(given)-1])
	case t.isGrep() || t.Input.Any(func(f schema.Field) bool { return hasWord(f.Name, "path", "dir", "directory") }):
		return slices.Clone(given)
	}
	return nil
}

// secretFilesBeneath lists the secret files in some folders. It also returns the paths of all
// that it saw, one to a line. If thorough, it has no bound, and looks into each file as a search would.
func secretFilesBeneath(c *toolcall.Call, folders []string, thorough bool) (files []string, paths string) {
	if len(folders) == 0 {
		return nil, ""
	}
	var seen strings.Builder
	sensitivityOf, limit := c.Interp().Gate.Files(), len(folders)+maxSearchedFolders
	isSecret := func(name string) bool {
		return sensitivityOf(name, nil) == ifc.High || thorough && sensitivityOf(name, bytes.NewReader(readSecretFile(c, name))) == ifc.High
	}
	for i := 0; i < len(folders) && (thorough || i < limit); i++ {
		listing, err := c.Effects().File(c.Context(), effect.FileOp{Op: effect.List, Path: folders[i]})
		if err != nil && thorough && isSecret(folders[i]) { // it is a file
			files = append(files, folders[i])
		}
		c.Step(1 + len(listing.Entries))
		for _, entry := range listing.Entries {
			name := path.Join(folders[i], entry.Name)
			seen.WriteString(name + "\n")
			switch {
			case entry.Type.IsDir():
				folders = append(folders, name)
			case entry.Type&^fs.ModeSymlink == 0 && isSecret(name):
				files = append(files, name)
			}
		}
	}
	return files, seen.String()
}

// readSecretFile returns the start of a file. What cannot be read here is empty.
func readSecretFile(c *toolcall.Call, name string) []byte {
	target, err := subject.Resolve(c.Context(), c.Effects(), "", name, true)
	if err != nil {
		return nil
	}
	read, _ := c.Effects().File(c.Context(), effect.FileOp{Op: effect.Read, Path: target, Size: maxSecretFileBytes})
	return read.Data
}
