package rt

// HasBlock reports whether the call was given a block.
func (c *Call) HasBlock() bool { return c.block != nil }

// Block is the call's block, to call or pass on before the native returns, or nil.
func (c *Call) Block() *Proc { return c.block }

// KeepBlock is the call's block as a Proc that may be stored or returned, or nil.
func (c *Call) KeepBlock() *Proc { return c.in.Keep(c.block) }

// BlockArity is the arity of the call's block, or 0 without one.
func (c *Call) BlockArity() int {
	if c.block == nil {
		return 0
	}
	return c.block.Arity()
}

// Yield calls the block with one value.
func (c *Call) Yield(v Value) Value { return c.check(c.Iterate(v)) }

// YieldAll calls the block with any number of values.
func (c *Call) YieldAll(args ...Value) Value { return c.check(c.IterateAll(args...)) }

// Iterate is Yield for the iterators that scripts often break out of. Rather
// than panic, it answers [Unwinding], which the native must return at once.
func (c *Call) Iterate(v Value) Value { return c.iterate(v, FrameEntry) }

func (c *Call) iterate(v Value, flags FrameFlags) Value {
	if p := c.block; p != nil && p.Native == nil {
		c.held = 0
		if c.total != 0 {
			if c.hasMutated || c.total != c.in.Covered {
				c.decideScript()
			}
			v = c.in.label(v, c.total)
		}
		return c.in.Engine.Yield(p, v, flags)
	} else if p != nil && c.total == 0 {
		if p.Native.owner != nil && c.in.Call == c {
			return c.yieldToOwner(p.Native, v)
		} else if p.Native.Symbol != nil && v.RawUnlabelled() {
			return c.sendSymbol(p.Native, v)
		}
	}
	return c.IterateAll(v)
}

// sendSymbol yields an unlabelled value to the proc of a symbol, for a call that has
// read no label.
func (c *Call) sendSymbol(p *NativeProc, v Value) Value {
	in := c.in
	m := in.FindMethod(v.RawClassOf(), p.Symbol)
	if c.held = 0; m == nil || m.Visibility != Public {
		return c.IterateAll(v)
	}
	c.Step(1)
	switch {
	case m.Kind == MethodScript:
		return in.Engine.RunMethod(m, in.push(v, nil), 0, false, nil)
	case m.Kind == MethodReader && v.RawIsObject():
		if in.symbolReader.Name = m.Ivar; v.RawObject().RawHas(&in.symbolReader) {
			return *v.RawObject().RawSlot(&in.symbolReader)
		}
		return in.RawIvar(v, &in.symbolReader)
	case m.takesQuickly(0):
		if result := m.Native.Quick(in, v, nil); !result.IsMissing() {
			return result
		}
	}
	if m.Kind == MethodNative {
		return in.CallNative(m, v, nil, false, nil, in.Call.top, 0)
	}
	return c.IterateAll(v)
}

// IterateAll is Iterate with any number of values.
func (c *Call) IterateAll(args ...Value) Value {
	if c.block == nil {
		c.Raise(LocalJumpError, "no block given (yield)")
	}
	return c.callProc(c.block, args, false, nil)
}

// YieldPair calls the block with the array [a, b], as Hash#each does, without
// making the array when the block would only take it apart. It answers as
// Iterate does.
func (c *Call) YieldPair(a, b Value) Value {
	if p := c.block; p != nil && p.Code != nil && !p.Lambda && p.Code.Func.Params.Required > 1 {
		return c.IterateAll(a, b)
	}
	return c.Iterate(c.ArrayOf(a, b))
}

// Must turns the answer of Iterate or YieldPair into that of Yield.
func (c *Call) Must(result Value) Value { return c.check(result) }

// CallProc calls p.
func (c *Call) CallProc(p *Proc, args ...Value) Value {
	return c.check(c.callProc(p, args, false, nil))
}

// CallProcWith is CallProc with keywords or a block.
func (c *Call) CallProcWith(p *Proc, call Invocation) Value {
	return c.check(c.callProc(p, call.Args, call.Keywords, call.Block))
}

// IterateProc is CallProcWith, but answers as Iterate does.
func (c *Call) IterateProc(p *Proc, call Invocation) Value {
	return c.callProc(p, call.Args, call.Keywords, call.Block)
}

func (c *Call) callProc(p *Proc, args []Value, keywords bool, block *Proc) Value {
	c.held = 0
	w := c.in.push(p.Self, args)
	if p.Native != nil {
		return c.callNativeProc(p, w, len(args), keywords, block)
	}
	c.enterScript(w.Slice(1, len(args)))
	return c.in.Engine.RunBlock(p, w, len(args), keywords, block)
}

func (c *Call) callNativeProc(p *Proc, w Window, argc int, keywords bool, block *Proc) Value {
	c.Step(1)
	c.flush()
	n, self, args := p.Native, *w.At(0), Args(w.Slice(1, argc))
	inner := c.in.PushCall(nil, block, w.Advance(1+argc))
	inner.total, inner.trailingHash = c.total, keywords
	switch {
	case n.Symbol != nil && argc == 0:
		inner.Raise(ArgumentError, "no receiver given")
	case n.Symbol != nil:
		return inner.Finish(args[0], inner.send(args[0], n.Symbol, args[1:], keywords && argc > 1, block, true))
	case n.owner != nil:
		n.owner.read(c.total)
		n.owner.held = 0
	}
	return inner.Finish(self, n.Fn(inner, self, args))
}

// Pack is how several values yielded at once become one element.
func (c *Call) Pack(args Args) Value {
	if len(args) > 1 {
		return c.ArrayOf(args...)
	}
	return args.At(0)
}

// Each gives visit the elements of anything that has each, until it answers false.
func (c *Call) Each(collection Value, visit func(v Value) bool) {
	if c.Kind(collection) == KindArray && collection.RawHeader().class == c.in.Fast.Array {
		a := c.Array(collection)
		for i := 0; i < a.Len() && visit(a.elems[i]); i++ {
			c.Step(1)
		}
		return
	}
	c.SendBlock(collection, symEach, Invocation{}, func(args Args) (Value, bool) { return Value{}, visit(c.Pack(args)) })
}
