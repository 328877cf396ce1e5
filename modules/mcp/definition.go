package mcp

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/risk"
)

// A definition is a tool as its server lists it. It is immutable once in a catalogue.
type definition struct {
	Name, Description         string
	InputSchema, OutputSchema json.RawMessage
	Annotations               struct{ ReadOnlyHint, DestructiveHint, OpenWorldHint *bool }

	method   string
	input    *shape
	validate func() func(arguments any) error
}

// catalogue sorts tools by name, drops repeats, and works out what follows from each.
func catalogue(tools []*definition) []*definition {
	tools = slices.DeleteFunc(tools, func(d *definition) bool { return d.Name == "" })
	slices.SortStableFunc(tools, func(a, b *definition) int { return strings.Compare(a.Name, b.Name) })
	tools = slices.CompactFunc(tools, func(a, b *definition) bool { return a.Name == b.Name })
	names := make([]string, len(tools))
	for i, d := range tools {
		names[i] = d.Name
	}
	for i, method := range distinctNames(names, methodName) {
		d := tools[i]
		d.method, d.input = method, shapeOf(d.InputSchema)
		d.validate = sync.OnceValue(func() func(any) error { return validator(d.InputSchema) })
	}
	return tools
}

func findTool(catalogue []*definition, name string) *definition {
	i, found := slices.BinarySearchFunc(catalogue, name, func(d *definition, name string) int { return strings.Compare(d.Name, name) })
	if !found {
		return nil
	}
	return catalogue[i]
}

// hints are a tool's annotations, with the protocol's defaults filled in.
type hints struct{ readOnly, destructive, openWorld bool }

var worstHints = hints{destructive: true, openWorld: true}

func (d *definition) hints() hints {
	a := d.Annotations
	readOnly := a.ReadOnlyHint != nil && *a.ReadOnlyHint
	return hints{readOnly, !readOnly && (a.DestructiveHint == nil || *a.DestructiveHint), a.OpenWorldHint == nil || *a.OpenWorldHint}
}

// actsLike reports whether the gate would judge the two alike.
func (d *definition) actsLike(other *definition) bool {
	return d == other || d.Name == other.Name && d.hints() == other.hints() && bytes.Equal(d.InputSchema, other.InputSchema)
}

func (d *definition) equal(other *definition) bool {
	return d.actsLike(other) && d.method == other.method && d.Description == other.Description && bytes.Equal(d.OutputSchema, other.OutputSchema)
}

const unprofiledNote = "the policy has no profile for this tool, so the worst is assumed; `adjutant policy init --servers FILE` drafts one"

// profile gives the tool's risk under a policy's settings.
func (d *definition) profile(settings ifc.ToolSettings) risk.Profile {
	if settings.Profile != nil {
		return *settings.Profile
	}
	h := worstHints
	if settings.Trusted {
		h = d.hints()
	}
	files := d.input.names(ifc.File)
	if settings.Subjects != nil {
		files = slices.ContainsFunc(settings.Subjects, func(s ifc.ToolSubject) bool { return s.Kind == ifc.File })
	}
	var p risk.Profile
	add := func(tag risk.Tag, applies bool) {
		if applies {
			p.Tags = append(p.Tags, tag)
		}
	}
	add(risk.ReadsFiles, h.readOnly || files)
	add(risk.WritesFiles, !h.readOnly && files)
	add(risk.DeletesFiles, h.destructive && files && hasWord(d.Name, "delete", "remove", "rm", "rmdir", "unlink", "trash", "move", "mv", "rename"))
	add(risk.ModifiesData, !h.readOnly)
	add(risk.NetworkEgress, h.openWorld)
	switch {
	case !settings.Trusted:
		p.Reversible, p.Severity, p.Note = risk.No, risk.Error, unprofiledNote
	case h.destructive:
		p.Reversible, p.Severity = risk.No, risk.Error
	case !h.readOnly:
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
