package adjutant

import (
	"github.com/adjutant/adjutant/internal/script"
	"github.com/adjutant/adjutant/internal/syntax/diag"
	"github.com/adjutant/adjutant/risk"
)

// Assess lists every risky call that p could make if it ran next, given what
// earlier evaluations defined. It runs nothing and changes nothing. The gate
// refuses any call of a run that the assessment does not list.
//
// An interpreter that is busy or closed cannot look, so it returns an assessment
// that assumes the worst and says why in GaveUp.
func (in *Interpreter) Assess(p *Program) *risk.Assessment {
	if err := in.acquire(); err != nil {
		return script.AssumeWorst(p.script, err.Error())
	}
	defer in.release()
	// A program that cannot be adapted will not run at all.
	if adapted, err := in.adapt(p); err == nil {
		p = adapted
	}
	return in.assessor.Assess(p.script).Assessment
}

// Check lists, without running anything, where a program requires a library that
// does not exist or uses a part of Ruby that is left out. A call that only
// shares its name with one, or that the script is ready to rescue, is not listed.
func (in *Interpreter) Check(p *Program) ([]*Error, error) {
	if err := in.acquire(); err != nil {
		return nil, err
	}
	defer in.release()
	problems, err := script.Lint(p.script, &in.registry)
	var faults []*Error
	for _, f := range problems {
		faults = append(faults, &Error{
			Status: StatusSyntaxError, Code: f.Code, Class: f.Class, Message: f.Message, Hint: f.Hint, File: p.Name(),
			Line: int(f.Line), Column: int(f.Column), Backtrace: []string{}, SourceLine: diag.Line(p.script.Source, int(f.Line)),
		})
	}
	return faults, err
}
