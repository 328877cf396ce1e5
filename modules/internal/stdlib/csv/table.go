package csv

import (
	"fmt"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// mode says what an index into a table means.
type mode uint8

const (
	byColumnOrRow mode = iota // an integer or range is a row, anything else a header
	byColumn
	byRow
)

var modeNames = [...]string{"col_or_row", "col", "row"}

// inspectedRows is how many rows inspect shows.
const inspectedRows = 5

// table is the payload of a CSV::Table.
type table struct {
	rows value
	// headers, an array or nil, stands in for the first row's while there is none.
	headers value
	mode    mode
}

func defineTable(b *rt.Builder) {
	class := b.Class(tableClass).Include(rt.EnumerableModule)
	class.Allocator(func(c *call, class *rt.Class) value { return rt.NewData(c, class, table{rows: c.ArrayOf()}) })
	get := func(declaration string, fn func(t *table, c *call, a args) value) *rt.Native {
		return class.Def(declaration, func(c *call, self value, a args) value { return fn(rt.Read[table](c, self), c, a) })
	}
	change := func(declaration string, fn func(t *table, c *call, a args)) *rt.Native {
		return class.Def(declaration+" -> self", func(c *call, self value, a args) value {
			fn(rt.Write[table](c, self), c, a)
			return self
		})
	}
	class.Private().Def("initialize(rows, headers: nil)", func(c *call, self value, a args) value {
		headers, _ := c.Keyword("headers")
		if !c.IsNil(headers) {
			headers = copyOf(c, headers).Value()
		}
		*rt.Write[table](c, self) = table{rows: copyOf(c, a[0]).Value(), headers: headers}
		return self
	})
	for m, name := range modeNames {
		change("by_"+name+"!()", func(t *table, _ *call, _ args) { t.mode = mode(m) })
		get("by_"+name+"() -> CSV::Table", func(t *table, c *call, _ args) value {
			return rt.NewData(c, tableClass, table{c.Copy(t.rows), t.headers, mode(m)})
		})
	}
	get("mode() -> Symbol", func(t *table, _ *call, _ args) value { return symbol(modeNames[t.mode]) })
	get("headers() -> Array", func(t *table, c *call, _ args) value { return t.names(c).Value() })
	get("size, length() -> Integer", func(t *table, c *call, _ args) value { return rt.Int(c.Array(t.rows).Len()) })
	get("empty?()", func(t *table, c *call, _ args) value { return rt.Bool(c.Array(t.rows).Len() == 0) })
	get("[](index) -> "+rowResult, (*table).at)
	get("dig(index, *rest) -> CSV::Row | data", func(t *table, c *call, a args) value { return dig(c, t.at(c, a[:1]), a[1:]) })
	get("values_at(*indexes) -> Array<CSV::Row> | Array", func(t *table, c *call, a args) value {
		if t.meansRows(c, a...) {
			return c.Send(t.rows, rt.Intern("values_at"), a...)
		}
		return t.collect(c, func(r *row) value { return r.valuesAt(c, a) })
	})
	get("to_a() -> Array", func(t *table, c *call, _ args) value {
		out := c.Array(c.ArrayOf(t.names(c).Value()))
		t.eachRow(c, rt.Read[row], func(_ int, r *row) {
			if !r.isHeader {
				out.Push(c, r.values(c))
			}
		})
		return out.Value()
	})
	get("to_csv, to_s(write_headers: true, limit: nil, **options) -> String", (*table).toCSV)
	get("inspect() -> String", func(t *table, c *call, _ args) value {
		out := c.NewBuffer(128)
		out.Append(c, fmt.Sprintf("#<CSV::Table mode:%s row_count:%d>\n", modeNames[t.mode], c.Array(t.rows).Len()+1))
		t.write(c, out.Value(), defaultOptions, true, inspectedRows)
		return out.Value()
	})
	get("==(other)", func(t *table, c *call, a args) value {
		if other, ok := rt.As[table](c, a[0]); ok {
			return rt.Bool(c.Equal(t.rows, other.rows))
		}
		return rt.Bool(c.Equal(t.rows, a[0]))
	})
	class.Def("each(&block) -> self", tableEach).Enumerates(tableSize).Yields(rowResult)
	class.Def("[]=(index, value)", func(c *call, self value, a args) value {
		rt.Write[table](c, self).store(c, a[:1], a[1])
		return a[1]
	})
	class.Def("delete(index, *more) -> "+rowResult, func(c *call, self value, a args) value {
		t, out := rt.Write[table](c, self), c.NewArray(len(a))
		for i := range a {
			out.Push(c, t.delete(c, a[i:i+1]))
		}
		if len(a) == 1 {
			return out.At(0)
		}
		return out.Value()
	})
	change("<<(row)", (*table).push)
	change("push(*rows)", (*table).push)
	change("delete_if(&block)", (*table).deleteIf).Enumerates(tableSize).Yields(rowResult)
}

// CopyPayload implements rt.Copier.
func (t *table) CopyPayload(c *call) { t.rows = c.Copy(t.rows) }

// names is a fresh array of the headers.
func (t *table) names(c *call) *rt.Array {
	switch rows := c.Array(t.rows); {
	case rows.Len() > 0:
		return copyOf(c, rt.Read[row](c, rows.At(0)).headers)
	case c.IsNil(t.headers):
		return c.NewArray(0)
	}
	return copyOf(c, t.headers)
}

func (t *table) meansRows(c *call, indexes ...value) bool {
	if t.mode != byColumnOrRow {
		return t.mode == byRow
	}
	for _, index := range indexes {
		if c.Kind(index) == rt.KindRange && !c.IsNil(c.Range(index).Begin) {
			index = c.Range(index).Begin
		}
		if !c.IsInteger(index) && c.Kind(index) != rt.KindRange {
			return false
		}
	}
	return true
}

// eachRow visits the rows, reached by rt.Read or changeRow.
func (t *table) eachRow(c *call, reach func(*call, value) *row, visit func(i int, r *row)) {
	for i, rows := 0, c.Array(t.rows); i < rows.Len(); i++ {
		c.Step(1)
		visit(i, reach(c, rows.At(i)))
	}
}

func (t *table) collect(c *call, of func(*row) value) value {
	out := c.NewArray(c.Array(t.rows).Len())
	t.eachRow(c, rt.Read[row], func(_ int, r *row) { out.Push(c, of(r)) })
	return out.Value()
}

func (t *table) column(c *call, a args) value {
	return t.collect(c, func(r *row) value { return r.field(c, a) })
}

func (t *table) at(c *call, a args) value {
	if t.meansRows(c, a...) {
		return c.Send(t.rows, symIndex, a...)
	}
	return t.column(c, a)
}

func tableSize(c *call, self value, _ args) value {
	t := rt.Read[table](c, self)
	if t.mode == byColumn {
		return rt.Int(t.names(c).Len())
	}
	return rt.Int(c.Array(t.rows).Len())
}

func tableEach(c *call, self value, _ args) value {
	t := rt.Read[table](c, self)
	if t.mode == byColumn {
		for i, header := range t.names(c).Values() {
			c.Yield(c.ArrayOf(header, t.column(c, args{rt.Int(i)})))
		}
		return self
	}
	for i, rows := 0, c.Array(t.rows); i < rows.Len(); i++ {
		if v := c.Iterate(rows.At(i)); v.IsUnwinding() {
			return v
		}
	}
	return self
}

func (t *table) push(c *call, a args) {
	for _, v := range a {
		if c.Kind(v) == rt.KindArray {
			v = newRow(c, t.names(c).Value(), copyOf(c, v), false)
		}
		c.MutArray(t.rows).Push(c, v)
	}
}

func (t *table) store(c *call, index args, v value) {
	if t.meansRows(c, index...) {
		if c.Kind(v) == rt.KindArray && c.IsInteger(index[0]) {
			v = newRow(c, t.names(c).Value(), copyOf(c, v), false)
		}
		c.Send(t.rows, rt.Intern("[]="), index[0], v)
		return
	}
	if names := t.names(c); !c.IsInteger(index[0]) && indexOf(c, names.Value(), index[0], 0) < 0 {
		names.Push(c, index[0])
		t.headers = names.Value()
	}
	t.eachRow(c, changeRow, func(i int, r *row) {
		switch {
		case r.isHeader:
			r.store(c, index, index[0])
		case c.Kind(v) == rt.KindArray:
			r.store(c, index, c.Array(v).At(i))
		default:
			r.store(c, index, v)
		}
	})
}

func (t *table) delete(c *call, index args) value {
	if t.meansRows(c, index...) {
		return c.Send(t.rows, rt.Intern("delete_at"), index[0])
	}
	names := t.names(c)
	remaining := makeRow(c, names.Value(), c.NewArray(0), true)
	remaining.delete(c, index)
	t.headers = remaining.headers
	out := c.NewArray(0)
	t.eachRow(c, changeRow, func(_ int, r *row) {
		removed := r.delete(c, index)
		if !c.IsNil(removed) {
			removed = c.Array(removed).At(1)
		}
		out.Push(c, removed)
	})
	return out.Value()
}

func (t *table) deleteIf(c *call, _ args) {
	if t.mode != byColumn {
		c.SendWith(t.rows, rt.Intern("delete_if"), rt.Invocation{Block: c.Block()})
		return
	}
	for _, header := range t.names(c).Values() {
		if c.Truthy(c.Yield(c.ArrayOf(header, t.column(c, args{header})))) {
			t.delete(c, args{header})
		}
	}
}

func (t *table) toCSV(c *call, _ args) value {
	others := c.NewHash(0)
	o, limit := defaultOptions.with(c, others), c.Array(t.rows).Len()
	if given, _ := others.Delete(c, symbol("limit")); !c.IsNil(given) {
		if n := c.Int(given); n < 0 {
			limit += n + 1
		} else {
			limit = n
		}
	}
	out := c.NewBuffer(0).Value()
	t.write(c, out, o, c.Flag("write_headers", true), limit)
	return out
}

func (t *table) write(c *call, out value, o options, withHeaders bool, limit int) {
	o.headers = rt.Nil
	s := readStream(c, newStream(c, out, o))
	if withHeaders {
		s.write(c, t.names(c).Value())
	}
	for i, rows := 0, c.Array(t.rows); i < min(limit, rows.Len()); i++ {
		if !rt.Read[row](c, rows.At(i)).isHeader {
			s.write(c, rows.At(i))
		}
	}
}
