package rt

import (
	"reflect"
	"unsafe"

	"github.com/adjutant/adjutant/internal/gate"
)

// Tracer walks the heap, without recursion, to measure it or to gather labels.
type Tracer struct {
	in    *Interp
	bytes int
	work  []*Header
	seen  map[unsafe.Pointer]bool
	// texts is how much has been counted of the long strings that start at each place.
	texts map[*byte]uint32
	// literals holds some short strings that were met lately.
	literals *[256]*byte
}

// Traceable is a payload that says what it holds, sparing the tracer reflection.
type Traceable interface{ Trace(t *Tracer) }

// Bytes counts memory.
func (t *Tracer) Bytes(n int) { t.bytes += n }

// Value counts v and all that it holds.
func (t *Tracer) Value(v Value) {
	if v.RawIsRef() {
		t.object(v.RawHeader())
	}
}

// Values counts each of values, but not the slice.
func (t *Tracer) Values(values []Value) {
	for _, v := range values {
		t.Value(v)
	}
}

// first reports whether the walk meets p for the first time.
func (t *Tracer) first(p unsafe.Pointer) bool {
	if t.seen[p] {
		return false
	}
	t.seen[p] = true
	return true
}

func (t *Tracer) marks(mark *uint8) bool {
	fresh := *mark != t.in.mark
	*mark = t.in.mark
	return fresh
}

func (t *Tracer) object(h *Header) {
	switch {
	case h.flags&flagShared != 0:
		if h.kind == KindSymbol && h.flags&flagBuiltinSymbol == 0 && t.first(unsafe.Pointer(h)) {
			t.bytes += symbolCost + len(h.Value().RawSymbol().name)
		}
	case !t.marks(&h.mark):
	case h.kind == KindString:
		t.text(h.Value().RawString())
		t.object(&h.class.Header)
	default:
		t.work = append(t.work, h)
	}
}

// sharedText is the length from which the copies of a string are all worth
// finding, so that the bytes they share count once.
const sharedText = 256

func (t *Tracer) text(s *String) {
	size := max(s.size, s.room)
	switch {
	case s.flags&flagPrivate != 0:
	case size < sharedText && s.room == 0:
		if t.literals == nil {
			t.literals = new([256]*byte)
		}
		seen := &t.literals[uint8(Mix(uint64(uintptr(unsafe.Pointer(s.ptr))), 0))]
		if *seen == s.ptr {
			size = 0
		}
		*seen = s.ptr
	case size >= sharedText:
		if t.texts == nil {
			t.texts = map[*byte]uint32{}
		}
		counted := t.texts[s.ptr]
		t.texts[s.ptr] = max(size, counted)
		size -= min(size, counted)
	}
	t.bytes += stringSize + int(size)
}

func (t *Tracer) drain() {
	for len(t.work) > 0 {
		if t.in.run.interrupted.Load() {
			t.in.refuel()
		}
		h := t.work[len(t.work)-1]
		t.work = t.work[:len(t.work)-1]
		t.contents(h)
	}
}

func (t *Tracer) contents(h *Header) {
	v := h.Value()
	t.object(&h.class.Header)
	if h.flags&flagSlots != 0 {
		o := v.RawObject()
		t.bytes += objectSize + cap(o.slots)*valueSize
		t.Values(o.slots)
	}
	switch h.kind {
	case KindBig:
		t.bytes += bigSize(v.big().n)
	case KindArray:
		a := v.RawArray()
		t.bytes += arraySize + (a.front+cap(a.elems))*valueSize
		t.Values(a.elems)
	case KindHash:
		t.hash(v.RawHash())
	case KindRange:
		t.bytes += rangeSize
		t.Value(v.RawRange().Begin)
		t.Value(v.RawRange().End)
	case KindProc:
		t.bytes += procSize
		t.proc(v.RawProc())
	case kindUnwind:
		t.Value(v.RawParked().Value)
	case KindClass:
		t.class(v.RawClass())
	case KindData:
		t.payload(reflect.ValueOf(v.data().payload), 0)
	}
}

func (t *Tracer) hash(h *Hash) {
	t.bytes += hashSize + cap(h.entries)*entrySize + h.index.bytes()
	for _, e := range h.entries {
		t.Value(e.Key)
		t.Value(e.Value)
	}
	if d := h.defaults; d != nil {
		t.Value(d.value)
		if d.proc != nil {
			t.object(&d.proc.Header)
		}
	}
}

func (t *Tracer) proc(p *Proc) {
	t.Value(p.Self)
	t.scoping(p.Definee)
	if n := p.Native; n != nil {
		t.bytes += procSize + len(n.Holds)*valueSize
		t.Values(n.Holds)
		if n.Symbol != nil {
			t.object(&n.Symbol.Header)
		}
		return
	}
	t.code(p.Code)
	for s := p.Scope; s != nil && s.escaped && t.marks(&s.mark); s = s.Outer {
		t.scope(s)
	}
}

func (t *Tracer) scope(s *Scope) {
	if s.Frame == nil && s.size > 0 {
		t.bytes += scopeSize + s.size*valueSize
		t.Values(s.Slice(0, s.size))
	}
	if s.Block != nil {
		t.object(&s.Block.Header)
	}
	t.scoping(s.definee)
}

func (t *Tracer) scoping(s *Scoping) {
	for ; s != nil; s = s.Outer {
		t.Value(s.Instance)
		for _, a := range s.Using {
			t.bytes += SizeOf(&a)
			t.object(&a.Module.Header)
		}
		if s.Class != nil {
			t.object(&s.Class.Header)
		}
	}
}

func (t *Tracer) code(code *Code) {
	if !t.marks(&code.mark) {
		return
	}
	t.bytes += code.bytes()
	t.Values(code.Constants)
	t.scoping(code.Scoping)
	if made := code.Func.Made(); made != nil {
		if t.marks(&made.Mark) {
			t.bytes += KeptBytesPerByte * len(code.Func.Source)
		}
		if code.outer != nil {
			t.code(code.outer)
		}
	}
}

// KeptBytesPerByte is about what the bytecode of a text takes, for each byte of it.
const KeptBytesPerByte = 16

func (t *Tracer) class(k *Class) {
	t.bytes += classSize/2 + len(k.name) + 8*cap(k.ancestors)
	t.Value(k.attached)
	if k.super != nil {
		t.object(&k.super.Header)
	}
	if k.attachedVariables != nil {
		t.Values(k.attachedVariables.slots)
	}
	t.table(&k.table)
}

func (t *Tracer) table(table *table) {
	t.bytes += methodSize * (len(table.methods) + len(table.constants) + len(table.classVars))
	for name, m := range table.methods {
		t.object(&name.Header)
		switch {
		case m == nil:
		case m.Code != nil:
			t.code(m.Code)
		case m.Proc != nil:
			t.proc(m.Proc)
		}
	}
	for name, constant := range table.constants {
		t.object(&name.Header)
		if constant != nil {
			t.Value(constant.value)
		}
	}
	for name, v := range table.classVars {
		t.object(&name.Header)
		t.Value(v)
	}
	for _, modules := range [][]*Class{table.includes, table.prepends} {
		for _, module := range modules {
			t.object(&module.Header)
		}
	}
}

var valueType = reflect.TypeFor[Value]()

// maxPayloadDepth stops the walk at a payload's links into the host's world.
const maxPayloadDepth = 12

// payload finds the values and bytes in any Go value.
func (t *Tracer) payload(v reflect.Value, depth int) {
	if depth > maxPayloadDepth {
		return
	}
	switch v.Kind() {
	case reflect.String:
		t.bytes += v.Len()
	case reflect.Interface:
		t.payload(v.Elem(), depth+1)
	case reflect.Pointer:
		t.pointer(v, depth)
	case reflect.Struct:
		if v.Type() == valueType {
			t.Value(Value{v.Field(0).UnsafePointer(), v.Field(1).Uint()})
			return
		}
		for i := range v.NumField() {
			t.payload(v.Field(i), depth+1)
		}
	case reflect.Slice, reflect.Array:
		element := v.Type().Elem()
		if v.Kind() == reflect.Slice {
			t.bytes += v.Cap() * int(element.Size())
		}
		for i := 0; element.Kind() > reflect.Complex128 && i < v.Len(); i++ {
			t.payload(v.Index(i), depth+1)
		}
	case reflect.Map:
		t.bytes += 2 * v.Len() * int(v.Type().Key().Size()+v.Type().Elem().Size())
		for entry := v.MapRange(); entry.Next(); {
			t.payload(entry.Key(), depth+1)
			t.payload(entry.Value(), depth+1)
		}
	}
}

func (t *Tracer) pointer(v reflect.Value, depth int) {
	p, element := v.UnsafePointer(), v.Type().Elem()
	if p == nil {
		return
	}
	target := reflect.NewAt(element, p).Interface() // v itself may be a field that is not exported
	switch _, hasHeader := target.(interface{ RawContent() gate.Label }); {
	case hasHeader:
		t.object((*Header)(p))
	case depth > 0 && (foreign(element) || !t.first(p)):
	default:
		t.bytes += int(element.Size())
		if traceable, ok := target.(Traceable); ok {
			traceable.Trace(t)
		} else {
			t.payload(v.Elem(), depth+1)
		}
	}
}

// foreign reports whether a type may be shared with other goroutines, or leads
// back to the interpreter as a whole.
func foreign(t reflect.Type) bool {
	switch t {
	case reflect.TypeFor[Interp](), reflect.TypeFor[Call](), reflect.TypeFor[Frame](), reflect.TypeFor[Code](),
		reflect.TypeFor[Native](), reflect.TypeFor[Library]():
		return true
	}
	switch t.PkgPath() {
	case "time", "os", "context", "sync", "net/http":
		return true
	}
	return false
}

// measure counts the bytes that the interpreter keeps alive, and ends the
// coroutines that nothing can resume.
func (in *Interp) measure() int {
	t := in.newTracer()
	t.bytes = in.permanentBytes + in.Labels.Bytes() + in.run.reported + in.run.outputBytes()
	t.Values([]Value{in.Main(), in.LastError, in.outlets[0].redirected, in.outlets[1].redirected})
	t.scope(&in.Top)
	in.Top.mark = in.mark
	for _, o := range in.overlays {
		t.table(&o.table)
		t.Values(o.variables.slots)
	}
	for name, g := range in.globals {
		t.bytes += methodSize + len(name.name)
		t.Value(g.value)
	}
	for _, v := range in.state {
		t.Value(v)
	}
	t.Value(in.Result)
	for _, p := range in.run.atExit {
		t.bytes += 8
		t.object(&p.Header)
	}
	in.stack.frame, in.stack.call = in.Frame, in.Call
	for s := in.stack; s != nil; s = s.resumer {
		t.frames(s)
	}
	if in.run.threads != nil {
		in.run.threads.trace(t)
	}
	for s := range in.parked {
		t.frames(s)
	}
	t.drain()
	for s := range in.parked {
		t.temporaries(s)
	}
	for s := in.stack; s != nil; s = s.resumer {
		t.temporaries(s)
	}
	for co := range in.coroutines {
		if co.mark != in.mark && !co.running {
			co.Close()
		}
	}
	return t.bytes
}

func (t *Tracer) frames(s *stack) {
	for _, segment := range s.segments {
		t.bytes += len(segment) * valueSize
	}
	for f := s.frame; f.Code != nil; f = f.Caller {
		t.bytes += frameSize
		t.code(f.Code)
		t.Values(f.Slice(0, f.Code.Func.Registers))
		if p := f.Block; p != nil && p.flags&flagTransient == 0 {
			t.object(&p.Header)
		}
	}
}

// temporaries counts what running natives hold: their first containers, or the
// bytes they have lately paid for if that is more.
func (t *Tracer) temporaries(s *stack) {
	for c := s.call; c != nil; c = c.parent {
		before := t.bytes
		for _, h := range c.pins[:c.pinCount] {
			t.object(h)
		}
		t.drain()
		t.bytes = before + max(t.bytes-before, c.held) + callSize
	}
}
