package adjutant

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/script"
	"github.com/adjutant/adjutant/internal/state/journal"
)

// The errors of journals and plans.
var (
	// ErrDiverged says that a script, the policy or the world is not as a journal
	// or a plan has it.
	ErrDiverged = journal.ErrDiverged
	// ErrTampered says that a journal's or a plan's bytes are not as they were sealed.
	ErrTampered = journal.ErrTampered
	// ErrIncomplete is the answer to applying a plan that is not complete.
	ErrIncomplete = errors.New("the plan is incomplete: run the script instead, or give its calls simulations")

	errNoJournal = errors.New("adjutant: the interpreter keeps no journal; set Config.Journal")
)

// replayPatience is how many times its own time limit a turn may take to replay,
// since the machine may be slower or busier now.
const replayPatience = 4

// Journal is an interpreter's history: its scripts, what the host passed in, and
// the answer to every effect and ask. It is immutable. It holds all that the
// scripts read, so it is for the host alone.
type Journal struct{ log *journal.Log }

// Paused reports whether the last evaluation is waiting for an answer.
func (j *Journal) Paused() bool { return j.pausedAt() >= 0 }

func (j *Journal) pausedAt() int {
	for i, turn := range slices.Backward(j.log.Turns) {
		if turn.Paused {
			return i
		} else if turn.Action != journal.Get {
			break
		}
	}
	return -1
}

// Seal gives the journal as bytes, encrypted and authenticated with a key of 16
// or more random bytes. With a nil key they are readable, and their checksum
// finds damage but not forgery.
func (j *Journal) Seal(key []byte) ([]byte, error) { return journal.Seal("journal", j.log, key) }

// OpenJournal reads what [Journal.Seal] wrote with the same key.
func OpenJournal(sealed, key []byte) (*Journal, error) {
	j := &Journal{new(journal.Log)}
	if err := journal.Open("journal", sealed, key, j.log); err != nil {
		return nil, fmt.Errorf("adjutant: cannot read the journal: %w", err)
	}
	return j, nil
}

// Journal gives the interpreter's history so far. It needs [Config.Journal], and
// fails once the history has passed 256 MiB.
func (in *Interpreter) Journal() (*Journal, error) {
	if err := in.acquireTape(); err != nil {
		return nil, err
	}
	defer in.release()
	log, err := in.tape.Log()
	if err != nil {
		return nil, fmt.Errorf("adjutant: %w", err)
	}
	return &Journal{log}, nil
}

// Restore replaces the interpreter's state with the one that a journal leads to:
// variables, definitions, labels and remembered answers. It runs the turns again
// and repeats no effect, ask, output or audit entry. The interpreter needs
// [Config.Journal], and the same policy and registered modules. After a failure
// it is as new.
func (in *Interpreter) Restore(ctx context.Context, j *Journal) error {
	if err := in.acquireTape(); err != nil {
		return err
	}
	defer in.release()
	return in.restore(ctx, j.log, len(j.log.Turns))
}

// Resume is [Interpreter.Restore] for a paused journal, whose last evaluation
// then asks again and goes on. It answers as [Interpreter.Run] does, for that
// whole evaluation; the effect handler is given only the new output. Resume a
// journal once: a second time would repeat what followed the ask.
func (in *Interpreter) Resume(ctx context.Context, j *Journal) (*Result, error) {
	if err := in.acquireTape(); err != nil {
		return nil, err
	}
	defer in.release()
	at := j.pausedAt()
	if at < 0 {
		return nil, errors.New("adjutant: the journal is not paused; Restore reads any journal")
	}
	if err := in.restore(ctx, j.log, at); err != nil {
		return nil, err
	}
	paused := j.log.Turns[at]
	input := paused.Input
	input.Limits = in.limits
	result, _, err := in.followTurn(ctx, input, journal.Resume, paused)
	if err != nil {
		return nil, in.abandon(ctx, at, err)
	}
	return result, result.err()
}

func (in *Interpreter) acquireTape() error {
	if !in.journals {
		return errNoJournal
	}
	return in.acquire()
}

// startTape gives the interpreter a new state, recorded by a tape like model.
func (in *Interpreter) startTape(model *journal.Tape) {
	if in.rt != nil {
		in.rt.Close()
	}
	tape := &journal.Tape{World: model.World, Policy: model.Policy, Ask: model.Ask, Audit: model.Audit, Rehearsing: model.Rehearsing}
	in.tape, in.gate = tape, gate.Config{Policy: tape.Policy, Decide: tape.Decide, Consult: tape.Consult}
	if tape.Audit != nil {
		in.gate.Recorder = tape
	}
	in.start(tape, nil)
}

// restore replays a log's first turns.
func (in *Interpreter) restore(ctx context.Context, log *journal.Log, turns int) error {
	if in.startTape(in.tape); log.Policy != in.tape.Policy.Digest() {
		return fmt.Errorf("adjutant: %w: the policy or its grants are not those that the journal was made under", ErrDiverged)
	}
	for i, turn := range log.Turns[:turns] {
		if err := in.replay(ctx, turn); err != nil {
			return in.abandon(ctx, i, err)
		}
	}
	in.tape.Shown = log.Shown
	return nil
}

// abandon empties an interpreter whose replay of a turn has failed.
func (in *Interpreter) abandon(ctx context.Context, turn int, err error) error {
	in.startTape(in.tape)
	return fmt.Errorf("adjutant: replaying turn %d: %w", turn+1, cmp.Or(context.Cause(ctx), err))
}

func (in *Interpreter) replay(ctx context.Context, turn *journal.Turn) (err error) {
	var work func(*rt.Call)
	switch turn.Action {
	case journal.Eval:
		_, _, err = in.followTurn(ctx, turn.Input, journal.Replay, turn)
		return err
	case journal.Load:
		work = in.loading(turn.Name)
	case journal.Set:
		work = in.setting(turn.Name, turn.Value, turn.Origins)
	case journal.Get:
		work = in.getting(turn.Name, new(any), new([]ifc.Provenance))
	}
	in.tape.Begin(ctx, turn.Input, journal.Replay, turn)
	switch {
	case work != nil:
		err = in.enter(work)
	case turn.Action == journal.Reset:
		err = in.reset()
	case turn.Failed: // a lowering that could not be logged
		in.raise(turn.Origins)
		err = ErrDiverged
	default:
		err = in.rt.Gate.Lower(turn.Name)
	}
	return in.endHostTurn(err)
}

// hostTurn does and records something that is not an evaluation.
func (in *Interpreter) hostTurn(input journal.Input, work func() error) error {
	if in.tape == nil {
		return work()
	}
	if input.Action == journal.Lower {
		in.raise(in.tape.Shown)
		input.Origins, in.tape.Shown = in.tape.Shown, nil
	}
	in.tape.Begin(context.Background(), input, journal.Live, nil)
	err := work()
	_ = in.endHostTurn(err) // with no guide it cannot fail
	return err
}

func (in *Interpreter) endHostTurn(outcome error) error {
	turn, err := in.tape.End(journal.Sum(outcome == nil))
	turn.Failed = outcome != nil
	return err
}

// raise puts into the control label what a rehearsal has shown the caller.
func (in *Interpreter) raise(origins []ifc.Provenance) {
	for _, origin := range origins {
		in.rt.Gate.Raise(in.rt.Labels.Of(origin, ifc.Site{}), ifc.Site{})
	}
}

func (in *Interpreter) inputOf(p *Program) journal.Input {
	input := journal.Input{
		Name: p.Name(), Source: p.script.Source, Args: in.args, ValueMode: uint8(in.value), Limits: in.limits, Origins: in.tape.Shown,
	}
	for _, file := range p.script.Files() {
		input.Files = append(input.Files, journal.File(file))
	}
	return input
}

// programOf compiles a recorded script, without reading any file.
func (in *Interpreter) programOf(input journal.Input) (*Program, error) {
	p, err := script.Compile(input.Name, input.Source, in.locals)
	if err != nil {
		return nil, err
	}
	files := make([]script.File, len(input.Files))
	for i, file := range input.Files {
		files[i] = script.File(file)
	}
	return &Program{p}, p.SetFiles(files)
}

func (in *Interpreter) followTurn(ctx context.Context, input journal.Input, mode journal.Mode, guide *journal.Turn) (*Result, *journal.Turn, error) {
	p, err := in.programOf(input)
	if err != nil {
		return nil, nil, fmt.Errorf("%w: its script no longer compiles", ErrDiverged)
	}
	return in.scriptTurn(ctx, p, input, mode, guide)
}

// scriptTurn evaluates and records p. The error is the tape's, not the script's.
func (in *Interpreter) scriptTurn(ctx context.Context, p *Program, input journal.Input, mode journal.Mode, guide *journal.Turn) (*Result, *journal.Turn, error) {
	defer func(limits ifc.Limits, args []string, value ValueMode) {
		in.limits, in.args, in.value = limits, args, value
	}(in.limits, in.args, in.value)
	in.limits, in.args, in.value = input.Limits, input.Args, ValueMode(input.ValueMode)
	if mode == journal.Replay {
		in.limits.Timeout = max(in.limits.Timeout, replayPatience*in.limits.Timeout)
		if guide.Interrupted {
			in.limits.MaxSteps, in.cutShort = guide.Steps, true
			defer func() { in.cutShort = false }()
		}
	}
	in.raise(input.Origins)
	if mode == journal.Live {
		in.tape.Shown = nil
	}
	result, _ := in.evaluate(in.tape.Begin(ctx, input, mode, guide), p)
	outcome := []any{result.Status, result.Labels, result.Control}
	if e := result.Error; e != nil {
		outcome = append(outcome, e.Code, e.Line)
	}
	turn, err := in.tape.End(journal.Sum(append(outcome, data.Plain(result.Value))...))
	return result, turn, err
}

// noteInterruption tells the tape of a stop that running the script again would
// not bring about.
func (in *Interpreter) noteInterruption() {
	if steps, interrupted := in.rt.Interruption(); in.tape != nil && (interrupted || in.cutShort) {
		in.tape.Interrupted(steps)
	}
}
