package text

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

func defineSymbol(d rt.Definer) {
	d.Def("==, ===(other)", func(c *call, self value, args arguments) value { return rt.Bool(c.Identical(self, args[0])) })
	d.Def("<=>(other) -> Integer", func(c *call, self value, args arguments) value {
		if c.Kind(args[0]) != rt.KindSymbol {
			return rt.Nil
		}
		return rt.Int(strings.Compare(c.Symbol(self).String(), c.Symbol(args[0]).String()))
	})
	d.Def("casecmp(other) -> Integer", comparingNames(comparing(compareASCIIFolded)))
	d.Def("casecmp?(other)", comparingNames(comparing(equalFolded)))
	d.Def("to_s, id2name() -> String", func(c *call, self value, _ arguments) value { return symbolText(c, self) })
	d.Def("name() -> String", func(c *call, self value, _ arguments) value { return stringDedup(c, symbolText(c, self), nil) })
	d.Def("to_sym, intern() -> Symbol", func(_ *call, self value, _ arguments) value { return self })
	d.Def("to_proc() -> Proc", func(c *call, self value, _ arguments) value { return c.SymbolProc(c.Symbol(self)).Value() })
	d.Def("inspect() -> String", symbolInspect)
	d.Def("encoding() -> Encoding", func(c *call, self value, _ arguments) value {
		return encodingData(c, symbolEncoding(c.Symbol(self).String()))
	})
	d.Def("size, length() -> Integer", func(c *call, self value, _ arguments) value {
		return rt.Int(utf8.RuneCountInString(c.Symbol(self).String()))
	}).Uses(rt.NoProtocol)
	d.Def("empty?()", func(c *call, self value, _ arguments) value { return rt.Bool(c.Symbol(self).String() == "") }).Uses(rt.NoProtocol)
	d.Def("[], slice(index, length = nil) -> String", onName(stringAt)).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	d.Def("start_with?(*prefixes)", onName(stringStartsWith))
	d.Def("end_with?(*suffixes)", onName(stringEndsWith))
	d.Def("upcase(*options) -> Symbol", renaming(stringUpcase))
	d.Def("downcase(*options) -> Symbol", renaming(stringDowncase))
	d.Def("capitalize(*options) -> Symbol", renaming(stringCapitalize))
	d.Def("swapcase(*options) -> Symbol", renaming(stringSwapcase))
	d.Def("succ, next() -> Symbol", renaming(stringSuccessor)).Uses(rt.Iteration)
	d.Static().Def("all_symbols()", func(c *call, _ value, _ arguments) value {
		return c.RaiseExcluded("Symbol.all_symbols", "keep the symbols you need in an array")
	})
}

// symbolEncoding goes by the bytes, since a symbol is only its name.
func symbolEncoding(name string) rt.Encoding {
	for i := range len(name) {
		if name[i] >= utf8.RuneSelf {
			if utf8.ValidString(name[i:]) {
				return rt.UTF8
			}
			return rt.Binary
		}
	}
	return rt.USASCII
}

func symbolText(c *call, v value) value {
	name := c.Symbol(v).String()
	return c.NewStringAs(name, symbolEncoding(name))
}

func toSymbol(c *call, v value) value {
	s := c.String(v)
	if !isValid(c, s) {
		c.Raise(rt.EncodingError, "invalid symbol in encoding %s :%s", nameOf(s.Encoding()), c.Inspect(v))
	}
	return c.NewSymbol(s.Text()).Value()
}

// onName makes a symbol's method of a string's.
func onName(fn rt.Func) rt.Func {
	return func(c *call, self value, args arguments) value { return fn(c, symbolText(c, self), args) }
}

// renaming is onName for a method whose result is a symbol again.
func renaming(fn rt.Func) rt.Func {
	return func(c *call, self value, args arguments) value { return toSymbol(c, fn(c, symbolText(c, self), args)) }
}

// comparingNames is onName for a method that takes another symbol.
func comparingNames(fn rt.Func) rt.Func {
	return func(c *call, self value, args arguments) value {
		if c.Kind(args[0]) != rt.KindSymbol {
			return rt.Nil
		}
		return fn(c, symbolText(c, self), arguments{symbolText(c, args[0])})
	}
}

func symbolInspect(c *call, self value, _ arguments) value {
	name := c.Symbol(self).String()
	out, enc := c.NewBuffer(len(name)+1), symbolEncoding(name)
	out.AppendByte(c, ':')
	if enc == rt.Binary || !isBareSymbol(name) {
		quote(c, out, enc, name, false)
		return out.Value()
	}
	out.SetEncoding(enc)
	out.Append(c, name)
	return out.Value()
}

var operatorNames = []string{
	"+", "-", "*", "/", "%", "**", "==", "===", "!=", "=~", "!~", "!", "<", "<=", ">", ">=", "<=>",
	"<<", ">>", "&", "|", "^", "~", "+@", "-@", "[]", "[]=", "`",
}

// isBareSymbol reports whether a name can follow a colon without quotes.
func isBareSymbol(name string) bool {
	switch {
	case name == "":
		return false
	case name[0] == '@':
		return isIdentifier(strings.TrimPrefix(name[1:], "@"))
	case name[0] == '$':
		return isGlobalName(name[1:])
	case strings.IndexByte("?!=", name[len(name)-1]) >= 0 && isIdentifier(name[:len(name)-1]):
		return true
	}
	return isIdentifier(name) || slices.Contains(operatorNames, name)
}

func isGlobalName(name string) bool {
	if option, ok := strings.CutPrefix(name, "-"); ok {
		return utf8.RuneCountInString(option) == 1 && isIdentifier("_"+option)
	}
	return isIdentifier(name) || isNumeral(name) && (name[0] != '0' || name == "0") || len(name) == 1 && strings.Contains("~*$?!@/\\;,.=:<>\"&`'+", name)
}

func isIdentifier(name string) bool {
	for i, r := range name {
		if !isLetter(r) && r != '_' && (i == 0 || !isDigit(r)) && (r < utf8.RuneSelf || !isPrintable(r)) {
			return false
		}
	}
	return name != ""
}
