package mcp

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/gate/echo"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/internal/toolcall"
	"github.com/adjutant/adjutant/vm/effect"
)

const (
	// maxSearchedFolders bounds the work that one call on a large tree causes. The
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
	reply := bytes.Join(texts, []byte("\n"))
	if rules.FileContent(reply, false) == rules.HoldsSecret {
		origins = append(origins, ifc.Provenance{Kind: ifc.Tool, Origin: t.origin().Name + "#private-key", Sensitivity: ifc.High})
	}
	files, paths := secretFilesBeneath(c)
	if len(files) == 0 {
		return origins
	}
	survey, text, probes := in.Gate.Survey(), string(reply), probes(c)
	for _, file := range files {
		content := readSecretFile(c, file)
		var values echo.Finder
		values.AddSettings(string(content), paths)
		c.Step(1 + len(text)/64) // not by the values, whose number and lengths must not show
		if values.In(text) || probes {
			found, err := survey(file, content, len(content) < maxSecretFileBytes)
			c.CheckGate(err)
			origins = append(origins, found...)
		}
	}
	return origins
}

// wholeWords matches a search for a few words of four letters or more, or for files by their ending.
var wholeWords = regexp.MustCompile(`^(?:[*/]*\*\.\pL+|[*/]*(?:[\pL_ ]*\pL{4}[\pL_ ]*\|){0,3}[\pL_ ]*\pL{4}[\pL_ :]*\*?(?:\.\pL+)?)$`)

// probes reports whether a call searches for a pattern that could test a secret a character
// at a time. Even finding nothing would then tell of it, so the result is sealed whatever it is.
func probes(c *toolcall.Call) (found bool) {
	data.EachString("", c.Named, func(key, text string, _ bool) {
		found = found || text != "" && hasWord(key, "pattern", "patterns", "query", "q", "regex", "regexp", "search", "term", "keyword", "needle") &&
			!hasWord(key, "exclude", "ignore") && !wholeWords.MatchString(text)
	})
	return found
}

// secretFilesBeneath lists the secret files in the folders that a call names. It also
// returns the paths of all that it saw, one to a line.
func secretFilesBeneath(c *toolcall.Call) (files []string, paths string) {
	var folders []string
	for _, s := range c.Subjects {
		if s.Kind == ifc.File {
			folders = append(folders, s.Name)
		}
	}
	if len(folders) == 0 {
		return nil, ""
	}
	var seen strings.Builder
	sensitivityOf, limit := c.Interp().Gate.Files(), len(folders)+maxSearchedFolders
	for i := 0; i < min(len(folders), limit); i++ {
		listing, _ := c.Effects().File(c.Context(), effect.FileOp{Op: effect.List, Path: folders[i]}) // a file has none
		c.Step(1 + len(listing.Entries))
		for _, entry := range listing.Entries {
			name := path.Join(folders[i], entry.Name)
			seen.WriteString(name + "\n")
			switch {
			case entry.Type.IsDir():
				folders = append(folders, name)
			case entry.Type&^fs.ModeSymlink == 0 && sensitivityOf(name, nil) == ifc.High:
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
