package journal

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"hash/crc32"
	"slices"
	"time"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/vm/effect"
)

var _ effect.Handler = (*Tape)(nil)

func request(kind Kind, parts ...any) *Entry { return &Entry{Kind: kind, Request: Sum(parts...)} }

// Write implements [effect.Handler]. Output is checked but not kept, since a
// replay makes it again.
func (t *Tape) Write(stream effect.Stream, p []byte) error {
	t.mu.Lock()
	silent := t.replaying()
	if t.progress != nil {
		t.output, silent = crc32.Update(t.output, crc32.IEEETable, p), silent || t.halted != nil
	}
	t.mu.Unlock()
	if silent {
		return nil
	}
	return t.World.Write(stream, p)
}

// Read implements [effect.Handler].
func (t *Tape) Read(ctx context.Context, limit int) ([]byte, error) {
	e, err := t.exchange(ctx, request(kindInput, limit), func(e *Entry) (err error) {
		e.Data, err = t.World.Read(ctx, limit)
		return err
	})
	return slices.Clone(e.Data), err
}

// Now implements [effect.Handler].
func (t *Tape) Now() time.Time {
	e, _ := t.exchange(context.Background(), &Entry{Kind: kindNow}, func(e *Entry) error {
		e.Time = t.World.Now().UTC() // without the monotonic reading, which no file can keep
		return nil
	})
	return e.Time
}

// Location implements [effect.Handler]. A zone's rules cannot be stored, so a
// sample of them stands in the request, and another zone is a divergence.
func (t *Tape) Location() *time.Location {
	p := t.current()
	if p.zone == nil {
		p.zone = t.World.Location()
		var sample []string
		for year := 1970; year <= 2030; year += 5 {
			for _, month := range []time.Month{time.January, time.July} {
				sample = append(sample, time.Date(year, month, 1, 0, 0, 0, 0, p.zone).Format("MST-0700"))
			}
		}
		_, _ = t.exchange(context.Background(), request(kindZone, sample), nothing) // a failure halts the turn
	}
	return p.zone
}

func nothing(*Entry) error { return nil }

func (t *Tape) current() *progress {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.progress == nil {
		return new(progress)
	}
	return t.progress
}

// Sleep implements [effect.Handler].
func (t *Tape) Sleep(ctx context.Context, d time.Duration) error {
	_, err := t.exchange(ctx, request(kindSleep, d), func(*Entry) error { return t.World.Sleep(ctx, d) })
	return err
}

// Random implements [effect.Handler].
func (t *Tape) Random(p []byte) error {
	e, err := t.exchange(context.Background(), request(kindRandom, len(p)), func(e *Entry) error {
		e.Data = make([]byte, len(p))
		return t.World.Random(e.Data)
	})
	copy(p, e.Data)
	return err
}

// ungranted are the variables that the libraries use without a grant.
var ungranted = []string{"PATH", "HOME", "USERPROFILE", "LANG", "LC_ALL", "TZ", "SystemRoot"}

// Process implements [effect.Handler]. It is asked once in a turn, and keeps no
// variable that a script could not use.
func (t *Tape) Process() effect.Process {
	p := t.current()
	if p.process == nil {
		e, _ := t.exchange(context.Background(), &Entry{Kind: kindProcess}, func(e *Entry) error {
			whole := t.World.Process()
			e.Process = &effect.Process{PID: whole.PID, UID: whole.UID, GID: whole.GID, User: whole.User, Host: whole.Host, Dir: whole.Dir, Env: map[string]string{}}
			granted := map[string]string{}
			for name, value := range whole.Env {
				if t.Policy.Granted("", ifc.Subject{Kind: ifc.Env, Name: name}) {
					granted[name], e.Process.Env[name] = value, value
				} else if slices.Contains(ungranted, name) {
					e.Process.Env[name] = value
				}
			}
			sum := Sum(whole.Dir, granted)
			e.Data = sum[:]
			return nil
		})
		if p.process = e.Process; p.process == nil {
			p.process = new(effect.Process) // the turn has been halted
		}
	}
	return *p.process
}

// File implements [effect.Handler].
func (t *Tape) File(ctx context.Context, op effect.FileOp) (effect.FileResult, error) {
	kind, bare := kindLook, op
	bare.Data, bare.Time, bare.Accessed = nil, op.Time.UTC(), time.Time{} // the first release recorded no time of access
	if op.Op.Changes() || op.Op == effect.Lock || op.Op == effect.Unlock {
		kind = kindChange
	}
	if op.Op == effect.TempDir {
		op.Target = t.recordedTempDir()
	}
	performed := false
	e, err := t.exchange(ctx, request(kind, bare, op.Data), func(e *Entry) error {
		result, err := t.World.File(ctx, op)
		if op.Op == effect.Rename && effect.CodeOf(err) == effect.EXDEV && t.current().mode == Apply {
			err = t.moveAcross(ctx, op, err)
		}
		e.File, performed = &result, true
		return err
	})
	if changed, ok := errors.AsType[*Changed](err); ok && performed {
		changed.Path = op.Path
	}
	if e.File == nil {
		return effect.FileResult{}, err
	}
	if op.Op == effect.TempDir && err == nil {
		t.TempDir = e.File.Path
		if !performed {
			_, _ = t.World.File(ctx, op) // if the folder cannot be had again, each use of it fails
		}
	}
	if t.Replayed != nil && !performed && err == nil && t.current().mode == Resume {
		t.Replayed(op, *e.File)
	}
	result := *e.File
	result.Data, result.Entries = slices.Clone(result.Data), slices.Clone(result.Entries)
	return result, err
}

// moveAcross moves a file between devices, which a rehearsal cannot tell apart.
// For anything but a regular file it gives refusal back.
func (t *Tape) moveAcross(ctx context.Context, op effect.FileOp, refusal error) error {
	read, err := t.World.File(ctx, effect.FileOp{Op: effect.Read, Path: op.Path, Size: maxMovedBytes})
	if err != nil || read.Info.Size > maxMovedBytes {
		return refusal
	}
	for _, step := range []effect.FileOp{
		{Op: effect.Write, Path: op.Target, Flags: effect.Create | effect.Replace, Mode: read.Info.Mode, Data: read.Data},
		{Op: effect.Chmod, Path: op.Target, Mode: read.Info.Mode},
		{Op: effect.Remove, Path: op.Path},
	} {
		if _, err := t.World.File(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

// recordedTempDir is the folder that the guide was given next, whose name the
// script will know.
func (t *Tape) recordedTempDir() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.progress != nil && t.mode != Live {
		if e := t.peek(); e != nil && e.Kind == kindChange && e.File != nil {
			return e.File.Path
		}
	}
	return ""
}

// HTTP implements [effect.Handler].
func (t *Tape) HTTP(ctx context.Context, req effect.Request) (effect.Response, error) {
	kind := kindFetch
	if req.Method != "GET" && req.Method != "HEAD" {
		kind = kindRequest
		if t.Simulating() {
			return effect.Response{}, t.Halt(&Incomplete{"a request other than GET or HEAD"})
		}
	}
	e, err := t.exchange(ctx, request(kind, req.Method, req.URL, req.Header, req.Body), func(e *Entry) error {
		response, err := t.World.HTTP(ctx, req)
		e.Response = &response
		return err
	})
	if err != nil || e.Response == nil {
		return effect.Response{}, err
	}
	response := *e.Response
	response.Body = slices.Clone(response.Body)
	return response, nil
}

// Run implements [effect.Handler].
func (t *Tape) Run(ctx context.Context, cmd effect.Command) (effect.Exit, error) {
	if t.Simulating() {
		return effect.Exit{}, t.Halt(&Incomplete{"a program"})
	}
	bare := cmd
	bare.MaxOutput = 0 // it follows from the limits
	e, err := t.exchange(ctx, request(kindRun, bare), func(e *Entry) error {
		exit, err := t.World.Run(ctx, cmd)
		e.Exit = &exit
		return err
	})
	if err != nil || e.Exit == nil {
		return effect.Exit{}, err
	}
	exit := *e.Exit
	exit.Stdout, exit.Stderr = slices.Clone(exit.Stdout), slices.Clone(exit.Stderr)
	return exit, nil
}

// Tool implements [effect.Handler], for a native that has no risk tag.
func (t *Tape) Tool(ctx context.Context, call effect.ToolCall, invoke effect.Invoke) (json.RawMessage, error) {
	e, err := t.exchange(ctx, request(kindTool, call.Name, []byte(call.Arguments)), func(e *Entry) (err error) {
		e.Data, err = t.World.Tool(ctx, call, invoke)
		return err
	})
	if t.Replaying() {
		err = withVersion1Class(call, e.Failure, err)
	}
	return slices.Clone(e.Data), err
}

// Decide is an [ifc.DecideFunc].
func (t *Tape) Decide(ctx context.Context, r ifc.Request) ifc.Decision {
	var args any
	if r.Args != nil {
		args = data.Plain(r.Args())
	}
	obstacle, resumed := t.obstacleToPausing()
	e, err := t.exchange(ctx, request(kindAsk, r.Call, r.Site, r.Subjects, r.Rule, r.Matches, args), func(e *Entry) error {
		d := t.ask(ctx, r)
		if d.Answer == ifc.Later && obstacle != "" {
			d = ifc.Decision{By: "(a run cannot pause " + obstacle + ")"}
		}
		var err error
		if resumed && d.Answer != ifc.Later {
			e.Policy, err = t.Policy.MarshalBinary()
		}
		e.Decision = &d
		return cmp.Or(ctx.Err(), err)
	})
	if err != nil || e.Decision == nil || e.Policy != nil && t.enforce(e.Policy) != nil {
		return ifc.Decision{}
	}
	return *e.Decision
}

// obstacleToPausing says why the turn cannot pause now, if it cannot. It also reports
// whether the turn is being resumed under a policy that the tape's is to replace.
func (t *Tape) obstacleToPausing() (obstacle string, resumed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.progress == nil:
		return "", false
	case t.natives > 0:
		obstacle = "inside a host's risky native"
	case t.turn.dropped:
		obstacle = "once it has read more than can be recorded"
	case t.Unsaved:
		obstacle = "when its interpreter could not be saved"
	}
	return obstacle, t.mode == Resume && t.otherPolicy
}

// Consult is gate.Config.Consult. Facts move on, often because of the very
// call that they allowed, so a replay needs them as they were.
func (t *Tape) Consult(ctx context.Context, about string, fresh func() (any, error)) (answer any, err error) {
	performed := false
	e, err := t.exchange(ctx, request(kindConsult, about), func(e *Entry) (err error) {
		answer, err = fresh()
		stored := data.Store(answer, nil)
		sum := Sum(stored)
		e.Value, e.Data, performed = &stored, sum[:], true
		return err
	})
	if err == nil && !performed && e.Value != nil {
		answer = e.Value.Data()
	}
	return answer, err
}

// Record implements [ifc.Recorder]. What is replayed was logged when it happened.
func (t *Tape) Record(event ifc.Event) error {
	if t.Rehearsing && event.Type == ifc.StartEvent {
		event.Script = "rehearsal of " + event.Script
	}
	p := t.current()
	if t.Replaying() {
		if event.Type == ifc.StartEvent {
			event.Script = "resumption of " + event.Script
			p.start = &event
		}
		return nil
	}
	if start := p.start; start != nil {
		p.start = nil
		if err := t.Audit.Record(*start); err != nil {
			return err
		}
	}
	return t.Audit.Record(event)
}

// ask makes an answer of a callback's panic, so that it is recorded too.
func (t *Tape) ask(ctx context.Context, r ifc.Request) (d ifc.Decision) {
	defer func() {
		if recover() != nil {
			d = ifc.Decision{By: "(the decision callback panicked)"}
		}
	}()
	return t.Ask(ctx, r)
}
