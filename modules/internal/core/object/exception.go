package object

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var (
	symBacktrace       = rt.Intern("backtrace")
	symDetailedMessage = rt.Intern("detailed_message")
	symHighlight       = rt.Intern("highlight")
	symMessage         = rt.Intern("message")
	symSetBacktrace    = rt.Intern("set_backtrace")
)

// The escape sequences of a highlighted message.
const (
	bold      = "\x1b[1m"
	underline = "\x1b[1;4m"
	reset     = "\x1b[m"
)

func defineException(b *rt.Builder) {
	class := b.Class(rt.ExceptionClass)
	class.Static().Def("exception(*arguments, &block)", construct).Does(rt.ReturnsSelf)
	class.Static().Def("to_tty?()", returns(rt.False))
	class.Def("initialize(*message)", exceptionInitialize)
	class.Def("exception(message = nil)", func(c *call, self value, args arguments) value {
		if len(args) == 0 || c.Identical(self, args[0]) {
			return self
		}
		copied := copyWithSingleton(c, self)
		rt.Write[rt.Exception](c, copied).Message = args[0]
		return copied
	}).Does(rt.ReturnsSelf)
	class.Def("to_s() -> String", func(c *call, self value, _ arguments) value {
		message := rt.Read[rt.Exception](c, self).Message
		if c.IsNil(message) {
			return c.NewString(c.ClassOf(self).String())
		}
		return c.ToS(message).Value()
	})
	class.Def("message() -> String", func(c *call, self value, _ arguments) value { return c.ToS(c.Send(self, symToS)).Value() }).Uses(rt.Conversion)
	class.Def("inspect() -> String", exceptionInspect)
	class.Def("cause()", func(c *call, self value, _ arguments) value { return rt.Read[rt.Exception](c, self).Cause })
	class.Def("==(other)", func(c *call, self value, args arguments) value {
		other := args[0]
		same := func(name *rt.Symbol) bool { return c.Equal(c.Send(self, name), c.Send(other, name)) }
		return rt.Bool(c.Identical(self, other) || c.ClassOf(self) == c.ClassOf(other) && same(symMessage) && same(symBacktrace))
	})
	class.Def("detailed_message(highlight: false, **options) -> String", func(c *call, self value, _ arguments) value {
		return c.NewString(detailedMessage(c, self, highlighted(c)))
	}).Uses(rt.Conversion | rt.Raising)
	class.Def("full_message(highlight: false, order: :top, **options) -> String", exceptionFullMessage).Uses(rt.Conversion | rt.Raising)
}

func exceptionInitialize(c *call, self value, args arguments) value {
	rt.Write[rt.Exception](c, self).Message = args.At(0)
	return self
}

func exceptionInspect(c *call, self value, _ arguments) value {
	class, text := c.ClassOf(self).String(), c.ToS(self)
	switch {
	case text.Len() == 0:
		return c.NewString(class)
	case strings.Contains(text.Text(), "\n"):
		return c.NewString("#<" + class + ":" + c.Inspect(text.Value()) + ">")
	}
	return c.NewString("#<" + class + ": " + text.Text() + ">")
}

func highlighted(c *call) bool {
	v, _ := c.Keyword("highlight")
	return !c.IsNil(v) && strictBool(c, v, "highlight")
}

func detailedMessage(c *call, exception value, highlight bool) string {
	paint := func(style, text string) string {
		if !highlight || text == "" {
			return text
		}
		return style + text + reset
	}
	class, message := c.ClassOf(exception), ""
	if text, ok := c.AsString(c.Send(exception, symMessage)); ok {
		message = text.Text()
	}
	switch {
	case message == "" && class == rt.RuntimeError:
		return paint(underline, "unhandled exception")
	case message == "":
		return paint(underline, class.String())
	}
	c.Charge(rt.Product(len(message), 2+len(bold)+len(reset)))
	first, rest, more := strings.Cut(message, "\n")
	var out strings.Builder
	switch {
	case class.Name() == "":
		out.WriteString(paint(bold, first))
	case highlight:
		out.WriteString(bold + first + " (" + paint(underline, class.Name()) + paint(bold, ")"))
	default:
		out.WriteString(first + " (" + class.Name() + ")")
	}
	if more && rest != "" {
		for line := range strings.SplitSeq(rest, "\n") {
			out.WriteString("\n" + paint(bold, line))
		}
	}
	return out.String()
}

func exceptionFullMessage(c *call, self value, _ arguments) value {
	highlight, bottom := highlighted(c), false
	if order, _ := c.Keyword("order"); !c.IsNil(order) {
		if bottom = c.Identical(order, rt.Intern("bottom").Value()); !bottom && !c.Identical(order, rt.Intern("top").Value()) {
			c.Raise(rt.ArgumentError, "expected :top or :bottom as order: %s", c.Inspect(order))
		}
	}
	options := c.NewHash(1)
	if given := c.Keywords(); given != nil {
		options.CopyFrom(c, given)
	}
	options.Set(c, symHighlight.Value(), rt.Bool(highlight))
	return c.NewString(fullMessage(c, self, options.Value(), highlight, bottom))
}

// fullMessage reports an exception and its causes, as an uncaught one is reported.
func fullMessage(c *call, exception, options value, highlight, bottom bool) string {
	var reports []string
	for link := exception; !c.IsNil(link); link = rt.Read[rt.Exception](c, link).Cause {
		report := reportOne(c, link, options, highlight, bottom)
		c.Charge(2 * len(report))
		reports = append(reports, report)
	}
	if bottom {
		title := "Traceback"
		if highlight {
			title = bold + title + reset
		}
		reports = append(reports, title+" (most recent call last):\n")
		slices.Reverse(reports)
	}
	return strings.Join(reports, "")
}

func reportOne(c *call, exception, options value, highlight, bottom bool) string {
	var message string
	call := rt.Invocation{Args: arguments{c.Copy(options)}, Keywords: true}
	if text, ok := c.AsString(c.SendWith(exception, symDetailedMessage, call)); ok {
		message = text.Text()
	} else {
		message = c.ClassOf(exception).String()
		if highlight {
			message = underline + message + reset
		}
	}
	frames, ok := c.AsArray(c.Send(exception, symBacktrace))
	if !ok || frames.Len() == 0 {
		site := c.Interp().Site()
		frames = c.Array(c.ArrayOf(c.NewString(fmt.Sprintf("%s:%d:in '%s'", site.File, site.Line, c.Method().Name))))
	}
	lines := []string{c.ToS(frames.At(0)).Text() + ": " + strings.TrimSuffix(message, "\n") + "\n"}
	width := len(strconv.Itoa(frames.Len()))
	for i := 1; i < frames.Len(); i++ {
		number, frame := "", c.ToS(frames.At(i)).Text()
		if bottom {
			number = fmt.Sprintf("%*d: ", width, i)
		}
		c.Charge(2 * len(frame))
		lines = append(lines, "\t"+number+"from "+frame+"\n")
	}
	if bottom {
		slices.Reverse(lines)
	}
	return strings.Join(lines, "")
}
