package labelcheck

import (
	"flag"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules"
)

var (
	seed  = flag.Uint64("seed", 1, "picks the calls and programs that are tried")
	only  = flag.String("only", "", "try only the methods whose names match this pattern")
	calls = flag.Int("calls", 1, "how many calls of each method are tried under every kind of secret")
)

// triesPerCall bounds the search for arguments that a method accepts.
const triesPerCall = 12

// target is one registered method.
type target struct {
	library *rt.Library
	*rt.Method
	receivers []sample
	families  []*family // of arguments, each as often as it is to be drawn
}

// targets lists every native once, under its first name.
func targets() (all []*target) {
	modules.Core()
	w := newWorld()
	defer w.close()
	seen := map[*rt.Native]bool{}
	for _, library := range append([]*rt.Library{rt.Core()}, w.All()...) {
		library.Declare()
		var methods []*rt.Method
		for _, k := range library.Classes() {
			methods = slices.Concat(methods, w.OwnMethods(k.Meta()), w.OwnMethods(k))
		}
		for _, x := range library.Extensions() {
			methods = append(methods, x.Method)
		}
		first := len(all)
		for _, m := range methods {
			if m != nil && m.Native != nil && !seen[m.Native] {
				seen[m.Native] = true
				all = append(all, &target{library: library, Method: m})
			}
		}
		findReceivers(library, all[first:])
	}
	return all
}

// sample is one member of a family, with what fills its hole.
type sample struct {
	family     *family
	source     string
	holeFamily *family
	hole       string
}

func (s sample) hasHole() bool { return strings.Contains(s.source, "$hole") }

// findReceivers gives each method of a library the samples that answer with it.
func findReceivers(library *rt.Library, methods []*target) {
	var usable []*family
	classes := map[string]*rt.Class{}
	w := newWorld()
	defer w.close()
	try := func(source string) *rt.Class {
		if _, tried := classes[source]; !tried && compile("case.rb", source) != nil {
			for _, hole := range []string{`1`, `"a"`} {
				w.Fuel = 1 << 30
				w.Enter(func(*rt.Call) {
					w.set("$hole", w.eval(hole))
					classes[source] = w.eval(source).RawClassOf()
				})
			}
		}
		return classes[source]
	}
	w.Enter(func(*rt.Call) { w.prepare(library) })
	var arguments []*family
	for i := range families {
		f := &families[i]
		if f.library == "" || slices.Contains(w.Loaded(), w.Find(f.library)) {
			usable = append(usable, f)
			arguments = append(arguments, slices.Repeat([]*family{f}, f.weight)...)
		}
	}
	for _, t := range methods {
		name := t.Owner.String()
		if t.Owner.IsSingleton() && t.Owner.Attached().RawKind() == rt.KindClass {
			name = t.Owner.Attached().RawClass().String()
		}
		fallback := familyOf("", 0, fmt.Sprintf("%[1]s ¦ %[1]s.new ¦ %[1]s.new(1) ¦ %[1]s.allocate ¦ Object.new.extend(%[1]s)", name))
		for _, f := range append(slices.Clip(usable), &fallback) {
			for _, source := range f.members {
				if f == &fallback && len(t.receivers) > 0 {
					break
				}
				if class := try(source); class != nil {
					if m := w.FindMethod(class, t.Name); m != nil && m.Native == t.Native {
						t.receivers = append(t.receivers, sample{family: f, source: source})
					}
				}
			}
		}
		t.families = arguments
	}
}

// prepare loads a library and the fixtures.
func (w *world) prepare(library *rt.Library) {
	if library != rt.Core() {
		w.Call.Load(library)
	}
	w.eval(fixtures)
	for _, file := range files {
		must(0, w.memory.WriteFile(file[0], file[1]))
	}
}

// The ways in which an operand holds the secret.
type secrecy uint8

const (
	byReference secrecy = iota // which of two objects it is
	byContent                  // what it holds
	byElementReference
	byElementContent
)

// trial is one call. Its operands are the receiver, the arguments, a keyword's
// value if there is one, and last what the block answers.
type trial struct {
	*target
	operands []sample
	keyword  string
	block    string

	// The operand at secretAt is other in the second world. It is -1 for none.
	secretAt int
	other    sample
	secrecy
}

// blocks has native procs too, which run without raising the control label.
var blocks = []string{
	"", "", "{ |*seen| $calls << seen; $answer }", "{ |*seen| $calls << seen; $calls.size.odd? ? $answer : seen[0] }",
	"{ |a, b| $calls << a << b; $calls.size == 2 ? $answer : 1 }", "&:itself", "&$calls.method(:push)",
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func draw(r *rand.Rand, f *family) sample {
	return fill(r, sample{family: f, source: pick(r, f.members)})
}

func fill(r *rand.Rand, s sample) sample {
	s.holeFamily = &elements[max(0, r.IntN(len(elements)+2)-2)]
	s.hole = pick(r, s.holeFamily.members)
	return s
}

func (t *target) drawTrial(r *rand.Rand) trial {
	n := t.Native
	call := trial{target: t, operands: []sample{fill(r, pick(r, t.receivers))}, secretAt: -1}
	for range n.Min + r.IntN(min(n.Max, n.Min+3)-n.Min+1) {
		f := pick(r, t.families)
		if r.IntN(4) == 0 {
			f = call.operands[0].family
		}
		call.operands = append(call.operands, draw(r, f))
	}
	if len(n.Keywords) > 0 && r.IntN(2) == 0 {
		call.keyword = pick(r, n.Keywords).Name
	} else if n.AnyKeyword && r.IntN(2) == 0 {
		call.keyword = pick(r, commonKeywords)
	}
	if call.keyword != "" {
		call.operands = append(call.operands, draw(r, pick(r, t.families)))
	}
	if strings.Contains(n.Parameters, "&") {
		call.block = pick(r, blocks)
	}
	call.operands = append(call.operands, draw(r, &elements[r.IntN(len(elements))]))
	return call
}

// variants gives the call with each operand secret, in each way.
func (call trial) variants(r *rand.Rand) (all []trial) {
	for i, s := range call.operands {
		if i == len(call.operands)-1 && !strings.Contains(call.block, "$answer") {
			break
		}
		for _, way := range []secrecy{byReference, byContent, byElementReference, byElementContent} {
			v := call
			v.secretAt, v.secrecy, v.other = i, way, s
			if way >= byElementReference && !s.hasHole() {
				continue
			}
			for try := 0; v.other == s && try < 4; try++ {
				if way >= byElementReference {
					v.other.hole = pick(r, s.holeFamily.members)
				} else {
					v.other.source = pick(r, s.family.members)
				}
			}
			all = append(all, v)
		}
	}
	return all
}

func (call trial) expression() string {
	var arguments []string
	for i := 1; i < len(call.operands)-1; i++ {
		arguments = append(arguments, fmt.Sprint("$o", i))
	}
	if call.keyword != "" {
		arguments[len(arguments)-1] = call.keyword + ": " + arguments[len(arguments)-1]
	}
	block := call.block
	if strings.HasPrefix(block, "&") {
		arguments, block = append(arguments, block), ""
	}
	direct := fmt.Sprintf("$o0.%s(%s) %s", call.Name, strings.Join(arguments, ", "), block)
	if call.Visibility == rt.Public && compile("case.rb", direct) != nil {
		return direct
	}
	return fmt.Sprintf("$o0.__send__(%s) %s", strings.Join(append([]string{fmt.Sprintf(":%q", call.Name)}, arguments...), ", "), block)
}

func (call trial) String() string {
	text := call.expression()
	for i, s := range call.operands {
		text += fmt.Sprintf("; $o%d = %s", i, strings.ReplaceAll(s.source, "$hole", s.hole))
	}
	return fmt.Sprintf("%s; then $o%d = %s, secret by %s", text, call.secretAt, strings.ReplaceAll(call.other.source, "$hole", call.other.hole),
		[]string{"reference", "content", "an element's reference", "an element's content"}[call.secrecy])
}

// outcome is what one world shows of a call.
type outcome struct {
	view
	// void says that the operands could not be made, or a limit was reached.
	void, decided, raised bool
	fault                 error
	sent                  string
	// operand is the class of an operand that is secret by content, which is no secret.
	operand string
}

// hide gives the first or second of two values as a secret.
func (w *world) hide(second bool, way secrecy, o *outcome, build [2]func() rt.Value, keep func(string, rt.Value)) rt.Value {
	which := 0
	if second {
		which = 1
	}
	both := [2]rt.Value{build[0](), build[1]()}
	if way == byReference {
		keep("first choice", both[0])
		keep("second choice", both[1])
		return w.Label(both[which], w.secret)
	}
	v := both[which]
	if k := v.RawKind(); k != rt.KindString && k != rt.KindArray && k != rt.KindHash && k != rt.KindData || !v.RawHeader().RawWritable() {
		o.void = true
		return v
	}
	o.operand = v.RawClassOf().String()
	w.Call.Fresh(func(c *rt.Call) rt.Value {
		c.Mutate(v)
		c.AddLabel(w.secret)
		return rt.Nil
	})
	return v
}

// run makes the call in the first or second world.
func (call trial) run(second bool) (o outcome) {
	w := newWorld()
	defer w.close()
	type kept struct {
		name string
		rt.Value
	}
	var roots []kept
	keep := func(name string, v rt.Value) { roots = append(roots, kept{name, v}) }
	build := func(s sample, hole func() rt.Value) func() rt.Value {
		return func() rt.Value {
			if s.hasHole() {
				w.set("$hole", hole())
			}
			return w.eval(s.source)
		}
	}
	holeOf := func(s sample) func() rt.Value { return func() rt.Value { return w.eval(s.hole) } }
	risky := call.Native.Profile != nil || len(call.Native.Delegates) > 0
	u := w.Enter(func(*rt.Call) {
		w.prepare(call.library)
		for i, s := range call.operands {
			var v rt.Value
			switch {
			case i != call.secretAt:
				v = build(s, holeOf(s))()
			case call.secrecy < byElementReference:
				v = w.hide(second, call.secrecy, &o, [2]func() rt.Value{build(s, holeOf(s)), build(call.other, holeOf(s))}, keep)
			default:
				v = build(s, func() rt.Value {
					return w.hide(second, call.secrecy-byElementReference, &o, [2]func() rt.Value{holeOf(s), holeOf(call.other)}, keep)
				})()
			}
			keep(fmt.Sprint("$o", i), v)
			w.set(fmt.Sprint("$o", i), v)
			w.set("$answer", v)
		}
		if o.void = o.void || w.decided(); o.void {
			return
		}
		w.eval("$calls = []\nbegin\n$result = " + call.expression() + "\nrescue Exception => e\n$error = e\nend\n$match = $~")
		o.raised, o.sent = w.get("$error").RawTruthy(), w.memory.Stdout()+w.memory.Stderr()+w.sent
		if o.decided = w.decided(); o.decided || call.secretAt < 0 {
			return
		}
		// Probing an object may run it, so the objects come last.
		o.parts = append(o.parts, part{"$calls", w.look(w.get("$calls"), maxProbeDepth)})
		looks := aftermath
		if risky {
			looks = slices.Concat(looks, effectAftermath)
		}
		for _, source := range looks {
			o.parts = append(o.parts, part{source, w.probe(func(*rt.Call) rt.Value { return w.eval(source) }, maxProbeDepth)})
		}
		for _, name := range []string{"$result", "$error", "$match"} {
			keep(name, w.get(name))
		}
		for _, root := range roots {
			o.parts = append(o.parts, part{root.name, w.look(root.Value, 0)})
		}
		// The same call again may show a change that no probe does.
		for i := 0; call.secretAt == 0 && call.secrecy == byReference && !risky && i < 2; i++ {
			w.set("$o0", roots[i].Value)
			again := w.probe(func(*rt.Call) rt.Value { return w.eval(call.expression()) }, maxProbeDepth)
			o.parts = append(o.parts, part{roots[i].name + " again", again})
		}
	})
	if u != nil {
		o.void = true
		if u.Stop != nil && u.Stop.Reason == rt.StopFault {
			o.fault = u.Stop.Cause
		}
	}
	return o
}

func leakBetween(a, b *outcome) string {
	a.sent, b.sent = withoutAddresses(a.sent), withoutAddresses(b.sent)
	stoppedShort := a.decided && strings.HasPrefix(b.sent, a.sent) || b.decided && strings.HasPrefix(a.sent, b.sent)
	switch {
	case a.void || b.void || a.operand != b.operand:
		return ""
	case a.sent != b.sent && !stoppedShort:
		return fmt.Sprintf("sent %q against %q", a.sent, b.sent)
	case a.decided || b.decided:
		return ""
	}
	return pairing{}.difference("", &a.view, &b.view)
}

// tally counts what a search did, to show that it was not idle.
type tally struct{ methods, unreached, returned, pairs, compared int }

// findLeak tries a method with secrets, and describes the first leak or crash.
func (t *target) findLeak(count *tally, wanted int) string {
	count.methods++
	if len(t.receivers) == 0 {
		count.unreached++
		return ""
	}
	name := fnv.New64()
	_, _ = name.Write([]byte(t.Native.Name))
	r := rand.New(rand.NewPCG(*seed, name.Sum64()))
	returned := 0
	defer func() { count.returned += min(returned, 1) }()
	for range wanted {
		call := t.drawTrial(r)
		for range triesPerCall {
			if o := call.run(false); o.fault != nil {
				return fmt.Sprintf("%v\n%.1500v", call, o.fault)
			} else if !o.void && !o.raised {
				returned++
				break
			}
			call = t.drawTrial(r)
		}
		for _, v := range call.variants(r) {
			a := v.run(false)
			if a.void && a.fault == nil {
				continue
			}
			b := v.run(true)
			count.pairs++
			if !b.void && !a.decided && !b.decided {
				count.compared++
			}
			if b.fault != nil {
				return fmt.Sprintf("%v\n%.1500v", v, b.fault)
			}
			if leak := leakBetween(&a, &b); leak != "" && v.repeatable(&a, false) && v.repeatable(&b, true) {
				return fmt.Sprintf("%v\n\t%s", v, leak)
			}
		}
	}
	return ""
}

// repeatable is false for a call such as object_id, which differs under one secret too.
func (call trial) repeatable(first *outcome, second bool) bool {
	for range 20 { // what depends on a digit of an address is often the same twice
		if again := call.run(second); leakBetween(first, &again) != "" {
			return false
		}
	}
	return true
}

func TestEveryMethodKeepsLabels(t *testing.T) {
	var count tally
	var unreached []string
	chosen := regexp.MustCompile(*only)
	for i, target := range targets() {
		if testing.Short() && i%10 != 0 || !chosen.MatchString(target.Native.Name) {
			continue
		}
		if len(target.receivers) == 0 {
			unreached = append(unreached, target.Native.Name)
		}
		if leak := target.findLeak(&count, *calls); leak != "" {
			t.Errorf("%s: %s", target.Native.Name, leak)
		}
	}
	t.Logf("%+v; no receiver for %v", count, unreached)
	if *only != "" {
		return
	}
	require.Less(t, count.unreached, count.methods/20, "add receivers to families for %v", unreached)
	require.Greater(t, count.returned, count.methods/2, "too few methods accepted their arguments")
	require.Greater(t, count.compared, count.pairs/3, "the control label hid too many calls")
}
