package mcp

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/party"
	"github.com/adjutant/adjutant/internal/upstream"
	"github.com/adjutant/adjutant/internal/upstream/schema"
	"github.com/adjutant/adjutant/risk"
)

var worstHints = upstream.Hints{Destructive: true, OpenWorld: true}

const unprofiledNote = "the policy has no profile for this tool, so the worst is assumed; `adjutant policy init --servers FILE` drafts one"

// findProfile returns the tool's risk under its settings.
func (t *tool) findProfile() risk.Profile {
	d, settings := t.Tool, t.settings
	if settings.Profile != nil {
		return *settings.Profile
	}
	h := worstHints
	if settings.Trusted {
		h = d.Hints
	}
	files := d.Input.Any(func(f schema.Field) bool {
		return kindOfKey(f.Name) == ifc.File && (f.May("string") || f.May("array")) && t.isLocal(f.Name)
	})
	if settings.Subjects != nil {
		files = slices.ContainsFunc(settings.Subjects, func(s ifc.ToolSubject) bool { return s.Kind == ifc.File })
	}
	var p risk.Profile
	add := func(tag risk.Tag, applies bool) {
		if applies {
			p.Tags = append(p.Tags, tag)
		}
	}
	add(risk.ReadsFiles, h.ReadOnly || files)
	add(risk.WritesFiles, !h.ReadOnly && files)
	add(risk.DeletesFiles, h.Destructive && files && hasWord(d.Name, "delete", "remove", "rm", "rmdir", "unlink", "trash", "move", "mv", "rename"))
	add(risk.ModifiesData, !h.ReadOnly)
	add(risk.NetworkEgress, h.OpenWorld)
	switch {
	case !settings.Trusted:
		p.Reversible, p.Severity, p.Note = risk.No, risk.Error, unprofiledNote
	case t.about.IsGrave():
		p.Reversible, p.Severity, p.Note = risk.No, risk.Error, "it seems to pay, to run something, or to change access or credentials"
	case h.Destructive:
		p.Reversible, p.Severity = risk.No, risk.Error
	case !h.ReadOnly:
		p.Reversible, p.Severity, p.Note = risk.Depends, risk.Warning, "the server says that it only adds"
	}
	return p
}

// described returns a tool as package party guesses at it.
func described(d *upstream.Tool) party.Tool {
	t := party.Tool{Name: d.Name, ReadOnly: d.Hints.ReadOnly, OpenWorld: d.Hints.OpenWorld}
	var list func(prefix string, s *schema.Shape, depth int)
	list = func(prefix string, s *schema.Shape, depth int) {
		for _, f := range s.Members() {
			inner := f.Shape
			if inner != nil && inner.Items != nil {
				inner = inner.Items
			}
			switch {
			case len(inner.Members()) > 0 && depth < maxArgumentDepth && !party.IsRecipient(f.Name):
				list(prefix+f.Name+".", inner, depth+1)
			case inner == nil || !slices.Equal(inner.Types, []string{"boolean"}):
				t.Arguments = append(t.Arguments, prefix+f.Name)
			}
		}
	}
	list("", d.Input, 0)
	return t
}

// maxArgumentDepth is how far into a schema destinations are looked for.
const maxArgumentDepth = 3

// localKeys returns a test of whether a path under a key could be on this machine. One that a
// remote server is given is not, nor is one in a repository or a bucket.
func localKeys(server *upstream.Server, t party.Tool) func(key string) bool {
	if server.Remote && !server.Loopback {
		return func(string) bool { return false }
	}
	inPlace := slices.ContainsFunc(t.Places(), func(place string) bool { return strings.Contains(place, "/") || hasWord(place, "bucket", "id") })
	takesContent := slices.ContainsFunc(t.Arguments, func(name string) bool { return hasWord(name, "content", "contents", "sha") })
	always := !inPlace || !t.ReadOnly && !takesContent || hasWord(t.Name, "upload", "download")
	return func(key string) bool { return always || hasWord(key, "local", "output", "save") }
}

// onlyReads reports whether a tool with this profile changes nothing.
func onlyReads(p risk.Profile) bool {
	return p.Has(risk.ReadsFiles) && p.Reversible == risk.Yes && !slices.ContainsFunc(p.Tags, func(tag risk.Tag) bool {
		return tag != risk.ReadsFiles && tag != risk.Recursive && tag != risk.NetworkEgress
	})
}

func hasWord(name string, among ...string) bool {
	return slices.ContainsFunc(data.Words(name), func(word string) bool { return slices.Contains(among, word) })
}
