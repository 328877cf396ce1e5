// Package openssl is the library openssl: ciphers, keys and certificates. Package
// digest has its digests and HMAC.
//
// Go does the cryptography, in functions from strings to strings. The classes are
// Ruby and keep their state in instance variables, so labels and snapshots need
// nothing of their own. All chance comes from the effect handler, so that a turn
// can be replayed.
package openssl

import (
	_ "embed" // for the Ruby files
	"math/rand/v2"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/core/numeric"
	"github.com/adjutant/adjutant/modules/internal/stdlib/digest"
)

type (
	value = rt.Value
	call  = rt.Call
)

var (
	//go:embed openssl.rb
	source string
	//go:embed cipher.rb
	cipherSource string
	//go:embed asn1.rb
	asn1Source string
	//go:embed pkey.rb
	pkeySource string
	//go:embed x509.rb
	x509Source string
)

// Library is openssl.
var Library = &rt.Library{Names: []string{"openssl"}, Needs: []*rt.Library{digest.OpenSSL}, Source: source}

// Keys is the ciphers, keys and certificates, which load when one is first named.
var Keys = &rt.Library{
	Names:  []string{"openssl/pkey", "openssl/cipher", "openssl/x509", "openssl/bn"},
	Needs:  []*rt.Library{Library},
	Define: define,
	Source: cipherSource + asn1Source + pkeySource + x509Source,
	Summary: &rt.Summary{
		Streams: map[string][]string{"initialize": {"read"}, "read": {"read"}, "load": {"read"}, "decode": {"read"}},
		Calls:   map[string][]string{"load_file": {"File.binread(...)"}, "add_file": {"File.binread(...)"}},
	},
}

var (
	module, baseError = digest.OpenSSLModule()

	primitives  = rt.NewModule(module, "Primitives")
	cipherClass = rt.NewClass(module, "Cipher", rt.ObjectClass)
	cipherError = rt.NewClass(cipherClass, "CipherError", baseError)
	pkeyModule  = rt.NewModule(module, "PKey")
	pkeyError   = rt.NewClass(pkeyModule, "PKeyError", baseError)
)

func define(b *rt.Builder) {
	for _, class := range []*rt.Class{cipherClass, cipherError, pkeyModule, pkeyError} {
		b.Class(class)
	}
	d := b.Class(primitives).Static()
	d.Def("crypt(algorithm, mode, key, iv, bytes, encrypting) -> Array<String>", crypt)
	d.Def("tag(algorithm, key, nonce, plain, additional) -> String", tag)
	d.Def("first_counter(key, nonce) -> String", firstCounter)
	d.Def("scrypt(password, salt, n, r, p, length) -> String", deriveScrypt)
	d.Def("read_key(der) -> data", readKey)
	d.Def("generate_key(kind, bits = nil, exponent = nil) -> String", generateKey)
	d.Def("sign(key, hash, message, salt_length) -> String", sign)
	d.Def("verify(key, hash, message, salt_length, signature) -> Boolean", verify)
	d.Def("encrypt(key, bytes, hash, mask_hash, label) -> String", encrypt)
	d.Def("decrypt(key, bytes, hash, mask_hash, label) -> String", decrypt)
	d.Def("agree(key, other) -> String", agree)
	d.Def("verify_chain(certificate, trusted, others, seconds) -> data", verifyChain)
}

func binary(c *call, b []byte) value { return c.NewStringBytes(b, rt.Binary) }

// bytesOf copies a string, and pays for the copy and for one pass over it.
func bytesOf(c *call, v value) []byte {
	text := c.Str(v)
	c.Charge(len(text))
	c.Step(len(text) / 32)
	return []byte(text)
}

// chance returns a stream of random bytes that the effect handler has seeded.
func chance(c *call) *rand.ChaCha8 { return rand.NewChaCha8([32]byte(numeric.SystemBytes(c, 32))) }

func check(c *call, class *rt.Class, err error) {
	if err != nil {
		c.Raise(class, "%v", err)
	}
}
