package text

import (
	"math"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

var symFieldSeparator = rt.Intern("$;")

func defineSplit(d rt.Definer) {
	d.Def("split(pattern = nil, limit = 0, &block)", stringSplit).Uses(rt.Iteration | rt.Conversion)
}

// splitter cuts one string into fields.
type splitter struct {
	sink
	s    *rt.String
	cuts int // how many more cuts the limit allows
	// With dropEmpty, empty fields are only counted until one that is not comes.
	dropEmpty bool
	empty     int
}

func (p *splitter) field(from, to int) {
	if from == to && p.dropEmpty {
		p.c.Step(1)
		p.empty++
		return
	}
	for ; p.empty > 0 && !p.broke; p.empty-- {
		p.add(p.c.NewStringAs("", p.s.Encoding()))
	}
	p.add(p.c.Substring(p.s, from, to))
}

func (p *splitter) more() bool { return p.cuts > 0 && !p.broke }

// cut ends a field at a separator.
func (p *splitter) cut(from, to int) {
	p.cuts--
	p.field(from, to)
}

func stringSplit(c *call, self value, args arguments) value {
	limit := 0
	if len(args) > 1 {
		limit = c.Int32(args[1])
	}
	pattern, separator := args.At(0), " "
	if c.IsNil(pattern) {
		pattern = c.Global(symFieldSeparator)
	}
	byRegexp := isRegexp(c, pattern)
	if limit != 1 && !byRegexp && !c.IsNil(pattern) {
		t, ok := c.AsString(pattern)
		if !ok {
			c.Raise(rt.TypeError, "wrong argument type %s (expected Regexp)", c.TypeName(pattern))
		}
		checkValid(c, t)
		checkValid(c, c.String(self))
		joinedEncoding(c, c.String(self), t)
		separator = t.Text()
	}
	charset.Readable(c, self)
	p := splitter{s: stable(c, self), cuts: math.MaxInt, dropEmpty: limit == 0}
	if limit > 0 {
		p.cuts = limit - 1
	}
	expected := 0
	if limit != 1 && !byRegexp {
		checkValid(c, p.s)
		// Short lines are the usual case, and counting spares their arrays from growing.
		expected = min(strings.Count(p.s.Peek()[:min(p.s.Len(), 1024)], separator), p.cuts) + 1
	}
	p.sink = newSink(c, expected)
	var rest int
	switch {
	case p.s.Len() == 0:
		return p.result(self)
	case limit == 1:
	case byRegexp:
		rest = p.atRegexp(pattern)
	case separator == " ":
		rest = p.atSpaces()
	case separator == "":
		rest = p.atChars()
	default:
		rest = p.atText(separator)
	}
	p.field(rest, p.s.Len())
	return p.result(self)
}

// Each way of splitting answers where the last field starts.

func (p *splitter) atSpaces() (from int) {
	for text := p.s.Peek(); ; {
		for from < len(text) && isBlank(text[from]) {
			from++
		}
		if !p.more() {
			return from
		}
		to := from
		for to < len(text) && !isBlank(text[to]) {
			to++
		}
		if to == len(text) {
			return from
		}
		p.cut(from, to)
		from = to
	}
}

func (p *splitter) atChars() (from int) {
	for text := p.s.Peek(); from < len(text) && p.more(); {
		_, size := decode(p.s.Encoding(), text[from:])
		p.cut(from, from+size)
		from += size
	}
	return from
}

func (p *splitter) atText(separator string) (from int) {
	for text := p.s.Peek(); p.more(); {
		i := strings.Index(text[from:], separator)
		if i < 0 {
			break
		}
		p.cut(from, from+i)
		from += i + len(separator)
	}
	return from
}
