// Package http is the libraries net/http and open-uri.
//
// Every request passes the gate with its host and port as the subject, and is
// made by the effect handler, whole: a response is in memory before the script
// sees any of it.
package http

import (
	_ "embed" // for net_http.rb

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stdlib/platform"
	"github.com/adjutant/adjutant/risk"
)

//go:embed net_http.rb
var netHTTPSource string

// NetHTTP is the library net/http.
var NetHTTP = &rt.Library{
	Names:  []string{"net/http", "net/https"},
	Needs:  []*rt.Library{platform.Socket},
	Define: defineNetHTTP,
	Source: netHTTPSource,
}

var (
	netModule = rt.NewModule(rt.ObjectClass, "Net")

	badResponse = rt.NewClass(netModule, "HTTPBadResponse", rt.StandardError)
	headerError = rt.NewClass(netModule, "HTTPHeaderSyntaxError", rt.StandardError)

	fetches = risk.Profile{Tags: []risk.Tag{risk.NetworkEgress}}
	sends   = risk.Profile{Tags: []risk.Tag{risk.NetworkEgress}, Reversible: risk.No, Severity: risk.Warning}
)

func defineNetHTTP(b *rt.Builder) {
	for _, class := range []*rt.Class{badResponse, headerError} {
		b.Class(class)
	}
	defineHeader(b)
	defineRequests(b)
	defineResponses(b)
	defineClient(b)
}

// constant finds a class that Ruby source defines.
func constant(c *rt.Call, path ...string) *rt.Class {
	class := rt.ObjectClass
	for _, name := range path {
		class = c.Class(c.Const(class, rt.Intern(name)))
	}
	return class
}

// optionalText is nil for an empty text.
func optionalText(c *rt.Call, text string) rt.Value {
	if text == "" {
		return rt.Nil
	}
	return c.NewString(text)
}

// fields declares a reader of each hidden instance variable, and perhaps a writer.
func fields(d rt.Definer, writable bool, names ...string) {
	for _, name := range names {
		field := rt.Intern(name)
		d.Def(name, func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
			v, _ := c.Ivar(self, field)
			return v
		})
		if writable {
			d.Def(name+"=(value)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
				c.SetIvar(self, field, args[0])
				return args[0]
			})
		}
	}
}
