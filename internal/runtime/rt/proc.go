package rt

import (
	"slices"
	"unsafe"
)

// Proc is a block, a proc or a lambda.
type Proc struct {
	Header
	// A script's block has Code, Scope and Self.
	Code  *Code
	Scope *Scope
	Self  Value
	// Definee is where def goes, under class_eval or instance_eval.
	Definee *Scoping
	// Native is set in place of Code.
	Native *NativeProc
	// Kept is the heap's copy of a frame's literal block, once there is one.
	Kept   *Proc
	Lambda bool
}

// NativeProc is a proc written in Go.
type NativeProc struct {
	// Fn is given Self as its receiver.
	Fn Func
	// Arity is what Proc#arity says.
	Arity int
	// Symbol is set instead of Fn for the proc of a symbol.
	Symbol *Symbol
	// Holds lists the values that Fn has captured, for the memory meter.
	Holds []Value
	held  HeldFunc // what Fn calls, in a proc that a snapshot can keep
	owner *Call    // the call whose temporary block this is
}

const (
	flagTransient = flagKind1 // lives in a frame, so it must not become a Value

	procSize = int(unsafe.Sizeof(Proc{}))
)

// Keep gives a version of p that may outlive the call it was given to.
func (in *Interp) Keep(p *Proc) *Proc {
	if p == nil || p.flags&flagTransient == 0 {
		return p
	}
	if p.Kept == nil {
		in.charge(procSize)
		in.escape(p.Scope)
		kept := *p
		kept.flags &^= flagTransient
		p.Kept = &kept
	}
	return p.Kept
}

// BlockValue is a block as a script sees it: a Proc, or nil.
func (in *Interp) BlockValue(p *Proc) Value {
	if p == nil {
		return Nil
	}
	return in.Keep(p).Value()
}

// RawNewLambda makes a lambda of code that closes over the frame f.
func (in *Interp) RawNewLambda(f *Frame, code *Code) *Proc {
	in.charge(procSize)
	scope := f.OpenScope()
	in.escape(scope)
	return &Proc{Header: Header{class: ProcClass, kind: KindProc}, Code: code, Scope: scope, Self: *f.At(0), Lambda: true}
}

// NewProc makes a proc that runs fn. That must use the Call it is given, never
// c, and holds must list every value it captures.
func (c *Call) NewProc(arity int, lambda bool, fn Func, holds ...Value) *Proc {
	c.in.charge(2*procSize + len(holds)*valueSize)
	native := &NativeProc{Fn: fn, Arity: arity, Holds: slices.Clone(holds)}
	return &Proc{Header: Header{class: ProcClass, kind: KindProc}, Native: native, Lambda: lambda}
}

// SymbolProc is name.to_proc.
func (c *Call) SymbolProc(name *Symbol) *Proc {
	in := c.in
	if p := in.symbolProcs[name]; p != nil {
		return p
	}
	p := c.NewProc(-2, true, nil)
	p.Native.Symbol = name
	if c.total != 0 { // when the cache is emptied can be seen, so a labelled name stays out
		return p
	}
	if in.symbolProcs == nil || len(in.symbolProcs) >= maxSymbolProcs {
		in.symbolProcs = map[*Symbol]*Proc{}
	}
	in.symbolProcs[name] = p
	return p
}

// maxSymbolProcs bounds a cache that the memory meter does not see.
const maxSymbolProcs = 256

// Rebind is p with another self, and with def going to definee unless that is nil.
func (c *Call) Rebind(p *Proc, self Value, definee *Scoping) *Proc {
	c.in.charge(procSize)
	bound := *c.in.Keep(p)
	bound.Self = self
	if definee != nil {
		bound.Definee = definee
	}
	return &bound
}

// AsLambda is p with a lambda's rules for arguments and return.
func (c *Call) AsLambda(p *Proc) *Proc {
	lambda := c.Rebind(p, p.Self, nil)
	lambda.Lambda = true
	return lambda
}

// Arity is what Proc#arity says.
func (p *Proc) Arity() int {
	if p.Native != nil {
		return p.Native.Arity
	}
	return p.Code.ArityOf(p.Lambda)
}

// ArityOf is the arity of the code as a method or lambda when strict, and
// otherwise as a block.
func (code *Code) ArityOf(strict bool) int {
	p := &code.Func.Params
	required, needsKeyword := p.Required+p.Post, false
	for _, k := range p.Keywords {
		needsKeyword = needsKeyword || k.Required
	}
	optional := p.Rest || p.Optional > 0 && strict
	switch {
	case optional && needsKeyword:
		return -required - 2
	case optional, strict && !needsKeyword && (len(p.Keywords) > 0 || p.KeywordRest):
		return -required - 1
	case needsKeyword:
		return required + 1
	}
	return required
}

// ToProc converts the value after & to a block, which is nil for nil.
func (c *Call) ToProc(v Value) *Proc {
	switch c.Kind(v) {
	case KindNil:
		return nil
	case KindProc:
		return v.RawProc()
	case KindSymbol:
		return c.SymbolProc(v.RawSymbol())
	}
	converted, ok := c.TrySend(v, symToProc)
	if !ok {
		c.raiseNoConversion(v, "Proc")
	}
	if c.Kind(converted) != KindProc {
		c.raiseBadConversion(v, "Proc", symToProc, converted)
	}
	return converted.RawProc()
}
