package graph

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
)

// Encoder writes values one after another. A pointer or a string that several of
// them hold is written once. The zero Encoder is ready to use.
type Encoder struct {
	layouts
	// Out is what has been written, to which the caller may add.
	Out []byte

	strings   []string
	stringIDs map[string]int
	pointers  map[address]int
	met       []address
	waiting   []pending
	// temporaries keeps what Convert made, so that no address is used twice.
	temporaries []reflect.Value
}

type address struct {
	at uintptr
	of *layout
}

// Marshal returns the bytes of one value, which p points to.
func Marshal(types *Types, p any) ([]byte, error) {
	var e Encoder
	e.Types = types
	if err := e.Write(p); err != nil {
		return nil, err
	}
	return e.Finish(), nil
}

// Finish returns the table of strings, then the parts, then Out.
func (e *Encoder) Finish(parts ...[]byte) []byte {
	size := len(e.Out) + binary.MaxVarintLen64*(1+len(e.strings))
	for _, s := range e.strings {
		size += len(s)
	}
	for _, part := range parts {
		size += len(part)
	}
	all := binary.AppendUvarint(make([]byte, 0, size), uint64(len(e.strings)))
	for _, s := range e.strings {
		all = append(binary.AppendUvarint(all, uint64(len(s))), s...)
	}
	for _, part := range parts {
		all = append(all, part...)
	}
	return append(all, e.Out...)
}

// Byte writes one byte.
func (e *Encoder) Byte(b byte) { e.Out = append(e.Out, b) }

// Count writes a number that is not negative.
func (e *Encoder) Count(n int) { e.Out = binary.AppendUvarint(e.Out, uint64(n)) }

// String writes a string, as its place in the table.
func (e *Encoder) String(s string) { e.Count(e.Intern(s)) }

// Intern returns a string's place in the table.
func (e *Encoder) Intern(s string) int {
	id, ok := e.stringIDs[s]
	if !ok {
		if e.stringIDs == nil {
			e.stringIDs = map[string]int{}
		}
		id, e.strings = len(e.strings), append(e.strings, s)
		e.stringIDs[s] = id
	}
	return id
}

// Write writes what p points to, and all that it leads to. After an error nothing
// of it has been written, and the Encoder can go on.
func (e *Encoder) Write(p any) error {
	written, met := len(e.Out), len(e.met)
	root := reflect.ValueOf(p).Elem()
	e.waiting, e.depth = append(e.waiting[:0], pending{root, e.of(root.Type())}), 0
	e.temporaries = append(e.temporaries, root)
	for i := 0; i < len(e.waiting); i++ {
		if err := e.content(e.waiting[i].value, e.waiting[i].layout); err != nil {
			for _, a := range e.met[met:] {
				delete(e.pointers, a)
			}
			e.Out, e.met = e.Out[:written], e.met[:met]
			return err
		}
	}
	return nil
}

// Wrote reports whether what the pointer p leads to has been written.
func (e *Encoder) Wrote(p any) bool {
	v := reflect.ValueOf(p)
	_, wrote := e.pointers[address{v.Pointer(), e.of(v.Type().Elem())}]
	return wrote
}

// number writes the number of the addressable v, and reports whether it is new.
func (e *Encoder) number(v reflect.Value, l *layout) (fresh bool) {
	a := address{v.UnsafeAddr(), l}
	id, known := e.pointers[a]
	if !known {
		if e.pointers == nil {
			e.pointers = map[address]int{}
		}
		id, e.met = len(e.met), append(e.met, a)
		e.pointers[a] = id
	}
	e.Count(id)
	return !known
}

// value writes an addressable value that lies inside another.
func (e *Encoder) value(v reflect.Value, l *layout) error {
	if l.pinned {
		e.number(v, l)
	}
	e.depth++
	if e.depth > maxDepth {
		return fmt.Errorf("a %s is nested too deeply", v.Type())
	}
	err := e.content(v, l)
	e.depth--
	return err
}

func (e *Encoder) content(v reflect.Value, l *layout) error {
	switch {
	case l.special != nil && v.IsZero():
		e.Byte(tagNil)
		return nil
	case l.special != nil:
		e.Byte(tagSpecial)
		return l.special(v)
	case l.standIn != nil:
		standIn := reflect.New(l.standIn).Elem()
		e.temporaries = append(e.temporaries, standIn)
		if err := l.save(v, standIn); err != nil {
			return err
		}
		return e.value(standIn, e.of(l.standIn))
	case l.asText:
		if text, err := v.Addr().Interface().(textual).MarshalText(); err == nil {
			e.Byte(tagString)
			e.String(string(text))
			return nil
		}
	case l.asGob:
		data, err := v.Addr().Interface().(gobbed).GobEncode()
		e.bytes(data)
		return err
	}
	return e.byKind(v, l)
}

func (e *Encoder) byKind(v reflect.Value, l *layout) error {
	switch v.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface, reflect.Func, reflect.Chan:
		if v.IsNil() {
			e.Byte(tagNil)
			return nil
		}
	}
	switch kind := v.Kind(); {
	case kind == reflect.Bool && v.Bool():
		e.Byte(tagTrue)
	case kind == reflect.Bool:
		e.Byte(tagFalse)
	case v.CanInt():
		e.Out = binary.AppendVarint(append(e.Out, tagInt), v.Int())
	case v.CanUint() && kind != reflect.Uintptr:
		e.Out = binary.AppendUvarint(append(e.Out, tagUint), v.Uint())
	case v.CanFloat():
		e.Out = binary.AppendUvarint(append(e.Out, tagFloat), math.Float64bits(v.Float()))
	case kind == reflect.String:
		e.Byte(tagString)
		e.String(v.String())
	case kind == reflect.Slice || kind == reflect.Array:
		return e.list(v, e.inside(l, v.Type()))
	case kind == reflect.Map:
		return e.entries(v)
	case kind == reflect.Struct:
		return e.fields(v, l)
	case kind == reflect.Pointer:
		e.Byte(tagPointer)
		if to := (pending{v.Elem(), e.inside(l, v.Type())}); e.number(to.value, to.layout) {
			e.waiting = append(e.waiting, to)
		}
	case kind == reflect.Interface:
		return e.held(v.Elem())
	default:
		return fmt.Errorf("a %s cannot be saved", v.Type())
	}
	return nil
}

func (e *Encoder) bytes(data []byte) {
	e.Byte(tagBytes)
	e.Count(len(data))
	e.Out = append(e.Out, data...)
}

func (e *Encoder) list(v reflect.Value, element *layout) error {
	if v.Type().Elem() == reflect.TypeFor[byte]() {
		e.bytes(v.Bytes())
		return nil
	}
	e.Byte(tagList)
	e.Count(v.Len())
	for i := range v.Len() {
		if err := e.value(v.Index(i), element); err != nil {
			return err
		}
	}
	return nil
}

// entries writes a map. Keys that are strings go in order, so that the same map
// gives the same bytes.
func (e *Encoder) entries(v reflect.Value) error {
	pairs := make([][2]reflect.Value, 0, v.Len())
	for entry := v.MapRange(); entry.Next(); {
		pair := [2]reflect.Value{addressable(entry.Key()), addressable(entry.Value())}
		pairs, e.temporaries = append(pairs, pair), append(e.temporaries, pair[:]...)
	}
	if v.Type().Key().Kind() == reflect.String {
		slices.SortFunc(pairs, func(a, b [2]reflect.Value) int { return cmp.Compare(a[0].String(), b[0].String()) })
	}
	e.Byte(tagMap)
	e.Count(len(pairs))
	for _, pair := range pairs {
		for _, half := range pair {
			if err := e.value(half, e.of(half.Type())); err != nil {
				return err
			}
		}
	}
	return nil
}

// fields writes each field that is not zero after its name's number plus one, and then 0.
func (e *Encoder) fields(v reflect.Value, l *layout) error {
	e.Byte(tagStruct)
	for i := range l.fields {
		f, value := &l.fields[i], v.Field(l.fields[i].index)
		if value.IsZero() && !e.ofField(f, value).pinned {
			continue
		}
		if f.number == 0 {
			f.number = e.Intern(f.name) + 1
		}
		e.Count(f.number)
		if err := e.value(usable(value), e.ofField(f, value)); err != nil {
			return err
		}
	}
	e.Count(0)
	return nil
}

// held writes what an interface holds, after the name of its type.
func (e *Encoder) held(v reflect.Value) error {
	l := e.of(v.Type())
	if v.Kind() == reflect.Pointer && l.name == "" && e.inside(l, v.Type()).name != "" {
		l.name = "*" + l.inner.name
	}
	if l.name == "" {
		return fmt.Errorf("a %s has no name to be saved under", v.Type())
	}
	e.Byte(tagInterface)
	e.String(l.name)
	if v.Kind() != reflect.Pointer || l.special != nil || l.standIn != nil {
		v = addressable(v)
		e.temporaries = append(e.temporaries, v)
	}
	return e.value(v, l)
}
