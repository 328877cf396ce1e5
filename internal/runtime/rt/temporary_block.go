package rt

import "github.com/adjutant/adjutant/internal/testkit/mutant"

// temporaryBlock is the proc that SendBlock passes, in one allocation.
type temporaryBlock struct {
	Proc
	native NativeProc
	stop   Unwind
	block  func(args Args) (Value, bool)
}

// SendBlock calls a method with a block written in Go, which may use c and
// lasts only until SendBlock returns. The block answers with its value or
// [Unwinding], and false to break. SendBlock reports false if it broke.
func (c *Call) SendBlock(receiver Value, name *Symbol, call Invocation, block func(args Args) (Value, bool)) (result Value, finished bool) {
	c.in.charge(2 * procSize)
	b := &temporaryBlock{native: NativeProc{Arity: c.BlockArity(), owner: c}, stop: Unwind{Kind: UnwindThrow}, block: block}
	b.Proc = Proc{Header: Header{class: ProcClass, kind: KindProc}, Native: &b.native}
	b.native.Fn = b.run
	if b.native.Arity == 0 {
		b.native.Arity = -1
	}
	defer func() { b.native.Fn, b.native.owner, b.block = expiredBlock, nil, nil }()
	u := c.Protect(func() {
		result = c.send(receiver, name, call.Args, call.Keywords, &b.Proc, call.Public)
		if result.IsUnwinding() && c.in.Pending != &b.stop {
			panic(c.in.Pending)
		}
	})
	if u != nil && u != &b.stop {
		panic(u)
	}
	if u != nil || result.IsUnwinding() {
		return Value{}, false
	}
	return result, true
}

func (b *temporaryBlock) run(inner *Call, _ Value, args Args) Value {
	c := b.native.owner
	v, more := b.block(args)
	if !more {
		if mutant.Off != mutant.Break {
			inner.read(c.total) // it decides how far the method gets
		}
		return inner.Abandon(&b.stop)
	}
	if v.IsUnwinding() {
		return v
	}
	return c.Labelled(v)
}

func expiredBlock(c *Call, _ Value, _ Args) Value {
	return c.Raise(LocalJumpError, "this block belonged to a built-in method that has already returned")
}

// yieldToOwner gives a value to a temporary block, for a running call that has read no
// label. The block works through its owner, so it needs no call of its own.
func (c *Call) yieldToOwner(p *NativeProc, v Value) Value {
	c.Step(1)
	c.held, p.owner.held, c.yielded[0] = 0, 0, v
	return p.Fn(c, Nil, c.yielded[:])
}
