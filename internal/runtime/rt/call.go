package rt

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/adjutant/adjutant/internal/gate"
)

// Call is one running native, and its only way to reach values. Each accessor
// adds the labels of what it reads to the call's total, and the total ends up
// on the result, on whatever the call mutated, and on what it raises.
//
// Calls form a list that is reused, so a native must not keep its Call.
type Call struct {
	in     *Interp
	method *Method // nil while the VM itself does the work
	block  *Proc
	frame  *Frame
	top    Window // the stack that is free for what this call calls
	callState

	keywords *Hash
	pins     [4]*Header // the first containers it made, which the memory meter counts as live
	watched  [4]uintptr // the first containers it read
	mutated  []*Header
	// riskyArgs is the arguments of a risky native, for the gate's backstop.
	riskyArgs Args
	series    series
	yielded   [1]Value // the argument of a temporary block

	parent, child *Call
	depth         int
}

// callState is the part of a Call that starts afresh, without write barriers.
type callState struct {
	total        gate.Label
	nesting      int32
	held         int     // bytes charged since the call last yielded
	newest       uintptr // the last object it made
	pinCount     uint8
	watchCount   uint8
	hasMutated   bool
	inner        bool // it is a part of its parent, made by Fresh
	converting   bool // a script's to_str, to_int or the like is running for it
	hasKeywords  bool // keywords is current
	trailingHash bool // the last argument is a hash of keywords
}

// callSize includes the Go stack under a native that calls back into a script.
const callSize = int(unsafe.Sizeof(Call{})) + 1024

// Interp is the interpreter that the call runs in.
func (c *Call) Interp() *Interp { return c.in }

// Method is the method being run.
func (c *Call) Method() *Method { return c.method }

// PushCall starts a call whose own calls use the stack from top on.
func (in *Interp) PushCall(m *Method, block *Proc, top Window) *Call {
	parent := in.Call
	c := parent.child
	if c == nil {
		c = in.newCall()
	}
	c.method, c.block, c.frame, c.top = m, block, in.Frame, top
	c.callState = callState{nesting: parent.nesting}
	in.Call = c
	return c
}

func (in *Interp) newCall() *Call {
	parent := in.Call
	if parent.depth >= 2*in.MaxDepth {
		parent.RaiseTooDeep()
	}
	in.charge(callSize)
	parent.child = &Call{in: in, parent: parent, depth: parent.depth + 1}
	return parent.child
}

// Finish ends the call, and labels its result and what it mutated.
func (c *Call) Finish(self, result Value) Value {
	c.in.Call = c.parent
	if c.total == 0 {
		return result
	}
	return c.labelResult(self, result)
}

// CallNative runs the native method m. The receiver and argc arguments lie at
// the start of w, and top is the free stack. With keywords, the last argument
// is a hash of them. The call starts with the total inherited.
func (in *Interp) CallNative(m *Method, self Value, args Args, keywords bool, block *Proc, top Window, inherited gate.Label) Value {
	c := in.PushCall(m, block, top)
	c.total = inherited
	if reference, content := self.RawTypeLabel(); reference|content != 0 {
		c.read(reference)
		c.read(content)
	}
	n := m.Native
	var result Value
	if keywords || n.TakesKeywords || len(args) < n.Min || len(args) > n.Max || n.Enumerator && block == nil || n.Profile != nil {
		result = c.runUnusual(n, self, args, keywords)
	} else {
		result = n.Fn(c, self, args)
	}
	if in.run.interrupted.Load() {
		in.Poll()
	}
	return c.Finish(self, result)
}

// IsUsual reports whether m is a pure native that can be run as it is on argc
// positional arguments.
func (m *Method) IsUsual(argc int, hasBlock bool) bool {
	n := m.Native
	return m.Kind == MethodNative && argc >= n.Min && argc <= n.Max && (hasBlock || !n.Enumerator) && n.Profile == nil &&
		!slices.ContainsFunc(n.Keywords, func(k KeywordParameter) bool { return k.Required })
}

// CallUsual is CallNative for an unlabelled receiver, once IsUsual has passed. The
// arguments follow the first register of w.
func (in *Interp) CallUsual(m *Method, self Value, w Window, argc int, block *Proc) Value {
	parent := in.Call
	c := parent.child
	if c == nil {
		c = in.newCall()
	}
	c.method, c.block, c.frame, c.top, in.Call = m, block, in.Frame, w.Advance(1+argc), c
	c.callState = callState{nesting: parent.nesting}
	result := m.Native.Fn(c, self, w.Slice(1, argc))
	if in.run.interrupted.Load() {
		in.Poll()
	}
	in.Call = c.parent
	if c.total == 0 {
		return result
	}
	return c.labelResult(self, result)
}

func (c *Call) runUnusual(n *Native, self Value, all Args, keywords bool) Value {
	args := all
	c.trailingHash = keywords
	if keywords && n.TakesKeywords {
		args = all[:len(all)-1]
		c.keywords, c.hasKeywords, c.trailingHash = c.Hash(all[len(args)]), true, false
	}
	if n.Profile != nil {
		c.riskyArgs = args
		if c.trailingHash {
			c.riskyArgs = args[:len(args)-1]
		}
	}
	c.CheckArity(len(args), n.Min, n.Max)
	if n.TakesKeywords {
		c.checkKeywords(&n.Signature)
	}
	if n.Enumerator && c.block == nil {
		return c.in.Builtins.Enumerator(c, self, c.method.Name, all, keywords, n.Size)
	}
	return n.Fn(c, self, args)
}

func (c *Call) checkKeywords(s *Signature) {
	var missing, unknown []string
	known := 0
	for _, k := range s.Keywords {
		if _, given := c.Keyword(k.Name); given {
			known++
		} else if k.Required {
			missing = append(missing, ":"+k.Name)
		}
	}
	c.RaiseKeywords("missing", missing)
	if s.AnyKeyword || !c.hasKeywords || known == c.keywords.Len() {
		return
	}
	for key := range c.keywords.All {
		declared := func(k KeywordParameter) bool { return key.RawKind() == KindSymbol && key.RawSymbol().name == k.Name }
		if !slices.ContainsFunc(s.Keywords, declared) {
			unknown = append(unknown, c.Inspect(key))
		}
	}
	c.RaiseKeywords("unknown", unknown)
}

// RaiseKeywords raises ArgumentError for missing or unknown keywords, if there
// are any.
func (c *Call) RaiseKeywords(fault string, inspected []string) {
	switch len(inspected) {
	case 0:
	case 1:
		c.Raise(ArgumentError, "%s keyword: %s", fault, inspected[0])
	default:
		c.Raise(ArgumentError, "%s keywords: %s", fault, strings.Join(inspected, ", "))
	}
}

// Keyword is the value of a keyword that the signature declares, and whether it
// was given.
func (c *Call) Keyword(name string) (Value, bool) {
	if c.hasKeywords {
		for _, e := range c.keywords.entries {
			if e.Key.RawIs(KindSymbol) && e.Key.RawSymbol().name == name {
				return e.Value, true
			}
		}
	}
	return Value{}, false
}

// Flag reports whether a keyword was given and is truthy, or else gives fallback.
func (c *Call) Flag(name string, fallback bool) bool {
	if v, given := c.Keyword(name); given {
		return c.Truthy(v)
	}
	return fallback
}

// Keywords is all the keywords of a native whose signature declares some, or
// nil if none was given.
func (c *Call) Keywords() *Hash {
	if c.hasKeywords {
		return c.keywords
	}
	return nil
}

// KeywordsLast reports whether the last argument is a hash that was written as
// keywords, for a native whose signature declares none.
func (c *Call) KeywordsLast() bool { return c.trailingHash }

// Fresh runs body under a call of its own, whose total starts empty and labels
// only what body returns and mutates. It keeps the labels of one element off
// its neighbours. Whether body runs must not depend on anything labelled, unless
// that label ends up on whatever holds its result.
func (c *Call) Fresh(body func(c *Call) Value) Value {
	inner := c.in.PushCall(c.method, c.block, c.in.Call.top)
	inner.keywords, inner.hasKeywords, inner.riskyArgs = c.keywords, c.hasKeywords, c.riskyArgs
	inner.inner = true
	return inner.Finish(Value{}, body(inner))
}

// Enter counts one level of a native's own recursion, raising SystemStackError
// past the limit. Leave ends the level; an error need not.
func (c *Call) Enter() {
	c = c.in.Call
	if c.nesting++; int(c.nesting) > c.in.MaxDepth {
		c.RaiseTooDeep()
	}
	c.Step(1)
}

// Leave ends what Enter began.
func (c *Call) Leave() { c.in.Call.nesting-- }

type guard struct {
	operation *Symbol
	a, b      Value
}

// shallowGuards is how many guards are searched as a list before a map is used.
const shallowGuards = 16

// Guard runs body as one level of a recursive operation on a, or on the pair a
// and b. It reports false, and does not run body, if that very level is under
// way already, which means that the structure contains itself.
func (c *Call) Guard(operation *Symbol, a, b Value, body func()) bool {
	s, key := c.in.stack, guard{operation, a.RawRelabel(0), b.RawRelabel(0)}
	if slices.Contains(s.guards, key) || s.deepGuards[key] {
		return false
	}
	c.Enter()
	if n := len(s.guards); n < shallowGuards {
		s.guards = append(s.guards, key)
		defer func() { s.guards = s.guards[:n] }()
	} else {
		if s.deepGuards == nil {
			s.deepGuards = map[guard]bool{}
		}
		s.deepGuards[key] = true
		defer delete(s.deepGuards, key)
	}
	body()
	c.Leave()
	return true
}
