package disk

import (
	"slices"

	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// Labels go by names, and a hard link gives a file a second name, its twin, that nobody can
// find from the first. So a file with twins is never let become a secret, and any lesser
// label that reaches one of the twins which the script has made reaches them all.

// Twinning plans a hard link. Whoever has either name can read and change the other, so
// the file needs both grants, and neither name may be a secret's.
func (d Disk) Twinning(file, twin Path) []gate.Effect {
	carried := d.Carried(file)
	if g := d.c.Interp().Gate; d.Visible(file) && (g.MakesSecret(carried) || g.MakesSecret(d.Carried(twin))) {
		d.refuseTwin(twin.Given)
	}
	d.noteTwin(file.Name, twin.Name)
	d.c.Interp().Gate.NoteShuffle(twin.Name)
	return []gate.Effect{d.Effect(file, risk.ReadsFiles), d.Writing(file, 0), d.Writing(twin, carried)}
}

// Moving plans for a file to take a new name, which its twins must know.
func (d Disk) Moving(from, to Path) {
	d.refuseSecretName(from, to.Name)
	d.c.Interp().Gate.NoteShuffle(to.Name)
	if d.twins[from.Name] != nil {
		d.noteTwin(from.Name, to.Name)
	}
}

// A twinSet lists the names that one file has had. Some may be gone.
type twinSet struct{ names []string }

func (d Disk) noteTwin(file, twin string) {
	if d.twins == nil {
		d.twins = map[string]*twinSet{}
	}
	for _, name := range [...]string{file, twin} {
		if d.twins[name] == nil {
			d.c.Charge(entryCost + len(name))
			d.twins[name] = &twinSet{[]string{name}}
		}
	}
	if set, other := d.twins[file], d.twins[twin]; set != other {
		d.c.Step(len(other.names))
		set.names = append(set.names, other.names...)
		for _, name := range other.names {
			d.twins[name] = set
		}
	}
}

// throughTwins repeats each labelled write on the other names of its file.
func (d Disk) throughTwins(effects []gate.Effect) []gate.Effect {
	all := slices.Clip(effects)
	for _, e := range effects {
		set := d.twins[e.Subject.Name]
		if set == nil || !slices.Contains(e.Tags, risk.WritesFiles) || e.Data[len(e.Data)-1].Label == 0 && d.c.Interp().Gate.Control() == 0 {
			continue
		}
		for _, name := range set.names {
			d.c.Charge(entryCost + len(name))
			e.Subject.Name, e.Simulated = name, true // its grant was checked when it was linked
			all = append(all, e)
		}
	}
	return all
}

func (d Disk) keepSecretsFromTwins(effects []gate.Effect) {
	for _, e := range effects {
		if slices.Contains(e.Tags, risk.WritesFiles) && d.c.Interp().Gate.MakesSecret(e.Data[len(e.Data)-1].Label) && d.hasTwin(Path{Name: e.Subject.Name}) {
			d.refuseTwin(e.Subject.Name)
		}
	}
}

func (d Disk) refuseSecretName(file Path, name string) {
	if d.c.Interp().Gate.IsSecretName(name) && d.hasTwin(file) {
		d.refuseTwin(file.Given)
	}
}

func (d Disk) hasTwin(p Path) bool {
	if d.c.FirstRelease() { // its journals hold no such look
		return false
	}
	info, _ := d.Probe(p)
	return info.Mode.IsRegular() && info.Links > 1
}

func (d Disk) refuseTwin(name string) {
	Raise(d.c, &effect.Error{Code: effect.EPERM, Detail: "a file with a hard link cannot be a secret: use a copy"}, "", name)
}
