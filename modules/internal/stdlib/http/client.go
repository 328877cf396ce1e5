package http

import (
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

const (
	usualTimeout = 60 // seconds
	usualRetries = 1
	// mostRetries bounds how many requests one decision of the gate covers.
	mostRetries = 10
	proxyAdvice = "the host chooses the proxy: name the server itself, which must be granted"
	yieldsBody  = ", &block) -> Net::HTTPResponse"
)

var (
	clientClass = rt.NewClass(netModule, "HTTP", rt.ObjectClass)

	// A client's settings are hidden instance variables, each with its own label.
	fieldAddress     = rt.Intern("address")
	fieldPort        = rt.Intern("port")
	fieldUseSSL      = rt.Intern("use_ssl")
	fieldStarted     = rt.Intern("started")
	fieldOpenTimeout = rt.Intern("open_timeout")
	fieldReadTimeout = rt.Intern("read_timeout")
	fieldMaxRetries  = rt.Intern("max_retries")
	fieldIgnoreEOF   = rt.Intern("ignore_eof")
	fieldEncoding    = rt.Intern("response_body_encoding")

	symRead = rt.Intern("read")
)

func profileOf(v verb) risk.Profile {
	if v.changesServer {
		return sends
	}
	return fetches
}

func defineClient(b *rt.Builder) {
	class := b.Class(clientClass)
	class.Def("initialize(address, port = nil, *proxy)", initializeClient)
	fields(class, false, "address", "port", "response_body_encoding")
	class.Def("response_body_encoding=(encoding)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		c.SetIvar(self, fieldEncoding, findEncoding(c, args[0]))
		return args[0]
	})
	fields(class, true, "use_ssl", "open_timeout", "read_timeout", "max_retries", "ignore_eof")
	// These have no effect: certificates are always verified, and
	// the effect handler keeps the connections.
	fields(class, true, "write_timeout", "ssl_timeout", "keep_alive_timeout",
		"continue_timeout", "verify_mode", "verify_hostname", "min_version", "ssl_version")
	for _, name := range []string{"ca_file", "ca_path", "cert", "key", "cert_store"} {
		class.Def(name+"=(value)", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value {
			return c.RaiseExcluded("Net::HTTP#"+name+"=", "the host chooses the certificates to trust, and attaches credentials")
		})
	}
	flag := func(field *rt.Symbol) rt.Func {
		return func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return rt.Bool(c.Truthy(setting(c, self, field))) }
	}
	class.Def("use_ssl?", flag(fieldUseSSL))
	class.Def("started?, active?", flag(fieldStarted))
	class.Def("proxy?", func(*rt.Call, rt.Value, rt.Args) rt.Value { return rt.False })
	class.Def("set_debug_output(output) -> nil", func(*rt.Call, rt.Value, rt.Args) rt.Value { return rt.Nil })
	class.Def("start(&block) -> self | block", start).Once().Yields("Net::HTTP")
	class.Def("finish -> nil", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		if !c.Truthy(setting(c, self, fieldStarted)) {
			c.Raise(rt.IOError, "HTTP session not yet started")
		}
		c.SetIvar(self, fieldStarted, rt.False)
		return rt.Nil
	})
	class.Def("inspect -> String", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		open := strconv.FormatBool(c.Truthy(setting(c, self, fieldStarted)))
		return c.NewString("#<" + c.ClassOf(self).String() + " " + serverOf(c, self).address() + " open=" + open + ">")
	})

	class.Def("request(request, body = nil"+yieldsBody, clientRequest).Risk(sends).Once().Yields("Net::HTTPResponse").Calls("#read")
	class.Def("send_request(method, path, body = nil, headers = nil) -> Net::HTTPResponse", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		path := pathOf(c, args[1])
		return send(c, serverOf(c, self), newRequest(c, c.Str(args[0]), path, args.At(3)), args.At(2))
	}).Risk(sends)
	for _, v := range verbs {
		name, parameters := strings.ToLower(v.name), "(path, headers = nil"+yieldsBody
		if sendsBody(v.name) {
			parameters = "(path, body, headers = nil" + yieldsBody
		}
		class.Def(name+parameters, clientVerb(v.name, readBody)).Risk(profileOf(v)).Once().Yields("String")
		if name == "get" || name == "head" || name == "post" || name == "put" {
			class.Def("request_"+name+parameters, clientVerb(v.name, yieldResponse)).Risk(profileOf(v)).Once().Yields("Net::HTTPResponse")
		}
	}
	defineShortcuts(class.Static())
}

func defineShortcuts(static rt.Definer) {
	static.Def("default_port, http_default_port -> Integer", func(*rt.Call, rt.Value, rt.Args) rt.Value { return rt.Int(usualPort(false)) })
	static.Def("https_default_port -> Integer", func(*rt.Call, rt.Value, rt.Args) rt.Value { return rt.Int(usualPort(true)) })
	static.Def("start(address, *port_and_options, &block) -> Net::HTTP | block", startClient).Once().Yields("Net::HTTP")

	const getParameters = "(uri_or_host, headers_or_path = nil, port = nil"
	static.Def("get"+getParameters+") -> String", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		s, m := parseGet(c, args)
		return exchange(c, s, m, nil).text(c)
	}).Risk(fetches)
	static.Def("get_print"+getParameters+") -> nil", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		s, m := parseGet(c, args)
		c.Print(effect.Stdout, c.Str(exchange(c, s, m, nil).text(c)))
		return rt.Nil
	}).Risk(fetches)
	static.Def("get_response"+getParameters+yieldsBody, func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		s, m := parseGet(c, args)
		response := send(c, s, m, rt.Nil)
		if c.Kind(args[0]) != rt.KindString {
			c.SetIvar(response, fieldURI, args[0])
		}
		return yieldResponse(c, response, nil)
	}).Risk(fetches).Once().Yields("Net::HTTPResponse")
	for _, method := range []string{"POST", "PUT"} {
		static.Def(strings.ToLower(method)+"(uri, body, headers = nil) -> Net::HTTPResponse", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
			s, path := locate(c, args[0])
			return send(c, s, newRequest(c, method, path, args.At(2)), args[1])
		}).Risk(sends)
	}
	static.Def("post_form(uri, params) -> Net::HTTPResponse", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		s, path := locate(c, args[0])
		m := newRequest(c, "POST", path, rt.Nil)
		m.header.set("content-type", formType)
		if s.user != nil {
			name, password, _ := strings.Cut(s.user.String(), ":")
			m.header.basicAuth(c, c.NewString(name), c.NewString(password))
		}
		return send(c, s, m, encodeForm(c, args[1], "&"))
	}).Risk(sends)
}

func setting(c *rt.Call, client rt.Value, field *rt.Symbol) rt.Value {
	v, _ := c.Ivar(client, field)
	return v
}

func initializeClient(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	if c.Kind(args.At(2)) == rt.KindString {
		c.RaiseExcluded("a proxy", proxyAdvice)
	}
	port := args.At(1)
	if c.IsNil(port) {
		port = rt.Int(usualPort(false))
	}
	c.SetIvar(self, fieldAddress, args[0])
	c.SetIvar(self, fieldPort, port)
	c.SetIvar(self, fieldOpenTimeout, rt.Int(usualTimeout))
	c.SetIvar(self, fieldReadTimeout, rt.Int(usualTimeout))
	c.SetIvar(self, fieldMaxRetries, rt.Int(usualRetries))
	c.SetIvar(self, fieldIgnoreEOF, rt.True)
	c.SetIvar(self, fieldEncoding, rt.False)
	return rt.Nil
}

func portOf(c *rt.Call, v rt.Value) int {
	if c.Kind(v) != rt.KindString {
		return c.Int(v)
	}
	port, _ := strconv.Atoi(c.Str(v)) // zero is refused later
	return port
}

func serverOf(c *rt.Call, client rt.Value) server {
	s := server{host: c.ToS(setting(c, client, fieldAddress)).Text(), port: portOf(c, setting(c, client, fieldPort))}
	if strings.HasPrefix(s.host, "[") {
		s.host = strings.Trim(s.host, "[]")
	}
	s.named, s.secure = c.Total(), c.Truthy(setting(c, client, fieldUseSSL))
	s.open, s.read = timeoutOf(c, setting(c, client, fieldOpenTimeout)), timeoutOf(c, setting(c, client, fieldReadTimeout))
	if retries := setting(c, client, fieldMaxRetries); !c.IsNil(retries) {
		s.retries = min(c.Int(retries), mostRetries)
	}
	s.strict, s.encoding = !c.Truthy(setting(c, client, fieldIgnoreEOF)), setting(c, client, fieldEncoding)
	return s
}

// start connects to nothing: each request is judged and made by itself.
func start(c *rt.Call, self rt.Value, _ rt.Args) (result rt.Value) {
	if c.Truthy(setting(c, self, fieldStarted)) {
		c.Raise(rt.IOError, "HTTP session already opened")
	}
	c.SetIvar(self, fieldStarted, rt.True)
	if !c.HasBlock() {
		return self
	}
	c.Ensure(func() { result = c.Yield(self) }, func() { c.SetIvar(self, fieldStarted, rt.False) })
	return result
}

func startClient(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	options := c.NewHash(0)
	if last := len(args) - 1; last > 0 && c.Kind(args[last]) == rt.KindHash {
		options, args = c.Hash(args[last]), args[:last]
	}
	client := c.New(c.Class(self), args...)
	for key, value := range options.All {
		if setter := c.NewSymbol(c.Symbol(key).String() + "="); c.RespondTo(client, setter, false) {
			c.Send(client, setter, value)
		}
	}
	if c.IsNil(args.At(1)) {
		c.SetIvar(client, fieldPort, rt.Int(usualPort(c.Truthy(setting(c, client, fieldUseSSL)))))
	}
	return start(c, client, nil)
}

// parseGet reads (uri, headers) or (host, path, port).
func parseGet(c *rt.Call, args rt.Args) (server, message) {
	if c.Kind(args.At(1)) != rt.KindString {
		s, path := locate(c, args[0])
		return s, newRequest(c, "GET", path, args.At(1))
	}
	s := server{host: c.Str(args[0]), port: usualPort(false), retries: usualRetries}
	if !c.IsNil(args.At(2)) {
		s.port = portOf(c, args[2])
	}
	s.named = c.Total()
	return s, newRequest(c, "GET", targetOf(c, c.TextOf(args[1])), rt.Nil)
}

func send(c *rt.Call, s server, m message, body rt.Value) rt.Value {
	var text rt.Text
	if !c.IsNil(body) {
		text = c.TextOf(body)
	}
	response := newResponse(c, exchange(c, s, m, text))
	encodeBody(c, response, s.encoding)
	return response
}

func yieldResponse(c *rt.Call, response rt.Value, _ rt.Args) rt.Value {
	if c.HasBlock() {
		c.Yield(response)
	}
	return response
}

func clientVerb(method string, deliver rt.Func) rt.Func {
	return func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		s := serverOf(c, self)
		path, body, headers := pathOf(c, args[0]), rt.Nil, args.At(1)
		if sendsBody(method) {
			body, headers = args[1], args.At(2)
		}
		response := send(c, s, newRequest(c, method, path, headers), body)
		deliver(c, response, nil)
		return response
	}
}

func clientRequest(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	s, request, body := serverOf(c, self), args[0], args.At(1)
	m := *rt.Read[message](c, request)
	if own := setting(c, request, fieldBody); c.IsNil(body) {
		body = own
	} else if !c.IsNil(own) {
		c.Raise(rt.ArgumentError, "both of body argument and HTTPRequest#body set")
	}
	if form := setting(c, request, fieldForm); c.IsNil(body) && !c.IsNil(form) {
		body = form
		if m.boundary != "" {
			m.CopyPayload(c)
			m.header.put(c, "content-type", m.header.mediaType()+"; boundary="+m.boundary)
		}
	}
	if stream := setting(c, request, fieldBodyStream); c.IsNil(body) && !c.IsNil(stream) {
		body = c.Send(stream, symRead)
	}
	uri := setting(c, request, fieldURI)
	response := send(c, s, m, body)
	c.SetIvar(response, fieldURI, uri)
	return yieldResponse(c, response, nil)
}
