package http

import (
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/sealed"
)

var (
	genericRequestClass = rt.NewClass(netModule, "HTTPGenericRequest", rt.ObjectClass)
	requestClass        = rt.NewClass(netModule, "HTTPRequest", genericRequestClass)

	fieldURI        = rt.Intern("uri")
	fieldBodyStream = rt.Intern("body_stream")
	symMethod       = rt.Intern("METHOD")
)

// A verb is an HTTP method.
type verb struct {
	name          string
	changesServer bool
}

var verbs = [...]verb{
	{"GET", false}, {"HEAD", false}, {"OPTIONS", false},
	{"POST", true}, {"PUT", true}, {"PATCH", true}, {"DELETE", true},
}

func sendsBody(method string) bool { return method == "POST" || method == "PUT" || method == "PATCH" }

func defineRequests(b *rt.Builder) {
	generic := b.Class(genericRequestClass).Include(headerModule).
		Allocator(func(c *rt.Call, class *rt.Class) rt.Value { return rt.NewData(c, class, message{}) })
	generic.Def("initialize(method, has_body, response_has_body, target, headers = nil)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return initializeRequest(c, self, args[0], args[3], args.At(4))
	})
	fields(generic, false, "uri", "body", "body_stream")
	for _, field := range []*rt.Symbol{fieldBody, fieldBodyStream} {
		generic.Def(field.String()+"=(value)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
			setBody(c, self, field, args[0])
			return args[0]
		})
	}
	def := func(declaration string, answer func(c *rt.Call, m *message, self rt.Value) rt.Value) {
		generic.Def(declaration, func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return answer(c, rt.Read[message](c, self), self) })
	}
	def("method -> String", func(c *rt.Call, m *message, _ rt.Value) rt.Value { return c.NewString(m.method) })
	def("path -> String", func(c *rt.Call, m *message, _ rt.Value) rt.Value { return m.value(c) })
	def("request_body_permitted?", func(_ *rt.Call, m *message, _ rt.Value) rt.Value { return rt.Bool(sendsBody(m.method)) })
	def("response_body_permitted?", func(_ *rt.Call, m *message, _ rt.Value) rt.Value { return rt.Bool(m.method != "HEAD") })
	def("decode_content -> Boolean", func(_ *rt.Call, m *message, _ rt.Value) rt.Value { return rt.Bool(m.decodes) })
	def("inspect -> String", func(c *rt.Call, m *message, self rt.Value) rt.Value {
		return c.NewString("#<" + c.ClassOf(self).String() + " " + m.method + ">")
	})

	b.Class(requestClass).Def("initialize(target, headers = nil)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return initializeRequest(c, self, c.Const(c.ClassOf(self), symMethod), args[0], args.At(1))
	})
	names := strings.Fields("TRACE PROPFIND PROPPATCH MKCOL COPY MOVE LOCK UNLOCK")
	for _, v := range verbs {
		names = append(names, v.name)
	}
	for _, name := range names {
		b.Class(rt.NewClass(clientClass, name[:1]+strings.ToLower(name[1:]), requestClass)).StringConst("METHOD", name)
	}
}

func initializeRequest(c *rt.Call, self, method, path, headers rt.Value) rt.Value {
	if c.Kind(path) != rt.KindString && !c.IsNil(path) {
		c.SetIvar(self, fieldURI, path)
	}
	host, target := addressOf(c, path)
	m := newRequest(c, "", target, headers)
	if c.Kind(path) != rt.KindString && m.header.index("host") < 0 {
		m.header.set("host", host.authority())
	}
	m.method = c.Str(method)
	*rt.Write[message](c, self) = m
	return rt.Nil
}

// pathOf takes a path, or a URL whose host is ignored. It comes before the
// headers are read: a URI runs script code, and that must not seem to have been
// decided by a token.
func pathOf(c *rt.Call, path rt.Value) target {
	_, t := addressOf(c, path)
	return t
}

// addressOf is pathOf, and also returns the server of a URL.
func addressOf(c *rt.Call, path rt.Value) (s server, _ target) {
	if c.IsNil(path) {
		c.Raise(rt.ArgumentError, "no HTTP request path given")
	}
	var stand sealed.Stand
	text := stand.Text(sealed.TextOf(c, path))
	switch {
	case text == "":
		c.Raise(rt.ArgumentError, "HTTP request path is empty")
	case c.Kind(path) != rt.KindString, strings.HasPrefix(text, "http://"), strings.HasPrefix(text, "https://"):
		s, text = splitURL(c, text)
	}
	return s, targetOf(c, stand.Restore(c, text, nil))
}

func newRequest(c *rt.Call, method string, path target, headers rt.Value) message {
	m := message{method: method, target: path}
	m.header.merge(c, headers)
	m.decodes = m.header.index("accept-encoding") < 0 && m.header.index("range") < 0
	if m.decodes {
		m.header.set("accept-encoding", "gzip;q=1.0,deflate;q=0.6,identity;q=0.3")
	}
	for _, usual := range [...][2]string{{"accept", "*/*"}, {"user-agent", "Ruby"}} {
		if m.header.index(usual[0]) < 0 {
			m.header.set(usual[0], usual[1])
		}
	}
	return m
}
