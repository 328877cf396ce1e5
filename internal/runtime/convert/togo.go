// Package convert carries values between Go and a script.
package convert

import (
	"math/big"
	"time"

	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// nodeBytes is what one converted value is charged. Charging each time it is
// met stops a small structure of shared parts from becoming a huge one.
const nodeBytes = data.NodeBytes

var (
	symToH       = rt.Intern("to_h")
	symToA       = rt.Intern("to_a")
	symToF       = rt.Intern("to_f")
	symToI       = rt.Intern("to_i")
	symNsec      = rt.Intern("nsec")
	symUTCOffset = rt.Intern("utc_offset")
	symConvert   = rt.Intern("convert")
)

// ToGo returns v as nil, bool, int64, *big.Int, float64, string, time.Time, []any
// or map[string]any. A symbol becomes a string, a Struct or Data a map, a Set a
// slice, a host's object its payload, and any other object its text.
func ToGo(c *rt.Call, v rt.Value) any { return toGo(c, v, 0) }

// Object is the payload of an instance of a host's class.
type Object struct{ Payload any }

// Trace implements [rt.Traceable]: what the host keeps is not the script's memory.
func (*Object) Trace(*rt.Tracer) {}

func toGo(c *rt.Call, v rt.Value, depth int) (result any) {
	c.Step(1)
	c.Charge(nodeBytes)
	switch c.Kind(v) {
	case rt.KindNil:
		return nil
	case rt.KindTrue, rt.KindFalse:
		return c.Truthy(v)
	case rt.KindInt:
		return int64(c.Int(v))
	case rt.KindBig:
		c.Charge(c.Big(v).BitLen() / 8)
		return new(big.Int).Set(c.Big(v))
	case rt.KindFloat:
		return c.Float(v)
	case rt.KindSymbol, rt.KindString:
		return text(c, v)
	}
	descend(c, v, depth, func() { result = structureToGo(c, v, depth+1) })
	return result
}

// descend runs body inside the structure v, refusing one too deep or cyclic.
func descend(c *rt.Call, v rt.Value, depth int, body func()) {
	if depth >= data.MaxDepth {
		c.Raise(rt.ArgumentError, "a value nested more than %d deep cannot be passed to the host", data.MaxDepth)
	}
	if !c.Guard(symConvert, v, rt.Nil, body) {
		c.Raise(rt.ArgumentError, "a value that contains itself cannot be passed to the host")
	}
}

func structureToGo(c *rt.Call, v rt.Value, depth int) any {
	switch c.Kind(v) {
	case rt.KindArray:
		a := c.Array(v)
		c.Charge(a.Len() * 16)
		list := make([]any, 0, a.Len())
		for i := 0; i < a.Len(); i++ {
			list = append(list, toGo(c, a.At(i), depth))
		}
		return list
	case rt.KindHash:
		h := c.Hash(v)
		c.Charge(h.Len() * 64)
		entries := make(map[string]any, h.Len())
		for key, value := range h.All {
			name := text(c, key)
			if _, taken := entries[name]; taken {
				c.Raise(rt.ArgumentError, "two keys of a hash are both %q as text, so it cannot be passed to the host", name)
			}
			entries[name] = toGo(c, value, depth)
		}
		return entries
	}
	if object, ok := rt.As[Object](c, v); ok {
		return object.Payload
	}
	for class := c.ClassOf(v); class != nil; class = class.Superclass() {
		if !class.IsShared() {
			continue
		}
		switch class.Name() {
		case "Struct", "Data", "OpenStruct":
			return toGo(c, c.Send(v, symToH), depth)
		case "Set":
			return toGo(c, c.Send(v, symToA), depth)
		case "Rational":
			return toGo(c, c.Send(v, symToF), depth)
		case "Time":
			t := time.Unix(int64(c.Int(c.Send(v, symToI))), int64(c.Int(c.Send(v, symNsec))))
			if offset := c.Int(c.Send(v, symUTCOffset)); offset != 0 {
				return t.In(time.FixedZone("", offset))
			}
			return t.UTC()
		}
	}
	return text(c, v)
}

func text(c *rt.Call, v rt.Value) string {
	if c.Kind(v) == rt.KindSymbol {
		return c.Symbol(v).String()
	}
	s := c.ToS(v).Text()
	c.Charge(len(s))
	return s
}
