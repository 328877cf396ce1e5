// Package review decides from a script's assessment whether the script may start.
// It is what --max-severity and --review do, in the commands and in the gateway.
package review

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/risk"
)

// Rules say which scripts may start. The zero value lets all of them start.
type Rules struct {
	// MaxSeverity, if set, refuses a script that could do anything worse.
	MaxSeverity *risk.Severity
	// Confirm, if set, is given each script's [Page] and reports whether it may run.
	Confirm func(ctx context.Context, page string) bool
}

// Prepare compiles and reviews a script. If the script may not start, it returns a
// result that says why in place of the program.
func (r Rules) Prepare(ctx context.Context, in *adjutant.Interpreter, name, source string) (*adjutant.Program, *adjutant.Result, error) {
	program, err := in.CompileContext(ctx, name, source)
	if err == nil {
		err = r.check(ctx, in, program)
	}
	if fault, ok := errors.AsType[*adjutant.Error](err); ok {
		return nil, &adjutant.Result{Status: fault.Status, Error: fault, Decisions: []ifc.Record{}}, nil
	}
	return program, nil, err
}

func (r Rules) check(ctx context.Context, in *adjutant.Interpreter, program *adjutant.Program) error {
	if r.MaxSeverity == nil && r.Confirm == nil {
		return nil
	}
	assessment := in.Assess(program)
	if fault := TooSevere(assessment, r.MaxSeverity); fault != nil {
		return fault
	}
	if r.Confirm == nil {
		return nil
	}
	needs, err := in.Needs(assessment)
	if err == nil && !r.Confirm(ctx, Page(assessment, needs)) {
		return refusal("review", program.Name(), "the script was not approved in review, so nothing ran")
	}
	return err
}

// TooSevere returns the refusal of an assessment that is worse than most. It returns
// nil if the assessment is not, or if most is nil.
func TooSevere(assessment *risk.Assessment, most *risk.Severity) *adjutant.Error {
	worst := assessment.Worst()
	if most == nil || worst == nil || worst.Severity <= *most {
		return nil
	}
	fault := refusal("max-severity", assessment.File,
		fmt.Sprintf("%s has severity %s, above --max-severity %s", worst.Call, worst.Severity, strings.ToLower(most.String())))
	fault.Line, fault.Column = worst.Line, worst.Column
	return fault
}

func refusal(code, file, message string) *adjutant.Error {
	return &adjutant.Error{
		Status: adjutant.StatusRejected, Code: code, Class: "RiskFlowRejectedError", Message: message, File: file, Backtrace: []string{},
	}
}
