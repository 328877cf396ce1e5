package gate

import (
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/internal/testkit/mutant"
	"github.com/adjutant/adjutant/risk"
)

// Disk is what the gate needs to know of the file system, beyond a file's name.
type Disk interface {
	// Dir returns the folder that scripts start in.
	Dir() string
	// Links returns the canonical path that each symbolic link in a folder leads to, by its name.
	Links(folder string) map[string]string
	// Labels returns the secrets that earlier interpreters wrote to files, by path.
	Labels() (map[string][]ifc.Provenance, error)
	// Label keeps a file's secrets for later interpreters, in place of any that it had.
	Label(path string, secrets []ifc.Provenance) error
}

// A diskView is what the gate has learnt of the disk in one evaluation.
type diskView struct {
	looked   map[string]bool     // the folders whose links are in leadsTo
	leadsTo  map[string][]string // the links that lead to each path
	contents map[string]rules.Content
	authored map[string]*authorship
	archives *archiveView
	secrets  map[string][]ifc.Provenance // nil until it is read
}

// unreadable is the origin of every file while the kept labels cannot be read.
func unreadable(cause error) ifc.Provenance {
	return ifc.Provenance{Kind: ifc.File, Origin: "(a file whose label could not be read: " + cause.Error() + ")", Sensitivity: ifc.High, ByContent: true}
}

func (g *Gate) seesDisk() bool { return g.config.Disk != nil && g.running && !g.rules.FirstRelease }

// NoteFolder has the links in a folder, and in the granted folders above it, count as
// names of the files that they lead to.
func (g *Gate) NoteFolder(folder string) {
	if !g.seesDisk() || mutant.Off == mutant.Link {
		return
	}
	m := g.memory()
	for name := range subject.Lineage(subject.Key(folder)) {
		if m.looked[name] {
			return
		}
		put(&m.looked, strings.Clone(name), true)
		if !g.rules.Grants.Cover(risk.ReadsFiles, rules.Target{Kind: rules.File, Name: name}) {
			return
		}
		g.noteLinks(name)
	}
}

func (g *Gate) noteLinks(folder string) {
	links := g.config.Disk.Links(folder)
	for _, name := range slices.Sorted(maps.Keys(links)) {
		g.NoteLink(path.Join(folder, name), links[name])
	}
}

// NoteLink says that the path link leads to the canonical path target. It reports
// whether that is news.
func (g *Gate) NoteLink(link, target string) bool {
	m := g.memory()
	link, target = subject.Key(link), subject.Key(target)
	if link == target || slices.Contains(m.leadsTo[target], link) || g.rules.FirstRelease || mutant.Off == mutant.Link {
		return false
	}
	put(&m.leadsTo, strings.Clone(target), append(m.leadsTo[target], strings.Clone(link)))
	return true
}

// lookAround notes the links in the places where one to any file is likely: the
// working directory and the granted folders.
func (g *Gate) lookAround() {
	if g.seesDisk() && g.memory().looked == nil {
		for _, folder := range append(g.rules.Grants.Names(rules.ReadGrant), g.config.Disk.Dir()) {
			g.NoteFolder(folder)
		}
	}
}

// aliases returns the other names of a file, by way of the links that the gate knows.
func (g *Gate) aliases(file string) []string {
	g.lookAround()
	g.NoteFolder(path.Dir(file))
	if g.mem == nil {
		return nil
	}
	return aliasesIn(g.mem.leadsTo, file)
}

// Names reports whether name is the file's own, or that of a link to it.
func (g *Gate) Names(file, name string) bool {
	return subject.Key(file) == subject.Key(name) || slices.Contains(g.aliases(subject.Key(file)), name)
}

func aliasesIn(leadsTo map[string][]string, file string) (names []string) {
	if len(leadsTo) == 0 {
		return nil
	}
	for target := range subject.Lineage(file) {
		for _, link := range leadsTo[target] {
			names = append(names, path.Join(link, file[len(target):]))
		}
	}
	return names
}

// IsSecretName reports whether a file at this path would be a secret for its name, or for
// that of a link which the gate knows. It does not look at the disk.
func (g *Gate) IsSecretName(file string) bool {
	key := subject.Key(file)
	return slices.ContainsFunc(append(aliasesIn(g.memory().leadsTo, key), key), func(name string) bool {
		marking, _ := g.rules.Classify(rules.Target{Kind: rules.File, Name: name}) // a tie counts as High
		return marking.Sensitivity == rules.High
	})
}

// MakesSecret reports whether writing data with this label makes its file a secret.
func (g *Gate) MakesSecret(content Label) bool { return g.secretsWritten(content) != 0 }

func (g *Gate) secretsWritten(content Label) Label {
	return g.labels.Join(g.barred(exposure{content, ifc.ViaData}), g.memory().Opened)
}

// SeesContent reports whether what a file holds can make it a secret.
func (g *Gate) SeesContent() bool { return !g.rules.FirstRelease && mutant.Off != mutant.Content }

// NoteContent tells the gate of some of a file's bytes, before a script can see them.
// Whole says that they are all of it.
func (g *Gate) NoteContent(file string, data []byte, whole bool) {
	if !g.SeesContent() {
		return
	}
	found := rules.FileContent(data, whole)
	if found == rules.Unseen && (g.mem == nil || len(g.mem.contents) == 0) {
		return
	}
	m, key := g.memory(), subject.Key(file)
	switch known := m.contents[key]; {
	case known == rules.HoldsSecret: // a key that has been cut from its first line is still one
	case found != rules.Unseen:
		put(&m.contents, strings.Clone(key), found)
	default:
		delete(m.contents, key)
	}
}

// NoteSecretContent says that a file must be taken to hold a secret.
func (g *Gate) NoteSecretContent(file string) {
	put(&g.memory().contents, strings.Clone(subject.Key(file)), rules.HoldsSecret)
}

// keptSecrets returns what earlier interpreters wrote where.
func (g *Gate) keptSecrets() map[string][]ifc.Provenance {
	if !g.seesDisk() || mutant.Off == mutant.KeptLabel {
		return nil
	}
	m := g.memory()
	if m.secrets == nil {
		m.secrets = map[string][]ifc.Provenance{}
		kept, err := g.config.Disk.Labels()
		if err != nil {
			m.secrets["/"] = []ifc.Provenance{unreadable(err)}
		}
		for name, secrets := range kept {
			m.secrets[subject.Key(name)] = secrets
		}
	}
	return m.secrets
}

// kept returns the label that earlier interpreters left on a file, or on a folder above it.
func (g *Gate) kept(t rules.Target, at ifc.Site) (l Label) {
	if t.Kind != rules.File || len(g.keptSecrets()) == 0 {
		return 0
	}
	for name := range subject.Lineage(t.Name) {
		l = g.labels.Join(l, g.labelOf(g.mem.secrets[name], at))
	}
	return l
}

// keep adds secrets to those that are kept for a file.
func (g *Gate) keep(name string, t rules.Target, secrets Label) error {
	if secrets == 0 || g.keptSecrets() == nil {
		return nil
	}
	had := g.labelOf(g.mem.secrets[t.Name], ifc.Site{})
	if g.labels.Covers(had, secrets) {
		return nil
	}
	return g.store(name, t, g.labels.Join(had, secrets))
}

// forget leaves a file with no kept secrets but these.
func (g *Gate) forget(name string, t rules.Target, secrets Label) error {
	if g.keptSecrets()[t.Name] == nil {
		return nil
	}
	return g.store(name, t, secrets)
}

func (g *Gate) store(name string, t rules.Target, secrets Label) error {
	var origins []ifc.Provenance
	for e := range g.labels.Entries(secrets) {
		p := e.Provenance
		if g.hides(callerViewer, g.mem.NamedBy[p.Subject()]) {
			p = ifc.Provenance{Kind: ifc.File, Origin: name, Sensitivity: ifc.High, ByContent: true}
		}
		origins = append(origins, p)
	}
	if err := g.config.Disk.Label(name, origins); err != nil {
		return fmt.Errorf("the label of a file that would hold a secret cannot be kept, so it was not written: %w", err)
	}
	g.mem.secrets[strings.Clone(t.Name)] = origins
	return nil
}

// Files returns a function that says how sensitive a file is, as things stand now. It is
// safe on any goroutine. With no content it goes by names and labels alone.
func (g *Gate) Files() func(path string, content io.ReaderAt) ifc.Sensitivity {
	g.lookAround()
	set, m, labelled := g.rules, g.memory(), map[string]ifc.Sensitivity{}
	note := func(name string, origins []ifc.Provenance) {
		for _, p := range origins {
			labelled[name] = max(labelled[name], p.Sensitivity)
		}
	}
	for name, origins := range g.keptSecrets() {
		note(name, origins)
	}
	for t, w := range m.Written {
		if t.Kind == rules.File {
			note(t.Name, g.labels.Provenances(w.Content))
		}
	}
	leadsTo := maps.Clone(m.leadsTo)
	return func(path string, content io.ReaderAt) (worst ifc.Sensitivity) {
		t := rules.TargetOf(rules.File, path)
		if content != nil {
			head, _ := io.ReadAll(io.NewSectionReader(content, 0, rules.MaxSniffedBytes)) // what cannot be read here cannot be by its reader either
			t.Content = rules.FileContent(head, len(head) < rules.MaxSniffedBytes)
		}
		for _, name := range append(aliasesIn(leadsTo, t.Name), t.Name) {
			marking, _ := set.Classify(rules.Target{Kind: rules.File, Name: name, Content: t.Content}) // a tie counts as High
			worst = max(worst, ifc.Sensitivity(marking.Sensitivity))
		}
		for name := range subject.Lineage(t.Name) {
			worst = max(worst, labelled[name])
		}
		return worst
	}
}
