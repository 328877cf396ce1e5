package http

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var (
	responseClass = rt.NewClass(netModule, "HTTPResponse", rt.ObjectClass)

	protocolError    = rt.NewClass(netModule, "ProtocolError", rt.StandardError)
	exceptionsModule = rt.NewModule(netModule, "HTTPExceptions")
	otherError       = rt.NewClass(netModule, "HTTPError", protocolError)
	retriableError   = rt.NewClass(netModule, "HTTPRetriableError", protocolError)
	clientError      = rt.NewClass(netModule, "HTTPClientException", protocolError)
	fatalError       = rt.NewClass(netModule, "HTTPFatalError", protocolError)

	fieldResponse = rt.Intern("response")
	symAppend     = rt.Intern("<<")
)

// statusNames gives Ruby's name for each status. One digit stands for its
// hundred, and a second name is an alias.
const statusNames = `0 UnknownResponse, 1 Information, 2 Success, 3 Redirection, 4 ClientError, 5 ServerError,
100 Continue, 101 SwitchProtocol, 102 Processing, 103 EarlyHints,
200 OK, 201 Created, 202 Accepted, 203 NonAuthoritativeInformation, 204 NoContent, 205 ResetContent,
206 PartialContent, 207 MultiStatus, 208 AlreadyReported, 226 IMUsed,
300 MultipleChoices MultipleChoice, 301 MovedPermanently, 302 Found MovedTemporarily, 303 SeeOther,
304 NotModified, 305 UseProxy, 307 TemporaryRedirect, 308 PermanentRedirect,
400 BadRequest, 401 Unauthorized, 402 PaymentRequired, 403 Forbidden, 404 NotFound, 405 MethodNotAllowed,
406 NotAcceptable, 407 ProxyAuthenticationRequired, 408 RequestTimeout RequestTimeOut, 409 Conflict, 410 Gone,
411 LengthRequired, 412 PreconditionFailed, 413 PayloadTooLarge RequestEntityTooLarge, 414 URITooLong RequestURITooLong,
415 UnsupportedMediaType, 416 RangeNotSatisfiable RequestedRangeNotSatisfiable, 417 ExpectationFailed,
421 MisdirectedRequest, 422 UnprocessableEntity, 423 Locked, 424 FailedDependency, 426 UpgradeRequired,
428 PreconditionRequired, 429 TooManyRequests, 431 RequestHeaderFieldsTooLarge, 451 UnavailableForLegalReasons,
500 InternalServerError, 501 NotImplemented, 502 BadGateway, 503 ServiceUnavailable, 504 GatewayTimeout GatewayTimeOut,
505 VersionNotSupported, 506 VariantAlsoNegotiates, 507 InsufficientStorage, 508 LoopDetected, 510 NotExtended,
511 NetworkAuthenticationRequired`

func eachStatus(visit func(status int, names []string)) {
	for entry := range strings.SplitSeq(statusNames, ",") {
		words := strings.Fields(entry)
		status, _ := strconv.Atoi(words[0])
		visit(status, words[1:])
	}
}

var statusClasses = sync.OnceValue(func() map[int]*rt.Class {
	classes := map[int]*rt.Class{}
	eachStatus(func(status int, names []string) {
		super := responseClass
		if status >= 100 {
			super = classes[status/100]
		}
		classes[status] = rt.NewClass(netModule, "HTTP"+names[0], super)
	})
	return classes
})

func classOfStatus(status int) *rt.Class {
	for _, key := range []int{status, status / 100} {
		if class := statusClasses()[key]; class != nil {
			return class
		}
	}
	return statusClasses()[0]
}

func (m *message) hasBody() bool {
	return m.status >= 200 && m.status != 204 && m.status != 205 && m.status != 304
}

func defineResponses(b *rt.Builder) {
	class := b.Class(responseClass).Include(headerModule).
		Allocator(func(c *rt.Call, class *rt.Class) rt.Value { return rt.NewData(c, class, message{}) })
	eachStatus(func(status int, names []string) {
		b.Class(statusClasses()[status])
		for _, alias := range names[1:] {
			b.Class(netModule).Const("HTTP"+alias, statusClasses()[status].Value())
		}
	})
	class.Def("initialize(version, code, message)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		status, _ := strconv.Atoi(c.ToS(args[1]).Text())
		*rt.Write[message](c, self) = message{status: status, reason: c.ToS(args[2]).Text()}
		return rt.Nil
	})
	fields(class, true, "uri")
	class.Def("body, entity", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return bodyOf(c, self) })
	class.Def("body=(text)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		c.SetIvar(self, fieldBody, args[0])
		return args[0]
	})
	class.LazyConst("CODE_TO_OBJ", rt.HashClass, func(c *rt.Call) rt.Value { return statusTable(c, 100, 600) })
	class.LazyConst("CODE_CLASS_TO_OBJ", rt.HashClass, func(c *rt.Call) rt.Value { return statusTable(c, 1, 6) })
	class.Def("body_encoding=(encoding)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		encodeBody(c, self, args[0])
		return args[0]
	})
	def := func(declaration string, answer func(c *rt.Call, m *message, self rt.Value) rt.Value) {
		class.Def(declaration, func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return answer(c, rt.Read[message](c, self), self) })
	}
	def("code -> String", func(c *rt.Call, m *message, _ rt.Value) rt.Value { return c.NewString(strconv.Itoa(m.status)) })
	def("message, msg -> String", func(c *rt.Call, m *message, _ rt.Value) rt.Value { return c.NewString(m.reason) })
	def("http_version -> String", func(c *rt.Call, _ *message, _ rt.Value) rt.Value { return c.NewString("1.1") })
	def("code_type", func(c *rt.Call, _ *message, self rt.Value) rt.Value { return c.ClassOf(self).Value() })
	def("header, response -> self", func(_ *rt.Call, _ *message, self rt.Value) rt.Value { return self })
	def("inspect -> String", func(c *rt.Call, m *message, self rt.Value) rt.Value {
		return c.NewString(fmt.Sprintf("#<%s %d %s readbody=true>", c.ClassOf(self), m.status, m.reason))
	})
	def("error! -> nil", raiseStatus)
	def("value -> nil", func(c *rt.Call, m *message, self rt.Value) rt.Value {
		if m.status/100 == 2 {
			return rt.Nil
		}
		return raiseStatus(c, m, self)
	})
	class.Def("read_body(destination = nil, &block) -> String", readBody).Yields("String").Calls("#<<")

	fields(b.Class(exceptionsModule), false, "response")
	b.Class(protocolError)
	for _, k := range []*rt.Class{otherError, retriableError, clientError, fatalError} {
		b.Class(k).Include(exceptionsModule).Def("initialize(message = nil, response = nil)", initializeError(fieldResponse))
	}
}

// initializeError keeps a second argument in field.
func initializeError(field *rt.Symbol) rt.Func {
	return func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		rt.Write[rt.Exception](c, self).Message = args.At(0)
		c.SetIvar(self, field, args.At(1))
		return rt.Nil
	}
}

func raiseStatus(c *rt.Call, m *message, self rt.Value) rt.Value {
	class := otherError
	if kind := m.status / 100; kind >= 3 && kind <= 5 {
		class = [...]*rt.Class{retriableError, clientError, fatalError}[kind-3]
	}
	exception := c.NewError(class, "%d %q", m.status, m.reason)
	c.SetIvar(exception, fieldResponse, self)
	return c.RaiseValue(exception)
}

func statusTable(c *rt.Call, from, to int) rt.Value {
	table := c.NewHash(0)
	eachStatus(func(status int, _ []string) {
		if from <= status && status < to {
			table.Set(c, c.NewString(strconv.Itoa(status)), statusClasses()[status].Value())
		}
	})
	return table.Value()
}

// bodyOf also finds the body of a response that a script has faked by setting @body.
func bodyOf(c *rt.Call, response rt.Value) rt.Value {
	body, ok := c.Ivar(response, fieldBody)
	if !ok {
		body, _ = c.Ivar(response, rt.Intern("@body"))
	}
	return body
}

func readBody(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	body := bodyOf(c, self)
	switch {
	case c.IsNil(body):
	case c.HasBlock():
		c.Yield(body)
	case !c.IsNil(args.At(0)):
		return c.Send(args[0], symAppend, body)
	}
	return body
}

// newResponse puts the call's labels on the response's content and its body's,
// so that holding either decides nothing.
func newResponse(c *rt.Call, a answer) rt.Value {
	body := rt.Nil
	if a.hasBody() && a.method != "HEAD" {
		body = a.text(c)
	}
	response := rt.NewData(c, classOfStatus(a.status), a.message)
	c.SetIvar(response, fieldBody, body)
	return response
}
