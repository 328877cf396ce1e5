package marshal

import (
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/bigmath"
	"github.com/adjutant/adjutant/modules/internal/core/object"
)

var (
	symMarshalLoad = rt.Intern("marshal_load")
	symLoad        = rt.Intern("_load")
	symRead        = rt.Intern("read")
)

// A reader is one call of Marshal.load. It sets no instance variable that a
// script could not set, so forged bytes can do no more than a script can.
type reader struct {
	c *call
	// The bytes come from stream, or from text if that is nil.
	stream value
	text   string
	// objects and symbols hold what links refer to, by number.
	objects, symbols *rt.Array
	visitor          value
	freeze           bool
}

// A prefix is what has been read ahead of an item and applies to it.
type prefix struct {
	hasFields  bool
	modules    []*rt.Class
	subclass   *rt.Class
	byIdentity bool
}

func load(c *call, _ value, args rt.Args) value {
	r := reader{c: c, objects: c.NewArray(0), symbols: c.NewArray(0), visitor: args.At(1), freeze: c.Flag("freeze", false)}
	if s, ok := c.AsString(args[0]); ok {
		r.text = s.Text()
	} else if c.RespondTo(args[0], rt.Intern("getbyte"), false) && c.RespondTo(args[0], symRead, false) {
		r.stream = args[0]
		c.TrySend(r.stream, rt.Intern("binmode"))
	} else {
		c.Raise(rt.TypeError, "instance of IO needed")
	}
	major, minor := r.byte(), r.byte()
	if major != majorVersion || minor > minorVersion {
		c.Raise(rt.TypeError, "incompatible marshal file format (can't be read)\n\tformat version %d.%d required; %d.%d given",
			majorVersion, minorVersion, major, minor)
	}
	return r.item()
}

func (r *reader) take(n int) (text string) {
	c := r.c
	if n > 0 && !c.IsNil(r.stream) {
		got := c.Send(r.stream, symRead, rt.Int(n))
		if c.IsNil(got) && n == 1 {
			c.Raise(rt.EOFError, "end of file reached")
		}
		if !c.IsNil(got) {
			r.text = c.Str(got)
		}
	}
	if n < 0 || n > len(r.text) {
		c.Raise(rt.ArgumentError, "marshal data too short")
	}
	c.Step(n / bytesInEachStep)
	text, r.text = r.text[:n], r.text[n:]
	return text
}

func (r *reader) byte() byte    { return r.take(1)[0] }
func (r *reader) bytes() string { return strings.Clone(r.take(r.long())) }

func (r *reader) long() int {
	first := int(int8(r.byte()))
	switch {
	case first > 4:
		return first - 5
	case first < -4:
		return first + 5
	}
	n, digits := min(max(first, -1), 0), r.take(max(first, -first))
	for i := len(digits) - 1; i >= 0; i-- {
		n = n<<8 | int(digits[i])
	}
	return n
}

func (r *reader) count() int {
	n := r.long()
	if n < 0 {
		r.c.Raise(rt.ArgumentError, "negative array size (or size too big)")
	}
	return n
}

// name reads an item that must be a symbol.
func (r *reader) name() *rt.Symbol {
	tag := r.byte()
	hasFields := tag == tagVariables
	if hasFields {
		tag = r.byte()
	}
	if tag != tagSymbol && tag != tagSymbolLink {
		r.c.Raise(rt.ArgumentError, "dump format error for symbol(0x%x)", tag)
	}
	return r.symbol(tag, hasFields)
}

func (r *reader) symbol(tag byte, hasFields bool) *rt.Symbol {
	c := r.c
	if tag == tagSymbolLink {
		n := r.long()
		if n < 0 || n >= r.symbols.Len() {
			c.Raise(rt.ArgumentError, "bad symbol")
		}
		return c.Symbol(r.symbols.At(n))
	}
	s := c.NewSymbol(r.bytes())
	r.symbols.Push(c, s.Value())
	if hasFields {
		r.fields() // a symbol's encoding follows from its bytes
	}
	return s
}

func (r *reader) fields() (list fields) {
	r.c.Enter()
	for range r.count() {
		r.c.Charge(rt.SizeOf[field](nil))
		f := field{name: r.name().String()}
		if f.name == "E" || f.name == "encoding" {
			f.value = r.unvisited(prefix{})
		} else {
			f.value = r.item()
		}
		list = append(list, f)
	}
	r.c.Leave()
	return list
}

// restore gives v the instance variables among list, and a string its encoding.
func (r *reader) restore(v value, list fields) {
	c := r.c
	for _, f := range list {
		switch {
		case f.isVariable():
			c.SetIvar(v, c.NewSymbol(f.name), f.value)
		case c.Kind(v) != rt.KindString:
		case f.name == "E" && c.Truthy(f.value):
			c.MutString(v).SetEncoding(rt.UTF8)
		case f.name == "E":
			c.MutString(v).SetEncoding(rt.USASCII)
		case f.name == "encoding":
			send(c, v, "force_encoding", f.value)
		}
	}
}

// findClass returns the class or module that a path names, or nil.
func findClass(c *call, path string) *rt.Class {
	k := rt.ObjectClass
	for name := range strings.SplitSeq(path, "::") {
		c.Step(1)
		constant, owner := c.Interp().FindConstant(k, c.NewSymbol(name), false)
		if constant == nil {
			return nil
		}
		v := c.ConstantValue(owner, constant)
		if c.Kind(v) != rt.KindClass {
			return nil
		}
		k = c.Class(v)
	}
	return k
}

// find is findClass for a path that must name what tag says.
func (r *reader) find(path string, tag byte) *rt.Class {
	k := findClass(r.c, path)
	switch {
	case k == nil:
		r.c.Raise(rt.ArgumentError, "undefined class/module %s", path)
	case tag == tagClass && k.IsModule():
		r.c.Raise(rt.ArgumentError, "%s does not refer to class", path)
	case tag == tagModule && !k.IsModule():
		r.c.Raise(rt.ArgumentError, "%s does not refer to module", path)
	}
	return k
}

func (r *reader) class() *rt.Class { return r.find(r.name().String(), tagClass) }

// remember numbers an object, before what it holds is read.
func (r *reader) remember(v value) value {
	r.objects.Push(r.c, v)
	return v
}

// built numbers an object that can only be made after what it holds is read.
func (r *reader) built(build func() value) value {
	n := r.objects.Len()
	r.remember(rt.Nil)
	v := build()
	r.objects.Set(r.c, n, v)
	return v
}

func (r *reader) item() value {
	c, before := r.c, r.objects.Len()
	v := r.unvisited(prefix{})
	if r.freeze && r.objects.Len() > before && c.Kind(v) != rt.KindClass {
		c.Freeze(v)
	}
	if !c.IsNil(r.visitor) {
		return send(c, r.visitor, "call", v)
	}
	return v
}

// unvisited reads an item without showing it to the visitor.
func (r *reader) unvisited(p prefix) value {
	c := r.c
	for {
		c.Step(1)
		switch tag := r.byte(); tag {
		case tagVariables:
			p.hasFields = true
		case tagExtended:
			c.Charge(8)
			p.modules = append(p.modules, r.find(r.name().String(), tagModule))
		case tagSubclass:
			if k := r.class(); k == rt.HashClass {
				p.byIdentity = true
			} else {
				p.subclass = k
			}
		default:
			c.Enter()
			v := r.body(tag, &p)
			if p.hasFields {
				r.restore(v, r.fields())
			}
			for _, module := range slices.Backward(p.modules) {
				c.Include(c.SingletonClass(v), module)
			}
			c.Leave()
			return v
		}
	}
}

// ownFields reads the fields of an item that cannot be made without them.
func (r *reader) ownFields(p *prefix) fields {
	if !p.hasFields {
		return nil
	}
	p.hasFields = false
	return r.fields()
}

// classFor returns the class of a string, regexp, array or hash.
func (r *reader) classFor(p *prefix, base *rt.Class) *rt.Class {
	if p.subclass == nil {
		return base
	}
	if builtinAncestor(p.subclass) != base {
		r.c.Raise(rt.ArgumentError, "dump format error (user class)")
	}
	return p.subclass
}

func (r *reader) body(tag byte, p *prefix) value {
	c := r.c
	switch tag {
	case tagNil:
		return rt.Nil
	case tagTrue, tagFalse:
		return rt.Bool(tag == tagTrue)
	case tagFixnum:
		return rt.Int(r.long())
	case tagBignum:
		return r.remember(r.bignum())
	case tagFloat:
		text, _, _ := strings.Cut(r.bytes(), "\x00")
		f, err := strconv.ParseFloat(text, 64)
		if errors.Is(err, strconv.ErrSyntax) {
			c.Raise(rt.ArgumentError, "dump format error (float)")
		}
		return r.remember(rt.Float(f))
	case tagSymbol, tagSymbolLink:
		hasFields := p.hasFields
		p.hasFields = false
		return r.symbol(tag, hasFields).Value()
	case tagLink:
		n := r.long()
		if n < 0 || n >= r.objects.Len() {
			c.Raise(rt.ArgumentError, "dump format error (unlinked)")
		}
		return r.objects.At(n)
	case tagString:
		return r.remember(c.Adopt(c.NewStringAs(r.bytes(), rt.Binary), r.classFor(p, rt.StringClass)))
	case tagRegexp:
		return r.built(func() value { return r.regexp(p) })
	case tagArray:
		a := r.remember(c.Adopt(c.ArrayOf(), r.classFor(p, rt.ArrayClass)))
		for range r.count() {
			v := r.item()
			c.MutArray(a).Push(c, v)
		}
		return a
	case tagHash, tagHashDefault:
		return r.hash(tag, p)
	case tagClass, tagModule, tagAnyModule:
		return r.remember(r.find(r.bytes(), tag).Value())
	case tagStruct:
		return r.record(r.class(), p)
	case tagObject:
		return r.object(r.class())
	case tagUserObject:
		return r.userObject(r.class())
	case tagUserBytes:
		return r.remember(r.userBytes(r.class(), p))
	}
	return c.Raise(rt.ArgumentError, "dump format error(0x%x)", tag)
}

func (r *reader) bignum() value {
	sign := r.byte()
	digits := []byte(r.take(2 * r.count()))
	bigmath.Reserve(r.c, 8*len(digits))
	slices.Reverse(digits)
	n := new(big.Int).SetBytes(digits)
	if sign == '-' {
		n.Neg(n)
	}
	return r.c.NewInteger(n)
}

func (r *reader) regexp(p *prefix) value {
	c := r.c
	source, options := c.NewStringAs(r.bytes(), rt.Binary), rt.Int(r.byte())
	list := r.ownFields(p)
	r.restore(source, list)
	v := c.New(r.classFor(p, r.find("Regexp", tagClass)), source, options)
	r.restore(v, list)
	return v
}

func (r *reader) hash(tag byte, p *prefix) value {
	c := r.c
	h := r.remember(c.Adopt(c.NewHash(0).Value(), r.classFor(p, rt.HashClass)))
	if p.byIdentity {
		c.MutHash(h).CompareByIdentity(c)
	}
	for range r.count() {
		key := r.item()
		v := r.item()
		c.MutHash(h).Set(c, key, v)
	}
	if tag == tagHashDefault {
		fallback := r.item()
		c.MutHash(h).SetDefault(fallback, nil)
	}
	return h
}

func (r *reader) record(class *rt.Class, p *prefix) value {
	c := r.c
	record, ok := object.RecordOf(c, class)
	if !ok {
		c.Raise(rt.TypeError, "class %s not a struct", class)
	}
	v := r.remember(c.Allocate(class))
	if r.long() != len(record.Members()) {
		c.Raise(rt.TypeError, "struct %s not compatible (struct size differs)", class)
	}
	for i, member := range record.Members() {
		if name := r.name(); name != member {
			c.Raise(rt.TypeError, "struct %s not compatible (:%s for :%s)", class, name, member)
		}
		record.Set(c, v, i, r.item())
	}
	r.restore(v, r.ownFields(p))
	if record.IsData() {
		c.Freeze(v)
	}
	return v
}

func (r *reader) object(class *rt.Class) value {
	c, form := r.c, formOf(class)
	v := r.remember(c.Allocate(class))
	if form.fromFields == nil && c.Kind(v) != rt.KindObject {
		c.Raise(rt.ArgumentError, "dump format error")
	}
	list := r.fields()
	r.restore(v, slices.DeleteFunc(slices.Clone(list), func(f field) bool { return slices.Contains(form.names, f.name) }))
	if form.fromFields != nil {
		form.fromFields(c, v, list)
	}
	return v
}

func (r *reader) userObject(class *rt.Class) value {
	c := r.c
	if build := formOf(class).fromParts; build != nil {
		return r.built(func() value { return build(c, class, c.Array(r.item())) })
	}
	v := r.remember(c.Allocate(class))
	if !c.RespondTo(v, symMarshalLoad, true) {
		c.Raise(rt.TypeError, "instance of %s needs to have method 'marshal_load'", class)
	}
	c.Send(v, symMarshalLoad, r.item())
	return v
}

func (r *reader) userBytes(class *rt.Class, p *prefix) value {
	c := r.c
	text := c.NewStringAs(r.bytes(), rt.Binary)
	list := r.ownFields(p)
	if c.RespondTo(class.Value(), symLoad, true) {
		r.restore(text, list)
		return c.Send(class.Value(), symLoad, text)
	}
	build := formOf(class).fromBytes
	if build == nil {
		c.Raise(rt.TypeError, "class %s needs to have method '_load'", class)
	}
	v := build(c, class, c.Str(text), list)
	r.restore(v, list)
	return v
}
