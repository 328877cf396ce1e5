// Package securerandom is Ruby's securerandom library, and random/formatter,
// which it is built on. Its bytes come from the host's effect handler.
package securerandom

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/core/numeric"
)

var (
	// Formatter is random/formatter, which gives every Random hex, uuid and the like.
	Formatter = &rt.Library{Names: []string{"random/formatter"}, Define: defineFormatter}
	// Library is securerandom.
	Library = &rt.Library{Names: []string{"securerandom"}, Needs: []*rt.Library{Formatter}, Define: define}

	module = rt.NewModule(rt.ObjectClass, "SecureRandom")

	symBytes        = rt.Intern("bytes")
	symGenRandom    = rt.Intern("gen_random")
	symRandomNumber = rt.Intern("random_number")
)

// defaultLength is the bytes or characters that are drawn when no number is given.
const defaultLength = 16

func define(b *rt.Builder) {
	k := b.Class(module)
	k.StringConst("VERSION", "0.4.1")
	k = k.Static().Include(numeric.FormatterModule)
	k.Def("bytes, gen_random(size) -> String", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		return c.NewStringBytes(numeric.SystemBytes(c, c.Int(args[0])), rt.Binary)
	})
}

func defineFormatter(b *rt.Builder) {
	k := b.Class(numeric.FormatterModule)
	k.Private().Def("gen_random(size)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return c.Send(self, symBytes, args[0])
	})
	k.Private().Def("choose(source, length) -> String", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return chooseFrom(c, self, args[0], c.Int(args[1]))
	})
	k.Def("random_bytes(size = 16)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return c.Send(self, symGenRandom, rt.Int(length(c, args)))
	})
	k.Def("hex(size = 16) -> String", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return encoded(c, self, args, hex.EncodeToString)
	})
	k.Def("base64(size = 16) -> String", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return encoded(c, self, args, base64.StdEncoding.EncodeToString)
	})
	k.Def("urlsafe_base64(size = 16, padding = false) -> String", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		if c.Truthy(args.At(1)) {
			return encoded(c, self, args, base64.URLEncoding.EncodeToString)
		}
		return encoded(c, self, args, base64.RawURLEncoding.EncodeToString)
	})
	k.Def("uuid, uuid_v4 -> String", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		var id [16]byte
		copy(id[:], draw(c, self, len(id)))
		return formatUUID(c, id, 4)
	})
	k.Def("uuid_v7(extra_timestamp_bits: 0) -> String", uuidV7)
	k.Def("alphanumeric(length = 16, chars: nil) -> String", alphanumeric)
}

func length(c *rt.Call, args rt.Args) int {
	if !c.Truthy(args.At(0)) {
		return defaultLength
	}
	return c.Int(args[0])
}

func draw(c *rt.Call, self rt.Value, n int) string {
	return c.Str(c.Send(self, symGenRandom, rt.Int(n)))
}

func encoded(c *rt.Call, self rt.Value, args rt.Args, encode func([]byte) string) rt.Value {
	bytes := draw(c, self, length(c, args))
	c.Charge(rt.Product(len(bytes), 3)) // a copy, and its text
	return c.NewStringAs(encode([]byte(bytes)), rt.USASCII)
}

// formatUUID sets the version and variant of RFC 9562.
func formatUUID(c *rt.Call, id [16]byte, version byte) rt.Value {
	id[6], id[8] = id[6]&0x0f|version<<4, id[8]&0x3f|0x80
	text := hex.EncodeToString(id[:])
	return c.NewStringAs(text[:8]+"-"+text[8:12]+"-"+text[12:16]+"-"+text[16:20]+"-"+text[20:], rt.USASCII)
}

func uuidV7(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
	const spareBits, perMillisecond = 12, 1_000_000
	extra := 0
	if v, given := c.Keyword("extra_timestamp_bits"); given {
		if extra = c.Int(v); extra < 0 || extra > spareBits {
			c.Raise(rt.ArgumentError, "extra_timestamp_bits must be in 0..12")
		}
	}
	var id [16]byte
	copy(id[6:], draw(c, self, 10))
	now, random := c.Effects().Now(), spareBits-extra
	fraction := uint64(now.Nanosecond()%perMillisecond) << extra / perMillisecond
	binary.BigEndian.PutUint64(id[:], uint64(now.UnixMilli())<<16|fraction<<random|binary.BigEndian.Uint64(id[:])&(1<<random-1))
	return formatUUID(c, id, 7)
}

func alphanumeric(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	if chars, given := c.Keyword("chars"); given {
		return chooseFrom(c, self, chars, length(c, args))
	}
	out := choose(c, self, len(alphabet), length(c, args), func(out *rt.String, i int) { out.AppendByte(c, alphabet[i]) })
	out.SetEncoding(rt.USASCII)
	return out.Value()
}

func chooseFrom(c *rt.Call, self, source rt.Value, n int) rt.Value {
	chars := c.Array(source)
	if chars.Len() == 0 {
		c.Raise(rt.ArgumentError, "chars must not be empty")
	}
	return choose(c, self, chars.Len(), n, func(out *rt.String, i int) { c.AppendToS(out, chars.At(i)) }).Value()
}

// choose makes n choices among size things. Each number it draws has up to 32
// bits, and serves for as many choices as it has digits in that base.
func choose(c *rt.Call, self rt.Value, size, n int, add func(out *rt.String, i int)) *rt.String {
	limit, digits := size, 1
	for size > 1 && limit*size <= 1<<32 {
		limit, digits = limit*size, digits+1
	}
	out := c.NewBuffer(max(n, 0))
	for ; n > 0; n -= digits {
		drawn := uint(c.Int(c.Send(self, symRandomNumber, rt.Int(limit))))
		for range min(n, digits) {
			add(out, int(drawn%uint(size)))
			drawn /= uint(size)
		}
	}
	return out
}
