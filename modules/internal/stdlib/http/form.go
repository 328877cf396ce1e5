package http

import (
	"encoding/base64"
	"net/url"
	"path"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/modules/internal/sealed"
)

const (
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
	boundaryBytes = 40
)

var (
	// fieldForm is the body that set_form made, which the request's body does not show.
	fieldForm = rt.Intern("form")

	symToPath = rt.Intern("to_path")
	symEncode = rt.Intern("encode")
)

func defineForms(module rt.Definer) {
	module.Def("set_form_data, form_data=(params, separator = \"&\") -> nil", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		separator := "&"
		if len(args) > 1 {
			separator = c.Str(args[1])
		}
		setBody(c, self, fieldBody, c.Fresh(func(c *rt.Call) rt.Value { return encodeForm(c, args[0], separator) }))
		changeHeader(c, self).set("content-type", formType)
		return rt.Nil
	})
	module.Def("set_form(params, type = nil, options = {}) -> nil", setForm).Calls("#read")
}

// setBody stores one of the three kinds of body, and drops the others.
func setBody(c *rt.Call, request rt.Value, field *rt.Symbol, body rt.Value) {
	for _, other := range []*rt.Symbol{fieldBody, fieldBodyStream, fieldForm} {
		c.SetIvar(request, other, rt.Nil)
	}
	c.SetIvar(request, field, body)
}

func setForm(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	kind, boundary := formType, ""
	if len(args) > 1 {
		kind = c.Str(args[1])
	}
	encode := func(c *rt.Call) rt.Value { return encodeForm(c, args[0], "&") }
	switch strings.ToLower(kind) {
	case formType:
	case multipartType:
		boundary = boundaryOf(c, option(c, args.At(2), "boundary"))
		parts := readParts(c, args[0], option(c, args.At(2), "charset"))
		encode = func(c *rt.Call) rt.Value { return encodeParts(c, parts, boundary) }
	default:
		c.Raise(rt.ArgumentError, "invalid enctype: %s", kind)
	}
	setBody(c, self, fieldForm, fresh(c, encode))
	m := rt.Write[message](c, self)
	m.header.set("content-type", kind)
	m.boundary = boundary
	return rt.Nil
}

// option returns the value of a symbol in a hash of options, which may be nil.
func option(c *rt.Call, options rt.Value, name string) rt.Value {
	if c.IsNil(options) {
		return rt.Nil
	}
	for key, value := range c.Hash(options).All {
		if c.Kind(key) == rt.KindSymbol && c.Symbol(key).String() == name {
			return value
		}
	}
	return rt.Nil
}

func boundaryOf(c *rt.Call, given rt.Value) string {
	if !c.IsNil(given) {
		return c.ToS(given).Text()
	}
	random := make([]byte, boundaryBytes)
	if err := c.Random(random); err != nil {
		disk.Raise(c, err, "", "")
	}
	return base64.RawURLEncoding.EncodeToString(random)
}

// eachParam visits the entries of a hash, or of a list of [name, value, options].
func eachParam(c *rt.Call, params rt.Value, visit func(name, value, options rt.Value)) {
	if list, ok := c.AsArray(params); ok {
		for i := 0; i < list.Len(); i++ {
			entry := rt.Args(c.Array(list.At(i)).Values())
			visit(entry.At(0), entry.At(1), entry.At(2))
		}
		return
	}
	for key, value := range c.Hash(params).All {
		visit(key, value, rt.Nil)
	}
}

func encodeForm(c *rt.Call, params rt.Value, separator string) rt.Value {
	var stand sealed.Stand
	if c.Interp().Gate.HasSecrets() {
		params = stand.Value(c, params)
	}
	form, escape := c.NewBuffer(0), strings.NewReplacer("%2A", "*", "~", "%7E")
	add := func(text string) {
		c.Charge(len(text))
		form.Append(c, escape.Replace(url.QueryEscape(text)))
	}
	eachParam(c, params, func(key, value, _ rt.Value) {
		name, values := c.ToS(key).Text(), valuesOf(c, value)
		for i := range max(len(values), 1) {
			c.Step(1)
			if form.Len() > 0 {
				form.Append(c, separator)
			}
			add(name)
			if i < len(values) {
				form.Append(c, "=")
				add(values[i])
			}
		}
	})
	return stand.String(c, form.Value(), sealed.Form)
}

// readParts returns the heading and the content of each part in turn. It reads
// the streams and leaves the other contents unread, so that a token among them
// does not seem to have decided a read.
func readParts(c *rt.Call, params, charset rt.Value) rt.Value {
	parts, escape := c.NewArray(0), strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r", "%0D", "\n", "%0A")
	quote := func(v rt.Value) string {
		if !c.IsNil(charset) {
			v = c.Send(v, symEncode, charset)
		}
		return `"` + escape.Replace(c.ToS(v).Text()) + `"`
	}
	eachParam(c, params, func(name, content, options rt.Value) {
		c.Step(1)
		heading, file := "Content-Disposition: form-data; name="+quote(name)+"\r\n", option(c, options, "filename")
		if c.Kind(content) != rt.KindString {
			if whole, has := c.TrySend(content, symToPath); has && c.IsNil(file) && !c.IsNil(whole) {
				file = c.NewString(path.Base(c.Str(whole)))
			}
			if text, isStream := c.TrySend(content, symRead); isStream {
				content = text
			}
		}
		if !c.IsNil(file) {
			kind := "application/octet-stream"
			if given := option(c, options, "content_type"); !c.IsNil(given) {
				kind = c.ToS(given).Text()
			}
			checkFieldValue(c, kind)
			heading = strings.TrimSuffix(heading, "\r\n") + "; filename=" + quote(file) + "\r\nContent-Type: " + kind + "\r\n"
		}
		parts.Push(c, c.NewString(heading))
		parts.Push(c, content)
	})
	return parts.Value()
}

func encodeParts(c *rt.Call, list rt.Value, boundary string) rt.Value {
	var stand sealed.Stand
	body, parts := c.NewBuffer(0), c.Array(stand.Value(c, list))
	for i := 0; i < parts.Len(); i += 2 {
		c.Step(1)
		body.Append(c, "--"+boundary+"\r\n"+c.Str(parts.At(i))+"\r\n")
		body.Append(c, c.Str(parts.At(i+1)))
		body.Append(c, "\r\n")
	}
	body.Append(c, "--"+boundary+"--\r\n")
	return stand.String(c, body.Value(), nil)
}
