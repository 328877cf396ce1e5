package text

import (
	"math/big"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

func defineBytes(d rt.Definer) {
	d.Def("bytesize() -> Integer", func(c *call, self value, _ arguments) value { return rt.Int(c.String(self).Len()) })
	d.Def("b() -> String", func(c *call, self value, _ arguments) value {
		out := plainCopy(c, c.String(self))
		c.String(out).SetEncoding(rt.Binary)
		return out
	})
	d.Def("getbyte(index) -> Integer", stringGetByte).Quickly(quickGetByte)
	d.Def("setbyte(index, byte)", stringSetByte).Does(rt.Mutates)
	d.Def("byteslice(index, length = 1) -> String", stringByteSlice)
	d.Def("bytesplice(*arguments) -> String", stringByteSplice).Does(rt.Mutates)
	d.Def("append_as_bytes(*values) -> String", stringAppendAsBytes).Does(rt.Mutates)
	d.Def("sum(bits = 16) -> Integer", stringSum)
}

// bytePosition resolves an index that counts from the end when negative. The
// end itself is a position.
func bytePosition(s *rt.String, index int) (int, bool) {
	if index < 0 {
		index += s.Len()
	}
	return index, index >= 0 && index <= s.Len()
}

func stringGetByte(c *call, self value, args arguments) value {
	s := c.String(self)
	if at, ok := bytePosition(s, c.Int(args[0])); ok && at < s.Len() {
		return rt.Int(s.Byte(at))
	}
	return rt.Nil
}

// lowByte is an integer modulo 256.
func lowByte(c *call, v value) byte {
	if c.IsNil(v) {
		c.Raise(rt.TypeError, "no implicit conversion of nil into Integer")
	}
	if v = c.Integer(v); c.Kind(v) == rt.KindBig {
		return byte(new(big.Int).And(c.Big(v), big.NewInt(0xFF)).Int64())
	}
	return byte(c.Int(v))
}

func stringSetByte(c *call, self value, args arguments) value {
	index := c.Int(args[0])
	position := func() int {
		at, ok := bytePosition(c.String(self), index)
		if !ok || at == c.String(self).Len() {
			c.Raise(rt.IndexError, "index %d out of string", index)
		}
		return at
	}
	position() // and again, since converting the byte may shorten the string
	b := [1]byte{lowByte(c, args[1])}
	at := position()
	c.MutString(self).Overwrite(c, at, string(b[:]))
	return args[1]
}

func stringByteSlice(c *call, self value, args arguments) value {
	s := c.String(self)
	var from, n int
	var ok bool
	switch {
	case len(args) == 2:
		from, n = c.Int(args[0]), c.Int(args[1])
		from, ok = bytePosition(s, from)
	case c.Kind(args[0]) == rt.KindRange:
		from, n, ok = boundsOf(c, args[0]).within(s.Len())
	default:
		from, ok = bytePosition(s, c.Int(args[0]))
		n, ok = 1, ok && from < s.Len()
	}
	if !ok || n < 0 {
		return rt.Nil
	}
	return piece(c, s, from, from+min(n, s.Len()-from))
}

func checkBoundary(c *call, s *rt.String, at int) {
	if !isBoundary(s.Encoding(), s.Peek(), at) {
		c.Raise(rt.IndexError, "offset %d does not land on character boundary", at)
	}
}

// byteRegion converts a range, or an index and a length. The result applies it
// to a string, once no more script code can run.
func byteRegion(c *call, args arguments) func(s *rt.String) (from, to int) {
	var b bounds
	var index, length int
	if len(args) == 1 {
		b = boundsOf(c, args[0])
	} else if index, length = c.Int(args[0]), c.Int(args[1]); length < 0 {
		c.Raise(rt.IndexError, "negative length %d", length)
	}
	return func(s *rt.String) (int, int) {
		from, ok := bytePosition(s, index)
		if !ok {
			c.Raise(rt.IndexError, "index %d out of string", index)
		}
		n := min(length, s.Len()-from)
		if len(args) == 1 {
			if from, n, ok = b.within(s.Len()); !ok {
				raiseOutOfRange(c, args[0])
			}
		}
		checkBoundary(c, s, from)
		checkBoundary(c, s, from+n)
		return from, from + n
	}
}

func stringByteSplice(c *call, self value, args arguments) value {
	c.CheckArity(len(args), 2, 5)
	if len(args) == 4 {
		c.Raise(rt.ArgumentError, "wrong number of arguments (given 4, expected 2, 3, or 5)")
	}
	n := 2
	if len(args) == 2 || len(args) == 3 && !c.IsInteger(args[0]) {
		n = 1
	}
	target := byteRegion(c, args[:n])
	target(c.String(self)) // whose errors come first
	t := c.String(args[n])
	if len(args) > n+1 {
		from, to := byteRegion(c, args[n+1:])(t)
		t = c.String(piece(c, t, from, to))
	}
	s := c.String(self)
	from, to := target(s)
	splice(c, c.MutString(self), from, to, t)
	return self
}

func stringAppendAsBytes(c *call, self value, args arguments) value {
	s, tail := c.MutString(self), c.NewBuffer(0)
	for _, v := range args {
		switch {
		case c.IsInteger(v):
			tail.AppendByte(c, lowByte(c, v))
		case c.Kind(v) == rt.KindString:
			tail.Append(c, c.String(v).Peek())
		default:
			c.Raise(rt.TypeError, "wrong argument type %s (expected String or Integer)", c.ClassOf(v))
		}
	}
	s.Append(c, tail.Peek())
	return self
}

func stringSum(c *call, self value, args arguments) value {
	bits := 16
	if len(args) > 0 {
		bits = c.Int(args[0])
	}
	var sum int64
	for _, b := range []byte(c.String(self).Peek()) {
		sum += int64(b)
	}
	if bits > 0 && bits < 63 {
		sum &= 1<<bits - 1
	}
	return rt.Int(sum)
}
