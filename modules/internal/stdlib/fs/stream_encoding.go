package fs

import (
	"cmp"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

const binaryName = "ASCII-8BIT"

var (
	symFind          = rt.Intern("find")
	symName          = rt.Intern("name")
	symEncode        = rt.Intern("encode")
	symEncoding      = rt.Intern("encoding")
	symForceEncoding = rt.Intern("force_encoding")
)

// encoding says how a stream's bytes become text. The zero value is UTF-8.
// Conversion itself is String#encode's job.
type encoding struct {
	external, internal string
	options            rt.Value // encode's keywords, or nil
	binmode            bool
	bom                bool
	universalNewline   bool
	crlf               bool
	// pending says that the first read must look at how the stream starts.
	pending bool
}

func defineEncoding(d rt.Definer) {
	d.Def("binmode -> self", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		moving(c, self).encoding = encoding{external: binaryName, binmode: true}
		return self
	})
	d.Def("binmode?", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return rt.Bool(streamOf(c, self).encoding.binmode)
	})
	d.Def("external_encoding -> data", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		e, s := endOf(c, self)
		if d, ok := s.device.(*stringDevice); ok && s.encoding.external == "" {
			return c.Send(d.text, symEncoding)
		}
		if s.encoding.external == "" && e.writable {
			return rt.Nil
		}
		return findEncoding(c, cmp.Or(s.encoding.external, "UTF-8"))
	})
	d.Def("internal_encoding -> data", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		if _, s := endOf(c, self); s.encoding.internal != "" {
			return findEncoding(c, s.encoding.internal)
		}
		return rt.Nil
	})
	d.Def("set_encoding(external, internal = nil, **options) -> self", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		var e encoding
		if !c.IsNil(args[0]) {
			e.parse(c, c.ToS(args[0]).Text())
		}
		if !c.IsNil(args.At(1)) {
			e.internal = encodingName(c, c.ToS(args[1]).Text())
		}
		e.parseOptions(c)
		s := moving(c, self)
		s.encoding = e
		if d, isString := s.device.(*stringDevice); isString && e.external != "" && !c.IsFrozen(d.text) && rt.Read[end](c, self).writable {
			c.Send(d.text, rt.Intern("force_encoding"), c.NewString(e.external))
		}
		return self
	})
}

func findEncoding(c *rt.Call, name string) rt.Value {
	return c.Send(rt.EncodingClass.Value(), symFind, c.NewString(name))
}

func encodingName(c *rt.Call, name string) string {
	switch upper := strings.ToUpper(name); upper {
	case "UTF-8", "US-ASCII", binaryName:
		return upper
	case "BINARY":
		return binaryName
	case "", "-":
		return ""
	}
	return c.Str(c.Send(findEncoding(c, name), symName))
}

// parse reads "external", "external:internal" or "bom|external".
func (e *encoding) parse(c *rt.Call, spec string) {
	const bomPrefix = "bom|"
	if e.bom = len(spec) >= len(bomPrefix) && strings.EqualFold(spec[:len(bomPrefix)], bomPrefix); e.bom {
		spec = spec[len(bomPrefix):]
	}
	external, internal, _ := strings.Cut(spec, ":")
	e.external, e.internal = encodingName(c, external), encodingName(c, internal)
	e.pending = true
}

func (e *encoding) parseOptions(c *rt.Call) {
	if c.Keywords() == nil {
		return
	}
	for _, name := range []string{"encoding", "external_encoding"} {
		if v, ok := option(c, name); ok {
			e.parse(c, c.ToS(v).Text())
		}
	}
	if v, ok := option(c, "internal_encoding"); ok {
		e.internal = encodingName(c, c.ToS(v).Text())
	}
	newline := ""
	if v, ok := option(c, "newline"); ok {
		newline = c.Symbol(v).String()
	}
	e.universalNewline = e.universalNewline || newline == "universal" || c.Flag("universal_newline", false) || c.Flag("textmode", false)
	e.crlf = newline == "crlf" || c.Flag("crlf_newline", false)
	for _, name := range []string{"invalid", "undef", "replace"} {
		if v, ok := option(c, name); ok {
			if c.IsNil(e.options) {
				e.options = c.NewHash(0).Value()
			}
			c.MutHash(e.options).Set(c, c.NewSymbol(name).Value(), v)
		}
	}
}

var byteOrderMarks = [...]struct{ mark, encoding string }{
	{"\xEF\xBB\xBF", "UTF-8"},
	{"\xFF\xFE\x00\x00", "UTF-32LE"},
	{"\x00\x00\xFE\xFF", "UTF-32BE"},
	{"\xFF\xFE", "UTF-16LE"},
	{"\xFE\xFF", "UTF-16BE"},
}

func (s *stream) skipBOM(c *rt.Call) bool {
	start := s.atLeast(c, len(byteOrderMarks[1].mark))
	for _, bom := range byteOrderMarks {
		if strings.HasPrefix(start, bom.mark) {
			s.device.skip(len(bom.mark))
			s.encoding.external = bom.encoding
			return true
		}
	}
	return false
}

// settleEncoding waits for the first read, so that merely opening a file
// depends on nothing in it. Wide text has no one-byte line ends to look for, so
// it is converted whole.
func (s *stream) settleEncoding(c *rt.Call) {
	e := &s.encoding
	e.pending = false
	if e.bom {
		s.skipBOM(c)
	}
	if e.internal != "" && (strings.HasPrefix(e.external, "UTF-16") || strings.HasPrefix(e.external, "UTF-32")) {
		s.device.unread(c, c.Str(s.takeRest(c)))
		e.external, e.internal = e.internal, ""
	}
}

func (s *stream) isUTF8(c *rt.Call) bool {
	if d, ok := s.device.(*stringDevice); ok && s.encoding.external == "" {
		return c.String(d.text).Encoding() == rt.UTF8
	}
	return s.encoding.external == "" || s.encoding.external == "UTF-8"
}

func (e *encoding) convert(c *rt.Call, text rt.Value, to string) rt.Value {
	call := rt.Invocation{Args: []rt.Value{c.NewString(to)}}
	if !c.IsNil(e.options) {
		call.Args, call.Keywords = append(call.Args, e.options), true
	}
	return c.SendWith(text, symEncode, call)
}

// decode turns a fresh string of the stream's bytes into text.
func (s *stream) decode(c *rt.Call, fresh rt.Value) rt.Value {
	e, text := &s.encoding, c.String(fresh)
	switch e.external {
	case "":
		if d, ok := s.device.(*stringDevice); ok {
			text.SetEncoding(c.String(d.text).Encoding())
		}
	case "UTF-8":
	case binaryName:
		text.SetEncoding(rt.Binary)
	case "US-ASCII":
		text.SetEncoding(rt.USASCII)
	default:
		c.Send(fresh, symForceEncoding, c.NewString(e.external))
	}
	if e.internal != "" && e.external != binaryName {
		fresh = e.convert(c, fresh, e.internal)
	}
	if e.universalNewline {
		text = c.String(fresh)
		text.Replace(c, strings.ReplaceAll(strings.ReplaceAll(text.Text(), "\r\n", "\n"), "\r", "\n"))
	}
	return fresh
}

// encode gives the bytes to write for text.
func (s *stream) encode(c *rt.Call, text *rt.String) string {
	e := &s.encoding
	if e.crlf {
		c.Charge(2 * text.Len())
		text = c.String(c.NewStringAs(strings.ReplaceAll(text.Text(), "\n", "\r\n"), text.Encoding()))
	}
	if e.external == "" || e.external == binaryName || e.external == "UTF-8" && text.Encoding() <= rt.USASCII {
		return text.Text()
	}
	return c.Str(e.convert(c, text.Value(), e.external))
}
