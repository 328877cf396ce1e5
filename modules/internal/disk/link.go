package disk

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/modules/internal/paths"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// Another program may follow a symbolic link, so what a script's link leads to,
// now or later, has reached the place where the link lies.

// maxHops is how many links one path may pass through, as on Linux.
const maxHops = 40

// Linking plans a link with this text, and gives the label of all it leads to.
func (d Disk) Linking(link Path, text string) (carried gate.Label) {
	if i, found := slices.BinarySearch(d.links, link.Name); !found {
		d.c.Charge(entryCost + len(link.Name))
		d.links = slices.Insert(d.links, i, link.Name)
	}
	target, _ := d.route(link.Name, text)
	for _, e := range d.Tree(Path{Given: text, Name: target}) {
		d.refuseSecretName(e.Path, link.Name+e.Below)
		carried = d.c.Interp().Labels.Join(carried, d.Carried(e.Path))
	}
	return carried
}

// CarriedTo is the label that a copy or move of from takes to dest, where a
// relative link leads somewhere new.
func (d Disk) CarriedTo(from Entry, dest Path) gate.Label {
	carried := d.CarriedAway(from.Path)
	if from.Type&fs.ModeSymlink != 0 {
		if text, ok := d.linkText(from.Name); ok {
			return d.c.Interp().Labels.Join(carried, d.Linking(dest, text))
		}
	}
	return carried
}

// linkText is for planning, as Probe is. Outside the grants it reads no link,
// and gives only the canonical path.
func (d Disk) linkText(name string) (string, bool) {
	if !d.Visible(Path{Name: name}) {
		p, err := d.TryResolve(name, true)
		return p.Name, err == nil && p.Name != name
	}
	result, err := d.call(effect.FileOp{Op: effect.ReadLink, Path: name})
	return result.Path, err == nil
}

// route gives where a link leads, and each name on the way. Unlike Resolve it
// goes on past a folder that does not exist yet.
func (d Disk) route(link, text string) (target string, passed []string) {
	target = path.Dir(link)
	var ahead []string
	follow := func(text string) {
		if subject.IsAbsolute(text) {
			volume := filepath.VolumeName(text)
			target, text = volume+"/", text[len(volume):]
		}
		ahead = append(paths.Names(text), ahead...)
	}
	follow(text)
	for hops := 0; len(ahead) > 0 && hops < maxHops; {
		target, ahead = path.Join(target, ahead[0]), ahead[1:]
		d.c.Charge(len(target))
		passed = append(passed, target)
		if text, ok := d.linkText(target); ok {
			target, hops = path.Dir(target), hops+1
			follow(text)
		}
	}
	return target, passed
}

// throughLinks repeats each labelled change on the script's links that show it.
func (d Disk) throughLinks(effects []gate.Effect) []gate.Effect {
	if len(d.links) == 0 {
		return effects
	}
	type reach struct {
		link, target string
		passed       []string
	}
	var reaches []reach
	control := d.c.Interp().Gate.Control()
	labelledChange := func(e gate.Effect) bool {
		return (slices.Contains(e.Tags, risk.WritesFiles) || slices.Contains(e.Tags, risk.DeletesFiles)) &&
			(control != 0 || slices.ContainsFunc(e.Data, func(a gate.Argument) bool { return a.Label != 0 }))
	}
	if !slices.ContainsFunc(effects, labelledChange) {
		return effects
	}
	for _, link := range d.links {
		if text, ok := d.linkText(link); ok {
			target, passed := d.route(link, text)
			reaches = append(reaches, reach{link, target, passed})
		}
	}
	all := slices.Clip(effects)
	for _, e := range effects {
		if !labelledChange(e) {
			continue
		}
		// A link may lie in a folder that another leads to. Each is taken once.
		names, left := []string{e.Subject.Name}, slices.Clone(reaches)
		for i := 0; i < len(names); i++ {
			d.c.Step(len(left))
			left = slices.DeleteFunc(left, func(r reach) bool {
				switch name := names[i]; {
				case subject.Within(name, r.target):
					names = append(names, path.Join(r.link, strings.TrimPrefix(name, r.target)))
				case slices.Contains(r.passed, name):
					names = append(names, r.link)
				default:
					return false
				}
				return true
			})
		}
		for _, name := range names[1:] {
			d.c.Charge(entryCost + len(name))
			e.Subject.Name, e.Simulated, e.Own = name, true, false // the link itself is not touched, so needs no grant
			all = append(all, e)
		}
	}
	return all
}

// noteLinks has a file go by the path that the script wrote, and by each link on the way.
func (d Disk) noteLinks(written, canonical string) {
	g := d.c.Interp().Gate
	if written = path.Clean(written); written == canonical || !g.NoteLink(written, canonical) {
		return
	}
	d.c.Charge(entryCost + len(written) + len(canonical))
	_, passed := d.route(written, written)
	for _, name := range passed {
		g.NoteFolder(path.Dir(name))
	}
}
