package convert

import (
	"math/big"
	"reflect"
	"slices"
	"time"

	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// Wrapper is a Go value that stands for a script's value already.
type Wrapper func(v any) (rt.Value, bool)

var (
	symTime = rt.Intern("Time")
	symAt   = rt.Intern("at")
	symUTC  = rt.Intern("utc")
	symLoc  = rt.Intern("localtime")
	symNano = rt.Intern("nanosecond")
)

// FromGo makes a script's value of Go data. A struct becomes a hash with string
// keys, named as [data.FieldName] says, and a map's keys are sorted. Unwrap may be nil.
func FromGo(c *rt.Call, v any, unwrap Wrapper) rt.Value {
	return (&maker{c, unwrap}).make(reflect.ValueOf(v), 0)
}

type maker struct {
	c      *rt.Call
	unwrap Wrapper
}

func (m *maker) make(v reflect.Value, depth int) rt.Value {
	c := m.c
	// One step for each value made, so that a Datum costs what its original did.
	if !v.IsValid() || v.Type() != reflect.TypeFor[data.Datum]() && (v.Kind() != reflect.Pointer && v.Kind() != reflect.Interface || v.IsNil()) {
		c.Step(1)
	}
	if depth > data.MaxDepth {
		c.Raise(rt.ArgumentError, "a Go value that contains itself, or is nested more than %d deep, cannot be passed to a script", data.MaxDepth)
	}
	switch kind := v.Kind(); {
	case !v.IsValid() || (kind == reflect.Pointer || kind == reflect.Interface) && v.IsNil():
		return rt.Nil
	case kind == reflect.Bool:
		return rt.Bool(v.Bool())
	case v.CanInt():
		return rt.Int(v.Int())
	case v.CanUint():
		return c.NewInteger(new(big.Int).SetUint64(v.Uint()))
	case v.CanFloat():
		return rt.Float(v.Float())
	case kind == reflect.String:
		return c.NewString(v.String())
	case kind == reflect.Pointer || kind == reflect.Interface:
		return m.make(v.Elem(), depth+1)
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		return c.NewStringBytes(v.Bytes(), rt.Binary)
	case kind == reflect.Slice || kind == reflect.Array:
		list := c.NewArray(v.Len())
		for i := range v.Len() {
			list.Push(c, m.make(v.Index(i), depth+1))
		}
		return list.Value()
	case kind == reflect.Map:
		h := c.NewHash(v.Len())
		for _, key := range data.SortedKeys(v) {
			h.Set(c, m.make(key, depth+1), m.make(v.MapIndex(key), depth+1))
		}
		return h.Value()
	case kind == reflect.Struct:
		return m.structure(v, depth)
	}
	return c.Raise(rt.TypeError, "a Go %s cannot be passed to a script", v.Type())
}

func (m *maker) structure(v reflect.Value, depth int) rt.Value {
	c := m.c
	switch x := v.Interface().(type) {
	case data.Datum:
		return m.datum(x, depth)
	case big.Int:
		return c.NewInteger(new(big.Int).Set(&x))
	case time.Time:
		t := c.Send(c.Const(rt.ObjectClass, symTime), symAt, rt.Int(x.Unix()), rt.Int(x.Nanosecond()), symNano.Value())
		_, offset := x.Zone()
		if x.Location() != time.UTC {
			return c.Send(t, symLoc, rt.Int(offset))
		}
		return c.Send(t, symUTC)
	default:
		if m.unwrap != nil {
			if wrapped, ok := m.unwrap(x); ok {
				return wrapped
			}
		}
	}
	fields := data.Fields(v.Type())
	h := c.NewHash(len(fields))
	for _, field := range fields {
		if value, err := v.FieldByIndexErr(field.Index); err == nil {
			c.Step(1)
			h.Set(c, c.NewString(data.FieldName(field)), m.make(value, depth+1))
		}
	}
	return h.Value()
}

func (m *maker) datum(d data.Datum, depth int) rt.Value {
	switch d.Kind {
	case data.DatumArray:
		return m.make(reflect.ValueOf(d.Items), depth)
	case data.DatumHash:
		m.c.Step(1)
		h := m.c.NewHash(len(d.Items) / 2)
		for pair := range slices.Chunk(d.Items, 2) {
			h.Set(m.c, m.datum(pair[0], depth+1), m.datum(pair[1], depth+1))
		}
		return h.Value()
	case data.DatumRef, data.DatumOpaque:
		m.c.Step(1)
		if m.unwrap != nil {
			if v, ok := m.unwrap(d); ok {
				return v
			}
		}
		return m.c.Raise(rt.TypeError, "the journal could not keep this value")
	}
	return m.make(reflect.ValueOf(d.Data()), depth)
}
