package walker

import (
	"cmp"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/risk"
)

// maxPath is the most steps that a finding shows; those nearest the call are kept.
const maxPath = 32

// visit is one way of reaching an activation.
type visit struct {
	visitKey
	from *visit
	via  *edge
}

// visitKey holds, for library code, the script's call that led into it.
type visitKey struct {
	act      *activation
	iterated bool
	caller   *visit
	pos      ast.Pos
}

type findingKey struct {
	native *Native
	file   string
	pos    ast.Pos
}

// aggregate turns the call graph into findings, each with a shortest path.
func (a *analysis) aggregate(file string) *Assessment {
	var findings []finding
	if len(a.reports) == 0 {
		return summarize(file, findings)
	}
	a.markGraph()
	index := make(map[findingKey]int, len(a.reports))
	seen := map[visitKey]bool{}
	for queue := []*visit{{visitKey: visitKey{act: a.root}}}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		for _, r := range v.act.reports {
			findings = a.addFinding(findings, index, v, r)
		}
		for _, e := range v.act.edges {
			if !e.to.relevant {
				continue
			}
			key := visitKey{act: e.to, iterated: v.iterated || e.iterated || e.to.repeats || e.to.waiting > 0}
			if e.to.scope.source.library {
				key.caller, key.pos = v.caller, v.pos
				if v.caller == nil {
					key.caller, key.pos = v, e.pos
				}
			}
			a.charge(4)
			if !seen[key] {
				seen[key] = true
				queue = append(queue, &visit{key, v, e})
			}
		}
	}
	slices.SortStableFunc(findings, func(x, y finding) int {
		return cmp.Or(
			cmp.Compare(choose(x.File == file, "", x.File), choose(y.File == file, "", y.File)),
			cmp.Compare(x.Line, y.Line), cmp.Compare(x.Column, y.Column), cmp.Compare(x.Call, y.Call))
	})
	return summarize(file, findings)
}

// markGraph finds the activations that lead to a risky call, and leaves waiting
// above zero on those that are in or under a recursion.
func (a *analysis) markGraph() {
	all := []*activation{a.root}
	var risky []*activation
	for i := 0; i < len(all); i++ {
		act := all[i]
		if len(act.reports) > 0 {
			act.relevant, risky = true, append(risky, act)
		}
		for _, e := range act.edges {
			if e.to.waiting++; e.to.waiting == 1 {
				all = append(all, e.to)
			}
			e.to.parents = append(e.to.parents, act)
		}
	}
	for i := 0; i < len(risky); i++ {
		for _, parent := range risky[i].parents {
			if !parent.relevant {
				parent.relevant, risky = true, append(risky, parent)
			}
		}
	}
	for ready := append(all[:0], a.root); len(ready) > 0; ready = ready[1:] {
		for _, e := range ready[0].edges {
			if e.to.waiting--; e.to.waiting == 0 {
				ready = append(ready, e.to)
			}
		}
	}
}

func (v *visit) file(fallback string) string {
	if v.act.scope == nil {
		return fallback
	}
	return v.act.scope.source.program.File
}

func (a *analysis) addFinding(findings []finding, index map[findingKey]int, v *visit, r *report) []finding {
	main := a.scope.source.program.File
	key := findingKey{r.native, v.file(main), r.pos}
	if v.caller != nil {
		key.file, key.pos = v.caller.file(main), v.pos
	}
	iterated := v.iterated || r.iterated
	i, known := index[key]
	if !known {
		i, index[key] = len(findings), len(findings)
		findings = append(findings, newFinding(r.native, key.file, key.pos))
		findings[i].Profile = r.profile
	}
	f := &findings[i]
	if !known || iterated && !f.Iterated {
		f.Iterated, f.Path = iterated, a.pathTo(v, r.path)
	}
	f.Profile = worse(f.Profile, r.profile)
	f.Resolved = f.Resolved || r.resolved
	for i, patterns := range r.subjects {
		f.patterns[i] = addSubjects(f.patterns[i], patterns)
	}
	return findings
}

// pathTo lists the steps from the top level to a place in v, leaving out those
// inside libraries.
func (a *analysis) pathTo(v *visit, at int32) []risk.Step {
	path := []risk.Step{}
	main := a.scope.source.program.File
	for ; v != nil && len(path) < maxPath; v = v.from {
		a.charge(2)
		for ; at != 0 && v.caller == nil; at = a.steps[at-1].outer {
			step := a.steps[at-1].step
			step.File = v.file(main)
			path = append(path, step)
		}
		if v.via == nil {
			break
		}
		if step := v.via.step; step.Kind != "" && (v.from.caller == nil || v.caller == nil) {
			switch {
			case v.from.caller != nil && step.Line == 0:
				step.File, step.Line = v.from.caller.file(main), int(v.from.pos.Line)
			case step.Line == 0 || v.caller != nil:
				step.File, step.Line = v.from.file(main), int(v.via.pos.Line)
			}
			step.Name = strings.ReplaceAll(step.Name, wildcard, "*")
			step.Repeats = v.via.iterated && !v.from.iterated || v.act.waiting > 0 && v.from.act.waiting == 0
			path = append(path, step)
		}
		at = v.via.path
	}
	path = path[:min(len(path), maxPath)]
	slices.Reverse(path)
	for i := range path {
		switch path[i].Kind {
		case "while", "until", "for", "retry of begin":
			path[i].Repeats = true
			// The calls under a loop repeat because of it.
			for j := i + 1; j < len(path); j++ {
				path[j].Repeats = false
			}
		}
	}
	return path
}

// AssumeWorst gives the assessment of a program that cannot be followed: every
// risky native in the world.
func AssumeWorst(w World, p *ast.Program, reason string) *Assessment {
	libraries := slices.Clone(w.Loaded())
	for _, feature := range w.Features() {
		libraries = append(libraries, w.Require(feature))
	}
	var findings []finding
	seen := map[string]bool{}
	for i := 0; i < len(libraries); i++ {
		library := libraries[i]
		if library == nil || slices.Index(libraries, library) < i {
			continue
		}
		libraries = append(libraries, library.Needs...)
		for _, class := range library.Classes {
			for _, methods := range [...]map[string]*Native{class.Methods, class.ClassMethods} {
				for _, n := range methods {
					if n.Profile.Risky() && !seen[n.Name] {
						seen[n.Name] = true
						f := newFinding(n, p.File, ast.Pos{Line: 1, Column: 1})
						f.Profile, f.Iterated, f.Path = n.Profile, true, []risk.Step{}
						findings = append(findings, f)
					}
				}
			}
		}
	}
	slices.SortFunc(findings, func(x, y finding) int { return cmp.Compare(x.Call, y.Call) })
	as := summarize(p.File, findings)
	as.GaveUp = reason
	return as
}
