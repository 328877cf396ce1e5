package collection

import (
	"unicode"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// presizedEntries is the most room that is made for keys that may repeat.
const presizedEntries = 1 << 12

// fieldKeywords is the hidden instance variable of a hash marked as keywords.
var fieldKeywords = rt.KeywordsMark

func defineHash(hash rt.Definer) {
	hash.Static().Def("[](*pairs)", hashLiteral).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	hash.Static().Def("try_convert(value) -> Hash", hashTryConvert)
	hash.Static().Def("ruby2_keywords_hash(hash) -> Hash", hashMarkKeywords)
	hash.Static().Def("ruby2_keywords_hash?(hash)", hashIsKeywords)
	hash.Def("initialize(default = nil, capacity: 0, &block)", hashInitialize)
	hash.Def("replace, initialize_copy(other) -> Hash", hashReplace).Does(rt.Mutates)
	hash.Def("length, size -> Integer", hashSize).Uses(rt.NoProtocol)
	hash.Def("empty?", hashIsEmpty).Uses(rt.NoProtocol).Quickly(quickHashIsEmpty)
	hash.Def("freeze", freeze)
	hash.Def("to_hash -> Hash", itself)
	hash.Def("deconstruct_keys(keys) -> Hash", itself)
	hash.Def("to_proc -> Proc", hashToProc)
	hash.Def("inspect, to_s -> String", hashInspect)
	hash.Def("default(key = nil)", hashDefault)
	hash.Def("default=(value)", hashSetDefault)
	hash.Def("default_proc -> Proc", hashDefaultProc)
	hash.Def("default_proc=(proc)", hashSetDefaultProc)
	hash.Def("rehash -> Hash", hashRehash)
	hash.Def("compare_by_identity -> Hash", hashCompareByIdentity)
	hash.Def("compare_by_identity?", hashIsByIdentity)
}

func hashLiteral(c *call, self value, args arguments) value {
	out := c.NewHash(len(args) / 2)
	if len(args) != 1 || !addEntriesOf(c, out, args[0]) {
		if len(args)%2 != 0 {
			c.Raise(rt.ArgumentError, "odd number of arguments for Hash")
		}
		for i := 0; i < len(args); i += 2 {
			c.Step(1)
			out.Set(c, args[i], args[i+1])
		}
	}
	return c.Adopt(out.Value(), c.Class(self))
}

// addEntriesOf adds a hash or an array of pairs to out, or reports that v is neither.
func addEntriesOf(c *call, out *rt.Hash, v value) bool {
	if h, ok := c.AsHash(v); ok {
		addAll(c, out, h)
		return true
	}
	a, ok := c.AsArray(v)
	for i := 0; ok && i < a.Len(); i++ {
		c.Step(1)
		pair, ok := c.AsArray(a.At(i))
		if !ok {
			c.Raise(rt.ArgumentError, "wrong element type %s at %d (expected array)", c.TypeName(a.At(i)), i)
		}
		if pair.Len() < 1 || pair.Len() > 2 {
			c.Raise(rt.ArgumentError, "invalid number of elements (%d for 1..2)", pair.Len())
		}
		out.Set(c, pair.At(0), pair.At(1))
	}
	return ok
}

func addAll(c *call, to, from *rt.Hash) {
	for key, value := range from.All {
		c.Step(1)
		to.Set(c, key, value)
	}
}

func hashTryConvert(c *call, _ value, args arguments) value {
	v, _ := c.TryConvert(args[0], rt.KindHash, "Hash", symToHash)
	return v
}

func needHash(c *call, v value) value {
	if c.Kind(v) != rt.KindHash {
		c.Raise(rt.TypeError, "wrong argument type %s (expected Hash)", c.TypeName(v))
	}
	return v
}

func hashMarkKeywords(c *call, _ value, args arguments) value {
	marked := c.Copy(needHash(c, args[0]))
	c.SetIvar(marked, fieldKeywords, rt.True)
	return marked
}

func hashIsKeywords(c *call, _ value, args arguments) value {
	_, marked := c.Ivar(needHash(c, args[0]), fieldKeywords)
	return rt.Bool(marked)
}

func hashInitialize(c *call, self value, args arguments) value {
	h := c.MutHash(self)
	if capacity, given := c.Keyword("capacity"); given {
		c.Int(capacity) // only a hint, so it must not be able to exhaust memory
	}
	if c.HasBlock() {
		c.CheckArity(len(args), 0, 0)
	}
	setDefault(h, args.At(0), checkDefaultProc(c, c.KeepBlock()))
	return self
}

func checkDefaultProc(c *call, p *rt.Proc) *rt.Proc {
	if p != nil && p.Lambda {
		if n := p.Arity(); n != 2 && (n >= 0 || n < -3) {
			c.Raise(rt.TypeError, "default_proc takes two arguments (2 for %d)", max(n, -n-1))
		}
	}
	return p
}

// refuseWhileIterating raises if a loop over h is under way.
func refuseWhileIterating(c *call, h *rt.Hash, action string) {
	if h.Iterating() {
		c.Raise(rt.RuntimeError, "%s during iteration", action)
	}
}

func hashReplace(c *call, self value, args arguments) value {
	h := c.MutHash(self)
	if other := c.Hash(args[0]); other != h {
		refuseWhileIterating(c, h, "can't replace hash")
		h.CopyFrom(c, other)
		copyDefault(h, other)
	}
	return self
}

func copyDefault(to, from *rt.Hash) {
	value, proc := from.Default()
	setDefault(to, value, proc)
}

// setDefault spares the allocation when nothing changes, as for most hashes.
func setDefault(h *rt.Hash, value value, proc *rt.Proc) {
	if oldValue, oldProc := h.Default(); value != oldValue || proc != oldProc {
		h.SetDefault(value, proc)
	}
}

func hashSize(c *call, self value, _ arguments) value { return rt.Int(c.Hash(self).Len()) }

func hashIsEmpty(c *call, self value, _ arguments) value { return rt.Bool(c.Hash(self).Len() == 0) }

func hashToProc(c *call, self value, _ arguments) value {
	return c.NewHoldingProc(1, true, lookUpInHeld, self).Value()
}

func lookUpInHeld(c *call, held []value, args arguments) value {
	c.CheckArity(len(args), 1, 1)
	return lookUp(c, held[0], args[0])
}

func hashInspect(c *call, self value, _ arguments) value {
	h := c.Hash(self)
	return inspectContainer(c, self, "{", "}", func(l *listing) {
		for key, value := range h.All {
			l.next(c)
			if c.Kind(key) == rt.KindSymbol {
				l.addLabel(c, c.Symbol(key).String())
			} else {
				l.add(c, key)
				l.text.Append(c, " => ")
			}
			l.add(c, value)
		}
	})
}

// addLabel appends a symbol as it is written before a value.
func (l *listing) addLabel(c *call, name string) {
	if isBareLabel(name) {
		l.parts++
		l.text.Append(c, name)
		if !l.text.IsASCII() {
			l.text.SetEncoding(rt.UTF8)
		}
	} else {
		l.add(c, c.NewString(name))
	}
	l.text.Append(c, ": ")
}

// isBareLabel reports whether name needs no quotes before a colon.
func isBareLabel(name string) bool {
	for i, r := range name {
		switch {
		case r == '_', 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z':
		case r >= utf8.RuneSelf && r != utf8.RuneError && unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.P, unicode.S, unicode.Zs, unicode.Cf, unicode.Co):
		case i > 0 && '0' <= r && r <= '9':
		case i > 0 && i == len(name)-1 && (r == '?' || r == '!'):
		default:
			return false
		}
	}
	return name != ""
}

func hashDefault(c *call, self value, args arguments) value {
	value, proc := c.Hash(self).Default()
	if proc != nil && len(args) > 0 {
		return c.CallProc(proc, self, args[0])
	}
	return value
}

func hashSetDefault(c *call, self value, args arguments) value {
	c.MutHash(self).SetDefault(args[0], nil)
	return args[0]
}

func hashDefaultProc(c *call, self value, _ arguments) value {
	if _, proc := c.Hash(self).Default(); proc != nil {
		return proc.Value()
	}
	return rt.Nil
}

func hashSetDefaultProc(c *call, self value, args arguments) value {
	h := c.MutHash(self)
	var proc *rt.Proc
	if !c.IsNil(args[0]) {
		converted, ok := c.TryConvert(args[0], rt.KindProc, "Proc", symToProc)
		if !ok {
			c.Raise(rt.TypeError, "wrong default_proc type %s (expected Proc)", c.ClassOf(args[0]))
		}
		proc = checkDefaultProc(c, c.Proc(converted))
	}
	h.SetDefault(rt.Nil, proc)
	return hashDefaultProc(c, self, nil)
}

// rehash files the keys of self's table afresh.
func rehash(c *call, self value, table *rt.Hash, action string) value {
	refuseWhileIterating(c, table, action)
	c.Mutate(self)
	c.Step(table.Len())
	table.Rehash(c)
	return self
}

func hashRehash(c *call, self value, _ arguments) value {
	return rehash(c, self, c.Hash(self), "rehash")
}

// compareByIdentity makes self's table compare keys by identity.
func compareByIdentity(c *call, self value, table *rt.Hash) value {
	if !table.ByIdentity() {
		c.Mutate(self)
		refuseWhileIterating(c, table, "compare_by_identity")
		c.Step(table.Len())
		table.CompareByIdentity(c)
	}
	return self
}

func hashCompareByIdentity(c *call, self value, _ arguments) value {
	return compareByIdentity(c, self, c.Hash(self))
}

func hashIsByIdentity(c *call, self value, _ arguments) value {
	return rt.Bool(c.Hash(self).ByIdentity())
}
