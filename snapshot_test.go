package adjutant_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/vm"
)

// standard returns an interpreter under the standard policy, whose asks are denied.
func standard(t testing.TB, config adjutant.Config) *adjutant.Interpreter {
	t.Helper()
	config.Policy, config.Decide = ifc.Standard(), deny
	in, err := adjutant.New(config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, in.Close()) })
	return in
}

// under returns an interpreter of the bank's whose policy has some text replaced.
func (b *bank) under(t *testing.T, replacements ...string) *adjutant.Interpreter {
	t.Helper()
	policy, err := ifc.ParsePolicy("policy.json", []byte(strings.NewReplacer(replacements...).Replace(journalPolicy)), "/")
	require.NoError(t, err)
	in, err := adjutant.New(adjutant.Config{Policy: policy, Decide: b.decide, Effects: b.world, Journal: true})
	require.NoError(t, err)
	require.NoError(t, in.Register(b.module()))
	return in
}

func TestAForkSharesNoState(t *testing.T) {
	b := newBank(t)
	in := b.interpreter(t)
	mustEval(t, in, `require "bank"; list = [File.read("page.txt")]; text = "x" * 1000; def twice(n) = 2 * n; nil`)
	fork, err := in.Fork(t.Context())
	require.NoError(t, err)
	result := mustEval(t, fork, `list << pay(1)["number"]; text[0] = "y"; [list, twice(2), text[0]]`)
	assert.Equal(t, []any{[]any{"a page\n", int64(1)}, int64(4), "y"}, result.Value)
	assert.NotEmpty(t, result.Labels)
	require.NoError(t, fork.Close())
	result = mustEval(t, in, `[list, text[0]]`)
	assert.Equal(t, []any{[]any{"a page\n"}, "x"}, result.Value)
	assert.Equal(t, []ifc.Provenance{{Kind: ifc.File, Origin: "/workspace/page.txt", Sensitivity: ifc.Elevated}}, result.Labels)
}

func TestWhatCannotBeSavedSaysSoAndHarmsNothing(t *testing.T) {
	handles := vm.Module{Name: "handles", Classes: []vm.Class{{Name: "Handle"}}, Functions: []vm.Function{
		{Signature: "handle", Run: func(c *vm.Call) (any, error) { return c.NewObject("Handle", new(int)) }},
		{Signature: "use(handle)", Run: func(c *vm.Call) (any, error) { return nil, c.Decode(c.Arg(0), new(*int)) }},
	}}
	in := standard(t, adjutant.Config{Journal: true})
	require.NoError(t, in.Register(handles))
	mustEval(t, in, `require "handles"; require "openssl"
		parked = Enumerator.new { _1 << 1 << 2 }.tap(&:next); all = [parked, handle, OpenSSL::HMAC.new("key", "SHA256"), :rest]; nil`)
	fork, err := in.Fork(t.Context())
	require.NoError(t, err)
	for _, use := range []string{"parked.next", "use(all[1])", "all[2].hexdigest"} {
		_, err := fork.Eval(t.Context(), "turn.rb", use)
		require.ErrorContains(t, err, "could not be kept", use)
	}
	assert.Equal(t, []any{"rest", int64(1), "Handle"}, mustEval(t, fork, `[all[3], parked.rewind.next, all[1].class.name]`).Value)
	assert.Equal(t, int64(2), mustEval(t, in, `use(all[1]); parked.next`).Value, "saving changes nothing")

	without := standard(t, adjutant.Config{Journal: true})
	require.NoError(t, without.Restore(t.Context(), carried(t, in)))
	assert.Equal(t, []any{"rest", "Handle", nil}, mustEval(t, without, `[all[3], all[1].class.name, defined?(handle)]`).Value)
}

func TestASnapshotIsAsLargeAsWhatIsAlive(t *testing.T) {
	in := standard(t, adjutant.Config{Journal: true})
	size := func() int {
		sealed, err := carried(t, in).Seal(nil)
		require.NoError(t, err)
		return len(sealed)
	}
	mustEval(t, in, `text = "x" * 100_000; copies = Array.new(1000) { text.dup }; chain = nil; nil`)
	assert.Less(t, size(), 150_000, "copies share their bytes")
	mustEval(t, in, `text = copies = nil; 200_000.times { chain = [chain] }`)
	require.NoError(t, in.Restore(t.Context(), carried(t, in)), "depth takes no stack")
	mustEval(t, in, `chain = nil`)
	var sizes []int
	for turn := range 100 {
		mustEval(t, in, steadyTurn(turn))
		if turn == 9 || turn == 99 {
			sizes = append(sizes, size())
		}
	}
	assert.Less(t, sizes[1], sizes[0]*3/2)
}

// steadyTurn is a turn that replaces what the last one left.
func steadyTurn(turn int) string {
	return fmt.Sprintf(`def total(rows) = rows.sum { _1[:n] } + %d
		rows = (1..200).map { {n: _1, name: "row #{_1}"} }; pick = -> { rows[%d] }; pair = Struct.new(:a).new(1); total(rows)`, turn, turn%200)
}

func TestTheTurnAfterAMemoryLimitHasRoom(t *testing.T) {
	const fill = `loop { %s << "x" * 1000 }`
	for _, journal := range []bool{false, true} {
		for _, c := range []struct{ name, turn, note string }{
			{"a new local", `id = 7; a = []; b = a; ` + fmt.Sprintf(fill, "a"), "set to nil: a, b."},
			{"a global", `$a = []; ` + fmt.Sprintf(fill, "$a"), map[bool]string{false: "still nearly full", true: "as they were"}[journal]},
			{"an earlier variable", fmt.Sprintf(fill, "rows"), map[bool]string{false: "still nearly full", true: "as they were"}[journal]},
			{"a temporary", `id = 7; [].tap { |a| ` + fmt.Sprintf(fill, "a") + ` }`, ""},
		} {
			t.Run(fmt.Sprint(c.name, " ", journal), func(t *testing.T) {
				in := standard(t, adjutant.Config{Journal: journal, Limits: ifc.Limits{MaxMemory: 8 << 20}})
				mustEval(t, in, `x = 42; rows = [1]`)
				result, _ := in.Eval(t.Context(), "turn.rb", c.turn)
				require.Equal(t, "memory-limit", result.Error.Code)
				assert.Contains(t, result.Error.Hint, c.note)
				assert.Equal(t, c.note == "", result.Error.Hint == "")
				assert.Equal(t, []any{int64(42), int64(1), int64(1 << 20)}, mustEval(t, in, `[x, rows[0], ("y" * 2**20).size]`).Value)
				if strings.HasPrefix(c.turn, "id") {
					assert.Equal(t, int64(7), mustEval(t, in, "id").Value)
				}

				for range 3 {
					result, _ = in.Eval(t.Context(), "turn.rb", `$a ||= []; `+fmt.Sprintf(fill, "$a"))
					require.Equal(t, "memory-limit", result.Error.Code)
					assert.Less(t, result.Usage.MemoryBytes, int64(16<<20))
				}
				mustEval(t, in, `$a = rows = nil`)
				mustEval(t, in, `("z" * 6_000_000).size`)
				result, _ = in.Eval(t.Context(), "turn.rb", `Array.new(11) { "z" * 1_000_000 }.size`)
				assert.Equal(t, adjutant.StatusLimit, result.Status, "the limit is back")
			})
		}
	}
}

func TestATurnThatOpenedASecretIsUndone(t *testing.T) {
	b := newBank(t)
	in := b.interpreter(t)
	mustEval(t, in, `list = [1]; secret = File.read("secret.txt"); nil`)
	mustEval(t, in, `list << 2; nil`)
	result, _ := in.Eval(t.Context(), "turn.rb", `list << 3; list << 4 if secret.start_with?("h"); def spy = 1; File.write("copy.txt", list.size.to_s)`)
	require.True(t, result.Withheld)
	assert.Contains(t, result.Error.Hint, "as they were")

	result = mustEval(t, in, `[list, defined?(spy)]`)
	assert.Equal(t, []any{[]any{int64(1), int64(2)}, nil}, result.Value)
	assert.Empty(t, result.Control)
	b.answers = []ifc.Answer{ifc.Deny, ifc.Deny}
	result, _ = in.Eval(t.Context(), "turn.rb", `puts File.read("copy.txt")`)
	assert.Empty(t, result.Stdout, "the file that it wrote keeps its label")
}

func TestATurnPastItsRecordsBoundOnlyCannotPause(t *testing.T) {
	b := newBank(t)
	b.limits.MaxMemory = 4 << 20
	require.NoError(t, b.world.WriteFile("big", strings.Repeat("x", 1<<19)))
	in := b.interpreter(t)
	b.answers = []ifc.Answer{ifc.Later, ifc.Later}
	result := mustEval(t, in, `require "bank"; n = 10.times.sum { File.binread("big").size }; pay(1) rescue :refused`)
	assert.Equal(t, "refused", result.Value)
	assert.Equal(t, "5242880\n", mustRehearse(t, in, "puts n").Result.Stdout)
	assert.Equal(t, "journal-limit", mustRehearse(t, in, `10.times { File.binread("big") }`).Result.Error.Code)

	_, err := in.Eval(t.Context(), "turn.rb", `pay(2); n`)
	require.ErrorIs(t, err, ifc.ErrPaused)
	result, err = b.interpreter(t).Resume(t.Context(), carried(t, in))
	require.NoError(t, err)
	assert.Equal(t, int64(5242880), result.Value)
}

func TestMaxRecordBoundsRunsAndNotRehearsals(t *testing.T) {
	b := newBank(t)
	require.NoError(t, b.world.WriteFile("big", strings.Repeat("x", 1<<20)))
	policy, err := ifc.ParsePolicy("policy.json", []byte(journalPolicy), "/")
	require.NoError(t, err)
	in, err := adjutant.New(adjutant.Config{Policy: policy, Decide: b.decide, Effects: b.world, Journal: true, MaxRecord: 1 << 19})
	require.NoError(t, errors.Join(err, in.Register(b.module())))
	const script = `require "bank"; File.read("big").size; pay(1)`
	assert.Equal(t, adjutant.StatusOK, mustRehearse(t, in, script).Result.Status)
	b.answers = []ifc.Answer{ifc.Later}
	result, _ := in.Eval(t.Context(), "turn.rb", script)
	assert.Equal(t, adjutant.StatusRejected, result.Status)
	assert.Contains(t, result.Decisions[1].AnsweredBy, "more than can be recorded")
}

func TestAPauseAfterManyTurns(t *testing.T) {
	b := newBank(t)
	in := b.interpreter(t)
	require.NoError(t, in.Load("bank"))
	mustEval(t, in, `seen = []`)
	for turn := range 50 {
		require.NoError(t, in.Set("given", turn))
		mustEval(t, in, `seen << given << rand; File.write("log", ".", mode: "a")`)
	}
	want := mustEval(t, in, "seen").Value
	b.answers = []ifc.Answer{ifc.Later}
	_, err := in.Eval(t.Context(), "turn.rb", `before = seen.dup; seen.clear; pay(1); before`)
	require.ErrorIs(t, err, ifc.ErrPaused)
	mustRehearse(t, in, "1")

	atThePause := b.interpreter(t)
	require.NoError(t, atThePause.Restore(t.Context(), carried(t, in)))
	seen, _, err := atThePause.Get("seen")
	require.NoError(t, err)
	assert.Empty(t, seen)
	result, err := b.interpreter(t).Resume(t.Context(), carried(t, atThePause))
	require.NoError(t, err)
	assert.Equal(t, want, result.Value)
	assert.Len(t, b.file(t, "log"), 50)
}

func TestANewPolicyKeepsVariablesAndLabels(t *testing.T) {
	b := newBank(t)
	in := b.interpreter(t)
	mustEval(t, in, `page = File.read("page.txt"); nil`)
	other := b.under(t, "page.txt", "other.txt")
	require.NoError(t, other.Restore(t.Context(), carried(t, in)))
	result := mustEval(t, other, "page")
	assert.Equal(t, "a page\n", result.Value)
	assert.Equal(t, []ifc.Provenance{{Kind: ifc.File, Origin: "/workspace/page.txt", Sensitivity: ifc.Elevated}}, result.Labels)
}

func TestResumingUnderAChangedPolicy(t *testing.T) {
	const (
		script  = `require "bank"; page = File.read("page.txt"); pay(1); File.write("/drop/a", page); pay(2); :done`
		asksPay = `{"call": "pay", "action": "Ask"}`
	)
	paused := func(b *bank) *adjutant.Journal {
		b.answers = []ifc.Answer{ifc.Later}
		require.NoError(t, b.world.WriteFile("/drop/a", ""))
		in := b.interpreter(t)
		_, err := in.Eval(t.Context(), "turn.rb", script)
		require.ErrorIs(t, err, ifc.ErrPaused)
		return carried(t, in)
	}
	for name, c := range map[string]struct {
		change  []string
		answers []ifc.Answer
		status  adjutant.Status
		paid    []int
		asked   int
	}{
		"a call that was made is now refused": {[]string{`"read": ["/workspace"], `, ""}, nil, adjutant.StatusOK, []int{1, 2}, 3},
		"a later call is now refused":         {[]string{`, "/drop"`, ""}, nil, adjutant.StatusRejected, []int{1}, 2},
		"the call is now refused":             {[]string{asksPay, `{"call": "pay", "action": "Reject"}`}, nil, adjutant.StatusRejected, nil, 2},
		"the call is now allowed":             {[]string{asksPay + ",", ""}, nil, adjutant.StatusOK, []int{1, 2}, 2},
		"and the person refuses it":           {[]string{asksPay + ",", ""}, []ifc.Answer{ifc.Deny}, adjutant.StatusRejected, nil, 2},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBank(t)
			j := paused(b)
			b.answers = c.answers
			result, _ := b.under(t, c.change...).Resume(t.Context(), j)
			require.NotNil(t, result)
			assert.Equal(t, c.status, result.Status)
			assert.Equal(t, c.paid, b.paid)
			assert.Equal(t, c.asked, b.asked)
		})
	}
	t.Run("and again under a third", func(t *testing.T) {
		b := newBank(t)
		j, second := paused(b), b.under(t, `"read": ["/workspace"], `, "")
		b.answers = []ifc.Answer{ifc.Once, ifc.Later}
		_, err := second.Resume(t.Context(), j)
		require.ErrorIs(t, err, ifc.ErrPaused)
		result, err := b.under(t, `, "/drop"`, "").Resume(t.Context(), carried(t, second))
		require.NoError(t, err)
		assert.Equal(t, "done", result.Value)
		assert.Equal(t, []int{1, 2}, b.paid)
	})
}

func TestADroppedInterpreterLeaksNoGoroutine(t *testing.T) {
	parked := func() int {
		stacks := make([]byte, 16<<20)
		return strings.Count(string(stacks[:runtime.Stack(stacks, true)]), " [coroutine")
	}
	before := parked()
	for _, journal := range []bool{false, true} {
		in, err := adjutant.New(adjutant.Config{Policy: ifc.Standard(), Decide: deny, Journal: journal})
		require.NoError(t, err)
		_, err = in.Eval(context.Background(), "turn.rb", `$all = Array.new(50) { Enumerator.new { _1 << 1 << 2 }.tap(&:next) }; nil`)
		require.NoError(t, err)
		require.GreaterOrEqual(t, parked(), 50)
		runtime.KeepAlive(in)
	}
	require.Eventually(t, func() bool {
		runtime.GC()
		return parked() <= before
	}, time.Minute, 10*time.Millisecond)
}

func TestATableKeepsItsFieldsAcrossAFork(t *testing.T) {
	in := standard(t, adjutant.Config{Journal: true})
	mustEval(t, in, `require "csv"; table = CSV.parse("a,b\n1,\n3,4\n", headers: true); kept = table[0]["a"]; nil`)
	restored := must(in.Fork(t.Context()))
	assert.Equal(t, "a,b\n1!,\n3,4\n", mustEval(t, restored, `kept << "!"; table.to_csv`).Value)
}
