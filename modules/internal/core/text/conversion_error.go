package text

import (
	"fmt"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/charset"
)

var (
	undefinedConversionError = rt.NewClass(rt.EncodingClass, "UndefinedConversionError", rt.EncodingError)
	invalidByteSequenceError = rt.NewClass(rt.EncodingClass, "InvalidByteSequenceError", rt.EncodingError)
	converterNotFoundError   = rt.NewClass(rt.EncodingClass, "ConverterNotFoundError", rt.EncodingError)
)

func defineConversionErrors(b *rt.Builder) {
	readers := func(class *rt.Class, names ...string) {
		for _, name := range append(names, "source_encoding", "source_encoding_name", "destination_encoding", "destination_encoding_name") {
			field := rt.Intern(name)
			b.Class(class).Def(name+"()", func(c *call, self value, _ arguments) value {
				v, _ := c.Ivar(self, field)
				return v
			})
		}
	}
	readers(undefinedConversionError, "error_char")
	readers(invalidByteSequenceError, "error_bytes", "readagain_bytes", "incomplete_input?")
	b.Class(converterNotFoundError)
}

// stepName is how a conversion's step names an encoding.
func stepName(enc rt.Encoding) string {
	if charset.IsMultibyte(enc) {
		return nameOf(enc)
	}
	return strings.ToUpper(nameOf(enc))
}

// firstStep is where the source is converted to: everything passes through UTF-8.
func (k *conversion) firstStep() rt.Encoding {
	if k.from == rt.UTF8 {
		return k.to
	}
	return rt.UTF8
}

// newStepError makes the error of the step between two encodings.
func newStepError(c *call, class *rt.Class, from, to rt.Encoding, message string) value {
	e := c.NewError(class, "%s", message)
	c.SetIvar(e, rt.Intern("source_encoding"), encodingData(c, from))
	c.SetIvar(e, rt.Intern("source_encoding_name"), c.NewString(stepName(from)))
	c.SetIvar(e, rt.Intern("destination_encoding"), encodingData(c, to))
	c.SetIvar(e, rt.Intern("destination_encoding_name"), c.NewString(stepName(to)))
	return e
}

func (k *conversion) raiseInvalid(text string, n int, incomplete bool) {
	c, shown, again := k.c, quoteBytes(k.c, text[:n]), rt.Nil
	if incomplete && n < len(text) {
		shown, again = shown+" followed by "+quoteBytes(c, text[n:n+1]), c.NewStringAs(text[n:n+1], rt.Binary)
	} else if incomplete {
		shown = "incomplete " + shown
	}
	e := newStepError(c, invalidByteSequenceError, k.from, k.firstStep(), shown+" on "+stepName(k.from))
	c.SetIvar(e, rt.Intern("error_bytes"), c.NewStringAs(text[:n], rt.Binary))
	c.SetIvar(e, rt.Intern("readagain_bytes"), again)
	c.SetIvar(e, rt.Intern("incomplete_input?"), rt.Bool(incomplete && n == len(text)))
	c.RaiseValue(e)
}

func (k *conversion) raiseUndefined(char value, r rune) {
	c := k.c
	from, to, shown := rt.UTF8, k.to, fmt.Sprintf("U+%04X", r)
	if r < 0 {
		from, to, shown = k.from, rt.UTF8, quoteBytes(c, c.Str(char))
	}
	message := fmt.Sprintf("%s from %s to %s", shown, nameOf(from), nameOf(to))
	if stepName(from) != nameOf(k.from) || stepName(to) != nameOf(k.to) {
		message = fmt.Sprintf("%s to %s in conversion from %s to %s", shown, stepName(to), nameOf(k.from), stepName(k.firstStep()))
		if k.firstStep() != k.to {
			message += " to " + stepName(k.to)
		}
	}
	e := newStepError(c, undefinedConversionError, from, to, message)
	c.SetIvar(e, rt.Intern("error_char"), char)
	c.RaiseValue(e)
}
