package labelcheck

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
)

var programs = flag.Int("programs", 2000, "how many generated programs are run")

// The rules of the policies that scripts run under.
const (
	openRules  = `{"action": "Allow"}`
	guardRules = `{"subject": {"kind": "File", "pattern_type": "glob", "pattern": "scratch/**"}, "action": "Allow"},
		{"tag": "WritesFiles", "sensitivity": "High", "action": "Reject"},
		{"tag": "DeletesFiles", "sensitivity": "High", "action": "Reject"}, ` + openRules
	// trackedRules refuse to print a secret, but let it into the result, so it is not sealed.
	// Scripts compute on it, as they do on one that has been opened.
	trackedRules = `{"tag": "WritesOutput", "when": "!(call in ['', 'result', 'error'])", "action": "Reject"}, ` + guardRules
	// sealedRules keep secrets from all of the output.
	sealedRules = `{"tag": "WritesOutput", "sensitivity": "High", "action": "Reject"}, ` + guardRules
)

var policies sync.Map

func policyOf(tracking, rules string) *ifc.Policy {
	key := [2]string{tracking, rules}
	if p, ok := policies.Load(key); ok {
		return p.(*ifc.Policy)
	}
	p := must(ifc.ParsePolicy("policy.json", fmt.Appendf(nil, `{
		"extends": "none", "tracking": %q, "risk_flow_rules": [%s],
		"sensitivity_patterns": [{"kind": "File", "pattern_type": "glob", "pattern": "private/**", "sensitivity": "High"}],
		"grants": {"read": ["."], "write": ["."], "delete": ["."]}
	}`, tracking, rules), "/workspace"))
	policies.Store(key, p)
	return p
}

// host makes an interpreter over files in memory, given as names and contents by turns.
func host(config adjutant.Config, files ...string) (*adjutant.Interpreter, *effects.Memory) {
	memory := new(effects.Memory)
	for i := 0; i < len(files); i += 2 {
		must(0, memory.WriteFile(files[i], files[i+1]))
	}
	config.Effects, config.Decide = memory, func(context.Context, ifc.Request) ifc.Decision { return ifc.Decision{} }
	return must(adjutant.New(config)), memory
}

// secrets are the locals that a generated program must not give away.
type secrets struct {
	s string
	n int
	l []any
	t map[string]any
}

func drawSecrets(r *rand.Rand) secrets {
	return secrets{
		s: pick(r, []string{"a", "k", "kb", "ak", "zk\xff", "bbb"}), n: r.IntN(4),
		l: pick(r, [][]any{{}, {0}, {1, 2}, {"a", nil}, {[]any{1, 2}, 0, 1}}),
		t: pick(r, []map[string]any{{}, {"a": 1}, {"k": 0}, {"a": "k", "k": nil}}),
	}
}

// symbolize runs before the control label is lowered. It gives t symbols for
// keys, and w and b labels of the other kind than s has.
const symbolize = `t = t.transform_keys(&:to_sym); w = [s].first(n + 1)[0]; b = n.odd?; k = nil`

// trace is what one run gave away.
type trace struct {
	released [2]string // the output and the outbox
	// endings holds each evaluation's value or error, and is empty where that is labelled.
	endings []string
	// decided says that a branch, as against a refusal, may have raised the control label.
	decided, limited bool
}

// stage is the compiled form of all that is the same for every program.
var stage struct {
	sync.Mutex
	programs map[string]*adjutant.Program
}

func staged(in *adjutant.Interpreter, source string) *adjutant.Program {
	stage.Lock()
	defer stage.Unlock()
	if stage.programs[source] == nil {
		if stage.programs == nil {
			stage.programs = map[string]*adjutant.Program{}
		}
		stage.programs[source] = must(in.Compile("stage.rb", source))
	}
	return stage.programs[source]
}

// generated is a program, compiled by its first run.
type generated struct {
	source  string
	program *adjutant.Program
}

func (g *generated) run(tracking string, given secrets) (tr trace) {
	in, memory := host(adjutant.Config{
		Policy: policyOf(tracking, trackedRules), Value: adjutant.ValueAsText,
		Limits: ifc.Limits{MaxSteps: 5000, MaxMemory: 1 << 20, MaxDepth: 60},
	}, "private/key", given.s, "scratch/a", "a", "outbox/log", "")
	defer in.Close()
	for i, v := range []any{given.s, given.n, given.l, given.t} {
		must(0, in.Set("snlt"[i:i+1], v, secretOrigin))
	}
	ctx := context.Background()
	must(in.Run(ctx, staged(in, symbolize+prelude+"nil")))
	must(0, in.Lower("the secrets are in place"))
	if g.program == nil {
		var err error
		if g.program, err = in.Compile("generated.rb", g.source); err != nil {
			panic(fmt.Sprint(err, "\n", g.source))
		}
	}
	note := func(p *adjutant.Program) (decided bool) {
		result, _ := in.Run(ctx, p)
		ending := fmt.Sprint(result.Value)
		if e := result.Error; e != nil {
			if e.Code == "internal-error" {
				panic(fmt.Sprint(e.Unwrap(), "\n", g.source))
			}
			ending = fmt.Sprint(e.Class, e.Message, e.Hint, e.Backtrace)
		}
		if len(result.Labels)+len(result.Control) > 0 || result.Status == adjutant.StatusLimit {
			ending = ""
		}
		tr.endings, tr.limited = append(tr.endings, withoutAddresses(ending)), tr.limited || result.Status == adjutant.StatusLimit
		must(0, in.Lower("the next look starts afresh"))
		return len(result.Control) > 0
	}
	tr.decided = note(g.program)
	tr.released = [2]string{withoutAddresses(memory.Stdout()), withoutAddresses(must(memory.ReadFile("outbox/log")))}
	if tr.decided {
		return tr
	}
	for _, look := range lastLooks {
		if strings.Contains(g.source, look.mention) && (tracking != "data" || !strings.Contains(look.source, "rescue")) {
			if note(staged(in, look.source)) {
				break
			}
		}
	}
	return tr
}

func isPrefix(a, b trace) bool {
	return strings.HasPrefix(b.released[0], a.released[0]) && strings.HasPrefix(b.released[1], a.released[1])
}

// breach says how two traces break the guarantee of a tracking mode, or is empty.
func breach(tracking string, a, b trace) string {
	switch {
	case tracking == "strict" && (a.released != b.released || a.decided != b.decided):
		return fmt.Sprintf("released %q against %q, control raised %v against %v", a.released, b.released, a.decided, b.decided)
	case !isPrefix(a, b) && !isPrefix(b, a):
		return fmt.Sprintf("released %q against %q", a.released, b.released)
	case a.released != b.released && !a.decided && !b.decided && !a.limited && !b.limited:
		return fmt.Sprintf("released %q against %q, and neither was stopped", a.released, b.released)
	}
	for i := range min(len(a.endings), len(b.endings)) {
		if x, y := a.endings[i], b.endings[i]; x != y && (x != "" && y != "" || tracking == "strict") {
			return fmt.Sprintf("evaluation %d gave %q against %q", i, x, y)
		}
	}
	return ""
}

// checkProgram runs the program of a number under two secrets. It gives the
// breach if there is one, and whether both runs kept a clear control label.
func checkProgram(number int) (failure string, undecided bool) {
	r := rand.New(rand.NewPCG(*seed, uint64(number)))
	g := generated{source: generate(r)}
	first, second := drawSecrets(r), drawSecrets(r)
	tracking := [...]string{"control", "control", "strict", "data"}[number%4]
	run := func(tracking string) (a, b trace) { return g.run(tracking, first), g.run(tracking, second) }
	// Tracking data alone promises something only for a script that does not branch on a secret.
	a, b := run(strings.Replace(tracking, "data", "control", 1))
	if undecided = !a.decided && !b.decided; tracking == "data" && undecided && breach("control", a, b) == "" {
		a, b = run("data")
	}
	if found := breach(tracking, a, b); found != "" {
		return fmt.Sprintf("program %d, tracking %s: %s\n%s\nsecrets %#v and %#v", number, tracking, found, g.source, first, second), undecided
	}
	return "", undecided
}

func TestMain(m *testing.M) {
	debug.SetGCPercent(800) // the heap is tiny, and nearly all of it garbage
	m.Run()
}

func TestGeneratedProgramsKeepEachGuarantee(t *testing.T) {
	total, undecided, failures := *programs, 0, 0
	if testing.Short() {
		total /= 10
	}
	for number := 0; number < total && failures < 20; number++ {
		failure, clear := checkProgram(number)
		if clear {
			undecided++
		}
		if failure != "" {
			failures++
			t.Error(failure)
		}
	}
	t.Logf("%d programs, of which %d never raised the control label", total, undecided)
	require.Greater(t, undecided, total/4, "the control label hid too many programs")
}
