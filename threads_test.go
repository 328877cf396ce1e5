package adjutant_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm"
	"github.com/adjutant/adjutant/vm/effect"
)

// A crowd counts the calls that are under way. Each waits until size of them have
// come, so a test of overlap passes or hangs, whatever the speed of the machine.
type crowd struct {
	size int

	mu        sync.Mutex
	now, most int
	seen      []int
	full      chan struct{}
}

func newCrowd(size int) *crowd { return &crowd{size: size, full: make(chan struct{})} }

func (c *crowd) join(ctx context.Context, id int) {
	c.mu.Lock()
	c.now++
	c.most, c.seen = max(c.most, c.now), append(c.seen, id)
	if len(c.seen) == c.size {
		close(c.full)
	}
	c.mu.Unlock()
	select {
	case <-c.full:
		time.Sleep(time.Duration(id*7%5) * time.Millisecond) // so that they end out of order
	case <-ctx.Done():
	}
	c.mu.Lock()
	c.now--
	c.mu.Unlock()
}

func (c *crowd) tool(concurrent bool) vm.Function {
	f := vm.Tool("lookup(id)", "", risk.Profile{Tags: []risk.Tag{risk.ReadsFiles}}, func(ctx context.Context, id int) (int, error) {
		c.join(ctx, id)
		if id < 0 {
			return 0, &vm.Error{Class: "KeyError", Message: "no such id"}
		}
		return id * 10, nil
	})
	f.Concurrent = concurrent
	return f
}

// site serves the crowd over HTTP.
func (c *crowd) site(t *testing.T) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c.join(r.Context(), len(r.URL.Path))
		fmt.Fprint(w, r.URL.Path)
	}))
	t.Cleanup(server.Close)
	return server
}

// threaded is a host that asks before pay and refund, and allows all else.
type threaded struct {
	world  effect.Handler
	site   string
	tools  []vm.Function
	limits ifc.Limits
	answer ifc.Answer
	ahead  bool
	asks   int
	paid   []int
	events []ifc.Event
}

func (h *threaded) Record(e ifc.Event) error {
	h.events = append(h.events, e)
	return nil
}

func (h *threaded) open(t *testing.T) *adjutant.Interpreter {
	policy, err := ifc.ParsePolicy("policy.json", fmt.Appendf(nil, `{
		"risk_flow_rules": [{"action": "Allow"}], "action_rules": [{"call": "pay", "action": "Ask"}, {"call": "refund", "action": "Ask"}, {"action": "Allow"}],
		"grants": {"net": [%q], "write": ["."]}
	}`, strings.TrimPrefix(cmp.Or(h.site, "example.com"), "http://")), "/workspace")
	require.NoError(t, err)
	in, err := adjutant.New(adjutant.Config{
		Policy: policy, Effects: h.world, Limits: h.limits, Journal: true, Audit: h, LookAhead: h.ahead,
		Decide: func(context.Context, ifc.Request) ifc.Decision {
			h.asks++
			return ifc.Decision{Answer: h.answer}
		},
	})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, in.Close()) })
	pay := vm.Tool("pay(n)", "", egress, func(n int) { h.paid = append(h.paid, n) })
	require.NoError(t, in.Register(functions(append(slices.Clip(h.tools), pay)...)))
	require.NoError(t, in.Load("host"))
	return in
}

func realWorld(t *testing.T) effect.Handler {
	world := effects.OS(effects.Options{Env: map[string]string{}})
	t.Cleanup(func() { require.NoError(t, world.Close()) })
	return world
}

const lookups = `require "parallel"; order = []; rows = Parallel.map(1..12, in_threads: 12) { |id| lookup(id).tap { order << id } }; rows.sum`

func TestOverlapIsBoundedAndAskedFor(t *testing.T) {
	for name, c := range map[string]struct {
		concurrent bool
		limits     ifc.Limits
		most       int
	}{
		"a tool that does not say so": {false, ifc.Limits{}, 1},
		"one that does":               {true, ifc.Limits{}, 12},
		"for each server":             {true, ifc.Limits{MaxPerServer: 3}, 3},
		"for the interpreter":         {true, ifc.Limits{MaxConcurrent: 2}, 2},
	} {
		calls := newCrowd(c.most)
		h := &threaded{tools: []vm.Function{calls.tool(c.concurrent)}, limits: c.limits}
		assert.Equal(t, int64(780), valueOf(t, h.open(t), lookups), name)
		assert.Equal(t, c.most, calls.most, name)

		decided := map[int]bool{}
		for _, e := range h.events {
			if e.Type == ifc.EffectEvent {
				assert.True(t, decided[e.Call], "an effect is logged after its decision")
				delete(decided, e.Call)
			} else if e.Type == ifc.DecisionEvent && e.Decision.Call == "lookup" {
				decided[e.Call] = true
			}
		}
		assert.Empty(t, decided, "every call's end is logged")
	}
}

func TestCallsThatNeededAnAskOverlap(t *testing.T) {
	for ahead, asks := range map[bool]int{true: 1, false: 12} {
		calls := newCrowd(12)
		refund := vm.Tool("refund(id)", "", egress, func(ctx context.Context, id int) { calls.join(ctx, id) })
		refund.Concurrent = true
		h := &threaded{tools: []vm.Function{refund}, answer: ifc.Once, ahead: ahead}
		in, began := h.open(t), time.Now()
		valueOf(t, in, `require "parallel"; Parallel.each(1..12) { refund(_1) }; nil`)
		assert.Less(t, time.Since(began), 15*time.Second, "no ask waits for the calls before it")
		assert.Equal(t, 12, calls.most)
		assert.Equal(t, asks, h.asks)
	}
}

func TestOneAskCoversThreadsWhoseReadsAreUnderWay(t *testing.T) {
	h := &threaded{tools: []vm.Function{newCrowd(6).tool(true)}, answer: ifc.Once, ahead: true}
	valueOf(t, h.open(t), `require "parallel"; Parallel.each(1..6) { pay(lookup(_1)) }; nil`)
	assert.Len(t, h.paid, 6)
	assert.Equal(t, 1, h.asks)
}

func TestADeclineCoversTheCallsThatWereShown(t *testing.T) {
	const refused = `def refused; yield; false; rescue RiskFlowRejectedError; true; end; require "parallel"; `
	for source, asks := range map[string]int{
		`Parallel.map(1..6) { |n| refused { pay(n) } }.all?`: 1,
		`(1..6).all? { |n| refused { pay(n) } || true }`:     1,
		`refused { pay(1); pay(2) } && refused { pay(3) }`:   2,
		`refused { pay(1) } && refused { pay(1) }`:           2,
	} {
		h := &threaded{answer: ifc.Deny, ahead: true}
		assert.Equal(t, true, valueOf(t, h.open(t), refused+source), source)
		assert.Empty(t, h.paid, source)
		assert.Equal(t, asks, h.asks, source)
	}
}

func TestAHandlerThatOnlyWrapsAnotherIsCalledOneAtATime(t *testing.T) {
	calls := newCrowd(1)
	h := &threaded{tools: []vm.Function{calls.tool(true)}, world: &struct{ effects.Memory }{}}
	assert.Equal(t, int64(780), valueOf(t, h.open(t), lookups))
	assert.Equal(t, 1, calls.most)
}

func TestThreadsReplayInTheSameOrder(t *testing.T) {
	calls := newCrowd(13)
	h := &threaded{tools: []vm.Function{calls.tool(true)}, world: realWorld(t)}
	in := h.open(t)
	valueOf(t, in, `require "timeout"; polls = 0; lost = Thread.new { lookup(-1) rescue $!.class.name }
		poller = Thread.new { loop { polls += 1; sleep 0.001 } }; spinner = Thread.new { loop { polls += 1 } }; `+lookups+`
		late = (Timeout.timeout(0.01) { Queue.new.pop } rescue 1); lost = lost.value`)
	want := valueOf(t, in, `[order, polls, lost]`)

	again := h.open(t)
	require.NoError(t, again.Restore(t.Context(), replayed(t, in)))
	assert.Equal(t, want, valueOf(t, again, `[order, polls, lost]`))
	assert.Len(t, calls.seen, 13, "no call is made twice")
}

func replayed(t *testing.T, in *adjutant.Interpreter) *adjutant.Journal {
	j, err := in.Journal()
	require.NoError(t, err)
	sealed, err := j.Seal(nil)
	require.NoError(t, err)
	j, err = adjutant.OpenJournal(sealed, nil)
	require.NoError(t, err)
	return j
}

func TestAPausedTurnKeepsItsCallsUnderWay(t *testing.T) {
	calls, pages := newCrowd(1), newCrowd(1)
	h := &threaded{tools: []vm.Function{calls.tool(true)}, world: realWorld(t), site: pages.site(t).URL, answer: ifc.Later, limits: ifc.Limits{MaxPerServer: 2}}
	in := h.open(t)
	_, err := in.Eval(t.Context(), "turn.rb", fmt.Sprintf(`require "net/http"
		threads = (1..6).map { |id| Thread.new { [lookup(id), Net::HTTP.get(URI("%s/#{id}"))] } }
		payer = Thread.new { pay(lookup(7)) }
		own = lookup(8) + lookup(9)
		payer.join; [own, *threads.map(&:value).last]`, h.site))
	require.ErrorIs(t, err, ifc.ErrPaused)
	require.Empty(t, h.paid)

	h.answer = ifc.Once
	result, err := h.open(t).Resume(t.Context(), replayed(t, in))
	require.NoError(t, err)
	assert.Equal(t, []any{int64(170), int64(60), "/6"}, result.Value)
	assert.Equal(t, []int{70}, h.paid)
	assert.ElementsMatch(t, []int{1, 2, 3, 4, 5, 6, 7, 8, 9}, calls.seen, "each call is made once")
	assert.Len(t, pages.seen, 6)
}

func TestAPlanAppliesWithTheSameInterleaving(t *testing.T) {
	calls := newCrowd(12)
	world := new(effects.Memory)
	h := &threaded{tools: []vm.Function{calls.tool(true)}, world: world}
	in := h.open(t)
	plan, err := in.Rehearse(t.Context(), "turn.rb", lookups+`; File.write("order.txt", order.join(" ")); order.join(" ")`)
	require.NoError(t, err)
	require.True(t, plan.Complete)
	_, err = in.Apply(t.Context(), plan)
	require.NoError(t, err)
	written, err := world.ReadFile("order.txt")
	require.NoError(t, err)
	assert.Equal(t, plan.Result.Value, written)
}

func TestRetryAfterSlowsThatHostsRequests(t *testing.T) {
	var mu sync.Mutex
	var times []time.Time
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		times = append(times, time.Now())
		if len(times) == 1 {
			w.Header().Set("Retry-After", "0.2")
			w.WriteHeader(http.StatusTooManyRequests)
		}
	}))
	defer server.Close()
	h := &threaded{world: realWorld(t), site: server.URL, limits: ifc.Limits{MaxPerServer: 1}}
	codes := valueOf(t, h.open(t), fmt.Sprintf(`require "net/http"; require "parallel"; Parallel.map(1..2) { Net::HTTP.get_response(URI(%q)).code }`, server.URL))
	assert.Equal(t, []any{"429", "200"}, codes)
	assert.GreaterOrEqual(t, times[1].Sub(times[0]), 200*time.Millisecond)
}

func TestAKilledThreadsCallIsCancelled(t *testing.T) {
	cancelled := make(chan error, 2)
	hang := vm.Function{Signature: "hang", Profile: egress, Run: func(*vm.Call) (any, error) {
		return vm.Slow(func(ctx context.Context) (any, error) {
			<-ctx.Done()
			cancelled <- ctx.Err()
			return nil, errors.New("late")
		}), nil
	}}
	h := &threaded{tools: []vm.Function{hang}, world: realWorld(t)}
	in := h.open(t)
	assert.Equal(t, "Timeout::Error", valueOf(t, in, `require "timeout"; Thread.new { hang }; ended = Thread.new { Timeout.timeout(0.05) { hang } rescue $!.class.name }.value`))
	require.NoError(t, h.open(t).Restore(t.Context(), replayed(t, in)))
	for len(cancelled) > 0 {
		require.ErrorIs(t, <-cancelled, context.Canceled)
	}
}

func TestTheResultCountsTheThreadsThatItKilled(t *testing.T) {
	for source, want := range map[string]int{
		`3.times { |n| Thread.new { pay(n) } }`:                     3,
		`Thread.new { sleep }; Thread.pass; raise "early"`:          1,
		`Thread.new { 1 }.join; Thread.new { sleep }.kill`:          0,
		`t = Thread.new { sleep 1 }; at_exit { t.join }`:            0,
		`require "parallel"; Parallel.each(1..4) { raise "early" }`: 0,
	} {
		result, _ := new(threaded).open(t).Eval(t.Context(), "turn.rb", source)
		assert.Equal(t, want, result.KilledThreads, source)
	}
}

func TestADeadlockNamesEachThreadsLine(t *testing.T) {
	e := failureOf(t, new(threaded).open(t), "a, b = Mutex.new, Mutex.new\nThread.new { a.synchronize { sleep 1\nb.lock } }\nb.synchronize { sleep 2\na.lock }")
	assert.Equal(t, []string{"deadlock", "fatal"}, []string{e.Code, e.Class})
	assert.Regexp(t, `main thread: \S+:5:in 'Thread::Mutex#lock'\n\* thread 1: \S+:3:in`, e.Message)
}

func TestAnEndlessSpawnerEndsInALimit(t *testing.T) {
	assert.Equal(t, "thread-limit", failureOf(t, new(threaded).open(t), `loop { Thread.new {} }`).Code)
}

func TestThreadsAreAssessedExactly(t *testing.T) {
	in := new(threaded).open(t)
	for source, want := range map[string][]string{
		`Thread.new { File.read("a") }.join`:                                                     {"File.read"},
		`Thread.new(File, "a") { |f, s| s.delete("x"); f.read(s) }`:                              {"File.read"},
		`Thread.new { File }.value.delete("a")`:                                                  {"File.delete"},
		`k = "a"; t = Thread.new { k.delete("a") }; k = File; t.join`:                            {"File.delete"},
		`k = 1; Thread.new { k = File }; k = "a"; sleep 1; k.delete("a")`:                        {"File.delete"},
		`q = Queue.new; t = Thread.new { q.pop.delete("a") }; q << File; t.join`:                 {"File.delete"},
		`t = Thread.new { sleep 1; late }; def late = File.delete("a"); t.join`:                  {"File.delete"},
		`class Job < Thread; def initialize = super { File.read("a") }; end; Job.new`:            {"File.read"},
		`Thread.new { Thread.current[:k] = File }.join[:k].delete("a")`:                          {"File.delete"},
		`Mutex.new.synchronize { File }.delete("a")`:                                             {"File.delete"},
		`Fiber.new { File.read("a") }`:                                                           nil,
		`a = Fiber.new { File.read("a") }; Fiber.new { File.delete("a") }; a.resume`:             {"File.read"},
		`Fiber.new { Fiber.yield File }.resume.delete("a")`:                                      {"File.delete"},
		`f = Fiber.new { Fiber.yield.delete("a") }; 2.times { f.resume(File) }`:                  {"File.delete"},
		`require "parallel"; Parallel.map(%w[a b]) { File.read(it) }.each { it.delete("x") }`:    {"File.read"},
		`require "parallel"; Parallel.map([1]) { File }.each { it.delete("x") }`:                 {"File.delete"},
		`require "parallel"; Parallel.each([File]) { it.read("a") }`:                             {"File.read"},
		`require "parallel"; Parallel.each([File]) { }; Parallel.each(["s"]) { it.delete("a") }`: nil,
	} {
		assert.ElementsMatch(t, want, assessedCalls(t, in, source), source)
	}
}
