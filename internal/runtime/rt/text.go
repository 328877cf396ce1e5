package rt

import (
	"strconv"

	"github.com/adjutant/adjutant/internal/runtime/numfmt"
)

// ToS converts v as interpolation does.
func (c *Call) ToS(v Value) *String {
	if c.Kind(v) != KindString {
		text := c.Send(v, symToS)
		if c.Kind(text) != KindString {
			text = c.NewString(c.DefaultToS(v))
		}
		v = text
	}
	return c.String(v)
}

// AppendToS adds v to buf as interpolation does.
func (c *Call) AppendToS(buf *String, v Value) {
	var digits [32]byte
	switch k := c.Kind(v); {
	case k == KindInt && c.in.Fast.Basic:
		buf.AppendBytes(c, appendInt(digits[:0], v.RawInt()))
	case k == KindFloat && c.in.Fast.Basic:
		buf.AppendBytes(c, numfmt.AppendFloat(digits[:0], v.RawFloat()))
	case k == KindSymbol && c.in.Fast.Basic:
		buf.Append(c, v.RawSymbol().name)
	default:
		buf.AppendString(c, c.ToS(v))
	}
}

// shortInterpolation is the most bytes that RawInterpolate joins.
const shortInterpolation = 128

// RawInterpolate is the usual interpolation: a short one of unlabelled integers and
// strings that are known to be ASCII. It returns nil for any other.
func (in *Interp) RawInterpolate(parts []Value) *String {
	const widestInt = 20
	var buffer [shortInterpolation + widestInt]byte
	text := buffer[:0]
	for _, part := range parts {
		switch {
		case part.p == tag(KindInt) && in.Fast.Basic && len(text) <= shortInterpolation:
			text = appendInt(text, part.RawInt())
		case part.RawIs(KindString) && part.RawHeader().label == 0 && part.RawString().KnownASCII() && len(text)+part.RawString().Len() <= shortInterpolation:
			text = append(text, part.RawString().view()...)
		default:
			return nil
		}
	}
	s := in.allocString(len(text))
	copy(s.spare(), text)
	s.size, s.flags = uint32(len(text)), flagASCII
	return s
}

// appendInt is strconv.AppendInt in base 10, without its copying for the usual number.
// There must be room for 20 bytes.
func appendInt(to []byte, n int64) []byte {
	if n < 0 || n >= 1e9 {
		return strconv.AppendInt(to, n, 10)
	}
	end := len(to) + 1
	for limit := int64(10); n >= limit; limit *= 10 {
		end++
	}
	to = to[:end]
	for rest := uint32(n); ; rest /= 10 {
		end--
		if to[end] = byte('0' + rest%10); rest < 10 {
			return to
		}
	}
}

// CompatibilityError is Encoding::CompatibilityError, and EncodingClass its namespace.
var (
	EncodingClass      = NewClass(ObjectClass, "Encoding", ObjectClass)
	CompatibilityError = NewClass(EncodingClass, "CompatibilityError", EncodingError)
)

// AppendString adds t at the end of s, which takes t's encoding if only t holds
// more than ASCII. It raises if both do, in different encodings.
func (s *String) AppendString(c *Call, t *String) {
	if t.KnownASCII() && s.size < s.room && t.size <= s.room-s.size {
		copy(s.spare(), t.view())
		s.size += t.size
		return
	}
	if s.aux != t.aux && !t.IsASCII() {
		if !s.IsASCII() {
			c.Raise(CompatibilityError, "incompatible character encodings: %s and %s", s.Encoding().describe(), t.Encoding().describe())
		}
		s.aux = t.aux
	}
	s.Append(c, t.view())
}

func (e Encoding) describe() string {
	switch e {
	case UTF8:
		return "UTF-8"
	case Binary:
		return "BINARY (ASCII-8BIT)"
	case USASCII:
		return "US-ASCII"
	}
	return "an encoding that must first be converted with encode"
}

// DefaultToS is Kernel#to_s.
func (c *Call) DefaultToS(v Value) string {
	c.Touch(v)
	return "#<" + c.ClassOf(v).String() + ":" + address(c.in.identity(v)) + ">"
}

// Inspect is v.inspect.
func (c *Call) Inspect(v Value) string {
	if text, ok := c.TrySend(v, symInspect); ok {
		return c.ToS(text).Text()
	}
	return c.DefaultToS(v)
}

// Describe is how a NoMethodError names its receiver.
func (c *Call) Describe(v Value) string {
	switch k := c.Kind(v); {
	case k <= KindTrue:
		return c.TypeName(v)
	case k == KindClass && v.RawClass().module:
		return "module " + c.spokenName(v.RawClass())
	case k == KindClass:
		return "class " + c.spokenName(v.RawClass())
	case v.RawClassOf() == MainSingleton:
		return "main"
	case v.RawClassOf().singleton:
		return c.DefaultToS(v)
	}
	return "an instance of " + c.spokenName(c.ClassOf(v))
}

// spokenName is k's name, or what a script's own k.name says that it is.
func (c *Call) spokenName(k *Class) string {
	if m := c.in.FindMethod(k.class, FieldName); m != nil && m.Kind != MethodNative {
		var name Value
		c.Guard(FieldName, k.Value(), Value{}, func() { c.Rescue(func() { name = c.Invoke(m, k.Value(), Invocation{}) }) })
		if c.Kind(name) == KindString {
			return c.Str(name)
		}
	}
	return k.String()
}
