package csv

import (
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// filter copies rows from one stream to another, through a block that may change them.
func filter(c *call, _ value, a args) value {
	source, target := a.At(0), a.At(1)
	if c.IsNil(source) {
		source = constant(c, "ARGF")
	}
	if c.IsNil(target) {
		target = c.Global(rt.Intern("$stdout"))
	}
	in, out := sideOptions(c)
	reader := newStream(c, source, in)
	givenHeaders := readStream(c, reader).hasGivenHeaders(c)
	writer := newStream(c, target, out)
	for first := true; ; first = false {
		row := readStream(c, reader).shift(c)
		if first && out.writeHeaders && !givenHeaders && !in.returnHeaders && c.Truthy(in.headers) {
			headers := currentHeaders(c, readStream(c, reader))
			if c.Kind(headers) == rt.KindArray && !readStream(c, writer).hasGivenHeaders(c) {
				c.Yield(headers)
				readStream(c, writer).write(c, headers)
			}
		}
		if c.IsNil(row) {
			return rt.Nil
		}
		c.Yield(row)
		readStream(c, writer).write(c, row)
	}
}

// sideOptions splits the call's keywords. One that starts with in_, input_, out_ or
// output_ is for that side alone.
func sideOptions(c *call) (in, out options) {
	in, out = defaultOptions, defaultOptions
	if c.Keywords() == nil {
		return in, out
	}
	for key, v := range c.Keywords().All {
		name, sides := c.ToS(key).Text(), []*options{&in, &out}
		switch prefix, rest, _ := strings.Cut(name, "_"); prefix {
		case "in", "input":
			name, sides = rest, sides[:1]
		case "out", "output":
			name, sides = rest, sides[1:]
		}
		for _, side := range sides {
			if !side.set(c, name, v) {
				c.RaiseKeywords("unknown", []string{":" + name})
			}
		}
	}
	return in, out
}

func constant(c *call, name string) value { return c.Const(rt.ObjectClass, rt.Intern(name)) }
