package rt

import (
	"math"
	"unsafe"

	"github.com/adjutant/adjutant/internal/gate"
)

// Kind says how a value is laid out.
type Kind uint8

// The kinds. Those before KindSymbol are immediates, and those from KindObject
// on start with an [Object].
const (
	KindNil Kind = iota
	KindFalse
	KindTrue
	KindInt
	KindFloat
	kindSignal // Missing and Unwinding, which no script sees
	_
	_
	KindSymbol
	KindBig
	KindString
	KindArray
	KindHash
	KindRange
	KindProc
	kindUnwind // an [Unwind] parked in a register while an ensure clause runs
	KindObject
	KindClass
	KindData
)

// Value is any Ruby value. The zero Value is nil.
//
// An immediate points into tags at label<<3|kind and keeps its payload in n. A
// reference points at a [Header] and keeps label<<8|kind in n. A labelled value
// thus fails every Plain test, so code that forgets labels fails closed.
//
// Comparing with == tests identity and labels together: it is never true for
// a labelled value and a constant. [Call.Identical] is Ruby's equal?.
type Value struct {
	p unsafe.Pointer
	n uint64
}

// tags is never read or written, so it costs address space and no memory.
var tags [gate.MaxLabels << 3]byte

func tag(k Kind) unsafe.Pointer { return unsafe.Pointer(&tags[k]) }

// The constant values.
var (
	Nil   Value
	False = Value{p: unsafe.Pointer(&tags[KindFalse])}
	True  = Value{p: unsafe.Pointer(&tags[KindTrue])}
	// Missing fills an optional parameter that was not given.
	Missing = Value{p: unsafe.Pointer(&tags[kindSignal])}
	// Unwinding is what a native returns, at once, when [Call.Iterate] or
	// [Call.Fail] tells it that the stack is being unwound.
	Unwinding = Value{p: unsafe.Pointer(&tags[kindSignal]), n: 1}
)

// Bool makes true or false.
func Bool(b bool) Value {
	if b {
		return Value{p: tag(KindTrue)}
	}
	return Value{p: tag(KindFalse)}
}

// Int makes an Integer.
func Int[T ~int | ~int64 | ~int32 | ~uint8 | ~uint16 | ~uint32](n T) Value {
	return Value{tag(KindInt), uint64(int64(n))}
}

// Float makes a Float.
func Float(f float64) Value { return Value{tag(KindFloat), math.Float64bits(f)} }

// PlainInt gives an unlabelled Integer that fits 64 bits, for fast paths.
func (v Value) PlainInt() (int64, bool) { return int64(v.n), v.p == tag(KindInt) }

// PlainFloat gives an unlabelled Float, for fast paths.
func (v Value) PlainFloat() (float64, bool) {
	return math.Float64frombits(v.n), v.p == tag(KindFloat)
}

// IsUnwinding reports whether v is [Unwinding].
func (v Value) IsUnwinding() bool { return v.p == tag(kindSignal) && v.n == 1 }

// IsMissing reports whether v is [Missing].
func (v Value) IsMissing() bool { return v.p == tag(kindSignal) && v.n == 0 }

// offset is below len(tags) exactly for an immediate other than plain nil.
func (v Value) offset() uintptr { return uintptr(v.p) - uintptr(unsafe.Pointer(&tags)) }

// RawIsRef reports whether v points at a [Header].
func (v Value) RawIsRef() bool { return v.offset() >= uintptr(len(tags)) && v.p != nil }

// RawIs reports whether v is an unlabelled reference of kind k.
func (v Value) RawIs(k Kind) bool { return v.n == uint64(k) && v.offset() >= uintptr(len(tags)) }

// RawKind is v's kind.
func (v Value) RawKind() Kind {
	if off := v.offset(); off < uintptr(len(tags)) {
		return Kind(off & 7)
	}
	return Kind(v.n)
}

// RawLabel is v's reference label.
func (v Value) RawLabel() gate.Label {
	if off := v.offset(); off < uintptr(len(tags)) {
		return gate.Label(off >> 3)
	}
	return gate.Label(v.n >> 8)
}

// RawKindAndLabel is RawKind and RawLabel together.
func (v Value) RawKindAndLabel() (Kind, gate.Label) {
	if off := v.offset(); off < uintptr(len(tags)) {
		return Kind(off & 7), gate.Label(off >> 3)
	}
	return Kind(v.n), gate.Label(v.n >> 8)
}

// RawIsPlain reports whether v is of kind k and exactly of class, with no label
// of its own.
func (v Value) RawIsPlain(k Kind, class *Class) bool {
	return v.RawIs(k) && (*Header)(v.p).class == class && (*Header)(v.p).label == 0
}

// RawDispatch is RawClassOf, and a number that is 0 only if v has no label of its own.
func (v Value) RawDispatch() (class *Class, labels uint64) {
	if off := v.offset(); off < uintptr(len(tags)) {
		return immediateClasses[off&7], uint64(off >> 3)
	}
	if h := (*Header)(v.p); h != nil {
		return h.class, v.n>>8 | uint64(h.label)
	}
	return NilClass, 0
}

// RawUnlabelled reports whether v has no label of its own.
func (v Value) RawUnlabelled() bool {
	if off := v.offset(); off < uintptr(len(tags)) {
		return off < 8
	}
	return v.p == nil || v.n>>8|uint64((*Header)(v.p).label) == 0
}

// RawOwnLabels is v's reference label, and its content label if it has content.
func (v Value) RawOwnLabels() (reference, content gate.Label) {
	if off := v.offset(); off < uintptr(len(tags)) {
		return gate.Label(off >> 3), 0
	}
	if v.p == nil {
		return 0, 0
	}
	return gate.Label(v.n >> 8), (*Header)(v.p).label
}

// RawIsObject reports whether v is an unlabelled reference to an [Object].
func (v Value) RawIsObject() bool {
	return v.n-uint64(KindObject) <= uint64(KindData-KindObject) && v.offset() >= uintptr(len(tags))
}

// RawIsUnique reports whether v is an unlabelled symbol, boolean or nil, which
// equals only itself.
func (v Value) RawIsUnique() bool {
	return v.RawIs(KindSymbol) || v.p == nil || v.offset() <= uintptr(KindTrue)
}

// RawRelabel is v with its reference label replaced.
func (v Value) RawRelabel(l gate.Label) Value {
	if v.RawIsRef() {
		return Value{v.p, uint64(l)<<8 | v.n&0xff}
	}
	i := uintptr(l)<<3 | uintptr(v.RawKind())
	if i == 0 {
		return Value{}
	}
	return Value{unsafe.Pointer(&tags[i]), v.n}
}

// RawTruthy reports whether v is neither nil nor false.
func (v Value) RawTruthy() bool { return v.RawKind() > KindFalse }

// RawInt is the payload of a KindInt.
func (v Value) RawInt() int64 { return int64(v.n) }

// RawFloat is the payload of a KindFloat.
func (v Value) RawFloat() float64 { return math.Float64frombits(v.n) }

// RawHeader is the header of a reference.
func (v Value) RawHeader() *Header { return (*Header)(v.p) }

// RawObject is the object of a KindObject, KindClass or KindData.
func (v Value) RawObject() *Object { return (*Object)(v.p) }

// RawSymbol is the payload of a KindSymbol.
func (v Value) RawSymbol() *Symbol { return (*Symbol)(v.p) }

// RawString is the payload of a KindString.
func (v Value) RawString() *String { return (*String)(v.p) }

// RawArray is the payload of a KindArray.
func (v Value) RawArray() *Array { return (*Array)(v.p) }

// RawHash is the payload of a KindHash.
func (v Value) RawHash() *Hash { return (*Hash)(v.p) }

// RawRange is the payload of a KindRange.
func (v Value) RawRange() *Range { return (*Range)(v.p) }

// RawProc is the payload of a KindProc.
func (v Value) RawProc() *Proc { return (*Proc)(v.p) }

// RawClass is the payload of a KindClass.
func (v Value) RawClass() *Class { return (*Class)(v.p) }

func (v Value) data() *Data { return (*Data)(v.p) }
func (v Value) big() *Big   { return (*Big)(v.p) }

// Tag is the pointer half of an immediate: its kind and label. The dispatch
// loop compares against tags that it holds, so that it can switch a fast path
// off by holding another.
type Tag struct{ p unsafe.Pointer }

// TagOf is the tag of unlabelled immediates of kind k.
func TagOf(k Kind) Tag { return Tag{tag(k)} }

// NoTag is a tag that no value has.
func NoTag() Tag { return Tag{tag(kindSignal + 1)} }

// Label is the label of immediates with the tag t.
func (t Tag) Label() gate.Label { return gate.Label(Value{p: t.p}.offset() >> 3) }

// IsPlain reports whether immediates with the tag t are unlabelled.
func (t Tag) IsPlain() bool { return uintptr(t.p) < uintptr(unsafe.Pointer(&tags[8])) }

// Bool is true or false with the label of immediates with the tag t.
func (t Tag) Bool(b bool) Value {
	return Value{p: unsafe.Add(Bool(b).p, Value{p: t.p}.offset()&^7)}
}

// RawTag is v's tag.
func (v Value) RawTag() Tag { return Tag{v.p} }

// RawSet stores x. The pointer half is written only when it changes, because
// write barriers are dear while the collector runs.
func (v *Value) RawSet(x Value) {
	if v.p != x.p {
		v.p = x.p
	}
	v.n = x.n
}

// RawSetInt stores the integer n under the tag t.
func (v *Value) RawSetInt(t Tag, n int64) {
	if v.p != t.p {
		v.p = t.p
	}
	v.n = uint64(n)
}

// RawSetFloat stores the float f under the tag t.
func (v *Value) RawSetFloat(t Tag, f float64) {
	if v.p != t.p {
		v.p = t.p
	}
	v.n = math.Float64bits(f)
}

// valueSize is what one Value costs the memory meter.
const valueSize = int(unsafe.Sizeof(Value{}))

// Header starts every heap object.
type Header struct {
	class *Class
	label gate.Label // the content label, shared by all aliases
	flags uint8
	mark  uint8 // the last memory walk that saw the object
	kind  Kind
	aux   uint8 // a string's encoding
}

const (
	flagFrozen = 1 << iota
	flagShared // belongs to every interpreter, and is never written
	flagSlots  // starts with an Object
	flagKind1  // these bits mean something different for each kind
	flagKind2
	flagKind3
	flagNumbered // is being saved, and holds its number in place of its label
)

// Value is an unlabelled reference to the object.
func (h *Header) Value() Value { return Value{unsafe.Pointer(h), uint64(h.kind)} }

// RawClassOf is the object's class, or its singleton class if it has one.
func (h *Header) RawClassOf() *Class { return h.class }

// RawContent is the object's content label.
func (h *Header) RawContent() gate.Label { return h.label }

// RawWritable reports whether the object is neither frozen nor shared.
func (h *Header) RawWritable() bool { return h.flags&(flagFrozen|flagShared) == 0 }

// RawClassOf is the class in which v's methods are looked up.
func (v Value) RawClassOf() *Class {
	if off := v.offset(); off < uintptr(len(tags)) {
		return immediateClasses[off&7]
	}
	if v.p == nil {
		return NilClass
	}
	return v.RawHeader().class
}

// RawTypeLabel is what v's class may depend on. Of the fresh objects that a
// native may return only a String is taken to be no news, so for the others
// the content label counts.
func (v Value) RawTypeLabel() (reference, content gate.Label) {
	if off := v.offset(); off < uintptr(len(tags)) {
		return gate.Label(off >> 3), 0
	}
	if v.p == nil || Kind(v.n) == KindString {
		return gate.Label(v.n >> 8), 0
	}
	return gate.Label(v.n >> 8), v.RawHeader().label
}
