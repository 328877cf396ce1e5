package numeric

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/bigmath"
)

var (
	randomBase  = rt.NewClass(nil, "Random::Base", rt.ObjectClass)
	randomClass = rt.NewClass(rt.ObjectClass, "Random", randomBase)
	// FormatterModule is Random::Formatter.
	FormatterModule = rt.NewModule(randomClass, "Formatter")

	symBytes = rt.Intern("bytes")
	symRand  = rt.Intern("rand")
)

// seedBytes is the size of a seed that comes from the host.
const seedBytes = 16

// generator is the payload of a Random, and of the interpreter's default one.
type generator struct {
	twister
	seed value // nil until it is seeded
}

// Trace implements rt.Traceable.
func (g *generator) Trace(t *rt.Tracer) { t.Value(g.seed) }

func (g *generator) reseed(c *call, seed value) {
	n := bigmath.Abs(c.Big(seed))
	bigmath.Reserve(c, n.BitLen())
	key := make([]uint32, max((n.BitLen()+31)/32, 1))
	bytes := n.FillBytes(make([]byte, 4*len(key)))
	for i := range key {
		key[i] = binary.BigEndian.Uint32(bytes[len(bytes)-4*(i+1):])
	}
	switch last := len(key) - 1; {
	case last == 0:
		g.seedWord(key[0])
	case key[last] == 1: // CRuby takes this for a guard that keeps leading zero words
		g.seedKey(key[:last])
	default:
		g.seedKey(key)
	}
	g.seed = seed
}

// generatorOf is the generator that v stands for, about to be drawn from, or nil
// if v has none. Nil and the class Random stand for the default one.
func generatorOf(c *call, v value) *generator {
	if c.IsNil(v) || c.Kind(v) == rt.KindClass && c.Interp().Inherits(c.Class(v), randomClass) {
		v = rt.State[generator](c)
	} else if _, ok := rt.As[generator](c, v); !ok {
		return nil
	}
	g := rt.Write[generator](c, v)
	if c.IsNil(g.seed) {
		g.reseed(c, newSeed(c))
	}
	return g
}

// SystemBytes gives n bytes from the host's source of randomness.
func SystemBytes(c *call, n int) []byte {
	const piece = 1 << 16 // between looks at the deadline
	bytes := newBytes(c, n)
	for rest := bytes; len(rest) > 0; rest = rest[min(piece, len(rest)):] {
		c.Step(min(piece, len(rest)) / 16)
		if err := c.Random(rest[:min(piece, len(rest))]); err != nil {
			c.Raise(rt.RuntimeError, "failed to get random bytes from the host: %v", err)
		}
	}
	return bytes
}

func newBytes(c *call, n int) []byte {
	if n < 0 {
		c.Raise(rt.ArgumentError, "negative string size (or size too big)")
	}
	c.Charge(rt.Sum(n, 0))
	return make([]byte, n)
}

func newSeed(c *call) value { return c.NewInteger(new(big.Int).SetBytes(SystemBytes(c, seedBytes))) }

func seedArgument(c *call, args arguments) value {
	if len(args) == 0 {
		return newSeed(c)
	}
	return toInteger(c, args[0])
}

func defineRandom(b *rt.Builder) {
	base := b.Class(randomBase).Allocator(rt.NoAllocator)
	k := b.Class(randomClass).Allocator(func(c *call, class *rt.Class) value { return rt.NewData(c, class, generator{}) })
	formatter := b.Class(FormatterModule)
	base.Include(FormatterModule).Static().Include(FormatterModule)

	k.Def("initialize(seed = Random.new_seed)", func(c *call, self value, args arguments) value {
		seed := seedArgument(c, args)
		rt.Write[generator](c, self).reseed(c, seed)
		return self
	})
	k.Def("initialize_copy(other)", func(c *call, self value, args arguments) value {
		*rt.Write[generator](c, self) = *rt.Read[generator](c, args[0])
		return self
	})
	k.Def("==(other)", func(c *call, self value, args arguments) value {
		g := rt.Read[generator](c, self)
		other, ok := rt.As[generator](c, args[0])
		return rt.Bool(ok && c.ClassOf(self) == c.ClassOf(args[0]) && g.twister == other.twister && c.Equal(g.seed, other.seed))
	})
	k.Def("seed -> Integer", func(c *call, self value, _ arguments) value { return rt.Read[generator](c, self).seed })
	k.Static().Def("seed -> Integer", func(c *call, _ value, _ arguments) value { return generatorOf(c, rt.Nil).seed })
	for _, d := range []rt.Definer{k, k.Static()} {
		d.Def("rand(limit = 1.0)", randomRand)
		d.Def("bytes(size) -> String", randomBytes)
	}
	formatter.Def("random_number, rand(limit = 1.0)", randomNumber)
	k.Static().Def("new_seed -> Integer", func(c *call, _ value, _ arguments) value { return newSeed(c) })
	k.Static().Def("urandom(size) -> String", func(c *call, _ value, args arguments) value {
		return c.NewStringBytes(SystemBytes(c, c.Int(args[0])), rt.Binary)
	})
	k.Static().Def("srand(seed = Random.new_seed) -> Integer", kernelSrand)
	b.Kernel().Def("srand(seed = Random.new_seed) -> Integer", kernelSrand)
	b.Kernel().Def("rand(limit = 0)", kernelRand)
}

// source draws from a generator or, without one, from an object's bytes method.
type source struct {
	c         *call
	generator *generator
	object    value
}

func sourceOf(c *call, v value) source { return source{c, generatorOf(c, v), v} }

func (s source) next() uint32 {
	if s.generator != nil {
		return s.generator.next()
	}
	bytes := s.c.Str(s.c.Send(s.object, symBytes, rt.Int(4)))
	if len(bytes) < 4 {
		s.c.Raise(rt.RangeError, "random data too short")
	} else if len(bytes) > 4 {
		s.c.Raise(rt.RangeError, "random data too long")
	}
	return binary.LittleEndian.Uint32([]byte(bytes))
}

// real is a float from zero to one, which it reaches only if inclusive.
func (s source) real(inclusive bool) float64 {
	a, b := uint64(s.next()), uint64(s.next())
	if inclusive {
		n, _ := bits.Mul64(a<<32|b, 1<<53|1)
		return float64(n) * 0x1p-53
	}
	return float64(a>>5<<26|b>>6) * 0x1p-53
}

// atMost draws 32 bits at a time, highest first, and starts again as soon as
// they exceed limit.
func (s source) atMost(limit uint64) uint64 {
	mask := uint64(1)<<bits.Len64(limit) - 1
	for limit != 0 {
		var n uint64
		if limit > math.MaxUint32 {
			if n = uint64(s.next()) << 32 & mask; n > limit {
				continue
			}
		}
		if n |= uint64(s.next()) & mask; n <= limit {
			return n
		}
	}
	return 0
}

// integerAtMost is atMost for an Integer of any size that is not negative.
func (s source) integerAtMost(limit value) value {
	c := s.c
	if c.Kind(limit) == rt.KindInt {
		return rt.Int(int(s.atMost(uint64(c.Int(limit)))))
	}
	n := c.Big(limit)
	bigmath.Reserve(c, n.BitLen())
	bound := n.FillBytes(make([]byte, (n.BitLen()+31)/32*4))
	drawn := make([]byte, len(bound))
	for i, level := 0, true; i < len(bound); { // level while drawn has equalled bound
		c.Step(1)
		word, most := s.next(), binary.BigEndian.Uint32(bound[i:])
		if i == 0 {
			word &= 1<<bits.Len32(most) - 1
		}
		if level && word > most {
			i = 0
			continue
		}
		binary.BigEndian.PutUint32(drawn[i:], word)
		i, level = i+4, level && word == most
	}
	return c.NewInteger(new(big.Int).SetBytes(drawn))
}

// below is an Integer under limit, or nil if that is not positive.
func (s source) below(limit value) value {
	if intSign(s.c, limit) <= 0 {
		return rt.Nil
	}
	return s.integerAtMost(intSubtract(s.c, limit, rt.Int(1)))
}

// Limited is a number from 0 up to but not including n, drawn as Array#shuffle
// and Array#sample draw it. Random is their keyword: nil or the class Random for
// the default generator, a Random, or any object that has rand.
func Limited(c *call, random value, n int) int {
	// The generator takes the label of n even when n decides that it is not used.
	s := sourceOf(c, random)
	if n <= 1 {
		return 0
	}
	if s.generator != nil {
		return int(s.atMost(uint64(n - 1)))
	}
	drawn := c.Int(c.SendWith(random, symRand, rt.Invocation{Args: []value{rt.Int(n)}, Public: true}))
	if drawn < 0 {
		c.Raise(rt.RangeError, "random number too small %d", drawn)
	} else if drawn >= n {
		c.Raise(rt.RangeError, "random number too big %d", drawn)
	}
	return drawn
}

var (
	symErrno = rt.Intern("Errno")
	symEDOM  = rt.Intern("EDOM")
)

func raiseOutOfDomain(c *call) {
	c.RaiseValue(c.New(c.Class(c.Const(c.Class(c.Const(rt.ObjectClass, symErrno)), symEDOM))))
}

func finiteBound(c *call, f float64) float64 {
	if !isFinite(f) {
		raiseOutOfDomain(c)
	}
	return f
}

// within is a member of r, or nil if it is empty. It reports false if the ends
// cannot be subtracted.
func (s source) within(r *rt.Range) (value, bool) {
	c := s.c
	if c.IsNil(r.Begin) || c.IsNil(r.End) {
		raiseOutOfDomain(c)
	}
	span, ok := c.TrySend(r.End, symMinus, r.Begin)
	if !ok {
		return rt.Nil, false
	}
	if c.Kind(span) != rt.KindFloat && c.RespondTo(span, symToInt, true) {
		span = c.Integer(span)
		if !r.Exclusive {
			span = intAdd(c, span, rt.Int(1))
		}
		if offset := s.below(span); !c.IsNil(offset) {
			return add(c, r.Begin, offset), true
		}
		return rt.Nil, true
	}
	width := c.Float(span)
	if math.IsInf(width, 1) { // the ends may still be finite
		low, high := finiteBound(c, c.Float(r.Begin))/2, finiteBound(c, c.Float(r.End))/2
		return rt.Float(float64((s.real(!r.Exclusive)-0.5)*(high-low)*2) + (high + low)), true
	}
	switch {
	case finiteBound(c, width) > 0:
		return add(c, r.Begin, rt.Float(s.real(!r.Exclusive)*width)), true
	case width == 0 && !r.Exclusive:
		return add(c, r.Begin, rt.Float(0)), true
	}
	return rt.Nil, true
}

// upTo draws by the limit that Random#rand takes, giving nil if nothing is under it.
func (s source) upTo(limit value) value {
	c := s.c
	switch c.Kind(limit) {
	case rt.KindNil:
		return rt.Nil
	case rt.KindFloat:
		if most := finiteBound(c, c.Float(limit)); most >= 0 {
			return rt.Float(s.real(false) * cmp.Or(most, 1))
		}
		return rt.Nil
	case rt.KindRange:
		v, ok := s.within(c.Range(limit))
		if !ok {
			raiseInvalidLimit(c, limit)
		}
		return v
	}
	return s.below(c.Integer(limit))
}

func raiseInvalidLimit(c *call, limit value) {
	c.Raise(rt.ArgumentError, "invalid argument - %s", c.ToS(limit).Text())
}

func randomRand(c *call, self value, args arguments) value {
	s := sourceOf(c, self)
	if len(args) == 0 {
		return rt.Float(s.real(false))
	}
	v := s.upTo(args[0])
	if c.IsNil(v) {
		raiseInvalidLimit(c, args[0])
	}
	return v
}

func randomNumber(c *call, self value, args arguments) value {
	s, limit := sourceOf(c, self), args.At(0)
	if !c.IsNil(limit) && c.Kind(limit) != rt.KindRange && !c.RespondTo(limit, symToInt, true) {
		raiseInvalidLimit(c, limit)
	}
	if v := s.upTo(limit); !c.IsNil(v) {
		return v
	}
	return rt.Float(s.real(false))
}

func kernelRand(c *call, _ value, args arguments) value {
	s, limit := sourceOf(c, rt.Nil), args.At(0)
	if c.Kind(limit) == rt.KindRange {
		if v, ok := s.within(c.Range(limit)); ok {
			return v
		}
	}
	if !c.IsNil(limit) {
		if v := s.below(intAbs(c, c.Integer(limit))); !c.IsNil(v) {
			return v
		}
	}
	return rt.Float(s.real(false))
}

func kernelSrand(c *call, _ value, args arguments) value {
	seed := seedArgument(c, args)
	g := generatorOf(c, rt.Nil)
	previous := g.seed
	g.reseed(c, seed)
	return previous
}

func randomBytes(c *call, self value, args arguments) value {
	bytes := newBytes(c, c.Int(args[0]))
	s := sourceOf(c, self)
	for i := 0; i < len(bytes); i += 4 {
		c.Step(1)
		var word [4]byte
		binary.LittleEndian.PutUint32(word[:], s.next())
		copy(bytes[i:], word[:])
	}
	return c.NewStringBytes(bytes, rt.Binary)
}
