package ahead

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/party"
)

// A look ends at any of these. The calls that it has not reached are asked about later.
const (
	maxCalls  = 500
	maxReads  = 200
	maxBytes  = 4 << 20
	timeLimit = 15 * time.Second
)

// A Look is one run of the copy.
type Look struct {
	turn   *Turn
	first  *call
	cancel context.CancelFunc

	mu    sync.Mutex
	plan  *plan
	ended bool
	bytes int
	read  map[string]bool
	// changes holds, by server and target, the values that the foreseen changes name.
	changes map[string]*changes
}

type changes struct {
	values map[string]bool
	// sweeping says that one may affect records that it does not name.
	sweeping bool
	// beyondMessages says that one does more than send a message.
	beyondMessages bool
}

type lookKey struct{}

// LookOf returns the look that ctx belongs to, or nil in a real evaluation.
func LookOf(ctx context.Context) *Look {
	l, _ := ctx.Value(lookKey{}).(*Look)
	return l
}

func (t *Turn) look(ctx context.Context, first *call, foresee Foresee) *plan {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	l := &Look{turn: t, first: first, cancel: cancel, plan: newPlan(), read: map[string]bool{}, changes: map[string]*changes{}}
	foresee(context.WithValue(ctx, lookKey{}, l), l.decide)
	l.End()
	if len(l.changes) > 0 { // what only an earlier look fetched may be outdated by these
		t.mu.Lock()
		defer t.mu.Unlock()
		maps.DeleteFunc(t.reads, func(request string, _ answer) bool { return !l.read[request] })
	}
	return l.plan
}

// End stops the look, which keeps the calls that it has found.
func (l *Look) End() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.end()
}

func (l *Look) end() {
	l.ended = true
	l.cancel()
}

func (l *Look) add(c *call) bool {
	l.bytes += c.size()
	if l.ended || len(l.plan.calls) >= maxCalls || l.bytes > maxBytes {
		l.end()
		return false
	}
	l.plan.calls = append(l.plan.calls, c)
	return true
}

func (l *Look) decide(ctx context.Context, r ifc.Request) ifc.Decision {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !canBatch(ctx, r) {
		l.end()
		return ifc.Decision{}
	}
	c := callOf(r)
	c.claimed = len(l.plan.calls) == 0 // it is the one that is being asked about
	if slices.ContainsFunc(c.reach, Mentions) || c.claimed && !l.plan.covers(c, l.first) || !l.add(c) {
		l.end()
		return ifc.Decision{}
	}
	return ifc.Decision{Answer: ifc.Once}
}

// Tool is one call of a tool.
type Tool struct {
	Server, Name string
	Args         map[string]any
	// Target names the one thing that it acts on, if that is not among Args.
	Target string
	// Changes says that it changes something, and Sweeping that it pays or destroys.
	Changes, Sweeping bool
	// Fetchable says that its answer can be kept for the real run.
	Fetchable bool
}

func (t Tool) place() string { return t.Server + "/" + t.Target }

func (t Tool) method() string { return t.Name[strings.LastIndex(t.Name, ".")+1:] }

// Placeholder returns the text that stands for a call's result, or "" if the call only
// reads, needs no answer, and will give the real run what it would give now.
func (l *Look) Placeholder(t Tool) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	c := &call{name: t.Name, args: normal(t.Args)}
	i := slices.IndexFunc(l.plan.calls, func(asked *call) bool { return asked.asked && asked.placeholder == "" && asked.same(c) })
	switch {
	case i >= 0:
		c = l.plan.calls[i]
	case !t.Changes && t.Fetchable && !Mentions(c.text()) && !l.outdates(t):
		return ""
	default:
		l.add(c)
	}
	number := 1
	for _, other := range l.plan.calls {
		if other.name == c.name && other.placeholder != "" {
			number++
		}
	}
	c.placeholder, c.target = fmt.Sprintf("%s#%d", c.name, number), t.Target
	if t.Changes {
		l.noteChange(t, c.args)
	}
	return c.placeholder
}

func (l *Look) noteChange(t Tool, args any) {
	if l.changes[t.place()] == nil {
		l.changes[t.place()] = &changes{values: map[string]bool{}}
	}
	made := l.changes[t.place()]
	made.sweeping = made.sweeping || t.Sweeping
	made.beyondMessages = made.beyondMessages || !party.OnlyTells(t.method())
	eachScalar(args, func(value string) { made.values[value] = true })
}

// outdates reports whether a foreseen change could alter what a read returns. Only a read
// of one record, which no change names, is taken to be safe from that, and one of who is who after messages.
func (l *Look) outdates(t Tool) bool {
	made := l.changes[t.place()]
	if made == nil || t.Target != "" {
		return made != nil
	}
	if !made.beyondMessages && party.IsDirectory(t.method()) {
		return false
	}
	apart := false
	for key, v := range t.Args {
		if party.IsID(key) {
			eachScalar(normal(v), func(value string) { apart = apart || !made.values[value] })
		}
	}
	return !apart || party.IsListing(t.Name) || made.sweeping && party.IsMoney(t.Name)
}

// Fetch makes a read, and keeps its answer for the real run. A script that repeats a read
// is waiting for something, which ends the look.
func (l *Look) Fetch(ctx context.Context, request string, read func(context.Context) (json.RawMessage, error)) (json.RawMessage, error) {
	l.mu.Lock()
	if l.ended || l.read[request] || len(l.read) >= maxReads {
		defer l.mu.Unlock()
		l.end()
		return nil, context.Canceled
	}
	l.read[request] = true
	l.mu.Unlock()

	t := l.turn
	t.mu.Lock()
	a, ok := t.reads[request]
	t.mu.Unlock()
	if !ok {
		a.result, a.err = read(ctx)
	}
	if a.err == nil || ctx.Err() == nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.reads[request] = a
	}
	return a.result, a.err
}
