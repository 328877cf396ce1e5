package csv

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// A page holds the fields of some rows of a table as one text. A string costs many times
// the bytes of a usual field, and most fields of a large table are never looked at, so
// each becomes a string only when it is first asked for. No script can tell.
type page struct {
	text     string
	encoding rt.Encoding
	width    int
	// ends says where in text each field ends, row by row, with the bit absent for a nil.
	ends []uint32
	// columns holds the strings that have been made, by column and then by line. Scripts
	// can change them, so each is made once.
	columns [][]value
}

const (
	absent = 1 << 31
	// A page ends after pageFields fields or pageBytes of text.
	pageFields = 4096
	pageBytes  = 64 << 10
	// A row whose source is longer than maxPackedRow is not packed.
	maxPackedRow = 16 << 20

	endCost, columnCost, valueCost = 4, 24, 16
)

// Trace implements rt.Traceable.
func (p *page) Trace(t *rt.Tracer) {
	t.Bytes(len(p.text) + endCost*len(p.ends) + columnCost*len(p.columns))
	for _, column := range p.columns {
		t.Bytes(valueCost * len(column))
		t.Values(column)
	}
}

// made returns the string that a field has become, or else nil.
func (p *page) made(line, i int) value {
	if p.columns == nil || p.columns[i] == nil {
		return rt.Nil
	}
	return p.columns[i][line]
}

// fresh returns a new string of what a field was read as, or nil.
func (p *page) fresh(c *call, line, i int) value {
	at, start := line*p.width+i, uint32(0)
	if p.ends[at]&absent != 0 {
		return rt.Nil
	}
	if at > 0 {
		start = p.ends[at-1] &^ absent
	}
	return c.NewStringAs(p.text[start:p.ends[at]], p.encoding)
}

// field returns field i of a line, or nil if there is none.
func (p *page) field(c *call, line, i int) value {
	if i < 0 || i >= p.width || p.ends[line*p.width+i]&absent != 0 {
		return rt.Nil
	}
	if v := p.made(line, i); v != (value{}) {
		return v
	}
	// A call of its own makes the string, which is then as old as its row to this one. It
	// would otherwise be given this call's labels for good.
	return c.Fresh(func(c *call) value {
		if p.columns == nil {
			c.Charge(columnCost * p.width)
			p.columns = make([][]value, p.width)
		}
		if lines := len(p.ends) / p.width; p.columns[i] == nil {
			c.Charge(valueCost * lines)
			p.columns[i] = make([]value, lines)
		}
		p.columns[i][line] = p.fresh(c, line, i)
		return p.columns[i][line]
	})
}

// peek returns the fields of a line for a use that no script sees, and keeps no string.
func (p *page) peek(c *call, line int) *rt.Array {
	return c.Array(c.Fresh(func(c *call) value {
		fields := c.NewArray(p.width)
		for i := range p.width {
			v := p.made(line, i)
			if v == (value{}) {
				v = p.fresh(c, line, i)
			}
			fields.Push(c, v)
		}
		return fields.Value()
	}))
}

// packs reports whether the rows to come are only their text, under known headers.
func (s *stream) packs(c *call) bool {
	return !c.IsNil(s.names) && c.Array(s.names).Len() > 0 && c.IsNil(s.pendingHeaders) &&
		c.IsNil(s.converters) && c.IsNil(s.nilValue) && !s.replacesEmpty && !s.keepsUnconverted
}

// pageRoom is the memory in which one page after another is built.
type pageRoom struct {
	text []byte
	ends []uint32
}

// readPage adds a page's worth of rows, and reports whether there may be more.
func (s *stream) readPage(c *call, rows *rt.Array, room *pageRoom) (more bool) {
	headers := s.names
	p, text := page{width: c.Array(headers).Len(), ends: room.ends[:0]}, room.text[:0]
	var odd *rt.Array // a row that does not suit the page, and so ends it
	for more = true; len(p.ends) < pageFields && len(text) < pageBytes; {
		if more = s.advance(c); !more {
			break
		}
		if len(p.ends) == 0 {
			p.encoding = s.encoding
		}
		if s.width > p.width || s.encoding != p.encoding || s.pos-s.rowStart > maxPackedRow {
			odd = s.cellValues(c)
			break
		}
		c.Step(p.width / 8)
		c.Charge(s.pos - s.rowStart + endCost*p.width)
		for i := range p.width {
			if i >= s.width || s.cells[i].isNil() {
				p.ends = append(p.ends, uint32(len(text))|absent)
			} else {
				text = append(text, s.cells[i].text...)
				p.ends = append(p.ends, uint32(len(text)))
			}
		}
	}
	*room = pageRoom{text, p.ends}
	if len(p.ends) > 0 {
		p.text, p.ends = string(text), slices.Clone(p.ends)
		fields := rt.NewData(c, rt.ObjectClass, p)
		for line := range len(p.ends) / p.width {
			rows.Push(c, rt.NewData(c, rowClass, row{headers: headers, fields: fields, packed: true, line: uint32(line)}))
		}
	}
	if odd != nil {
		rows.Push(c, newRow(c, headers, odd, false))
	}
	return more
}
