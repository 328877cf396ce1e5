package openssl

import (
	"crypto"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"errors"
	"math/big"
	"time"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var hashes = map[string]crypto.Hash{
	"MD5": crypto.MD5, "SHA1": crypto.SHA1, "SHA224": crypto.SHA224, "SHA256": crypto.SHA256, "SHA384": crypto.SHA384, "SHA512": crypto.SHA512,
	"SHA512-256": crypto.SHA512_256, "SHA3-256": crypto.SHA3_256, "SHA3-384": crypto.SHA3_384, "SHA3-512": crypto.SHA3_512,
}

// hashOf reads the name of a hash. Nil names none, which is 0.
func hashOf(c *call, name value) crypto.Hash {
	if c.IsNil(name) {
		return 0
	}
	hash, ok := hashes[c.Str(name)]
	if !ok {
		c.Raise(pkeyError, "unsupported digest algorithm: %s", c.Str(name))
	}
	return hash
}

// sign signs a digest, or with Ed25519 a whole message. A salt length asks for RSA-PSS.
func sign(c *call, _ value, args rt.Args) value {
	hash, message := hashOf(c, args[1]), bytesOf(c, args[2])
	var signature []byte
	var err error
	switch private := keyOf(c, args[0]).private.(type) {
	case *rsa.PrivateKey:
		if c.IsNil(args[3]) || hash == 0 {
			signature, err = rsa.SignPKCS1v15(nil, private, hash, message)
		} else {
			signature, err = rsa.SignPSS(chance(c), private, hash, message, &rsa.PSSOptions{SaltLength: c.Int32(args[3])})
		}
	case *ecdsa.PrivateKey: // given no source of chance, it follows RFC 6979
		signature, err = private.Sign(nil, message, hashOfSize(hash, len(message)))
	case ed25519.PrivateKey:
		signature = ed25519.Sign(private, message)
	default:
		err = errors.New("this key cannot sign")
	}
	check(c, pkeyError, err)
	return binary(c, signature)
}

// hashOfSize returns hash, or if that is none then one whose digests have this size.
func hashOfSize(hash crypto.Hash, size int) crypto.Hash {
	for _, candidate := range []crypto.Hash{crypto.SHA1, crypto.SHA224, crypto.SHA384, crypto.SHA512} {
		if hash == 0 && candidate.Size() == size {
			return candidate
		}
	}
	if hash == 0 {
		return crypto.SHA256
	}
	return hash
}

func verify(c *call, _ value, args rt.Args) value {
	hash, message, signature := hashOf(c, args[1]), bytesOf(c, args[2]), bytesOf(c, args[4])
	switch public := keyOf(c, args[0]).public.(type) {
	case *rsa.PublicKey:
		if c.IsNil(args[3]) || hash == 0 {
			return rt.Bool(rsa.VerifyPKCS1v15(public, hash, message, signature) == nil)
		}
		return rt.Bool(rsa.VerifyPSS(public, hash, message, signature, &rsa.PSSOptions{SaltLength: c.Int32(args[3])}) == nil)
	case *ecdsa.PublicKey:
		return rt.Bool(ecdsa.VerifyASN1(public, message, signature))
	case ed25519.PublicKey:
		return rt.Bool(ed25519.Verify(public, message, signature))
	}
	return c.Raise(pkeyError, "this key cannot verify")
}

// oaepOptions reads a hash, the mask's hash and a label. With no hash it returns
// nil, for the padding of PKCS #1 v1.5.
func oaepOptions(c *call, args rt.Args) *rsa.OAEPOptions {
	if c.IsNil(args[0]) {
		return nil
	}
	return &rsa.OAEPOptions{Hash: hashOf(c, args[0]), MGFHash: hashOf(c, args[1]), Label: bytesOf(c, args[2])}
}

func encrypt(c *call, _ value, args rt.Args) value {
	public, ok := keyOf(c, args[0]).public.(*rsa.PublicKey)
	if !ok {
		c.Raise(pkeyError, "this key cannot encrypt")
	}
	message, options := bytesOf(c, args[1]), oaepOptions(c, args[2:])
	if options == nil {
		return binary(c, encryptPKCS1(c, public, message))
	}
	out, err := rsa.EncryptOAEPWithOptions(chance(c), public, message, options)
	check(c, pkeyError, err)
	return binary(c, out)
}

// encryptPKCS1 follows section 7.2.1 of RFC 8017, as Go's own takes no source of chance.
func encryptPKCS1(c *call, public *rsa.PublicKey, message []byte) []byte {
	const leastPadding = 11
	block, random := make([]byte, public.Size()), chance(c)
	if len(message) > len(block)-leastPadding {
		c.Raise(pkeyError, "data too large for key size")
	}
	block[1] = 2
	for i := 2; i < len(block)-len(message)-1; i++ {
		block[i] = byte(1 + random.Uint64()%255)
	}
	copy(block[len(block)-len(message):], message)
	n := new(big.Int).SetBytes(block)
	return n.Exp(n, big.NewInt(int64(public.E)), public.N).FillBytes(block)
}

func decrypt(c *call, _ value, args rt.Args) value {
	private, ok := keyOf(c, args[0]).private.(*rsa.PrivateKey)
	if !ok {
		c.Raise(pkeyError, "private key needed.")
	}
	var options crypto.DecrypterOpts
	if oaep := oaepOptions(c, args[2:]); oaep != nil {
		options = oaep
	}
	out, err := private.Decrypt(nil, bytesOf(c, args[1]), options)
	check(c, pkeyError, err)
	return binary(c, out)
}

// agree returns the secret that a private key shares with the owner of a public one.
func agree(c *call, _ value, args rt.Args) value {
	own, other := keyOf(c, args[0]).private, keyOf(c, args[1]).public
	var err error
	if onCurve, ok := own.(*ecdsa.PrivateKey); ok {
		own, err = onCurve.ECDH()
		check(c, pkeyError, err)
	}
	if onCurve, ok := other.(*ecdsa.PublicKey); ok {
		other, err = onCurve.ECDH()
		check(c, pkeyError, err)
	}
	private, isPrivate := own.(*ecdh.PrivateKey)
	public, isPublic := other.(*ecdh.PublicKey)
	if !isPrivate || !isPublic {
		c.Raise(pkeyError, "these keys cannot derive a secret")
	}
	secret, err := private.ECDH(public)
	check(c, pkeyError, err)
	return binary(c, secret)
}

// verifyChain returns the certificates from the first to one that is trusted, or
// else a symbol for what is wrong.
func verifyChain(c *call, _ value, args rt.Args) value {
	parse := func(v value) *x509.Certificate {
		c.Step(10_000)
		certificate, err := x509.ParseCertificate(bytesOf(c, v))
		check(c, baseError, err)
		if public, ok := certificate.PublicKey.(*rsa.PublicKey); ok && public.N.BitLen() > maxRSABits {
			c.Raise(baseError, "an RSA key has at most %d bits", maxRSABits)
		}
		return certificate
	}
	pool := func(list value) *x509.CertPool {
		pool := x509.NewCertPool()
		for i := 0; i < c.Array(list).Len(); i++ {
			pool.AddCert(parse(c.Array(list).At(i)))
		}
		return pool
	}
	chains, err := parse(args[0]).Verify(x509.VerifyOptions{
		Roots: pool(args[1]), Intermediates: pool(args[2]), CurrentTime: time.Unix(max(int64(c.Int(args[3])), 0), 0),
		KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageAny},
	})
	var invalid x509.CertificateInvalidError
	switch {
	case errors.As(err, &invalid) && invalid.Reason == x509.Expired:
		return rt.Intern("dates").Value()
	case err != nil:
		return rt.Intern("issuer").Value()
	}
	out := c.NewArray(len(chains[0]))
	for _, certificate := range chains[0] {
		out.Push(c, binary(c, certificate.Raw))
	}
	return out.Value()
}
