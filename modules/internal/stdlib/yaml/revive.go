package yaml

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/core/object"
)

var symInitWith = rt.Intern("init_with")

// registered looks a key up in one of the hashes that Psych keeps of a script's tags.
func registered(c *call, table string, key func() value) (value, bool) {
	entries, ok := c.Ivar(psychModule.Value(), rt.Intern(table))
	if !ok {
		return rt.Nil, false
	}
	return c.Hash(entries).Get(c, key())
}

// domainType passes a tagged value through the block that add_domain_type gave for its tag.
func (l *loader) domainType(tag string, v value) value {
	c := l.c
	entry, ok := registered(c, "@domain_types", func() value {
		return c.NewString("tag:" + strings.TrimPrefix(strings.TrimLeft(tag, "!/"), "tag:"))
	})
	if !ok {
		return v
	}
	return send(c, c.Array(entry).At(1), "call", c.Array(entry).At(0), v)
}

// classNamed returns a class that the rules permit.
func (l *loader) classNamed(name string) *rt.Class {
	l.checkClass(name)
	c := l.c
	var found value
	_, failed := c.Rescue(func() { found = send(c, rt.ObjectClass.Value(), "const_get", c.NewString(name)) }, rt.NameError)
	if failed || c.Kind(found) != rt.KindClass {
		c.Raise(rt.ArgumentError, "undefined class/module %s", name)
	}
	return c.Class(found)
}

// revive makes the object that a tag names. It reports false for a tag that names none.
func (l *loader) revive(n *yaml.Node, tag string) (value, bool) {
	c := l.c
	if name, ok := registered(c, "@load_tags", func() value { return c.NewString(tag) }); ok {
		return l.instance(n, l.classNamed(c.Str(name))), true
	}
	kind, ok := strings.CutPrefix(tag, "!ruby/")
	if !ok || kind == "" || kind == "symbol" || kind == "sym" {
		return rt.Nil, false
	}
	kind, name, _ := strings.Cut(kind, ":")
	switch {
	case kind == "class", kind == "module":
		return l.classNamed(l.text(n)).Value(), true
	case name == "":
		name = strings.ToUpper(kind[:1]) + kind[1:]
	}
	class := l.classNamed(name)
	if v, ok := l.immutable(n, class); ok {
		return l.anchor(n, v), true
	}
	return l.instance(n, class), true
}

// members reads the entries of a mapping, whose keys stay strings.
func (l *loader) members(n *yaml.Node) *rt.Hash {
	out := l.c.NewHash(len(n.Content) / 2)
	for pair := range slices.Chunk(n.Content, 2) {
		if len(pair) == 2 {
			out.Set(l.c, l.value(pair[0]), l.value(pair[1]))
		}
	}
	return out
}

// immutable makes an instance of a built-in class that cannot be filled in afterwards.
func (l *loader) immutable(n *yaml.Node, class *rt.Class) (value, bool) {
	c, text := l.c, l.text(n)
	arguments := func(names ...string) (list args) {
		members := l.members(n)
		for _, name := range names {
			v, _ := members.Get(c, c.NewString(name))
			list = append(list, v)
		}
		return list
	}
	switch class.Name() {
	case "Range":
		if first, last, ok := strings.Cut(text, ".."); ok {
			last, exclusive := strings.CutPrefix(last, ".")
			return c.New(class, l.plain(first), l.plain(last), rt.Bool(exclusive)), true
		}
		return c.New(class, arguments("begin", "end", "excl")...), true
	case "Regexp":
		end := max(strings.LastIndexByte(text, '/'), 0)
		return c.New(class, c.NewString(strings.TrimPrefix(text[:end], "/")), c.NewString(strings.Trim(text[end:], "/n"))), true
	case "Rational":
		return send(c, rt.Nil, "Rational", arguments("numerator", "denominator")...), true
	case "Complex":
		return send(c, rt.Nil, "Complex", arguments("real", "image")...), true
	case "BigDecimal":
		return send(c, class.Value(), "_load", c.NewString(text)), true
	case "DateTime":
		return send(c, class.Value(), "parse", c.NewString(text)), true
	case "Pathname":
		return c.New(class, arguments("path")...), true
	case "Gem::Version":
		return c.New(class, arguments("version")...), true
	case "Set":
		return c.New(class, send(c, arguments("hash")[0], "keys")), true
	}
	return rt.Nil, false
}

// instance allocates an object and fills it in, so that what it holds may refer to it.
func (l *loader) instance(n *yaml.Node, class *rt.Class) value {
	c := l.c
	v := l.anchor(n, c.Allocate(class))
	switch kind := c.Kind(v); {
	case c.RespondTo(v, symInitWith, false):
		coder := newCoder(c, writtenTag(n))
		switch n.Kind {
		case yaml.MappingNode:
			send(c, coder, "map=", l.members(n).Value())
		case yaml.SequenceNode:
			send(c, coder, "seq=", l.sequence(&yaml.Node{Content: n.Content}, ""))
		default:
			send(c, coder, "scalar=", c.NewString(l.text(n)))
		}
		c.Send(v, symInitWith, coder)
	case kind == rt.KindHash:
		l.fill(c.MutHash(v), n)
	case kind == rt.KindArray:
		for _, item := range n.Content {
			element := l.value(item)
			c.MutArray(v).Push(c, element)
		}
	case kind == rt.KindString:
		c.MutString(v).Append(c, l.text(n))
	case kind == rt.KindObject, c.IsA(v, rt.ExceptionClass):
		l.setMembers(v, l.members(n))
	default:
		c.Raise(disallowedClass, "Tried to load class %s, whose instances cannot be made from YAML", class)
	}
	return v
}

func newCoder(c *call, tag string) value {
	return c.New(c.Class(c.Const(psychModule, rt.Intern("Coder"))), c.NewString(tag))
}

func (l *loader) setMembers(v value, members *rt.Hash) {
	c := l.c
	record, isRecord := object.RecordOf(c, c.ClassOf(v))
	if isA(c, v, "OpenStruct") {
		send(c, v, "marshal_load", members.Value())
		return
	}
	for key, held := range members.All {
		c.Step(1)
		name, isException := c.ToS(key).Text(), c.IsA(v, rt.ExceptionClass)
		switch {
		case isRecord && slices.Contains(record.Members(), c.NewSymbol(name)):
			record.Set(c, v, slices.Index(record.Members(), c.NewSymbol(name)), held)
		case isException && name == "message":
			rt.Write[rt.Exception](c, v).Message = held
		case isException && name == "backtrace":
			send(c, v, "set_backtrace", held)
		default:
			c.SetIvar(v, c.NewSymbol("@"+name), held)
		}
	}
	if isRecord && record.IsData() {
		c.Freeze(v)
	}
}
