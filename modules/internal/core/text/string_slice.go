package text

import "github.com/adjutant/adjutant/internal/runtime/rt"

func defineSlice(d rt.Definer) {
	d.Def("[], slice(index, length = nil) -> String", stringAt).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	d.Def("[]=(index, length = nil, value)", stringSet).Uses(rt.Iteration | rt.Conversion | rt.Hashing)
	d.Def("slice!(index, length = nil) -> String", stringCut)
	d.Def("insert(index, other) -> String", stringInsert).Does(rt.Mutates)
	d.Def("chr() -> String", func(c *call, self value, _ arguments) value {
		s := c.String(self)
		_, to, _ := charSpan(c, s, 0, 1)
		return piece(c, s, 0, to)
	})
}

// piece is Substring, but copies a short one without marking s as viewed, so
// that a loop that reads and writes characters in turn does not copy s each time.
func piece(c *call, s *rt.String, from, to int) value {
	if to-from <= shortText {
		return c.NewStringAs(s.Peek()[from:to], s.Encoding())
	}
	return c.Substring(s, from, to)
}

// locate finds the bytes that the arguments of String#[] select.
func locate(c *call, self value, args arguments) (from, to int, ok bool) {
	s, index := c.String(self), args[0]
	switch kind := c.Kind(index); {
	case kind != rt.KindInt && isRegexp(c, index):
		return locateGroup(c, self, index, args[1:], false)
	case len(args) == 2:
		return charSpan(c, s, c.Int(index), c.Int(args[1]))
	case kind == rt.KindString:
		t := operand(c, s, index)
		from = find(c, s, t, 0)
		return from, from + t.Len(), from >= 0
	case kind == rt.KindRange:
		return rangeSpan(c, s, boundsOf(c, index))
	}
	from, to, ok = charSpan(c, s, c.Int(index), 1)
	return from, to, ok && from < to
}

func rangeSpan(c *call, s *rt.String, b bounds) (from, to int, ok bool) {
	// The usual forms do not need the length of the whole string.
	switch {
	case b.last == -1 && !b.exclusive:
		return charSpan(c, s, b.first, s.Len())
	case b.first >= 0 && b.last >= 0:
		start, n, ok := b.within(s.Len())
		if !ok {
			return 0, 0, false
		}
		return charSpan(c, s, start, n)
	}
	start, n, ok := b.within(charCount(c, s))
	if !ok {
		return 0, 0, false
	}
	return charSpan(c, s, start, n)
}

func stringAt(c *call, self value, args arguments) value {
	s := c.String(self)
	if i, ok := args[0].PlainInt(); ok && len(args) == 1 && uint64(i) < uint64(s.Len()) && bytewise(s) {
		return c.NewStringAs(s.Peek()[i:i+1], s.Encoding())
	}
	if from, to, ok := locate(c, self, args); ok {
		return selected(c, s, from, to, args[0])
	}
	return rt.Nil
}

// selected is the part of s that index found. Text that was looked for keeps its own encoding.
func selected(c *call, s *rt.String, from, to int, index value) value {
	if c.Kind(index) == rt.KindString {
		return plainCopy(c, c.String(index))
	}
	return piece(c, s, from, to)
}

func stringCut(c *call, self value, args arguments) value {
	s := c.MutString(self)
	from, to, ok := locate(c, self, args)
	if !ok {
		return rt.Nil
	}
	cut := selected(c, s, from, to, args[0])
	spliceText(c, s, from, to, "")
	return cut
}

func stringSet(c *call, self value, args arguments) value {
	s, index, value := c.String(self), args[0], args[len(args)-1]
	var from, to int
	var ok bool
	switch kind := c.Kind(index); {
	case kind != rt.KindInt && isRegexp(c, index):
		from, to, _ = locateGroup(c, self, index, args[1:len(args)-1], true)
	case len(args) == 3:
		from, to = writableSpan(c, s, c.Int(index), c.Int(args[1]))
	case kind == rt.KindString:
		if from, to, ok = locate(c, self, args[:1]); !ok {
			c.Raise(rt.IndexError, "string not matched")
		}
	case kind == rt.KindRange:
		if from, to, ok = rangeSpan(c, s, boundsOf(c, index)); !ok {
			raiseOutOfRange(c, index)
		}
	default:
		from, to = writableSpan(c, s, c.Int(index), 1)
	}
	t := c.String(value)
	// Converting the value may have shortened the string.
	splice(c, c.MutString(self), min(from, s.Len()), min(to, s.Len()), t)
	return value
}

func raiseOutOfRange(c *call, r value) { c.Raise(rt.RangeError, "%s out of range", c.Inspect(r)) }

func writableSpan(c *call, s *rt.String, index, n int) (from, to int) {
	if n < 0 {
		c.Raise(rt.IndexError, "negative length %d", n)
	}
	from, to, ok := charSpan(c, s, index, n)
	if !ok {
		c.Raise(rt.IndexError, "index %d out of string", index)
	}
	return from, to
}

func stringInsert(c *call, self value, args arguments) value {
	index, t, s := c.Int(args[0]), c.String(args[1]), c.MutString(self)
	at := s.Len()
	if index < -1 {
		at, _ = writableSpan(c, s, index+1, 0)
	} else if index >= 0 {
		at, _ = writableSpan(c, s, index, 0)
	}
	splice(c, s, at, at, t)
	return self
}

// splice puts t in place of the bytes of s from up to to.
func splice(c *call, s *rt.String, from, to int, t *rt.String) {
	enc := joinedEncoding(c, s, t)
	spliceText(c, s, from, to, t.Text())
	s.SetEncoding(enc)
}

func spliceText(c *call, s *rt.String, from, to int, text string) {
	switch {
	case from == to && text == "":
	case to-from == len(text):
		s.Overwrite(c, from, text)
	case to == s.Len():
		if from < to {
			s.Truncate(from)
		}
		s.Append(c, text)
	case from == 0 && text == "":
		s.Share(c.String(c.Substring(s, to, s.Len())))
	default:
		out := newBuffer(c, s.Len()-(to-from)+len(text), s.Encoding())
		out.Append(c, s.Peek()[:from])
		out.Append(c, text)
		out.Append(c, s.Peek()[to:])
		s.Share(out)
	}
}
