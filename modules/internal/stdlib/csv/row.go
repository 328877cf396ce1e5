package csv

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// row is the payload of a CSV::Row: two arrays of one length, which scripts
// never see. Rows share headers, so that array is replaced rather than changed.
type row struct {
	headers, fields value
	isHeader        bool
	// A packed row has a page in place of fields, and is this line of it.
	packed bool
	line   uint32
}

// CopyPayload implements rt.Copier.
func (r *row) CopyPayload(c *call) { r.fields, r.packed = r.values(c), false }

// Trace implements rt.Traceable.
func (r *row) Trace(t *rt.Tracer) {
	t.Value(r.headers)
	t.Value(r.fields)
}

// at returns field i, or nil if there is none.
func (r *row) at(c *call, i int) value {
	if r.packed {
		return rt.Read[page](c, r.fields).field(c, int(r.line), i)
	}
	return c.Array(r.fields).At(i)
}

// values returns a fresh array of the fields.
func (r *row) values(c *call) value {
	if !r.packed {
		return c.Copy(r.fields)
	}
	out := c.NewArray(r.size(c))
	for i := range r.size(c) {
		out.Push(c, r.at(c, i))
	}
	return out.Value()
}

// view returns the fields in an array that must not be changed.
func (r *row) view(c *call) value {
	if r.packed {
		return r.values(c)
	}
	return r.fields
}

// changeRow is rt.Write for a row, which then has fields of its own.
func changeRow(c *call, v value) *row {
	r := rt.Write[row](c, v)
	r.fields, r.packed = r.view(c), false
	return r
}

// makeRow takes over fields, and pads it or a copy of headers to match the other.
func makeRow(c *call, headers value, fields *rt.Array, isHeader bool) row {
	if width := c.Array(headers).Len(); fields.Len() < width {
		fields.Resize(c, width)
	} else if fields.Len() > width {
		headers = c.Copy(headers)
		c.Array(headers).Resize(c, fields.Len())
	}
	return row{headers: headers, fields: fields.Value(), isHeader: isHeader}
}

func newRow(c *call, headers value, fields *rt.Array, isHeader bool) value {
	return rt.NewData(c, rowClass, makeRow(c, headers, fields, isHeader))
}

func copyOf(c *call, array value) *rt.Array { return c.Array(c.ArrayOf(c.Array(array).Values()...)) }

func defineRow(b *rt.Builder) {
	class := b.Class(rowClass).Include(rt.EnumerableModule)
	class.Allocator(func(c *call, class *rt.Class) value {
		return rt.NewData(c, class, row{headers: c.ArrayOf(), fields: c.ArrayOf()})
	})
	get := func(declaration string, fn func(r *row, c *call, a args) value) *rt.Native {
		return class.Def(declaration, func(c *call, self value, a args) value { return fn(rt.Read[row](c, self), c, a) })
	}
	change := func(declaration string, fn func(r *row, c *call, a args)) *rt.Native {
		return class.Def(declaration+" -> self", func(c *call, self value, a args) value {
			fn(changeRow(c, self), c, a)
			return self
		})
	}
	class.Private().Def("initialize(headers, fields, header_row = false)", func(c *call, self value, a args) value {
		*rt.Write[row](c, self) = makeRow(c, copyOf(c, a[0]).Value(), copyOf(c, a[1]), c.Truthy(a.At(2)))
		return self
	})
	get("field, [](header, from = 0) -> data", (*row).field)
	get("fetch(header, default = nil, &block) -> data | block", (*row).fetch).Once().Yields("data")
	get("dig(header, *rest) -> data", func(r *row, c *call, a args) value { return dig(c, r.field(c, a[:1]), a[1:]) })
	get("fields, values_at(*headers) -> Array", (*row).valuesAt)
	get("deconstruct() -> Array", (*row).valuesAt)
	get("headers() -> Array", func(r *row, c *call, _ args) value { return c.Copy(r.headers) })
	get("index(header, from = 0) -> Integer", func(r *row, c *call, a args) value {
		if i := r.find(c, a); i >= 0 {
			return rt.Int(i)
		}
		return rt.Nil
	})
	get("has_key?, key?, member?, include?, header?(header)", func(r *row, c *call, a args) value { return rt.Bool(r.find(c, a) >= 0) })
	get("field?(value)", func(r *row, c *call, a args) value { return rt.Bool(indexOf(c, r.view(c), a[0], 0) >= 0) })
	get("header_row?()", func(r *row, _ *call, _ args) value { return rt.Bool(r.isHeader) })
	get("field_row?()", func(r *row, _ *call, _ args) value { return rt.Bool(!r.isHeader) })
	get("size, length() -> Integer", func(r *row, c *call, _ args) value { return rt.Int(r.size(c)) })
	get("empty?()", func(r *row, c *call, _ args) value { return rt.Bool(r.size(c) == 0) })
	get("to_a, to_ary() -> Array", (*row).pairs)
	get("to_h, to_hash() -> Hash", (*row).toHash)
	get("deconstruct_keys(keys) -> Hash", func(r *row, c *call, a args) value {
		if c.IsNil(a[0]) {
			return r.toHash(c, nil)
		}
		out := c.NewHash(0)
		c.Each(a[0], func(key value) bool {
			out.Set(c, key, r.field(c, args{key}))
			return true
		})
		return out.Value()
	})
	get("to_csv, to_s(**options) -> String", func(r *row, c *call, _ args) value { return generateLine(c, r.view(c), nil) })
	get("==(other)", func(r *row, c *call, a args) value {
		if other, ok := rt.As[row](c, a[0]); ok {
			return rt.Bool(c.Equal(r.headers, other.headers) && c.Equal(r.view(c), other.view(c)))
		}
		return rt.Bool(c.Equal(r.pairs(c, nil), a[0]))
	})
	class.Def("inspect() -> String", inspectRow)
	class.Def("each, each_pair(&block) -> self", func(c *call, self value, _ args) value {
		r := rt.Read[row](c, self)
		for i := 0; i < r.size(c); i++ {
			if v := c.YieldPair(c.Array(r.headers).At(i), r.at(c, i)); v.IsUnwinding() {
				return v
			}
		}
		return self
	}).Enumerates(rowSize).Yields("data")
	class.Def("[]=(header, from = 0, value = nil)", func(c *call, self value, a args) value {
		c.CheckArity(len(a), 2, 3)
		changeRow(c, self).store(c, a[:len(a)-1], a[len(a)-1])
		return a[len(a)-1]
	})
	class.Def("delete(header, from = 0) -> Array", func(c *call, self value, a args) value { return changeRow(c, self).delete(c, a) })
	change("<<(field)", (*row).push)
	change("push(*fields)", (*row).push)
	change("delete_if(&block)", func(r *row, c *call, _ args) {
		for i := 0; i < r.size(c); i++ {
			if c.Truthy(c.Yield(r.pair(c, i))) {
				r.delete(c, args{rt.Int(i)})
				i--
			}
		}
	}).Enumerates(rowSize).Yields("data")
}

func rowSize(c *call, self value, _ args) value { return rt.Int(rt.Read[row](c, self).size(c)) }

func (r *row) size(c *call) int {
	if r.packed {
		return rt.Read[page](c, r.fields).width
	}
	return c.Array(r.fields).Len()
}

func indexOf(c *call, array, wanted value, from int) int {
	items := c.Array(array)
	c.Step(items.Len() / 4)
	for i := max(from, 0); i < items.Len(); i++ {
		if c.Equal(items.At(i), wanted) {
			return i
		}
	}
	return -1
}

// find is the position of the header a[0], from position a[1] on, or -1.
func (r *row) find(c *call, a args) int {
	from := 0
	if len(a) > 1 {
		from = c.Int(a[1])
	}
	return indexOf(c, r.headers, a[0], from)
}

// position is find, but takes an integer for a position. It may lie past the end.
func (r *row) position(c *call, a args) int {
	if !c.IsInteger(a[0]) {
		return r.find(c, a)
	}
	i := c.Int(a[0])
	if i < 0 {
		i += r.size(c)
	}
	return i
}

func (r *row) field(c *call, a args) value {
	if c.Kind(a[0]) == rt.KindRange {
		return c.Send(r.view(c), symIndex, a[0])
	}
	if i := r.position(c, a); i >= 0 {
		return r.at(c, i)
	}
	return rt.Nil
}

func (r *row) fetch(c *call, a args) value {
	switch i := r.find(c, a[:1]); {
	case i >= 0:
		return r.at(c, i)
	case c.HasBlock():
		return c.Yield(a[0])
	case len(a) == 1:
		c.Raise(rt.KeyError, "key not found: %s", c.ToS(a[0]).Text())
	}
	return a[1]
}

func (r *row) valuesAt(c *call, a args) value {
	if len(a) == 0 {
		return r.values(c)
	}
	out := c.NewArray(len(a))
	for i, which := range a {
		switch c.Kind(which) {
		case rt.KindRange:
			ends := c.Range(which)
			positions := c.NewRange(r.rangeEnd(c, ends.Begin), r.rangeEnd(c, ends.End), ends.Exclusive)
			out.Append(c, c.Array(c.Send(r.view(c), rt.Intern("values_at"), positions)).Values()...)
		case rt.KindArray:
			pair := c.Array(which)
			out.Push(c, r.field(c, args{pair.At(0), pair.At(1)}[:min(max(pair.Len(), 1), 2)]))
		default:
			out.Push(c, r.field(c, a[i:i+1]))
		}
	}
	return out.Value()
}

// rangeEnd turns a header at the end of a range into its position.
func (r *row) rangeEnd(c *call, end value) value {
	if i := r.find(c, args{end}); i >= 0 && !c.IsInteger(end) && !c.IsNil(end) {
		return rt.Int(i)
	}
	return end
}

func (r *row) pair(c *call, i int) value {
	return c.ArrayOf(c.Array(r.headers).At(i), r.at(c, i))
}

func (r *row) pairs(c *call, _ args) value {
	out := c.NewArray(r.size(c))
	for i := range r.size(c) {
		out.Push(c, r.pair(c, i))
	}
	return out.Value()
}

// toHash keeps the first field under each header.
func (r *row) toHash(c *call, _ args) value {
	headers := c.Array(r.headers)
	out := c.NewHash(headers.Len())
	for i := 0; i < headers.Len(); i++ {
		c.Step(1)
		before := out.Len()
		slot := out.Slot(c, headers.At(i))
		if out.Len() > before {
			*slot = r.at(c, i)
		}
	}
	return out.Value()
}

// setHeader names position i, lengthening the row to reach it.
func (r *row) setHeader(c *call, i int, header value) {
	headers := copyOf(c, r.headers)
	c.Step(headers.Len() / 4)
	headers.Set(c, i, header)
	r.headers = headers.Value()
}

func (r *row) store(c *call, where args, v value) {
	i := r.position(c, where)
	switch byPosition := c.IsInteger(where[0]); {
	case i < 0 && byPosition:
		c.Raise(rt.IndexError, "index %d too small for row; minimum: -%d", i-r.size(c), r.size(c))
	case i < 0:
		i = r.size(c)
		r.setHeader(c, i, where[0])
	case i >= r.size(c):
		r.setHeader(c, i, rt.Nil)
	}
	c.MutArray(r.fields).Set(c, i, v)
}

func (r *row) push(c *call, a args) {
	add := func(header, field value) {
		r.setHeader(c, r.size(c), header)
		c.MutArray(r.fields).Push(c, field)
	}
	for _, v := range a {
		switch kind := c.Kind(v); {
		case kind == rt.KindArray && c.Array(v).Len() == 2:
			add(c.Array(v).At(0), c.Array(v).At(1))
		case kind == rt.KindHash:
			for header, field := range c.Hash(v).All {
				add(header, field)
			}
		default:
			add(rt.Nil, v)
		}
	}
}

// delete removes a field, and gives it with its header.
func (r *row) delete(c *call, a args) value {
	i := r.position(c, a)
	if i < 0 || i >= r.size(c) {
		if c.IsInteger(a[0]) {
			return rt.Nil
		}
		return c.ArrayOf()
	}
	removed := r.pair(c, i)
	for _, array := range []*value{&r.headers, &r.fields} {
		kept := copyOf(c, *array)
		c.Step(kept.Len() / 4)
		kept.Resize(c, len(slices.Delete(kept.Values(), i, i+1)))
		*array = kept.Value()
	}
	return removed
}

func inspectRow(c *call, self value, _ args) value {
	r, out := rt.Read[row](c, self), c.NewBuffer(64)
	out.Append(c, "#<"+c.ClassOf(self).String())
	for i := 0; i < r.size(c); i++ {
		out.AppendByte(c, ' ')
		if header := c.Array(r.headers).At(i); c.Kind(header) == rt.KindSymbol {
			c.AppendToS(out, header)
		} else {
			out.Append(c, c.Inspect(header))
		}
		out.Append(c, ":"+c.Inspect(r.at(c, i)))
	}
	out.AppendByte(c, '>')
	return out.Value()
}
