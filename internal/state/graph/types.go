// Package graph writes Go values as bytes, and reads them back with their shared
// pointers and cycles. Snapshots use it for all that is not hot.
//
// Unlike encoding/gob it keeps sharing and sees unexported fields. A struct is
// stored by the names of its fields, so fields may be added and reordered. A field
// that is renamed keeps its stored name with the tag `saved:"name"`, and one that
// is not to be stored has the tag `saved:"-"`. A number whose type has MarshalText
// is stored as that text, so its constants may be reordered too.
package graph

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
)

// Types says what is particular about some types. It is filled before its first
// use, and then safe to share.
type Types struct {
	byType map[reflect.Type]*typeRules
	byName map[string]reflect.Type
}

type typeRules struct {
	name     string
	skipped  []string
	pinned   bool
	standIn  reflect.Type
	save     func(from, to reflect.Value) error
	retrieve func(from, to reflect.Value) error
}

// Everything stands for all the fields, among those that [Skip] is given.
const Everything = "*"

func (ts *Types) rules(t reflect.Type) *typeRules {
	if ts.byType == nil {
		ts.byType, ts.byName = map[reflect.Type]*typeRules{}, map[string]reflect.Type{}
	}
	if ts.byType[t] == nil {
		ts.byType[t] = new(typeRules)
	}
	return ts.byType[t]
}

// Name gives t the name under which an interface may hold one, or a pointer to one.
func (ts *Types) Name(t reflect.Type, name string) {
	ts.rules(t).name = name
	if other := ts.byName[name]; other != nil && other != t {
		panic(fmt.Sprintf("%s and %s are both saved as %q", other, t, name))
	}
	ts.byName[name] = t
}

// Skip leaves fields of the struct T out. They are zero when it is read.
func Skip[T any](ts *Types, fields ...string) {
	t := reflect.TypeFor[T]()
	ts.rules(t).skipped = append(ts.rules(t).skipped, fields...)
}

// Pin says that pointers may lead to a T that is a field of another struct. For
// other types, such a pointer comes back pointing at a copy.
func Pin[T any](ts *Types) { ts.rules(reflect.TypeFor[T]()).pinned = true }

// Convert stores an S in place of each T. When restore runs, what the pointers in
// its S lead to may not have been filled in yet.
func Convert[T, S any](ts *Types, save func(*T) (S, error), restore func(S) (T, error)) {
	r := ts.rules(reflect.TypeFor[T]())
	r.standIn = reflect.TypeFor[S]()
	r.save = func(from, to reflect.Value) (err error) {
		*to.Addr().Interface().(*S), err = save(from.Addr().Interface().(*T))
		return err
	}
	r.retrieve = func(from, to reflect.Value) (err error) {
		*to.Addr().Interface().(*T), err = restore(*from.Addr().Interface().(*S))
		return err
	}
}

// NameOf returns the name that t was given, or "".
func (ts *Types) NameOf(t reflect.Type) string {
	if r := ts.byType[t]; r != nil {
		return r.name
	}
	return ""
}

// Named returns the type that has a name, or nil.
func (ts *Types) Named(name string) reflect.Type { return ts.byName[name] }

// The tags that start each value.
const (
	tagNil       = 'n'
	tagFalse     = 'f'
	tagTrue      = 't'
	tagInt       = 'i'
	tagUint      = 'u'
	tagFloat     = 'd'
	tagString    = 's'
	tagBytes     = 'b'
	tagList      = 'l'
	tagMap       = 'm'
	tagStruct    = 'r'
	tagPointer   = 'p'
	tagInterface = 'a'
	tagSpecial   = 'x'
)

// maxDepth bounds values that nest without pointers, which take Go's stack.
const maxDepth = 50_000

// A layout is how one Encoder or Decoder treats a type.
type layout struct {
	typeRules
	special func(reflect.Value) error
	// asText and asGob say that the type writes itself.
	asText, asGob bool
	fields        []field
	// inner is the layout of what a pointer, a slice or an array holds, once it is needed.
	inner *layout
}

type field struct {
	name  string
	index int
	// These are filled in on first use. Number is the name's place among the strings, plus one.
	layout *layout
	number int
}

type (
	textual interface {
		encoding.TextMarshaler
		encoding.TextUnmarshaler
	}
	// gobbed is what time.Time and the numbers of math/big are.
	gobbed interface {
		GobEncode() ([]byte, error)
		GobDecode([]byte) error
	}
)

// layouts is the part that an Encoder and a Decoder have in common.
type layouts struct {
	// Types may be nil.
	Types *Types
	// Special holds the types that the caller writes or reads itself, and Func does
	// the same for all functions. They are given a value that is not zero, or one to set.
	Special map[reflect.Type]func(reflect.Value) error
	Func    func(reflect.Value) error

	known map[reflect.Type]*layout
	depth int
}

func (ls *layouts) of(t reflect.Type) *layout {
	l := ls.known[t]
	if l != nil {
		return l
	}
	l = &layout{special: ls.Special[t]}
	if ls.Types != nil && ls.Types.byType[t] != nil {
		l.typeRules = *ls.Types.byType[t]
	}
	switch kind := t.Kind(); {
	case kind == reflect.Func && l.special == nil:
		l.special = ls.Func
	case kind >= reflect.Int && kind <= reflect.Uint64:
		l.asText = t.PkgPath() != "" && reflect.PointerTo(t).Implements(reflect.TypeFor[textual]())
	case kind == reflect.Struct:
		l.asGob = (t.PkgPath() == "time" || t.PkgPath() == "math/big") && reflect.PointerTo(t).Implements(reflect.TypeFor[gobbed]())
		l.fields = storedFields(t, l.skipped)
	}
	if ls.known == nil {
		ls.known = map[reflect.Type]*layout{}
	}
	ls.known[t] = l
	return l
}

// inside returns the layout of the elements of t, whose own layout is l.
func (ls *layouts) inside(l *layout, t reflect.Type) *layout {
	if l.inner == nil {
		l.inner = ls.of(t.Elem())
	}
	return l.inner
}

// ofField returns the layout of a field, whose value is v.
func (ls *layouts) ofField(f *field, v reflect.Value) *layout {
	if f.layout == nil {
		f.layout = ls.of(v.Type())
	}
	return f.layout
}

func storedFields(t reflect.Type, skipped []string) (fields []field) {
	if slices.Contains(skipped, Everything) {
		return nil
	}
	for i := range t.NumField() {
		f := t.Field(i)
		name := f.Tag.Get("saved")
		if name == "" {
			name = f.Name
		}
		if name != "-" && name != "_" && !slices.Contains(skipped, f.Name) {
			fields = append(fields, field{name: name, index: i})
		}
	}
	return fields
}

// usable returns a field of an addressable struct, even if it is unexported, as a value that can be set.
func usable(f reflect.Value) reflect.Value {
	if f.CanSet() {
		return f
	}
	return reflect.NewAt(f.Type(), f.Addr().UnsafePointer()).Elem()
}

// pending is what a pointer leads to, which is yet to be written or read.
type pending struct {
	value  reflect.Value
	layout *layout
}

// addressable returns a copy of v that has an address.
func addressable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}
