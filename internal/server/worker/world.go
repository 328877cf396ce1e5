package worker

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/ahead"
	"github.com/adjutant/adjutant/internal/server/resource"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

const (
	// outputDelay gathers a script's prints into one event.
	outputDelay = 100 * time.Millisecond
	// maxLiveOutput bounds the timeline's share of the output. The result has it all.
	maxLiveOutput = 256 << 10
)

// world is a worker's effect handler and audit log, both of which are its parent's.
type world struct {
	session *session
	// bindings is as bindingsOf returns it.
	bindings *ifc.Policy
	// written is all that the script had read when it last changed anything, and
	// sent is the labels as the parent knows them. They are the script's goroutine's.
	written []ifc.Provenance
	sent    [2][]ifc.Provenance

	mu      sync.Mutex
	pending *Request // output that is yet to be sent
	text    strings.Builder
	shown   int
	cut     bool
}

func (w *world) begin() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.shown, w.cut, w.written, w.sent = 0, false, nil, [2][]ifc.Provenance{}
}

func (w *world) changedLabels() (control, written []ifc.Provenance) {
	var lists [2][]ifc.Provenance
	for i, now := range [2][]ifc.Provenance{w.session.in.Shown(), w.written} {
		if !slices.Equal(now, w.sent[i]) {
			lists[i], w.sent[i] = now, now
		}
	}
	return lists[0], lists[1]
}

func (w *world) noteChange() { w.written = w.session.in.Read() }

// withLabels adds the labels to a request, and sends any output that came before it.
func (w *world) withLabels(r *Request) *Request {
	w.flush()
	r.Control, r.Written = w.changedLabels()
	return r
}

func (w *world) ask(ctx context.Context, r *Request, result any) error {
	return w.session.parent.ask(ctx, w.withLabels(r), result)
}

// Record implements [ifc.Recorder]. The parent logs the end itself, since it may be the cause.
func (w *world) Record(e ifc.Event) error {
	if e.Type == ifc.EndEvent {
		return nil
	}
	changes := func(tag risk.Tag) bool { return tag == risk.WritesFiles || tag == risk.ModifiesData }
	if d := e.Decision; d != nil && d.Outcome == ifc.Allowed && slices.ContainsFunc(d.Tags, changes) && !strings.HasPrefix(d.Call, resource.Module+".") {
		w.noteChange() // a resource keeps its own labels
	}
	r := &Request{Record: &e}
	if e.Decision != nil && e.Decision.Outcome == ifc.Rejected { // the script goes on only once the attempt is stored
		return w.ask(context.Background(), r, nil)
	}
	return w.session.parent.tell(w.withLabels(r))
}

func (w *world) Write(stream effect.Stream, p []byte) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	room := maxLiveOutput - w.shown
	if len(p) > room {
		defer w.noteCut()
	}
	p = p[:min(len(p), room)]
	if len(p) == 0 {
		return nil
	}
	control, written := w.changedLabels()
	if w.pending != nil && (w.pending.Output.Stream != stream || control != nil || written != nil) {
		w.send()
	}
	if w.pending == nil {
		w.pending = &Request{Control: control, Written: written, Output: &Output{Stream: stream}}
		time.AfterFunc(outputDelay, w.flush)
	}
	w.shown += len(p)
	w.text.Write(p)
	return nil
}

// noteCut says once that the timeline takes no more output. The caller holds mu.
func (w *world) noteCut() {
	if !w.cut {
		w.cut = true
		w.send()
		_ = w.session.parent.tell(&Request{OutputCut: true}) // a failure kills this worker
	}
}

func (w *world) flush() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.send()
}

func (w *world) send() {
	if w.pending != nil {
		// Each event is charged, so that two streams taking turns cannot flood the timeline.
		const eventBytes = 256
		w.pending.Output.Text, w.shown = w.text.String(), min(w.shown+eventBytes, maxLiveOutput)
		_ = w.session.parent.tell(w.pending) // a failure kills this worker
		w.pending = nil
		w.text.Reset()
	}
}

func (*world) Read(context.Context, int) ([]byte, error) { return nil, nil }

// Concurrent implements [effect.Concurrent]. HTTP and Tool use only the pipe.
func (w *world) Concurrent() effect.Handler { return w }

func (*world) Now() time.Time { return time.Now() }

func (*world) Location() *time.Location { return time.UTC }

func (*world) Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (*world) Random(p []byte) error {
	_, err := rand.Read(p)
	return err
}

func (w *world) Process() effect.Process {
	return effect.Process{PID: 1, Dir: Workspace, Env: w.variables()}
}

func (w *world) File(ctx context.Context, op effect.FileOp) (result effect.FileResult, err error) {
	if !op.Op.Changes() || op.Op == effect.TempDir { // a replay asks for that, with labels that it is still working out
		err = w.session.parent.ask(ctx, &Request{File: &op}, &result)
		return result, err
	}
	w.noteChange()
	err = w.ask(ctx, &Request{File: &op}, &result)
	return result, err
}

func (w *world) HTTP(ctx context.Context, req effect.Request) (response effect.Response, err error) {
	err = w.session.parent.ask(ctx, &Request{HTTP: &req}, &response)
	return response, err
}

func (*world) Run(context.Context, effect.Command) (effect.Exit, error) {
	return effect.Exit{}, &effect.Error{Code: effect.EPERM, Detail: "the server runs no programs: use an MCP tool"}
}

// Tool ends a look ahead at a tool that the server would refuse, since it records each refusal.
func (w *world) Tool(ctx context.Context, call effect.ToolCall, invoke effect.Invoke) (json.RawMessage, error) {
	if look := ahead.LookOf(ctx); look != nil && !covers(w.session.job.GrantedTools, call.Name) {
		look.End()
		return nil, context.Canceled
	}
	return invoke(ctx)
}

// forward takes the call of an MCP tool to the parent, which has the connection.
func (w *world) forward(ctx context.Context, request []byte) (json.RawMessage, error) {
	var result []byte
	err := w.session.parent.ask(ctx, &Request{Tool: request}, &result)
	return result, err
}
