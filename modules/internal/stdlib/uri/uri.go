// Package uri is the library uri.
//
// Parsing and formatting are natives, so that a token in a URL can stay sealed.
package uri

import (
	_ "embed" // for uri.rb
	"math/big"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

type (
	value = rt.Value
	call  = rt.Call
)

//go:embed uri.rb
var source string

// Library is uri.
var Library = &rt.Library{Names: []string{"uri", "uri/common", "uri/generic", "uri/http", "uri/https", "uri/mailto"}, Define: define, Source: source, Summary: new(rt.Summary)}

// Module is URI, to which open-uri adds open.
var Module = module

var (
	module         = rt.NewModule(rt.ObjectClass, "URI")
	errorClass     = rt.NewClass(module, "Error", rt.StandardError)
	invalidURI     = rt.NewClass(module, "InvalidURIError", errorClass)
	invalidPart    = rt.NewClass(module, "InvalidComponentError", errorClass)
	badURI         = rt.NewClass(module, "BadURIError", errorClass)
	generic        = rt.NewClass(module, "Generic", rt.ObjectClass)
	httpClass      = rt.NewClass(module, "HTTP", generic)
	fileClass      = rt.NewClass(module, "File", generic)
	schemes        = rt.NewModule(module, "Schemes")
	symDefaultPort = rt.Intern("DEFAULT_PORT")
	fields         = func() (names [partCount]*rt.Symbol) {
		for i, name := range partNames {
			names[i] = rt.Intern("@" + name)
		}
		return names
	}()
)

// maxPortDigits keeps the conversion of a port to a number quick.
const maxPortDigits = 100

func define(b *rt.Builder) {
	for _, class := range []*rt.Class{module, errorClass, invalidURI, invalidPart, badURI, generic, httpClass, fileClass, schemes} {
		b.Class(class)
	}
	b.Class(rt.KernelModule).Functions().Def("URI(uri) -> URI::Generic | URI::HTTP", func(c *call, _ value, args rt.Args) value { return convert(c, args[0]) })
	static := b.Class(module).Static()
	static.Def("parse(text) -> URI::Generic | URI::HTTP", func(c *call, _ value, args rt.Args) value { return create(c, parse(c, args[0])) })
	static.Def("join(base, *references) -> URI::Generic | URI::HTTP", func(c *call, _ value, args rt.Args) value {
		uri := convert(c, args[0])
		for _, next := range args[1:] {
			uri = merge(c, uri, rt.Args{next})
		}
		return uri
	})
	static.Def("split(text) -> data", func(c *call, _ value, args rt.Args) value {
		r := parse(c, args[0])
		return c.ArrayOf(r[scheme].value(c), r.userinfo().value(c), r[host].value(c), r[port].value(c), rt.Nil,
			r[path].value(c), r[opaque].value(c), r[query].value(c), r[fragment].value(c))
	})
	defineCoding(static)
	defineGeneric(b.Class(generic))
	defineHTTP(b.Class(httpClass))
	defineSealed(b)
}

func (p part) value(c *call) value {
	if !p.has {
		return rt.Nil
	}
	return c.NewString(p.text)
}

func partOf(c *call, v value) part {
	if c.IsNil(v) {
		return part{}
	}
	return some(c.ToS(v).Text())
}

func parse(c *call, v value) reference {
	s, ok := c.AsString(v)
	if !ok {
		c.Raise(invalidURI, "bad URI (is not URI?): %s", c.Inspect(v))
	}
	if !s.IsASCII() {
		c.Raise(invalidURI, "URI must be ascii only %s", c.Str(c.Send(s.Value(), rt.Intern("dump"))))
	}
	c.Step(s.Len() / 16)
	r, ok := split(s.Text())
	if !ok {
		c.Raise(invalidURI, "bad URI (is not URI?): %s", c.Inspect(s.Value()))
	}
	return r
}

func convert(c *call, v value) value {
	if c.IsA(v, generic) {
		return v
	}
	s, ok := c.AsString(v)
	if !ok {
		c.Raise(rt.ArgumentError, "bad argument (expected URI object or URI string)")
	}
	return create(c, parse(c, s.Value()))
}

// create makes a URI of the class that is registered for r's scheme.
func create(c *call, r reference) value {
	class := generic
	if k := c.Interp().OwnConstant(schemes, c.NewSymbol(strings.ToUpper(r[scheme].text))); k != nil {
		class = c.Class(c.ConstantValue(schemes, k))
	}
	return initialize(c, c.NewObject(class), r)
}

func initialize(c *call, self value, r reference) value {
	r[scheme].text = strings.ToLower(r[scheme].text)
	if r[port].text == "" {
		r[port] = usualPort(c, self)
	}
	if !r[opaque].has {
		r[path].has = true
	}
	if r[scheme].text == "mailto" && !r[opaque].has && !r[query].has {
		c.Raise(invalidPart, "missing opaque part for mailto URL")
	}
	if c.IsA(self, fileClass) {
		r[user], r[password], r[port] = part{}, part{}, part{}
		if r[host].text == "localhost" || !r[host].has {
			r[host] = some("")
		}
	}
	for which, p := range r {
		store(c, self, which, p)
	}
	return self
}

func usualPort(c *call, self value) part { return partOf(c, c.Const(c.ClassOf(self), symDefaultPort)) }

func store(c *call, self value, which int, p part) {
	if which == query || which == fragment {
		p.text = tidy(c, which, p.text)
	}
	if which != port {
		c.SetIvar(self, fields[which], p.value(c))
		return
	}
	number := rt.Nil
	if len(p.text) > maxPortDigits {
		c.Raise(invalidURI, "port number too long")
	}
	if n, ok := new(big.Int).SetString(p.text, 10); ok {
		number = c.NewInteger(n)
	}
	c.SetIvar(self, fields[port], number)
}

func loadPart(c *call, self value, which int) part {
	v, _ := c.Ivar(self, fields[which])
	return partOf(c, v)
}

func load(c *call, self value) (r reference) {
	for which := range r {
		r[which] = loadPart(c, self, which)
		c.Step(len(r[which].text) / 64)
	}
	return r
}

func merge(c *call, self value, args rt.Args) value {
	other := convert(c, args[0])
	base, to := load(c, self), load(c, other)
	switch {
	case to[scheme].has:
		return other
	case !base[scheme].has:
		c.Raise(badURI, "both URI are relative")
	}
	c.Charge(rt.Product(len(base[path].text)+len(to[path].text), 16))
	return initialize(c, c.Copy(self), base.resolve(to))
}

func route(c *call, from, to value) value {
	base, r := load(c, from), load(c, to)
	for _, end := range []value{to, from} {
		if !loadPart(c, end, scheme).has {
			c.Raise(badURI, "relative URI: %s", c.ToS(end).Text())
		}
	}
	if base[scheme] != r[scheme] {
		return c.Copy(to)
	}
	c.Charge(rt.Product(len(base[path].text)+len(r[path].text), 16))
	return create(c, r.routeFrom(base, usualPort(c, to).text))
}
