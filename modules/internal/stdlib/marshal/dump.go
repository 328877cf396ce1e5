package marshal

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
	"github.com/adjutant/adjutant/modules/internal/core/object"
)

var (
	symMarshalDump = rt.Intern("marshal_dump")
	symDump        = rt.Intern("_dump")
	symWrite       = rt.Intern("write")
)

// A writer is one call of Marshal.dump.
type writer struct {
	c   *call
	out *rt.String
	// links holds the number of each object written so far, by identity.
	links   *rt.Hash
	objects int
	symbols map[string]int
	// encodings holds the string that names each encoding, which is written once.
	encodings map[rt.Encoding]value
	// depth is how much further objects may nest. A negative depth has no limit.
	depth int
}

func dump(c *call, _ value, args rt.Args) value {
	w := writer{c: c, out: c.NewBuffer(0), links: c.NewHash(0), symbols: map[string]int{}, encodings: map[rt.Encoding]value{}, depth: -1}
	w.out.SetEncoding(rt.Binary)
	w.links.CompareByIdentity(c)
	toStream := len(args) == 3 || len(args) == 2 && c.Kind(args[1]) != rt.KindInt
	if limit := args[len(args)-1]; len(args) == 3 && !c.IsNil(limit) || len(args) == 2 && !toStream {
		w.depth = c.Int(limit)
	}
	if toStream && !c.RespondTo(args[1], symWrite, false) {
		c.Raise(rt.TypeError, "instance of IO needed")
	}
	w.byte(majorVersion)
	w.byte(minorVersion)
	w.item(args[0])
	if !toStream {
		return w.out.Value()
	}
	c.TrySend(args[1], rt.Intern("binmode"))
	c.Send(args[1], symWrite, w.out.Value())
	return args[1]
}

func (w *writer) byte(b byte) { w.out.AppendByte(w.c, b) }

// long writes a number of at most 32 bits in as few bytes as it needs.
func (w *writer) long(n int) {
	switch {
	case n == 0:
		w.byte(0)
	case 0 < n && n < 123:
		w.byte(byte(n + 5))
	case -124 < n && n < 0:
		w.byte(byte(n - 5))
	default:
		var digits []byte
		for ; n != 0 && n != -1; n >>= 8 {
			digits = append(digits, byte(n))
		}
		w.byte(byte(len(digits) * (n | 1)))
		w.out.AppendBytes(w.c, digits)
	}
}

func (w *writer) bytes(text string) {
	w.c.Step(len(text) / bytesInEachStep)
	w.long(len(text))
	w.out.Append(w.c, text)
}

func (w *writer) symbol(name string) {
	if n, ok := w.symbols[name]; ok {
		w.byte(tagSymbolLink)
		w.long(n)
		return
	}
	w.c.Charge(len(name) + 32)
	w.symbols[name] = len(w.symbols)
	isText := !charset.IsASCII(name) && strings.ToValidUTF8(name, "") == name
	if isText {
		w.byte(tagVariables)
	}
	w.byte(tagSymbol)
	w.bytes(name)
	if isText {
		w.fields(w.encoding(rt.UTF8))
	}
}

func (w *writer) fields(list fields) {
	w.long(len(list))
	for _, f := range list {
		w.symbol(f.name)
		w.item(f.value)
	}
}

// encoding returns the field that states an encoding. Binary text has none.
func (w *writer) encoding(enc rt.Encoding) fields {
	switch enc {
	case rt.Binary:
		return nil
	case rt.UTF8, rt.USASCII:
		return fields{{"E", rt.Bool(enc == rt.UTF8)}}
	}
	if _, ok := w.encodings[enc]; !ok {
		w.encodings[enc] = w.c.NewStringAs(charset.Names[enc][0], rt.Binary)
	}
	return fields{{"encoding", w.encodings[enc]}}
}

// variables returns the instance variables of v that a script can see.
func (w *writer) variables(v value) (list fields) {
	for _, name := range w.c.IvarNames(v) {
		f := field{name: name.String()}
		if f.isVariable() {
			f.value, _ = w.c.Ivar(v, name)
			list = append(list, f)
		}
	}
	return list
}

func (w *writer) remember(v value) {
	w.links.Set(w.c, v, rt.Int(w.objects))
	w.objects++
}

func (w *writer) item(v value) {
	c := w.c
	c.Step(1)
	if w.depth == 0 {
		c.Raise(rt.ArgumentError, "exceed depth limit")
	}
	switch kind := c.Kind(v); {
	case c.IsNil(v):
		w.byte(tagNil)
	case !c.Truthy(v):
		w.byte(tagFalse)
	case c.Identical(v, rt.True):
		w.byte(tagTrue)
	case kind == rt.KindSymbol:
		w.symbol(c.Symbol(v).String())
	case kind == rt.KindInt && smallestFixnum <= c.Int(v) && c.Int(v) <= largestFixnum:
		w.byte(tagFixnum)
		w.long(c.Int(v))
	case c.IsInteger(v):
		w.objects++
		w.bignum(c.Big(v))
	default:
		if n, ok := w.links.Get(c, v); ok {
			w.byte(tagLink)
			w.long(c.Int(n))
			return
		}
		c.Enter()
		w.depth--
		w.object(v)
		w.depth++
		c.Leave()
	}
}

func (w *writer) bignum(n *big.Int) {
	w.c.Charge(n.BitLen() / 4)
	digits := n.FillBytes(make([]byte, (n.BitLen()+15)/16*2))
	slices.Reverse(digits)
	w.byte(tagBignum)
	w.byte("-++"[n.Sign()+1])
	w.long(len(digits) / 2)
	w.out.AppendBytes(w.c, digits)
}

// floatText is the shortest text that reads back as f. It has an exponent unless
// the point falls among the digits or just before them.
func floatText(f float64) string {
	switch {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	}
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, 64), "e")
	exponent, _ := strconv.Atoi(power)
	if digits := len(strings.NewReplacer("-", "", ".", "").Replace(mantissa)); exponent < -4 || exponent >= digits {
		return mantissa + "e" + strconv.Itoa(exponent)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

// path returns the name by which a class can be found again.
func (w *writer) path(k *rt.Class) string {
	kind, name := "class", k.Name()
	if k.IsModule() {
		kind = "module"
	}
	switch {
	case k.IsSingleton():
		w.c.Raise(rt.TypeError, "singleton class can't be dumped")
	case name == "" || name[0] == '#':
		w.c.Raise(rt.TypeError, "can't dump anonymous %s %s", kind, k)
	case findClass(w.c, name) != k:
		w.c.Raise(rt.TypeError, "%s can't be referred to", name)
	}
	return name
}

// extensions writes the modules that v has been extended with.
func (w *writer) extensions(v value) {
	c, singleton := w.c, w.c.DispatchClass(v)
	if !singleton.IsSingleton() {
		return
	}
	if len(c.Interp().OwnMethods(singleton)) > 0 || len(w.variables(singleton.Value())) > 0 {
		c.Raise(rt.TypeError, "singleton can't be dumped")
	}
	all := c.Interp().Ancestors(singleton)
	for _, k := range all[:len(all)-len(c.Interp().Ancestors(c.ClassOf(v)))] {
		if k != singleton {
			w.byte(tagExtended)
			w.symbol(w.path(k))
		}
	}
}

// instance starts an item that names the class of v.
func (w *writer) instance(tag byte, v value) {
	w.byte(tag)
	w.symbol(w.path(w.c.ClassOf(v)))
}

// followedBy writes an item and then its fields, if it has any.
func (w *writer) followedBy(list fields, body func()) {
	if len(list) > 0 {
		w.byte(tagVariables)
	}
	body()
	if len(list) > 0 {
		w.fields(list)
	}
}

// builtin writes a string, regexp, array or hash, which may be of a subclass.
func (w *writer) builtin(v value, encoding fields, body func()) {
	w.followedBy(append(encoding, w.variables(v)...), func() {
		w.extensions(v)
		if !w.c.ClassOf(v).IsShared() {
			w.instance(tagSubclass, v)
		}
		body()
	})
}

func (w *writer) object(v value) {
	c, class := w.c, w.c.ClassOf(v)
	if c.Kind(v) == rt.KindFloat {
		w.remember(v)
		w.byte(tagFloat)
		w.bytes(floatText(c.Float(v)))
		return
	}
	form := formOf(class)
	switch {
	case c.RespondTo(v, symMarshalDump, true):
		w.userObject(v, c.Send(v, symMarshalDump))
	case c.RespondTo(v, symDump, true):
		text := c.Send(v, symDump, rt.Int(max(w.depth, -1)))
		if c.Kind(text) != rt.KindString {
			c.Raise(rt.TypeError, "_dump() must return string")
		}
		w.userBytes(v, c.Str(text), append(w.encoding(c.String(text).Encoding()), w.variables(text)...))
	case form.toBytes != nil:
		text, list := form.toBytes(c, v)
		w.userBytes(v, text, append(w.variables(v), list...))
	case form.toParts != nil:
		w.userObject(v, form.toParts(c, v))
	default:
		w.remember(v)
		w.ordinary(v, form)
	}
}

func (w *writer) userObject(v, parts value) {
	w.remember(v)
	w.instance(tagUserObject, v)
	w.item(parts)
}

// userBytes numbers v after its fields, since it is loaded after them.
func (w *writer) userBytes(v value, text string, list fields) {
	w.followedBy(list, func() {
		w.instance(tagUserBytes, v)
		w.bytes(text)
	})
	w.remember(v)
}

func (w *writer) ordinary(v value, form form) {
	c, class := w.c, w.c.ClassOf(v)
	record, isRecord := object.RecordOf(c, class)
	switch kind := c.Kind(v); {
	case kind == rt.KindString:
		w.builtin(v, w.encoding(c.String(v).Encoding()), func() {
			w.byte(tagString)
			w.bytes(c.Str(v))
		})
	case kind == rt.KindArray:
		w.builtin(v, nil, func() { w.array(c.Array(v)) })
	case kind == rt.KindHash:
		w.builtin(v, nil, func() { w.hash(c.Hash(v)) })
	case kind == rt.KindClass:
		w.module(c.Class(v))
	case builtinAncestor(class).Name() == "Regexp":
		encoding := c.String(send(c, c.NewString(""), "force_encoding", send(c, v, "encoding"))).Encoding()
		w.builtin(v, w.encoding(encoding), func() {
			w.byte(tagRegexp)
			w.bytes(c.Str(send(c, v, "source")))
			w.byte(byte(c.Int(send(c, v, "options"))))
		})
	case isRecord:
		w.followedBy(w.variables(v), func() {
			w.extensions(v)
			w.instance(tagStruct, v)
			members := make(fields, len(record.Members()))
			for i, name := range record.Members() {
				members[i] = field{name.String(), record.Get(c, v, i)}
			}
			w.fields(members)
		})
	case form.toFields != nil:
		w.extensions(v)
		w.instance(tagObject, v)
		w.fields(append(form.toFields(c, v), w.variables(v)...))
	case kind == rt.KindObject:
		variables := w.variables(v)
		if len(variables) != len(c.IvarNames(v)) {
			w.refuse(class)
		}
		w.extensions(v)
		w.instance(tagObject, v)
		w.fields(variables)
	default:
		w.refuse(class)
	}
}

// refuse raises the error for an object whose state is hidden from scripts.
func (w *writer) refuse(class *rt.Class) {
	switch name := builtinAncestor(class).Name(); name {
	case "IO", "File":
		w.c.Raise(rt.TypeError, "can't dump IO")
	case "MatchData":
		w.c.Raise(rt.TypeError, "can't dump MatchData")
	}
	w.c.Raise(rt.TypeError, "no _dump_data is defined for class %s", class)
}

func (w *writer) module(k *rt.Class) {
	if k.IsModule() {
		w.byte(tagModule)
	} else {
		w.byte(tagClass)
	}
	w.bytes(w.path(k))
}

func (w *writer) array(a *rt.Array) {
	n := a.Len()
	w.byte(tagArray)
	w.long(n)
	for i := range n {
		w.item(a.At(i))
		if a.Len() != n {
			w.c.Raise(rt.RuntimeError, "array modified during dump")
		}
	}
}

func (w *writer) hash(h *rt.Hash) {
	fallback, proc := h.Default()
	if proc != nil {
		w.c.Raise(rt.TypeError, "can't dump hash with default proc")
	}
	if h.ByIdentity() {
		w.byte(tagSubclass)
		w.symbol("Hash")
	}
	hasDefault := !w.c.IsNil(fallback)
	if hasDefault {
		w.byte(tagHashDefault)
	} else {
		w.byte(tagHash)
	}
	n := h.Len()
	w.long(n)
	for key, v := range h.All {
		w.item(key)
		w.item(v)
		n--
	}
	if n != 0 {
		w.c.Raise(rt.RuntimeError, "hash modified during dump")
	}
	if hasDefault {
		w.item(fallback)
	}
}
