package adjutant

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// settleHeld returns the result of a script that has opened a secret. That is its real
// one if a person releases it, and otherwise one that depends on nothing it did since.
func (in *Interpreter) settleHeld(ctx context.Context, script string, real *Result) *Result {
	g := in.rt.Gate
	err := context.Cause(ctx)
	if real.Status == StatusPaused {
		err = ifc.ErrPaused
	} else if err == nil {
		err = g.Release(ctx, script, in.rt.HeldOutput()+real.ending())
	}
	if err == nil {
		in.rt.ReleaseOutput()
		real.Labels = nil // the names of its origins were not shown
		return real
	}
	fixed := &Result{Withheld: true}
	if errors.Is(err, ifc.ErrPaused) {
		fixed.fail(stopError(&rt.Stop{Reason: rt.StopPaused, Code: "paused", Message: err.Error(), Cause: err}))
	} else {
		fixed.fail(in.heldError(g))
	}
	return fixed
}

// ending words all that a result holds besides its output.
func (r *Result) ending() string {
	var text strings.Builder
	if r.Error != nil {
		text.WriteString(r.Error.Text(false))
	} else if value, isText := r.Value.(string); isText {
		fmt.Fprintf(&text, "=> %s\n", value)
	} else if r.Value != nil {
		fmt.Fprintf(&text, "=> %s\n", data.JSON(data.Plain(r.Value)))
	}
	if r.Exited {
		fmt.Fprintf(&text, "(exit status %d)\n", r.ExitCode)
	}
	return text.String()
}

func (in *Interpreter) heldError(g *gate.Gate) *Error {
	var secrets []string
	for _, p := range g.Secrets() {
		secrets = append(secrets, p.Subject().String())
	}
	e := &Error{
		Status: StatusRejected, Code: "secret-opened", Class: rt.RiskFlowRejectedError.String(), Backtrace: []string{},
		Message: "the script looked inside " + strings.Join(secrets, " and ") + ", so nothing that it did afterwards is shown unless a person releases it",
		Hint:    "pass a secret on without looking inside it",
	}
	if len(secrets) == 0 {
		e.Message = "an earlier script depended on a secret, so nothing that this one did is shown unless a person releases it"
		e.Hint = "a reset forgets what was learnt from the secret"
	}
	return e
}
