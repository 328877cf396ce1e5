package csv

import (
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// write adds one row: an array, a CSV::Row or, once there are headers, a hash.
func (s *stream) write(c *call, row value) {
	if c.IsNil(s.writtenNames) && s.hasGivenHeaders(c) {
		s.writtenNames = s.givenHeaders(c).Value()
	}
	fields := s.fieldsOf(c, row)
	if c.IsNil(s.writtenNames) && c.Truthy(s.headers) {
		s.writtenNames = fields.Value()
	}
	s.rows++
	if s.writeReplacesEmpty || !c.IsNil(s.writeNilValue) || !c.IsNil(s.writeConverters) {
		fields = c.Array(c.ArrayOf(fields.Values()...))
		for i, field := range fields.Values() {
			fields.Set(c, i, replaceBlank(c, field, s.writeNilValue, s.writeEmptyValue, s.writeReplacesEmpty))
		}
		s.convert(c, fields, s.writeConverters)
	}
	if c.Kind(s.io) == rt.KindString {
		s.appendRow(c, c.MutString(s.io), fields, s.writtenNames)
		return
	}
	line := c.NewBuffer(64)
	s.appendRow(c, line, fields, s.writtenNames)
	c.Send(s.io, symAppend, line.Value())
}

func (s *stream) fieldsOf(c *call, v value) *rt.Array {
	if r, ok := rt.As[row](c, v); ok {
		if r.packed && c.IsNil(s.writeConverters) && (!c.Truthy(s.headers) || !c.IsNil(s.writtenNames)) {
			return rt.Read[page](c, r.fields).peek(c, int(r.line))
		}
		return c.Array(r.view(c))
	}
	switch kind := c.Kind(v); {
	case kind == rt.KindArray:
		return c.Array(v)
	case kind != rt.KindHash:
		return c.Array(c.Send(c.Send(v, rt.Intern("collect")), rt.Intern("to_a")))
	case c.IsNil(s.writtenNames):
		c.Raise(rt.NoMethodError, "undefined method 'collect' for nil")
	}
	names := c.Array(s.writtenNames)
	fields := c.NewArray(names.Len())
	for i := 0; i < names.Len(); i++ {
		fields.Push(c, c.Send(v, symIndex, names.At(i)))
	}
	return fields
}

// appendRow writes fields under the headers names, which may be nil.
func (o *options) appendRow(c *call, out *rt.String, fields *rt.Array, names value) {
	for i := 0; i < fields.Len(); i++ {
		c.Step(1)
		if i > 0 {
			out.Append(c, o.colSep)
		}
		field, forced := fields.At(i), c.Truthy(o.forceQuotes) && o.isForced(c, i, names)
		if kind := c.Kind(field); !forced && (kind == rt.KindNil || (kind == rt.KindInt || kind == rt.KindFloat) && o.colSep == "," && o.quote == `"`) {
			if kind != rt.KindNil {
				c.AppendToS(out, field)
			}
			continue
		}
		text := c.ToS(field)
		c.Step(text.Len() / bytesPerStep)
		if !forced && !o.needsQuotes(text.Text()) {
			out.AppendString(c, text)
			continue
		}
		out.Append(c, o.quote)
		for rest := text.Text(); rest != ""; {
			piece, tail, found := rest, "", false
			if o.quote != "" {
				piece, tail, found = strings.Cut(rest, o.quote)
			}
			out.Append(c, piece)
			if found {
				out.Append(c, o.quote)
				out.Append(c, o.quote)
			}
			rest = tail
		}
		out.Append(c, o.quote)
	}
	out.Append(c, o.lineEnd())
}

func (o *options) needsQuotes(text string) bool {
	if text == "" {
		return o.quoteEmpty
	}
	return strings.ContainsAny(text, o.colSep) || strings.ContainsAny(text, o.quote) || strings.Contains(text, "\n") || strings.Contains(text, "\r")
}

// isForced reports whether force_quotes covers column i, by position or by header.
func (o *options) isForced(c *call, i int, names value) bool {
	if c.Kind(o.forceQuotes) != rt.KindArray {
		return true
	}
	columns := c.Array(o.forceQuotes)
	for j := 0; j < columns.Len(); j++ {
		c.Step(1)
		switch column := columns.At(j); {
		case c.IsInteger(column):
			if c.Int(column) == i {
				return true
			}
		case c.IsNil(names):
			c.Raise(rt.ArgumentError, ":headers is required when you use field name in :force_quotes: %s: %s", c.Inspect(column), c.Inspect(o.forceQuotes))
		case c.ToS(column).Text() == c.ToS(c.Array(names).At(i)).Text():
			return true
		}
	}
	return false
}
