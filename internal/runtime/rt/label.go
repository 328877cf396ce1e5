package rt

import (
	"slices"
	"unsafe"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/testkit/mutant"
)

// read adds l to the call's total.
func (c *Call) read(l gate.Label) {
	if l != 0 && l != c.total {
		c.AddLabel(l)
	}
}

// AddLabel says that what the call does from here on depends on l. If l is sealed, that opens it.
func (c *Call) AddLabel(l gate.Label) {
	if l == 0 {
		return
	}
	in := c.in
	if l != in.lastRead && in.Gate.Sealed(l) != 0 {
		c.open(l)
		if sealed := in.Gate.Sealed(l); sealed != 0 { // an enclosing call carries it
			c.total, l = in.Labels.Join(c.total, sealed), in.Labels.Without(l, sealed)
		}
	}
	c.total = in.Labels.Join(c.total, l)
	in.NoteRead(l)
}

// NoteRead says that the script has computed with something labelled l.
func (in *Interp) NoteRead(l gate.Label) {
	if l != in.lastRead {
		in.open(l)
		in.lastRead, in.everRead = l, in.Labels.Join(in.everRead, l)
	}
	if in.tracking == ifc.TrackStrict && mutant.Off != mutant.Strict {
		in.RaiseControl(l)
	}
}

// EverRead is the label of all that this interpreter has computed with, and so
// of the steps and memory that it has used.
func (in *Interp) EverRead() gate.Label { return in.everRead }

// Total is the label of all that the call has read.
func (c *Call) Total() gate.Label { return c.total }

// MayBeLabelled is false only if reading v, however deeply, would add nothing to
// the call's total. It is for choosing when to read v, never whether to.
func (c *Call) MayBeLabelled(v Value) bool {
	switch {
	case v.RawLabel() != 0:
		return true
	case v.RawKind() <= KindSymbol:
		return false
	case v.RawKind() <= KindString:
		return v.RawHeader().label != 0
	}
	return c.in.Labels.Bytes() > 0
}

// Decide raises the control label by the call's total. It is for a change to
// state that has no label of its own, such as which methods exist.
func (c *Call) Decide() {
	if c.total != 0 {
		c.in.RaiseControl(c.total)
	}
}

// RaiseControl says that l has decided what the script does next.
func (in *Interp) RaiseControl(l gate.Label) {
	if l == 0 || l == in.Covered {
		return
	}
	in.open(l)
	if in.tracking != ifc.TrackData && !in.Labels.Covers(in.Gate.Control(), l) {
		in.Gate.Raise(l, in.Site())
	}
	in.Covered = l
}

// Label is v with l joined to its reference label.
func (in *Interp) Label(v Value, l gate.Label) Value {
	if l == 0 {
		return v
	}
	return in.label(v, l)
}

func (in *Interp) label(v Value, l gate.Label) Value {
	switch off := v.offset(); {
	case off < 8:
		return Value{unsafe.Pointer(&tags[uintptr(l)<<3|off]), v.n}
	case off < uintptr(len(tags)) && off>>3 == uintptr(l):
		return v
	case off >= uintptr(len(tags)) && v.p != nil && (v.n>>8 == 0 || v.n>>8 == uint64(l)):
		return Value{v.p, uint64(l)<<8 | v.n&0xff}
	}
	return v.RawRelabel(in.Labels.Join(v.RawLabel(), l))
}

// LabelContent joins l into the content label of a new Array or Hash.
func (c *Call) LabelContent(v Value, l gate.Label) {
	h := v.RawHeader()
	h.label = c.in.Labels.Join(h.label, l)
}

// Drop takes l out of the call's total, because the gate has let the call be rid of it.
func (c *Call) Drop(l gate.Label) { c.total = c.in.Labels.Without(c.total, l) }

// Labelled is v with the call's total on it, for a value that leaves the call
// by some way other than its result, a block or a mutation.
func (c *Call) Labelled(v Value) Value { return c.in.Label(v, c.total) }

func (c *Call) labelResult(self, result Value) Value {
	c.flush()
	if result.RawKind() == kindSignal || mutant.Off == mutant.Result {
		return result
	}
	if result.RawIsRef() && (result.RawKind() != KindString || result.RawClassOf() == StringClass || mutant.Off == mutant.Class) {
		h := result.RawHeader()
		// Being the receiver, or being new, is no news; its content may be. Which of
		// the two it is goes with the content, and so does any class but String.
		if result.p == self.p && c.in.Labels.Covers(c.in.Labels.Join(result.RawLabel(), h.label), c.total) {
			return result
		}
		if uintptr(result.p) == c.newest || slices.Contains(c.pins[:c.pinCount], h) {
			h.label = c.in.Labels.Join(h.label, c.total)
			return result
		}
	}
	return c.Labelled(result)
}

// flush puts the total on what the call has mutated so far.
func (c *Call) flush() {
	if c.hasMutated && c.total != 0 && mutant.Off != mutant.Mutation {
		for _, h := range c.mutated {
			c.in.labelContent(h, c.total)
		}
	}
}

// labelContent also tells the natives that are in the middle of reading h.
func (in *Interp) labelContent(h *Header, l gate.Label) {
	joined := in.Labels.Join(h.label, l)
	if joined == h.label || h.flags&flagShared != 0 {
		return
	}
	h.label = joined
	if mutant.Off == mutant.Watch {
		return
	}
	in.Call.tellReaders(h, l)
	for s := in.stack.resumer; s != nil; s = s.resumer {
		s.call.tellReaders(h, l)
	}
	for s := range in.parked {
		s.call.tellReaders(h, l)
	}
	for co := range in.coroutines {
		if !co.running {
			co.stack.call.tellReaders(h, l)
		}
	}
}

// tellReaders adds l to c and the calls that it is inside, if they are reading h.
func (c *Call) tellReaders(h *Header, l gate.Label) {
	for ; c != nil; c = c.parent {
		if h.kind == KindString {
			// A native holds a snapshot while it yields, but may hold the string
			// itself while it converts its other arguments.
			if c.converting {
				c.read(l)
			}
		} else if n := int(c.watchCount); n > len(c.watched) || slices.Contains(c.watched[:n], uintptr(unsafe.Pointer(h))) {
			c.read(l)
		}
	}
}

// watch reads a container's content label, now and if it rises during the call.
func (c *Call) watch(h *Header) {
	c.read(h.label)
	n, address := int(c.watchCount), uintptr(unsafe.Pointer(h))
	switch {
	case n > len(c.watched), n > 0 && c.watched[n-1] == address:
		return
	case n < len(c.watched):
		c.watched[n] = address
	case slices.Contains(c.watched[:], address):
		return
	}
	c.watchCount++
}

// made notes a fresh object.
func (c *Call) made(h *Header, size int) {
	c.newest = uintptr(unsafe.Pointer(h))
	c.held += size
}

// pin notes a fresh container.
func (c *Call) pin(h *Header, size int) {
	c.made(h, size)
	if int(c.pinCount) < len(c.pins) {
		c.pins[c.pinCount] = h
		c.pinCount++
	}
}

// Measure runs body, and gives the label of what it read without adding that
// to the call's total.
func (c *Call) Measure(body func(c *Call)) (l gate.Label) {
	c.Fresh(func(inner *Call) Value {
		body(inner)
		l = inner.total
		return Value{}
	})
	return l
}

// Aside keeps what a native reads of its block's answers out of its total until
// End, so that they do not seem to decide the yields that follow. Those must not
// depend on them, and what is built from them must stay out of the script's reach.
type Aside struct{ label gate.Label }

// Needs reports whether the work on v must go through Run.
func (a *Aside) Needs(c *Call, v Value) bool { return a.label != 0 || c.MayBeLabelled(v) }

// Run runs body as if after all earlier ones, and keeps what it read.
func (a *Aside) Run(c *Call, body func(c *Call)) {
	a.label = c.Measure(func(c *Call) {
		c.AddLabel(a.label)
		body(c)
	})
}

// End adds all that was kept to the call's total.
func (a *Aside) End(c *Call) { c.AddLabel(a.label) }

// Retain has the memory meter count a as live for the rest of the call, in place
// of the fourth container that the call made. It is for one that is made late.
func (c *Call) Retain(a *Array) {
	if !slices.Contains(c.pins[:c.pinCount], &a.Header) {
		c.pinCount = min(c.pinCount, uint8(len(c.pins)-1))
		c.pin(&a.Header, 0)
	}
}

// Touch reads v's own labels, but nothing that v holds.
func (c *Call) Touch(v Value) {
	c.read(v.RawLabel())
	if v.RawIsRef() {
		c.read(v.RawHeader().label)
	}
}

// Mutate says that the call is about to change v, raising FrozenError if it
// may not.
func (c *Call) Mutate(v Value) {
	if l := v.RawLabel(); l != 0 && mutant.Off != mutant.Target { // it decides which object changes
		c.read(l)
		c.in.RaiseControl(l)
	}
	if !v.RawIsRef() || !v.RawHeader().RawWritable() {
		if c.in.isFrozen(v) {
			c.RaiseFrozen(v)
		}
		c.Decide() // a shared class has no content label
		return
	}
	h := v.RawHeader()
	if !c.hasMutated {
		c.hasMutated, c.mutated = true, c.mutated[:0]
	} else if slices.Contains(c.mutated[max(0, len(c.mutated)-4):], h) {
		return
	}
	c.mutated = append(c.mutated, h)
}

func (in *Interp) isFrozen(v Value) bool {
	if !v.RawIsRef() {
		return true
	}
	h := v.RawHeader()
	if h.kind != KindClass {
		return h.flags&flagFrozen != 0
	}
	k := v.RawClass()
	if k.singleton && k.attached.RawIsRef() && in.isFrozen(k.attached) {
		return true
	}
	if h.flags&flagShared == 0 {
		return h.flags&flagFrozen != 0
	}
	o := in.overlays[k]
	return o != nil && o.frozen
}

// IsFrozen is v.frozen?.
func (c *Call) IsFrozen(v Value) bool {
	c.Touch(v)
	return c.in.isFrozen(v)
}

// Freeze freezes v and returns it.
func (c *Call) Freeze(v Value) Value {
	if c.in.isFrozen(v) {
		return v
	}
	// Nothing can tell a new object from another, so freezing one decides nothing.
	h := v.RawHeader()
	if uintptr(v.p) != c.newest {
		c.Mutate(v)
		c.read(v.RawLabel())
	}
	if h.flags&flagShared != 0 {
		c.in.overlay(v.RawClass()).frozen = true
	} else {
		h.flags |= flagFrozen
	}
	return v
}
