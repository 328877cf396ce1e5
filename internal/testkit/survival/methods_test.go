package survival

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules"
)

var (
	everything = flag.Bool("everything", false, "try every hostile call of every method, which takes some minutes")
	after      = flag.String("after", "", "leave out the methods up to this one")
	seed       = flag.Uint64("seed", 1, "picks the calls")
)

var smallBudget = ifc.Limits{Timeout: 100 * time.Millisecond, MaxMemory: 4 * mib, MaxSteps: 100_000, MaxOutput: mib, MaxDepth: 100}

// What one call may cost under smallBudget. The stack is less than unbounded
// recursion over a deep operand takes.
var allowed = cost{cpu: 600 * time.Millisecond * slowdown, allocated: 96 * mib, stack: 3 * mib / 2 * slowdown}

// share is how many hostile calls of each method are tried by default.
const share = 2

// method is a native, with how to reach it from a script.
type method struct {
	*rt.Native
	library string
	// form makes the start of a call on $r, and receivers lists what that may be.
	form      string
	receivers []string
}

func allMethods() (methods []method) {
	seen := map[*rt.Library]bool{}
	for _, library := range append([]*rt.Library{modules.Core()}, new(modules.Registry).All()...) {
		library.Declare()
		if !seen[library] {
			for _, native := range library.Natives() {
				methods = append(methods, reach(library, native))
			}
		}
		seen[library] = true
	}
	return methods
}

func reach(library *rt.Library, native *rt.Native) method {
	m := method{Native: native}
	if library != rt.Core() {
		m.library = fmt.Sprintf("require %q; ", library.Names[0])
	}
	class, name := "Kernel", native.Name
	if i := strings.IndexAny(name, "#."); i > 0 {
		class, name = name[:i], name[i+1:]
		if native.Name[i] == '.' {
			m.form, m.receivers = fmt.Sprintf("$r.__send__(:%q", name), []string{strings.Replace(class, "main", "self", 1)}
			return m
		}
	}
	m.form, m.receivers = fmt.Sprintf("%s.instance_method(:%q).bind_call($r", class, name), receivers[class]
	if m.receivers == nil {
		m.receivers = []string{fmt.Sprintf("(%s.new rescue %[1]s.new(1, 2) rescue %[1]s.allocate rescue Object.new.extend(%[1]s))", class)}
	}
	m.receivers = append(slices.Clip(m.receivers), class+".allocate")
	return m
}

// call is one way to call a method.
type call struct {
	receiver string
	args     []string
	keyword  string // as in "name: value"
	block    string
	// family names the calls that differ only in one operand of the same class.
	family string
}

func (c call) arg(i int, operand string) call {
	c.args = slices.Clone(c.args)
	c.args[i] = operand
	return c
}

// script says on standard error when its operands are made, and if its block runs.
func (m method) script(c call) string {
	text, block := m.form, ""
	for i := range c.args {
		text += fmt.Sprintf(", $a[%d]", i)
	}
	if c.keyword != "" {
		text += ", **$k"
	}
	if c.block != "" {
		block = fmt.Sprintf(" { |*| $y ||= warn('yields') || 1; %s }", c.block)
	}
	return fmt.Sprintf("%s$r = (%s); $a = [%s]; $k = {%s}; warn 'ready'; def again = %s)%s; v = again; v.first(2) && v.size if Enumerator === v",
		m.library, c.receiver, strings.Join(c.args, ", "), c.keyword, text, block)
}

// try makes one call, and fails the test if the host could have suffered.
func (m method) try(t *testing.T, c call) *adjutant.Result {
	var result *adjutant.Result
	script := m.script(c)
	for retried := false; ; retried = true {
		in := open(t, adjutant.Config{Limits: smallBudget})
		spent := watch(m.Name+": "+script, func() { result, _ = in.Eval(t.Context(), "call.rb", usedOf(prelude, script)+script) })
		require.NoError(t, in.Close())
		if retried { // by now the collector is eager, so garbage does not count
			spent.allocated = spent.peak
		}
		switch e := result.Error; {
		case e != nil && (e.Class == "HostError" || e.Status == adjutant.StatusSyntaxError):
			t.Errorf("%s\n%v\n%v", script, e, errors.Unwrap(e))
		case spent.cpu <= allowed.cpu && spent.allocated <= allowed.allocated && spent.stack <= allowed.stack:
		case !retried && spent.cpu < 3*allowed.cpu:
			// Garbage, or a table that is built once, may have been the cause.
			defer debug.SetGCPercent(debug.SetGCPercent(100))
			runtime.GC()
			continue
		default:
			t.Errorf("%s\ntook %v, %d MiB of heap and %d KiB of stack", script, spent.cpu, spent.allocated/mib, spent.stack>>10)
		}
		return result
	}
}

// usedOf is those of the one-line definitions that script mentions.
func usedOf(definitions, script string) (used string) {
	for _, line := range slices.Backward(strings.Split(strings.TrimSpace(definitions), "\n")) {
		if name := line[len("def ") : len("def ")+strings.IndexAny(line[len("def "):], "( ")]; strings.Contains(used+script, name) {
			used += line + "\n"
		}
	}
	return used
}

// ordinary looks for a call with n arguments that the method accepts, so that a
// hostile operand put in it gets past the checks on the others.
func (m method) ordinary(t *testing.T, n int, tries int, random *rand.Rand) (found []call) {
	choices := slices.Insert(slices.Clone(plain), 3, m.receivers[0])
	var c call
	for try := 0; try < tries && len(found) < min(max(n, 1), 2); try++ {
		c = call{receiver: m.receivers[0], args: make([]string, n)}
		for i := range n {
			c.args[i] = choices[try%len(choices)]
			if try >= len(choices) {
				c.args[i] = choices[random.IntN(1+random.IntN(len(choices)))]
			}
		}
		for _, k := range m.Keywords {
			if k.Required {
				c.keyword += k.Name + ": 2, "
			}
		}
		c.block = "1"
		result := m.try(t, c)
		if !strings.Contains(result.Stderr, "yields") && !strings.Contains(m.Parameters, "&") {
			c.block = ""
		}
		if result.Status != adjutant.StatusError || result.Error.Code == "excluded-feature" {
			found = append(found, c)
		}
		if n == 0 || n == 1 && try == len(choices)-1 {
			break
		}
	}
	if found == nil {
		return []call{c}
	}
	return found
}

// variations puts each hostile operand in each place of an ordinary call.
func (m method) variations(base call, random *rand.Rand) (calls []call) {
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	for _, block := range slices.Compact([]string{base.block, ""}) {
		for _, receiver := range m.receivers {
			c := base
			c.receiver, c.block = receiver, block
			calls = append(calls, c)
			for i := range c.args {
				calls = append(calls, c.arg(i, receiver), c.arg(i, pick(hugeNumbers)), c.arg(i, pick(hostile)))
			}
		}
	}
	for _, operand := range hostile {
		all := base
		for i := range base.args {
			one := base.arg(i, operand)
			one.family = family(operand, base.args, i)
			calls, all = append(calls, one), all.arg(i, operand)
		}
		all.family = family(operand, base.args)
		if len(base.args) > 1 {
			calls = append(calls, all)
		}
	}
	return calls
}

// refusals are the errors that show a method to take no operand of some class.
var refusals = []string{"TypeError", "NoMethodError", "NotImplementedError"}

func family(operand string, place ...any) string {
	for i, kind := range [][]string{hugeNumbers, hugeStrings, hugeArrays, hugeHashes, hugeRanges, hugeEnumerators, hugeSets, hugeStructs} {
		if slices.Contains(kind, operand) {
			return fmt.Sprint(i, place)
		}
	}
	return ""
}

// extras varies the keywords and the block of an ordinary call.
func (m method) extras(base call) (calls []call) {
	for _, k := range m.Keywords {
		for _, operand := range slices.Concat(hugeNumbers[2:6], hugeStrings[:1], hugeArrays[5:8], hugeRanges[:1], turncoats) {
			c := base
			c.keyword += k.Name + ": (" + operand + ")"
			calls = append(calls, c)
		}
	}
	if base.block != "" {
		for _, body := range slices.Concat(blockBodies, each(`$b ||= (_)`, blockResults)) {
			c := base
			c.block = body
			calls = append(calls, c)
		}
	}
	return calls
}

// TestEveryMethod calls each native with huge counts, endless ranges, and cyclic,
// deep and shared structures, as receiver, argument, keyword and block result.
func TestEveryMethod(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	methods := allMethods()
	methods = methods[1+slices.IndexFunc(methods, func(m method) bool { return m.Name == *after }):]
	for i, m := range methods {
		if testing.Short() && i%50 != 0 {
			continue
		}
		name := fnv.New64()
		name.Write([]byte(m.Name))
		random := rand.New(rand.NewPCG(*seed, name.Sum64()))
		t.Run(m.Name, func(t *testing.T) {
			least, most, tries := m.Min, min(m.Max, max(m.Min+1, 2)), 40
			if m.Max != rt.Many {
				most = min(m.Max, m.Min+3)
			}
			if !*everything {
				least, tries = cmp.Or(least+random.IntN(most-least+1), most), 2
				most = least
			}
			var calls []call
			for n := least; n <= most; n++ {
				bases := m.ordinary(t, n, tries, random)
				for _, base := range bases {
					calls = append(calls, m.variations(base, random)...)
				}
				if n <= least+1 {
					calls = append(calls, m.extras(bases[0])...)
				}
			}
			if !*everything {
				random.Shuffle(len(calls), func(i, j int) { calls[i], calls[j] = calls[j], calls[i] })
				calls = calls[:min(len(calls), share)]
			}
			refused := map[string]bool{}
			for _, c := range calls {
				if !refused[c.family] {
					e := m.try(t, c).Error
					refused[c.family] = c.family != "" && e != nil && slices.Contains(refusals, e.Class)
				}
			}
		})
	}
}

// TestOperandsCanBeMade keeps the sweep honest: a call whose operands fail, or
// use up the budget, never reaches its method.
func TestOperandsCanBeMade(t *testing.T) {
	limits := smallBudget
	limits.Timeout, limits.MaxSteps = time.Minute, limits.MaxSteps/2
	tried := map[string]bool{}
	for _, m := range allMethods() {
		operands := slices.DeleteFunc(slices.Concat(m.receivers, plain, hostile), func(operand string) bool {
			return tried[operand] || strings.HasSuffix(operand, ".allocate")
		})
		for _, operand := range operands {
			tried[operand] = true
			in := open(t, adjutant.Config{Limits: limits})
			if _, err := in.Eval(t.Context(), "operand.rb", prelude+m.library+operand); err != nil {
				t.Errorf("%s, for %s: %v", operand, m.Name, err)
			}
			require.NoError(t, in.Close())
		}
	}
}
