package gate

import (
	"maps"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate/rules"
)

// Memory is all that a gate keeps from one evaluation to the next. It is plain data, and
// snapshots name its fields, so a field is never renamed.
type Memory struct {
	Control Label
	// Raises are the additions to Control that RaisedAt does not list yet.
	Raises   []Raise
	RaisedAt map[ifc.Provenance]ifc.Site
	// Shown is what has reached the caller. It raises Control in the next evaluation.
	Shown   Label
	ShownAt ifc.Site

	// Opened is the secrets that scripts have looked inside, and Released those whose
	// results a person has let the caller see.
	Opened, Released Label

	Written map[rules.Target]*Written
	NamedBy map[ifc.Subject]Naming
	Answers map[Question]*Coverage
	Parties Parties
}

// A Raise is one addition to the control label.
type Raise struct {
	Label Label
	At    ifc.Site
}

// gateMemory is what only an interpreter that meets labels, files or asks needs.
type gateMemory struct {
	Memory
	// undo is what to go back to if the result that is held is never released.
	undo  *checkpoint
	runID string
	sorter
	traces
	evaluation
}

// An evaluation is the part of a gate's memory that Begin clears.
type evaluation struct {
	answers   map[Question]*Coverage
	outputs   map[outputKey]Label // output already allowed, with its result's label
	barred    map[exposure]Label
	approved  [2]Label // what a person let into the output, by data and by control
	refusedOn map[Label]*Refusal
	entrusted map[rules.Target]*Entrusted
	envGrants []string // for the audit log
	shownNow  Label    // what this evaluation has given its author
	// holding says that the result is held, because of the secrets in firstHeld. Held is
	// the label of what has been printed since.
	holding         bool
	firstHeld, held Label
	diskView
}

func (g *Gate) memory() *gateMemory {
	if g.mem == nil {
		g.mem = new(gateMemory)
	}
	return g.mem
}

// Save returns the gate's memory, which is valid until the gate is next used.
func (g *Gate) Save() *Memory {
	m := &g.memory().Memory
	m.Control = g.control
	return m
}

// Restore replaces the gate's memory with one whose labels are those of the gate's table.
func (g *Gate) Restore(m *Memory) { g.control, g.mem = m.Control, &gateMemory{Memory: *m} }

// clone returns a copy that shares nothing which changes.
func (m Memory) clone() Memory {
	m.Raises, m.RaisedAt, m.NamedBy = slices.Clone(m.Raises), maps.Clone(m.RaisedAt), maps.Clone(m.NamedBy)
	m.Written, m.Answers, m.Parties = cloneEach(m.Written), cloneEach(m.Answers), m.Parties.clone()
	return m
}

func cloneEach[K comparable, V any](m map[K]*V) map[K]*V {
	m = maps.Clone(m)
	for key, v := range m {
		m[key] = new(*v)
	}
	return m
}

// put stores into a map that is made on first use.
func put[K comparable, V any](m *map[K]V, k K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[k] = v
}
