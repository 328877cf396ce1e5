package uri

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/sealed"
)

// A URI keeps each part in an instance variable, so a part can be a sealed string while
// the scheme, host and port stay in the clear.

func defineSealed(b *rt.Builder) {
	static := b.Class(module).Static()
	static.Sealed(sealed.OfArgument(rt.USASCII, sealed.Form), "encode_www_form_component")
	static.Sealed(sealed.OfArgument(rt.USASCII, sealed.Percent(formMarks, false)), "encode_uri_component")
	static.Sealed(sealed.Splicing(sealed.Form), "encode_www_form")
	static.Sealed(aroundSecrets, "parse", "join")
	b.Class(rt.KernelModule).Sealed(aroundSecrets, "URI")
	b.Class(generic).Sealed(aroundSecrets, "to_s", "merge", "userinfo")
	b.Class(httpClass).Sealed(aroundSecrets, "request_uri", "authority", "origin")
	b.Class(generic).Sealed(assignSealed, "user=", "password=", "path=", "query=", "fragment=")
	b.Class(generic).Sealed(initializeSealed, "initialize")
}

// withMarkers returns v, or a copy of it with markers in place of its secrets.
func withMarkers(c *call, s *sealed.Stand, v value) value {
	if !c.IsA(v, generic) {
		return s.Value(c, v)
	}
	marked := v
	for _, field := range fields {
		if p, _ := c.Ivar(v, field); c.Interp().IsSealed(p) {
			if c.Identical(marked, v) {
				marked = c.Copy(v)
			}
			c.SetIvar(marked, field, s.Value(c, p))
		}
	}
	return marked
}

// restore puts the secrets back into a URI's parts.
func restore(c *call, s *sealed.Stand, uri value) {
	for _, field := range fields {
		p, _ := c.Ivar(uri, field)
		c.SetIvar(uri, field, s.String(c, p, nil))
	}
}

// aroundSecrets is the sealed form of a method that makes a URI, or text of one. It gives
// up unless the server is plain to see, since a secret could otherwise hold any part.
func aroundSecrets(c *call, self value, args rt.Args, plain rt.Func) (result value, ok bool) {
	var s sealed.Stand
	self, args = withMarkers(c, &s, self), slices.Clone(args)
	for i := range args {
		args[i] = withMarkers(c, &s, args[i])
	}
	if s.IsEmpty() {
		return rt.Nil, false
	}
	if _, raised := c.Rescue(func() { result = plain(c, self, args) }, errorClass, rt.ArgumentError); raised {
		return rt.Nil, false
	}
	if !c.IsA(result, generic) {
		return s.String(c, result, nil), true
	}
	r := load(c, result)
	if r[host].text == "" || s.Marks(r[scheme].text+r[host].text) {
		return rt.Nil, false
	}
	restore(c, &s, result)
	return result, true
}

// initializeSealed lets a URI be built with secrets in any part but those that name its server.
func initializeSealed(c *call, self value, args rt.Args, plain rt.Func) (value, bool) {
	const userinfo, firstAfterServer = 1, 5
	var s sealed.Stand
	args = slices.Clone(args)
	for i := range args {
		if i == userinfo || i >= firstAfterServer {
			args[i] = s.Value(c, args[i])
		}
	}
	if s.IsEmpty() {
		return rt.Nil, false
	}
	if _, raised := c.Rescue(func() { plain(c, self, args) }, errorClass); raised {
		return rt.Nil, false
	}
	restore(c, &s, self)
	return rt.Nil, true
}

func assignSealed(c *call, self value, args rt.Args, plain rt.Func) (value, bool) {
	var s sealed.Stand
	marked := s.Value(c, args[0])
	if s.IsEmpty() {
		return rt.Nil, false
	}
	if _, raised := c.Rescue(func() { plain(c, self, rt.Args{marked}) }, errorClass); raised {
		return rt.Nil, false
	}
	restore(c, &s, self)
	return args[0], true
}
