package text

import (
	"cmp"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var (
	symEqual   = rt.Intern("==")
	symCompare = rt.Intern("<=>")
)

func defineCompare(d rt.Definer) {
	d.Def("==, ===(other)", stringEqual)
	d.Def("eql?(other)", func(c *call, self value, args arguments) value {
		return rt.Bool(c.Kind(args[0]) == rt.KindString && equal(c.String(self), c.String(args[0])))
	})
	d.Def("hash() -> Integer", func(c *call, self value, _ arguments) value { return rt.Int(int64(c.HashOf(self))) })
	d.Def("<=>(other) -> Integer", stringCompare)
	d.Def("casecmp(other) -> Integer", comparing(compareASCIIFolded))
	d.Def("casecmp?(other)", comparing(equalFolded))
}

func equal(s, t *rt.String) bool {
	return s.Peek() == t.Peek() && (s.Encoding() == t.Encoding() || s.Len() == 0 || asciiOnly(s) && asciiOnly(t))
}

func stringEqual(c *call, self value, args arguments) value {
	if c.Kind(args[0]) == rt.KindString {
		return rt.Bool(equal(c.String(self), c.String(args[0])))
	}
	return rt.Bool(c.RespondTo(args[0], symToStr, false) && c.Truthy(c.Send(args[0], symEqual, self)))
}

func compare(s, t *rt.String) int {
	order := strings.Compare(s.Peek(), t.Peek())
	if order != 0 || equal(s, t) {
		return order
	}
	if s.Encoding() == rt.Binary || t.Encoding() != rt.Binary && s.Encoding() < t.Encoding() {
		return -1
	}
	return 1
}

func stringCompare(c *call, self value, args arguments) value {
	other := args[0]
	if t, ok := c.AsString(other); ok {
		return rt.Int(compare(c.String(self), t))
	}
	return compareReversed(c, self, other)
}

// compareReversed asks other for the order, unless it asks back.
func compareReversed(c *call, self, other value) (result value) {
	c.Guard(symCompare, self, rt.Nil, func() {
		if order, ok := c.TrySend(other, symCompare, self); ok && !c.IsNil(order) {
			result = rt.Int(-c.Sign(order, self, other))
		}
	})
	return result
}

// comparing makes a method that answers nil for what cannot be compared with a string.
func comparing(fn func(c *call, s, t *rt.String) value) rt.Func {
	return func(c *call, self value, args arguments) value {
		s := c.String(self)
		t, ok := c.AsString(args[0])
		if ok {
			_, ok = commonEncoding(s, t)
		}
		if !ok {
			return rt.Nil
		}
		return fn(c, s, t)
	}
}

func compareASCIIFolded(_ *call, s, t *rt.String) value {
	a, b := s.Peek(), t.Peek()
	for i := range min(len(a), len(b)) {
		if x, y := lowerASCII(a[i]), lowerASCII(b[i]); x != y {
			return rt.Int(cmp.Compare(x, y))
		}
	}
	return rt.Int(cmp.Compare(len(a), len(b)))
}

func equalFolded(c *call, s, t *rt.String) value {
	if s.IsASCII() && t.IsASCII() {
		return rt.Bool(strings.EqualFold(s.Peek(), t.Peek()))
	}
	fold := casing{first: toLower, rest: toLower, fold: true}
	return rt.Bool(equal(fold.apply(c, s), fold.apply(c, t)))
}
