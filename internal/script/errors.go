package script

import (
	"context"
	"slices"
	"time"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/script/hint"
	"github.com/adjutant/adjutant/internal/syntax/diag"
	"github.com/adjutant/adjutant/internal/walker/needs"
	"github.com/adjutant/adjutant/risk"
)

// judge shows an interpreter's grants and libraries to the walker.
type judge struct{ *Assessor }

func (j judge) Denied(call *risk.Finding, moved bool) string {
	defer func() { _ = recover() }() // the run reports an effect handler that panics
	return needs.Denial(call, moved, j.rt.Gate.Policy(), j.rt.Effects)
}

func (j judge) Permits(call *risk.Finding, moved bool) bool {
	defer func() { _ = recover() }()
	return needs.Permits(call, moved, j.rt.Gate.Policy(), j.rt.Effects)
}

func (j judge) LackingHost(host, port string) string {
	return needs.LackingHost(host, port, j.rt.Gate.Policy())
}

func (j judge) LackingProgram(name string) string {
	defer func() { _ = recover() }()
	return needs.LackingProgram(name, j.rt.Gate.Policy(), j.rt.Effects)
}

func (j judge) LackingVariable(name string) string {
	return needs.LackingVariable(name, j.rt.Gate.Policy())
}

func (j judge) HasLoadPath() bool { return len(j.registry.LoadPath) > 0 }

func (j judge) LibraryHint(name string) string { return hint.Library(name, j.registry.All()) }

func (j judge) Provider(name string) string {
	return hint.Provider(j.registry.All(), j.rt.Loaded(), name, func(*rt.Class) bool { return true })
}

// Report returns the assessment of p for a person. Its errors include what [Lint]
// finds in code that nothing calls. With no grants at all they leave out the calls
// that lack one, since nobody has yet said what the script may do.
func (a *Assessor) Report(p *Program) *risk.Assessment {
	report := *a.Assess(p, nil)
	g := a.rt.Gate.Policy().Grants()
	ungranted := len(g.Read)+len(g.Write)+len(g.Delete)+len(g.Net)+len(g.Env)+len(g.Run) == 0
	report.Errors = slices.DeleteFunc(slices.Clone(report.Errors), func(m risk.Mistake) bool {
		return ungranted && !report.Refused && (m.Class == rt.GrantDeniedError.Name() || m.Class == rt.KeyError.Name())
	})
	for _, m := range Lint(p, a.registry) {
		same := func(old risk.Mistake) bool { return old.File == m.File && old.Line == m.Line && old.Code == m.Code }
		if !slices.ContainsFunc(report.Errors, same) {
			after := slices.IndexFunc(report.Errors, func(old risk.Mistake) bool { return old.File != m.File || old.Line > m.Line })
			if after < 0 {
				after = len(report.Errors)
			}
			report.Errors = slices.Insert(report.Errors, after, m)
		}
	}
	return &report
}

// Refusal returns the certain errors of p if it would change something and then
// fail, and otherwise nil. It costs next to nothing for a script that names no way
// to change anything.
func (a *Assessor) Refusal(ctx context.Context, p *Program, timeout time.Duration) []risk.Mistake {
	if a.inert && !a.mentions(p).change {
		return nil
	}
	deadline := time.Now().Add(timeout)
	if assessment := a.Assess(p, func() bool { return ctx.Err() != nil || time.Now().After(deadline) }); assessment.Refused {
		return assessment.Errors
	}
	return nil
}

// SourceLine returns a line of p, or of a file that it requires.
func (p *Program) SourceLine(file string, line int) string {
	for _, found := range p.relatives {
		if found.program != nil && found.program.Name() == file {
			return diag.Line(found.program.Source, line)
		}
	}
	if file != p.Name() {
		return ""
	}
	return diag.Line(p.Source, line)
}
