package adjutant_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm"
)

const journalPolicy = `{
	"sensitivity_patterns": [
		{"kind": "File", "pattern": "/workspace/secret.txt", "priority": 0, "sensitivity": "High"},
		{"kind": "File", "pattern": "/workspace/page.txt", "priority": 0, "sensitivity": "Elevated"}
	],
	"risk_flow_rules": [{"tag": "WritesOutput", "sensitivity": "High", "action": "Reject"}, {"action": "Allow"}],
	"action_rules": [{"call": "pay", "action": "Ask"}, {"action": "Allow"}],
	"grants": {"read": ["/workspace"], "write": ["/workspace", "/drop"], "delete": ["/workspace"], "net": ["example.com"], "run": ["make"]}
}`

var sealKey = []byte("sixteen bytes, or more")

// bank is a host whose world and natives outlast its interpreters.
type bank struct {
	world   *effects.Memory
	paid    []int
	visits  int
	mood    string
	answers []ifc.Answer // for the next asks; then Once
	asked   int
	events  []ifc.Event
	limits  ifc.Limits
	// due, if set, is the only amount that a guard lets be paid.
	due *int
}

func newBank(t *testing.T) *bank {
	b := &bank{world: new(effects.Memory)}
	require.NoError(t, b.world.WriteFile("secret.txt", "hunter2\n"))
	require.NoError(t, b.world.WriteFile("page.txt", "a page\n"))
	return b
}

func (b *bank) Record(e ifc.Event) error {
	b.events = append(b.events, e)
	return nil
}

func (b *bank) decide(context.Context, ifc.Request) ifc.Decision {
	if b.asked++; len(b.answers) == 0 {
		return ifc.Decision{Answer: ifc.Once}
	}
	answer := b.answers[0]
	b.answers = b.answers[1:]
	return ifc.Decision{Answer: answer}
}

func (b *bank) module() vm.Module {
	changes := risk.Profile{Tags: []risk.Tag{risk.ModifiesData}, Reversible: risk.No, Severity: risk.Warning}
	type receipt struct {
		Number int
		Raw    []byte
	}
	pay := vm.Tool("pay(amount)", "", changes, func(amount int) (receipt, error) {
		if amount < 0 {
			return receipt{}, &vm.Error{Class: "RangeError", Message: "negative"}
		}
		b.paid = append(b.paid, amount)
		return receipt{len(b.paid), []byte{0xff}}, nil
	})
	pay.Simulate = vm.Tool("pay(amount)", "", changes, func(int) receipt { return receipt{} }).Run
	return vm.Module{Name: "bank", Functions: []vm.Function{
		pay,
		{Signature: "mood", Run: func(*vm.Call) (any, error) { return b.mood, nil }},
		{Signature: "visit(who, &block)", Profile: changes, Run: func(c *vm.Call) (any, error) {
			b.visits++
			answer, err := c.Yield(b.visits, c.Arg(0))
			if err != nil {
				return nil, err
			}
			err = errors.Join(c.Print("visited\n"), c.Source(ifc.Subject{Kind: ifc.File, Name: "/workspace/page.txt"}))
			return map[string]any{"answer": answer, "n": 1.5}, err
		}},
	}}
}

func (b *bank) interpreter(t *testing.T) *adjutant.Interpreter {
	t.Helper()
	text := journalPolicy
	if b.due != nil {
		text = strings.Replace(text, "{", `{"guards": [{"id": "due", "call": "pay",
			"invariants": [{"id": "amount", "holds": "args.amount == facts.due"}],
			"rebuild": [{"argument": "amount", "value": "facts.due"}]}],`, 1)
	}
	policy, err := ifc.ParsePolicy("policy.json", []byte(text), "/")
	require.NoError(t, err)
	if b.due != nil {
		policy, err = policy.WithFacts("due", func(context.Context) (map[string]any, error) { return map[string]any{"due": *b.due}, nil })
		require.NoError(t, err)
		policy = policy.WithClassifier(func(context.Context, string, map[string]any) (int, string, error) { return 0, "", nil })
	}
	in, err := adjutant.New(adjutant.Config{Policy: policy, Decide: b.decide, Effects: b.world, Audit: b, Limits: b.limits, Journal: true})
	require.NoError(t, err)
	require.NoError(t, in.Register(b.module()))
	t.Cleanup(func() { require.NoError(t, in.Close()) })
	return in
}

func (b *bank) file(t *testing.T, name string) string {
	t.Helper()
	text, err := b.world.ReadFile(name)
	require.NoError(t, err)
	return text
}

func mustEval(t *testing.T, in *adjutant.Interpreter, source string) *adjutant.Result {
	t.Helper()
	result, err := in.Eval(t.Context(), "turn.rb", source)
	require.NoError(t, err)
	return result
}

// carried is the interpreter's journal after a trip through its file format.
func carried(t *testing.T, in *adjutant.Interpreter) *adjutant.Journal {
	t.Helper()
	j, err := in.Journal()
	require.NoError(t, err)
	sealed, err := j.Seal(sealKey)
	require.NoError(t, err)
	j, err = adjutant.OpenJournal(sealed, sealKey)
	require.NoError(t, err)
	return j
}

func TestResumeEndsAsAnUninterruptedRun(t *testing.T) {
	const script = `require "bank"
		log = File.open("log.txt", "a")
		3.times do |i|
		  log.puts "before #{i}"
		  sleep 1
		  puts [Process.clock_gettime(Process::CLOCK_REALTIME), rand(1000), pay(10 + i)].inspect
		end
		File.read("page.txt")`
	direct := newBank(t)
	want := mustEval(t, direct.interpreter(t), script)

	b := newBank(t)
	b.answers = []ifc.Answer{ifc.Later, ifc.Once, ifc.Later, ifc.Once, ifc.Later}
	in := b.interpreter(t)
	result, err := in.Eval(t.Context(), "turn.rb", script)
	for range 3 {
		require.ErrorIs(t, err, ifc.ErrPaused)
		require.Equal(t, adjutant.StatusPaused, result.Status)
		require.Equal(t, ifc.Pending, result.Decisions[len(result.Decisions)-1].Outcome)
		j := carried(t, in)
		require.True(t, j.Paused())
		in = b.interpreter(t)
		result, err = in.Resume(t.Context(), j)
	}
	require.NoError(t, err)
	want.Usage, result.Usage = adjutant.Usage{}, adjutant.Usage{}
	assert.Equal(t, want, result)
	assert.Equal(t, direct.world.Stdout(), b.world.Stdout())
	assert.Equal(t, []int{10, 11, 12}, b.paid)
	assert.Equal(t, direct.file(t, "log.txt"), b.file(t, "log.txt"))
	assert.False(t, carried(t, in).Paused())
}

func TestRestoreRepeatsNothing(t *testing.T) {
	b := newBank(t)
	b.answers = []ifc.Answer{ifc.ForInterpreter}
	in := b.interpreter(t)
	require.NoError(t, in.Load("bank"))
	require.NoError(t, b.world.WriteFile("lib.rb", "def twice(x) = 2 * x"))
	require.NoError(t, in.Set("given", map[string]any{"a": []any{1, "\xff", 2.5, nil, uint64(1 << 63)}}))
	mustEval(t, in, `require_relative "lib"
		secret = File.read("secret.txt")
		seen = [pay(1), visit("me") { |n, who| File.write("v.txt", who, mode: "a"); [n, who] }]
		seen << (pay(-1) rescue $!.inspect) << (visit(1) { raise IOError, "mine" } rescue $!.inspect) << visit(2) { break 7 }
		thing, anonymous = Object.new, Class.new
		keyed = {thing => 1, [thing, "k", :k] => 2}
		seen << thing.inspect << thing.object_id << thing.hash << anonymous.to_s << given`)
	_, err := in.Eval(t.Context(), "turn.rb", `seen << :half; raise "no"`)
	require.Error(t, err)
	require.NoError(t, in.Lower("a new conversation"))
	const look = `[seen.inspect, thing.inspect, thing.object_id, keyed[thing], keyed[[thing, "k", :k]], twice(2)]`
	j, printed, logged := carried(t, in), b.world.Stdout(), len(b.events)
	require.NoError(t, b.world.WriteFile("lib.rb", "changed("))

	restored := b.interpreter(t)
	require.NoError(t, restored.Restore(t.Context(), j))
	assert.Equal(t, printed, b.world.Stdout())
	assert.Len(t, b.events, logged)
	assert.Equal(t, []int{1}, b.paid)
	assert.Equal(t, 3, b.visits)
	assert.Equal(t, "me", b.file(t, "v.txt"))
	want, got := mustEval(t, in, look), mustEval(t, restored, look)
	assert.Equal(t, want.Value, got.Value)
	assert.Equal(t, want.Labels, got.Labels)
	assert.NotEmpty(t, got.Labels)

	mustEval(t, restored, "pay(2)")
	assert.Equal(t, 1, b.asked, "the remembered answer is restored")
	result, _ := restored.Eval(t.Context(), "turn.rb", "puts secret")
	assert.Equal(t, adjutant.StatusRejected, result.Status)
	require.NoError(t, b.interpreter(t).Restore(t.Context(), carried(t, restored)), "a restored interpreter's own journal")
}

func TestRestoreATurnThatRanOutOfTime(t *testing.T) {
	b := newBank(t)
	b.limits.Timeout = 200 * time.Millisecond
	in := b.interpreter(t)
	result, _ := in.Eval(t.Context(), "turn.rb", `n = 0; f = File.open("x.txt", "a"); f << "once"; n += 1 while true`)
	require.Equal(t, adjutant.StatusLimit, result.Status)
	restored := b.interpreter(t)
	require.NoError(t, restored.Restore(t.Context(), carried(t, in)))
	assert.Equal(t, mustEval(t, in, "n").Value, mustEval(t, restored, "n").Value)
	assert.Equal(t, "once", b.file(t, "x.txt"))
}

func TestRestoreATurnCancelledInsideATool(t *testing.T) {
	b, calls := newBank(t), 0
	ctx, cancel := context.WithCancel(t.Context())
	slow := vm.Module{Name: "slow", Functions: []vm.Function{vm.Tool("slow", "", risk.Profile{}, func(ctx context.Context) error {
		calls++
		cancel()
		return ctx.Err()
	})}}
	in, restored := b.interpreter(t), b.interpreter(t)
	require.NoError(t, errors.Join(in.Register(slow), restored.Register(slow)))
	result, _ := in.Eval(ctx, "turn.rb", `require "bank"; require "slow"; n = pay(1)["number"]; slow; n = 9`)
	require.Equal(t, adjutant.StatusCancelled, result.Status)
	require.NoError(t, restored.Restore(t.Context(), carried(t, in)))
	assert.Equal(t, int64(1), mustEval(t, restored, "n").Value)
	assert.Equal(t, 1, calls)
}

func TestGuardsFactsThatMoveOn(t *testing.T) {
	b := newBank(t)
	b.due = new(450)
	in := b.interpreter(t)
	plan := mustRehearse(t, in, `require "bank"; pay(45_000); File.write("a", "b")`)
	assert.Equal(t, map[string]any{"amount": 450.0}, plan.Calls[0].Arguments)
	assert.Contains(t, plan.Text(), "restricted by the guard due")
	*b.due = 451
	_, err := in.Apply(t.Context(), plan)
	require.ErrorIs(t, err, adjutant.ErrDiverged)
	*b.due = 450
	_, err = in.Apply(t.Context(), plan)
	require.NoError(t, err)

	*b.due, b.answers = 7, []ifc.Answer{ifc.Later}
	_, err = in.Eval(t.Context(), "turn.rb", "pay(7)")
	require.ErrorIs(t, err, ifc.ErrPaused)
	*b.due = 8
	result, _ := b.interpreter(t).Resume(t.Context(), carried(t, in))
	require.NotNil(t, result, "both turns replay on their old facts")
	assert.Equal(t, adjutant.StatusRejected, result.Status, "and the paused call is checked on the new ones")
	assert.Equal(t, []int{450}, b.paid)
}

func TestDivergence(t *testing.T) {
	b := newBank(t)
	b.answers = []ifc.Answer{ifc.Later}
	in := b.interpreter(t)
	_, err := in.Eval(t.Context(), "turn.rb", `require "bank"; x = mood; pay(5)`)
	require.ErrorIs(t, err, ifc.ErrPaused)
	j := carried(t, in)

	b.mood = "other"
	_, err = in.Resume(t.Context(), j)
	require.ErrorIs(t, err, adjutant.ErrDiverged)
	assert.Empty(t, b.paid)
	assert.Nil(t, mustEval(t, in, "defined?(x)").Value)

	b.mood = ""
	_, err = in.Resume(t.Context(), j)
	require.NoError(t, err)
	assert.Equal(t, []int{5}, b.paid)
}

func TestLaterInsideARiskyNativeDenies(t *testing.T) {
	b := newBank(t)
	b.answers = []ifc.Answer{ifc.Later}
	result, _ := b.interpreter(t).Eval(t.Context(), "turn.rb", `require "bank"; visit(1) { pay(5) }`)
	assert.Equal(t, adjutant.StatusRejected, result.Status)
	assert.Empty(t, b.paid)
}

func TestSealedJournal(t *testing.T) {
	in := newBank(t).interpreter(t)
	mustEval(t, in, `x = File.read("secret.txt"); nil`)
	j := carried(t, in)
	for _, key := range [][]byte{nil, sealKey} {
		sealed, err := j.Seal(key)
		require.NoError(t, err)
		assert.Equal(t, key == nil, strings.Contains(string(sealed), "hunter2"))
		for i := range sealed {
			sealed[i] ^= 1
			_, err = adjutant.OpenJournal(sealed, key)
			require.Error(t, err, "byte %d", i)
			sealed[i] ^= 1
			_, err = adjutant.OpenJournal(sealed[:i], key)
			require.Error(t, err, "cut at %d", i)
		}
		_, err = adjutant.OpenJournal(sealed, []byte("another key, as long"))
		require.ErrorIs(t, err, adjutant.ErrTampered)
	}
	_, err := j.Seal([]byte("short"))
	require.ErrorContains(t, err, "at least 16")
}
