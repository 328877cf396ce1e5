package json

import (
	"fmt"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stdlib/bigdecimal"
	"github.com/adjutant/adjutant/modules/internal/stdlib/date"
	"github.com/adjutant/adjutant/modules/internal/stdlib/ostruct"
)

// With create_additions, an object that names a class under the key JSON.create_id is
// given to that class's json_create.

var (
	symCreateID = rt.Intern("create_id")
	symCreate   = rt.Intern("json_create")
)

func defineAdditions(b *rt.Builder) {
	static := b.Class(jsonModule).Static()
	static.Def("create_id() -> String", func(c *call, _ value, _ args) value { return createID(c) })
	static.Def("create_id=(key)", func(c *call, _ value, a args) value {
		c.SetIvar(jsonModule.Value(), symCreateID, c.Freeze(c.NewString(c.Str(a[0]))))
		return a[0]
	})
}

func createID(c *call) value {
	if key, ok := c.Ivar(jsonModule.Value(), symCreateID); ok {
		return key
	}
	return c.NewString("json_class")
}

// mayNameClasses spares most documents the slower way of parsing.
func mayNameClasses(c *call, text string, symbolize bool) bool {
	return !symbolize && strings.Contains(text, c.Str(createID(c)))
}

func create(c *call, object value) value {
	if c.Kind(object) != rt.KindHash {
		return object
	}
	name, _ := c.Hash(object).Get(c, createID(c))
	if !c.Truthy(name) {
		return object
	}
	var class value
	if failure, raised := c.Rescue(func() { class = c.Send(rt.ObjectClass.Value(), rt.Intern("const_get"), name) }, rt.NameError); raised {
		c.Raise(rt.ArgumentError, "can't get const %s: %s", c.Str(name), c.Str(c.Send(failure, rt.Intern("message"))))
	}
	if !c.RespondTo(class, symCreate, false) {
		return object
	}
	return c.Send(class, symCreate, object)
}

// additionSource is given a class, its fields, and how to make one from them.
const additionSource = `class %s
  def as_json(*) = { JSON.create_id => self.class.name, %s }
  def to_json(*state) = as_json.to_json(*state)
  def self.json_create(o) = %s
end
`

// Additions is the libraries under json/add, which write objects of Ruby's own classes so.
var Additions = additions()

func additions() []*rt.Library {
	core := &rt.Library{Names: []string{"json/add/core"}}
	all := []*rt.Library{core}
	for _, a := range []struct {
		name                  string
		inCore                bool
		needs                 *rt.Library
		class, fields, create string
	}{
		{"bigdecimal", false, bigdecimal.Library, "BigDecimal", `"b" => _dump`, `_load(o["b"])`},
		{"complex", false, Library, "Complex", `"r" => real, "i" => imag`, `Complex(o["r"], o["i"])`},
		{"date", true, date.Library, "Date", `"y" => year, "m" => month, "d" => day, "sg" => start`, `civil(o["y"], o["m"], o["d"], o["sg"])`},
		{
			"date_time", true, date.Library, "DateTime",
			`"y" => year, "m" => month, "d" => day, "H" => hour, "M" => min, "S" => sec, "of" => offset.to_s, "sg" => start`,
			`civil(o["y"], o["m"], o["d"], o["H"], o["M"], o["S"], o["of"].to_r, o["sg"])`,
		},
		{"exception", true, Library, "Exception", `"m" => message, "b" => backtrace`, `new(o["m"]).tap { it.set_backtrace(o["b"]) }`},
		{"ostruct", false, ostruct.Library, "OpenStruct", `"t" => to_h`, `new(o["t"])`},
		{"range", true, Library, "Range", `"a" => [self.begin, self.end, exclude_end?]`, `new(*o["a"])`},
		{"rational", false, Library, "Rational", `"n" => numerator, "d" => denominator`, `Rational(o["n"], o["d"])`},
		{"regexp", true, Library, "Regexp", `"o" => options, "s" => source`, `new(o["s"], o["o"])`},
		{"set", false, Library, "Set", `"a" => to_a`, `new(o["a"])`},
		{"struct", true, Library, "Struct", `"v" => values`, `new(*o["v"])`},
		{"symbol", true, Library, "Symbol", `"s" => to_s`, `o["s"].to_sym`},
		{"time", true, Library, "Time", `"s" => to_i, "n" => nsec`, `at(o["s"], o["n"], :nsec)`},
	} {
		library := &rt.Library{
			Names: []string{"json/add/" + a.name}, Needs: []*rt.Library{Library, a.needs}, Summary: new(rt.Summary),
			Source: fmt.Sprintf(additionSource, a.class, a.fields, a.create),
		}
		if all = append(all, library); a.inCore {
			core.Needs = append(core.Needs, library)
		}
	}
	return all
}
