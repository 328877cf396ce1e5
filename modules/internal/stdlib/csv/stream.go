package csv

import (
	"fmt"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// stream is the payload of a CSV object. Reading changes it, so every method
// that reads rows goes through rt.Write.
type stream struct {
	options
	scanner
	// io is a string, or anything with gets or <<.
	io      value
	started bool
	// appends says that io is a string that CSV.generate adds to.
	appends bool
	// names is the converted headers once they are known, and pendingHeaders
	// their row if return_headers is still to give it.
	names, pendingHeaders value
	// wantsInfo says that some converter takes a CSV::FieldInfo.
	wantsInfo bool
	// writtenNames is the headers by which a hash is written.
	writtenNames value
	// gathered is the rows of a read that is under way.
	gathered value
	// cells is the fields of the row that was scanned last.
	cells []cell
}

func newStream(c *call, io value, o options) value {
	csv := rt.NewData(c, csvClass, stream{})
	rt.Write[stream](c, csv).init(c, io, o)
	return csv
}

func (s *stream) init(c *call, io value, o options) {
	if c.IsNil(io) {
		c.Raise(rt.ArgumentError, "Cannot parse nil as CSV")
	}
	*s = stream{options: o, io: io}
	s.converters = s.resolve(c, rt.Nil, symConverters, o.converters)
	s.headerConverters = s.resolve(c, rt.Nil, symHeaderConverters, o.headerConverters)
	s.writeConverters = s.resolve(c, rt.Nil, symConverters, o.writeConverters)
	if s.writeHeaders && s.hasGivenHeaders(c) {
		s.write(c, s.givenHeaders(c).Value())
	}
}

// readStream gives the payload of a CSV that is about to read or write.
func readStream(c *call, self value) *stream {
	s := rt.Write[stream](c, self)
	if s.colSep == "" {
		c.Raise(rt.TypeError, "uninitialized CSV")
	}
	return s
}

func defineStream(b *rt.Builder) {
	class := b.Class(csvClass).Include(rt.EnumerableModule)
	class.Allocator(func(c *call, class *rt.Class) value { return rt.NewData(c, class, stream{}) })
	initialize := func(c *call, self value, a args) value {
		rt.Write[stream](c, self).init(c, a[0], keywordOptions(c))
		return self
	}
	class.Private().Def("initialize(source, **options)", initialize).Calls(writesHeaders)
	class.Def("each(&block) -> nil", func(c *call, self value, _ args) value { return readAllOrEach(c, self) }).
		Enumerates(nil).Yields(rowResult).Calls(reads)
	class.Def("read, readlines() -> "+allResults, func(c *call, self value, _ args) value { return readAll(c, self) }).Calls(reads)
	class.Def("<<, add_row, puts(row) -> self", func(c *call, self value, a args) value {
		readStream(c, self).write(c, a[0])
		return self
	}).Calls(writes)
	def := func(declaration string, fn func(c *call, s *stream) value) *rt.Native {
		return class.Def(declaration, func(c *call, self value, _ args) value { return fn(c, readStream(c, self)) })
	}
	def("shift, gets, readline() -> "+rowResult, func(c *call, s *stream) value { return s.shift(c) }).Calls(reads)
	def("eof?, eof()", func(c *call, s *stream) value { return rt.Bool(s.atEnd(c)) }).Calls(reads)
	def("rewind() -> Integer", func(c *call, s *stream) value {
		if c.Kind(s.io) != rt.KindString {
			c.Send(s.io, rt.Intern("rewind"))
		}
		s.scanner, s.started, s.names, s.pendingHeaders = scanner{}, false, rt.Nil, rt.Nil
		return rt.Int(0)
	})
	def("headers() -> data", currentHeaders)
	def("header_row?()", func(c *call, s *stream) value { return rt.Bool(c.Truthy(s.headers) && c.IsNil(s.names)) })
	def("lineno() -> Integer", func(_ *call, s *stream) value { return rt.Int(s.rows) })
	def("line() -> String", func(c *call, s *stream) value {
		if !s.started {
			return rt.Nil
		}
		return c.NewStringAs(s.text[s.rowStart:s.pos], s.encoding)
	})
	def("col_sep() -> String", func(c *call, s *stream) value { return c.NewString(s.colSep) })
	def("row_sep() -> String", func(c *call, s *stream) value {
		if s.rowSep == "" && s.rows == 0 && s.isReadable(c) {
			s.start(c)
		}
		return c.NewString(s.lineEnd())
	}).Calls(reads)
	def("converters() -> data", func(c *call, s *stream) value { return converterNames(c, s.converters, symConverters) })
	def("header_converters() -> data", func(c *call, s *stream) value { return converterNames(c, s.headerConverters, symHeaderConverters) })
	def("unconverted_fields?()", func(_ *call, s *stream) value { return rt.Bool(s.keepsUnconverted) })
	def("max_field_size() -> Integer", func(_ *call, s *stream) value { return s.sizeLimit(0) })
	def("field_size_limit() -> Integer", func(_ *call, s *stream) value { return s.sizeLimit(1) })
	def("encoding() -> data", inputEncoding)
	def("quote_char() -> String", func(c *call, s *stream) value { return c.NewString(s.quote) })
	def("skip_lines() -> data", func(_ *call, s *stream) value { return s.skipLines })
	def("return_headers?()", func(_ *call, s *stream) value { return rt.Bool(s.returnHeaders) })
	def("write_headers?()", func(_ *call, s *stream) value { return rt.Bool(s.writeHeaders) })
	def("skip_blanks?()", func(_ *call, s *stream) value { return rt.Bool(s.skipBlanks) })
	def("liberal_parsing?()", func(_ *call, s *stream) value { return rt.Bool(s.liberal) })
	def("force_quotes?()", func(c *call, s *stream) value { return rt.Bool(c.Truthy(s.forceQuotes)) })
	def("string() -> String", func(c *call, s *stream) value {
		if c.Kind(s.io) == rt.KindString {
			return s.io
		}
		return c.Send(s.io, rt.Intern("string"))
	})
	def("inspect() -> String", inspectStream)
	defineDelegators(class)
	class.Def("convert(name = nil, &block) -> nil", func(c *call, self value, a args) value {
		s := readStream(c, self)
		s.converters = s.resolve(c, s.converters, symConverters, nameOrBlock(c, a))
		return rt.Nil
	})
	class.Def("header_convert(name = nil, &block) -> nil", func(c *call, self value, a args) value {
		s := readStream(c, self)
		s.headerConverters = s.resolve(c, s.headerConverters, symHeaderConverters, nameOrBlock(c, a))
		return rt.Nil
	})
}

func nameOrBlock(c *call, a args) value {
	if len(a) == 0 && c.HasBlock() {
		return c.KeepBlock().Value()
	}
	return a.At(0)
}

func inputEncoding(c *call, s *stream) value {
	if c.Kind(s.io) == rt.KindString {
		return c.Send(s.decoded(c).Value(), rt.Intern("encoding"))
	}
	for _, name := range [...]string{"internal_encoding", "external_encoding"} {
		if encoding, _ := c.TrySend(s.io, rt.Intern(name)); !c.IsNil(encoding) {
			return encoding
		}
	}
	return c.Send(rt.EncodingClass.Value(), rt.Intern("default_external"))
}

func inspectStream(c *call, s *stream) value {
	kind, settings := "StringIO", ""
	if c.Kind(s.io) != rt.KindString {
		kind = c.ClassOf(s.io).String()
		for _, name := range [...]string{"$stdin", "$stderr", "$stdout"} {
			if c.Identical(s.io, c.Global(rt.Intern(name))) {
				kind = name
			}
		}
		if path, _ := c.TrySend(s.io, rt.Intern("path")); !c.IsNil(path) {
			kind += " io_path:" + c.Inspect(path)
		}
	}
	if s.skipBlanks {
		settings += " skip_blanks:true"
	}
	if s.liberal {
		settings += " liberal_parsing:true"
	}
	if c.Truthy(s.headers) {
		settings += " headers:" + c.Inspect(currentHeaders(c, s))
	}
	show := func(text string) string { return c.Inspect(c.NewString(text)) }
	return c.NewString(fmt.Sprintf("#<CSV io_type:%s encoding:%s lineno:%d col_sep:%s row_sep:%s quote_char:%s%s>",
		kind, c.ToS(inputEncoding(c, s)).Text(), s.rows, show(s.colSep), show(s.lineEnd()), show(s.quote), settings))
}

// currentHeaders is the headers, true while they are yet to be read, or nil.
func currentHeaders(c *call, s *stream) value {
	switch {
	case !c.IsNil(s.names):
		return c.Copy(s.names)
	case !c.IsNil(s.writtenNames):
		return s.writtenNames
	case s.hasGivenHeaders(c):
		return s.givenHeaders(c).Value()
	case c.Truthy(s.headers):
		return rt.True
	}
	return rt.Nil
}

func (s *stream) hasGivenHeaders(c *call) bool {
	kind := c.Kind(s.headers)
	return kind == rt.KindArray || kind == rt.KindString
}

func (s *stream) givenHeaders(c *call) *rt.Array {
	if c.Kind(s.headers) == rt.KindArray {
		return c.Array(c.ArrayOf(c.Array(s.headers).Values()...))
	}
	o := defaultOptions
	o.colSep, o.quote = s.colSep, s.quote
	if row := readStream(c, newStream(c, s.headers, o)).next(c); row != nil {
		return row
	}
	return c.NewArray(0)
}

// readHeaders settles the headers, unless the input ends first.
func (s *stream) readHeaders(c *call) {
	var raw *rt.Array
	if s.hasGivenHeaders(c) {
		raw = s.givenHeaders(c)
	} else if raw = s.next(c); raw == nil {
		return
	}
	names := c.Array(c.ArrayOf(raw.Values()...))
	s.convert(c, names, s.headerConverters)
	for i, name := range names.Values() {
		if c.Kind(name) == rt.KindString && !c.IsFrozen(name) {
			names.Set(c, i, c.Freeze(c.Copy(name)))
		}
	}
	s.names = names.Value()
	if s.returnHeaders {
		s.pendingHeaders = newRow(c, s.names, raw, true)
	}
}

// shift gives the next row, or nil.
func (s *stream) shift(c *call) value {
	headed := c.Truthy(s.headers)
	if headed && c.IsNil(s.names) {
		s.readHeaders(c)
	}
	if row := s.pendingHeaders; !c.IsNil(row) {
		s.pendingHeaders = rt.Nil
		return row
	}
	fields := s.next(c)
	if fields == nil {
		return rt.Nil
	}
	if !s.keepsUnconverted {
		return s.rowOf(c, fields, headed)
	}
	unconverted := c.ArrayOf(fields.Values()...)
	row := s.rowOf(c, fields, headed)
	c.Send(c.SingletonClass(row).Value(), rt.Intern("attr_reader"), symbol("unconverted_fields"))
	c.SetIvar(row, rt.Intern("@unconverted_fields"), unconverted)
	return row
}

// isReadable reports whether the input can be looked at for its line ending.
func (s *stream) isReadable(c *call) bool {
	if c.Kind(s.io) == rt.KindString {
		return true
	}
	_, failed := c.Rescue(func() { c.Send(s.io, symGets, rt.Nil, rt.Int(0)) }, rt.IOError, rt.NoMethodError)
	return !failed
}

func (s *stream) sizeLimit(extra int) value {
	if s.maxFieldSize < 0 {
		return rt.Nil
	}
	return rt.Int(s.maxFieldSize + extra)
}

// converterNames returns a list of converters, with its name in place of each that has one.
func converterNames(c *call, list value, among *rt.Symbol) value {
	out := c.NewArray(0)
	for i := 0; !c.IsNil(list) && i < c.Array(list).Len(); i++ {
		converter := c.Array(list).At(i)
		if name := c.Send(c.Const(csvClass, among), rt.Intern("key"), converter); !c.IsNil(name) {
			converter = name
		}
		out.Push(c, converter)
	}
	return out.Value()
}

// rowOf converts the fields that have been read.
func (s *stream) rowOf(c *call, fields *rt.Array, headed bool) value {
	if s.replacesEmpty || !c.IsNil(s.nilValue) {
		for i, field := range fields.Values() {
			fields.Set(c, i, replaceBlank(c, field, s.nilValue, s.emptyValue, s.replacesEmpty))
		}
	}
	s.convert(c, fields, s.converters)
	if headed {
		return newRow(c, s.names, fields, false)
	}
	return fields.Value()
}

func replaceBlank(c *call, field, forNil, forEmpty value, replacesEmpty bool) value {
	switch kind := c.Kind(field); {
	case kind == rt.KindNil:
		return forNil
	case replacesEmpty && kind == rt.KindString && c.String(field).Len() == 0:
		return forEmpty
	}
	return field
}

func readAll(c *call, csv value) value {
	s := readStream(c, csv)
	// The rows are kept where the memory meter finds them while converters run.
	rows := c.NewArray(0)
	s.gathered = rows.Value()
	if c.Truthy(s.headers) && c.IsNil(s.names) {
		s.readHeaders(c)
	}
	var room pageRoom
	for more := true; more; {
		if s.packs(c) {
			more = s.readPage(c, rows, &room)
		} else if row := s.shift(c); c.IsNil(row) {
			more = false
		} else {
			rows.Push(c, row)
		}
	}
	s.gathered = rt.Nil
	if c.Truthy(s.headers) {
		return rt.NewData(c, tableClass, table{rows: rows.Value(), headers: s.names})
	}
	return c.ArrayOf(rows.Values()...)
}

func readAllOrEach(c *call, csv value) value {
	if !c.HasBlock() {
		return readAll(c, csv)
	}
	for s := readStream(c, csv); ; {
		row := s.shift(c)
		if c.IsNil(row) {
			return row
		}
		c.Yield(row)
	}
}
