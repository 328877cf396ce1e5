// Package text is Ruby's String, Symbol and Encoding.
//
// Strings work in UTF-8, US-ASCII, binary and the one-byte encodings Latin-1 and
// Windows-1252. UTF-16 and UTF-32 text can be measured, sliced, compared and
// converted; whatever would interpret it asks for a conversion first.
//
// The methods that exist only to match a pattern are in package pattern, and
// String#% and String#unpack in package format.
package text

import "github.com/adjutant/adjutant/internal/runtime/rt"

// The runtime's names, as every library spells them.
type (
	value     = rt.Value
	call      = rt.Call
	arguments = rt.Args
)

// Define declares String, Symbol and Encoding.
func Define(b *rt.Builder) {
	str := b.Class(rt.StringClass)
	for _, define := range []func(rt.Definer){
		defineString, defineCompare, defineSlice, defineBytes, defineSearch, defineSplit, defineEach,
		defineCase, defineTrim, defineTranslate, defineSuccessor, defineInspect, defineEncode,
	} {
		define(str)
	}
	defineSymbol(b.Class(rt.SymbolClass))
	defineEncoding(b)
}

// inPlace makes the ! form of a method that returns a changed copy. It answers
// nil when nothing changed.
func inPlace(fn rt.Func) rt.Func {
	return func(c *call, self value, args arguments) value {
		s := c.MutString(self)
		changed := c.String(fn(c, self, args))
		if changed.Peek() == s.Peek() {
			return rt.Nil
		}
		s.Share(changed)
		return self
	}
}

// replacing is inPlace for the ! forms that always answer the receiver.
func replacing(fn rt.Func) rt.Func {
	return func(c *call, self value, args arguments) value {
		c.MutString(self).Share(c.String(fn(c, self, args)))
		return self
	}
}

// newBuffer makes an empty string with room for n bytes.
func newBuffer(c *call, n int, enc rt.Encoding) *rt.String {
	out := c.NewBuffer(n)
	out.SetEncoding(enc)
	return out
}

// plainCopy is a String, never a subclass, with the text of s.
func plainCopy(c *call, s *rt.String) value { return c.Substring(s, 0, s.Len()) }
