package adjutant

import (
	"context"
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/script"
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
	return in.assessor.Report(p.script)
}

// Check lists, without running anything, where a program is sure to fail if it
// gets there: the Errors of its assessment. An error that the script is ready to
// rescue is not listed.
func (in *Interpreter) Check(p *Program) ([]*Error, error) {
	if err := in.acquire(); err != nil {
		return nil, err
	}
	defer in.release()
	if adapted, err := in.adapt(p); err == nil {
		p = adapted
	}
	var faults []*Error
	for _, m := range in.assessor.Report(p.script).Errors {
		fault := p.errorOf(m)
		fault.Status = StatusSyntaxError
		faults = append(faults, fault)
	}
	return faults, nil
}

func (p *Program) errorOf(m risk.Mistake) *Error {
	e := &Error{
		Status: StatusError, Code: m.Code, Class: m.Class, Message: m.Message, Hint: m.Hint,
		File: m.File, Line: m.Line, Column: m.Column, Backtrace: []string{}, SourceLine: p.script.SourceLine(m.File, m.Line),
	}
	if m.Class == rt.GrantDeniedError.Name() {
		e.Status = StatusRejected
	}
	return e
}

// refusal returns the error of a program that would change something and then
// fail, or nil if it may start.
func (in *Interpreter) refusal(ctx context.Context, p *Program) *Error {
	mistakes := in.assessor.Refusal(ctx, p.script, in.limits.Timeout)
	first := slices.IndexFunc(mistakes, func(m risk.Mistake) bool { return m.Fatal })
	if first < 0 {
		return nil
	}
	e := p.errorOf(mistakes[first])
	e.NotStarted = true
	for i, m := range mistakes {
		if i != first {
			e.Others = append(e.Others, p.errorOf(m))
		}
	}
	return e
}
