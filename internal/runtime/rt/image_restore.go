package rt

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"weak"

	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/state/graph"
)

// Sources finds the code that an [Image] names.
type Sources struct {
	// Library returns what require means by a name, or nil.
	Library func(name string) *Library
	// Compile compiles a script that knew these top-level locals.
	Compile func(name, source string, inherited []string) (*bytecode.Func, error)
}

// restorer reads an [Image].
type restorer struct {
	*graph.Decoder
	Sources
	in    *Interp
	c     *Call
	texts []string
	// room is how many more elements the shells may promise, since each takes a byte.
	room int

	labels  []gate.Label
	symbols []*Symbol
	objects []*Header
	// unread lists the objects whose bodies are still to come.
	unread  []unreadBody
	shapes  []*Shape
	procs   map[*Proc]*savedScope
	scopes  map[*savedScope]restoredScope
	scripts map[[3]int]map[place]*bytecode.Func
}

type unreadBody struct {
	*Header
	length   int
	ownClass bool
}

type restoredScope struct {
	*Scope
	of *bytecode.Func
}

// Restore gives a new, repeatable interpreter the state in an image, reads the
// caller's data into extra, and returns the names of the top-level locals. It runs
// no script code. After an error the interpreter must not be used.
func (in *Interp) Restore(image *Image, sources Sources, extra any) (locals []string, err error) {
	r := newRestorer(in, image, sources)
	// The heap is charged as it is made, and measured against the next evaluation's limit.
	u := in.unmetered(func(c *Call) {
		r.c = c
		locals = r.all(extra)
	})
	if u != nil {
		r.Malformed("its parts do not fit together")
	}
	return locals, r.End()
}

func newRestorer(in *Interp, image *Image, sources Sources) *restorer {
	r := &restorer{
		Decoder: graph.NewDecoder(image.Data), Sources: sources, in: in, texts: image.Texts, room: len(image.Data),
		procs: map[*Proc]*savedScope{}, scopes: map[*savedScope]restoredScope{}, scripts: map[[3]int]map[place]*bytecode.Func{},
	}
	r.symbols = make([]*Symbol, len(r.Strings()))
	r.Types, r.Func, r.Special = &savedTypes, r.function, map[reflect.Type]func(reflect.Value) error{}
	for t, kind := range referenceTypes {
		r.Special[t] = func(to reflect.Value) error {
			if v := r.valueOf(kind); v.p != nil {
				to.Set(reflect.NewAt(t.Elem(), v.p))
			}
			return nil
		}
	}
	special(r.Special, func(v *Value) error {
		*v = r.value()
		return nil
	})
	special(r.Special, func(l *gate.Label) error {
		*l = r.label()
		return nil
	})
	special(r.Special, func(co **Coroutine) error {
		*co = &Coroutine{in: in}
		return nil
	})
	special(r.Special, func(g **Global) error {
		thing, _ := r.named()
		*g, _ = thing.(*Global)
		return nil
	})
	special(r.Special, r.native)
	special(r.Special, r.code)
	for _, t := range unsavedTypes {
		r.Special[t] = func(reflect.Value) error { return graph.ErrMalformed }
	}
	return r
}

func (r *restorer) all(extra any) (locals []string) {
	var labels gate.SavedLabels
	var roots savedRoots
	var identities savedIdentities
	var err error
	r.Read(&labels)
	r.labels, err = r.in.Labels.Restore(labels)
	r.Fail(err)
	for range r.Length() {
		if l := r.Library(r.String()); l != nil {
			r.load(l)
		}
	}
	for n := r.Length(); n > 0 && r.Err() == nil; n-- {
		r.objects = append(r.objects, r.shell())
	}
	r.Read(&roots)
	r.Read(extra)
	for _, object := range r.unread {
		if r.Err() == nil {
			r.body(object)
		}
	}
	r.Read(&identities)
	for _, step := range []func(){
		func() { r.roots(&roots) },
		r.checkClasses, r.checkCode,
		func() { r.closeProcs(roots.Locals) },
		func() { r.identities(&identities) },
		func() { r.noteDefinitions(roots.Overlays) },
	} {
		if r.Err() == nil {
			step()
		}
	}
	return roots.Locals
}

// load loads a library's natives. What its Ruby defined is in the image.
func (r *restorer) load(l *Library) {
	if slices.Contains(r.in.loaded, l) {
		return
	}
	l.Declare()
	for _, need := range l.Needs {
		r.load(need)
	}
	r.in.install(l)
}

func (r *restorer) label() gate.Label {
	if n := r.Below(len(r.labels)); r.Err() == nil {
		return r.labels[n]
	}
	return 0
}

func (r *restorer) symbol() *Symbol {
	n := r.Below(len(r.symbols))
	if r.Err() != nil {
		return symNew
	}
	if r.symbols[n] == nil {
		r.symbols[n] = r.c.NewSymbol(r.Strings()[n])
	}
	return r.symbols[n]
}

// object reads the number of a shell that has been read.
func (r *restorer) object() Value {
	if n := r.Below(len(r.objects)); r.Err() == nil {
		return r.objects[n].Value()
	}
	return Nil
}

func (r *restorer) class() *Class {
	if v := r.object(); v.RawKind() == KindClass {
		return v.RawClass()
	}
	r.Malformed("something else stands where a class should")
	return ObjectClass
}

func (r *restorer) value() (v Value) {
	mark, l := r.Byte(), gate.Label(0)
	if mark&markLabelled != 0 {
		l = r.label()
	}
	switch mark &^ markLabelled {
	case markNil:
	case markFalse:
		v = False
	case markTrue:
		v = True
	case markMissing:
		return Missing
	case markInt:
		v = Int(r.Int())
	case markFloat:
		if bits := r.Bytes(8); bits != nil {
			v = Float(math.Float64frombits(binary.LittleEndian.Uint64(bits)))
		}
	case markSymbol:
		v = r.symbol().Value()
	case markObject:
		v = r.object()
	default:
		r.Malformed("a value is of no known kind")
	}
	if l != 0 {
		v = v.RawRelabel(l)
	}
	return v
}

// valueOf reads a value that must be of a kind, and returns nil if it is not.
func (r *restorer) valueOf(kind Kind) Value {
	if v := r.value(); v.RawKind() == kind {
		return v
	}
	r.Malformed("a value is of the wrong kind")
	return Nil
}

// promised reads a count of things that come later, each of a byte or more.
func (r *restorer) promised() int {
	n := r.Below(r.room)
	r.room -= n
	return n
}

func (r *restorer) shell() *Header {
	shell := r.Byte()
	switch shell {
	case shellShared:
		return &r.sharedClass().Header
	case shellMeta:
		if meta := r.class().class; meta != nil {
			return &meta.Header
		}
	}
	bits, label := r.Byte(), gate.Label(0)
	if bits&bitLabelled != 0 {
		label = r.label()
	}
	h, length := r.allocate(shell)
	if h == nil || r.Err() != nil {
		r.Malformed("an object is of no known kind")
		return nil
	}
	h.label, h.flags = label, h.flags&^flagFrozen|flagIf(bits&bitFrozen != 0, flagFrozen)
	if h.kind == KindHash {
		h.flags |= flagIf(bits&bitByIdentity != 0, flagByIdentity) | flagIf(bits&bitOpenKeys != 0, flagOpenKeys)
	}
	if ownClass := bits&bitOwnClass != 0 || h.kind >= KindObject; hasBody(h.kind, ownClass) {
		r.unread = append(r.unread, unreadBody{h, length, ownClass})
	}
	return h
}

// allocate makes an empty object, and returns how many elements its body has.
func (r *restorer) allocate(shell byte) (h *Header, length int) {
	in := r.in
	switch shell {
	case shellMain:
		return &in.main.Header, 0
	case shellString:
		enc := Encoding(r.Below(math.MaxUint8))
		return r.c.NewStringBytes(r.Bytes(r.Count()), enc).RawHeader(), 0
	case shellLongText:
		return r.longText(), 0
	case shellBig:
		sign := r.Count() - 1
		n := new(big.Int).SetBytes(r.Bytes(r.Count()))
		if sign < 0 {
			n.Neg(n)
		}
		if !n.IsInt64() {
			return r.c.NewInteger(n).RawHeader(), 0
		}
	case shellArray:
		length = r.promised()
		return &in.RawNewArray(length).Header, length
	case shellHash:
		length = r.promised()
		return &r.c.NewHash(length).Header, length
	case shellRange:
		in.charge(rangeSize)
		return &(&Range{Header: Header{class: RangeClass, kind: KindRange}}).Header, 0
	case shellProc:
		in.charge(procSize + scopeSize)
		return &(&Proc{Header: Header{class: ProcClass, kind: KindProc}}).Header, 0
	case shellObject:
		in.charge(objectSize)
		return &(&Object{Header: Header{kind: KindObject, flags: flagSlots}}).Header, 0
	case shellData:
		in.charge(2 * objectSize)
		return &(&Data{Object: Object{Header: Header{kind: KindData, flags: flagSlots}}}).Header, 0
	case shellClass:
		in.charge(classSize)
		return &(&Class{Object: Object{Header: Header{kind: KindClass, flags: flagSlots}}}).Header, 0
	}
	return nil, 0
}

func (r *restorer) longText() *Header {
	enc, size, n := Encoding(r.Below(math.MaxUint8)), r.Count(), r.Below(len(r.texts))
	if r.Err() != nil || size > len(r.texts[n]) {
		return nil
	}
	s := r.in.RawNewString(r.texts[n][:size])
	s.SetEncoding(enc)
	return &s.Header
}

// sharedClass finds a library's class. For one that is gone, as a host's may be, it
// makes a class of that name without methods, so that its instances stay harmless.
func (r *restorer) sharedClass() *Class {
	library, name, super := r.Library(r.String()), r.String(), r.Below(len(r.objects)+1)
	if k, ok := r.in.thingNamed(library, "class "+name).(*Class); ok {
		return k
	}
	k := r.c.NewAnonymousModule(ModuleClass)
	if super > 0 {
		above := r.objects[super-1].Value()
		if above.RawKind() != KindClass || above.RawClass().class == nil {
			r.Malformed("something else stands where a class should")
			return k
		}
		k = newClass(above.RawClass(), above.RawClass().class)
	}
	k.name = name
	return k
}

func (r *restorer) body(object unreadBody) {
	v := object.Value()
	if object.ownClass {
		object.class = r.class()
	}
	if object.kind >= KindObject {
		r.slots(v.RawObject())
	}
	switch object.kind {
	case KindArray:
		a := v.RawArray()
		a.elems = a.elems[:object.length]
		for i := range a.elems {
			a.elems[i] = r.value()
		}
	case KindHash:
		r.hash(v.RawHash(), object.length)
	case KindRange:
		span := v.RawRange()
		span.Begin, span.End, span.Exclusive = r.value(), r.value(), r.value().RawTruthy()
	case KindProc:
		r.proc(v.RawProc())
	case KindClass:
		r.ownClass(v.RawClass())
	case KindData:
		r.payload(v.data())
	}
}

func (r *restorer) slots(o *Object) {
	n := r.Below(len(r.shapes) + 1)
	if n == len(r.shapes) {
		var shape *Shape
		for range r.Length() {
			shape = r.in.shapeAfter(shape, r.symbol())
		}
		r.shapes = append(r.shapes, shape)
	}
	if shape := r.shapes[n]; shape != nil {
		r.in.charge(len(shape.names) * valueSize)
		o.shape, o.slots = shape, make([]Value, len(shape.names))
		for i := range o.slots {
			o.slots[i] = r.value()
		}
	}
}

// hash files each key under the code that it had, so no script's hash method runs.
func (r *restorer) hash(h *Hash, length int) {
	var codes []uint32
	indexed := length > linearEntries
	h.entries, h.live = h.entries[:length], int32(length)
	for i := range h.entries {
		key := r.value().RawRelabel(0)
		h.entries[i], indexed = Entry{key, r.value()}, indexed || !h.isLinearKey(key)
		if key.RawKind() == kindSignal {
			r.Malformed("a hash has a gap")
		}
		if h.hashesByMethod(key) {
			if codes == nil {
				codes = make([]uint32, length)
			}
			if code := r.Bytes(4); code != nil {
				codes[i] = binary.LittleEndian.Uint32(code)
			}
		}
	}
	if r.Byte() == shellProc {
		h.SetDefault(Nil, r.valueOf(KindProc).RawProc())
	} else if v := r.value(); v != Nil {
		h.SetDefault(v, nil)
	}
	if !indexed {
		return
	}
	h.newIndex(r.c)
	for i, e := range h.entries {
		code := uint32(identityHash(e.Key))
		if h.hashesByMethod(e.Key) {
			code = codes[i]
		} else if e.Key.RawKind() == KindString && !h.ByIdentity() {
			code = uint32(HashText(e.Key.RawString().view()))
		}
		h.index.place(uint64(code)<<32 | uint64(i+1))
	}
}

func (r *restorer) proc(p *Proc) {
	var saved savedProc
	r.Read(&saved)
	p.Self, p.Definee, p.Lambda, p.Code = saved.Self, saved.Definee, saved.Lambda, saved.Code
	if p.Code != nil {
		r.procs[p] = saved.Scope
		return
	}
	p.Native = &NativeProc{Fn: saved.Fn, Arity: saved.Arity, Symbol: saved.Symbol, Holds: saved.Holds}
	if saved.Held != nil {
		p.Native.hold(saved.Held)
	} else if saved.Fn == nil {
		p.Native.Fn = lostFunc
	}
}

func (r *restorer) ownClass(k *Class) {
	var saved savedClass
	r.Read(&saved)
	k.name, k.super, k.module, k.singleton, k.attached = saved.Name, saved.Super, saved.Module, saved.Singleton, saved.Attached
	k.allocate, k.slotHint, k.identity, k.table = saved.Allocate, min(saved.SlotHint, maxSlotHint), saved.Identity, saved.Table
	if saved.Variables != nil {
		k.attachedVariables = &Object{Header: Header{class: BasicObjectClass, kind: KindObject}}
		r.variables(k.attachedVariables, *saved.Variables)
	}
}

func (r *restorer) variables(o *Object, saved savedVariables) {
	if len(saved.Names) != len(saved.Values) {
		r.Malformed("some variables have no value")
		return
	}
	o.shape, o.slots = nil, saved.Values
	for _, name := range saved.Names {
		o.shape = r.in.shapeAfter(o.shape, name)
	}
}

func (r *restorer) payload(d *Data) {
	name := r.String()
	t := savedTypes.Named(name)
	if t == nil {
		r.Malformed("this release has no kind of object %.40q", name)
		return
	}
	r.in.charge(int(t.Size()))
	d.payload = reflect.New(t).Interface()
	r.Read(d.payload)
}

// named reads a name, and returns what it stands for here and whether there was one.
func (r *restorer) named() (thing any, hadName bool) {
	library, name := r.String(), r.String()
	return r.in.thingNamed(r.Library(library), name), name != ""
}

func (r *restorer) function(to reflect.Value) error {
	thing, _ := r.named()
	if thing == nil && to.Type() == reflect.TypeFor[Func]() {
		thing = lostFunc
	}
	if thing == nil || !reflect.TypeOf(thing).ConvertibleTo(to.Type()) {
		return fmt.Errorf("%w: it names a %s that this release lacks", graph.ErrMalformed, to.Type())
	}
	to.Set(reflect.ValueOf(thing).Convert(to.Type()))
	return nil
}

func (r *restorer) native(to **Native) error {
	thing, hadName := r.named()
	if n, ok := thing.(*Native); ok {
		*to = n
		return nil
	}
	n := &Native{Name: "a method that is gone", Owner: KernelModule, Fn: lostFunc, Signature: Signature{Max: Many}}
	*to = n
	if hadName {
		return nil
	}
	var err error
	n.Name = r.String()
	_, n.Signature, err = ParseSignature("_(" + r.String() + ")")
	n.Owner = r.valueOf(KindClass).RawClass()
	return errors.Join(err, r.function(reflect.ValueOf(&n.Fn).Elem()))
}

func (r *restorer) code(to *savedFunc) error {
	texts := r.Strings()
	script := [3]int{r.Below(len(texts)), r.Below(len(texts)), r.Below(len(texts))}
	p := place{method: r.value().RawTruthy(), block: r.value().RawTruthy()}
	p.pos, p.repeat = bytecode.Pos{Line: int32(r.Count()), Column: int32(r.Count())}, r.Count()
	if r.Err() != nil {
		return nil
	}
	funcs := r.scripts[script]
	if funcs == nil {
		top, err := r.Compile(texts[script[0]], texts[script[1]], strings.Fields(texts[script[2]]))
		if err != nil {
			return fmt.Errorf("a script that it holds no longer compiles: %w", err)
		}
		funcs = map[place]*bytecode.Func{}
		for fn, at := range places(top) {
			funcs[at] = fn
		}
		r.scripts[script] = funcs
	}
	if funcs[p] == nil {
		p.repeat = 0
	}
	to.Func = funcs[p]
	return nil
}

func (r *restorer) roots(saved *savedRoots) {
	in := r.in
	top := make([]Value, 1+len(saved.Locals))
	top[0] = in.Main()
	copy(top[1:], saved.Top)
	in.Top = Scope{Registers: Registers{&top[0]}, size: len(top), escaped: true, definee: saved.Definee}
	if saved.Definee == nil {
		in.Top.definee = TopScoping()
	}
	in.lineNumber, in.outlets, in.everRead, in.Cramped = saved.LineNumber, saved.Outlets, saved.EverRead, saved.Cramped
	in.definitions = max(in.definitions, saved.Definitions)
	for name, g := range saved.Globals {
		symbol := r.c.NewSymbol(name)
		if in.global(symbol) != nil && g != nil {
			in.globals[symbol] = g
		}
	}
	in.state = map[reflect.Type]Value{}
	for _, v := range saved.State {
		if v.RawKind() != KindData {
			r.Malformed("a library's state is not an object")
			return
		}
		in.state[reflect.TypeOf(v.data().payload).Elem()] = v
	}
	for _, text := range r.texts {
		in.charge(len(text))
	}
	for _, o := range saved.Overlays {
		r.overlay(o)
	}
}

// overlay lays what scripts did to a library's class over what the libraries did.
func (r *restorer) overlay(saved savedOverlay) {
	in, k := r.in, saved.Class
	t := in.tableFor(k)
	t.methods, t.constants = layered(t.methods, saved.Table.methods), layered(t.constants, saved.Table.constants)
	t.classVars, t.prepends = saved.Table.classVars, saved.Table.prepends
	added := slices.DeleteFunc(t.includes, func(module *Class) bool { return slices.Contains(saved.Table.includes, module) })
	t.includes = append(saved.Table.includes, added...)
	if len(t.includes)+len(t.prepends) > 0 {
		in.reshaped = map[*Class][]*Class{}
	}
	r.variables(in.variables(k.Value(), true), saved.Variables)
	if k.IsShared() {
		in.overlay(k).frozen = saved.Frozen
	}
}

func layered[T any](under, over map[*Symbol]*T) map[*Symbol]*T {
	if under == nil {
		return over
	}
	maps.Copy(under, over)
	return under
}

// closeProcs gives each block the locals around it, laid out as its code now expects.
func (r *restorer) closeProcs(top []string) {
	for p, saved := range r.procs {
		p.Scope = r.scope(saved, p.Code, top)
		if p.Scope == nil {
			p.Code, p.Native = nil, &NativeProc{Fn: lostFunc, Arity: -1}
		}
	}
}

// scope returns the scope around a block, or nil if the two do not fit. Registers
// are read unchecked, so nothing less than the block's own parent will do.
func (r *restorer) scope(saved *savedScope, block *Code, top []string) *Scope {
	if saved == nil || block.outer == nil || block.Func.Kind != bytecode.Block || !block.isWrittenIn(block.outer) {
		return nil
	}
	fn := block.outer.Func
	if saved.Top {
		if fn.Kind != bytecode.Top || len(fn.Locals) > len(top) || !slices.Equal(fn.Locals, top[:len(fn.Locals)]) {
			return nil
		}
		return &r.in.Top
	}
	if known, ok := r.scopes[saved]; ok {
		if known.of != fn {
			return nil
		}
		return known.Scope
	}
	values := []Value{saved.Self}
	for _, name := range localNames(fn) {
		values = append(values, saved.Locals[name])
	}
	s := &Scope{Registers: Registers{&values[0]}, size: len(values), escaped: true, Block: saved.Block, definee: saved.Definee}
	if fn.Kind == bytecode.Block {
		s.Outer = r.scope(saved.Outer, block.outer, top)
		if s.Outer == nil {
			return nil
		}
	}
	r.scopes[saved] = restoredScope{s, fn}
	return s
}

func (r *restorer) identities(saved *savedIdentities) {
	in := r.in
	if len(saved.Objects) != len(saved.Numbers) || slices.ContainsFunc(saved.Classes, func(k *Class) bool { return k == nil || k.super == nil }) {
		r.Malformed("some objects have no number")
		return
	}
	for i, v := range saved.Objects {
		if v.RawIsRef() {
			in.identities.known[weak.Make(v.RawHeader())] = saved.Numbers[i]
		}
	}
	for _, k := range saved.Classes {
		in.classes = append(in.classes, weak.Make(k))
	}
	in.identities.classes = saved.Classes
	in.permanentBytes += keptClassBytes * len(saved.Classes)
}

// noteDefinitions switches off the fast paths whose methods scripts have redefined.
func (r *restorer) noteDefinitions(overlays []savedOverlay) {
	in := r.in
	in.hierarchyEpoch++
	in.MethodEpoch++
	in.ConstantEpoch++
	note := func(k *Class, t *table) {
		for name := range t.methods {
			in.noteRedefinition(k, name)
		}
		for _, module := range t.prepends {
			for _, a := range in.Ancestors(module) {
				for _, m := range in.OwnMethods(a) {
					in.noteRedefinition(k, m.Name)
				}
			}
		}
	}
	for i := range overlays {
		note(overlays[i].Class, &overlays[i].Table)
	}
	for _, h := range r.objects {
		if k := h.Value().RawClass; h.kind == KindClass && !k().IsShared() {
			note(k(), &k().table)
		}
	}
}
