package object

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/cycle"
)

// A record is an instance of Struct or of Data. It is a plain object that keeps
// its members in hidden instance variables, so the VM's caches serve its accessors.

// maxMembers bounds a record, whose members are found by searching a list.
const maxMembers = 2000

var (
	fieldLayout = rt.Intern("layout")
	symEql      = rt.Intern("eql?")
)

// layout is what Struct.new or Data.define hides in the class that it makes.
type layout struct {
	kind        string // "struct" or "data"
	members     []*rt.Symbol
	fields      []rt.IvarCache
	keywordInit value // nil, true or false
}

func findLayout(c *call, k *rt.Class) *layout {
	for ; k != nil && !k.IsShared(); k = k.Superclass() {
		if v, ok := c.Ivar(k.Value(), fieldLayout); ok {
			return rt.Read[layout](c, v)
		}
	}
	return nil
}

func classLayout(c *call, k *rt.Class) *layout {
	l := findLayout(c, k)
	if l == nil {
		c.Raise(rt.TypeError, "uninitialized struct")
	}
	return l
}

func layoutOf(c *call, record value) *layout { return classLayout(c, c.ClassOf(record)) }

// newRecordClass makes a subclass with these members and their accessors.
func newRecordClass(c *call, super *rt.Class, l layout, names arguments, accessors ...rt.MethodKind) *rt.Class {
	if len(names) > maxMembers {
		c.Raise(rt.ArgumentError, "too many members (%d, the limit is %d): use a Hash", len(names), maxMembers)
	}
	for _, v := range names {
		name := c.Symbol(v)
		if slices.Contains(l.members, name) {
			c.Raise(rt.ArgumentError, "duplicate member: %s", name)
		}
		l.members = append(l.members, name)
		l.fields = append(l.fields, rt.IvarCache{Name: c.NewSymbol("." + name.String())})
	}
	k := c.NewAnonymousClass(super)
	c.SetIvar(k.Value(), fieldLayout, rt.NewData(c, rt.ObjectClass, l))
	for i, name := range l.members {
		for _, kind := range accessors {
			defineAccessor(c, k, name, l.fields[i].Name, kind, rt.Public)
		}
	}
	c.DefineNative(k.Meta(), rt.Intern("members"), "()", recordClassMembers)
	return k
}

func recordClassMembers(c *call, self value, _ arguments) value {
	return symbolArray(c, classLayout(c, c.Class(self)).members)
}

func (l *layout) get(c *call, record value, i int) value { return c.Field(record, &l.fields[i]) }

// position finds a member by name, or a Struct's by index, and gives -1 if there is none.
func (l *layout) position(c *call, key value) int {
	if k := c.Kind(key); k == rt.KindSymbol || k == rt.KindString || l.kind == "data" {
		return slices.Index(l.members, c.Symbol(key))
	}
	i := c.Int(key)
	if i < 0 {
		i += len(l.members)
	}
	if i < 0 || i >= len(l.members) {
		return -1
	}
	return i
}

func defineRecord(class rt.Definer) {
	class.Def("members() -> Array", func(c *call, self value, _ arguments) value { return symbolArray(c, layoutOf(c, self).members) })

	class.Def("deconstruct_keys(keys) -> Hash", recordDeconstructKeys)
	class.Def("to_h(&block) -> Hash", recordToH).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	class.Def("==(other)", recordEquality(symEqual, (*call).Equal))
	class.Def("eql?(other)", recordEquality(symEql, (*call).Eql))
	class.Def("hash() -> Integer", recordHash)
	class.Def("inspect, to_s() -> String", recordInspect)
}

func recordValues(c *call, self value, _ arguments) value {
	l := layoutOf(c, self)
	out := c.NewArray(len(l.fields))
	for i := range l.fields {
		out.Push(c, l.get(c, self, i))
	}
	return out.Value()
}

func recordToH(c *call, self value, _ arguments) value {
	l := layoutOf(c, self)
	out := c.NewHash(len(l.fields))
	for i, name := range l.members {
		key, v := name.Value(), l.get(c, self, i)
		if c.HasBlock() {
			result := c.YieldAll(key, v)
			pair, ok := c.AsArray(result)
			if !ok {
				c.Raise(rt.TypeError, "wrong element type %s (expected array)", c.TypeName(result))
			}
			if pair.Len() != 2 {
				c.Raise(rt.ArgumentError, "element has wrong array length (expected 2, was %d)", pair.Len())
			}
			key, v = pair.At(0), pair.At(1)
		}
		out.Set(c, key, v)
	}
	return out.Value()
}

func recordDeconstructKeys(c *call, self value, args arguments) value {
	if c.IsNil(args[0]) {
		return recordToH(c, self, nil)
	}
	if c.Kind(args[0]) != rt.KindArray {
		c.Raise(rt.TypeError, "wrong argument type %s (expected Array or nil)", c.ClassOf(args[0]))
	}
	l, keys := layoutOf(c, self), c.Array(args[0])
	out := c.NewHash(min(keys.Len(), len(l.members)))
	for i := 0; i < keys.Len() && keys.Len() <= len(l.members); i++ {
		at := l.position(c, keys.At(i))
		if at < 0 {
			break
		}
		out.Set(c, keys.At(i), l.get(c, self, at))
	}
	return out.Value()
}

// isScalar reports whether v cannot lead back to the record that holds it.
func isScalar(c *call, v value) bool { return c.Kind(v) <= rt.KindString }

func recordEquality(operation *rt.Symbol, same func(c *call, a, b value) bool) rt.Func {
	return func(c *call, self value, args arguments) value {
		other := args[0]
		if c.ClassOf(self) != c.ClassOf(other) {
			return rt.False
		}
		l, equal := layoutOf(c, self), true
		for i := 0; equal && i < len(l.fields); i++ {
			if a, b := l.get(c, self, i), l.get(c, other, i); isScalar(c, a) {
				equal = same(c, a, b)
			} else {
				c.Guard(operation, self, other, func() { equal = same(c, a, b) })
			}
		}
		return rt.Bool(equal)
	}
}

func recordHash(c *call, self value, _ arguments) value {
	l, flat := layoutOf(c, self), true
	compute := func() uint64 {
		hash := c.IdentityHash(c.ClassOf(self).Value())
		for i := range l.fields {
			hash = rt.Mix(hash, c.HashOf(l.get(c, self, i)))
		}
		return hash
	}
	for i := range l.fields {
		flat = flat && isScalar(c, l.get(c, self, i))
	}
	if flat {
		return rt.Int(int64(compute()))
	}
	return cycle.Hash(c, self, compute)
}

// recordName is the class's name as inspect shows it, or nothing.
func recordName(k *rt.Class) string {
	if strings.HasPrefix(k.Name(), "#") {
		return ""
	}
	return k.Name()
}

func recordInspect(c *call, self value, _ arguments) value {
	l, out := layoutOf(c, self), c.NewBuffer(64)
	out.Append(c, "#<"+l.kind+" ")
	if !c.Guard(symInspect, self, rt.Nil, func() {
		name, separator := recordName(c.ClassOf(self)), ""
		out.Append(c, name)
		if name != "" {
			separator = " "
		}
		for i, member := range l.members {
			label := member.String()
			if !isIdentifier(label) {
				label = c.Inspect(member.Value())
			}
			out.Append(c, separator+label+"=")
			out.Append(c, c.Inspect(l.get(c, self, i)))
			separator = ", "
		}
	}) {
		out.Append(c, c.ClassOf(self).String()+":...")
	}
	out.AppendByte(c, '>')
	return out.Value()
}
