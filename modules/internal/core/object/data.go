package object

import (
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var dataClass = rt.NewClass(rt.ObjectClass, "Data", rt.ObjectClass)

func defineData(b *rt.Builder) {
	class := b.Class(dataClass)
	defineRecord(class)
	class.Static().Undef("new")
	class.Static().Def("define(*members, &block) -> Class", dataDefine).Once()
	class.Def("initialize(*members)", dataInitialize)
	class.Def("initialize_copy(original)", func(c *call, self value, args arguments) value {
		return c.Freeze(initializeCopy(c, self, args))
	})
	class.Def("deconstruct() -> Array", recordValues)
	class.Def("with(**changes)", dataWith)
}

func dataDefine(c *call, self value, args arguments) value {
	for _, v := range args {
		if name := c.Symbol(v).String(); strings.HasSuffix(name, "=") {
			c.Raise(rt.ArgumentError, "invalid data member: %s", name)
		}
	}
	k := newRecordClass(c, c.Class(self), layout{kind: "data"}, args, rt.MethodReader)
	c.DefineNative(k.Meta(), symNew, "(*members)", dataNew)
	c.DefineNative(k.Meta(), symIndex, "(*members)", dataNew)
	define := rt.Intern("define")
	c.StoreMethod(k.Meta(), define, &rt.Method{Original: define, Owner: k.Meta(), Kind: rt.MethodUndefined})
	c.Inherited(k)
	runBody(c, k)
	return k.Value()
}

func dataNew(c *call, self value, args arguments) value {
	k := c.Class(self)
	l := classLayout(c, k)
	if len(args) == 1 && c.KeywordsLast() {
		return constructData(c, k, args[0])
	}
	if len(args) > len(l.members) {
		c.RaiseArity(len(args), 0, len(l.members), "")
	}
	if len(args) == len(l.members) && hasPlainInitialize(c, k, dataClass) {
		record := c.Allocate(k)
		c.SetFields(record, l.fields, args)
		return c.Freeze(record)
	}
	keywords := c.NewHash(len(args))
	for i, v := range args {
		keywords.Set(c, l.members[i].Value(), v)
	}
	return constructData(c, k, keywords.Value())
}

// hasPlainInitialize reports whether k's initialize is the built-in one of owner, and so need not really be called.
func hasPlainInitialize(c *call, k, owner *rt.Class) bool {
	m := c.Interp().FindMethod(k, symInitialize)
	return m != nil && m.Kind == rt.MethodNative && m.Owner == owner && m.Original == symInitialize
}

func constructData(c *call, k *rt.Class, keywords value) value {
	record := c.Allocate(k)
	if hasPlainInitialize(c, k, dataClass) {
		dataInitialize(c, record, arguments{keywords})
		return record
	}
	c.SendWith(record, symInitialize, rt.Invocation{Args: arguments{keywords}, Keywords: true, Block: c.Block()})
	return record
}

func dataInitialize(c *call, self value, args arguments) value {
	if len(args) > 1 || len(args) == 1 && c.Kind(args[0]) != rt.KindHash {
		c.RaiseArity(len(args), 0, 0, "")
	}
	if len(args) == 0 {
		args = arguments{c.NewHash(0).Value()}
	}
	l, keywords := layoutOf(c, self), c.Hash(args[0])
	var faulty []string
	if keywords.Len() < len(l.members) {
		for _, name := range l.members {
			if _, ok := keywords.Get(c, name.Value()); !ok {
				faulty = append(faulty, c.Inspect(name.Value()))
			}
		}
		c.RaiseKeywords("missing", faulty)
	}
	unknown := l.fill(c, self, keywords)
	c.Freeze(self)
	for _, key := range unknown {
		faulty = append(faulty, c.Inspect(key))
	}
	c.RaiseKeywords("unknown", faulty)
	return rt.Nil
}

func dataWith(c *call, self value, _ arguments) value {
	changes := c.Keywords()
	if changes == nil {
		return self
	}
	l := layoutOf(c, self)
	if hasPlainInitialize(c, c.ClassOf(self), dataClass) {
		if changed := c.Copy(self); len(l.change(c, changed, changes)) == 0 && len(c.IvarNames(self)) == len(l.fields) {
			return c.Freeze(changed)
		}
	}
	keywords := c.NewHash(len(l.members))
	for i, name := range l.members {
		keywords.Set(c, name.Value(), l.get(c, self, i))
	}
	for key, v := range changes.All {
		keywords.Set(c, key, v)
	}
	return constructData(c, c.ClassOf(self), keywords.Value())
}
