package mcp

import (
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/upstream"
	"github.com/adjutant/adjutant/internal/upstream/rank"
	"github.com/adjutant/adjutant/internal/upstream/schema"
	"github.com/adjutant/adjutant/risk"
)

var worstHints = upstream.Hints{Destructive: true, OpenWorld: true}

const unprofiledNote = "the policy has no profile for this tool, so the worst is assumed; `adjutant policy init --servers FILE` drafts one"

// profileOf returns a tool's risk under a policy's settings.
func profileOf(d *upstream.Tool, settings ifc.ToolSettings) risk.Profile {
	if settings.Profile != nil {
		return *settings.Profile
	}
	h := worstHints
	if settings.Trusted {
		h = d.Hints
	}
	files := d.Input.Any(func(f schema.Field) bool { return kindOfKey(f.Name) == ifc.File && (f.May("string") || f.May("array")) })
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
	case h.Destructive:
		p.Reversible, p.Severity = risk.No, risk.Error
	case !h.ReadOnly:
		p.Reversible, p.Severity, p.Note = risk.Depends, risk.Warning, "the server says that it only adds"
	}
	return p
}

// onlyReads reports whether a tool with this profile changes nothing.
func onlyReads(p risk.Profile) bool {
	return p.Has(risk.ReadsFiles) && p.Reversible == risk.Yes && !slices.ContainsFunc(p.Tags, func(tag risk.Tag) bool {
		return tag != risk.ReadsFiles && tag != risk.Recursive && tag != risk.NetworkEgress
	})
}

func hasWord(name string, among ...string) bool {
	return slices.ContainsFunc(rank.Words(name), func(word string) bool { return slices.Contains(among, word) })
}
