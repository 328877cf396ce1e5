package openssl

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/des" //nolint:gosec // scripts ask for it by name
	"crypto/subtle"
	endian "encoding/binary"
	"math"
	"math/bits"
	"slices"

	"golang.org/x/crypto/chacha20"
	"golang.org/x/crypto/chacha20poly1305"
	"golang.org/x/crypto/scrypt"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// chachaBlock is how many bytes ChaCha20 makes for each value of its counter.
const chachaBlock = 64

func blockCipher(c *call, algorithm string, key []byte) cipher.Block {
	open := aes.NewCipher
	if algorithm == "des3" {
		open = des.NewTripleDESCipher
	}
	block, err := open(key)
	check(c, cipherError, err)
	return block
}

// crypt enciphers or deciphers whole blocks. It returns them, and the IV for the
// blocks that follow.
func crypt(c *call, _ value, args rt.Args) value {
	algorithm, mode, encrypting := c.Str(args[0]), c.Str(args[1]), c.Truthy(args[5])
	key, iv, data := bytesOf(c, args[2]), bytesOf(c, args[3]), bytesOf(c, args[4])
	if algorithm == "chacha20" {
		cryptChaCha(c, key, iv, data)
		return c.ArrayOf(binary(c, data), binary(c, iv))
	}
	block := blockCipher(c, algorithm, key)
	size := block.BlockSize()
	if len(data)%size != 0 || mode != "ecb" && len(iv) != size {
		c.Raise(cipherError, "wrong final block length")
	}
	step, spare := modeOf(block, mode, encrypting), make([]byte, size)
	if step == nil {
		c.Raise(cipherError, "unsupported mode: %s", mode)
	}
	for piece := range slices.Chunk(data, size) {
		c.Step(1)
		step(piece, iv, spare)
	}
	return c.ArrayOf(binary(c, data), binary(c, iv))
}

// modeOf returns the function that changes one block in place and advances the IV.
// Go's own modes do not give up their IV, which a cipher must keep between calls.
func modeOf(block cipher.Block, mode string, encrypting bool) func(data, iv, spare []byte) {
	switch {
	case mode == "ecb" && encrypting:
		return func(data, _, _ []byte) { block.Encrypt(data, data) }
	case mode == "ecb":
		return func(data, _, _ []byte) { block.Decrypt(data, data) }
	case mode == "cbc" && encrypting:
		return func(data, iv, _ []byte) {
			subtle.XORBytes(iv, iv, data)
			block.Encrypt(iv, iv)
			copy(data, iv)
		}
	case mode == "cbc":
		return func(data, iv, spare []byte) {
			copy(spare, data)
			block.Decrypt(data, data)
			subtle.XORBytes(data, data, iv)
			copy(iv, spare)
		}
	case mode == "cfb":
		return func(data, iv, spare []byte) {
			block.Encrypt(spare, iv)
			copy(iv, data)
			subtle.XORBytes(data, data, spare)
			if encrypting {
				copy(iv, data)
			}
		}
	case mode == "ofb":
		return func(data, iv, _ []byte) {
			block.Encrypt(iv, iv)
			subtle.XORBytes(data, data, iv)
		}
	case mode == "ctr", mode == "gcm":
		return func(data, iv, spare []byte) {
			block.Encrypt(spare, iv)
			subtle.XORBytes(data, data, spare)
			if mode == "gcm" {
				iv = iv[len(iv)-4:]
			}
			increment(iv)
		}
	}
	return nil
}

func increment(counter []byte) {
	for i := len(counter) - 1; i >= 0; i-- {
		counter[i]++
		if counter[i] != 0 {
			return
		}
	}
}

// cryptChaCha takes an IV of a little-endian counter and then the nonce.
func cryptChaCha(c *call, key, iv, data []byte) {
	stream, err := chacha20.NewUnauthenticatedCipher(key, iv[min(4, len(iv)):])
	check(c, cipherError, err)
	counter := endian.LittleEndian.Uint32(iv)
	next := uint64(counter) + uint64(len(data)+chachaBlock-1)/chachaBlock
	if next > math.MaxUint32 {
		c.Raise(cipherError, "the counter has run out")
	}
	stream.SetCounter(counter)
	stream.XORKeyStream(data, data)
	endian.LittleEndian.PutUint32(iv, uint32(next))
}

func seal(c *call, algorithm string, key, nonce, plain, additional []byte) []byte {
	var aead cipher.AEAD
	var err error
	if algorithm == "chacha20" {
		aead, err = chacha20poly1305.New(key)
	} else {
		aead, err = cipher.NewGCMWithNonceSize(blockCipher(c, "aes", key), len(nonce))
	}
	check(c, cipherError, err)
	if len(nonce) != aead.NonceSize() {
		c.Raise(cipherError, "invalid iv length")
	}
	c.Charge(len(plain))
	return aead.Seal(nil, nonce, plain, additional)
}

// tag returns what authenticates a whole message.
func tag(c *call, _ value, args rt.Args) value {
	plain := bytesOf(c, args[3])
	return binary(c, seal(c, c.Str(args[0]), bytesOf(c, args[1]), bytesOf(c, args[2]), plain, bytesOf(c, args[4]))[len(plain):])
}

// firstCounter returns the counter with which GCM enciphers a message's first
// block. Sealing zeros shows that counter enciphered, whatever the nonce's length.
func firstCounter(c *call, _ value, args rt.Args) value {
	key := bytesOf(c, args[0])
	counter := seal(c, "aes", key, bytesOf(c, args[1]), make([]byte, aes.BlockSize), nil)[:aes.BlockSize]
	blockCipher(c, "aes", key).Decrypt(counter, counter)
	return binary(c, counter)
}

// maxScryptWork bounds N × r × p, since scrypt cannot be interrupted. It is twice
// what OWASP advises for passwords, and takes about a second.
const maxScryptWork = 1 << 21

func deriveScrypt(c *call, _ value, args rt.Args) value {
	n, r, p, length := c.Int(args[2]), c.Int(args[3]), c.Int(args[4]), c.Int(args[5])
	if n < 2 || bits.OnesCount(uint(n)) != 1 || r < 1 || p < 1 || length < 1 {
		return rt.Nil
	}
	work := rt.Product(n, rt.Product(r, p))
	if work > maxScryptWork {
		c.Raise(rt.ArgumentError, "scrypt's N * r * p is %d, and the limit is %d", work, maxScryptWork)
	}
	password, salt := bytesOf(c, args[0]), bytesOf(c, args[1])
	c.Charge(rt.Sum(128*r*(n+p+2), length))
	c.Step(rt.Sum(8*work, rt.Product(rt.Sum(length, len(salt))/32, 4*r*p)))
	key, err := scrypt.Key(password, salt, n, r, p, length)
	check(c, rt.ArgumentError, err)
	return binary(c, key)
}
