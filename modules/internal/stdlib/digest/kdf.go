package digest

import (
	"crypto/subtle"
	"encoding/binary"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/core/numeric"
)

var (
	kdfModule    = rt.NewModule(sslModule, "KDF")
	kdfError     = rt.NewClass(kdfModule, "KDFError", sslError)
	pkcs5Module  = rt.NewModule(sslModule, "PKCS5")
	randomModule = rt.NewModule(sslModule, "Random")
)

// defineKeys declares what hashing a password takes: a salt, and PBKDF2.
func defineKeys(b *rt.Builder) {
	b.Class(kdfError)
	b.Class(kdfModule).Static().Def("pbkdf2_hmac(password, salt:, iterations:, length:, hash:) -> String", func(c *call, _ value, args rt.Args) value {
		keyword := func(name string) value {
			v, _ := c.Keyword(name)
			return v
		}
		return pbkdf2(c, rt.Args{args[0], keyword("salt"), keyword("iterations"), keyword("length"), keyword("hash")})
	})
	b.Class(pkcs5Module).Static().Def("pbkdf2_hmac(password, salt, iterations, length, hash) -> String", func(c *call, _ value, args rt.Args) value {
		return pbkdf2(c, args)
	})
	b.Class(randomModule).Static().Def("random_bytes(size) -> String", func(c *call, _ value, args rt.Args) value {
		return c.NewStringBytes(numeric.SystemBytes(c, c.Int(args[0])), rt.Binary)
	})
}

// pbkdf2 follows RFC 8018 itself, because crypto/pbkdf2 cannot be interrupted.
func pbkdf2(c *call, args rt.Args) value {
	salt, iterations, length := c.Str(args[1]), c.Int(args[2]), c.Int(args[3])
	mac := algorithmOf(c, args[4]).keyed(c, args[0]).hash
	switch {
	case length < 0:
		c.Raise(rt.ArgumentError, "negative string size (or size too big)")
	case iterations < 1:
		c.Raise(kdfError, "PKCS5_PBKDF2_HMAC: invalid iteration count")
	}
	key := c.NewBuffer(0)
	key.SetEncoding(rt.Binary)
	for index := uint32(1); key.Len() < length; index++ {
		block, link := make([]byte, mac.Size()), binary.BigEndian.AppendUint32(nil, index)
		mac.Reset()
		feed(c, mac, salt)
		for range iterations {
			c.Step(mac.Size())
			mac.Write(link)
			link = mac.Sum(link[:0])
			subtle.XORBytes(block, block, link)
			mac.Reset()
		}
		key.AppendBytes(c, block[:min(len(block), length-key.Len())])
	}
	return key.Value()
}
