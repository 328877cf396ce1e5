// Package rehearsal turns what a script did to a copy-on-write view into the
// plan that its author may see, and into fingerprints that tell when it is stale.
package rehearsal

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/risk"
)

// maxArgumentBytes bounds the arguments that one plan shows.
const maxArgumentBytes = 16 << 20

// File has the fields of adjutant.PlannedFile.
type File struct {
	Path, Change, Type, Diff, Note string
	Action                         ifc.Action
	Rule                           string
	Withheld                       bool
}

// Call has the fields of adjutant.PlannedCall.
type Call struct {
	ifc.Record
	Arguments              map[string]any
	Irreversible, Repeated bool
}

// View is a plan as the script's author may see it.
type View struct {
	Files    []File
	Calls    []Call
	Withheld bool
	// Shown lists the origins of all that it and the script's output give away.
	Shown []ifc.Provenance
}

// Watcher keeps what the gate's records leave out of a script's calls.
type Watcher struct {
	in    *rt.Interp
	calls []watched
	room  int
	shown gate.Label
	// named holds the subjects that the records show, and verdicts the strictest
	// record of those that changed each path.
	named    map[string]bool
	verdicts map[string]*ifc.Record
	// survey and sensitivityBefore judge files as they were before the script, which may
	// have cleared a file's label by replacing it. Replaced holds those versions by path.
	survey            gate.Survey
	sensitivityBefore func(path string, content io.ReaderAt) ifc.Sensitivity
	replaced          map[string]*effects.Version
}

type watched struct {
	name                   string
	site                   ifc.Site
	label                  gate.Label
	arguments              map[string]any
	changes                []string
	irreversible, repeated bool
}

// Watch starts to watch an interpreter's calls.
func Watch(in *rt.Interp) *Watcher {
	w := &Watcher{in: in, room: maxArgumentBytes, named: map[string]bool{}, verdicts: map[string]*ifc.Record{}}
	w.sensitivityBefore, w.replaced = in.Gate.Files(), map[string]*effects.Version{}
	in.Observe = w.observe
	return w
}

func (w *Watcher) observe(c gate.Call, rebuilt bool) {
	call, risky, outward := watched{name: c.Name, site: c.Site, irreversible: Irreversible(c), repeated: fetches(c)}, false, false
	for _, e := range c.Effects {
		tags := e.Tags
		if len(tags) == 0 {
			tags = c.Profile.Tags
		}
		risky = risky || !onlyOutput(tags)
		outward = outward || e.Subject.Kind != ifc.File && e.Subject.Kind != 0 || len(e.Tags) == 0
		call.label = w.in.Labels.Join(call.label, e.SubjectLabel)
		for _, argument := range e.Data {
			call.label = w.in.Labels.Join(call.label, argument.Label)
		}
		if e.Subject.Kind == ifc.File && (slices.Contains(tags, risk.WritesFiles) || slices.Contains(tags, risk.DeletesFiles)) {
			call.changes = append(call.changes, e.Subject.Name)
		}
	}
	if outward && c.Args != nil && w.room > 0 {
		text := data.JSON(data.Plain(c.Args())) // a copy, with no view of the script's strings
		if w.room -= len(text); w.room > 0 {
			_ = data.Decode(text, &call.arguments)
		}
	}
	if risky && rebuilt {
		w.calls[len(w.calls)-1] = call
	} else if risky {
		w.calls = append(w.calls, call)
	}
}

func onlyOutput(tags []risk.Tag) bool { return len(tags) == 1 && tags[0] == risk.WritesOutput }

// View returns the plan, once the script has ended. Survey judges the real files. The
// interpreter is of no further use.
func (w *Watcher) View(changes []effects.Change, records []ifc.Record, survey gate.Survey) View {
	var v View
	g := w.in.Gate
	w.survey = survey
	if g.Holding() || g.ControlBarred() {
		// Which files and calls there are could spell out the secret.
		for _, r := range records {
			v.Calls = append(v.Calls, Call{Record: r})
		}
		v.Withheld = true
	} else {
		w.listCalls(&v, records)
		w.listFiles(&v, changes)
	}
	v.Shown = w.in.Labels.Provenances(w.in.Labels.Join(w.shown, g.Told()))
	return v
}

func (w *Watcher) listCalls(v *View, records []ifc.Record) {
	for i := range records {
		r := &records[i]
		if onlyOutput(r.Tags) && r.Action == ifc.Allow {
			continue
		}
		call := Call{Record: *r}
		w.named[r.Subject] = true
		if len(w.calls) > 0 && w.calls[0].name == r.Call && w.calls[0].site.Line == r.Line {
			seen := w.calls[0]
			w.calls = w.calls[1:]
			if r.Outcome == ifc.Allowed {
				call.Irreversible, call.Repeated = seen.irreversible, seen.repeated
			}
			if seen.arguments != nil && w.shows(seen.label) {
				call.Arguments = seen.arguments
			} else if seen.arguments != nil {
				call.Withheld = true
			}
			for _, p := range seen.changes {
				if worst := w.verdicts[p]; r.Outcome == ifc.Allowed && (worst == nil || r.Action > worst.Action) {
					w.verdicts[p] = r
				}
			}
		}
		v.Calls, v.Withheld = append(v.Calls, call), v.Withheld || call.Withheld
	}
}

// shows reports whether data may be shown, and if so counts it as shown.
func (w *Watcher) shows(l gate.Label) bool {
	if w.in.Gate.Barred(l) {
		return false
	}
	w.shown = w.in.Labels.Join(w.shown, l)
	return true
}

func (w *Watcher) listFiles(v *View, changes []effects.Change) {
	var unnamed *File
	for _, c := range changes {
		w.replaced[c.Path] = c.Before
	}
	for _, c := range changes {
		if !w.showsName(c) {
			if unnamed == nil {
				unnamed = &File{Path: ifc.Withheld, Change: "changed", Type: "file", Withheld: true}
				unnamed.Note = "one or more paths are created, changed or deleted whose names may not be shown"
			}
			if r := w.verdict(c.Path); r.Action > unnamed.Action {
				unnamed.Action = r.Action
			}
			continue
		}
		f := w.file(c)
		v.Files, v.Withheld = append(v.Files, f), v.Withheld || f.Withheld
	}
	if unnamed != nil {
		v.Files, v.Withheld = append(v.Files, *unnamed), true
	}
}

// verdict is the strictest on a path, or else on the nearest folder above it.
func (w *Watcher) verdict(p string) *ifc.Record {
	for ; p != path.Dir(p); p = path.Dir(p) {
		if r := w.verdicts[p]; r != nil {
			return r
		}
	}
	return new(ifc.Record)
}

func file(p string) ifc.Subject { return ifc.Subject{Kind: ifc.File, Name: p} }

// showsName allows a name that is made of nothing barred, and that the script
// gave itself or could have listed.
func (w *Watcher) showsName(c effects.Change) bool {
	if !w.shows(w.in.Gate.Existence(file(c.Path))) {
		return false
	}
	from := c.Path
	if c.After != nil {
		from = c.After.From
	}
	if from == "" || w.named[c.Path] || path.Base(from) != path.Base(c.Path) {
		return true
	}
	folder := file(path.Dir(from))
	sensitivity, err := w.in.Gate.Policy().Sensitivity(folder)
	origin := ifc.Provenance{Kind: ifc.File, Origin: folder.Name, Sensitivity: sensitivity}
	return err == nil && w.readable(folder.Name) && w.shows(w.in.Labels.Of(origin, ifc.Site{}))
}

// readable reports whether a script could read p without asking.
func (w *Watcher) readable(p string) bool {
	e, err := w.in.Gate.Policy().Explain(ifc.Question{
		Call: "File.read", Profile: risk.Profile{Tags: []risk.Tag{risk.ReadsFiles}}, Subject: file(p),
		Args: map[string]any{"path": p, "paths": []any{p}},
	})
	return err == nil && e.Action == ifc.Allow
}

// showsContent allows what the script could read and print.
func (w *Watcher) showsContent(p string, v *effects.Version) bool {
	if v == nil || v.Info.Mode.IsDir() {
		return true
	}
	l, err := w.in.Gate.Carried(p, ifc.Site{})
	if err != nil || v.From != "" && !w.readable(v.From) {
		return false
	}
	if v.From != "" {
		l = w.in.Labels.Join(l, w.labelBefore(v.From, v))
	}
	return w.shows(l)
}

// labelBefore returns the label that the real file p has. Some of its content is in v.
func (w *Watcher) labelBefore(p string, v *effects.Version) (l gate.Label) {
	if before := w.replaced[p]; before != nil {
		v = before
	}
	origins, err := w.survey(p, v.Data, v.Whole)
	if len(origins) == 0 && w.sensitivityBefore(p, nil) == ifc.High || err != nil {
		origins = append(origins, ifc.Provenance{Kind: ifc.File, Origin: p, Sensitivity: ifc.High, ByContent: true})
	}
	for _, origin := range origins {
		l = w.in.Labels.Join(l, w.in.Labels.Of(origin, ifc.Site{}))
	}
	return l
}

func (w *Watcher) file(c effects.Change) File {
	f, latest := File{Path: c.Path, Change: "changed"}, c.After
	if c.Before == nil {
		f.Change = "created"
	} else if c.After == nil {
		f.Change, latest = "deleted", c.Before
	}
	r := w.verdict(c.Path)
	f.Type, f.Action, f.Rule = typeOf(latest), r.Action, r.Rule
	switch {
	case c.After == nil:
	case !w.showsContent(c.Path, c.After):
		f.Withheld, f.Note = true, "its content is withheld"
	case !w.showsContent(c.Path, c.Before):
		f.Diff, f.Note = compare(c.Path, nil, c.After)
		f.Withheld, f.Note = true, strings.TrimSuffix("what it replaces is withheld; "+f.Note, "; ")
	case c.After.Info.Mode.IsDir() && !w.showsMode(c.Path):
	default:
		f.Diff, f.Note = compare(c.Path, c.Before, c.After)
	}
	return f
}

func (w *Watcher) showsMode(folder string) bool {
	l, err := w.in.Gate.Source(file(folder), ifc.Site{})
	return err == nil && w.shows(l)
}

func typeOf(v *effects.Version) string {
	switch {
	case v.Info.Mode.IsDir():
		return "folder"
	case v.Info.Mode&fs.ModeSymlink != 0:
		return "link"
	}
	return "file"
}

func isText(v *effects.Version) bool {
	return v.Whole && utf8.Valid(v.Data) && bytes.IndexByte(v.Data, 0) < 0
}

// compare describes a change that may be shown.
func compare(p string, before, after *effects.Version) (unified, note string) {
	var notes []string
	oldName := p
	switch {
	case before == nil:
		before, oldName = &effects.Version{Whole: true}, "/dev/null"
	case typeOf(before) != typeOf(after):
		notes = append(notes, "it replaces a "+typeOf(before))
	case before.Info.Mode != after.Info.Mode:
		notes = append(notes, fmt.Sprintf("mode %04o becomes %04o", before.Info.Mode.Perm(), after.Info.Mode.Perm()))
	case before.Whole && after.Whole && bytes.Equal(before.Data, after.Data):
		notes = append(notes, "its content stays the same")
	}
	switch {
	case typeOf(after) == "folder":
	case typeOf(after) == "link":
		notes = append(notes, "it leads to "+string(after.Data))
	case isText(before) && isText(after):
		text := string(diff.Diff(oldName, before.Data, p, after.Data))
		unified = strings.TrimPrefix(text, "diff "+oldName+" "+p+"\n")
	default:
		notes = append(notes, fmt.Sprintf("%d bytes become %d, too large or not text", before.Info.Size, after.Info.Size))
	}
	return unified, strings.Join(notes, "; ")
}
