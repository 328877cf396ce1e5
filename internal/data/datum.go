package data

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"time"
)

// Datum is Go data in a form that can be stored. A script is given the same value
// for it as for the original.
type Datum struct {
	Kind DatumKind
	// Number is an integer, a float's bits, a boolean, or which value is referred to.
	Number int64
	Bytes  []byte
	// Items are an array's elements, or a hash's keys and values in turn.
	Items []Datum
}

// DatumKind says what a Datum holds. Journals store these numbers.
type DatumKind uint8

// The kinds.
const (
	DatumNil DatumKind = iota
	DatumBool
	DatumInt
	DatumBig
	DatumFloat
	DatumText
	DatumBinary
	DatumTime
	DatumArray
	DatumHash
	DatumRef    // a script's value, by its number
	DatumOpaque // what cannot be stored
)

// maxDatumNodes stops data with cycles or shared parts from growing without bound.
const maxDatumNodes = 1 << 22

// Store copies Go data. Ref returns the Datum for a struct that stands for a
// script's value, and may be nil.
func Store(v any, ref func(any) (Datum, bool)) Datum {
	return (&storer{ref: ref}).store(reflect.ValueOf(v), 0)
}

type storer struct {
	ref   func(any) (Datum, bool)
	nodes int
}

func (s *storer) store(v reflect.Value, depth int) Datum {
	s.nodes++
	if depth > MaxDepth {
		s.nodes = maxDatumNodes
	}
	switch kind := v.Kind(); {
	case s.nodes >= maxDatumNodes:
	case !v.IsValid() || (kind == reflect.Pointer || kind == reflect.Interface) && v.IsNil():
		return Datum{}
	case kind == reflect.Bool && v.Bool():
		return Datum{Kind: DatumBool, Number: 1}
	case kind == reflect.Bool:
		return Datum{Kind: DatumBool}
	case v.CanInt():
		return Datum{Kind: DatumInt, Number: v.Int()}
	case v.CanUint():
		return Datum{Kind: DatumBig, Bytes: new(big.Int).SetUint64(v.Uint()).Append(nil, 16)}
	case v.CanFloat():
		return Datum{Kind: DatumFloat, Number: int64(math.Float64bits(v.Float()))}
	case kind == reflect.String:
		return Datum{Kind: DatumText, Bytes: []byte(v.String())}
	case kind == reflect.Pointer || kind == reflect.Interface:
		return s.store(v.Elem(), depth+1)
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		return Datum{Kind: DatumBinary, Bytes: slices.Clone(v.Bytes())}
	case kind == reflect.Slice || kind == reflect.Array:
		d := Datum{Kind: DatumArray}
		for i := range v.Len() {
			d.Items = append(d.Items, s.store(v.Index(i), depth+1))
		}
		return d
	case kind == reflect.Map:
		d := Datum{Kind: DatumHash}
		for _, key := range SortedKeys(v) {
			d.Items = append(d.Items, s.store(key, depth+1), s.store(v.MapIndex(key), depth+1))
		}
		return d
	case kind == reflect.Struct:
		return s.structure(v, depth)
	}
	return Datum{Kind: DatumOpaque}
}

func (s *storer) structure(v reflect.Value, depth int) Datum {
	switch x := v.Interface().(type) {
	case Datum:
		return x
	case big.Int:
		return Datum{Kind: DatumBig, Bytes: x.Append(nil, 16)}
	case time.Time:
		_, offset := x.Zone()
		parts := []any{x.Unix(), x.Nanosecond(), offset, x.Location() == time.UTC}
		return Datum{Kind: DatumTime, Items: Store(parts, nil).Items}
	default:
		if s.ref != nil {
			if d, ok := s.ref(x); ok {
				return d
			}
		}
	}
	d := Datum{Kind: DatumHash}
	for _, field := range Fields(v.Type()) {
		if value, err := v.FieldByIndexErr(field.Index); err == nil {
			d.Items = append(d.Items, Datum{Kind: DatumText, Bytes: []byte(FieldName(field))}, s.store(value, depth+1))
		}
	}
	return d
}

// Size is roughly the memory that d takes.
func (d *Datum) Size() int {
	size := 2*NodeBytes + len(d.Bytes)
	for i := range d.Items {
		size += d.Items[i].Size()
	}
	return size
}

// Data returns d as Go data again, with a hash's keys as text.
func (d *Datum) Data() any {
	switch d.Kind {
	case DatumBool:
		return d.Number != 0
	case DatumInt:
		return d.Number
	case DatumBig:
		n, _ := new(big.Int).SetString(string(d.Bytes), 16)
		if n.IsUint64() {
			return n.Uint64()
		}
		return n
	case DatumFloat:
		return math.Float64frombits(uint64(d.Number))
	case DatumText:
		return string(d.Bytes)
	case DatumBinary:
		return d.Bytes
	case DatumTime:
		t := time.Unix(d.Items[0].Number, d.Items[1].Number).UTC()
		if d.Items[3].Number == 0 {
			return t.In(time.FixedZone("", int(d.Items[2].Number)))
		}
		return t
	case DatumArray:
		list := make([]any, len(d.Items))
		for i := range list {
			list[i] = d.Items[i].Data()
		}
		return list
	case DatumHash:
		entries := map[string]any{}
		for pair := range slices.Chunk(d.Items, 2) {
			entries[fmt.Sprint(pair[0].Data())] = pair[1].Data()
		}
		return entries
	}
	return nil
}
