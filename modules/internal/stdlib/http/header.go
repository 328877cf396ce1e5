package http

import (
	"encoding/base64"
	"maps"
	"net/textproto"
	"slices"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/sealed"
)

var (
	headerModule = rt.NewModule(netModule, "HTTPHeader")

	fieldBody = rt.Intern("body")
)

// A message is the payload of a request or a response. Its body is a hidden
// instance variable, which keeps a label of its own.
type message struct {
	header header
	// A request has a method and a path, and a response a status and a reason.
	method string
	target
	status int
	reason string
	// decodes says that Accept-Encoding is the usual one, and not the script's.
	decodes bool
	// boundary separates the parts of a multipart form.
	boundary string
}

// CopyPayload implements [rt.Copier].
func (m *message) CopyPayload(*rt.Call) { m.header = slices.Clone(m.header) }

// header is a message's fields in order, with names in lower case.
type header []field

type field struct {
	name   string
	values []string
	sealed rt.Value // nil unless the value holds a secret
}

func (h header) index(name string) int {
	return slices.IndexFunc(h, func(f field) bool { return strings.EqualFold(f.name, name) })
}

// payload returns the fields for a person who is asked, each as an argument, so that a long one hides no other.
func (h header) payload() map[string]any {
	shown := map[string]any{}
	for _, f := range h {
		shown["header "+f.name] = strings.Join(f.values, ", ")
	}
	return shown
}

func (h header) values(name string) []string {
	if i := h.index(name); i >= 0 {
		return h[i].values
	}
	return nil
}

func (h header) get(name string) string { return strings.Join(h.values(name), ", ") }

// set removes the field if there are no values.
func (h *header) set(name string, values ...string) {
	switch i := h.index(name); {
	case i >= 0 && len(values) == 0:
		*h = slices.Delete(*h, i, i+1)
	case i >= 0:
		(*h)[i] = field{name: (*h)[i].name, values: values}
	case len(values) > 0:
		*h = append(*h, field{name: strings.ToLower(name), values: values})
	}
}

func headerFrom(fields map[string][]string) (h header) {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		h = append(h, field{name: name, values: fields[name]})
	}
	return h
}

// maxFields is far more than any server takes, and keeps lookups cheap.
const maxFields = 1024

// put is set for what a script gives: text that must stay inside its field.
func (h *header) put(c *rt.Call, name string, values ...string) {
	if len(*h) >= maxFields || len(values) > maxFields {
		c.Raise(rt.ArgumentError, "more than %d header fields", maxFields)
	}
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || r == ':' }) {
		c.Raise(rt.ArgumentError, "invalid header field name: %s", strconv.Quote(name))
	}
	for _, value := range values {
		c.Charge(len(value))
		checkFieldValue(c, value)
	}
	h.set(name, values...)
}

func checkFieldValue(c *rt.Call, value string) {
	if strings.ContainsAny(value, "\r\n") {
		c.Raise(rt.ArgumentError, "header field value cannot include CR/LF")
	}
}

func valuesOf(c *rt.Call, v rt.Value) (values []string) {
	if c.IsNil(v) {
		return nil
	}
	list, ok := c.AsArray(v)
	if !ok {
		return []string{c.ToS(v).Text()}
	}
	for i := 0; i < list.Len(); i++ {
		c.Step(1)
		values = append(values, c.ToS(list.At(i)).Text())
	}
	return values
}

// space is what is trimmed from the values that a request is made with.
const space = "\t\n\v\f\r "

// merge adds the fields of a hash, or of nil.
func (h *header) merge(c *rt.Call, fields rt.Value) {
	if c.IsNil(fields) {
		return
	}
	for name, value := range c.Hash(fields).All {
		if !c.IsNil(value) {
			h.putText(c, c.ToS(name).Text(), sealed.Trim(c, sealed.TextOf(c, value), space, space))
		}
	}
}

func readHeader(c *rt.Call, self rt.Value) header    { return rt.Read[message](c, self).header.opened(c) }
func changeHeader(c *rt.Call, self rt.Value) *header { return &rt.Write[message](c, self).header }

func textArray(c *rt.Call, texts []string) rt.Value {
	out := c.NewArray(len(texts))
	for _, text := range texts {
		out.Push(c, c.NewString(text))
	}
	return out.Value()
}

func (h header) toHash(c *rt.Call) rt.Value {
	all := c.NewHash(len(h))
	for _, f := range h {
		all.Set(c, c.NewString(f.name), textArray(c, f.values))
	}
	return all.Value()
}

func defineHeader(b *rt.Builder) {
	module := b.Class(headerModule)
	reading := func(declaration string, answer func(c *rt.Call, h header, name string) rt.Value) {
		module.Def(declaration, func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
			return answer(c, readHeader(c, self), c.ToS(args.At(0)).Text())
		})
	}
	module.Def("[](name) -> String", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return fieldValue(c, rt.Read[message](c, self).header, c.ToS(args[0]).Text())
	})
	module.Def("key?(name)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return rt.Bool(rt.Read[message](c, self).header.index(c.ToS(args[0]).Text()) >= 0)
	})
	reading("get_fields(name) -> data", fieldValues)
	reading("to_hash -> data", func(c *rt.Call, h header, _ string) rt.Value { return h.toHash(c) })
	reading("size, length -> Integer", func(_ *rt.Call, h header, _ string) rt.Value { return rt.Int(len(h)) })
	reading("content_type -> String", func(c *rt.Call, h header, _ string) rt.Value { return optionalText(c, h.mediaType()) })
	reading("main_type -> String", func(c *rt.Call, h header, _ string) rt.Value {
		main, _, _ := strings.Cut(h.mediaType(), "/")
		return optionalText(c, main)
	})
	reading("sub_type -> String", func(c *rt.Call, h header, _ string) rt.Value {
		_, sub, _ := strings.Cut(h.mediaType(), "/")
		return optionalText(c, sub)
	})
	reading("type_params -> data", func(c *rt.Call, h header, _ string) rt.Value {
		params := c.NewHash(0)
		for _, f := range h.typeParameters() {
			params.Set(c, c.NewString(f.name), c.NewString(f.values[0]))
		}
		return params.Value()
	})
	reading("content_length -> Integer", func(_ *rt.Call, h header, _ string) rt.Value {
		if n, err := strconv.Atoi(h.get("content-length")); err == nil {
			return rt.Int(n)
		}
		return rt.Nil
	})
	reading("chunked?", func(_ *rt.Call, h header, _ string) rt.Value {
		return rt.Bool(strings.Contains(h.get("transfer-encoding"), "chunked"))
	})
	for name, token := range map[string]string{"connection_close?": "close", "connection_keep_alive?": "keep-alive"} {
		reading(name, func(_ *rt.Call, h header, _ string) rt.Value {
			return rt.Bool(strings.Contains(strings.ToLower(h.get("connection")), token))
		})
	}
	module.Def("fetch(name, default = nil, &block)", headerFetch).Once()
	module.Def("each_header, each(&block) -> nil", eachField(strings.ToLower, true, true)).Enumerates(nil).Yields("data")
	module.Def("each_capitalized, canonical_each(&block) -> nil", eachField(textproto.CanonicalMIMEHeaderKey, true, true)).Enumerates(nil).Yields("data")
	module.Def("each_name, each_key(&block) -> nil", eachField(strings.ToLower, true, false)).Enumerates(nil).Yields("String")
	module.Def("each_capitalized_name(&block) -> nil", eachField(textproto.CanonicalMIMEHeaderKey, true, false)).Enumerates(nil).Yields("String")
	module.Def("each_value(&block) -> nil", eachField(strings.ToLower, false, true)).Enumerates(nil).Yields("String")
	defineHeaderChanges(module)
	defineForms(module)
	defineRanges(module)
}

func defineHeaderChanges(module rt.Definer) {
	changing := func(declaration string, change func(c *rt.Call, h *header, args rt.Args)) {
		module.Def(declaration+" -> data", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
			change(c, changeHeader(c, self), args)
			return args[len(args)-1]
		})
	}
	module.Def("[]=(name, value) -> data", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		m, name := rt.Write[message](c, self), c.ToS(args[0]).Text()
		m.header.putValue(c, name, args[1])
		m.decodes = m.decodes && !strings.EqualFold(name, "accept-encoding")
		return args[1]
	})
	changing("add_field(name, value)", func(c *rt.Call, h *header, args rt.Args) {
		name := c.ToS(args[0]).Text()
		if h.index(name) < 0 {
			h.putValue(c, name, args[1])
			return
		}
		h.put(c, name, slices.Concat(h.opened(c).values(name), valuesOf(c, args[1]))...)
	})
	changing("initialize_http_header(fields)", func(c *rt.Call, h *header, args rt.Args) {
		*h = nil
		h.merge(c, args[0])
	})
	changing("content_length=(length)", func(c *rt.Call, h *header, args rt.Args) { h.put(c, "content-length", valuesOf(c, args[0])...) })
	changing("set_content_type, content_type=(type, params = {})", func(c *rt.Call, h *header, args rt.Args) {
		text := c.NewBuffer(0)
		text.Append(c, c.Str(args[0]))
		if len(args) > 1 {
			for name, value := range c.Hash(args[1]).All {
				text.Append(c, "; "+c.ToS(name).Text()+"="+c.ToS(value).Text())
			}
		}
		h.put(c, "content-type", text.Text())
	})
	changing("basic_auth(user, password)", func(c *rt.Call, h *header, args rt.Args) { h.basicAuth(c, args[0], args[1]) })
	module.Def("delete(name) -> data", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		name, h := c.ToS(args[0]).Text(), changeHeader(c, self)
		defer h.set(name)
		return fieldValues(c, *h, name)
	})
}

func (h *header) basicAuth(c *rt.Call, user, password rt.Value) {
	pair := slices.Concat(sealed.TextOf(c, user), rt.Clear(":"), sealed.TextOf(c, password))
	h.putText(c, "authorization", append(rt.Clear("Basic "), sealed.Base64(base64.StdEncoding, 0)(c, pair.Merged(c))))
}

func (h header) mediaType() string {
	media, _, _ := strings.Cut(h.get("content-type"), ";")
	return strings.TrimSpace(media)
}

func (h header) typeParameters() (params header) {
	for _, part := range strings.Split(h.get("content-type"), ";")[1:] {
		name, value, _ := strings.Cut(part, "=")
		params = append(params, field{name: strings.TrimSpace(name), values: []string{strings.TrimSpace(value)}})
	}
	return params
}

func fieldValue(c *rt.Call, h header, name string) rt.Value {
	if h.index(name) < 0 {
		return rt.Nil
	}
	if secret := h[h.index(name)].sealed; !c.IsNil(secret) {
		return c.NewText(c.TextOf(secret), rt.UTF8)
	}
	return c.NewString(h.get(name))
}

func fieldValues(c *rt.Call, h header, name string) rt.Value {
	if h.index(name) < 0 {
		return rt.Nil
	}
	if !c.IsNil(h[h.index(name)].sealed) {
		return c.ArrayOf(fieldValue(c, h, name))
	}
	return textArray(c, h.values(name))
}

func headerFetch(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	name := strings.ToLower(c.ToS(args[0]).Text())
	switch value := fieldValue(c, readHeader(c, self), name); {
	case !c.IsNil(value):
		return value
	case c.HasBlock():
		return c.Yield(c.NewString(name))
	case len(args) > 1:
		return args[1]
	}
	return c.RaiseKey(self, args[0], "key not found: %s", strconv.Quote(name))
}

func eachField(spell func(string) string, names, values bool) rt.Func {
	return func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		for _, f := range slices.Clone(readHeader(c, self)) {
			var parts rt.Args
			if names {
				parts = append(parts, c.NewString(spell(f.name)))
			}
			if values {
				parts = append(parts, c.NewString(strings.Join(f.values, ", ")))
			}
			c.YieldAll(parts...)
		}
		return rt.Nil
	}
}
