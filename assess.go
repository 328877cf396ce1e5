package adjutant

import (
	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/assess"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules"
	"github.com/adjutant/adjutant/risk"
)

// Assess lists every risky call that p could make if it ran next, given what
// earlier evaluations defined. It runs nothing and changes nothing. The gate
// refuses any call of a run that the assessment does not list.
//
// An interpreter that is busy or closed cannot look, so it gives an assessment
// that assumes the worst and says why in GaveUp.
func (in *Interpreter) Assess(p *Program) *risk.Assessment {
	if err := in.acquire(); err != nil {
		return risk.AssumeWorst(&assess.World{Registry: new(modules.Registry), Source: librarySource}, p.tree, err.Error())
	}
	defer in.release()
	// A program that cannot be adapted will not run at all.
	if adapted, err := in.adapt(p); err == nil {
		p = adapted
	}
	in.walker.noteHostLoads(in)
	return in.walker.assess(p)
}

// walker is what an interpreter keeps for assessments.
type walker struct {
	history risk.History
	world   assess.World
	// loaded counts the libraries that the runtime had when a script last ended.
	loaded int
	// current is the running program's assessment, made when first needed.
	current *risk.Assessment
}

// noteHostLoads tells the walker of the libraries loaded between evaluations.
func (w *walker) noteHostLoads(in *Interpreter) {
	w.world.Registry, w.world.Source = &in.registry, librarySource
	loaded := in.rt.Loaded()
	w.world.Preloaded = append(w.world.Preloaded, loaded[min(w.loaded, len(loaded)):]...)
	w.loaded = len(loaded)
}

func librarySource(library *rt.Library) *ast.Program {
	if p, err := libraryProgram(library); err == nil {
		return p.tree
	}
	return nil // it cannot be loaded, so has no calls to list
}

// worldWithFiles is the world of a program that uses require_relative.
type worldWithFiles struct {
	*assess.World
	relatives map[relativeKey]*relative
}

// Relative implements risk.World.
func (w worldWithFiles) Relative(from *ast.Program, path string) *ast.Program {
	if found := w.relatives[relativeKey{from.File, path}]; found != nil && found.program != nil {
		return found.program.tree
	}
	return nil
}

func (w *walker) worldOf(p *Program) risk.World {
	if len(p.relatives) > 0 {
		return worldWithFiles{&w.world, p.relatives}
	}
	return &w.world
}

func (w *walker) assess(p *Program) *risk.Assessment {
	// After an error the assessment assumes the worst, and says why.
	assessment, _ := w.history.Assess(w.worldOf(p), p.tree)
	return assessment
}

// ended records that p has run, to its last statement if completed.
func (w *walker) ended(in *Interpreter, p *Program, completed bool) {
	w.history.Commit(w.worldOf(p), p.tree, completed)
	w.current, w.loaded = nil, len(in.rt.Loaded())
}

// hostSet records that the host gave plain data to a local, global or constant.
func (w *walker) hostSet(in *Interpreter, name string) {
	w.noteHostLoads(in)
	w.history.SetData(&w.world, name)
}

// assessment is that of the running program. Most programs make no call that
// the gate asks about, and so are never assessed.
func (in *Interpreter) assessment() *risk.Assessment {
	if w := &in.walker; w.current == nil {
		w.history.Stopped = func() bool { return in.rt.Live() != nil }
		w.current = w.assess(in.running)
		w.history.Stopped = nil
	}
	return in.walker.current
}

// assessed is the gate's backstop.
func (in *Interpreter) assessed(call string, at ifc.Site, effects []gate.Effect) bool {
	assessment := in.assessment()
	given := func(s risk.Subject) []string { return in.rt.GivenSubjects(s.Position, s.Rest, s.Keyword) }
	for _, effect := range effects {
		if !assessment.Lists(call, at.File, at.Line, effect.Tags, given) {
			return false
		}
	}
	// An assessment that the end of the run cut short lists everything.
	return assessment.GaveUp == "" || in.rt.Live() == nil
}
