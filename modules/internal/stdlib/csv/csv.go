// Package csv is Ruby's csv library. The reader works through its input a chunk
// at a time, so a file of any size streams; rows that were read together share
// their headers, and a table's keep their fields in pages. Files are reached only through File's Ruby methods.
package csv

import (
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stdlib/date"
	"github.com/adjutant/adjutant/modules/internal/stdlib/fs"
	"github.com/adjutant/adjutant/modules/internal/stdlib/strscan"
)

type (
	value = rt.Value
	call  = rt.Call
	args  = rt.Args
)

// Library is what require "csv" loads.
var Library = &rt.Library{Names: []string{"csv", "csv/core_ext/array", "csv/core_ext/string"}, Needs: []*rt.Library{date.Time, fs.StringIO, strscan.Library}, Define: define}

var (
	csvClass       = rt.NewClass(rt.ObjectClass, "CSV", rt.ObjectClass)
	tsvClass       = rt.NewClass(csvClass, "TSV", csvClass)
	rowClass       = rt.NewClass(csvClass, "Row", rt.ObjectClass)
	tableClass     = rt.NewClass(csvClass, "Table", rt.ObjectClass)
	fieldInfoClass = rt.NewClass(csvClass, "FieldInfo", rt.ObjectClass)
	malformedError = rt.NewClass(csvClass, "MalformedCSVError", rt.RuntimeError)
	encodingError  = rt.NewClass(csvClass, "InvalidEncodingError", malformedError)
)

var (
	symAppend     = rt.Intern("<<")
	symIndex      = rt.Intern("[]")
	symClose      = rt.Intern("close")
	symDig        = rt.Intern("dig")
	symGets       = rt.Intern("gets")
	symLineNumber = rt.Intern("line_number")
)

const (
	// What a method says it may do with the stream that it is given or opens.
	reads  = "#gets"
	writes = "#<<"
	// A stream is written to as it is opened only to give it headers.
	writesHeaders = writes + " if write_headers:"
	opens         = "File.open(...)"

	rowResult  = "Array | CSV::Row"
	allResults = "Array | CSV::Table"
)

func define(b *rt.Builder) {
	class := b.Class(csvClass)
	class.StringConst("VERSION", "3.3.5")
	malformed := b.Class(malformedError)
	malformed.Private().Def("initialize(message, line_number)", func(c *call, self value, a args) value {
		c.SetIvar(self, symLineNumber, a[1])
		return c.Super(self, rt.Invocation{Args: args{c.NewString(c.ToS(a[0]).Text() + " in line " + c.ToS(a[1]).Text() + ".")}})
	})
	malformed.Def("line_number, lineno() -> Integer", ivarReader(symLineNumber))
	b.Class(encodingError)
	defineConverters(b)
	defineStream(b)
	defineRow(b)
	defineTable(b)
	b.Class(tsvClass).Private().Def("initialize(source, **options)", func(c *call, self value, a args) value {
		rt.Write[stream](c, self).init(c, a[0], defaultsOf(c, c.ClassOf(self).Value()).with(c, nil))
		return self
	}).Calls(writesHeaders)

	static := class.Static()
	static.Def("parse(source, **options, &block) -> "+allResults, func(c *call, self value, a args) value {
		return readAllOrEach(c, newStream(c, a[0], defaultsOf(c, self).with(c, nil)))
	}).Yields(rowResult).Calls(reads)
	static.Def("parse_line(line, **options) -> "+rowResult, func(c *call, self value, a args) value {
		return rt.Write[stream](c, newStream(c, a[0], defaultsOf(c, self).with(c, nil))).shift(c)
	}).Calls(reads)
	static.Def("read, readlines(path, **options) -> "+allResults, func(c *call, self value, a args) value {
		return withFile(c, a, defaultsOf(c, self), readAll)
	}).Calls(opens, reads)
	static.Def("table(path, **options) -> CSV::Table", func(c *call, self value, a args) value {
		o := defaultsOf(c, self)
		o.headers, o.converters, o.headerConverters = rt.True, rt.Intern("numeric").Value(), rt.Intern("symbol").Value()
		return withFile(c, a, o, readAll)
	}).Calls(opens, reads)
	static.Def("foreach(path, mode = 'r', **options, &block) -> nil", func(c *call, self value, a args) value {
		return withFile(c, a, defaultsOf(c, self), readAllOrEach)
	}).Enumerates(nil).Yields(rowResult).Calls(opens, reads)
	static.Def("open(path, mode = 'r', **options, &block) -> CSV | block", func(c *call, self value, a args) value {
		if !c.HasBlock() {
			file, o := openFile(c, a, defaultsOf(c, self))
			return newStream(c, file, o)
		}
		return withFile(c, a, defaultsOf(c, self), (*call).Yield)
	}).Does(rt.KeepsText).Once().Yields("CSV").Calls(opens, writesHeaders)
	static.Def("generate(text = nil, **options, &block) -> String", func(c *call, self value, a args) value {
		return generate(c, a.At(0), defaultsOf(c, self), func(csv value) { c.Yield(csv) })
	}).Does(rt.KeepsText).Once().Yields("CSV")
	static.Def("generate_lines(rows, **options) -> String", func(c *call, self value, a args) value {
		return generate(c, rt.Nil, defaultsOf(c, self), func(csv value) {
			c.Each(a[0], func(row value) bool {
				rt.Write[stream](c, csv).write(c, row)
				return true
			})
		})
	})
	static.Def("filter(input = ARGF, output = $stdout, **options, &block) -> nil", filter).Does(rt.KeepsText).Yields(rowResult).Calls(reads, writes)
	static.Def("generate_line(row, **options) -> String", func(c *call, self value, a args) value {
		if defaults := defaultsOf(c, self); defaults.colSep != defaultOptions.colSep {
			return generate(c, rt.Nil, defaults, func(csv value) { rt.Write[stream](c, csv).write(c, a[0]) })
		}
		return generateLine(c, a[0], nil)
	})
	static.Def("instance(target = $stdout, **options, &block) -> CSV | block", instance).Once().Yields("CSV").Calls(writesHeaders)
	b.Kernel().Def("CSV(target = $stdout, **options, &block) -> CSV | block", instance).Once().Yields("CSV").Calls(writesHeaders)
	b.Class(rt.ArrayClass).Def("to_csv(**options) -> String", generateLine)
	b.Class(rt.StringClass).Def("parse_csv(**options) -> "+rowResult, parseLine)
}

// defaultsOf returns the options that a class starts from.
func defaultsOf(c *call, class value) options {
	o := defaultOptions
	if c.Kind(class) == rt.KindClass && c.Interp().Inherits(c.Class(class), tsvClass) {
		o.colSep = "\t"
	}
	return o
}

func ivarReader(name *rt.Symbol) rt.Func {
	return func(c *call, self value, _ args) value {
		v, _ := c.Ivar(self, name)
		return v
	}
}

func parseLine(c *call, line value, _ args) value {
	return rt.Write[stream](c, newStream(c, line, keywordOptions(c))).shift(c)
}

func generateLine(c *call, row value, _ args) value {
	if c.Keywords() == nil && c.Kind(row) == rt.KindArray {
		out := c.NewBuffer(64)
		defaultOptions.appendRow(c, out, c.Array(row), rt.Nil)
		return out.Value()
	}
	return generate(c, rt.Nil, defaultOptions, func(csv value) { rt.Write[stream](c, csv).write(c, row) })
}

func generate(c *call, text value, defaults options, fill func(csv value)) value {
	if c.IsNil(text) {
		text = c.NewBuffer(0).Value()
	}
	o := defaults.with(c, nil)
	csv := newStream(c, c.String(text).Value(), o)
	rt.Write[stream](c, csv).appends = true
	fill(csv)
	if c.Truthy(o.textEncoding) {
		return c.Send(text, rt.Intern("encode!"), o.textEncoding)
	}
	return text
}

func instance(c *call, _ value, a args) value {
	target := a.At(0)
	if len(a) == 0 {
		target = c.Global(rt.Intern("$stdout"))
	}
	csv := newStream(c, target, keywordOptions(c))
	if c.HasBlock() {
		return c.Iterate(csv)
	}
	return csv
}

// openFile opens the path in a, passing on the keywords that are not CSV's.
func openFile(c *call, a args, defaults options) (value, options) {
	others := c.NewHash(0)
	o := defaults.with(c, others)
	if c.Kind(a[0]) != rt.KindString && c.RespondTo(a[0], rt.Intern("string"), false) {
		return a[0], o // a StringIO
	}
	mode := "r"
	if c.Kind(a.At(1)) == rt.KindString {
		mode = c.Str(a[1])
	}
	if strings.HasPrefix(mode, "r") && !strings.Contains(mode, ":") && others.Len() == 0 {
		others.Set(c, rt.Intern("encoding").Value(), c.NewString("bom|utf-8"))
	}
	open := rt.Invocation{Args: a}
	if others.Len() > 0 {
		open = rt.Invocation{Args: append(a[:len(a):len(a)], others.Value()), Keywords: true}
	}
	return c.SendWith(c.Const(rt.ObjectClass, rt.Intern("File")), rt.Intern("open"), open), o
}

func withFile(c *call, a args, defaults options, use func(c *call, csv value) value) (result value) {
	file, o := openFile(c, a, defaults)
	c.Ensure(func() { result = use(c, newStream(c, file, o)) }, func() { c.Send(file, symClose) })
	return result
}

// dig goes on from v with the rest of a path.
func dig(c *call, v value, rest args) value {
	if len(rest) == 0 || c.IsNil(v) {
		return v
	}
	if !c.RespondTo(v, symDig, false) {
		c.Raise(rt.TypeError, "%s does not have #dig method", c.ClassOf(v))
	}
	return c.Send(v, symDig, rest...)
}
