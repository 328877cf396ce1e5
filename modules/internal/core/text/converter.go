package text

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

var converterClass = rt.NewClass(rt.EncodingClass, "Converter", rt.ObjectClass)

// converter is the payload of an Encoding::Converter, which converts text that comes in pieces.
type converter struct {
	from, to                         rt.Encoding
	replaceInvalid, replaceUndefined bool
	replacement                      value
	xml, newline                     string
	// unfinished is the start of a character that the next piece will end.
	unfinished string
}

func defineConverter(b *rt.Builder) {
	class := b.Class(converterClass).Allocator(func(c *call, class *rt.Class) value { return rt.NewData(c, class, converter{}) })
	class.Private().Def("initialize(from, to, **options)", func(c *call, self value, args arguments) value {
		k := conversion{c: c}
		k.readOptions()
		k.readEncodings(arguments{args[1], args[0]})
		if k.from == k.to {
			raiseNoConverter(c, nameOf(k.from), nameOf(k.to))
		}
		*rt.Write[converter](c, self) = converter{k.from, k.to, k.replaceInvalid, k.replaceUndefined, k.replacement, k.xml, k.newline, ""}
		return rt.Nil
	})
	class.Def("source_encoding() -> Encoding", func(c *call, self value, _ arguments) value {
		return encodingData(c, rt.Read[converter](c, self).from)
	})
	class.Def("destination_encoding() -> Encoding", func(c *call, self value, _ arguments) value {
		return encodingData(c, rt.Read[converter](c, self).to)
	})
	class.Def("inspect() -> String", func(c *call, self value, _ arguments) value {
		k := rt.Read[converter](c, self)
		return c.NewString("#<Encoding::Converter: " + nameOf(k.from) + " to " + nameOf(k.to) + ">")
	})
	class.Def("replacement() -> String", func(c *call, self value, _ arguments) value {
		switch k := rt.Read[converter](c, self); {
		case !c.IsNil(k.replacement):
			return c.Copy(k.replacement)
		case isUnicode(k.to):
			return c.NewString("\uFFFD")
		}
		return c.NewStringAs("?", rt.USASCII)
	})
	class.Def("replacement=(text)", func(c *call, self value, args arguments) value {
		text := plainCopy(c, c.String(args[0]))
		rt.Write[converter](c, self).replacement = text
		return args[0]
	})
	class.Def("convert(text) -> String", func(c *call, self value, args arguments) value {
		piece := c.Str(args[0])
		k := rt.Write[converter](c, self)
		c.Charge(len(k.unfinished) + len(piece))
		text := k.unfinished + piece
		end := finishedLen(c, k.from, text)
		k.unfinished = text[end:]
		return k.convert(c, text[:end])
	})
	class.Def("finish() -> String", func(c *call, self value, _ arguments) value {
		k := rt.Write[converter](c, self)
		rest := k.unfinished
		k.unfinished = ""
		return k.convert(c, rest)
	})
	b.Exclude(rt.Exclusion{Owner: converterClass, Instance: true, Methods: "primitive_convert, primitive_errinfo", Instead: "use convert, and rescue its error"})
}

// finishedLen is how much of text can be converted without seeing what follows.
func finishedLen(c *call, enc rt.Encoding, text string) (n int) {
	if isDummy(enc) { // its mark or its escapes come with each piece
		return len(text)
	}
	for ; n < len(text); c.Step(1) {
		code, size := decode(enc, text[n:])
		if code < 0 {
			var incomplete bool
			if size, incomplete = invalidLen(enc, text[n:]); (incomplete || charset.IsWide(enc)) && n+size == len(text) {
				break
			}
		}
		n += size
	}
	return n
}

func (k *converter) convert(c *call, text string) value {
	run := conversion{
		c: c, from: k.from, to: k.to, replaceInvalid: k.replaceInvalid, replaceUndefined: k.replaceUndefined,
		replacement: k.replacement, xml: k.xml, newline: k.newline,
	}
	return run.run(c.String(c.NewStringAs(text, k.from)))
}
