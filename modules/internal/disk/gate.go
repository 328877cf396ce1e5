package disk

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// entryCost is roughly what a planned file costs besides its names: its Entry
// and its effects.
const entryCost = 512

var errFailed = errors.New("the effect failed")

// Private reports whether a canonical path is in the interpreter's temporary
// folder, which needs no grant.
func (d Disk) Private(name string) bool { return d.temp != "" && subject.Within(name, d.temp) }

// PrivateDir returns that folder, or an empty text if it has not been made.
func (d Disk) PrivateDir() string { return d.temp }

// TempDir is the interpreter's private folder, made on first use. The running
// native must have the tag WritesFiles.
func (d Disk) TempDir() string {
	if d.temp == "" {
		d.Judge([]gate.Effect{{Tags: []risk.Tag{risk.WritesFiles}, Simulated: true}}, func() {
			d.temp = d.Do("", Path{Given: "the temporary folder"}, effect.FileOp{Op: effect.TempDir}).Path
		})
	}
	return d.temp
}

// Effect describes what a call does to p.
func (d Disk) Effect(p Path, tags ...risk.Tag) gate.Effect {
	e := gate.Effect{Tags: tags, Subject: p.Subject(), SubjectLabel: p.Label, Simulated: d.Private(p.Name)}
	if p.Label != 0 {
		e.Data = []gate.Argument{{Name: "path", Label: p.Label}}
	}
	return e
}

// Writing describes a write to p of all that the call has read, and of carried.
func (d Disk) Writing(p Path, carried gate.Label, more ...risk.Tag) gate.Effect {
	e := d.Effect(p, append([]risk.Tag{risk.WritesFiles}, more...)...)
	e.Data = append(e.Data, gate.Argument{Name: "data", Label: d.c.Interp().Labels.Join(d.c.Total(), carried)})
	return e
}

// Carried is the label that a copy, move or link of p takes with it.
func (d Disk) Carried(p Path) gate.Label {
	in := d.c.Interp()
	l, err := in.Gate.Carried(p.Name, in.Site())
	d.c.CheckGate(err)
	return l
}

// CarriedAway is Carried for a copy or a move, which takes only what the file holds now.
func (d Disk) CarriedAway(p Path) gate.Label {
	in, carried := d.c.Interp(), d.Carried(p)
	if !in.Gate.MakesSecret(carried) || !d.isAuthored(p) {
		return carried
	}
	carried, err := in.Gate.CarriedOfAuthored(p.Name, in.Site())
	d.c.CheckGate(err)
	return carried
}

// isAuthored reports whether p still holds what the script wrote there. It is for planning, as Probe is.
func (d Disk) isAuthored(p Path) bool {
	g := d.c.Interp().Gate
	size, wrote := g.AuthoredSize(p.Name)
	if !wrote {
		return false
	}
	now, err := d.Try(effect.FileOp{Op: effect.Read, Path: p.Name, Size: size + 1})
	return err == nil && g.Authored(p.Name, now.Data)
}

// isOwn works out [gate.Effect.Own].
func (d Disk) isOwn(p Path, tags []risk.Tag) bool {
	changes := slices.Contains(tags, risk.WritesFiles) || slices.Contains(tags, risk.DeletesFiles)
	if !changes || !rules.IsSecretName(p.Name) || d.c.FirstRelease() || !d.Visible(p) || rules.IsReadByName(p.Name) && !d.Private(p.Name) {
		return false
	}
	info, exists := d.Probe(p)
	return !exists || info.Mode.IsRegular() && info.Size == 0 || d.isAuthored(p)
}

// ContentLabel returns the label of what has been read from p. Authored says that the
// gate found it to be what the script wrote there.
func (d Disk) ContentLabel(p Path, authored bool) gate.Label {
	if !authored {
		return d.c.LabelOf(p.Subject())
	}
	l, err := d.c.Interp().Gate.SourceOfAuthored(p.Subject(), d.c.Interp().Site())
	d.c.CheckGate(err)
	return l
}

// Exists says that the call's result depends on whether p exists, and as what.
func (d Disk) Exists(p Path) { d.c.AddLabel(d.c.Interp().Gate.Existence(p.Subject())) }

// Judge takes effects through the gate as one call, and then runs body, which
// must run no script code. With no effects it does nothing.
func (d Disk) Judge(effects []gate.Effect, body func()) {
	if len(effects) == 0 {
		return
	}
	verdict := d.c.Authorize(func() map[string]any {
		names := make([]any, len(effects))
		for i, e := range effects {
			names[i] = e.Subject.Name
		}
		return map[string]any{"path": names[0], "paths": names}
	}, effects...)
	outcome := errFailed
	defer func() { d.c.Done(verdict, outcome) }()
	body()
	outcome = nil
}

// Perform is Judge for effects that change files, whose labels then follow
// them. They are noted first, since body may fail half-way.
func (d Disk) Perform(effects []gate.Effect, body func()) {
	for i := range effects {
		effects[i].Own = d.isOwn(Path{Name: effects[i].Subject.Name}, effects[i].Tags)
	}
	effects = d.throughLinks(d.throughTwins(effects))
	d.Judge(effects, func() {
		in := d.c.Interp()
		d.keepSecretsFromTwins(effects)
		for _, e := range effects {
			writes := slices.Contains(e.Tags, risk.WritesFiles)
			if writes || slices.Contains(e.Tags, risk.DeletesFiles) {
				in.Gate.NoteName(e.Subject, e.SubjectLabel, in.Site())
			}
			if writes {
				d.c.CheckGate(in.Gate.NoteWrite(e.Subject, e.Data[len(e.Data)-1].Label))
			}
		}
		body()
	})
}

// Replaced says that a write which Perform made has left nothing else in its file.
func (d Disk) Replaced(writing gate.Effect) {
	d.c.CheckGate(d.c.Interp().Gate.NoteReplaced(writing.Subject, writing.Data[len(writing.Data)-1].Label))
}

// Read is Judge for reading one file.
func (d Disk) Read(p Path, body func()) { d.Judge([]gate.Effect{d.Effect(p, risk.ReadsFiles)}, body) }

// Granted reports whether the grants cover p for this tag.
func (d Disk) Granted(p Path, tag risk.Tag) bool {
	return d.Private(p.Name) || d.c.Interp().Gate.Policy().Granted(tag, p.Subject())
}

// Visible reports whether any grant covers p. Planning looks at nothing else.
func (d Disk) Visible(p Path) bool {
	return d.Granted(p, risk.ReadsFiles) || d.Granted(p, risk.WritesFiles) || d.Granted(p, risk.DeletesFiles)
}

// Probe looks at p to plan a call that has yet to be judged. Nothing that it
// finds may reach the script before then, so it never raises.
func (d Disk) Probe(p Path) (effect.Info, bool) {
	if !d.Visible(p) {
		return effect.Info{}, false
	}
	result, err := d.Try(effect.FileOp{Op: effect.Stat, Path: p.Name})
	return result.Info, err == nil
}

// Entry is one file of a [Disk.Tree].
type Entry struct {
	Path
	// Below is the path from the tree's root, which has none.
	Below string
	Type  fs.FileMode
}

// Tree lists root and all beneath it, each folder before what it holds, without
// following links. It is for planning, as Probe is.
func (d Disk) Tree(root Path) []Entry {
	info, _ := d.Probe(root)
	tree := []Entry{{Path: root, Type: info.Mode.Type()}}
	for i := 0; i < len(tree); i++ {
		dir := tree[i]
		if !dir.Type.IsDir() {
			continue
		}
		listing, _ := d.Try(effect.FileOp{Op: effect.List, Path: dir.Name}) // the work itself will fail here too
		for _, e := range listing.Entries {
			d.c.Charge(entryCost + 3*(len(dir.Name)+len(e.Name)))
			tree = append(tree, Entry{dir.Child(e.Name), dir.Below + "/" + e.Name, e.Type})
		}
	}
	return tree
}
