package pattern

import (
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// substitution is one of sub, sub!, gsub and gsub!.
type substitution struct{ all, inPlace bool }

// replacement says what takes the place of a match: a template, a hash, or
// with neither the block.
type replacement struct {
	template *rt.String
	table    *rt.Hash
	// plain says that the template has no backslash.
	plain bool
}

func toReplacement(c *call, a args) (r replacement) {
	if len(a) < 2 {
		return r
	}
	if c.Kind(a[1]) != rt.KindString {
		if table, ok := c.AsHash(a[1]); ok {
			return replacement{table: table}
		}
	}
	template := c.String(a[1])
	c.Step(template.Len() / bytesPerStep)
	return replacement{template: template, plain: !strings.Contains(template.Text(), `\`)}
}

func (how substitution) run(c *call, self value, a args) value {
	unsaid := len(a) == 1 && !c.HasBlock()
	if unsaid && !how.all {
		c.RaiseArity(1, 2, 2, "")
	}
	if how.inPlace && c.IsFrozen(self) {
		c.RaiseFrozen(self)
	}
	if unsaid {
		return c.Builtins().Enumerator(c, self, c.Method().Original, a, false, nil)
	}
	var span [2]int
	with := toReplacement(c, a)
	f := newFinder(c, self, a[0])
	if with.template != nil {
		c.Touch(with.template.Value()) // converting the pattern may have changed it
	}
	if how.inPlace {
		// Being left alone tells as much about the arguments as being changed.
		c.Mutate(self)
	}
	m := f.next(c, 0, &span)
	if m == nil {
		f.finish(c)
		if how.inPlace {
			return rt.Nil
		}
		return c.Substring(f.subject, 0, f.subject.Len())
	}
	out := c.NewBuffer(f.subject.Len() + 8)
	out.SetEncoding(f.subject.Encoding())
	if with.template == nil {
		f.freeze(c)
	}
	var inserted rt.Aside
	defer inserted.End(c) // after an error too, which the text so far may have caused
	text, copied := f.subject.Text(), 0
	for m != nil {
		from := after(f.subject, m)
		f.record(c, m)
		// \K in a lookbehind can start a match before the end of the one before.
		f.appendSubject(c, out, text[copied:max(copied, m[0])])
		copied = max(copied, m[1])
		switch {
		case with.plain:
			out.AppendString(c, with.template)
		case with.template != nil:
			f.expand(c, out, with.template, m)
		default:
			if v := with.compute(c, f.matched(c, m)); with.table == nil && inserted.Needs(c, v) {
				inserted.Run(c, func(c *call) { c.AppendToS(out, v) })
			} else {
				c.AppendToS(out, v)
			}
			f.checkUnchanged(c, self)
		}
		if !how.all {
			break
		}
		m = f.next(c, from, &span)
	}
	f.appendSubject(c, out, text[copied:])
	f.finish(c)
	if how.inPlace {
		c.MutString(self).Share(out)
		return self
	}
	return out.Value()
}

func (r replacement) compute(c *call, matched value) value {
	if r.table == nil {
		return c.Yield(matched)
	}
	if v, ok := r.table.Get(c, matched); ok {
		return v
	}
	return c.Send(r.table.Value(), symDefault, matched)
}

func (f *finder) appendSubject(c *call, out *rt.String, piece string) {
	appendPiece(c, out, piece, f.subject)
}

// appendPiece adds part of from to out, minding their encodings.
func appendPiece(c *call, out *rt.String, piece string, from *rt.String) {
	if out.Encoding() == from.Encoding() || from.IsASCII() {
		out.Append(c, piece)
	} else {
		out.AppendString(c, c.String(c.NewStringAs(piece, from.Encoding())))
	}
}

// expand adds template to out, with its backslash references filled from m.
func (f *finder) expand(c *call, out, template *rt.String, m []int) {
	text, rest := f.subject.Text(), template.Text()
	for {
		c.Step(1)
		i := strings.IndexByte(rest, '\\')
		if i < 0 || i == len(rest)-1 {
			appendPiece(c, out, rest, template)
			return
		}
		appendPiece(c, out, rest[:i], template)
		letter, n := rest[i+1], -1
		escape := rest[i:]
		rest = rest[i+2:]
		switch {
		case letter == '0' || letter == '&':
			n = 0
		case '1' <= letter && letter <= '9':
			if len(f.names()) == 0 { // names switch numbers off
				n = int(letter - '0')
			}
		case letter == '+':
			for n = len(m)/2 - 1; n > 0 && m[2*n] < 0; {
				n--
			}
			c.Step(len(m) / bytesPerStep)
			if n == 0 {
				n = -1
			}
		case letter == 'k' && strings.HasPrefix(rest, "<"):
			name, tail, closed := strings.Cut(rest[1:], ">")
			if !closed {
				c.Raise(rt.RuntimeError, "invalid group name reference format")
			}
			n, rest = f.groupNamed(c, m, name), tail
		case letter == '`':
			f.appendSubject(c, out, text[:m[0]])
		case letter == '\'':
			f.appendSubject(c, out, text[m[1]:])
		case letter == '\\':
			out.AppendByte(c, '\\')
		default:
			out.AppendByte(c, '\\')
			rest = escape[1:]
		}
		if n >= 0 && 2*n < len(m) && m[2*n] >= 0 {
			f.appendSubject(c, out, text[m[2*n]:m[2*n+1]])
		}
	}
}
