package openssl

import (
	"crypto"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rsa"
	"crypto/x509"
	"math/big"
	"math/rand/v2"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// One operation on a key cannot be interrupted, so keys have a greatest size.
const (
	minRSABits  = 1024
	maxRSABits  = 8192
	maxKeyBytes = 5 << 10
)

// A key is a public key, and its private half or nil.
type key struct{ public, private any }

var curves = map[string]elliptic.Curve{"P-224": elliptic.P224(), "P-256": elliptic.P256(), "P-384": elliptic.P384(), "P-521": elliptic.P521()}

// parseKey reads DER in any of the usual forms. It reports false for anything else.
func parseKey(c *call, v value) (key, bool) {
	der := bytesOf(c, v)
	if len(der) > maxKeyBytes {
		return key{}, false
	}
	c.Step(len(der) * len(der) / 64)
	for _, parse := range []func([]byte) (any, error){
		x509.ParsePKCS8PrivateKey,
		x509.ParsePKIXPublicKey,
		func(der []byte) (any, error) { return x509.ParsePKCS1PrivateKey(der) },
		func(der []byte) (any, error) { return x509.ParseECPrivateKey(der) },
		func(der []byte) (any, error) { return x509.ParsePKCS1PublicKey(der) },
	} {
		if parsed, err := parse(der); err == nil {
			k := key{public: parsed}
			if private, ok := parsed.(interface{ Public() crypto.PublicKey }); ok {
				k = key{private.Public(), parsed}
			}
			public, isRSA := k.public.(*rsa.PublicKey)
			return k, !isRSA || public.N.BitLen() <= maxRSABits
		}
	}
	return key{}, false
}

func keyOf(c *call, v value) key {
	k, ok := parseKey(c, v)
	if !ok {
		c.Raise(pkeyError, "Could not parse PKey")
	}
	return k
}

// readKey returns a hash that describes a key, or nil. It has the key's kind, its
// forms as DER, and its raw bytes where it has such.
func readKey(c *call, _ value, args rt.Args) value {
	k, ok := parseKey(c, args[0])
	if !ok {
		return rt.Nil
	}
	out := c.NewHash(0)
	text := func(name, text string) { out.Set(c, rt.Intern(name).Value(), c.NewString(text)) }
	bytes := func(name string) func([]byte, error) {
		return func(b []byte, err error) {
			check(c, pkeyError, err)
			out.Set(c, rt.Intern(name).Value(), binary(c, b))
		}
	}
	switch public := k.public.(type) {
	case *rsa.PublicKey:
		text("kind", "RSA")
		bytes("raw_public")(x509.MarshalPKCS1PublicKey(public), nil)
	case *ecdsa.PublicKey:
		text("kind", "EC")
		text("curve", public.Params().Name)
		bytes("raw_public")(public.Bytes())
	case ed25519.PublicKey:
		text("kind", "ED25519")
		bytes("raw_public")(public, nil)
	case *ecdh.PublicKey:
		text("kind", "X25519")
		bytes("raw_public")(public.Bytes(), nil)
	default:
		return rt.Nil
	}
	bytes("public")(x509.MarshalPKIXPublicKey(k.public))
	switch private := k.private.(type) {
	case nil:
		return out.Value()
	case *rsa.PrivateKey:
		bytes("traditional")(x509.MarshalPKCS1PrivateKey(private), nil)
	case *ecdsa.PrivateKey:
		bytes("traditional")(x509.MarshalECPrivateKey(private))
		bytes("raw_private")(private.Bytes())
	case ed25519.PrivateKey:
		bytes("raw_private")(private.Seed(), nil)
	case *ecdh.PrivateKey:
		bytes("raw_private")(private.Bytes(), nil)
	}
	bytes("private")(x509.MarshalPKCS8PrivateKey(k.private))
	return out.Value()
}

// generateKey returns a new key of RSA or of a curve, as PKCS #8. Go's own
// generators take no source of chance, and cannot be interrupted.
func generateKey(c *call, _ value, args rt.Args) value {
	var private any
	if curve, ok := curves[c.Str(args[0])]; ok {
		private = generateOnCurve(c, curve)
	} else {
		private = generateRSA(c, c.Int(args.At(1)), c.Int32(args.At(2)))
	}
	der, err := x509.MarshalPKCS8PrivateKey(private)
	check(c, pkeyError, err)
	return binary(c, der)
}

func generateOnCurve(c *call, curve elliptic.Curve) *ecdsa.PrivateKey {
	bits := curve.Params().BitSize
	for random := chance(c); ; {
		c.Step(1000)
		if private, err := ecdsa.ParseRawPrivateKey(curve, randomBits(random, bits)); err == nil {
			return private
		}
	}
}

// randomBits returns a big-endian number of at most that many bits.
func randomBits(random *rand.ChaCha8, bits int) []byte {
	b := make([]byte, (bits+7)/8)
	_, _ = random.Read(b) // which never fails
	b[0] >>= 8*len(b) - bits
	return b
}

func generateRSA(c *call, bits, exponent int) *rsa.PrivateKey {
	if bits < minRSABits || bits > maxRSABits {
		c.Raise(pkeyError, "an RSA key has from %d to %d bits", minRSABits, maxRSABits)
	}
	if exponent < 3 || exponent%2 == 0 {
		c.Raise(pkeyError, "the exponent of an RSA key is odd, and at least 3")
	}
	random, one := chance(c), big.NewInt(1)
	for {
		p, q := randomPrime(c, random, (bits+1)/2), randomPrime(c, random, bits/2)
		totient := new(big.Int).Mul(new(big.Int).Sub(p, one), new(big.Int).Sub(q, one))
		private := &rsa.PrivateKey{
			PublicKey: rsa.PublicKey{N: new(big.Int).Mul(p, q), E: exponent},
			D:         new(big.Int).ModInverse(big.NewInt(int64(exponent)), totient),
			Primes:    []*big.Int{p, q},
		}
		if private.D != nil {
			private.Precompute()
			check(c, pkeyError, private.Validate())
			return private
		}
	}
}

// randomPrime sets the top two bits, so that a product of two has all its bits.
func randomPrime(c *call, random *rand.ChaCha8, bits int) *big.Int {
	const rounds = 4 // of Miller-Rabin, besides Baillie-PSW, as FIPS 186-5 asks of random primes
	for {
		c.Step(bits * bits / 256 * bits / 256)
		n := new(big.Int).SetBytes(randomBits(random, bits))
		n.SetBit(n, bits-1, 1).SetBit(n, bits-2, 1).SetBit(n, 0, 1)
		if n.ProbablyPrime(rounds) {
			return n
		}
	}
}
