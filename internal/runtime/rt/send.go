package rt

import (
	"slices"

	"github.com/adjutant/adjutant/internal/testkit/mutant"
)

// Invocation is a call that a native makes, in full.
type Invocation struct {
	Args []Value
	// Keywords says that the last of Args is a hash of keywords.
	Keywords bool
	Block    *Proc
	// Public refuses private and protected methods, as public_send does.
	Public bool
}

// Forward is args with this call's block, and its keywords if it has any.
func (c *Call) Forward(args []Value) Invocation {
	if c.hasKeywords {
		return Invocation{Args: append(slices.Clip(args), c.keywords.Value()), Keywords: true, Block: c.block}
	}
	return Invocation{Args: args, Keywords: c.trailingHash && len(args) > 0, Block: c.block}
}

// Send calls a method, even a private one.
func (c *Call) Send(receiver Value, name *Symbol, args ...Value) Value {
	return c.check(c.send(receiver, name, args, false, nil, false))
}

// SendWith is Send with keywords, a block or a check of visibility.
func (c *Call) SendWith(receiver Value, name *Symbol, call Invocation) Value {
	return c.check(c.send(receiver, name, call.Args, call.Keywords, call.Block, call.Public))
}

// IterateSend is SendWith, but answers as [Call.Iterate] does.
func (c *Call) IterateSend(receiver Value, name *Symbol, call Invocation) Value {
	return c.send(receiver, name, call.Args, call.Keywords, call.Block, call.Public)
}

// SendPublic is Send for public methods only.
func (c *Call) SendPublic(receiver Value, name *Symbol, args ...Value) Value {
	return c.check(c.send(receiver, name, args, false, nil, true))
}

// Invoke calls m on receiver, whatever receiver now answers to its name.
func (c *Call) Invoke(m *Method, receiver Value, call Invocation) Value {
	return c.check(c.invoke(m, receiver, call.Args, call.Keywords, call.Block))
}

// Super calls the method that this native overrides.
func (c *Call) Super(self Value, call Invocation) Value {
	m := c.in.FindSuper(c.DispatchClass(self), c.method)
	if m == nil {
		c.RaiseNoMethod(self, c.method.Original, call.Args, MissingSuper)
	}
	return c.Invoke(m, self, call)
}

// check turns the answer Unwinding back into a panic.
func (c *Call) check(result Value) Value {
	if result.IsUnwinding() {
		panic(c.in.Pending)
	}
	return result
}

func (c *Call) send(receiver Value, name *Symbol, args []Value, keywords bool, block *Proc, public bool) Value {
	m, why := c.in.FindMethod(c.DispatchClass(receiver), name), MissingMethod
	if m != nil && public && m.Visibility != Public {
		m, why = nil, MissingFor(m)
	}
	if m == nil {
		return c.SendMissing(receiver, name, why, Invocation{Args: slices.Clone(args), Keywords: keywords, Block: block})
	}
	return c.invoke(m, receiver, args, keywords, block)
}

// SendMissing calls method_missing, and may return [Unwinding].
func (c *Call) SendMissing(receiver Value, name *Symbol, why MissingReason, call Invocation) Value {
	m := c.in.FindMethod(c.DispatchClass(receiver), symMethodMissing)
	if m.is(IntrinsicMissing) {
		c.RaiseNoMethod(receiver, name, call.Args, why)
	}
	c.in.LastMissing = why
	return c.invoke(m, receiver, append([]Value{name.Value()}, call.Args...), call.Keywords, call.Block)
}

// is reports whether m is absent or the built-in method i.
func (m *Method) is(i Intrinsic) bool { return m == nil || m.Native != nil && m.Native.Intrinsic == i }

// push copies a receiver and arguments to the free stack, so that they do not
// escape to Go's heap.
func (in *Interp) push(receiver Value, args []Value) Window {
	w := in.Reserve(in.Call.top, uintptr((2+len(args))*valueSize))
	*w.At(0) = receiver
	for i, v := range args {
		*w.From(1 + i).first = v
	}
	return w
}

// enterScript is what happens before a native runs script code: what it has
// read decides that the code runs, and may be in its arguments.
func (c *Call) enterScript(args []Value) {
	if c.total != 0 {
		c.decideScript()
		for i, v := range args {
			args[i] = c.Labelled(v)
		}
	}
}

func (c *Call) decideScript() {
	if c.hasMutated {
		c.flush()
	}
	if mutant.Off != mutant.Block {
		c.Decide()
	}
}

func (c *Call) invoke(m *Method, receiver Value, args []Value, keywords bool, block *Proc) Value {
	in := c.in
	c.Step(1)
	if keywords && args[len(args)-1].RawKind() == KindHash && c.Hash(args[len(args)-1]).Len() == 0 {
		args, keywords = args[:len(args)-1], false
	}
	w := in.push(receiver, args)
	switch m.Kind {
	case MethodNative:
		if args := Args(w.Slice(1, len(args))); m.takesQuickly(len(args)) && c.total == 0 && !keywords && block == nil && receiver.RawUnlabelled() && args.RawUnlabelled() {
			if v := m.Native.Quick(in, receiver, args); !v.IsMissing() {
				return v
			}
		}
		c.flush()
		return in.CallNative(m, receiver, w.Slice(1, len(args)), keywords, block, w.Advance(1+len(args)), c.total)
	case MethodReader:
		c.CheckArity(len(args), 0, 0)
		v, _ := c.Ivar(receiver, m.Ivar)
		return c.Labelled(v)
	case MethodWriter:
		c.CheckArity(len(args), 1, 1)
		c.SetIvar(receiver, m.Ivar, c.Labelled(args[0]))
		return args[0]
	case MethodProc:
		if p := m.Proc; p.Native != nil {
			c.DispatchClass(receiver) // it decides that the proc runs, which need not read it
			return c.callNativeProc(p, w, len(args), keywords, block)
		}
	}
	c.enterScript(w.Slice(1, len(args)))
	return in.Engine.RunMethod(m, w, len(args), keywords, block)
}

// TrySend calls a method if the receiver answers to it, as a conversion does.
func (c *Call) TrySend(receiver Value, name *Symbol, args ...Value) (Value, bool) {
	in, class := c.in, c.DispatchClass(receiver)
	asks := class.flags&flagShared == 0 && !in.FindMethod(class, symRespondTo).is(IntrinsicRespondTo)
	if asks && !c.RespondTo(receiver, name, true) {
		return Value{}, false
	}
	if m := in.FindMethod(class, name); m != nil {
		return c.check(c.invoke(m, receiver, args, false, nil)), true
	}
	if in.FindMethod(class, symMethodMissing).is(IntrinsicMissing) {
		return Value{}, false
	}
	promised := asks
	if m := in.FindMethod(class, symRespondMissing); !m.is(IntrinsicRespondTo) {
		if promised = c.Truthy(c.Send(receiver, symRespondMissing, name.Value(), True)); !promised {
			return Value{}, false
		}
	}
	var result Value
	call := Invocation{Args: slices.Clone(args)}
	u := c.Protect(func() { result = c.check(c.SendMissing(receiver, name, MissingMethod, call)) })
	if u != nil && (promised || u.Kind != UnwindRaise || !c.IsA(u.Value, NoMethodError)) {
		panic(u)
	}
	return result, u == nil
}

// RespondTo is receiver.respond_to?(name, private), asking an override if there is one.
func (c *Call) RespondTo(receiver Value, name *Symbol, private bool) bool {
	m := c.in.FindMethod(c.DispatchClass(receiver), symRespondTo)
	switch {
	case m.is(IntrinsicRespondTo):
		return c.HasMethod(receiver, name, private)
	case !private || m.Code != nil && m.Code.ArityOf(true) == 1:
		return c.Truthy(c.Send(receiver, symRespondTo, name.Value()))
	}
	return c.Truthy(c.Send(receiver, symRespondTo, name.Value(), True))
}

// HasMethod is the built-in respond_to?, which consults respond_to_missing?.
func (c *Call) HasMethod(receiver Value, name *Symbol, private bool) bool {
	class := c.DispatchClass(receiver)
	if m := c.in.FindMethod(class, name); m != nil && (private || m.Visibility == Public) {
		return m.Native == nil || !m.Native.LeftOut
	}
	return !c.in.FindMethod(class, symRespondMissing).is(IntrinsicRespondTo) &&
		c.Truthy(c.Send(receiver, symRespondMissing, name.Value(), Bool(private)))
}

// IsBuiltin reports whether receiver answers name with a library's native, so
// that a fast path may stand in for calling it.
func (c *Call) IsBuiltin(receiver Value, name *Symbol) bool {
	m := c.in.FindMethod(c.DispatchClass(receiver), name)
	return m != nil && m.Kind == MethodNative && m.Owner.flags&flagShared != 0 && m.Original == name
}
