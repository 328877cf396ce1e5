package collection

import (
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// isLeaf reports whether v is a number, symbol, string or the like, which
// cannot lead back to its container.
func isLeaf(c *call, v value) bool { return c.Kind(v) <= rt.KindString }

// sameness is == or eql?, as a container asks it of what it holds.
type sameness struct {
	name *rt.Symbol
	test func(c *call, a, b value) bool
}

var (
	byEqual = sameness{symEqual, (*call).Equal}
	byEql   = sameness{symEql, (*call).Eql}
)

// viaConversion compares with an object that only claims to be an array or a
// hash, by having the method conversion: that object decides.
func (s sameness) viaConversion(c *call, self, other value, conversion *rt.Symbol) value {
	return rt.Bool(c.RespondTo(other, conversion, false) && s.test(c, other, self))
}

// listing is the text of a container's inspect, as it is built.
type listing struct {
	text  *rt.String
	parts int
}

// inspectContainer gives open, what list adds, and end, or "..." between those
// when self is being inspected already.
func inspectContainer(c *call, self value, open, end string, list func(l *listing)) value {
	l := listing{text: c.NewBuffer(32)}
	l.text.SetEncoding(rt.USASCII)
	l.text.Append(c, open)
	if !l.text.IsASCII() {
		l.text.SetEncoding(rt.UTF8)
	}
	if !c.Guard(symInspect, self, rt.Nil, func() { list(&l) }) {
		l.text.Append(c, "...")
	}
	l.text.Append(c, end)
	return l.text.Value()
}

// next starts an element.
func (l *listing) next(c *call) {
	c.Step(1)
	if l.parts > 0 {
		l.text.Append(c, ", ")
	}
}

// add appends v.inspect. The first such text gives the whole its encoding.
func (l *listing) add(c *call, v value) {
	l.parts++
	if c.Kind(v) == rt.KindInt && c.IsBuiltin(v, symInspect) {
		var digits [20]byte
		l.text.AppendBytes(c, strconv.AppendInt(digits[:0], int64(c.Int(v)), 10))
		return
	}
	text := c.ToS(c.Send(v, symInspect))
	if text.Encoding() != rt.UTF8 && !text.IsASCII() {
		text = escaped(c, text)
	}
	if l.parts == 1 && l.text.IsASCII() {
		l.text.SetEncoding(text.Encoding())
	}
	l.text.AppendString(c, text)
}

// escaped is text in ASCII, which can stand beside any other.
func escaped(c *call, text *rt.String) *rt.String {
	quoted := c.Inspect(text.Value())
	inside := strings.TrimSuffix(strings.TrimPrefix(quoted, `"`), `"`)
	return c.String(c.NewStringAs(strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(inside), rt.USASCII))
}
