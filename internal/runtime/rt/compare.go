package rt

import (
	"cmp"
	"strings"
)

// Equal is a == b as containers ask it: the same object is always equal.
func (c *Call) Equal(a, b Value) bool {
	if c.Identical(a, b) {
		return true
	}
	ka, kb := c.Kind(a), c.Kind(b)
	if c.in.Fast.Basic {
		switch {
		case ka == KindString && kb == KindString && a.RawHeader().class == StringClass:
			return c.String(a).Equal(c.String(b))
		case ka == KindInt && kb == KindInt, ka == KindSymbol, ka <= KindTrue:
			return false
		}
	}
	if ka == KindObject && c.in.answersWith(a, symEqual, IntrinsicIdentical) {
		return false
	}
	return c.Truthy(c.Send(a, symEqual, b))
}

// answersWith reports whether v's method of that name is the built-in one i.
func (in *Interp) answersWith(v Value, name *Symbol, i Intrinsic) bool {
	m := in.FindMethod(v.RawClassOf(), name)
	return m != nil && m.is(i)
}

// CaseEqual is pattern === v.
func (c *Call) CaseEqual(pattern, v Value) bool { return c.Truthy(c.Send(pattern, symCaseEqual, v)) }

// Eql is a.eql?(b) as a hash asks it.
func (c *Call) Eql(a, b Value) bool {
	if c.Identical(a, b) {
		return true
	}
	switch ka, kb := c.Kind(a), c.Kind(b); {
	case ka == KindFloat && kb == KindFloat:
		return a.RawFloat() == b.RawFloat()
	case ka <= KindSymbol:
		return false
	case ka == KindString && kb == KindString:
		return c.String(a).Equal(c.String(b))
	case ka == KindArray && kb == KindArray && c.isFlat(a):
		x, y := c.Array(a), c.Array(b)
		equal := x.Len() == y.Len()
		for i := 0; equal && i < x.Len(); i++ {
			equal = c.Eql(x.At(i), y.At(i))
		}
		return equal
	}
	return c.Truthy(c.Send(a, symEql, b))
}

// isFlat reports whether v is a short, plain array of scalars and strings: the
// usual compound key, which cannot contain itself.
func (c *Call) isFlat(v Value) bool {
	a := c.Array(v)
	if a.class != ArrayClass || len(a.elems) > 8 {
		return false
	}
	for _, x := range a.elems {
		if c.Kind(x) > KindString {
			return false
		}
	}
	return true
}

// HashOf is v.hash. For an array that is [Call.HashOfAll] of its elements.
func (c *Call) HashOf(v Value) uint64 {
	switch k := c.Kind(v); {
	case k <= KindSymbol:
		if k == KindFloat && v.RawFloat() == 0 {
			v = Float(0) // which -0.0 is eql? to
		}
		if c.in.identities != nil {
			return c.in.identity(v)
		}
		return identityHash(v.RawRelabel(0))
	case k == KindString:
		return c.in.textHash(c.String(v).view())
	case k == KindBig:
		return c.in.textHash(string(v.big().n.Bytes()))
	case k == KindArray && c.isFlat(v):
		return c.HashOfAll(v.RawArray())
	case k == KindObject && c.in.answersWith(v, symHash, IntrinsicHash):
		return c.IdentityHash(v)
	}
	code := c.Integer(c.Send(v, symHash))
	if code.RawKind() == KindBig {
		return c.HashOf(code)
	}
	return uint64(code.RawInt())
}

// HashOfAll combines the hashes of an array's elements. Array#hash must be this,
// as an Integer, under a [Call.Guard].
func (c *Call) HashOfAll(a *Array) uint64 {
	h := uint64(a.Len())
	for i := 0; i < a.Len(); i++ {
		c.Step(1)
		h = Mix(h, c.HashOf(a.At(i)))
	}
	return h
}

// IdentityHash is Kernel#hash.
func (c *Call) IdentityHash(v Value) uint64 {
	c.Touch(v)
	return c.in.identity(v)
}

// TryCompare is the sign of a <=> b, and false when that is nil.
func (c *Call) TryCompare(a, b Value) (int, bool) {
	fast := &c.in.Fast
	if a.RawTag() == fast.Ints.Plain && b.RawTag() == fast.Ints.Plain {
		return cmp.Compare(a.RawInt(), b.RawInt()), true
	}
	switch ka, kb := c.Kind(a), c.Kind(b); {
	case ka != kb:
	case ka == KindInt && fast.Ints.Plain == TagOf(KindInt):
		return cmp.Compare(a.RawInt(), b.RawInt()), true
	case ka == KindFloat && fast.Floats.Plain == TagOf(KindFloat):
		if x, y := a.RawFloat(), b.RawFloat(); x < y || x >= y {
			return cmp.Compare(x, y), true
		}
	case ka == KindString && a.RawHeader().class == fast.String:
		return strings.Compare(c.String(a).view(), c.String(b).view()), true
	}
	order := c.Send(a, symCompare, b)
	if c.IsNil(order) {
		return 0, false
	}
	return c.Sign(order, a, b), true
}

// Compare is the sign of a <=> b, raising ArgumentError when that is nil.
func (c *Call) Compare(a, b Value) int {
	order, ok := c.TryCompare(a, b)
	if !ok {
		c.RaiseIncomparable(a, b)
	}
	return order
}

// Sign reads what <=> or a sorting block answered for a and b as -1, 0 or 1.
func (c *Call) Sign(order, a, b Value) int {
	switch c.Kind(order) {
	case KindInt:
		return cmp.Compare(order.RawInt(), 0)
	case KindNil:
		c.RaiseIncomparable(a, b)
	}
	if c.Truthy(c.Send(order, symGreater, Int(0))) {
		return 1
	}
	if c.Truthy(c.Send(order, symLess, Int(0))) {
		return -1
	}
	return 0
}

// RaiseIncomparable raises "comparison of A with B failed".
func (c *Call) RaiseIncomparable(a, b Value) Value {
	other := c.ClassOf(b).String()
	if c.Kind(b) <= KindSymbol {
		other = c.Inspect(b)
	}
	return c.Raise(ArgumentError, "comparison of %s with %s failed", c.ClassOf(a), other)
}
