package numeric

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/stepping"
)

var symStep = rt.Intern("step")

func numericStep(c *call, self value, args arguments) value {
	s := stepping.Sequence{Begin: self, End: args.At(0), Step: args.At(1)}
	if to, given := c.Keyword("to"); given {
		s.End = to
		if len(args) > 0 {
			c.Raise(rt.ArgumentError, "to is given twice")
		}
	}
	if by, given := c.Keyword("by"); given {
		s.Step = by
		if len(args) > 1 {
			c.Raise(rt.ArgumentError, "step is given twice")
		}
	} else if len(args) > 1 && c.IsNil(s.Step) && c.HasBlock() {
		c.Raise(rt.TypeError, "step must be numeric")
	}
	if c.IsNil(s.Step) {
		s.Step = rt.Int(1)
	}
	if isZero(c, s.Step) {
		c.Raise(rt.ArgumentError, "step can't be 0")
	}
	if !c.HasBlock() {
		return stepEnumerator(c, s, args)
	}
	stepping.Descends(c, s.Step) // refuses a step that has no direction
	if v := s.Iterate(c); v.IsUnwinding() {
		return v
	}
	return self
}

func stepEnumerator(c *call, s stepping.Sequence, args arguments) value {
	keywords := c.Keywords()
	if keywords != nil {
		args = append(args[:len(args):len(args)], keywords.Value())
	}
	if c.IsA(s.Step, rt.NumericClass) && (c.IsNil(s.End) || c.IsA(s.End, rt.NumericClass)) {
		return stepping.NewArithmeticSequence(c, s.Begin, symStep, args, keywords != nil, s)
	}
	if len(args) == 2 && c.IsNil(args[1]) {
		args = args[:1]
	}
	return c.Builtins().Enumerator(c, s.Begin, symStep, args, keywords != nil, func(c *call, _ value, _ arguments) value {
		stepping.Descends(c, s.Step)
		return s.Size(c)
	})
}

func integerTimes(c *call, self value, _ arguments) value {
	return c.IterateInts(0, 1, uint(max(clampInt(c, self), 0)), self)
}

func timesSize(c *call, self value, _ arguments) value {
	if intSign(c, self) < 0 {
		return rt.Int(0)
	}
	return self
}

// defineCounting declares upto or downto, which count by step until beyond the limit.
func defineCounting(k rt.Definer, name string, step int, beyond *rt.Symbol) {
	k.Def(name+"(limit, &block)", func(c *call, self value, args arguments) value {
		limit := args[0]
		if c.Kind(self) == rt.KindInt && c.Kind(limit) == rt.KindInt {
			if v := (stepping.Sequence{Begin: self, End: limit, Step: rt.Int(step)}).Iterate(c); v.IsUnwinding() {
				return v
			}
			return self
		}
		for i := self; !c.Truthy(c.Send(i, beyond, limit)); i = intAdd(c, i, rt.Int(step)) {
			if v := c.Iterate(i); v.IsUnwinding() {
				return v
			}
		}
		return self
	}).Enumerates(func(c *call, self value, args arguments) value {
		c.Send(self, beyond, args[0]) // refuses a limit that is no number
		return stepping.Sequence{Begin: self, End: args[0], Step: rt.Int(step)}.Size(c)
	})
}
