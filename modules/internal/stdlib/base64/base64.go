// Package base64 is the library base64, on top of pack and unpack.
package base64

import (
	"encoding/base64"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/sealed"
)

// Library is base64.
var Library = &rt.Library{Names: []string{"base64"}, Define: define}

var (
	module             = rt.NewModule(rt.ObjectClass, "Base64")
	symPack, symUnpack = rt.Intern("pack"), rt.Intern("unpack1")
)

func encoder(template string) rt.Func {
	return func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		return c.Send(c.ArrayOf(args[0]), symPack, c.NewString(template))
	}
}

func decoder(template string) rt.Func {
	return func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		return c.Send(args[0], symUnpack, c.NewString(template))
	}
}

func define(b *rt.Builder) {
	d, encode, decode := b.Class(module).Functions(), encoder("m0"), decoder("m0")
	d.Def("encode64(bytes) -> String", encoder("m"))
	d.Def("decode64(text) -> String", decoder("m"))
	d.Def("strict_encode64(bytes) -> String", encode)
	d.Def("strict_decode64(text) -> String", decode)
	d.Def("urlsafe_encode64(bytes, padding: true) -> String", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		text := strings.NewReplacer("+", "-", "/", "_").Replace(c.Str(encode(c, self, args)))
		if !c.Flag("padding", true) {
			text = strings.TrimRight(text, "=")
		}
		return c.NewStringAs(text, rt.USASCII)
	}).Sealed(sealed.Whole(rt.USASCII, func(c *rt.Call, _ rt.Value, args rt.Args) (rt.Value, sealed.Coder, bool) {
		if c.Flag("padding", true) {
			return args[0], sealed.Base64(base64.URLEncoding, 0), true
		}
		return args[0], sealed.Base64(base64.RawURLEncoding, 0), true
	}))
	d.Def("urlsafe_decode64(text) -> String", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		text := strings.NewReplacer("-", "+", "_", "/").Replace(c.Str(args[0]))
		if !strings.HasSuffix(text, "=") {
			text += strings.Repeat("=", -len(text)&3)
		}
		return decode(c, self, rt.Args{c.NewString(text)})
	}).Sealed(sealed.Decoding(sealed.Unbase64, func(_ *rt.Call, _ rt.Value, args rt.Args) (rt.Value, bool) { return args[0], true }))
}
