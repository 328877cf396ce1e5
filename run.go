package adjutant

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/ahead"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/convert"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/state/journal"
)

// Eval compiles and runs a script. It answers as [Interpreter.Run] does, with a
// result for a syntax error too.
func (in *Interpreter) Eval(ctx context.Context, name, source string) (*Result, error) {
	if err := in.acquire(); err != nil {
		return nil, err
	}
	defer in.release()
	p, err := in.compile(ctx, name, source)
	if err != nil {
		return notStarted(err)
	}
	return in.run(ctx, p)
}

// EvalReader is Eval for a script that is still to be read.
func (in *Interpreter) EvalReader(ctx context.Context, name string, r io.Reader) (*Result, error) {
	source, err := readSource(name, r)
	if err != nil {
		return nil, err
	}
	return in.Eval(ctx, name, source)
}

// Run runs a program. When the script does not finish, the error is the result's
// own [*Error], the result holds the output and the calls so far, and the
// interpreter can be used again. With any other error there is no result.
func (in *Interpreter) Run(ctx context.Context, p *Program) (*Result, error) {
	if err := in.acquire(); err != nil {
		return nil, err
	}
	defer in.release()
	p, err := in.adapt(p)
	if err != nil {
		return notStarted(err)
	}
	return in.run(ctx, p)
}

func notStarted(err error) (*Result, error) {
	if e := (*Error)(nil); errors.As(err, &e) {
		return &Result{Status: e.Status, Error: e, Decisions: []ifc.Record{}}, e
	}
	return nil, err
}

func (in *Interpreter) run(ctx context.Context, p *Program) (*Result, error) {
	if e := in.refusal(ctx, p); e != nil {
		return notStarted(e)
	}
	var result *Result
	if in.config.LookAhead {
		ctx = ahead.Begin(ctx)
	}
	if in.conversation == nil {
		result, _ = in.evaluate(ctx, p)
	} else {
		result, _, _ = in.conversation.Evaluate(ctx, p.script, in.settings(), journal.Live, nil) // only a guide or a rehearsal halts a turn
	}
	return in.repair(ctx, result)
}

func (in *Interpreter) evaluate(ctx context.Context, p *Program) (*Result, error) {
	vm := in.rt
	in.loader.Running, in.locals = p.script, p.top().Locals
	vm.Script = rt.Script{Name: p.Name(), Args: in.args, Data: p.script.Tree.Data}
	in.assessor.Begin(p.script)
	vm.NoteLocals()
	vm.Begin(ctx, in.limits)
	if in.isBrief() {
		vm.KeepOutput(gate.MaxNotedOutput + 1)
	}
	var opening func()
	if look := ahead.LookOf(ctx); look != nil {
		opening = look.End // how long it took would tell the real run of the secret
	}
	gateErr := vm.Gate.Begin(gate.Run{
		Opening: opening, DropRecords: in.isBrief(),
		Live: vm.Live, Waiting: vm.Waiting, MaxCalls: in.limits.MaxCalls, Script: p.Name(), Source: p.script.Source,
		Assessed: in.assessor.Lists, Assessment: func() any { return in.assessor.Current().Assessment },
	})

	u := vm.Enter(func(c *rt.Call) {
		c.CheckGate(gateErr)
		vm.Result = c.Must(vm.Engine.RunTop(rt.NewCode(p.top(), rt.TopScoping(), nil)))
	})
	result, completed := &Result{Status: StatusOK}, u == nil
	if u = in.runAtExit(result, u); u == nil {
		u = in.releaseValue(result, vm.Result)
	}
	if u != nil {
		in.describe(result, u)
	}
	if result.Status == StatusLimit {
		// How far the script got shows in its variables, and depends on the size of all it read.
		vm.Gate.Raise(vm.EverRead(), ifc.Site{File: p.Name(), Line: result.Error.Line, Column: result.Error.Column})
	}
	if vm.Gate.Holding() {
		result = in.settleHeld(ctx, p.Name(), result)
	}
	vm.Result = rt.Nil
	in.assessor.End(completed)
	in.loader.Running = nil
	return in.finish(result)
}

// isBrief reports whether the evaluation's output and decisions go unread. A rehearsal watches the gate.
func (in *Interpreter) isBrief() bool { return in.config.BriefResults && in.rt.Observe == nil }

// runAtExit runs the at_exit blocks and kills the threads, unless a stop ended the script. An exit or a
// stop in one takes the place of u. So does an error, unless u is an error already:
// that one is likely its cause.
func (in *Interpreter) runAtExit(result *Result, u *rt.Unwind) *rt.Unwind {
	for u == nil || u.Kind != rt.UnwindStop {
		if u != nil {
			in.rt.LastError = u.Value // for the blocks, and for the files that are still open
		}
		block := in.rt.NextAtExit()
		if block == nil {
			break
		}
		failed := in.rt.Enter(func(c *rt.Call) { c.CallProc(block) })
		if failed != nil && (!in.isError(u) || !in.isError(failed)) {
			u = failed
		}
	}
	if u == nil || u.Kind != rt.UnwindStop {
		result.KilledThreads = in.rt.UnfinishedThreads()
		u = cmp.Or(in.rt.KillThreads(), u)
	}
	return u
}

// isError reports whether u is a raise of anything but SystemExit.
func (in *Interpreter) isError(u *rt.Unwind) (is bool) {
	if u != nil && u.Kind == rt.UnwindRaise {
		in.rt.Enter(func(c *rt.Call) { is = !c.IsA(u.Value, rt.SystemExit) })
	}
	return is
}

// releaseValue puts the script's value in the result, if the policy lets it out.
// A value that cannot be converted is dropped: the script itself has finished.
func (in *Interpreter) releaseValue(result *Result, value rt.Value) *rt.Unwind {
	if in.value == ValueDropped {
		return nil
	}
	u := in.rt.Enter(func(c *rt.Call) {
		var converted any
		result.Withheld = c.KeepingSealed(func() {
			if in.value == ValueAsText {
				converted = c.Inspect(value)
			} else {
				converted = convert.ToGo(c, value)
			}
		})
		if in.releases(c, result, "result") {
			result.Value = converted
		}
	})
	if u != nil && u.Kind == rt.UnwindStop && u.Stop.Reason != rt.StopLimit {
		return u
	}
	return nil
}

// releases takes what c has read through the gate as output, and otherwise
// marks the result as withheld.
func (in *Interpreter) releases(c *rt.Call, result *Result, route string) bool {
	g := in.rt.Gate
	if result.Withheld || !g.Holding() && (g.ControlBarred() || g.Barred(c.Total())) {
		result.Withheld = true
		return false
	}
	c.CheckGate(g.CheckOutput(c.Context(), route, ifc.Site{File: in.loader.Running.Name()}, c.Total()))
	result.Labels = in.rt.Labels.Provenances(c.Total())
	return true
}

// finish closes the evaluation's meters and its record at the gate.
func (in *Interpreter) finish(result *Result) (*Result, error) {
	g := in.rt.Gate
	if in.tape != nil {
		in.tape.Ending(in.rt.Interruption())
	}
	usage := in.rt.End()
	result.Stdout, result.Stderr = usage.Stdout, usage.Stderr
	switch {
	case g.Holding(): // no figure was shown to the person
		result.KilledThreads = 0
	case g.ControlBarred():
		result.Withheld, result.KilledThreads = true, 0
	default:
		result.Usage.Seconds = usage.Elapsed.Seconds()
		if !g.Barred(in.rt.EverRead()) {
			result.Usage.Steps, result.Usage.MemoryBytes = usage.Steps, usage.Memory
		}
		result.Control = in.rt.Labels.Provenances(g.Control())
	}
	if g.HasShown() {
		head := func(text string) string { return text[:min(len(text), gate.MaxNotedOutput+1)] }
		g.NoteOutput(head(result.Stdout) + head(result.Stderr) + result.ending())
	}
	if in.isBrief() {
		result.Stdout, result.Stderr = "", ""
	}
	if result.Decisions = g.End(string(result.Status)); result.Decisions == nil {
		result.Decisions = []ifc.Record{}
	}
	if err := g.Err(); err != nil && result.Error == nil {
		result.fail(stopError(&rt.Stop{Reason: rt.StopFault, Code: "gate-failure", Message: err.Error(), Cause: err}))
	}
	return result, result.err()
}

func (r *Result) err() error {
	if r.Error != nil {
		return r.Error
	}
	return nil
}
