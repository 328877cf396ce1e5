package gate

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/internal/testkit/mutant"
)

// Written is what this interpreter has put into one file, folder or variable.
type Written struct {
	Wrote   bool
	Content Label // a folder's applies to all beneath it
	Names   Label // what decided which entries a folder has
	Beneath Label // everything noted anywhere under a folder
}

// An aspect is what is read of a subject.
type aspect uint8

const (
	itsContent aspect = iota
	itsMetadata
	authoredContent
)

// Source returns the label of data that comes from s at a site: the policy's
// sensitivity, joined with whatever was written there. It serves for a file's content
// and for a folder's listing. Under TrackStrict, what is not sealed raises the control
// label. An error is fatal to the run.
func (g *Gate) Source(s ifc.Subject, at ifc.Site) (Label, error) {
	return g.source(s, targetOf(s), at, itsContent)
}

// Metadata is Source for a file's size, mode and times.
func (g *Gate) Metadata(s ifc.Subject, at ifc.Site) (Label, error) {
	return g.source(s, targetOf(s), at, itsMetadata)
}

// Variable is Source for a variable with this value, which may itself show it to be a secret.
func (g *Gate) Variable(name, value string, at ifc.Site) (Label, error) {
	s := ifc.Subject{Kind: ifc.Env, Name: name}
	return g.source(s, g.variableTarget(name, value), at, itsContent)
}

func (g *Gate) variableTarget(name, value string) rules.Target {
	t := rules.TargetOf(rules.Env, name)
	if marking, _ := g.rules.Classify(t); marking.Sensitivity != rules.High && !g.rules.FirstRelease {
		t.Content = rules.VariableContent(value)
	}
	return t
}

// SecretVariable returns the label of a value that a secret file holds under this name.
func (g *Gate) SecretVariable(name string, at ifc.Site) Label {
	p := ifc.Provenance{Kind: ifc.Env, Origin: name, Sensitivity: ifc.High}
	marking, err := g.rules.Classify(targetOf(p.Subject()))
	switch {
	case err == nil && marking.By != nil && marking.Sensitivity != rules.High && marking.By.IsParticular():
		p.Sensitivity = ifc.Sensitivity(marking.Sensitivity) // the policy says that this one is no secret
	case marking.Sensitivity != rules.High:
		p.ByContent = true
	}
	return g.labels.Of(p, at)
}

// IsPlain reports whether a variable with this value has no sensitivity.
func (g *Gate) IsPlain(name, value string) bool {
	marking, err := g.rules.Classify(g.variableTarget(name, value))
	return err == nil && marking.Sensitivity == rules.None
}

func (g *Gate) source(s ifc.Subject, t rules.Target, at ifc.Site, what aspect) (Label, error) {
	l, err := g.stored(s, t, at, what)
	if g.Policy().Tracking() == ifc.TrackStrict {
		g.Raise(g.labels.Without(l, g.Sealed(l)), at)
	}
	if s.Kind == ifc.Env && g.config.Recorder != nil {
		m := g.memory()
		if grant, ok := g.rules.Grants.Find(rules.EnvGrant, t); ok && !slices.Contains(m.envGrants, grant) {
			m.envGrants = append(m.envGrants, grant)
		}
	}
	return l, err
}

// classify returns the origin of data that comes from s, whose target is t. A file goes by
// the most sensitive of its names: its own, and those of the links that lead to it.
func (g *Gate) classify(s ifc.Subject, t rules.Target) (ifc.Provenance, rules.Marking, error) {
	if t.Kind == rules.File && g.mem != nil && t.Content != rules.HoldsSecret {
		t.Content = g.mem.contents[t.Name]
	}
	marking, err := g.rules.Classify(t)
	p := ifc.Provenance{Kind: s.Kind, Origin: s.Name, Sensitivity: ifc.Sensitivity(marking.Sensitivity)}
	if t.Content == rules.HoldsSecret && marking.ContentOnly() {
		byName, _ := g.rules.Classify(rules.Target{Kind: t.Kind, Name: t.Name})
		p.ByContent = byName.Sensitivity != rules.High
	}
	if t.Kind != rules.File || err != nil || marking.Sensitivity == rules.High {
		return p, marking, err
	}
	for _, alias := range g.aliases(t.Name) {
		other, err := g.rules.Classify(rules.Target{Kind: rules.File, Name: alias, Content: t.Content})
		if err != nil {
			return p, marking, err
		}
		if other.Sensitivity > marking.Sensitivity {
			p.Origin, p.Sensitivity, marking = alias, ifc.Sensitivity(other.Sensitivity), other
		}
	}
	return p, marking, nil
}

func (g *Gate) stored(s ifc.Subject, t rules.Target, at ifc.Site, what aspect) (Label, error) {
	if len(s.Name) > maxSubjectBytes {
		return 0, fmt.Errorf("the name of a %s is longer than %d bytes", s.Kind, maxSubjectBytes)
	}
	read := t
	if what == itsContent && t.Kind == rules.File && g.SeesContent() && rules.IsGitObject(t.Name) {
		read.Content = rules.HoldsSecret
	}
	p, marking, err := g.classify(s, read)
	if err != nil {
		return 0, err
	}
	if s.Kind == ifc.Program { // labels cannot follow data through another program
		p.Sensitivity = max(p.Sensitivity, ifc.Elevated)
	}
	if what == itsMetadata && marking.ContentOnly() || what == authoredContent && p.Sensitivity == ifc.High {
		p.Sensitivity = ifc.None
	}
	g.noteName(p, 0)
	l := g.labels.Join(g.labels.Of(p, at), g.kept(t, at))
	g.along(t, func(w *Written) { l = g.labels.Join(l, g.labels.Join(w.Content, w.Names)) })
	return l, nil
}

func (g *Gate) labelOf(origins []ifc.Provenance, at ifc.Site) (l Label) {
	for _, p := range origins {
		l = g.labels.Join(l, g.labels.Of(p, at))
	}
	return l
}

// Existence returns the label of whether s exists: that of the names which this
// interpreter created or removed around it. For the list of all variables, give
// an Env subject with no name.
func (g *Gate) Existence(s ifc.Subject) Label {
	var l Label
	g.along(targetOf(s), func(w *Written) { l = g.labels.Join(l, w.Names) })
	return l
}

// Carried returns the label that a copy, move or link of the file or folder at
// path takes to its destination, for that effect's Data. The policy's patterns
// are tried on path alone, so a caller joins in each file beneath a folder.
func (g *Gate) Carried(path string, at ifc.Site) (Label, error) {
	s := ifc.Subject{Kind: ifc.File, Name: path}
	l, err := g.stored(s, targetOf(s), at, itsContent)
	if err != nil {
		return 0, err
	}
	if w := g.noted(targetOf(s)); w != nil {
		l = g.labels.Join(l, w.Beneath)
	}
	return l, nil
}

// NoteWrite remembers that data labelled content is being put into s, a file or a
// variable. After a copy or move, content is what Carried returned; if s is a folder, it
// applies to all beneath. A file's secrets are also kept on the disk, for later
// interpreters. If that fails, the data must not be written, and the error is fatal to the run.
func (g *Gate) NoteWrite(s ifc.Subject, content Label) error {
	if mutant.Off == mutant.FileContent {
		content = 0
	}
	t := targetOf(s)
	if t.Kind == rules.File && g.memory().contents[t.Name] == rules.HoldsSecret {
		// What is left of a key that is changed in place may no longer look like one.
		own, _, _ := g.classify(s, t) // the call was judged by it, so it does not fail
		content = g.labels.Join(content, g.labels.Of(own, ifc.Site{}))
	}
	g.noteWrite(t, content)
	if g.Unreleased() {
		put(&g.mem.undo.wrote, t, true)
	}
	if s.Kind != ifc.File {
		return nil
	}
	return g.keep(s.Name, t, g.secretsWritten(content))
}

func (g *Gate) noteWrite(t rules.Target, content Label) {
	w := g.note(t)
	w.Wrote, w.Content = true, g.labels.Join(w.Content, content)
	g.noteBeneath(t, content)
}

// NoteReplaced says that the file s now holds nothing but data labelled content, which
// NoteWrite was told of. That it was replaced depends on the control label, so a file
// which loses a label takes that one.
func (g *Gate) NoteReplaced(s ifc.Subject, content Label) error {
	t := targetOf(s)
	w := g.noted(t)
	if w == nil || g.rules.FirstRelease || g.Holding() || g.labels.Covers(content, g.labels.Join(w.Content, g.kept(t, ifc.Site{}))) {
		return nil
	}
	w.Content = g.labels.Join(content, g.unseen(g.control))
	return g.forget(s.Name, t, g.barred(exposure{w.Content, ifc.ViaData}))
}

// NoteName remembers that s was created, changed or removed under a name
// labelled name. That decides which file is touched, so it raises the control
// label, and labels the listing of the folder and all that is in it.
func (g *Gate) NoteName(s ifc.Subject, name Label, at ifc.Site) {
	if name == 0 || mutant.Off == mutant.FileName {
		return
	}
	g.Opened(name, at)
	g.Raise(name, at)
	parent := rules.Target{Kind: rules.Kind(s.Kind)}
	if s.Kind == ifc.File {
		parent.Name = path.Dir(subject.Key(s.Name))
	}
	w := g.note(parent)
	w.Names = g.labels.Join(w.Names, name)
	g.noteBeneath(parent, name)
}

// Wrote reports whether this interpreter wrote the file at path, or a folder above it.
func (g *Gate) Wrote(path string) bool {
	wrote := false
	g.along(rules.TargetOf(rules.File, path), func(w *Written) { wrote = wrote || w.Wrote })
	return wrote
}

func (g *Gate) noted(t rules.Target) *Written {
	if g.mem == nil {
		return nil
	}
	return g.mem.Written[t]
}

func (g *Gate) note(t rules.Target) *Written {
	w := g.noted(t)
	if w == nil {
		w, t.Name = new(Written), strings.Clone(t.Name)
		put(&g.memory().Written, t, w)
		g.labels.table().bytes += entryBytes + len(t.Name)
	}
	return w
}

func (g *Gate) noteBeneath(t rules.Target, l Label) {
	if l == 0 || t.Kind != rules.File {
		return
	}
	for folder := range subject.Lineage(t.Name) {
		w := g.note(rules.Target{Kind: rules.File, Name: folder})
		w.Beneath = g.labels.Join(w.Beneath, l)
	}
}

// along visits what has been noted of t and of each thing that holds it.
func (g *Gate) along(t rules.Target, visit func(*Written)) {
	if g.mem == nil || g.mem.Written == nil {
		return
	}
	try := func(name string) {
		if w := g.mem.Written[rules.Target{Kind: t.Kind, Name: name, Port: t.Port}]; w != nil {
			visit(w)
		}
	}
	if t.Kind != rules.File {
		try(t.Name)
		try("")
		return
	}
	for name := range subject.Lineage(t.Name) {
		try(name)
	}
}
