package rt

import (
	"math"
	"math/big"
	"strconv"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/numfmt"
)

// Kind is v's kind.
func (c *Call) Kind(v Value) Kind {
	if off := v.offset(); off < 8 {
		return Kind(off)
	} else if off >= uintptr(len(tags)) && (v.p == nil || v.n == uint64(KindString) || v.n>>8|uint64(v.RawHeader().label) == 0) {
		return Kind(v.n)
	}
	return c.labelledKind(v)
}

func (c *Call) labelledKind(v Value) Kind {
	if off := v.offset(); off>>3 == uintptr(c.total) {
		return Kind(off & 7)
	}
	reference, content := v.RawTypeLabel()
	c.read(reference)
	c.read(content)
	return v.RawKind()
}

// Truthy reports whether v is neither nil nor false.
func (c *Call) Truthy(v Value) bool {
	c.read(v.RawLabel())
	return v.RawTruthy()
}

// IsNil reports whether v is nil.
func (c *Call) IsNil(v Value) bool {
	c.read(v.RawLabel())
	return v.RawKind() == KindNil
}

// Identical is a.equal?(b). Between two objects that reads their content labels,
// which cover whether a native answered with its receiver or with a copy.
func (c *Call) Identical(a, b Value) bool {
	if a.RawIsRef() && b.RawIsRef() {
		c.read(a.RawHeader().label)
		c.read(b.RawHeader().label)
	}
	if la, lb := a.RawLabel(), b.RawLabel(); la|lb != 0 {
		c.read(la)
		c.read(lb)
		return a.RawRelabel(0) == b.RawRelabel(0)
	}
	return a == b
}

// IsInteger reports whether v is an Integer of any size.
func (c *Call) IsInteger(v Value) bool {
	k := c.Kind(v)
	return k == KindInt || k == KindBig
}

// Int converts v to an int as an index or count is converted: by to_int, with
// RangeError when it does not fit.
func (c *Call) Int(v Value) int {
	if n, ok := v.PlainInt(); ok {
		return int(n)
	}
	return c.convertInt(v)
}

// Int32 is Int for an argument that CRuby keeps in 32 bits.
func (c *Call) Int32(v Value) int {
	n := c.Int(v)
	if n > math.MaxInt32 {
		c.Raise(RangeError, "integer %d too big to convert to 'int'", n)
	} else if n < math.MinInt32 {
		c.Raise(RangeError, "integer %d too small to convert to 'int'", n)
	}
	return n
}

func (c *Call) convertInt(v Value) int {
	switch c.Kind(v) {
	case KindInt:
		return int(v.RawInt())
	case KindBig:
		c.Raise(RangeError, "bignum too big to convert into 'long'")
	case KindFloat:
		f := v.RawFloat()
		if f >= math.MinInt64 && f < math.MaxInt64 {
			return int(f)
		}
		shown := strconv.FormatFloat(f, 'g', 10, 64)
		if math.IsInf(f, 1) {
			shown = "Inf"
		}
		c.Raise(RangeError, "float %s out of range of integer", shown)
	}
	return c.Int(c.Integer(v))
}

func (c *Call) checkFinite(f float64) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		c.Raise(FloatDomainError, "%s", numfmt.AppendFloat(nil, f))
	}
}

// Integer converts v to an Integer of any size, by to_int.
func (c *Call) Integer(v Value) Value {
	switch c.Kind(v) {
	case KindInt, KindBig:
		return v
	case KindFloat:
		return c.Truncate(v.RawFloat())
	case KindNil:
		c.Raise(TypeError, "no implicit conversion from nil to integer")
	}
	converted, ok := c.sendConversion(v, symToInt)
	if !ok {
		c.raiseNoConversion(v, "Integer")
	}
	if !c.IsInteger(converted) {
		c.raiseBadConversion(v, "Integer", symToInt, converted)
	}
	return converted
}

// Truncate is f.to_i.
func (c *Call) Truncate(f float64) Value {
	if f >= math.MinInt64 && f < math.MaxInt64 {
		return Int(int64(f))
	}
	c.checkFinite(f)
	n, _ := big.NewFloat(f).Int(nil)
	return c.NewInteger(n)
}

// Big converts v as Integer does. The caller must not change the result.
func (c *Call) Big(v Value) *big.Int {
	if v = c.Integer(v); v.RawKind() == KindBig {
		return v.big().n
	}
	return big.NewInt(v.RawInt())
}

// Float converts a Numeric to a float64.
func (c *Call) Float(v Value) float64 {
	switch c.Kind(v) {
	case KindFloat:
		return v.RawFloat()
	case KindInt:
		return float64(v.RawInt())
	case KindBig:
		f, _ := new(big.Float).SetInt(v.big().n).Float64()
		return f
	}
	if !c.IsA(v, NumericClass) {
		c.Raise(TypeError, "can't convert %s into Float", c.TypeName(v))
	}
	return c.Convert(v, KindFloat, "Float", symToF).RawFloat()
}

// Str converts v by to_str and gives its bytes.
func (c *Call) Str(v Value) string { return c.String(v).Text() }

// String converts v by to_str.
func (c *Call) String(v Value) *String {
	if !v.RawIs(KindString) {
		v = c.Convert(v, KindString, "String", symToStr)
	}
	c.read(v.RawHeader().label)
	c.in.Scanning(v.RawString())
	return v.RawString()
}

// AsString is String, but reports false for a value without to_str.
func (c *Call) AsString(v Value) (*String, bool) {
	if v, ok := c.TryConvert(v, KindString, "String", symToStr); ok {
		return c.String(v), true
	}
	return nil, false
}

// MutString is the string v, about to be changed.
func (c *Call) MutString(v Value) *String {
	s := c.String(v)
	c.Mutate(v)
	return s
}

// Array converts v by to_ary. That reads its length and order, not its elements.
func (c *Call) Array(v Value) *Array {
	if !v.RawIs(KindArray) {
		v = c.Convert(v, KindArray, "Array", symToAry)
	}
	c.watch(v.RawHeader())
	return v.RawArray()
}

// AsArray is Array, but reports false for a value without to_ary.
func (c *Call) AsArray(v Value) (*Array, bool) {
	if v, ok := c.TryConvert(v, KindArray, "Array", symToAry); ok {
		return c.Array(v), true
	}
	return nil, false
}

// MutArray is the array v, about to be changed.
func (c *Call) MutArray(v Value) *Array {
	a := c.Array(v)
	c.Mutate(v)
	return a
}

// Hash converts v by to_hash. That reads its keys and order, not its values.
func (c *Call) Hash(v Value) *Hash {
	if !v.RawIs(KindHash) {
		v = c.Convert(v, KindHash, "Hash", symToHash)
	}
	c.watch(v.RawHeader())
	return v.RawHash()
}

// AsHash is Hash, but reports false for a value without to_hash.
func (c *Call) AsHash(v Value) (*Hash, bool) {
	if v, ok := c.TryConvert(v, KindHash, "Hash", symToHash); ok {
		return c.Hash(v), true
	}
	return nil, false
}

// MutHash is the hash v, about to be changed.
func (c *Call) MutHash(v Value) *Hash {
	h := c.Hash(v)
	c.Mutate(v)
	return h
}

// Symbol converts a symbol or a string, as a method's name is converted.
func (c *Call) Symbol(v Value) *Symbol {
	if c.Kind(v) == KindSymbol {
		return v.RawSymbol()
	}
	s, ok := c.AsString(v)
	if !ok {
		c.Raise(TypeError, "%s is not a symbol nor a string", c.Inspect(v))
	}
	if !s.IsASCII() && s.Encoding() == UTF8 && !utf8.ValidString(s.view()) {
		c.Raise(EncodingError, "invalid symbol in encoding UTF-8 :%s", c.Inspect(s.Value()))
	}
	return c.NewSymbol(s.Text())
}

// Range is the range v. Its ends keep labels of their own.
func (c *Call) Range(v Value) *Range { return c.need(v, KindRange, "Range").RawRange() }

// Proc is the proc v.
func (c *Call) Proc(v Value) *Proc { return c.need(v, KindProc, "Proc").RawProc() }

// Class is the class or module v.
func (c *Call) Class(v Value) *Class {
	if c.Kind(v) != KindClass {
		c.Raise(TypeError, "class or module required")
	}
	return v.RawClass()
}

func (c *Call) need(v Value, k Kind, name string) Value {
	if c.Kind(v) != k {
		c.Raise(TypeError, "wrong argument type %s (expected %s)", c.TypeName(v), name)
	}
	return v
}

// Convert is v if it is of kind k, and otherwise what its method gives, raising
// TypeError if it has none or gives another kind.
func (c *Call) Convert(v Value, k Kind, class string, method *Symbol) Value {
	if c.Kind(v) == k {
		return v
	}
	converted, ok := c.sendConversion(v, method)
	if !ok {
		c.raiseNoConversion(v, class)
	}
	if c.Kind(converted) != k {
		c.raiseBadConversion(v, class, method, converted)
	}
	return converted
}

// TryConvert is Convert, but reports false if v has no such method or it gives nil.
func (c *Call) TryConvert(v Value, k Kind, class string, method *Symbol) (Value, bool) {
	if c.Kind(v) == k {
		return v, true
	}
	converted, ok := c.sendConversion(v, method)
	if !ok || c.IsNil(converted) {
		return Value{}, false
	}
	if c.Kind(converted) != k {
		c.raiseBadConversion(v, class, method, converted)
	}
	return converted, true
}

func (c *Call) sendConversion(v Value, method *Symbol) (Value, bool) {
	c.converting = true
	converted, ok := c.TrySend(v, method)
	c.converting = false
	return converted, ok
}

func (c *Call) raiseNoConversion(v Value, class string) {
	c.Raise(TypeError, "no implicit conversion of %s into %s", c.TypeName(v), class)
}

func (c *Call) raiseBadConversion(v Value, class string, method *Symbol, got Value) {
	from := c.ClassOf(v)
	c.Raise(TypeError, "can't convert %s to %s (%s#%s gives %s)", from, class, from, method, c.ClassOf(got))
}

// TypeName is how a conversion error names v: nil, true, false or its class.
func (c *Call) TypeName(v Value) string {
	switch c.Kind(v) {
	case KindNil:
		return "nil"
	case KindTrue:
		return "true"
	case KindFalse:
		return "false"
	}
	return c.ClassOf(v).String()
}
