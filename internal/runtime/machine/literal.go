package machine

import (
	"math/big"
	"slices"

	bc "github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/testkit/mutant"
)

var symToA = rt.Intern("to_a")

// literal is the object for a constant that a library makes, made once.
func (m *machine) literal(f *rt.Frame, pc *instr) rt.Value {
	slot := pc.Constant()
	if slot.IsMissing() {
		c := m.begin(f)
		*slot = c.Finish(rt.Nil, m.makeLiteral(c, f.Code.Func.Constants[pc.Bx()]))
	}
	return *slot
}

func (m *machine) makeLiteral(c *rt.Call, k any) rt.Value {
	switch k := k.(type) {
	case bc.Regexp:
		return c.Builtins().Regexp(c, k.Source, k.Flags, k.Compiled)
	case *big.Rat:
		return c.Builtins().Rational(c, k)
	case bc.Range:
		return c.NewRange(rangeEnd(k.Begin), rangeEnd(k.End), k.Exclusive)
	case bc.Imaginary:
		return c.Builtins().Imaginary(c, m.makeLiteral(c, k.Value))
	}
	return m.ConstantOf(k)
}

func rangeEnd(k any) rt.Value {
	if n, ok := k.(int64); ok {
		return rt.Int(n)
	}
	return rt.Nil
}

// interpolable is v as something that can be appended without running script code.
func (m *machine) interpolable(f *rt.Frame, v rt.Value) rt.Value {
	switch kind := v.RawKind(); {
	case kind == rt.KindString:
		return v
	case (kind == rt.KindInt || kind == rt.KindFloat || kind == rt.KindSymbol) && m.Fast.Basic:
		return v
	}
	c := m.begin(f)
	return c.Finish(rt.Nil, c.ToS(v).Value())
}

// concat converts every part before it reads any, so that a labelled part does
// not seem to decide that a later one's to_s is called.
func (m *machine) concat(f *rt.Frame, parts []rt.Value) rt.Value {
	if text := m.RawInterpolate(parts); text != nil {
		return text.Value()
	}
	var buffer [12]rt.Value
	converted, size := buffer[:0], 0
	for _, part := range parts {
		part = m.interpolable(f, part)
		if part.RawKind() == rt.KindString {
			size += part.RawString().Len()
		} else {
			size += typicalNumberBytes
		}
		converted = append(converted, part)
	}
	c := m.begin(f)
	if m.Labels.Bytes() > 0 && m.Gate.HasSecrets() && slices.ContainsFunc(converted, m.IsSealed) {
		return c.Finish(rt.Nil, concatSealed(c, slices.Clone(converted)))
	}
	text := c.NewBuffer(size)
	for _, part := range converted {
		c.AppendToS(text, part)
	}
	return c.Finish(rt.Nil, text.Value())
}

// concatSealed is interpolation's sealed form.
func concatSealed(c *rt.Call, parts []rt.Value) rt.Value {
	var text rt.Text
	for _, part := range parts {
		if part.RawKind() != rt.KindString {
			part = c.ToS(part).Value()
		}
		text = append(text, c.TextOf(part)...)
	}
	return c.NewText(text, rt.UTF8)
}

const typicalNumberBytes = 10

// extreme is [x, y].max or [x, y].min, for two integers or two floats that differ.
func (m *machine) extreme(pair []rt.Value, end uint8) (rt.Value, bool) {
	x, y := pair[0], pair[1]
	var less, ordered bool
	switch tag := x.RawTag(); {
	case tag != y.RawTag() || m.Fast.Array == nil:
	case tag == m.Fast.Ints.Plain:
		less, ordered = x.RawInt() < y.RawInt(), true
	case tag == m.Fast.Floats.Plain:
		less = x.RawFloat() < y.RawFloat()
		ordered = less || x.RawFloat() > y.RawFloat()
	}
	if less == (end == bc.PairMax) {
		return y, ordered
	}
	return x, ordered
}

// filling is a literal that is still being filled, about to grow.
func filling(c *rt.Call, v rt.Value) rt.Value {
	c.Mutate(v)
	return v
}

func (m *machine) newHash(f *rt.Frame, pairs []rt.Value) rt.Value {
	c := m.begin(f)
	h := c.NewHash(len(pairs) / 2)
	for len(pairs) > 0 && h.RawTryAdd(pairs[0], pairs[1]) {
		pairs = pairs[2:]
	}
	return c.Finish(rt.Nil, addPairs(c, h, pairs).Value())
}

func addPairs(c *rt.Call, h *rt.Hash, pairs []rt.Value) *rt.Hash {
	for i := 0; i < len(pairs); i += 2 {
		h.Set(c, pairs[i], pairs[i+1])
	}
	return h
}

func splatArray(c *rt.Call, to *rt.Array, v rt.Value) {
	if c.IsNil(v) {
		return
	}
	if list, ok := c.TryConvert(v, rt.KindArray, "Array", symToA); ok {
		to.Append(c, c.Array(list).Values()...)
	} else {
		to.Push(c, v)
	}
}

func splatHash(c *rt.Call, to *rt.Hash, v rt.Value) {
	if c.IsNil(v) {
		return
	}
	from := c.Hash(v)
	if to.Len() == 0 && !from.ByIdentity() {
		to.CopyFrom(c, from)
		return
	}
	for key, value := range from.All {
		c.Step(1)
		to.Set(c, key, value)
	}
}

func (m *machine) destructure(f *rt.Frame, pc *instr) {
	source, targets := *f.At(pc.B), f.Slice(int(pc.A), int(pc.C))
	if pc.X == 0 && source.RawIsPlain(rt.KindArray, rt.ArrayClass) {
		for i := range targets {
			targets[i] = source.RawArray().At(i)
		}
		return
	}
	c := m.begin(f)
	values := rt.Args{source}
	if a, ok := c.AsArray(source); ok {
		values = a.Values()
	}
	splat, next := int(pc.X)-1, 0
	for i := range targets {
		if i != splat {
			targets[i] = values.At(next)
			if mutant.Off != mutant.Destructure {
				targets[i] = c.Labelled(targets[i])
			}
			next++
			continue
		}
		from := min(next, len(values))
		n := max(len(values)-(len(targets)-1), 0)
		targets[i] = filling(c, c.ArrayOf(values[from:from+n]...))
		next += n
	}
	c.Finish(rt.Nil, rt.Nil)
}
