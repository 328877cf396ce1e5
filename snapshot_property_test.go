package adjutant_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
)

var (
	everyConversation = flag.Bool("every-conversation", false, "save and restore within every script of the suites, and many more generated programs")
	takeTurn          = flag.String("take-turn", "", "the file of conversations whose next turns this process is to take")
)

// A dialogue is a program of several turns, and how far it has got.
type dialogue struct {
	Name, Dir string
	Turns     []string
	Journal   []byte
	Reports   []string
}

const dialoguePolicy = `
sensitivity_patterns:
  - {kind: File, pattern: secret.txt, priority: 0, sensitivity: High}
  - {kind: File, pattern: page.txt, priority: 0, sensitivity: Elevated}
risk_flow_rules:
  - {tag: WritesOutput, sensitivity: High, action: Reject}
  - {tag: WritesFiles, sensitivity: Elevated, action: Ask}
  - {action: Allow}
action_rules:
  - {call: File.delete, action: Ask}
  - {action: Allow}
grants: {read: [.], write: [.], delete: [.], env: [TZ]}`

// open returns an interpreter that counts its asks, and allows each for good.
func (d *dialogue) open(t testing.TB, asks *int) *adjutant.Interpreter {
	policy, err := ifc.ParsePolicy("policy.yaml", []byte(dialoguePolicy), d.Dir)
	require.NoError(t, err)
	in, err := adjutant.New(adjutant.Config{
		Policy: policy, Journal: true, Value: adjutant.ValueDropped, Limits: ifc.Limits{Timeout: 5 * time.Minute},
		Effects: effects.OS(effects.Options{Dir: d.Dir, Location: time.UTC}),
		Decide: func(_ context.Context, r ifc.Request) ifc.Decision {
			*asks++
			if r.Call == ifc.Release {
				return ifc.Decision{}
			}
			return ifc.Decision{Answer: ifc.ForInterpreter}
		},
	})
	require.NoError(t, err)
	return in
}

// arbitrary matches addresses and temporary names, which differ between any two runs.
var arbitrary = regexp.MustCompile(`0x[0-9a-f]{16}|adjutant-\d+|\d{8}-\d+-\w+`)

// takeNext evaluates the next turn, and notes all that its author or the host could tell of it.
func (d *dialogue) takeNext(t testing.TB, in *adjutant.Interpreter, asks *int) {
	name, source := fmt.Sprintf("turn%d.rb", len(d.Reports)+1), d.Turns[len(d.Reports)]
	var assessed any
	if p, err := in.Compile(name, source); err == nil {
		assessed = in.Assess(p)
	}
	*asks = 0
	result, _ := in.Eval(t.Context(), name, source)
	result.Usage = adjutant.Usage{}
	report, err := json.MarshalIndent([]any{result, *asks, assessed}, "", " ")
	require.NoError(t, err)
	d.Reports = append(d.Reports, arbitrary.ReplaceAllString(strings.ReplaceAll(string(report), d.Dir, "DIR"), "ARBITRARY"))
}

// settle gives the dialogue a folder of its own.
func (d dialogue) settle(t testing.TB) *dialogue {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	if workspace := filepath.Join(filepath.Dir(d.Name), "workspace"); exists(workspace) {
		require.NoError(t, os.CopyFS(dir, os.DirFS(workspace)))
	} else {
		for name, text := range map[string]string{"secret.txt": "hunter2", "page.txt": "a page", "plain.txt": "plain"} {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		}
	}
	d.Dir = filepath.ToSlash(dir)
	return &d
}

// kinds returns pairs of a way to make a value and a use of it.
func kinds(t testing.TB) (pairs [][2]string) {
	for line := range strings.Lines(readFile(t, "testdata/state/kinds.txt")) {
		if made, use, ok := strings.Cut(strings.TrimSpace(line), " ==> "); ok && line[0] != '#' {
			pairs = append(pairs, [2]string{made, use})
		}
	}
	return pairs
}

// Each value is made in a lambda, so that the kinds do not share their own locals.
func making(variable string, kind [2]string) string {
	return fmt.Sprintf("%s = proc { %s }.()\n", variable, kind[0])
}

func using(expression string, kind [2]string) string {
	return fmt.Sprintf("p(proc { |v| %s }.(%s))\n", kind[1], expression)
}

const dialogueTurns = 6

// generate makes values, shares them between variables and containers, uses them, and sometimes fails.
func generate(seed uint64, kinds [][2]string) dialogue {
	random := rand.New(rand.NewPCG(seed, 17))
	d := dialogue{Name: fmt.Sprint("generated ", seed)}
	type held struct {
		expression string
		kind       [2]string
	}
	var all []held
	for turn := range dialogueTurns {
		var source strings.Builder
		for statement := range 5 {
			name := fmt.Sprintf("v%d_%d", turn, statement)
			if len(all) == 0 || random.IntN(3) == 0 {
				all = append(all, held{name, kinds[random.IntN(len(kinds))]})
				source.WriteString(making(name, all[len(all)-1].kind))
				continue
			}
			some := all[random.IntN(len(all))]
			holders := [][2]string{{"%s = %s", "%s"}, {"$%s = {k: [%s]}", "$%s[:k][0]"}, {"@%s = %s", "@%s"}, {"%s = %s.then { |x| -> { x } }", "%s.()"}, {"K%s = [%s]", "K%s[0]"}}
			if choice := random.IntN(3 * len(holders)); choice < len(holders) {
				fmt.Fprintf(&source, holders[choice][0]+"\n", name, some.expression)
				all = append(all, held{fmt.Sprintf(holders[choice][1], name), some.kind})
			} else {
				source.WriteString(using(some.expression, some.kind))
			}
		}
		if random.IntN(6) == 0 {
			source.WriteString("raise 'at the end'\n")
		}
		d.Turns = append(d.Turns, source.String())
	}
	return d
}

// divide cuts a script between statements, into at most so many turns.
func divide(t testing.TB, script string, parser *adjutant.Interpreter) dialogue {
	d, lines := dialogue{Name: script}, strings.SplitAfter(readFile(t, script), "\n")
	start := 0
	for end := 1; end < len(lines); end++ {
		if end < (len(d.Turns)+1)*len(lines)/dialogueTurns || strings.TrimLeft(lines[end], " .&") != lines[end] {
			continue
		}
		part := strings.Join(lines[start:end], "")
		if _, err := parser.Parse("part.rb", part); err == nil {
			d.Turns, start = append(d.Turns, part), end
		}
	}
	d.Turns = append(d.Turns, strings.Join(lines[start:], ""))
	return d
}

func dialogues(t *testing.T) (all []dialogue) {
	programs, stride := uint64(6), 8
	if *everyConversation {
		programs, stride = 100, 1
	}
	pairs := kinds(t)
	for _, kind := range pairs {
		all = append(all, dialogue{Name: kind[0], Turns: []string{making("x", kind), using("x", kind), using("x", kind)}})
	}
	for seed := range programs {
		all = append(all, generate(seed, pairs))
	}
	parser := openInterpreter(t, t.TempDir())
	for _, suite := range []string{"language", "core", "stdlib", "files"} {
		scripts, err := filepath.Glob("testdata/" + suite + "/*.rb")
		require.NoError(t, err)
		require.NotEmpty(t, scripts)
		for i := 0; i < len(scripts); i += stride {
			all = append(all, divide(t, scripts[i], parser))
		}
	}
	return all
}

// Each turn of the second run is taken by a new process, which starts from the last one's snapshot.
func TestSavingAndRestoringChangesNothing(t *testing.T) {
	if *takeTurn != "" {
		takeNextTurns(t, *takeTurn)
		return
	}
	t.Parallel()
	var straight, restored []*dialogue
	for _, d := range dialogues(t) {
		straight, restored = append(straight, d.settle(t)), append(restored, d.settle(t))
	}
	for _, d := range straight {
		var asks int
		in := d.open(t, &asks)
		for range d.Turns {
			d.takeNext(t, in, &asks)
		}
		require.NoError(t, in.Close())
	}
	file := filepath.Join(t.TempDir(), "dialogues.json")
	writeJSON(t, file, restored)
	for range dialogueTurns + 1 {
		said, err := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-take-turn="+file).CombinedOutput()
		require.NoError(t, err, string(said))
	}
	require.NoError(t, json.Unmarshal([]byte(readFile(t, file)), &restored))

	parked := 0
	for i, d := range restored {
		require.Len(t, d.Reports, len(d.Turns))
		for turn, report := range d.Reports {
			// Only a script of the suites leaves an enumerator or a fiber in the middle of its block.
			if strings.Contains(report, "could not be kept") && strings.HasPrefix(d.Name, "testdata") {
				parked++
				break
			}
			if !assert.Equal(t, straight[i].Reports[turn], report, "%s, turn %d:\n%s", d.Name, turn+1, d.Turns[turn]) {
				break
			}
		}
	}
	assert.Less(t, parked, 5)
	for i, kind := range kinds(t) {
		if !strings.Contains(kind[0], "secret") {
			assert.Contains(t, straight[i].Reports[1], `"status": "ok"`, "a use that fails shows nothing: %s", kind[0])
		}
	}
}

func takeNextTurns(t *testing.T, file string) {
	var all []*dialogue
	require.NoError(t, json.Unmarshal([]byte(readFile(t, file)), &all))
	for _, d := range all {
		if len(d.Reports) == len(d.Turns) {
			continue
		}
		var asks int
		in := d.open(t, &asks)
		if d.Journal != nil {
			j, err := adjutant.OpenJournal(d.Journal, sealKey)
			require.NoError(t, err, d.Name)
			require.NoError(t, in.Restore(t.Context(), j), d.Name)
		}
		d.takeNext(t, in, &asks)
		j, err := in.Journal()
		require.NoError(t, err, d.Name)
		d.Journal, err = j.Seal(sealKey)
		require.NoError(t, err)
		require.NoError(t, in.Close())
	}
	writeJSON(t, file, all)
}

func writeJSON(t *testing.T, file string, v any) {
	data, err := json.Marshal(v)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(file, data, 0o600))
}
