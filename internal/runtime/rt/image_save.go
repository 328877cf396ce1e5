package rt

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unsafe"
	"weak"

	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/state/graph"
)

// saver writes an [Image].
type saver struct {
	graph.Encoder
	in    *Interp
	image Image
	err   error

	// An object holds its own number while it is saved, since a map of them all would take
	// half the time. Only a shared class, which must not be written, is in shared.
	objects []numbered
	shared  map[*Header]int
	shells  []byte
	bodies  int // how many objects have been looked at for one

	labels       []gate.Label
	labelNumbers map[gate.Label]int
	symbols      map[*Symbol]int
	texts        map[*byte]int
	shapes       map[*Shape]int
	scopes       map[*Scope]*savedScope
	scripts      map[*bytecode.Script]savedScript
}

// numbered is an object that has a shell, and the label that its number stands in for.
type numbered struct {
	*Header
	ownLabel gate.Label
}

type savedScript struct {
	// strings holds the numbers of its name, its text and the locals that it inherited.
	strings [3]int
	places  map[*bytecode.Func]place
}

// Save returns an image of the interpreter, which must be between evaluations and
// have been made repeatable. Locals names the top-level locals. Extra points to
// the caller's own data, which may hold labels and is saved as a payload is.
func (in *Interp) Save(locals []string, extra any) (*Image, error) {
	s := newSaver(in)
	defer s.unnumber()
	s.write(s.roots(locals))
	s.write(extra)
	s.drain()
	s.write(s.identities())
	rest := s.Out

	s.Out = nil
	labels := in.Labels.Save(s.labels)
	s.write(&labels)
	s.Count(len(in.loaded))
	for _, l := range in.loaded {
		s.String(l.name())
	}
	s.Count(len(s.objects))
	head := s.Out

	s.Out = rest
	image := s.image
	image.Data = s.Finish(head, s.shells)
	return &image, s.err
}

func newSaver(in *Interp) *saver {
	s := &saver{
		in: in, shared: map[*Header]int{}, labelNumbers: map[gate.Label]int{}, symbols: map[*Symbol]int{}, texts: map[*byte]int{},
		shapes: map[*Shape]int{}, scopes: map[*Scope]*savedScope{}, scripts: map[*bytecode.Script]savedScript{},
	}
	s.Types, s.Func, s.Special = &savedTypes, s.function, map[reflect.Type]func(reflect.Value) error{}
	for t := range referenceTypes {
		s.Special[t] = func(v reflect.Value) error {
			s.value((*Header)(v.UnsafePointer()).Value())
			return nil
		}
	}
	special(s.Special, func(v *Value) error {
		s.value(*v)
		return nil
	})
	special(s.Special, func(l *gate.Label) error {
		s.Count(s.label(*l))
		return nil
	})
	special(s.Special, func(**Coroutine) error {
		s.image.Partial = true
		return nil
	})
	special(s.Special, func(g **Global) error {
		s.name(*g, nil)
		return nil
	})
	special(s.Special, func(n **Native) error { return s.native(*n) })
	special(s.Special, func(f *savedFunc) error { return s.code(f.Func) })
	for _, t := range unsavedTypes {
		s.Special[t] = func(reflect.Value) error { return ErrNotSaved }
	}
	return s
}

// write writes a record without which there is no image.
func (s *saver) write(p any) { s.err = cmp.Or(s.err, s.Write(p)) }

func (s *saver) roots(locals []string) *savedRoots {
	in := s.in
	r := &savedRoots{
		Main: in.Main(), Locals: locals, Top: in.Top.Locals(), Definee: in.Top.definee, Globals: map[string]*global{},
		LineNumber: in.lineNumber, Outlets: in.outlets, EverRead: in.everRead, Definitions: in.definitions, Cramped: in.Cramped,
		State: slices.Collect(maps.Values(in.state)),
	}
	for name, g := range in.globals {
		if !strings.HasPrefix(name.name, onceGlobal) {
			r.Globals[name.name] = g
		}
	}
	own := map[*Class]*savedOverlay{}
	for k, o := range in.overlays {
		own[k] = &savedOverlay{k, o.table, variablesOf(&o.variables), o.frozen}
		own[k].Table.methods, own[k].Table.constants = maps.Clone(o.methods), maps.Clone(o.constants)
	}
	s.omitExtensions(own)
	for _, o := range own {
		r.Overlays = append(r.Overlays, *o)
	}
	return r
}

// omitExtensions takes out what the loaded libraries put in the overlays, if it is
// unchanged. A later release then gives its own.
func (s *saver) omitExtensions(overlays map[*Class]*savedOverlay) {
	type entry struct {
		class *Class
		name  *Symbol
	}
	methods, constants := map[entry]*Method{}, map[entry]*Constant{}
	for _, l := range s.in.loaded {
		for _, x := range l.extensions {
			if x.Method != nil {
				methods[entry{x.Class, x.Method.Name}] = x.Method
			} else if x.Constant != nil {
				constants[entry{x.Class, x.Constant.Name}] = x.Constant
			}
		}
	}
	for e, given := range methods {
		t := overlays[e.class].Table
		if m := t.methods[e.name]; m != nil && m.Kind == given.Kind && m.Native == given.Native && m.Visibility == given.Visibility {
			delete(t.methods, e.name)
		}
	}
	for e, given := range constants {
		t := overlays[e.class].Table
		if k := t.constants[e.name]; k != nil && k.value == given.value && (k.make == nil) == (given.make == nil) && !k.Private && !k.Deprecated {
			delete(t.constants, e.name)
		}
	}
}

func variablesOf(o *Object) savedVariables {
	if o.shape == nil {
		return savedVariables{}
	}
	return savedVariables{o.shape.names, o.slots}
}

// identities lists the numbers of the objects that have been saved. A class that
// only Class#subclasses could find is kept if a script made its superclass, and is
// otherwise forgotten here too, as if it had been collected.
func (s *saver) identities() *savedIdentities {
	in, saved := s.in, new(savedIdentities)
	isSaved := func(h *Header) bool {
		_, isShared := s.shared[h]
		return isShared || h.flags&flagNumbered != 0
	}
	for {
		before := len(s.objects)
		for _, k := range in.identities.classes {
			if !k.super.IsShared() && isSaved(&k.super.Header) {
				s.number(&k.Header)
			}
		}
		if len(s.objects) == before {
			break
		}
		s.drain()
	}
	saved.Classes = slices.DeleteFunc(slices.Clone(in.identities.classes), func(k *Class) bool { return !isSaved(&k.Header) })
	in.permanentBytes -= keptClassBytes * (len(in.identities.classes) - len(saved.Classes))
	in.identities.classes = saved.Classes
	in.classes = slices.DeleteFunc(in.classes, func(p weak.Pointer[Class]) bool { return p.Value() == nil || !isSaved(&p.Value().Header) })

	for p, number := range in.identities.known {
		if h := p.Value(); h != nil && (h.flags&flagShared != 0 || isSaved(h)) {
			saved.Objects, saved.Numbers = append(saved.Objects, h.Value()), append(saved.Numbers, number)
		}
	}
	return saved
}

func (s *saver) label(l gate.Label) int {
	n, ok := s.labelNumbers[l]
	if !ok {
		n, s.labels = len(s.labels), append(s.labels, l)
		s.labelNumbers[l] = n
	}
	return n
}

func (s *saver) value(v Value) {
	kind, l := v.RawKindAndLabel()
	mark := func(m byte) {
		if l == 0 {
			s.Byte(m)
			return
		}
		s.Byte(m | markLabelled)
		s.Count(s.label(l))
	}
	switch kind {
	case KindNil, kindUnwind:
		mark(markNil)
	case KindFalse:
		mark(markFalse)
	case KindTrue:
		mark(markTrue)
	case kindSignal:
		mark(markMissing)
	case KindInt:
		mark(markInt)
		s.Out = binary.AppendVarint(s.Out, v.RawInt())
	case KindFloat:
		mark(markFloat)
		s.Out = binary.LittleEndian.AppendUint64(s.Out, v.n)
	case KindSymbol:
		mark(markSymbol)
		s.symbol(v.RawSymbol())
	default:
		mark(markObject)
		s.Count(s.number(v.RawHeader()))
	}
}

func (s *saver) symbol(name *Symbol) {
	n, ok := s.symbols[name]
	if !ok {
		n = s.Intern(name.name)
		s.symbols[name] = n
	}
	s.Count(n)
}

// number returns the number of an object's shell, which it writes the first time.
func (s *saver) number(h *Header) int {
	if h.flags&flagNumbered != 0 {
		return int(h.label)
	}
	if h.flags&flagShared == 0 {
		s.shell(h)
		s.objects = append(s.objects, numbered{h, h.label})
		h.flags, h.label = h.flags|flagNumbered, gate.Label(len(s.objects)-1)
		return int(h.label)
	}
	if _, known := s.shared[h]; !known {
		s.sharedShell(h.Value().RawClass())
		s.shared[h], s.objects = len(s.objects), append(s.objects, numbered{Header: h})
	}
	return s.shared[h]
}

// unnumber gives the objects their labels back.
func (s *saver) unnumber() {
	for _, object := range s.objects {
		if object.flags&flagNumbered != 0 {
			object.flags, object.label = object.flags&^flagNumbered, object.ownLabel
		}
	}
}

func (s *saver) toShell(numbers ...int) {
	for _, n := range numbers {
		s.shells = binary.AppendUvarint(s.shells, uint64(n))
	}
}

// sharedShell names a library's class. Its superclass is for a release that lacks it.
func (s *saver) sharedShell(k *Class) {
	if k.singleton && k.attached.RawKind() == KindClass {
		of := s.number(k.attached.RawHeader())
		s.shells = append(s.shells, shellMeta)
		s.toShell(of)
		return
	}
	super := 0
	if k.super != nil {
		super = 1 + s.number(&k.super.Header)
	}
	library := ""
	if k.library != nil {
		library = k.library.name()
	}
	s.shells = append(s.shells, shellShared)
	s.toShell(s.Intern(library), s.Intern(k.name), super)
}

func (s *saver) shell(h *Header) {
	start := func(shell byte) {
		bits := flagIf(h.flags&flagFrozen != 0, bitFrozen) | flagIf(h.label != 0, bitLabelled) | flagIf(h.class != usualClass(h.kind), bitOwnClass)
		if h.kind == KindHash {
			bits |= flagIf(h.flags&flagByIdentity != 0, bitByIdentity) | flagIf(h.flags&flagOpenKeys != 0, bitOpenKeys)
		}
		s.shells = append(s.shells, shell, bits)
		if h.label != 0 {
			s.toShell(s.label(h.label))
		}
	}
	switch v := h.Value(); {
	case h == &s.in.main.Header:
		start(shellMain)
	case h.kind == KindString && v.RawString().size >= sharedText:
		start(shellLongText)
		s.toShell(int(h.aux), v.RawString().Len(), s.text(v.RawString().Text()))
	case h.kind == KindString:
		start(shellString)
		s.toShell(int(h.aux), v.RawString().Len())
		s.shells = append(s.shells, v.RawString().view()...)
	case h.kind == KindBig:
		start(shellBig)
		magnitude := v.big().n.Bytes()
		s.toShell(1+v.big().n.Sign(), len(magnitude))
		s.shells = append(s.shells, magnitude...)
	case h.kind == KindArray:
		start(shellArray)
		s.toShell(v.RawArray().Len())
	case h.kind == KindHash:
		start(shellHash)
		s.toShell(v.RawHash().Len())
	default:
		start([...]byte{KindRange: shellRange, KindProc: shellProc, KindObject: shellObject, KindClass: shellClass, KindData: shellData}[h.kind])
	}
}

func flagIf(set bool, flag uint8) uint8 {
	if set {
		return flag
	}
	return 0
}

// text returns the number of a long text. Strings that start at one address are
// prefixes of the longest, so copies cost nothing here either.
func (s *saver) text(text string) int {
	n, ok := s.texts[unsafe.StringData(text)]
	if !ok {
		n, s.image.Texts = len(s.image.Texts), append(s.image.Texts, text)
		s.texts[unsafe.StringData(text)] = n
	} else if len(text) > len(s.image.Texts[n]) {
		s.image.Texts[n] = text
	}
	return n
}

// drain writes the bodies of the objects that have only a shell.
func (s *saver) drain() {
	for ; s.bodies < len(s.objects); s.bodies++ {
		if h := s.objects[s.bodies].Header; h.flags&flagShared == 0 {
			s.body(h)
		}
	}
}

func (s *saver) body(h *Header) {
	v := h.Value()
	if h.class != usualClass(h.kind) {
		s.Count(s.number(&h.class.Header))
	}
	if h.kind >= KindObject {
		s.slots(v.RawObject())
	}
	switch h.kind {
	case KindArray:
		for _, element := range v.RawArray().elems {
			s.value(element)
		}
	case KindHash:
		s.hash(v.RawHash())
	case KindRange:
		s.value(v.RawRange().Begin)
		s.value(v.RawRange().End)
		s.value(Bool(v.RawRange().Exclusive))
	case KindProc:
		s.write(s.proc(v.RawProc()))
	case KindClass:
		s.write(classRecord(v.RawClass()))
	case KindData:
		s.payload(v.data().payload)
	}
}

// slots writes the number of a shape, its names the first time, and then the values.
func (s *saver) slots(o *Object) {
	n, known := s.shapes[o.shape]
	if !known {
		n = len(s.shapes)
		s.shapes[o.shape] = n
	}
	s.Count(n)
	if !known {
		s.Count(len(o.slots))
		for _, name := range variablesOf(o).Names {
			s.symbol(name)
		}
	}
	for _, v := range o.slots {
		s.value(v)
	}
}

// hash writes the code of each key that only a script could hash again.
func (s *saver) hash(h *Hash) {
	var codes []uint32
	for i, e := range h.entries {
		if e.Key.IsMissing() {
			continue
		}
		s.value(e.Key)
		s.value(e.Value)
		if h.hashesByMethod(e.Key) {
			if codes == nil {
				codes = h.index.codes(len(h.entries))
			}
			s.Out = binary.LittleEndian.AppendUint32(s.Out, codes[i])
		}
	}
	value, proc := h.Default()
	if proc != nil {
		s.Byte(shellProc)
		value = proc.Value()
	} else {
		s.Byte(markNil)
	}
	s.value(value)
}

func (h *Hash) hashesByMethod(key Value) bool {
	return key.RawKind() > KindSymbol && key.RawKind() != KindString && !h.ByIdentity()
}

// codes returns the code under which each of n positions is filed.
func (x *hashIndex) codes(n int) []uint32 {
	codes := make([]uint32, n)
	for _, slot := range x.slots {
		if slot != 0 {
			codes[uint32(slot)-1] = uint32(slot >> 32)
		}
	}
	return codes
}

func classRecord(k *Class) *savedClass {
	saved := &savedClass{
		Name: k.name, Super: k.super, Module: k.module, Singleton: k.singleton, Attached: k.attached,
		Allocate: k.allocate, SlotHint: k.slotHint, Identity: k.identity, Table: k.table,
	}
	if k.attachedVariables != nil {
		saved.Variables = new(variablesOf(k.attachedVariables))
	}
	return saved
}

func (s *saver) proc(p *Proc) *savedProc {
	saved := &savedProc{Self: p.Self, Definee: p.Definee, Lambda: p.Lambda}
	n := p.Native
	if n == nil {
		saved.Code, saved.Scope = p.Code, s.scope(p.Scope, p.Code.outer)
		return saved
	}
	saved.Arity, saved.Symbol, saved.Holds = n.Arity, n.Symbol, n.Holds
	if n.held != nil && savedFuncs.names[funcIdentity(reflect.ValueOf(&n.held).Elem())] != "" {
		saved.Held = n.held
	} else {
		saved.Fn = n.Fn
	}
	return saved
}

// scope returns the record of a scope that holds the locals of code.
func (s *saver) scope(scope *Scope, code *Code) *savedScope {
	if scope == nil {
		return nil
	}
	saved := s.scopes[scope]
	if saved != nil {
		return saved
	}
	saved = &savedScope{Top: scope == &s.in.Top}
	s.scopes[scope] = saved
	if !saved.Top {
		saved.Self, saved.Block, saved.Definee, saved.Locals = *scope.At(0), scope.Block, scope.definee, map[string]Value{}
		for i, name := range localNames(code.Func) {
			saved.Locals[name] = *scope.From(1 + i).first
		}
		saved.Outer = s.scope(scope.Outer, code.outer)
	}
	return saved
}

// localNames returns a function's locals, with a mark on each name that is repeated, as _ may be.
func localNames(fn *bytecode.Func) []string {
	names, seen := slices.Clone(fn.Locals), map[string]bool{}
	for i := range names {
		if seen[names[i]] {
			names[i] = fmt.Sprint(names[i], " ", i)
		}
		seen[names[i]] = true
	}
	return names
}

// code writes a function as its script and its place there. A script's text is
// in the table of strings, and so is written once.
func (s *saver) code(fn *bytecode.Func) error {
	script := fn.Script
	if script == nil {
		return fmt.Errorf("the code at %s:%d has no source text", fn.File, fn.Pos.Line)
	}
	saved, known := s.scripts[script]
	if !known {
		saved = savedScript{[3]int{s.Intern(fn.File), s.Intern(fn.Source), s.Intern(strings.Join(script.Inherited, " "))}, places(script.Top)}
		s.scripts[script] = saved
	}
	for _, n := range saved.strings {
		s.Count(n)
	}
	p := saved.places[fn]
	s.value(Bool(p.method))
	s.value(Bool(p.block))
	s.Count(int(p.pos.Line))
	s.Count(int(p.pos.Column))
	s.Count(p.repeat)
	return nil
}

// name writes the name of something that belongs to the process, and reports whether it has one.
func (s *saver) name(identity any, likely *Library) bool {
	library, name := s.in.nameOf(identity, likely)
	s.String(library)
	s.String(name)
	return name != ""
}

func (s *saver) function(fn reflect.Value) error {
	switch {
	case s.name(funcIdentity(fn), nil):
	case fn.Type() == reflect.TypeFor[Func]():
		s.image.Partial = true
	default:
		return fmt.Errorf("a %s has no name to be saved under", fn.Type())
	}
	return nil
}

// native writes a library's native by name, and one that was made at run time in full.
func (s *saver) native(n *Native) error {
	if s.name(n, n.Owner.library) {
		return nil
	}
	s.String(n.Name)
	s.String(n.Parameters)
	s.value(n.Owner.Value())
	return s.function(reflect.ValueOf(&n.Fn).Elem())
}

func (s *saver) payload(payload any) {
	name, before := savedTypes.NameOf(reflect.TypeOf(payload).Elem()), len(s.Out)
	s.String(name)
	if name == "" || s.Write(payload) != nil {
		s.Out, s.image.Partial = s.Out[:before], true
		s.String("lost")
		s.write(&lost{name})
	}
}
