package digest

import (
	"crypto/hmac"
	"hash"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// OpenSSL is the part of the library openssl that has digests, HMAC, PBKDF2, and the names that HTTPS clients mention.
var OpenSSL = &rt.Library{Names: []string{"openssl/digest", "openssl/hmac", "openssl/ssl"}, Needs: []*rt.Library{Library}, Define: defineOpenSSL}

var (
	sslModule   = rt.NewModule(rt.ObjectClass, "OpenSSL")
	sslError    = rt.NewClass(sslModule, "OpenSSLError", rt.StandardError)
	sslDigest   = rt.NewClass(sslModule, "Digest", digestClass)
	digestError = rt.NewClass(sslDigest, "DigestError", sslError)
	hmacClass   = rt.NewClass(sslModule, "HMAC", rt.ObjectClass)
	tlsModule   = rt.NewModule(sslModule, "SSL")
	tlsError    = rt.NewClass(tlsModule, "SSLError", sslError)
)

// OpenSSLModule returns the module OpenSSL, and the class of its errors.
func OpenSSLModule() (module, errorClass *rt.Class) { return sslModule, sslError }

func defineOpenSSL(b *rt.Builder) {
	for _, class := range []*rt.Class{sslModule, sslError, digestError, tlsError} {
		b.Class(class)
	}
	tls := b.Class(tlsModule)
	tls.Const("VERIFY_NONE", rt.Int(0))
	tls.Const("VERIFY_PEER", rt.Int(1))
	tls.Const("TLS1_2_VERSION", rt.Int(0x303))
	tls.Const("TLS1_3_VERSION", rt.Int(0x304))
	static := b.Class(sslModule).Static()
	static.Def("secure_compare(a, b)", func(c *call, _ value, args rt.Args) value { return rt.Bool(sameBytes(c.Str(args[0]), c.Str(args[1]))) })
	static.Def("fixed_length_secure_compare(a, b)", func(c *call, _ value, args rt.Args) value {
		x, y := c.Str(args[0]), c.Str(args[1])
		if len(x) != len(y) {
			c.Raise(rt.ArgumentError, "inputs must be of equal length")
		}
		return rt.Bool(sameBytes(x, y))
	})
	defineSSLDigest(b)
	defineKeys(b)

	mac := b.Class(hmacClass).Allocator(allocator(0))
	defineStream(mac)
	mac.Def("inspect -> String", toS)
	mac.Private().Def("initialize(key, digest)", func(c *call, self value, args rt.Args) value {
		keyed := algorithmOf(c, args[1]).keyed(c, args[0])
		*rt.Write[state](c, self) = keyed
		return rt.Nil
	})
	for _, form := range forms {
		mac.Static().Def(form.name+"(digest, key, text) -> String", func(c *call, _ value, args rt.Args) value {
			return form.write(c, feed(c, algorithmOf(c, args[0]).keyed(c, args[1]).hash, c.Str(args[2])).Sum(nil))
		})
	}
	sealHMAC(mac)
}

func defineSSLDigest(b *rt.Builder) {
	// Each class starts a digest from all its arguments but the text, which is last.
	declare := func(class *rt.Class, name string, pick func(c *call, args rt.Args) (algorithm, rt.Args)) {
		d := b.Class(class)
		d.Private().Def("initialize("+name+"text = nil)", func(c *call, self value, args rt.Args) value {
			a, rest := pick(c, args)
			*rt.Write[state](c, self) = a.start()
			if !c.IsNil(rest.At(0)) {
				update(c, self, rest)
			}
			return rt.Nil
		})
		for _, form := range forms {
			d.Static().Def(form.name+"("+name+"text) -> String", func(c *call, _ value, args rt.Args) value {
				a, rest := pick(c, args)
				return form.write(c, feed(c, a.start().hash, c.Str(rest[0])).Sum(nil))
			})
		}
		sealSums(d.Static(), func(c *call, _ value, args rt.Args) (hash.Hash, []rt.Text) {
			a, rest := pick(c, args)
			return a.start().hash, []rt.Text{c.TextOf(rest[0])}
		})
	}
	declare(sslDigest, "name, ", func(c *call, args rt.Args) (algorithm, rt.Args) { return algorithmOf(c, args[0]), args[1:] })
	for i, a := range algorithms {
		if a.name != "" && !strings.Contains(a.name, "-") {
			declare(rt.NewClass(sslDigest, a.name, sslDigest), "", func(_ *call, args rt.Args) (algorithm, rt.Args) { return algorithm(i), args })
		}
	}
	b.Class(sslDigest).Def("name -> String", func(c *call, self value, _ rt.Args) value {
		return c.NewString(algorithms[rt.Read[state](c, self).algorithm].name)
	})
}

func named(name string) algorithm {
	name = strings.Replace(strings.ToUpper(name), "SHA-", "SHA", 1)
	for i, a := range algorithms {
		if a.name == name {
			return algorithm(i)
		}
	}
	return 0
}

// algorithmOf reads a digest, or the name of one.
func algorithmOf(c *call, v value) algorithm {
	if s, ok := rt.As[state](c, v); ok {
		s.ready(c)
		return s.algorithm
	}
	a := named(c.Str(v))
	if a == 0 {
		c.Raise(digestError, "unsupported digest algorithm: %s", c.Str(v))
	}
	return a
}

func (a algorithm) keyed(c *call, key value) state {
	text := c.Str(key)
	c.Step(len(text) / 64)
	return state{hash: hmac.New(algorithms[a].make, []byte(text)), algorithm: a}
}

// sameBytes takes as long wherever the texts differ.
func sameBytes(a, b string) bool { return hmac.Equal([]byte(a), []byte(b)) }
