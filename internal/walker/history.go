package walker

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ast"
)

// maxPending bounds the programs that wait to be followed, and so the syntax
// trees that a History keeps alive.
const maxPending = 32

// History is what the programs run by one interpreter have left behind. The zero
// History is empty and ready to use. It is not safe for concurrent use.
//
// A committed program is followed only when a later assessment needs it.
type History struct {
	// Stopped, if set, is asked every few milliseconds whether to give up.
	Stopped func() bool
	// Judge, if set, has an assessment list the program's certain errors.
	Judge Judge `saved:"-"`

	heap    *heap
	pending []event
	// trial is the last assessment. Its changes stay in the heap until it is
	// clear whether the program ran.
	trial *trial
	// lost says why a committed program could not be followed.
	lost string
}

// event is a program that ran, or else a variable that the host set.
type event struct {
	world     World
	program   *ast.Program
	completed bool
	variable  string
}

type trial struct {
	program     *ast.Program
	libraries   int
	undo        *undoLog // nil if the heap was new
	assessment  *Assessment
	err         error
	interrupted bool
	outlinable  bool // it was too much work, and a library on the load path was part of that
	judged      bool
}

// Assess lists the risky calls that p could make if it ran now. Later
// assessments do not depend on it.
//
// The error reports a node that the walker does not know. The assessment then
// lists every risky native, as it does for a program that is too much work.
func (h *History) Assess(w World, p *ast.Program) (*Assessment, error) {
	libraries := len(w.Loaded()) + len(w.Features())
	if t := h.trial; t != nil && t.program == p && t.libraries == libraries && !t.interrupted && (t.judged || h.Judge == nil) {
		return t.assessment, t.err
	}
	h.catchUp()
	if h.lost != "" {
		return AssumeWorst(w, p, "an earlier evaluation could not be followed: "+h.lost), nil
	}
	t := h.try(w, p, libraries, false)
	if t.outlinable {
		h.withdraw()
		t = h.try(w, p, libraries, true)
	}
	return t.assessment, t.err
}

// try assesses p, with the libraries on the load path only outlined if outlining.
func (h *History) try(w World, p *ast.Program, libraries int, outlining bool) *trial {
	t := &trial{program: p, libraries: libraries, judged: h.Judge != nil}
	if h.heap == nil {
		h.heap = new(heap)
	} else {
		t.undo = new(undoLog)
	}
	h.trial = t
	a := newAnalysis(w, h.heap, t.undo)
	a.stopped, a.judge, a.outlining = h.Stopped, h.Judge, outlining
	if failure := a.attempt(func() {
		a.walk(p)
		t.assessment = a.aggregate(p.File)
		t.assessment.texts, t.assessment.outlined = slices.Clone(h.heap.texts.names), a.outlinedCalls()
		a.listMistakes(p, t.assessment.Assessment)
	}); failure != nil {
		t.assessment, t.err = AssumeWorst(w, p, failure.reason), failure.err
		t.interrupted = h.Stopped != nil && h.Stopped()
		t.outlinable = a.sawForeign && !t.interrupted && failure.err == nil
	}
	return t
}

// Commit records that p ran, to its end if completed.
func (h *History) Commit(w World, p *ast.Program, completed bool) {
	if t := h.trial; t != nil && t.program == p && completed && !t.interrupted {
		h.trial = nil
		if t.assessment.GaveUp != "" {
			h.heap, h.lost = nil, t.assessment.GaveUp
		}
		return
	}
	h.add(event{world: w, program: p, completed: completed})
}

// SetData records that the host put plain data into a top-level local, a global
// or a constant.
func (h *History) SetData(w World, variable string) { h.add(event{world: w, variable: variable}) }

func (h *History) add(e event) {
	h.withdraw()
	if h.lost != "" {
		return
	}
	if h.pending = append(h.pending, e); len(h.pending) >= maxPending {
		h.catchUp()
	}
}

// withdraw takes back the changes of an assessment whose program did not run.
func (h *History) withdraw() {
	switch {
	case h.trial == nil:
	case h.trial.undo == nil:
		h.heap = nil
	default:
		h.trial.undo.apply()
		h.heap.layout++
	}
	h.trial = nil
}

// catchUp follows the pending events.
func (h *History) catchUp() {
	h.withdraw()
	for _, e := range h.pending {
		if h.heap == nil {
			h.heap = new(heap)
		}
		var undo *undoLog
		if first, _ := FileKey("require", "", ""); len(e.world.Files(first, func(string) bool { return true })) > 0 {
			undo = new(undoLog)
		}
		failure := h.follow(e, undo, false)
		if failure != nil && undo != nil {
			undo.apply()
			h.heap.layout++
			failure = h.follow(e, nil, true)
		}
		if failure != nil {
			h.heap, h.lost = nil, failure.reason
			break
		}
	}
	clear(h.pending)
	h.pending = h.pending[:0]
}

func (h *History) follow(e event, undo *undoLog, outlining bool) *gaveUp {
	a := newAnalysis(e.world, h.heap, undo)
	a.partial, a.outlining = !e.completed, outlining
	return a.attempt(func() {
		if e.program != nil {
			a.walk(e.program)
		} else {
			a.setData(e.variable)
		}
	})
}

func (a *analysis) setData(variable string) {
	a.begin(new(ast.Program))
	var target ast.Node = &ast.Local{Name: variable}
	switch {
	case strings.HasPrefix(variable, "$"):
		target = &ast.Global{Name: variable}
	case variable != "" && variable[0] >= 'A' && variable[0] <= 'Z':
		target = &ast.Const{Name: variable}
	default:
		a.entry(a.scope.vars, variable)
	}
	a.overwrite(target, a.plainData())
}
