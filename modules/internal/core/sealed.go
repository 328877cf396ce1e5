package core

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/sealed"
)

// What String#strip removes from each end.
const (
	space = "\x00\t\n\v\f\r "
)

// base64Width is the length of the lines that pack("m") makes.
const base64Width = 60

// defineSealed gives the core's natives their sealed forms. With those of Base64, URI, CGI,
// JSON and the digests, they are all that can be done to a secret without opening it.
func defineSealed(b *rt.Builder) {
	str, array := b.Class(rt.StringClass), b.Class(rt.ArrayClass)
	str.Sealed(onSelf(func(_ *rt.Call, self rt.Value, _ rt.Text) rt.Value { return self }), "to_s")
	str.Sealed(onSelf(func(c *rt.Call, self rt.Value, _ rt.Text) rt.Value { return c.FreezeSealed(self) }), "freeze")
	str.Sealed(onSelf(func(_ *rt.Call, _ rt.Value, t rt.Text) rt.Value { return rt.Bool(len(t.Bytes()) == 0) }), "empty?")
	str.Sealed(onSelf(func(c *rt.Call, _ rt.Value, t rt.Text) rt.Value { return c.NewText(t, rt.Binary) }), "b")
	str.Sealed(rewriting(func(_ *rt.Call, t rt.Text) rt.Text { return t }), "dup")
	str.Sealed(equalsEmpty, "==")
	str.Sealed(forceEncoding, "force_encoding")
	str.Sealed(encodeAsItIs, "encode")
	b.Class(rt.KernelModule).Sealed(func(c *rt.Call, _ rt.Value, args rt.Args, _ rt.Func) (rt.Value, bool) {
		_, isSealed := c.SealedText(args[0])
		return args[0], isSealed
	}, "String")
	str.Sealed(onSelf(func(c *rt.Call, self rt.Value, t rt.Text) rt.Value {
		if c.IsFrozenSealed(self) {
			return c.NewText(t, c.EncodingOfSealed(self))
		}
		return self
	}), "+@")
	b.Class(rt.KernelModule).Sealed(onSelf(func(c *rt.Call, self rt.Value, _ rt.Text) rt.Value { return rt.Bool(c.IsFrozenSealed(self)) }), "frozen?")

	str.Sealed(trimming(space, space), "strip")
	str.Sealed(trimming(space, ""), "lstrip")
	str.Sealed(trimming("", space), "rstrip")
	str.Sealed(rewriting(sealed.Chomp), "chomp")
	defineSealedEdits(str)

	str.Sealed(joining(func(c *rt.Call, self rt.Value, t rt.Text) rt.Value { return c.NewText(t, c.EncodingOfSealed(self)) }), "+")
	str.Sealed(joining(func(c *rt.Call, self rt.Value, t rt.Text) rt.Value {
		c.SetText(self, t)
		return self
	}), "<<", "concat")
	array.Sealed(sealed.Splicing(nil), "join")
	str.Sealed(formatting(func(self rt.Value, _ rt.Args) rt.Value { return self }), "%")
	b.Class(rt.KernelModule).Sealed(formatting(func(_ rt.Value, args rt.Args) rt.Value { return args.At(0) }), "format")

	array.Sealed(sealed.Whole(rt.USASCII, packing), "pack")
	array.Sealed(sealed.Decoding(sealed.Unhex, func(c *rt.Call, self rt.Value, args rt.Args) (rt.Value, bool) {
		return c.Array(self).At(0), c.Array(self).Len() == 1 && c.Keywords() == nil && are(c, args, "H*")
	}), "pack")
	hexadecimal := sealed.Whole(rt.USASCII, func(c *rt.Call, self rt.Value, args rt.Args) (rt.Value, sealed.Coder, bool) {
		return self, sealed.Hex, c.Keywords() == nil && are(c, args, "H*")
	})
	str.Sealed(hexadecimal, "unpack1")
	str.Sealed(func(c *rt.Call, self rt.Value, args rt.Args, plain rt.Func) (rt.Value, bool) {
		if c.Block() != nil {
			return rt.Nil, false
		}
		digits, ok := hexadecimal(c, self, args, plain)
		if ok {
			digits = c.ArrayOf(digits)
		}
		return digits, ok
	}, "unpack")
	str.Sealed(sealed.Decoding(sealed.Unbase64, func(c *rt.Call, self rt.Value, args rt.Args) (rt.Value, bool) {
		return self, c.Keywords() == nil && (are(c, args, "m") || are(c, args, "m0"))
	}), "unpack1")
}

// onSelf makes the sealed form of a method that is given no argument.
func onSelf(do func(c *rt.Call, self rt.Value, t rt.Text) rt.Value) rt.SealedFunc {
	return func(c *rt.Call, self rt.Value, args rt.Args, _ rt.Func) (rt.Value, bool) {
		if text, isSealed := c.SealedText(self); isSealed && len(args) == 0 {
			return do(c, self, text), true
		}
		return rt.Nil, false
	}
}

func rewriting(rewrite func(c *rt.Call, t rt.Text) rt.Text) rt.SealedFunc {
	return onSelf(func(c *rt.Call, self rt.Value, t rt.Text) rt.Value {
		return c.NewText(rewrite(c, t), c.EncodingOfSealed(self))
	})
}

func trimming(left, right string) rt.SealedFunc {
	return rewriting(func(c *rt.Call, t rt.Text) rt.Text { return sealed.Trim(c, t, left, right) })
}

// are reports whether the arguments are exactly these strings.
func are(c *rt.Call, args rt.Args, texts ...string) bool {
	return slices.EqualFunc(args, texts, func(v rt.Value, text string) bool {
		return c.Kind(v) == rt.KindString && !c.Interp().IsSealed(v) && c.Str(v) == text
	})
}

// equalsEmpty is == with an empty string, which is empty? by another name.
func equalsEmpty(c *rt.Call, self rt.Value, args rt.Args, _ rt.Func) (rt.Value, bool) {
	text, isSealed := c.SealedText(self)
	if !isSealed || !are(c, args, "") {
		return rt.Nil, false
	}
	return rt.Bool(len(text.Bytes()) == 0), true
}

// encodingOf returns the encoding that a method gives an empty string in the encoding of self.
func encodingOf(c *rt.Call, self rt.Value, args rt.Args, plain rt.Func) rt.Encoding {
	return c.String(plain(c, c.NewStringAs("", c.EncodingOfSealed(self)), args)).Encoding()
}

func forceEncoding(c *rt.Call, self rt.Value, args rt.Args, plain rt.Func) (rt.Value, bool) {
	text, isSealed := c.SealedText(self)
	if isSealed {
		encoding := encodingOf(c, self, args, plain)
		c.SetText(self, text)
		c.SetEncodingOfSealed(self, encoding)
	}
	return self, isSealed
}

// encodeAsItIs covers encode to the encoding that a string has, which looks at none of its bytes.
func encodeAsItIs(c *rt.Call, self rt.Value, args rt.Args, plain rt.Func) (rt.Value, bool) {
	text, isSealed := c.SealedText(self)
	if !isSealed || len(args) != 1 || c.Keywords() != nil || encodingOf(c, self, args, plain) != c.EncodingOfSealed(self) {
		return rt.Nil, false
	}
	return c.NewText(text, c.EncodingOfSealed(self)), true
}

// joining makes the sealed form of a method that puts its arguments after its receiver.
func joining(finish func(c *rt.Call, self rt.Value, t rt.Text) rt.Value) rt.SealedFunc {
	return func(c *rt.Call, self rt.Value, args rt.Args, _ rt.Func) (rt.Value, bool) {
		parts := append(rt.Args{self}, args...)
		if !slices.ContainsFunc(parts, c.Interp().IsSealed) || slices.ContainsFunc(parts, func(v rt.Value) bool { return c.Kind(v) != rt.KindString }) {
			return rt.Nil, false
		}
		var text rt.Text
		for _, part := range parts {
			text = append(text, c.TextOf(part)...)
		}
		return finish(c, self, text), true
	}
}

// looksInside matches a directive that would cut, pad or inspect a string.
var looksInside = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`%(?:[^a-zA-Z%<{]|<\w+>)*[cp]|%(?:<\w+>)?[^a-zA-Z%<{]+(?:<\w+>[^a-zA-Z%]*)?[s{]`)
})

func formatting(template func(self rt.Value, args rt.Args) rt.Value) rt.SealedFunc {
	splice := sealed.Splicing(nil)
	return func(c *rt.Call, self rt.Value, args rt.Args, plain rt.Func) (rt.Value, bool) {
		v := template(self, args)
		if c.Kind(v) != rt.KindString || c.Interp().IsSealed(v) || looksInside().MatchString(strings.ReplaceAll(c.Str(v), "%%", "")) {
			return rt.Nil, false
		}
		return splice(c, self, args, plain)
	}
}

func packing(c *rt.Call, self rt.Value, args rt.Args) (rt.Value, sealed.Coder, bool) {
	list, width := c.Array(self), 0
	if are(c, args, "m") || are(c, args, "m*") {
		width = base64Width
	}
	return list.At(0), sealed.Base64(base64.StdEncoding, width), list.Len() == 1 && c.Keywords() == nil && (width > 0 || are(c, args, "m0"))
}
