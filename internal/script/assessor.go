package script

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/walker"
	"github.com/adjutant/adjutant/internal/walker/natives"
	"github.com/adjutant/adjutant/modules"
	"github.com/adjutant/adjutant/risk"
)

// Assessor is what one interpreter keeps for assessments.
type Assessor struct {
	rt       *rt.Interp
	loader   *Loader
	registry *modules.Registry
	history  walker.History
	world    natives.World
	// loaded counts the libraries that the runtime had when a script last ended.
	loaded int
	// inert says that nothing which has run so far names a way to change something.
	inert bool
	// hostChanges and mentioned spare looking through a library or program twice.
	hostChanges map[*rt.Library]*changes
	mentioned   struct {
		program *Program
		loaded  int
		mention
	}
	// running is the program being evaluated, and current its assessment, which
	// is made when it is first needed.
	running *Program
	current *walker.Assessment
}

// NewAssessor returns the assessor of an interpreter that has run nothing yet.
func NewAssessor(in *rt.Interp, loader *Loader) Assessor {
	registry := loader.Registry
	return Assessor{rt: in, loader: loader, registry: registry, inert: true, world: natives.World{Registry: registry, Source: librarySource}}
}

// AssumeWorst returns an assessment that lists every standard risky call.
func AssumeWorst(p *Program, reason string) *risk.Assessment {
	return walker.AssumeWorst(&natives.World{Registry: new(modules.Registry), Source: librarySource}, p.Tree, reason).Assessment
}

// noteHostLoads tells the walker of the libraries loaded between evaluations.
func (a *Assessor) noteHostLoads() {
	loaded := a.rt.Loaded()
	a.world.Preloaded = append(a.world.Preloaded, loaded[min(a.loaded, len(loaded)):]...)
	a.loaded = len(loaded)
}

func librarySource(library *rt.Library) *ast.Program {
	if p, err := libraryProgram(library); err == nil {
		return p.Tree
	}
	return nil // it cannot be loaded, so has no calls to list
}

// worldWithFiles is the world of a program that loads other files.
type worldWithFiles struct {
	*natives.World
	registry  *modules.Registry
	relatives map[relativeKey]*relative
}

// Files implements walker.World.
func (w worldWithFiles) Files(from string, accepts func(path string) bool) (files []walker.File) {
	for key, found := range w.relatives {
		if key.from != from || !accepts(key.path) || found.failure != "" {
			continue
		}
		file := walker.File{Path: key.path}
		if p := found.program; p != nil {
			file.Program, file.Foreign = p.Tree, onLoadPath(w.registry, p.Name())
		}
		files = append(files, file)
	}
	slices.SortFunc(files, func(x, y walker.File) int { return strings.Compare(x.Path, y.Path) })
	return files
}

func (a *Assessor) worldOf(p *Program) walker.World {
	if len(p.relatives) > 0 {
		return worldWithFiles{&a.world, a.registry, p.relatives}
	}
	return &a.world
}

// Assess returns the assessment of p if it ran next, with its certain errors. It
// is for use between evaluations. Stopped, if not nil, says when to give up.
func (a *Assessor) Assess(p *Program, stopped func() bool) *risk.Assessment {
	a.noteHostLoads()
	a.history.Judge, a.history.Stopped = judge{a}, stopped
	defer func() { a.history.Judge, a.history.Stopped = nil, nil }()
	return a.assess(p).Assessment
}

func (a *Assessor) assess(p *Program) *walker.Assessment {
	// After an error the assessment assumes the worst, and says why.
	assessment, _ := a.history.Assess(a.worldOf(p), p.Tree)
	return assessment
}

// Begin records that p is about to run.
func (a *Assessor) Begin(p *Program) {
	a.noteHostLoads()
	a.running = p
	a.inert = a.inert && !a.mentions(p).anyChange
}

// End records that the program has run, to its last statement if completed.
func (a *Assessor) End(completed bool) {
	a.history.Commit(a.worldOf(a.running), a.running.Tree, completed)
	a.running, a.current, a.loaded = nil, nil, len(a.rt.Loaded())
}

// HostSet records that the host gave plain data to a local, global or constant.
func (a *Assessor) HostSet(name string) {
	a.noteHostLoads()
	a.history.SetData(&a.world, name)
}

// Current returns the assessment of the running program. Most programs make no
// call that the gate asks about, and so are never assessed.
func (a *Assessor) Current() *walker.Assessment {
	if a.current == nil {
		a.history.Stopped = func() bool { return a.rt.Live() != nil }
		a.current = a.assess(a.running)
		a.history.Stopped = nil
	}
	return a.current
}

// Lists reports whether the running program's assessment covers a call. The gate
// refuses one that it does not.
func (a *Assessor) Lists(call string, at ifc.Site, effects []gate.Effect) bool {
	assessment := a.Current()
	// Computed code may load more of its kind, if the script's line is listed as reading files.
	loads := a.loader.reading && call == "File.read"
	if fn := a.rt.ScriptCode(); fn != nil && fn.Made() != nil && !loads && !assessment.Saw(fn.Source) {
		return false
	}
	given := func(s walker.Subject) []string { return a.rt.GivenSubjects(s.Position, s.Rest, s.Keyword) }
	for _, effect := range effects {
		if !assessment.Lists(call, at.File, at.Line, effect.Tags, given) && (!onLoadPath(a.registry, at.File) || !assessment.Outlines(call, effect.Tags)) {
			return false
		}
	}
	// An assessment that the end of the run cut short lists everything.
	return assessment.GaveUp == "" || a.rt.Live() == nil
}

// Save returns what the walker knows of the programs that have run, and whether none of
// them names a way to change something.
func (a *Assessor) Save() (history []byte, inert bool, err error) {
	history, err = a.history.Save()
	return history, a.inert, err
}

// Restore takes over what Save returned, once the runtime has been restored.
func (a *Assessor) Restore(saved []byte, inert bool) {
	a.noteHostLoads()
	a.history, a.inert = walker.RestoreHistory(&a.world, saved), inert
}
