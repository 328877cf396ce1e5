package ifc

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/testkit/mutant"
)

// A written is what this interpreter has put into one file, folder or variable.
type written struct {
	wrote   bool
	content Label    // a folder's applies to all beneath it
	names   Label    // what decided which entries a folder has
	beneath Label    // everything noted anywhere under a folder
	linked  []target // the paths of a file with several hard links
}

// Source gives the label of data that comes from s at a site: the policy's
// sensitivity, joined with whatever this interpreter wrote there. It serves for
// a file's content, size or existence, and for a folder's listing. Under
// TrackStrict it raises the control label. An error is fatal to the run.
func (g *Gate) Source(s Subject, at Site) (Label, error) {
	l, err := g.stored(s, at)
	if g.policy.tracking == TrackStrict {
		g.Raise(l, at)
	}
	if s.Kind == Env && g.recorder != nil {
		m := g.memory()
		if grant, ok := g.policy.grants.find(envGrant, targetOf(s)); ok && !slices.Contains(m.envGrants, grant) {
			m.envGrants = append(m.envGrants, grant)
		}
	}
	return l, err
}

func (g *Gate) stored(s Subject, at Site) (Label, error) {
	if len(s.Name) > maxSubjectBytes {
		return 0, fmt.Errorf("the name of a %s is longer than %d bytes", s.Kind, maxSubjectBytes)
	}
	t := targetOf(s)
	sensitivity, _, err := g.policy.classify(t)
	if err != nil {
		return 0, err
	}
	if s.Kind == Program { // labels cannot follow data through another program
		sensitivity = max(sensitivity, Elevated)
	}
	p := Provenance{s.Kind, s.Name, sensitivity}
	g.noteName(p, 0)
	l := g.labels.Of(p, at)
	g.along(t, func(w *written) { l = g.labels.Join(l, g.labels.Join(w.content, w.names)) })
	return l, nil
}

// Existence gives the label of whether s exists: that of the names which this
// interpreter created or removed around it. For the list of all variables, give
// an Env subject with no name.
func (g *Gate) Existence(s Subject) Label {
	var l Label
	g.along(targetOf(s), func(w *written) { l = g.labels.Join(l, w.names) })
	return l
}

// Carried gives the label that a copy, move or link of the file or folder at
// path takes to its destination, for that effect's Data. The policy's patterns
// are tried on path alone, so a caller joins in each file beneath a folder.
func (g *Gate) Carried(path string, at Site) (Label, error) {
	s := Subject{File, path}
	l, err := g.stored(s, at)
	if err != nil {
		return 0, err
	}
	if w := g.noted(targetOf(s)); w != nil {
		l = g.labels.Join(l, w.beneath)
	}
	return l, nil
}

// NoteWrite remembers that data labelled content was put into s, a file or a
// variable, for as long as the interpreter lasts. After a copy or move, content
// is what Carried gave; if s is a folder, it applies to all beneath.
func (g *Gate) NoteWrite(s Subject, content Label) {
	if mutant.Off == mutant.FileContent {
		content = 0
	}
	t := targetOf(s)
	w := g.note(t)
	w.wrote, w.content = true, g.labels.Join(w.content, content)
	g.noteBeneath(t, content)
}

// NoteName remembers that s was created, changed or removed under a name
// labelled name. That decides which file is touched, so it raises the control
// label, and labels the listing of the folder and all that is in it.
func (g *Gate) NoteName(s Subject, name Label, at Site) {
	if name == 0 || mutant.Off == mutant.FileName {
		return
	}
	g.Raise(name, at)
	parent := target{kind: s.Kind}
	if s.Kind == File {
		parent.name = path.Dir(pathKey(s.Name))
	}
	w := g.note(parent)
	w.names = g.labels.Join(w.names, name)
	g.noteBeneath(parent, name)
}

// NoteLink remembers that two paths are hard links to one file, so that what
// is written to either labels both. Call NoteWrite on the new path afterwards.
func (g *Gate) NoteLink(existing, created string) {
	from, to := g.note(targetOf(Subject{File, existing})), targetOf(Subject{File, created})
	from.content = g.labels.Join(from.content, g.note(to).content)
	from.wrote, from.linked = true, append(from.linked, to)
	from.linked = append(from.linked, targetOf(Subject{File, existing}))
	g.mem.written[to] = from
}

// Wrote reports whether this interpreter wrote the file at path, or a folder above it.
func (g *Gate) Wrote(path string) bool {
	wrote := false
	g.along(targetOf(Subject{File, path}), func(w *written) { wrote = wrote || w.wrote })
	return wrote
}

func (g *Gate) noted(t target) *written {
	if g.mem == nil {
		return nil
	}
	return g.mem.written[t]
}

func (g *Gate) note(t target) *written {
	w := g.noted(t)
	if w == nil {
		w, t.name = new(written), strings.Clone(t.name)
		put(&g.memory().written, t, w)
		g.labels.table().bytes += entryBytes + len(t.name)
	}
	return w
}

func (g *Gate) noteBeneath(t target, l Label) {
	if l == 0 || t.kind != File {
		return
	}
	for _, file := range append([]target{t}, g.note(t).linked...) {
		for folder := range lineage(file.name) {
			w := g.note(target{kind: File, name: folder})
			w.beneath = g.labels.Join(w.beneath, l)
		}
	}
}

// along visits what has been noted of t and of each thing that holds it.
func (g *Gate) along(t target, visit func(*written)) {
	if g.mem == nil || g.mem.written == nil {
		return
	}
	try := func(t target) {
		if w := g.mem.written[t]; w != nil {
			visit(w)
		}
	}
	if t.kind != File {
		try(t)
		try(target{kind: t.kind})
		return
	}
	for name := range lineage(t.name) {
		try(target{kind: File, name: name})
	}
}
