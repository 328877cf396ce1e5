// Package cgi is the escaping functions of Ruby's cgi library. The rest of it serves
// web requests, and is left out.
package cgi

import (
	"strings"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/sealed"
)

var (
	// Library is cgi.
	Library = &rt.Library{Names: []string{"cgi", "cgi/escape", "cgi/util"}, Define: define}

	class        = rt.NewClass(rt.ObjectClass, "CGI", rt.ObjectClass)
	escapeModule = rt.NewModule(class, "Escape")
)

// A rewriter appends to out what the start of text becomes, and gives the number
// of bytes that it used. With 0, the first byte stands for itself.
type rewriter func(c *rt.Call, out *rt.String, text string) int

func (r rewriter) apply(c *rt.Call, text string, encoding rt.Encoding) rt.Value {
	out := c.NewBuffer(len(text))
	for text != "" {
		c.Step(1)
		used := r(c, out, text)
		if used == 0 {
			out.AppendByte(c, text[0])
		}
		text = text[max(used, 1):]
	}
	out.SetEncoding(encoding)
	return out.Value()
}

func (r rewriter) ofString(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	s := c.String(args[0])
	return r.apply(c, s.Text(), s.Encoding())
}

// decode gives UTF-8 where the bytes allow it.
func (r rewriter) decode(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	s := c.String(args[0])
	out := r.apply(c, s.Text(), s.Encoding())
	if !c.IsNil(args.At(1)) {
		if asked := c.Send(c.Copy(out), rt.Intern("force_encoding"), args[1]); c.Truthy(c.Send(asked, rt.Intern("valid_encoding?"))) {
			return asked
		}
		return out
	}
	if utf8.ValidString(c.Str(out)) {
		c.MutString(out).SetEncoding(rt.UTF8)
	}
	return out
}

func define(b *rt.Builder) {
	static := b.Class(class).Include(escapeModule).Static()
	for _, d := range []rt.Definer{b.Class(escapeModule), static} {
		d.Def("escape(string) -> String", rewriter(escapeForm).ofString).Sealed(sealed.OfArgument(rt.UTF8, sealed.Percent(marks, true)))
		d.Def("escapeURIComponent, escape_uri_component(string) -> String", rewriter(escapePercent).ofString).Sealed(sealedPercent)
		d.Def("escapeHTML, escape_html, h(string) -> String", rewriter(escapeHTML).ofString)
		d.Def("unescape(string, encoding = nil) -> String", rewriter(unescapeForm).decode)
		d.Def("unescapeURIComponent, unescape_uri_component(string, encoding = nil) -> String", rewriter(unescapePercent).decode)
		d.Def("unescapeHTML, unescape_html(string) -> String", rewriter(unescapeHTML).ofString)
	}
	static.Def("parse(query) -> data", parse)
	static.Def("new(*arguments)", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value {
		return c.RaiseExcluded("CGI.new", "use CGI.escape, CGI.escapeHTML or CGI.parse")
	})
}

// parse gives each name of a query string the list of its values.
func parse(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	fields := c.NewHash(0)
	for pair := range strings.SplitSeq(c.Str(args[0]), "&") {
		c.Step(1)
		if pair == "" {
			continue
		}
		name, text, hasValue := strings.Cut(pair, "=")
		key := rewriter(unescapeForm).apply(c, name, rt.UTF8)
		values, known := fields.Get(c, key)
		if !known {
			values = c.ArrayOf()
			fields.Set(c, key, values)
		}
		if hasValue {
			c.MutArray(values).Push(c, rewriter(unescapeForm).apply(c, text, rt.UTF8))
		}
	}
	fields.SetDefault(c.Freeze(c.ArrayOf()), nil)
	return fields.Value()
}

// marks is what escaping leaves besides letters and digits.
const marks = "-._~"

var sealedPercent = sealed.OfArgument(rt.UTF8, sealed.Percent(marks, false))
