package text

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

// encodingObject is the payload of an Encoding.
type encodingObject struct{ enc rt.Encoding }

// encodingObjects is one interpreter's Encoding instances, each made on first use.
type encodingObjects struct {
	made    [charset.Count]bool
	objects [charset.Count]value
}

// defaultEncodings is what Encoding.default_external and default_internal report.
type defaultEncodings struct {
	external, internal rt.Encoding
	hasInternal        bool
}

// encodingData is the instance of Encoding that stands for enc.
func encodingData(c *call, enc rt.Encoding) value {
	all := rt.Read[encodingObjects](c, rt.State[encodingObjects](c))
	if !all.made[enc] {
		// It outlives this call, and must not take the call's labels.
		all.objects[enc] = c.Fresh(func(c *call) value {
			return c.Freeze(rt.NewData(c, rt.EncodingClass, encodingObject{enc}))
		})
		all.made[enc] = true
	}
	return all.objects[enc]
}

// toEncoding converts an Encoding or the name of one.
func toEncoding(c *call, v value) rt.Encoding {
	enc, name, ok := findEncoding(c, v)
	if strings.ContainsRune(name, 0) {
		c.Raise(rt.ArgumentError, "invalid encoding name (NUL byte)")
	}
	if !ok {
		c.Raise(rt.ArgumentError, "unknown encoding name - %s", name)
	}
	return enc
}

func findEncoding(c *call, v value) (enc rt.Encoding, name string, ok bool) {
	if object, ok := rt.As[encodingObject](c, v); ok {
		return object.enc, nameOf(object.enc), true
	}
	name = c.Str(v)
	if enc, ok = lookUpEncoding(name); ok {
		return enc, nameOf(enc), true
	}
	switch strings.ToLower(name) {
	case "locale":
		return rt.UTF8, name, true
	case "external", "filesystem":
		return defaults(c).external, name, true
	case "internal":
		if d := defaults(c); d.hasInternal {
			return d.internal, name, true
		}
		return rt.Binary, name, true
	}
	refuseExcluded(c, name)
	return 0, name, false
}

// refuseExcluded explains an encoding that Ruby has and Adjutant leaves out.
func refuseExcluded(c *call, name string) {
	spelt := strings.ToUpper(strings.ReplaceAll(name, "_", "-"))
	families := []string{
		"BIG5", "CESU-8", "CP5", "CP7", "CP8", "CP9", "CP12", "EMACS-MULE", "EUC", "GB", "IBM", "ISO-2022", "ISO-8859-",
		"ISO8859-", "MAC", "SJIS-", "TIS-620", "UTF-7", "UTF8-", "UTF-8-MAC", "WINDOWS-",
	}
	if slices.ContainsFunc(families, func(family string) bool { return strings.HasPrefix(spelt, family) }) {
		c.RaiseExcluded("the encoding "+name, "use one that Encoding.name_list names")
	}
}

func defaults(c *call) *defaultEncodings {
	return rt.Read[defaultEncodings](c, rt.State[defaultEncodings](c))
}

func defineEncoding(b *rt.Builder) {
	class := b.Class(rt.EncodingClass).Allocator(rt.NoAllocator)
	class.Undef("clone")
	class.Def("dup()", func(c *call, self value, _ arguments) value {
		return c.Raise(rt.TypeError, "can't copy singleton %s", nameOf(encodingOf(c, self)))
	})
	class.Def("to_s, name() -> String", func(c *call, self value, _ arguments) value {
		return frozenName(c, nameOf(encodingOf(c, self)))
	})
	class.Def("names() -> Array", func(c *call, self value, _ arguments) value {
		return nameArray(c, allNames(c, encodingOf(c, self)))
	})
	class.Def("inspect() -> String", encodingInspect)
	class.Def("dummy?()", func(c *call, self value, _ arguments) value { return rt.Bool(isDummy(encodingOf(c, self))) })
	class.Def("ascii_compatible?()", func(c *call, self value, _ arguments) value {
		return rt.Bool(!charset.IsWide(encodingOf(c, self)) && !isDummy(encodingOf(c, self)))
	})

	static := class.Static()
	static.Undef("new")
	static.Def("list() -> Array", encodingList)
	static.Def("name_list() -> Array", encodingNameList)
	static.Def("aliases() -> Hash", encodingAliases)
	static.Def("find(name) -> Encoding", encodingFind).Uses(rt.Iteration)
	static.Def("compatible?(a, b) -> Encoding", encodingCompatible)
	static.Def("default_external() -> Encoding", func(c *call, _ value, _ arguments) value { return encodingData(c, defaults(c).external) })
	static.Def("default_external=(encoding)", setDefaultExternal)
	static.Def("default_internal() -> Encoding", defaultInternal)
	static.Def("default_internal=(encoding)", setDefaultInternal)
	static.Def("locale_charmap() -> String", func(c *call, _ value, _ arguments) value { return c.NewStringAs("UTF-8", rt.USASCII) })
	static.Def("const_missing(name)", encodingConstMissing)

	for enc := range charset.Count {
		object := func(c *call) value { return encodingData(c, enc) }
		for _, name := range charset.Names[enc] {
			if name[0] < 'A' {
				continue
			}
			spelt := strings.ToUpper(name[:1]) + strings.Map(constantChar, name[1:])
			class.LazyConst(spelt, rt.EncodingClass, object)
			if upper := strings.ToUpper(spelt); upper != spelt {
				class.LazyConst(upper, rt.EncodingClass, object)
			}
		}
	}
	defineConversionErrors(b)
	defineConverter(b)
}

func constantChar(r rune) rune {
	if r == '-' || r == '.' || r == ':' {
		return '_'
	}
	return r
}

func encodingOf(c *call, v value) rt.Encoding { return rt.Read[encodingObject](c, v).enc }

func frozenName(c *call, name string) value { return c.Freeze(c.NewStringAs(name, rt.USASCII)) }

func nameArray(c *call, names []string) value {
	out := c.NewArray(len(names))
	for _, name := range names {
		out.Push(c, frozenName(c, name))
	}
	return out.Value()
}

// allNames includes the roles that enc has now.
func allNames(c *call, enc rt.Encoding) []string {
	names, d := slices.Clone(charset.Names[enc]), defaults(c)
	if enc == rt.UTF8 {
		names = append(names, "locale")
	}
	if enc == d.external {
		names = append(names, "external", "filesystem")
	}
	if d.hasInternal && enc == d.internal {
		names = append(names, "internal")
	}
	return names
}

func encodingInspect(c *call, self value, _ arguments) value {
	enc := encodingOf(c, self)
	name := charset.Describe(enc)
	if isDummy(enc) {
		name += " (dummy)"
	}
	return c.NewStringAs("#<Encoding:"+name+">", rt.USASCII)
}

func encodingList(c *call, _ value, _ arguments) value {
	out := c.NewArray(int(charset.Count))
	out.Push(c, encodingData(c, rt.Binary))
	for enc := range charset.Count {
		if enc != rt.Binary {
			out.Push(c, encodingData(c, enc))
		}
	}
	return out.Value()
}

func encodingNameList(c *call, _ value, _ arguments) value {
	var names []string
	for enc := range charset.Count {
		names = append(names, allNames(c, enc)...)
	}
	if !defaults(c).hasInternal {
		names = append(names, "internal")
	}
	return nameArray(c, names)
}

func encodingAliases(c *call, _ value, _ arguments) value {
	out := c.NewHash(0)
	for enc := range charset.Count {
		for _, alias := range allNames(c, enc)[1:] {
			out.Set(c, frozenName(c, alias), frozenName(c, nameOf(enc)))
		}
	}
	return out.Value()
}

func encodingFind(c *call, self value, args arguments) value {
	if c.Kind(args[0]) == rt.KindString && strings.EqualFold(c.Str(args[0]), "internal") {
		return defaultInternal(c, self, nil)
	}
	return encodingData(c, toEncoding(c, args[0]))
}

var symEncoding = rt.Intern("encoding")

// specimen is a string that combines with others as v does.
func specimen(c *call, v value) (*rt.String, bool) {
	switch {
	case c.Kind(v) == rt.KindString:
		return c.String(v), true
	case c.Kind(v) == rt.KindSymbol, isRegexp(c, v):
		v = c.Send(v, symEncoding)
	}
	object, ok := rt.As[encodingObject](c, v)
	if !ok {
		return nil, false
	}
	if object.enc == rt.USASCII {
		return c.String(c.NewStringAs("a", object.enc)), true
	}
	return c.String(c.NewStringAs("\xff", object.enc)), true
}

func encodingCompatible(c *call, _ value, args arguments) value {
	a, hasA := specimen(c, args[0])
	b, hasB := specimen(c, args[1])
	if !hasA || !hasB {
		return rt.Nil
	}
	if c.Kind(args[0]) != rt.KindString && b.Len() > 0 && !charset.IsWide(a.Encoding()) && c.Kind(args[1]) == rt.KindString && asciiOnly(b) {
		return encodingData(c, b.Encoding())
	}
	if enc, ok := commonEncoding(a, b); ok {
		return encodingData(c, enc)
	}
	return rt.Nil
}

func setDefaultExternal(c *call, _ value, args arguments) value {
	if c.IsNil(args[0]) {
		c.Raise(rt.ArgumentError, "default external can not be nil")
	}
	rt.Write[defaultEncodings](c, rt.State[defaultEncodings](c)).external = toEncoding(c, args[0])
	return args[0]
}

func defaultInternal(c *call, _ value, _ arguments) value {
	if d := defaults(c); d.hasInternal {
		return encodingData(c, d.internal)
	}
	return rt.Nil
}

func setDefaultInternal(c *call, _ value, args arguments) value {
	d := rt.Write[defaultEncodings](c, rt.State[defaultEncodings](c))
	if !c.IsNil(args[0]) {
		d.internal = toEncoding(c, args[0])
	}
	d.hasInternal = !c.IsNil(args[0])
	return args[0]
}

func encodingConstMissing(c *call, self value, args arguments) value {
	name := c.Symbol(args[0])
	refuseExcluded(c, name.String())
	return c.RaiseUninitialized(c.Class(self), name)
}
