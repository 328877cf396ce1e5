package walker

import (
	"cmp"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/risk"
)

// maxMistakes bounds the errors that one assessment lists.
const maxMistakes = 50

// Judge is what the walker needs of an interpreter in order to list certain errors.
type Judge interface {
	// Denied returns the message with which the grants are sure to refuse a call, or
	// "". Moved says that the working directory may not be the first one.
	Denied(call *risk.Finding, moved bool) string
	// Permits reports whether the grants could let a call change something.
	Permits(call *risk.Finding, moved bool) bool
	// LackingHost, LackingProgram and LackingVariable return the flag that reaching one is
	// sure to need and the grants do not have, or "". An empty host, port or program is any.
	LackingHost(host, port string) string
	LackingProgram(name string) string
	LackingVariable(name string) string
	// HasLoadPath reports whether the host gave folders for require to look in.
	HasLoadPath() bool
	// LibraryHint says what to do about a require of a name that no library has.
	LibraryHint(name string) string
	// Provider names a library that is not loaded and defines a constant or method, or is "".
	Provider(name string) string
}

// mistakes is the part of an analysis that looks for certain errors.
type mistakes struct {
	judge Judge
	// found holds the nodes whose last evaluation in an activation was bound to fail.
	found map[siteKey]*mistake
	// unavoidable lists those that were on the way of a statement that surely runs.
	unavoidable []*mistake
	// mayEnd says that the script may have ended well by now, as by exit.
	mayEnd bool
	// blind says that a file could not be loaded, so that unknown names say nothing new.
	blind bool
	// first is the first fatal mistake, and refused says that something could have
	// been changed before it.
	first   *mistake
	refused bool
	// nils holds a flag for each variable that a statement has set to nil. It is marked
	// once anything else assigns to the variable.
	nils map[*cell]*cell
}

type mistake struct {
	risk.Mistake
	act *activation
	// name is the method or constant, which the script may test for before using it.
	name string
	// guardable says that it rests on something that a condition on the way may rule
	// out, such as the receiver's class.
	guardable bool
	rescued   bool
	// instead names a class, beyond the core's, of an error that the call may raise first.
	instead string
	// handsOver says that the call is given objects whose methods may raise anything first.
	handsOver bool
	// hint is worked out only for a mistake that is listed.
	hint func() string
}

func (a *analysis) judging() bool {
	return a.judge != nil && !a.scope.source.library && !a.scope.source.foreign
}

// note records what the current node's evaluation came to. M is nil if it may succeed.
func (a *analysis) note(n ast.Node, m *mistake) {
	key := siteKey{node: n, act: a.act}
	// Computed code may have defined anything.
	if m == nil || m.Code != "unknown-library" && m.Class != rt.GrantDeniedError.Name() && a.holds(&a.heap.computed, marked) {
		if len(a.found) > 0 {
			delete(a.found, key)
		}
		return
	}
	if a.found == nil {
		a.found = map[siteKey]*mistake{}
	}
	pos := n.Position()
	m.File, m.Line, m.Column = a.scope.source.program.File, int(pos.Line), int(pos.Column)
	m.act, m.rescued = a.act, a.rescued
	a.found[key] = m
}

func newMistake(class *rt.Class, code, message string) *mistake {
	return &mistake{Mistake: risk.Mistake{Code: code, Class: class.Name(), Message: message}}
}

// spellsOut reports whether the current node is a call of def by its own name.
func (a *analysis) spellsOut(def *object) bool {
	call, ok := a.site.(*ast.Call)
	return ok && call.Name == def.text && len(a.active) == 0 && !a.scope.source.library
}

// noteNative records what a call of a native means for the script's fate.
func (a *analysis) noteNative(n *Native, in *args) {
	if n.Traits&rt.ChangesDir != 0 {
		a.flag(&a.heap.moved, marked)
	}
	a.noteVariables(n, in)
	if a.judge == nil {
		return
	}
	if n.Traits&rt.Exits != 0 && !isFailingExit(a.site) {
		a.mayEnd = true
	}
	if s := n.Signature; n.Profile.Risky() || n.Check != nil || n.Instead != "" || len(n.Calls) > 0 || n.Name == envFetch ||
		s != nil && (s.TakesKeywords || len(in.pos) < s.Min || len(in.pos) > s.Max) {
		a.doubts++
	}
}

// isFailingExit reports whether n is exit with a literal status other than success.
func isFailingExit(n ast.Node) bool {
	call, ok := n.(*ast.Call)
	if !ok || len(call.Args) != 1 || !strings.HasPrefix(call.Name, "exit") {
		return false
	}
	status, known := literal(call.Args[0])
	number, isNumber := status.(int64)
	return known && (status == false || isNumber && number%256 != 0)
}

// rescuesMistakes reports whether a begin block may catch an error of the kinds
// that are listed.
func (a *analysis) rescuesMistakes(n *ast.Begin) bool {
	catches := func(test ast.Node) bool {
		class, ok := test.(*ast.Const)
		return !ok || slices.ContainsFunc(mistakeClasses, func(k *rt.Class) bool {
			for k != nil && k.Name() != class.Name {
				k = k.Superclass()
			}
			return k != nil
		})
	}
	return slices.ContainsFunc(n.Rescues, func(clause ast.Rescue) bool {
		return (len(clause.Classes) == 0 || slices.ContainsFunc(clause.Classes, catches)) && (a.judge == nil || !a.alwaysFails(clause.Body))
	})
}

var mistakeClasses = []*rt.Class{rt.NoMethodError, rt.ArgumentError, rt.TypeError, rt.LoadError, rt.NotImplementedError, rt.GrantDeniedError}

// listMistakes puts into an assessment the mistakes that no rescue or test of the
// script's own stands before.
func (a *analysis) listMistakes(p *ast.Program, into *risk.Assessment) {
	if len(a.found)+len(a.unavoidable) == 0 {
		return
	}
	exposed := map[*activation]bool{a.root: true}
	for queue := []*activation{a.root}; len(queue) > 0; queue = queue[1:] {
		for _, e := range queue[0].edges {
			if !e.rescued && !exposed[e.to] {
				exposed[e.to], queue = true, append(queue, e.to)
			}
		}
	}
	tested := map[*ast.Program]map[string]bool{}
	all := a.unavoidable
	for _, m := range a.found {
		if m.rescued || m.guardable || !exposed[m.act] {
			continue
		}
		file := m.act.scope.source.program
		if tested[file] == nil {
			tested[file] = testedNames(file)
		}
		if !tested[file][m.name] {
			all = append(all, m)
		}
	}
	slices.SortFunc(all, func(x, y *mistake) int {
		return cmp.Or(
			cmp.Compare(choose(x.File == p.File, "", x.File), choose(y.File == p.File, "", y.File)),
			cmp.Compare(x.Line, y.Line), cmp.Compare(x.Column, y.Column), cmp.Compare(x.name, y.name),
			cmp.Compare(choose(x.Fatal, 0, 1), choose(y.Fatal, 0, 1)), cmp.Compare(x.Message, y.Message))
	})
	all = slices.CompactFunc(all, func(x, y *mistake) bool {
		return x.File == y.File && x.Line == y.Line && x.Column == y.Column && x.name == y.name
	})
	for i, m := range all {
		if i < maxMistakes || m == a.first {
			if m.hint != nil {
				m.Hint = m.hint()
			}
			into.Errors = append(into.Errors, m.Mistake)
		}
	}
	into.Refused = a.refused
}

// testedNames lists the names whose existence a program asks about.
func testedNames(p *ast.Program) map[string]bool {
	names := map[string]bool{}
	collect := func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Call:
			names[n.Name] = true
		case *ast.Const:
			names[n.Name] = true
		case *ast.Symbol:
			names[n.Name] = true
		case *ast.String:
			names[n.Value] = true
		}
		return true
	}
	// An unknown node has ended the analysis before now.
	_ = ast.Walk(p, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Defined:
			_ = ast.Walk(n.Value, collect)
			return false
		case *ast.Call:
			if len(n.Args) > 0 && (n.Name == "respond_to?" || strings.HasSuffix(n.Name, "_defined?")) {
				_ = ast.Walk(n.Args[0], collect)
			}
		}
		return true
	})
	return names
}
