package adjutant

import (
	"context"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/script"
	"github.com/adjutant/adjutant/internal/state/conversation"
	"github.com/adjutant/adjutant/internal/state/journal"
)

// recorded is an interpreter with a journal, as its conversation drives it.
type recorded struct{ in *Interpreter }

// Start implements conversation.Machine.
func (r recorded) Start(tape *journal.Tape, sameGate bool) {
	in, previous := r.in, r.in.rt
	if previous != nil {
		previous.Close()
	}
	if !sameGate {
		previous = nil
	}
	in.tape = tape
	in.gate.Policy, in.gate.Decide, in.gate.Consult, in.gate.Recorder = tape.Policy, tape.Decide, tape.Consult, nil
	if tape.Audit != nil {
		in.gate.Recorder = tape
	}
	in.start(tape, previous)
}

// Parts implements conversation.Machine.
func (r recorded) Parts() conversation.Parts {
	return conversation.Parts{Interp: r.in.rt, Locals: &r.in.locals, Loader: &r.in.loader, Assessor: &r.in.assessor}
}

// Twin implements conversation.Machine.
func (r recorded) Twin() conversation.Machine[*Result] {
	in := r.in
	return recorded{&Interpreter{&core{gate: in.gate, limits: in.limits, args: in.args, value: in.value, registry: in.registry}}}
}

// Evaluate implements conversation.Machine.
func (r recorded) Evaluate(ctx context.Context, p *script.Program, input journal.Input) (*Result, conversation.Outcome) {
	in := r.in
	defer func(limits ifc.Limits, args []string, value ValueMode) {
		in.limits, in.args, in.value = limits, args, value
	}(in.limits, in.args, in.value)
	// A record from an earlier release lacks the limits that are newer.
	if limits, err := mergeLimits(input.Limits, in.limits); err == nil {
		in.limits = limits
	}
	in.args, in.value = input.Args, ValueMode(input.ValueMode)
	result, _ := in.evaluate(ctx, &Program{p})
	outcome := []any{result.Status, result.Labels, result.Control}
	if e := result.Error; e != nil {
		outcome = append(outcome, e.Code, e.Line)
	}
	return result, conversation.Outcome{Sum: journal.Sum(append(outcome, data.Plain(result.Value))...), Stopped: result.Status == StatusLimit}
}

// Perform implements conversation.Machine.
func (r recorded) Perform(input journal.Input) error {
	var work func(*rt.Call)
	switch in := r.in; input.Action {
	case journal.Reset:
		return in.reset()
	case journal.Lower:
		return in.rt.Gate.Lower(input.Name)
	case journal.Told:
		in.rt.Gate.NoteWords(input.Name)
		return nil
	case journal.Load:
		work = in.loading(input.Name)
	case journal.Set:
		work = in.setting(input.Name, input.Value, input.Origins)
	default:
		work = in.getting(input.Name, new(any), new([]ifc.Provenance))
	}
	return r.in.enter(work)
}

// settings returns what the interpreter gives an evaluation besides its script.
func (in *Interpreter) settings() journal.Input {
	return journal.Input{Args: in.args, ValueMode: uint8(in.value), Limits: in.limits}
}

// hostTurn does, and with a journal records, something that is not an evaluation.
func (in *Interpreter) hostTurn(input journal.Input, work func() error) error {
	if in.conversation == nil {
		return work()
	}
	return in.conversation.Do(input, work)
}
