package csv

import (
	"regexp"
	"strings"
	"sync"

	"github.com/adjutant/adjutant/internal/runtime/numfmt"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var (
	symConverters       = rt.Intern("Converters")
	symHeaderConverters = rt.Intern("HeaderConverters")
	infoFields          = [...]*rt.Symbol{rt.Intern("index"), rt.Intern("line"), rt.Intern("header"), rt.Intern("quoted?")}
)

// shortNumber is the longest field whose conversion needs no meter.
const shortNumber = 256

// The fields worth offering to Date.parse, and to DateTime.parse and Time.parse.
var (
	looksLikeDate = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\d{4}-\d\d-\d\d|(\w+,?\s+)?\w+\s+\d\d?,?\s+\d{2,4})$`)
	})
	looksLikeTime = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\d{4}-\d\d-\d\d([T\s]\d\d:\d\d(:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?)?)?|(\w+,?\s+)?\w+\s+\d\d?\s+\d\d?:\d\d?:\d\d?,?\s+\d{2,4})$`)
	})
)

func defineConverters(b *rt.Builder) {
	class := b.Class(csvClass)
	class.LazyConst("Converters", rt.HashClass, func(c *call) value {
		all := c.NewHash(8)
		addConverter(c, all, "integer")
		addConverter(c, all, "float")
		all.Set(c, symbol("numeric"), c.ArrayOf(symbol("integer"), symbol("float")))
		addConverter(c, all, "date")
		addConverter(c, all, "date_time")
		addConverter(c, all, "time")
		all.Set(c, symbol("all"), c.ArrayOf(symbol("date_time"), symbol("numeric")))
		return all.Value()
	})
	class.LazyConst("HeaderConverters", rt.HashClass, func(c *call) value {
		all := c.NewHash(4)
		addConverter(c, all, "downcase")
		addConverter(c, all, "symbol")
		addConverter(c, all, "symbol_raw")
		return all.Value()
	})
	info := b.Class(fieldInfoClass)
	for _, name := range infoFields {
		info.Def(name.String()+"() -> data", ivarReader(name))
	}
}

func symbol(name string) value { return rt.Intern(name).Value() }

// converters holds the built-in converters of fields and of headers.
var converters = map[string]func(c *call, field value) value{
	"integer":    toInteger,
	"float":      toFloat,
	"date":       parsedBy("Date", looksLikeDate),
	"date_time":  parsedBy("DateTime", looksLikeTime),
	"time":       parsedBy("Time", looksLikeTime),
	"downcase":   func(c *call, header value) value { return c.Send(header, rt.Intern("downcase")) },
	"symbol":     toSymbol,
	"symbol_raw": func(c *call, header value) value { return c.Symbol(header).Value() },
}

func addConverter(c *call, all *rt.Hash, name string) {
	all.Set(c, symbol(name), c.NewHoldingProc(1, true, convertField, symbol(name)).Value())
}

// convertField is the body of a converter, which holds its own name.
func convertField(c *call, held []value, a args) value {
	if c.Kind(a.At(0)) != rt.KindString {
		return a.At(0)
	}
	return converters[c.Symbol(held[0]).String()](c, a[0])
}

// attempt is what convert gives, or field if it raises.
func attempt(c *call, field value, convert func() value) value {
	c.Rescue(func() { field = convert() })
	return field
}

func toInteger(c *call, field value) value {
	text := c.Str(field)
	if len(text) > shortNumber {
		return attempt(c, field, func() value { return c.Send(field, rt.Intern("Integer"), field) })
	}
	switch small, large, ok := numfmt.ParseInt(text, 0); {
	case !ok:
		return field
	case large != nil:
		return c.NewInteger(large)
	default:
		return rt.Int(small)
	}
}

func toFloat(c *call, field value) value {
	if f, ok := numfmt.ParseFloat(c.Str(field)); ok {
		return rt.Float(f)
	}
	return field
}

func parsedBy(class string, looksRight func() *regexp.Regexp) func(*call, value) value {
	return func(c *call, field value) value {
		if text := c.Str(field); len(text) > shortNumber || !looksRight().MatchString(text) {
			return field
		}
		parser := c.Const(rt.ObjectClass, rt.Intern(class))
		return attempt(c, field, func() value { return c.Send(parser, rt.Intern("parse"), field) })
	}
}

// toSymbol keeps a header's ASCII words, in lower case and joined by underscores.
func toSymbol(c *call, header value) value {
	c.Step(c.String(header).Len())
	c.Charge(16 * c.String(header).Len())
	kept := strings.Map(func(r rune) rune {
		switch {
		case 'A' <= r && r <= 'Z':
			return r + 'a' - 'A'
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9', strings.ContainsRune("_ \t\r\n\f\v", r):
			return r
		}
		return -1
	}, c.Str(header))
	return c.NewSymbol(strings.Join(strings.Fields(kept), "_")).Value()
}

// resolve is list, which may be nil, with the converters that spec stands for
// added: one to call, a name in the table called among, or an array of those.
func (s *stream) resolve(c *call, list value, among *rt.Symbol, spec value) value {
	c.Enter()
	defer c.Leave()
	switch c.Kind(spec) {
	case rt.KindNil, rt.KindFalse:
	case rt.KindArray:
		for i, specs := 0, c.Array(spec); i < specs.Len(); i++ {
			list = s.resolve(c, list, among, specs.At(i))
		}
	case rt.KindSymbol:
		named, ok := c.Hash(c.Const(csvClass, among)).Get(c, spec)
		if !ok {
			c.Raise(rt.ArgumentError, "unknown converter %s: use a lambda, or a key of CSV::%s", c.Inspect(spec), among)
		}
		return s.resolve(c, list, among, named)
	default:
		if c.IsNil(list) {
			list = c.ArrayOf()
		}
		converter := c.ToProc(spec)
		s.wantsInfo = s.wantsInfo || converter.Arity() != 1
		c.MutArray(list).Push(c, converter.Value())
	}
	return list
}

// convert passes each field through the converters until it is no longer a string.
func (s *stream) convert(c *call, fields *rt.Array, converters value) {
	if c.IsNil(converters) {
		return
	}
	list := c.Array(converters)
	for i := 0; i < fields.Len(); i++ {
		field := fields.At(i)
		if c.IsNil(field) && c.Identical(converters, s.headerConverters) {
			continue
		}
		for j := 0; j < list.Len(); j++ {
			if converter := c.Proc(list.At(j)); converter.Arity() == 1 {
				field = c.CallProc(converter, field)
			} else {
				field = c.CallProc(converter, field, s.fieldInfo(c, i))
			}
			if c.Kind(field) != rt.KindString {
				break
			}
		}
		fields.Set(c, i, field)
	}
}

func (s *stream) fieldInfo(c *call, i int) value {
	header := rt.Nil
	if !c.IsNil(s.names) {
		header = c.Array(s.names).At(i)
	}
	info := c.NewObject(fieldInfoClass)
	for j, v := range [...]value{rt.Int(i), rt.Int(s.rows), header, rt.Bool(i < len(s.quoted) && s.quoted[i])} {
		c.SetIvar(info, infoFields[j], v)
	}
	return info
}
