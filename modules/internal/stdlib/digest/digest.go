// Package digest is the library digest, and the part of openssl that hashes.
package digest

import (
	"crypto/md5"  //nolint:gosec // scripts ask for it by name
	"crypto/sha1" //nolint:gosec // scripts ask for it by name
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"slices"
	"strings"

	"golang.org/x/crypto/ripemd160" //nolint:gosec,staticcheck // scripts ask for it by name

	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

type (
	value = rt.Value
	call  = rt.Call
)

// Library is digest.
var Library = &rt.Library{Names: []string{"digest", "digest/md5", "digest/sha1", "digest/sha2", "digest/rmd160"}, Define: define}

var (
	module      = rt.NewModule(rt.ObjectClass, "Digest")
	instance    = rt.NewModule(module, "Instance")
	digestClass = rt.NewClass(module, "Class", rt.ObjectClass)
	base        = rt.NewClass(module, "Base", digestClass)
	sha2        = rt.NewClass(module, "SHA2", digestClass)
)

// chunk is how many bytes are hashed between looks at the deadline.
const chunk = 1 << 16

// An algorithm indexes algorithms. The zero value is none.
type algorithm int

// algorithms lists what OpenSSL::Digest knows. Those with a class are in Digest too.
var algorithms = [...]struct {
	name  string
	make  func() hash.Hash
	class *rt.Class
}{
	{},
	{"MD5", md5.New, rt.NewClass(module, "MD5", base)},
	{"SHA1", sha1.New, rt.NewClass(module, "SHA1", base)},
	{"SHA256", sha256.New, rt.NewClass(module, "SHA256", base)},
	{"SHA384", sha512.New384, rt.NewClass(module, "SHA384", base)},
	{"SHA512", sha512.New, rt.NewClass(module, "SHA512", base)},
	{"SHA224", sha256.New224, nil},
	{"SHA512-256", sha512.New512_256, nil},
	{"SHA3-256", func() hash.Hash { return sha3.New256() }, nil},
	{"SHA3-384", func() hash.Hash { return sha3.New384() }, nil},
	{"SHA3-512", func() hash.Hash { return sha3.New512() }, nil},
	{"SHA3-224", func() hash.Hash { return sha3.New224() }, nil},
	{"SHA512-224", sha512.New512_224, nil},
	{"RIPEMD160", ripemd160.New, rt.NewClass(module, "RMD160", base)},
}

// A state is the payload of a digest or an HMAC.
type state struct {
	hash      hash.Hash
	algorithm algorithm
	// secret is the label of the sealed data that has gone into the hash.
	secret gate.Label
}

func (a algorithm) start() state { return state{hash: algorithms[a].make(), algorithm: a} }

// CopyPayload implements rt.Copier.
func (s *state) CopyPayload(c *call) {
	if s.hash == nil {
		return
	}
	cloner, ok := s.hash.(hash.Cloner)
	if !ok {
		c.Raise(rt.RuntimeError, "this digest cannot be copied")
	}
	clone, err := cloner.Clone()
	if err != nil {
		c.Raise(rt.RuntimeError, "this digest cannot be copied: %v", err)
	}
	s.hash = clone
}

// ready returns the hash, and opens any secret in it.
func (s *state) ready(c *call) hash.Hash {
	c.AddLabel(s.secret)
	if s.hash == nil {
		c.Raise(rt.RuntimeError, "the digest has no algorithm: use a class such as Digest::SHA256")
	}
	return s.hash
}

func hashOf(c *call, v value) hash.Hash { return rt.Read[state](c, v).ready(c) }

func feed(c *call, h hash.Hash, text string) hash.Hash {
	c.Charge(len(text))
	for piece := range slices.Chunk([]byte(text), chunk) {
		c.Step(len(piece) / 64)
		h.Write(piece)
	}
	return h
}

// forms lists the ways to write a sum, by the method that gives each.
var forms = [...]struct {
	name  string
	write func(c *call, sum []byte) value
}{
	{"digest", func(c *call, sum []byte) value { return c.NewStringBytes(sum, rt.Binary) }},
	{"hexdigest", hexadecimal},
	{"base64digest", func(c *call, sum []byte) value {
		return c.NewStringAs(base64.StdEncoding.EncodeToString(sum), rt.USASCII)
	}},
}

func hexadecimal(c *call, sum []byte) value {
	return c.NewStringAs(hex.EncodeToString(sum), rt.USASCII)
}

func allocator(a algorithm) rt.Allocator {
	return func(c *call, class *rt.Class) value {
		if a == 0 {
			return rt.NewData(c, class, state{})
		}
		return rt.NewData(c, class, a.start())
	}
}

func define(b *rt.Builder) {
	b.Class(module).Functions().Def("hexencode(bytes) -> String", func(c *call, _ value, args rt.Args) value {
		c.Charge(rt.Product(len(c.Str(args[0])), 3))
		return hexadecimal(c, []byte(c.Str(args[0])))
	})
	b.Class(rt.ObjectClass).Private().Def("Digest(name)", func(c *call, _ value, args rt.Args) value {
		name := c.ToS(args[0]).Text()
		if c.Interp().OwnConstant(module, c.NewSymbol(name)) == nil {
			c.Raise(rt.LoadError, "library not found for class Digest::%s -- digest/%s", name, strings.ToLower(name))
		}
		return c.Const(module, c.NewSymbol(name))
	})
	defineInstance(b.Class(instance))
	static := b.Class(digestClass).Include(instance).Allocator(allocator(0)).Static()
	for _, form := range forms {
		static.Def(form.name+"(text, *parameters) -> String", func(c *call, self value, args rt.Args) value {
			text := c.Str(args[0])
			return form.write(c, feed(c, hashOf(c, c.New(c.Class(self), args[1:]...)), text).Sum(nil))
		})
	}
	static.Def("file(path, *parameters) -> Digest::Class", func(c *call, self value, args rt.Args) value {
		return addFile(c, c.New(c.Class(self), args[1:]...), args)
	}).Calls("File.binread(...)")
	b.Class(base)
	for i, a := range algorithms {
		if a.class != nil {
			b.Class(a.class).Allocator(allocator(algorithm(i)))
		}
	}
	b.Class(sha2).Private().Def("initialize(bits = 256)", func(c *call, self value, args rt.Args) value {
		bits := "256"
		if len(args) > 0 {
			bits = c.Inspect(args[0])
		}
		if bits != "256" && bits != "384" && bits != "512" {
			c.Raise(rt.ArgumentError, "unsupported bit length: %s", bits)
		}
		*rt.Write[state](c, self) = named("SHA" + bits).start()
		return rt.Nil
	})
	defineSealed(b)
}

func update(c *call, self value, args rt.Args) value {
	text := c.Str(args[0])
	feed(c, rt.Write[state](c, self).ready(c), text)
	return self
}

func reset(c *call, self value, _ rt.Args) value {
	rt.Write[state](c, self).ready(c).Reset()
	return self
}

func toS(c *call, self value, _ rt.Args) value { return hexadecimal(c, hashOf(c, self).Sum(nil)) }

func addFile(c *call, self value, args rt.Args) value {
	return update(c, self, rt.Args{c.Send(c.Const(rt.ObjectClass, rt.Intern("File")), rt.Intern("binread"), args[0])})
}

// defineStream declares what a digest and an HMAC share.
func defineStream(d rt.Definer) {
	d.Def("update, <<(text) -> self", update)
	d.Def("reset -> self", reset)
	d.Def("to_s -> String", toS)
	for _, form := range forms {
		d.Def(form.name+"(text = nil) -> String", func(c *call, self value, args rt.Args) value {
			if len(args) == 0 {
				return form.write(c, hashOf(c, self).Sum(nil))
			}
			h := hashOf(c, update(c, reset(c, self, nil), args))
			defer h.Reset()
			return form.write(c, h.Sum(nil))
		})
	}
	d.Def("==(other)", func(c *call, self value, args rt.Args) value {
		other := args[0]
		if _, ok := rt.As[state](c, other); ok {
			other = toS(c, other, nil)
		}
		s, ok := c.AsString(other)
		return rt.Bool(ok && sameBytes(s.Text(), c.Str(toS(c, self, nil))))
	})
}

func defineInstance(d rt.Definer) {
	defineStream(d)
	for _, form := range forms {
		d.Def(form.name+"! -> String", func(c *call, self value, _ rt.Args) value {
			h := rt.Write[state](c, self).ready(c)
			defer h.Reset()
			return form.write(c, h.Sum(nil))
		})
	}
	d.Def("file(path) -> self", addFile).Calls("File.binread(...)")
	d.Def("new -> Digest::Class", func(c *call, self value, _ rt.Args) value { return reset(c, c.Copy(self), nil) })
	d.Def("digest_length, length, size -> Integer", func(c *call, self value, _ rt.Args) value { return rt.Int(hashOf(c, self).Size()) })
	d.Def("block_length -> Integer", func(c *call, self value, _ rt.Args) value { return rt.Int(hashOf(c, self).BlockSize()) })
	d.Def("inspect -> String", func(c *call, self value, _ rt.Args) value {
		return c.NewString("#<" + c.ClassOf(self).String() + ": " + c.Str(toS(c, self, nil)) + ">")
	})
}
