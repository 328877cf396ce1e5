package pattern

import (
	"slices"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// matchData is the payload of a MatchData. It never changes.
type matchData struct {
	// pattern has no re, and a string for its object, after a search for plain text.
	pattern Pattern
	subject *rt.String
	offsets []int
	inline  [8]int // holds the offsets of a pattern with few groups
}

// Trace implements rt.Traceable.
func (m *matchData) Trace(t *rt.Tracer) {
	t.Value(m.pattern.object)
	t.Value(m.subject.Value())
	if len(m.offsets) > len(m.inline) {
		t.Bytes(8 * len(m.offsets))
	}
}

func newMatchData(c *call, p Pattern, frozen *rt.String, offsets []int) value {
	v := rt.NewData(c, matchDataClass, matchData{pattern: p, subject: frozen})
	m := readMatch(c, v)
	if len(offsets) > len(m.inline) {
		c.Charge(8 * len(offsets))
	}
	m.offsets = append(m.inline[:0], offsets...)
	return v
}

func readMatch(c *call, v value) *matchData { return rt.Read[matchData](c, v) }

func defineMatchData(b *rt.Builder) {
	class := b.Class(matchDataClass).Allocator(rt.NoAllocator)
	class.Static().Undef("new", "allocate")
	def := func(declaration string, fn func(c *call, m *matchData, a args) value) *rt.Native {
		return class.Def(declaration, func(c *call, self value, a args) value { return fn(c, readMatch(c, self), a) }).Uses(rt.Conversion)
	}
	def("[](group, length = nil) -> String | Array", matchIndex)
	def("values_at(*groups) -> Array", matchValuesAt)
	def("to_a() -> Array", func(c *call, m *matchData, _ args) value { return groups(c, m.subject, m.offsets, 0) })
	def("captures, deconstruct() -> Array", func(c *call, m *matchData, _ args) value { return groups(c, m.subject, m.offsets, 1) })
	def("named_captures(symbolize_names: false) -> Hash", func(c *call, m *matchData, _ args) value {
		return m.named(c, c.Flag("symbolize_names", false))
	})
	def("deconstruct_keys(keys) -> Hash", matchDeconstructKeys)
	def("names() -> Array", func(c *call, m *matchData, _ args) value { return stringArray(c, m.pattern.names(), rt.UTF8) })
	def("size, length() -> Integer", func(_ *call, m *matchData, _ args) value { return rt.Int(m.size()) }).Uses(rt.NoProtocol)
	def("to_s() -> String", func(c *call, m *matchData, _ args) value { return m.at(c, 0) })
	def("pre_match() -> String", func(c *call, m *matchData, _ args) value { return c.Substring(m.subject, 0, m.offsets[0]) })
	def("post_match() -> String", func(c *call, m *matchData, _ args) value {
		return c.Substring(m.subject, m.offsets[1], m.subject.Len())
	})
	def("string() -> String", func(_ *call, m *matchData, _ args) value { return m.subject.Value() })
	def("regexp() -> Regexp", func(c *call, m *matchData, _ args) value { return m.regexp(c).object })
	def("match(group) -> String", func(c *call, m *matchData, a args) value { return m.at(c, m.existing(c, a[0])) })
	def("match_length(group) -> Integer", func(c *call, m *matchData, a args) value {
		i := m.existing(c, a[0])
		if m.offsets[2*i] < 0 {
			return rt.Nil
		}
		return rt.Int(characters(c, m.subject, m.offsets[2*i], m.offsets[2*i+1]))
	})
	for _, prefix := range []string{"", "byte"} {
		edge := func(c *call, m *matchData, i int) value {
			switch offset := m.offsets[i]; {
			case offset < 0:
				return rt.Nil
			case prefix == "":
				return rt.Int(characters(c, m.subject, 0, offset))
			default:
				return rt.Int(offset)
			}
		}
		def(prefix+"begin(group) -> Integer", func(c *call, m *matchData, a args) value { return edge(c, m, 2*m.existing(c, a[0])) })
		def(prefix+"end(group) -> Integer", func(c *call, m *matchData, a args) value { return edge(c, m, 2*m.existing(c, a[0])+1) })
		def(prefix+"offset(group) -> Array", func(c *call, m *matchData, a args) value {
			i := m.existing(c, a[0])
			return c.ArrayOf(edge(c, m, 2*i), edge(c, m, 2*i+1))
		})
	}
	def("==, eql?(other)", func(c *call, m *matchData, a args) value {
		other, ok := rt.As[matchData](c, a[0])
		return rt.Bool(ok && m.subject.Equal(other.subject) && slices.Equal(m.offsets, other.offsets) && m.regexp(c).re.equal(other.regexp(c).re))
	})
	def("hash() -> Integer", func(c *call, m *matchData, _ args) value {
		h := rt.Mix(c.HashOf(m.subject.Value()), m.regexp(c).re.hash())
		for _, offset := range m.offsets {
			h = rt.Mix(h, uint64(offset))
		}
		return rt.Int(int64(h))
	})
	def("inspect() -> String", matchInspect)
}

func (m *matchData) size() int { return len(m.offsets) / 2 }

// at is group i, counted from the end when negative, or nil if there is none.
func (m *matchData) at(c *call, i int) value {
	if i >= m.size() || i <= -m.size() { // counting back never reaches the whole match
		return rt.Nil
	}
	if i < 0 {
		i += m.size()
	}
	return group(c, m.subject, m.offsets, i)
}

// existing is the number of the group that ref stands for, which must exist.
func (m *matchData) existing(c *call, ref value) int {
	if name, _ := groupName(c, ref); strings.ContainsRune(name, 0) {
		c.Raise(rt.ArgumentError, "string contains null byte")
	}
	i := m.pattern.Group(c, m.offsets, ref)
	if i < 0 || i >= m.size() {
		c.Raise(rt.IndexError, "index %d out of matches", i)
	}
	return i
}

func (m *matchData) regexp(c *call) Pattern {
	if m.pattern.re != nil {
		return m.pattern
	}
	return read(c, compileString(c, quoted(c, c.String(m.pattern.object))))
}

func (m *matchData) byName(c *call, name string) value {
	return m.at(c, m.pattern.groupNamed(c, m.offsets, name))
}

func (m *matchData) named(c *call, symbols bool) value {
	out := c.NewHash(len(m.pattern.names()))
	for _, name := range m.pattern.names() {
		var key value
		if symbols {
			key = c.NewSymbol(name).Value()
		} else {
			key = c.Freeze(c.NewString(name))
		}
		out.Set(c, key, m.byName(c, name))
	}
	return out.Value()
}

func matchIndex(c *call, m *matchData, a args) value {
	if c.IsNil(a.At(1)) {
		if kind := c.Kind(a[0]); kind != rt.KindRange {
			return m.at(c, m.pattern.Group(c, m.offsets, a[0]))
		}
		a = a[:1]
	}
	return c.Send(groups(c, m.subject, m.offsets, 0), symIndex, a...)
}

func matchValuesAt(c *call, m *matchData, a args) value {
	out := c.NewArray(len(a))
	for _, ref := range a {
		if c.Kind(ref) == rt.KindRange {
			out.Append(c, c.Array(c.Send(groups(c, m.subject, m.offsets, 0), rt.Intern("values_at"), ref)).Values()...)
		} else {
			out.Push(c, m.at(c, m.pattern.Group(c, m.offsets, ref)))
		}
	}
	return out.Value()
}

func matchDeconstructKeys(c *call, m *matchData, a args) value {
	if c.IsNil(a[0]) {
		return m.named(c, true)
	}
	if c.Kind(a[0]) != rt.KindArray {
		c.Raise(rt.TypeError, "wrong argument type %s (expected Array)", c.TypeName(a[0]))
	}
	keys, out := c.Array(a[0]), c.NewHash(0)
	if keys.Len() > len(m.pattern.names()) {
		return out.Value()
	}
	for _, key := range keys.Values() {
		if c.Kind(key) != rt.KindSymbol {
			c.Raise(rt.TypeError, "wrong argument type %s (expected Symbol)", c.TypeName(key))
		}
		name := c.Symbol(key).String()
		if m.pattern.re.program.GroupsNamed(name) == nil {
			break
		}
		out.Set(c, key, m.byName(c, name))
	}
	return out.Value()
}

func matchInspect(c *call, m *matchData, _ args) value {
	labels := make([]string, m.size())
	for _, name := range m.pattern.names() {
		for _, i := range m.pattern.re.program.GroupsNamed(name) {
			labels[i] = name
		}
	}
	out := c.NewBuffer(64)
	out.Append(c, "#<MatchData "+c.Inspect(m.at(c, 0)))
	for i := 1; i < m.size(); i++ {
		if labels[i] == "" {
			labels[i] = strconv.Itoa(i)
		}
		out.Append(c, " "+labels[i]+":"+c.Inspect(m.at(c, i)))
	}
	out.AppendByte(c, '>')
	return out.Value()
}
