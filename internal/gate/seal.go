package gate

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/testkit/mutant"
	"github.com/adjutant/adjutant/risk"
)

// A secret is data that the policy keeps from the output. It is sealed until a script
// is allowed to open it. From then on the evaluation's result is held: the script's
// author gets none of it, unless a person releases it.

var openingTags = []risk.Tag{risk.OpensSecret}

func (g *Gate) seals() bool { return g.Policy().Tracking() != ifc.TrackData && !g.rules.FirstRelease }

// Sealed returns the origins in l whose data a script may not look inside yet.
func (g *Gate) Sealed(l Label) Label {
	if l == 0 || !g.HasSecrets() || mutant.Off == mutant.Sealing {
		return 0
	}
	secret := g.barred(exposure{l, ifc.ViaData})
	if secret == 0 || g.mem.Opened == topLabel {
		return 0
	}
	return g.labels.Without(secret, g.mem.Opened)
}

// HasSecrets reports whether any label could be sealed. It lets a script that has met no
// secret skip every test for one.
func (g *Gate) HasSecrets() bool {
	t := g.labels.t
	if t == nil || g.hasSecrets {
		return g.hasSecrets
	}
	for ; g.examined < len(t.nodes) && !g.hasSecrets; g.examined++ {
		g.hasSecrets = g.examined > 0 && t.nodes[g.examined].bit == 0 && g.seals() && g.Barred(Label(g.examined))
	}
	g.hasSecrets = g.hasSecrets || t.full()
	return g.hasSecrets
}

// RefuseOutput returns a refusal if the policy rejects sealed data at the output, whoever is asked.
func (g *Gate) RefuseOutput(ctx context.Context, call string, at ifc.Site, sealed Label) error {
	c := outputCall(call, at, sealed)
	var j judgement
	if err := g.judge(&c, &j); err != nil || j.Action != rules.Reject {
		return err
	}
	_, err := g.Check(ctx, c)
	return err
}

// Open decides whether the script may look inside what is sealed in l. The decision
// depends on the label alone, so a refusal tells the script nothing. A refusal stands for
// the rest of the evaluation, which spares the person the same question in a loop.
func (g *Gate) Open(ctx context.Context, l Label, at ifc.Site) error {
	sealed := g.Sealed(l)
	if sealed == 0 {
		return nil
	}
	m := g.memory()
	for refused, refusal := range m.refusedOn {
		if g.labels.Covers(sealed, refused) && g.labels.Covers(refused, sealed) {
			return refusal
		}
	}
	_, err := g.Check(ctx, Call{
		Name: ifc.Opening, Profile: risk.Profile{Tags: openingTags, Severity: risk.Warning}, Site: at,
		Effects: []Effect{{Tags: openingTags, Data: []Argument{{Label: sealed}}}},
	})
	if refusal, ok := errors.AsType[*Refusal](err); ok && len(m.refusedOn) < maxRefusals {
		put(&m.refusedOn, sealed, refusal)
	}
	if err == nil {
		g.Opened(sealed, at)
	}
	return err
}

// maxRefusals bounds the list that each opening searches.
const maxRefusals = 64

// Opened says that what the script does from here on may depend on the bytes of l.
func (g *Gate) Opened(l Label, at ifc.Site) {
	sealed := g.Sealed(l)
	if sealed == 0 {
		return
	}
	if g.run.Opening != nil {
		g.run.Opening()
	}
	if mutant.Off != mutant.Holding {
		g.hold(sealed)
	}
	g.mem.Opened = g.labels.Join(g.mem.Opened, sealed)
	g.Raise(sealed, at)
}

// holds reports whether a result must be held once l is in the control label.
func (g *Gate) holds(l Label) bool {
	return g.seals() && mutant.Off != mutant.Holding && g.barred(exposure{g.unseen(l), ifc.ViaControl}) != 0
}

// A checkpoint is a gate as it was when a result began to be held.
type checkpoint struct {
	memory Memory
	labels labelMark
	// wrote holds the files and stores that have been written since.
	wrote map[rules.Target]bool
}

func (g *Gate) hold(because Label) {
	m := g.memory()
	if m.undo == nil {
		m.undo = &checkpoint{memory: g.Save().clone(), labels: g.labels.table().mark()}
	}
	if !m.holding {
		m.holding, m.firstHeld = true, because
	}
}

// Holding reports whether the evaluation's result is held. Until [Gate.Release] says
// otherwise, nothing that has happened since may reach the script's author.
func (g *Gate) Holding() bool { return g.mem != nil && g.mem.holding }

// Unreleased reports whether a result was held and never released. The interpreter's
// state then depends on a secret, and every later result is held until that is undone.
func (g *Gate) Unreleased() bool { return g.mem != nil && g.mem.undo != nil }

// Told returns the label of all that the evaluation has told its author. If a held result
// was not released, that is what it had told before the holding began.
func (g *Gate) Told() Label {
	if g.Unreleased() {
		return g.labels.Join(g.mem.undo.memory.Control, g.mem.undo.memory.Shown)
	}
	return g.Released()
}

// Release decides whether the author may see a held result, whose text is given. All of it
// must have passed CheckOutput. It may be called after the script was stopped.
func (g *Gate) Release(ctx context.Context, script, text string) error {
	m := g.memory()
	data := m.held
	g.run.Live, g.run.Waiting, g.run.MaxCalls = nil, nil, 0
	if err := g.live(); err != nil {
		return err
	}
	_, err := g.check(ctx, Call{
		Name: ifc.Release, Profile: risk.Profile{Tags: outputTags, Severity: risk.Warning}, Site: ifc.Site{File: script},
		Effects: []Effect{{Tags: outputTags, Subject: stdout, Data: []Argument{{Label: data}}}},
		held:    &ifc.HeldResult{Text: text},
	})
	if err == nil {
		m.Released, m.undo = g.labels.Join(m.Released, g.labels.Join(data, g.control)), nil
		// The calls in between are left out, since their order was not shown to the person.
		if !g.run.DropRecords {
			g.records = append(g.records, ifc.Record{
				Call: ifc.Release, File: script, Tags: outputTags, Subject: stdout.Name, Outcome: ifc.Allowed, Matches: []ifc.Match{}, Withheld: true,
			})
		}
	}
	return err
}

// Secrets lists the secrets whose opening began the holding of this evaluation's result.
// Later ones would tell how the script went. It is empty if an earlier evaluation began it.
func (g *Gate) Secrets() (secrets []ifc.Provenance) {
	for e := range g.labels.Entries(g.mem.firstHeld) {
		secrets = append(secrets, g.provenanceFor(callerViewer, e.Provenance))
	}
	return secrets
}

// sealAgain is for when the scripts' variables are gone, and with them all that was
// learnt from a secret. If a result is still held, the gate goes back to how it was
// before, since even the order in which it met its labels could spell the secret out.
func (g *Gate) sealAgain() {
	if g.mem == nil {
		return
	}
	if undo := g.mem.undo; undo != nil {
		files := g.writtenWhileHeld()
		g.labels.t.cut(undo.labels)
		g.Restore(&undo.memory)
		g.relabel(files)
	}
	g.mem.Opened, g.mem.evaluation = 0, evaluation{}
}

func (g *Gate) writtenWhileHeld() map[rules.Target][]ifc.Provenance {
	files := map[rules.Target][]ifc.Provenance{}
	if g.Unreleased() {
		for t := range g.mem.undo.wrote {
			if t.Kind != rules.Env { // the script's copy of a variable is gone
				files[t] = g.labels.Provenances(g.labels.Join(g.mem.Written[t].Content, g.mem.Opened))
			}
		}
	}
	return files
}

func (g *Gate) relabel(files map[rules.Target][]ifc.Provenance) {
	for _, t := range slices.SortedFunc(maps.Keys(files), func(a, b rules.Target) int { return strings.Compare(a.Name, b.Name) }) {
		g.noteWrite(t, g.labelOf(files[t], ifc.Site{}))
	}
}
