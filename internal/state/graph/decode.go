package graph

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
	"reflect"
	"slices"
	"strings"
)

// ErrMalformed says that bytes are not what an [Encoder] wrote for these types.
var ErrMalformed = errors.New("it is malformed")

// Decoder reads what an [Encoder] wrote, in the same order. After its first error
// every method returns a zero value, and Err returns that error.
type Decoder struct {
	layouts
	in      []byte
	err     error
	strings []string
	// pointers holds what each number points to.
	pointers []pointee
	waiting  []pending
	// heldTypes holds the types that interfaces have held, by name.
	heldTypes map[string]reflect.Type
	// finishing is the work that needs what was read after it, so it is done backwards.
	finishing []func()
}

type pointee struct {
	pointer reflect.Value
	// holders are the pointers to a pinned type that were set before its place was known.
	holders []reflect.Value
}

// NewDecoder starts to read what [Encoder.Finish] returned.
func NewDecoder(data []byte) *Decoder {
	d := &Decoder{in: data, heldTypes: map[string]reflect.Type{}}
	d.strings = make([]string, d.Length())
	for i := range d.strings {
		d.strings[i] = string(d.Bytes(d.Count()))
	}
	return d
}

// Unmarshal reads what [Marshal] returned into what p points to.
func Unmarshal(types *Types, data []byte, p any) error {
	d := NewDecoder(data)
	d.Types = types
	d.Read(p)
	return d.End()
}

// Err returns the first error.
func (d *Decoder) Err() error { return d.err }

// End returns the first error, or an error if some bytes have not been read.
func (d *Decoder) End() error {
	if len(d.in) > 0 {
		d.Malformed("it has bytes past its end")
	}
	return d.err
}

// Fail stops the decoding with err, unless that is nil.
func (d *Decoder) Fail(err error) {
	if d.err == nil && err != nil {
		d.err, d.in = err, nil
	}
}

// Malformed stops the decoding with an [ErrMalformed].
func (d *Decoder) Malformed(format string, args ...any) {
	if d.err == nil {
		d.Fail(fmt.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, args...)))
	}
}

// Byte reads one byte.
func (d *Decoder) Byte() byte {
	if len(d.in) == 0 {
		d.Malformed("it ends early")
		return 0
	}
	b := d.in[0]
	d.in = d.in[1:]
	return b
}

// Bytes returns the next n bytes, without copying them.
func (d *Decoder) Bytes(n int) []byte {
	if n > len(d.in) {
		d.Malformed("it ends early")
		return nil
	}
	data := d.in[:n:n]
	d.in = d.in[n:]
	return data
}

// Uint reads a number that binary.AppendUvarint wrote.
func (d *Decoder) Uint() uint64 {
	n, size := binary.Uvarint(d.in)
	if size <= 0 {
		d.Malformed("it ends early")
		return 0
	}
	d.in = d.in[size:]
	return n
}

// Int reads a number that binary.AppendVarint wrote.
func (d *Decoder) Int() int64 {
	n := d.Uint()
	return int64(n>>1) ^ -int64(n&1)
}

// Count reads what [Encoder.Count] wrote.
func (d *Decoder) Count() int { return d.Below(math.MaxInt32) }

// Below reads a count that must be less than limit. After an error it returns 0,
// which may not be.
func (d *Decoder) Below(limit int) int {
	n := d.Uint()
	if n >= uint64(limit) {
		d.Malformed("a number is out of range")
		return 0
	}
	return int(n)
}

// Length reads a count of things that are still to come, each of a byte or more.
func (d *Decoder) Length() int { return d.Below(len(d.in)) }

// Strings returns the table of strings.
func (d *Decoder) Strings() []string { return d.strings }

// String reads what [Encoder.String] wrote.
func (d *Decoder) String() string {
	if i := d.Below(len(d.strings)); d.err == nil {
		return d.strings[i]
	}
	return ""
}

// Read reads what [Encoder.Write] wrote into the zero value that p points to.
func (d *Decoder) Read(p any) {
	root := reflect.ValueOf(p).Elem()
	d.waiting, d.finishing = append(d.waiting[:0], pending{root, d.of(root.Type())}), d.finishing[:0]
	for i := 0; i < len(d.waiting) && d.err == nil; i++ {
		d.content(d.waiting[i].value, d.waiting[i].layout)
	}
	for _, finish := range slices.Backward(d.finishing) {
		if d.err == nil {
			finish()
		}
	}
}

func (d *Decoder) value(v reflect.Value, l *layout) {
	if l.pinned {
		d.pin(v)
	}
	d.depth++
	if d.depth > maxDepth {
		d.Malformed("it is nested too deeply")
	} else if d.err == nil {
		d.content(v, l)
	}
	d.depth--
}

// number reads the number of something that a pointer of type t may lead to.
func (d *Decoder) number(t reflect.Type) *pointee {
	id := d.Below(len(d.pointers) + 1)
	if id == len(d.pointers) {
		d.pointers = append(d.pointers, pointee{})
	}
	p := &d.pointers[id]
	if p.pointer.IsValid() && p.pointer.Type().Elem() != t.Elem() {
		d.Malformed("a %s is also a %s", t, p.pointer.Type())
		return new(pointee)
	}
	return p
}

// pin makes the pointers to v that were read before it lead to v.
func (d *Decoder) pin(v reflect.Value) {
	p := d.number(v.Addr().Type())
	for _, holder := range p.holders {
		holder.Set(v.Addr())
	}
	p.pointer, p.holders = v.Addr(), nil
}

func (d *Decoder) content(v reflect.Value, l *layout) {
	if l.standIn != nil && l.special == nil {
		standIn := reflect.New(l.standIn).Elem()
		d.finishing = append(d.finishing, func() { d.Fail(l.retrieve(standIn, v)) })
		d.value(standIn, d.of(l.standIn))
		return
	}
	switch tag, kind := d.Byte(), v.Kind(); {
	case tag == tagNil:
	case l.special != nil && tag == tagSpecial:
		d.Fail(l.special(v))
	case l.special != nil:
		d.mismatch(v)
	case l.asText && tag == tagString:
		d.Fail(v.Addr().Interface().(textual).UnmarshalText([]byte(d.String())))
	case l.asGob && tag == tagBytes:
		d.Fail(v.Addr().Interface().(gobbed).GobDecode(d.Bytes(d.Count())))
	case kind == reflect.Bool && (tag == tagTrue || tag == tagFalse):
		v.SetBool(tag == tagTrue)
	case tag == tagInt && v.CanInt():
		v.SetInt(d.Int())
	case tag == tagUint && v.CanUint():
		v.SetUint(d.Uint())
	case tag == tagFloat && v.CanFloat():
		v.SetFloat(math.Float64frombits(d.Uint()))
	case tag == tagString && kind == reflect.String:
		v.SetString(d.String())
	case (tag == tagList || tag == tagBytes) && (kind == reflect.Slice || kind == reflect.Array):
		d.list(v, d.inside(l, v.Type()), tag)
	case tag == tagMap && kind == reflect.Map:
		d.entries(v)
	case tag == tagStruct && kind == reflect.Struct && !l.asGob:
		d.fields(v, l)
	case tag == tagPointer && kind == reflect.Pointer:
		d.pointer(v, d.inside(l, v.Type()))
	case tag == tagInterface && kind == reflect.Interface:
		d.held(v)
	default:
		d.mismatch(v)
	}
}

func (d *Decoder) mismatch(v reflect.Value) {
	d.Malformed("something else stands where a %s should", v.Type())
}

func (d *Decoder) list(v reflect.Value, element *layout, tag byte) {
	n := d.Length()
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), n, n))
	}
	switch {
	case n > v.Len(), (tag == tagBytes) != (v.Type().Elem() == reflect.TypeFor[byte]()):
		d.mismatch(v)
	case tag == tagBytes:
		copy(v.Bytes(), d.Bytes(n))
	default:
		for i := 0; i < n && d.err == nil; i++ {
			d.value(v.Index(i), element)
		}
	}
}

func (d *Decoder) entries(v reflect.Value) {
	var pairs [][2]reflect.Value
	v.Set(reflect.MakeMap(v.Type()))
	entries := addressable(v)
	d.finishing = append(d.finishing, func() {
		for _, pair := range pairs {
			if !pair[0].Comparable() {
				d.mismatch(pair[0])
				return
			}
			entries.SetMapIndex(pair[0], pair[1])
		}
	})
	for n := d.Length(); n > 0 && d.err == nil; n-- {
		pair := [2]reflect.Value{reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()}
		for _, half := range pair {
			d.value(half, d.of(half.Type()))
		}
		pairs = append(pairs, pair)
	}
}

func (d *Decoder) fields(v reflect.Value, l *layout) {
	for {
		id := d.Below(len(d.strings) + 1)
		if id == 0 {
			return
		}
		name := d.strings[id-1]
		i := slices.IndexFunc(l.fields, func(f field) bool { return f.name == name })
		if i < 0 {
			d.Malformed("a %s has no field %.40q", v.Type(), name)
			return
		}
		value := usable(v.Field(l.fields[i].index))
		d.value(value, d.ofField(&l.fields[i], value))
	}
}

func (d *Decoder) pointer(v reflect.Value, to *layout) {
	p := d.number(v.Type())
	if !p.pointer.IsValid() {
		p.pointer = reflect.New(v.Type().Elem())
		d.waiting = append(d.waiting, pending{p.pointer.Elem(), to})
	}
	v.Set(p.pointer)
	if to.pinned {
		p.holders = append(p.holders, v)
	}
}

func (d *Decoder) held(v reflect.Value) {
	name := d.String()
	t := d.typeNamed(name)
	if t == nil || !t.AssignableTo(v.Type()) {
		d.Malformed("%.40q is not a kind of %s", name, v.Type())
		return
	}
	held := reflect.New(t).Elem()
	d.finishing = append(d.finishing, func() { v.Set(held) })
	d.value(held, d.of(t))
}

// typeNamed returns nil for a name that no type has.
func (d *Decoder) typeNamed(name string) reflect.Type {
	if d.heldTypes[name] != nil || d.Types == nil {
		return d.heldTypes[name]
	}
	plain, isPointer := strings.CutPrefix(name, "*")
	t := d.Types.Named(plain)
	if t != nil && isPointer {
		t = reflect.PointerTo(t)
	}
	d.heldTypes[name] = t
	return t
}

// Each yields every T that a pointer has led to so far.
func Each[T any](d *Decoder) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for _, p := range d.pointers {
			if p.pointer.IsValid() && p.pointer.Type() == reflect.TypeFor[*T]() && !yield(p.pointer.Interface().(*T)) {
				return
			}
		}
	}
}
