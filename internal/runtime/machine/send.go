package machine

import (
	"github.com/adjutant/adjutant/internal/gate"
	bc "github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/testkit/mutant"
)

// call is a call's receiver and arguments, laid out at the start of a window.
type call struct {
	rt.Window
	argc int
	// keywordHash says that the last argument is a hash of keywords. Otherwise
	// keywords names the values that follow the arguments.
	keywordHash bool
	keywords    []*rt.Symbol
	// noKeywords says that the call splatted a hash of keywords, which was empty.
	noKeywords bool
	block      *rt.Proc
	// shape is the label of how many arguments there are, and which keywords.
	shape gate.Label
}

func (c *call) self() rt.Value   { return *c.At(0) }
func (c *call) args() []rt.Value { return c.Slice(1, c.argc) }
func (c *call) free() rt.Window  { return c.Advance(1 + c.argc + len(c.keywords)) }

// liesAs reports whether the arguments are code's parameters as they are.
func (c *call) liesAs(code *rt.Code) bool {
	return int(code.BlockArity) == c.argc && len(c.keywords) == 0 && c.shape == 0 && c.Fits(code.Size)
}

// send carries out Send, SendBlock or SendFull.
func (m *machine) send(f *rt.Frame, pc *instr) *instr {
	site := &f.Code.Sites[pc.C]
	c := call{Window: f.Advance(int(pc.B)), argc: int(site.Positional)}
	*c.At(0) = *f.At(site.Receiver)
	if !site.Simple {
		m.gather(f, site, &c)
	}
	return m.sendAt(f, site, &c)
}

// gather completes a call that has a block, a splat or keywords.
func (m *machine) gather(f *rt.Frame, site *rt.Site, c *call) {
	spec := site.Spec
	c.keywords = site.Keywords
	if spec.KeywordHash {
		c.argc++
	}
	switch {
	case spec.Block >= 0:
		c.block = f.LiteralBlock(f.Code.Children[spec.Block])
	case spec.BlockPass:
		c.block = m.passedBlock(f, site, c.free())
	case spec.OwnBlock:
		c.block = f.MethodBlock()
	}
	if spec.KeywordHash {
		h := c.args()[c.argc-1].RawHash()
		if c.shape, c.keywordHash = h.RawContent(), h.Len() > 0; !c.keywordHash {
			c.argc, c.noKeywords = c.argc-1, true
		}
	}
	if spec.Splat {
		m.spread(c)
	}
}

// passedBlock converts the value after &, which is the first register of w.
func (m *machine) passedBlock(f *rt.Frame, site *rt.Site, w rt.Window) *rt.Proc {
	v := *w.At(0)
	if p := site.Passed; p != nil && v == p.Native.Symbol.Value() && site.PassedEpoch == m.MethodEpoch {
		return p
	}
	vm := m.PushCall(nil, nil, w.Advance(1))
	p := vm.ToProc(v)
	if p != nil && p.Native != nil && p.Native.Symbol != nil {
		if used := m.UsedModules(f); len(used) > 0 {
			p = vm.RefinedSymbolProc(used, p.Native.Symbol)
		} else if v.RawIs(rt.KindSymbol) {
			site.Passed, site.PassedEpoch = p, m.MethodEpoch
		}
	}
	if mutant.Off != mutant.BlockPass {
		vm.Decide() // which proc is entered
	}
	vm.Finish(rt.Nil, rt.Nil)
	return p
}

// spread replaces the first argument, an array, with its elements.
func (m *machine) spread(c *call) {
	list := c.At(1).RawArray()
	n, after := list.Len(), c.Slice(2, c.argc-1+len(c.keywords))
	w := m.Reserve(c.Window, registerBytes(2+n+len(after)))
	copy(w.Slice(1+n, len(after)), after)
	*w.At(0) = c.self()
	copy(w.Slice(1, n), list.Values())
	c.Window, c.argc, c.shape = w, c.argc-1+n, m.Labels.Join(c.shape, list.RawContent())
	if last := list.At(n - 1); len(after) == 0 && last.RawKind() == rt.KindHash && !last.RawClassOf().IsShared() {
		m.unmarkKeywords(c)
	}
}

// unmarkKeywords makes keywords of a last argument that ruby2_keywords has marked.
func (m *machine) unmarkKeywords(c *call) {
	vm, last := m.PushCall(nil, nil, c.free()), &c.args()[c.argc-1]
	if _, marked := vm.Ivar(*last, rt.KeywordsMark); marked {
		h := vm.NewHash(0)
		h.CopyFrom(vm, vm.Hash(*last))
		if *last, c.keywordHash = vm.Labelled(h.Value()), h.Len() > 0; !c.keywordHash {
			c.argc--
		}
	}
	c.shape = m.Labels.Join(c.shape, vm.Total())
	vm.Finish(rt.Nil, rt.Nil)
}

func (m *machine) sendAt(f *rt.Frame, site *rt.Site, c *call) *instr {
	class := c.self().RawClassOf()
	entry := m.cached(site, class)
	if entry == nil {
		method := m.FindRefined(m.UsedModules(f), class, site.Name)
		switch {
		case method == nil && site.Spec.Bare:
			return m.missing(f, site.Name, rt.MissingVariable, c)
		case method == nil && site.Spec.OnSelf:
			return m.missing(f, site.Name, rt.MissingFunction, c)
		case method == nil:
			return m.missing(f, site.Name, rt.MissingMethod, c)
		case method.Visibility == rt.Public || site.Spec.OnSelf:
			entry = m.remember(site, class, method, c)
		case method.Visibility == rt.Protected && m.Inherits(f.At(0).RawClassOf(), method.Owner):
			return m.apply(f, method, nil, c)
		default:
			return m.missing(f, site.Name, rt.MissingFor(method), c)
		}
	}
	if c.self().RawUnlabelled() && site.Simple && entry.Route == routeScript && c.Fits(entry.Code.Size) {
		return m.push(entry.Code, c.Window, nil, 0)
	}
	return m.apply(f, entry.Method, entry, c)
}

func (m *machine) linked(code *rt.Code) *rt.Code {
	if code.Start == nil {
		m.Link(code)
	}
	return code
}

// apply calls method for the instruction that f is in. Entry is the method's
// place in the site's cache, or nil.
func (m *machine) apply(f *rt.Frame, method *rt.Method, entry *rt.Site, c *call) *instr {
	self := c.self()
	switch method.Kind {
	case rt.MethodScript:
		return m.enterMethod(method, c, 0)
	case rt.MethodProc:
		if method.Proc.Code != nil {
			return m.enterMethod(method, c, 0)
		}
	case rt.MethodNative:
		if self.RawUnlabelled() && method.Native.Intrinsic != rt.IntrinsicNone {
			if pc, done := m.intrinsic(method.Native.Intrinsic, c); done {
				return pc
			}
		}
		m.packKeywords(c)
		m.Fuel--
		return m.finish(f, m.CallNative(method, self, c.args(), c.keywordHash, c.block, c.free(), c.shape))
	case rt.MethodReader:
		if entry != nil && c.argc+len(c.keywords) == 0 && c.shape == 0 && self.RawIsRef() {
			return m.finish(f, m.labelled(m.RawIvar(self, &entry.Ivar), m.ownLabel(self), 0))
		}
	case rt.MethodWriter:
		if entry != nil && c.argc == 1 && len(c.keywords) == 0 && c.shape == 0 {
			m.setIvar(c.free(), self, &entry.Ivar, *c.At(1))
			return m.finish(f, *c.At(1))
		}
	}
	vm, invocation := m.byRuntime(c)
	return m.finish(f, vm.Finish(rt.Nil, vm.Invoke(method, self, invocation)))
}

// byRuntime hands a call over to the runtime's own, slower way of making it.
func (m *machine) byRuntime(c *call) (*rt.Call, rt.Invocation) {
	m.packKeywords(c)
	vm := m.PushCall(nil, nil, c.free())
	vm.AddLabel(c.shape)
	return vm, rt.Invocation{Args: c.args(), Keywords: c.keywordHash, Block: c.block}
}

func (m *machine) missing(f *rt.Frame, name *rt.Symbol, why rt.MissingReason, c *call) *instr {
	vm, invocation := m.byRuntime(c)
	return m.finish(f, vm.Finish(rt.Nil, vm.SendMissing(c.self(), name, why, invocation)))
}

// packKeywords turns named keywords into a last argument that is a hash.
func (m *machine) packKeywords(c *call) {
	if len(c.keywords) == 0 {
		return
	}
	plain := m.RawPlain()
	h := plain.NewHash(len(c.keywords))
	for i, v := range c.Slice(1+c.argc, len(c.keywords)) {
		if key := c.keywords[i].Value(); !h.RawTryAdd(key, v) {
			h.Set(plain, key, v)
		}
	}
	c.Slice(1+c.argc, 1)[0] = h.Value()
	c.argc, c.keywordHash, c.keywords = c.argc+1, true, nil
}

// intrinsic does what a built-in method would, but keeps the script code that it
// calls inside the dispatch loop. The receiver is unlabelled.
func (m *machine) intrinsic(i rt.Intrinsic, c *call) (*instr, bool) {
	switch self := c.self(); {
	case i == rt.IntrinsicNew && self.RawClass().RawPlain():
		class := self.RawClass()
		if initialize := m.FindMethod(class, symInitialize); initialize != nil && initialize.Kind == rt.MethodScript {
			*c.At(0) = m.RawNewObject(class).Value()
			return m.enterMethod(initialize, c, rt.FrameConstructor), true
		}
	case i == rt.IntrinsicCall && self.RawProc().Code != nil:
		return m.enterBlock(self.RawProc(), c, 0), true
	case i == rt.IntrinsicSend && c.argc > 0 && c.shape == 0 && c.At(1).RawIs(rt.KindSymbol):
		if method := m.FindRefined(m.UsedModules(m.Frame), self.RawClassOf(), c.At(1).RawSymbol()); method != nil && method.Kind == rt.MethodScript {
			c.Window, c.argc = c.Advance(1), c.argc-1
			*c.At(0) = self
			return m.enterMethod(method, c, 0), true
		}
	}
	return nil, false
}

func (m *machine) super(f *rt.Frame, pc *instr) *instr {
	site, from := &f.Code.Sites[pc.C], f.Code.Method
	switch {
	case from == nil:
		m.begin(f).Raise(rt.NoMethodError, "super called outside of method")
	case site.Spec.Bare:
		m.begin(f).Raise(rt.RuntimeError, "implicit argument passing of super from method defined by define_method() "+
			"is not supported. Specify all arguments explicitly.")
	}
	c := call{Window: f.Advance(int(pc.B)), argc: int(site.Positional), block: f.MethodBlock()}
	*c.At(0) = *f.At(0)
	if !site.Simple {
		m.gather(f, site, &c)
	}
	if class := c.self().RawClassOf(); site.Class != class || site.Epoch != m.MethodEpoch {
		method := m.FindSuper(class, from)
		if method == nil && !from.Owner.IsModule() && !m.Inherits(class, from.Owner) {
			m.begin(f).Raise(rt.TypeError, "self has wrong type to call super in this context: %s (expected %s)", class.Real(), from.Owner)
		}
		if method == nil {
			return m.missing(f, from.Original, rt.MissingSuper, &c)
		}
		site.Class, site.Method, site.Epoch, site.Route = class, method, m.MethodEpoch, routeGeneral
		if site.Simple && f.Code.Func.Kind == bc.Method && m.takes(method, site) {
			site.Route, site.Code = routeScript, method.Code
		}
	}
	return m.apply(f, site.Method, nil, &c)
}

func (m *machine) yield(f *rt.Frame, pc *instr) *instr {
	site, p := &f.Code.Sites[pc.C], f.MethodBlock()
	if p == nil && !site.Spec.Called {
		m.begin(f).Raise(rt.LocalJumpError, "no block given (yield)")
	}
	c := call{Window: f.Advance(int(pc.B)), argc: int(site.Positional)}
	if !site.Simple {
		m.gather(f, site, &c)
	}
	if p == nil || site.Class != p.RawClassOf() || site.Epoch != m.MethodEpoch {
		if site.Spec.Called && !m.callsPlainly(f, p, site.Name) {
			*c.At(0) = m.BlockValue(p)
			return m.sendAt(f, &rt.Site{Name: site.Name, Spec: operatorSpec, Positional: site.Positional}, &c)
		}
		if site.Simple {
			site.Class, site.Epoch = p.RawClassOf(), m.MethodEpoch
		}
	}
	if p.Code != nil {
		return m.enterBlock(p, &c, 0)
	}
	if site.Simple && c.argc == 1 {
		vm := m.PushCall(nil, p, c.free())
		return m.finish(f, vm.Finish(rt.Nil, vm.Iterate(*c.At(1))))
	}
	vm, invocation := m.byRuntime(&c)
	return m.finish(f, vm.Finish(rt.Nil, vm.IterateProc(p, invocation)))
}

// callsPlainly reports whether the method call of the block p is the built-in one.
func (m *machine) callsPlainly(f *rt.Frame, p *rt.Proc, call *rt.Symbol) bool {
	if p == nil {
		return false
	}
	method := m.FindRefined(m.UsedModules(f), p.RawClassOf(), call)
	return method != nil && method.Visibility == rt.Public && method.Native != nil && method.Native.Intrinsic == rt.IntrinsicCall
}

// enterMethod starts a method that is script code.
func (m *machine) enterMethod(method *rt.Method, c *call, flags rt.FrameFlags) *instr {
	if reference, content := c.self().RawTypeLabel(); reference|content != 0 && mutant.Off != mutant.Dispatch {
		m.RaiseControl(reference) // it decides which method is entered
		if c.self().RawKind() != rt.KindObject {
			m.RaiseControl(content)
		}
	}
	if method.Kind == rt.MethodProc {
		return m.push(method.Proc.Code, m.bind(method.Proc.Code, c, true), method.Proc, flags)
	}
	if c.liesAs(method.Code) {
		return m.push(method.Code, c.Window, c.block, flags)
	}
	return m.push(method.Code, m.bind(method.Code, c, true), c.block, flags)
}

func (m *machine) enterBlock(p *rt.Proc, c *call, flags rt.FrameFlags) *instr {
	*c.At(0) = p.Self
	if c.liesAs(p.Code) {
		return m.push(p.Code, c.Window, p, flags)
	}
	return m.push(p.Code, m.bind(p.Code, c, p.Lambda), p, flags)
}

// literalOf is the block that the instruction f is in passes, or nil.
func literalOf(f *rt.Frame) *bc.Func {
	switch pc := f.PC; pc.Op {
	case bc.SendBlock, bc.SendFull, bc.Super:
		if i := f.Code.Sites[pc.C].Spec.Block; i >= 0 {
			return f.Code.Func.Children[i]
		}
	}
	return nil
}
