package uri

import (
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// view makes a method that reads the whole URI.
func view(get func(c *call, self value, r reference) value) rt.Func {
	return func(c *call, self value, _ rt.Args) value { return get(c, self, load(c, self)) }
}

func defineGeneric(d rt.Definer) {
	const like = " -> URI::Generic | URI::HTTP"
	d.Const("DEFAULT_PORT", rt.Nil)
	d.Private().Def("initialize(scheme, userinfo, host, port, registry, path, opaque, query, fragment, parser = nil, check = false)", genericInitialize)
	for which, name := range partNames {
		d.Def(name+" -> data", func(c *call, self value, _ rt.Args) value {
			v, _ := c.Ivar(self, fields[which])
			return v
		})
		d.Def(name+"=(value) -> data", func(c *call, self value, args rt.Args) value {
			assign(c, self, which, checked(c, which, args[0]))
			return args[0]
		})
	}
	d.Def("userinfo -> String", view(func(c *call, _ value, r reference) value { return r.userinfo().value(c) }))
	d.Def("hostname -> String", func(c *call, self value, _ rt.Args) value {
		p := loadPart(c, self, host)
		p.text = strings.Trim(p.text, "[]")
		return p.value(c)
	})
	d.Def("to_s, to_str -> String", view(func(c *call, self value, r reference) value { return c.NewString(r.join(usualPort(c, self).text)) }))
	d.Def("absolute?, absolute", view(func(_ *call, _ value, r reference) value { return rt.Bool(r[scheme].has) }))
	d.Def("relative?", view(func(_ *call, _ value, r reference) value { return rt.Bool(!r[scheme].has) }))
	d.Def("hierarchical?", view(func(_ *call, _ value, r reference) value { return rt.Bool(r[path].has) }))
	d.Def("normalize"+like, view(func(c *call, self value, r reference) value { return initialize(c, c.Copy(self), r.normalized()) }))
	d.Def("normalize! -> self", view(func(c *call, self value, r reference) value { return initialize(c, self, r.normalized()) }))
	d.Def("merge, +(other)"+like, merge)
	d.Def("merge!(other) -> self", func(c *call, self value, args rt.Args) value {
		r := load(c, merge(c, self, args))
		if r == load(c, self) {
			return rt.Nil
		}
		return initialize(c, self, r)
	})
	d.Def("route_to(other)"+like, func(c *call, self value, args rt.Args) value { return route(c, self, convert(c, args[0])) })
	d.Def("route_from, -(other)"+like, func(c *call, self value, args rt.Args) value { return route(c, convert(c, args[0]), self) })
	d.Def("==(other)", func(c *call, self value, args rt.Args) value {
		return rt.Bool(c.ClassOf(self) == c.ClassOf(args[0]) && load(c, self).normalized() == load(c, args[0]).normalized())
	})
	d.Def("eql?(other)", func(c *call, self value, args rt.Args) value {
		return rt.Bool(c.ClassOf(self) == c.ClassOf(args[0]) && load(c, self) == load(c, args[0]))
	})
	d.Def("hash -> Integer", view(func(_ *call, _ value, r reference) value { return rt.Int(int64(rt.StableHash(r.join("")) >> 2)) }))
}

func defineHTTP(d rt.Definer) {
	d.Const("DEFAULT_PORT", rt.Int(80))
	d.Def("request_uri -> String", view(func(c *call, _ value, r reference) value {
		return part{"/" + strings.TrimPrefix(r[path].text, "/") + r[query].after("?"), r[path].has}.value(c)
	}))
	d.Def("authority -> String", view(func(c *call, self value, r reference) value {
		return c.NewString(r.authority(usualPort(c, self).text))
	}))
	d.Def("origin -> String", view(func(c *call, self value, r reference) value {
		return c.NewString(r[scheme].text + "://" + r.authority(usualPort(c, self).text))
	}))
}

func genericInitialize(c *call, self value, args rt.Args) value {
	var r reference
	for _, a := range [...]struct{ which, at int }{{scheme, 0}, {host, 2}, {port, 3}, {path, 5}, {opaque, 6}, {query, 7}, {fragment, 8}} {
		r[a.which] = partOf(c, args[a.at])
		if c.Truthy(args.At(10)) {
			checked(c, a.which, args[a.at])
		}
	}
	if c.Truthy(args.At(10)) {
		checkPath(c, r[scheme].has, r[path].text)
	}
	if info := partOf(c, args[1]); info.has {
		r.setUserinfo(info.text)
		if c.Truthy(args.At(10)) {
			checked(c, user, r[user].value(c))
			checked(c, password, r[password].value(c))
		}
	}
	return initialize(c, self, r)
}

// checked reads v as the part numbered which, refusing what would change the meaning of the rest.
func checked(c *call, which int, v value) part {
	p := partOf(c, v)
	c.Step(len(p.text) / 16)
	if !p.has || which == fragment || valid(which, p.text) {
		return p
	}
	switch which {
	case user:
		c.Raise(invalidPart, "bad component(expected userinfo component or user component): %s", p.text)
	case password:
		c.Raise(invalidPart, "bad password component")
	case port:
		p.text = c.Inspect(v)
	case path:
		c.Raise(invalidPart, "bad component(expected absolute path component): %s", p.text)
	}
	c.Raise(invalidPart, "bad component(expected %s component): %s", partNames[which], p.text)
	return p
}

func checkPath(c *call, absolute bool, text string) {
	if absolute && text != "" && text[0] != '/' {
		c.Raise(invalidPart, "bad component(expected absolute path component): %s", text)
	}
}

func assign(c *call, self value, which int, p part) {
	if p.has && which > scheme && which < fragment && which != opaque && loadPart(c, self, opaque).has {
		c.Raise(invalidURI, "%s conflicts with opaque", partNames[which])
	}
	switch which {
	case scheme:
		p.text = strings.ToLower(p.text)
	case password:
		if p.has && !loadPart(c, self, user).has {
			c.Raise(invalidURI, "password component depends user component")
		}
	case host, port: // credentials must not follow a URI to another server
		store(c, self, user, part{})
		fallthrough
	case user:
		store(c, self, password, part{})
	case path:
		checkPath(c, loadPart(c, self, scheme).has, p.text)
	}
	store(c, self, which, p)
}
