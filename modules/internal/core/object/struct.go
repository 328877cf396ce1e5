package object

import (
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var (
	structClass = rt.NewClass(rt.ObjectClass, "Struct", rt.ObjectClass)

	symDig = rt.Intern("dig")
)

func defineStruct(b *rt.Builder) {
	class := b.Class(structClass).Include(rt.EnumerableModule)
	defineRecord(class)
	class.Static().Def("new(*members, keyword_init: nil, &block) -> Class", structNew).Once()
	class.Def("initialize(*values)", structInitialize)
	class.Def("initialize_copy(original)", func(c *call, self value, args arguments) value {
		initializeCopy(c, self, args)
		if !c.Identical(self, args[0]) {
			c.SetFields(self, layoutOf(c, self).fields, c.Array(recordValues(c, args[0], nil)).Values())
		}
		return self
	})
	class.Def("to_a, values, deconstruct() -> Array", recordValues).Uses(rt.Iteration | rt.Conversion)
	class.Def("size, length() -> Integer", structSize).Uses(rt.NoProtocol)
	class.Def("[](member)", func(c *call, self value, args arguments) value {
		l := layoutOf(c, self)
		return l.get(c, self, l.need(c, self, args[0]))
	}).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	class.Def("[]=(member, value)", func(c *call, self value, args arguments) value {
		l := layoutOf(c, self)
		i := l.need(c, self, args[0])
		c.SetFields(self, l.fields[i:i+1], args[1:])
		return args[1]
	}).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	class.Def("dig(member, *keys)", structDig)
	class.Def("values_at(*positions) -> Array", structValuesAt)
	class.Def("each(&block)", structEach(func(c *call, _, v value) value { return c.Iterate(v) })).Does(rt.ReturnsSelf).Uses(rt.Iteration).Enumerates(structSize)
	class.Def("each_pair(&block)", structEach((*call).YieldPair)).Does(rt.ReturnsSelf).Uses(rt.Iteration).Enumerates(structSize)
	class.Def("select, filter(&block) -> Array", func(c *call, self value, _ arguments) value {
		l, out := layoutOf(c, self), c.NewArray(0)
		for i := range l.fields {
			if v := l.get(c, self, i); c.Truthy(c.Yield(v)) {
				out.Push(c, v)
			}
		}
		return out.Value()
	}).Uses(rt.Iteration).Enumerates(structSize)
}

func structNew(c *call, self value, args arguments) value {
	super, l := c.Class(self), layout{kind: "struct"}
	if v, _ := c.Keyword("keyword_init"); !c.IsNil(v) {
		l.keywordInit = rt.Bool(c.Truthy(v))
	}
	var name *rt.Symbol
	if len(args) > 0 && c.Kind(args[0]) != rt.KindSymbol {
		if !c.IsNil(args[0]) {
			if name = c.NewSymbol(c.Str(args[0])); !isConstantName(name.String()) {
				c.RaiseName(rt.NameError, self, name, "identifier %s needs to be constant", name)
			}
		}
		args = args[1:]
	}
	k := newRecordClass(c, super, l, args, rt.MethodReader, rt.MethodWriter)
	// Struct.new makes a class, and that class's new is the ordinary one again.
	ordinary := c.NeedMethod(rt.ClassClass, symNew)
	c.StoreMethod(k.Meta(), symNew, ordinary)
	c.StoreMethod(k.Meta(), symIndex, ordinary)
	c.DefineNative(k.Meta(), rt.Intern("keyword_init?"), "()", structKeywordInit)
	if c.Truthy(l.keywordInit) {
		c.DefineNative(k.Meta(), symInspect, "()", keywordStructInspect)
	}
	if name != nil {
		if c.Interp().OwnConstant(super, name) != nil {
			c.Warn("redefining constant " + super.String() + "::" + name.String())
			c.RemoveConst(super, name)
		}
		c.SetConst(super, name, k.Value())
	}
	c.Inherited(k)
	runBody(c, k)
	return k.Value()
}

func structInitialize(c *call, self value, args arguments) value {
	l := layoutOf(c, self)
	byKeyword := len(args) == 1 && c.KeywordsLast()
	if !c.IsNil(l.keywordInit) {
		byKeyword = c.Truthy(l.keywordInit) && len(args) > 0
	}
	if !byKeyword {
		if len(args) > len(l.fields) {
			c.Raise(rt.ArgumentError, "struct size differs")
		}
		c.SetFields(self, l.fields, args)
		return rt.Nil
	}
	if len(args) > 1 || c.Kind(args[0]) != rt.KindHash {
		c.RaiseArity(len(args), 0, 0, "")
	}
	if unknown := l.fill(c, self, c.Hash(args[0])); len(unknown) > 0 {
		names := make([]string, len(unknown))
		for i, key := range unknown {
			names[i] = c.ToS(key).Text()
		}
		c.Raise(rt.ArgumentError, "unknown keywords: %s", strings.Join(names, ", "))
	}
	return rt.Nil
}

// fill sets a record's members from keywords, and gives the keys that name none.
func (l *layout) fill(c *call, record value, keywords *rt.Hash) (unknown []value) {
	c.SetFields(record, l.fields, nil)
	return l.change(c, record, keywords)
}

// change is fill for a record whose other members stay as they are.
func (l *layout) change(c *call, record value, keywords *rt.Hash) (unknown []value) {
	for key, v := range keywords.All {
		if i := l.position(c, key); i >= 0 {
			c.SetFields(record, l.fields[i:i+1], arguments{v})
		} else {
			unknown = append(unknown, key)
		}
	}
	return unknown
}

// need is position, raising if there is no such member.
func (l *layout) need(c *call, record, key value) int {
	if k := c.Kind(key); k != rt.KindSymbol && k != rt.KindString {
		key = rt.Int(c.Int(key))
	}
	i := l.position(c, key)
	switch {
	case i >= 0:
	case c.Kind(key) != rt.KindInt:
		c.RaiseName(rt.NameError, record, c.Symbol(key), "no member '%s' in struct", c.Symbol(key))
	case c.Int(key) < 0:
		c.Raise(rt.IndexError, "offset %d too small for struct(size:%d)", c.Int(key), len(l.fields))
	default:
		c.Raise(rt.IndexError, "offset %d too large for struct(size:%d)", c.Int(key), len(l.fields))
	}
	return i
}

func structSize(c *call, self value, _ arguments) value { return rt.Int(len(layoutOf(c, self).fields)) }

func structEach(yield func(c *call, name, v value) value) rt.Func {
	return func(c *call, self value, _ arguments) value {
		l := layoutOf(c, self)
		for i, name := range l.members {
			if result := yield(c, name.Value(), l.get(c, self, i)); result.IsUnwinding() {
				return result
			}
		}
		return self
	}
}

func structDig(c *call, self value, args arguments) value {
	l := layoutOf(c, self)
	i := l.position(c, args[0])
	if i < 0 {
		return rt.Nil
	}
	v := l.get(c, self, i)
	if len(args) == 1 || c.IsNil(v) {
		return v
	}
	found, ok := c.TrySend(v, symDig, args[1:]...)
	if !ok {
		c.Raise(rt.TypeError, "%s does not have #dig method", c.ClassOf(v))
	}
	return found
}

func structValuesAt(c *call, self value, args arguments) value {
	l, out := layoutOf(c, self), c.NewArray(len(args))
	for _, position := range args {
		if c.Kind(position) != rt.KindRange {
			out.Push(c, l.get(c, self, l.need(c, self, rt.Int(c.Int(position)))))
			continue
		}
		out.Append(c, c.Array(c.Send(recordValues(c, self, nil), rt.Intern("values_at"), position)).Values()...)
	}
	return out.Value()
}

func structKeywordInit(c *call, self value, _ arguments) value {
	return classLayout(c, c.Class(self)).keywordInit
}

func keywordStructInspect(c *call, self value, _ arguments) value {
	return c.NewString(c.Class(self).String() + "(keyword_init: true)")
}
