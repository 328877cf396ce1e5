// Package forwardable is Ruby's forwardable library: methods that pass their call on to another object.
package forwardable

import (
	_ "embed"
	"strings"

	"github.com/adjutant/adjutant/internal/rt"
)

//go:embed forwardable.rb
var source string

// Library is forwardable.
var Library = &rt.Library{Names: []string{"forwardable"}, Define: define, Source: source}

func define(b *rt.Builder) {
	b.Class(rt.BasicObjectClass).Private().Def("__follow__(chain) -> String", follow)
}

// follow evaluates an accessor such as "@config.paths". In Ruby its computed
// names would make the walker report every risky call for any use of the
// library. Here the walker takes the result for plain text, so the gate refuses a
// risky call that only a chain leads to.
func follow(c *rt.Call, object rt.Value, args rt.Args) rt.Value {
	for i, step := range strings.Split(c.ToS(args[0]).Text(), ".") {
		switch name := c.NewSymbol(step); {
		case i > 0:
			object = c.SendPublic(object, name)
		case step == "self":
		case strings.HasPrefix(step, "@"):
			object, _ = c.Ivar(object, name)
		case step != "" && step[0] >= 'A' && step[0] <= 'Z':
			object = c.Const(c.ClassOf(object), name)
		default:
			object = c.Send(object, name)
		}
	}
	return object
}
