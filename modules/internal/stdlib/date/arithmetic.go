package date

import (
	"math/big"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/core/clock"
	"github.com/adjutant/adjutant/modules/internal/core/numeric"
)

var symCompare, symEqual, symFloor, symTimes = rt.Intern("<=>"), rt.Intern("=="), rt.Intern("floor"), rt.Intern("*")

func orOne(args rt.Args, i int) value {
	if i < len(args) {
		return args[i]
	}
	return rt.Int(1)
}

func defineArithmetic(d rt.Definer) {
	days := func(sign int) rt.Func {
		return change(func(c *call, d date, args rt.Args) date { return d.plus(c, orOne(args, 0), sign) })
	}
	months := func(factor int) rt.Func {
		return change(func(c *call, d date, args rt.Args) date { return d.plusMonths(c, orOne(args, 0), factor) })
	}
	back := days(-1)
	d.Def("+(days)"+anyDate, days(1))
	d.Def("-(other) -> Date | Rational", func(c *call, self value, args rt.Args) value {
		if other, ok := rt.As[date](c, args[0]); ok {
			return rt.Read[date](c, self).since(c, *other)
		}
		return back(c, self, args)
	})
	d.Def("succ, next"+anyDate, days(1))
	d.Def("next_day(n = 1)"+anyDate, days(1))
	d.Def("prev_day(n = 1)"+anyDate, back)
	d.Def(">>(months)"+anyDate, months(1))
	d.Def("<<(months)"+anyDate, months(-1))
	d.Def("next_month(n = 1)"+anyDate, months(1))
	d.Def("prev_month(n = 1)"+anyDate, months(-1))
	d.Def("next_year(n = 1)"+anyDate, months(12))
	d.Def("prev_year(n = 1)"+anyDate, months(-12))
	d.Def("step(limit, by = 1, &block) -> self", func(c *call, self value, args rt.Args) value {
		return step(c, self, args[0], orOne(args, 1))
	}).Enumerates(nil).Yields("Date")
	d.Def("upto(last, &block) -> self", func(c *call, self value, args rt.Args) value {
		return step(c, self, args[0], rt.Int(1))
	}).Enumerates(nil).Yields("Date")
	d.Def("downto(last, &block) -> self", func(c *call, self value, args rt.Args) value {
		return step(c, self, args[0], rt.Int(-1))
	}).Enumerates(nil).Yields("Date")

	d.Def("<=>(other) -> Integer", func(c *call, self value, args rt.Args) value {
		d := rt.Read[date](c, self)
		if other, ok := rt.As[date](c, args[0]); ok {
			return rt.Int(d.compare(*other))
		}
		if c.IsA(args[0], rt.NumericClass) {
			return c.Send(d.astronomical(c), symCompare, args[0])
		}
		return numeric.CoerceAndCompare(c, self, symCompare, args[0])
	})
	d.Def("===(other) -> data", func(c *call, self value, args rt.Args) value {
		jd := rt.Read[date](c, self).jd
		if other, ok := rt.As[date](c, args[0]); ok {
			return rt.Bool(jd == other.jd)
		}
		if c.IsA(args[0], rt.NumericClass) {
			return c.Send(rt.Int(jd), symEqual, args[0])
		}
		return rt.Nil
	})
	d.Def("eql?(other)", func(c *call, self value, args rt.Args) value {
		other, ok := rt.As[date](c, args[0])
		return rt.Bool(ok && rt.Read[date](c, self).compare(*other) == 0)
	})
	d.Def("hash -> Integer", view(func(_ *call, d date) value {
		d = d.withOffset(0)
		return rt.Int(int64(rt.Mix(rt.Mix(1, uint64(d.jd)), uint64(d.nanos)) >> 2))
	}))

	reform := func(declaration string, start calendar) {
		d.Def(declaration+anyDate, change(func(c *call, d date, args rt.Args) date {
			d.start = start
			if len(args) > 0 {
				d.start = calendarAt(c, args, 0)
			}
			return d
		}))
	}
	reform("new_start(start = Date::ITALY)", italy)
	reform("italy", italy)
	reform("england", england)
	reform("julian", julian)
	reform("gregorian", gregorian)
}

// plus adds a number of days, to the nearest nanosecond.
func (d date) plus(c *call, days value, sign int) date {
	if c.Kind(days) == rt.KindInt {
		d.jd += sign * bounded(c, c.Int(days), maxDay)
		return d
	}
	if !c.IsA(days, rt.NumericClass) {
		c.Raise(rt.TypeError, "expected numeric")
	}
	whole, nanos := split(c, days, dayNanos)
	d.jd += sign * whole
	return d.plusNanos(sign * nanos)
}

// split gives the floor of a number, and the rest in parts of which it has unit.
func split(c *call, v value, unit int) (whole, rest int) {
	if c.Kind(v) == rt.KindInt {
		return bounded(c, c.Int(v), maxDay), 0
	}
	r := clock.Exact(c, v)
	floor, left := new(big.Int).DivMod(r.Num(), r.Denom(), new(big.Int))
	left.Mul(left, big.NewInt(int64(unit))).Add(left, new(big.Int).Rsh(r.Denom(), 1))
	return bounded(c, c.Int(c.NewInteger(floor)), maxDay), int(left.Div(left, r.Denom()).Int64())
}

func (d date) plusMonths(c *call, n value, factor int) date {
	if !c.IsA(n, rt.NumericClass) {
		c.Raise(rt.TypeError, "expected numeric")
	}
	if c.Kind(n) != rt.KindInt {
		n, factor = c.Send(c.Send(n, symTimes, rt.Int(factor)), symFloor), 1
	}
	year, month, day := d.start.civil(d.jd)
	months := year*12 + month - 1 + factor*bounded(c, c.Int(n), maxDay)
	for ; day > 0; day-- {
		if jd, ok := d.start.fromCivil(floorDiv(months, 12), floorMod(months, 12)+1, day); ok {
			d.jd = jd
			return d
		}
	}
	return invalidDate(c)
}

func step(c *call, self, limit, by value) value {
	direction, ok := c.TryCompare(by, rt.Int(0))
	if !ok {
		c.Raise(rt.ArgumentError, "%s not comparable with 0", c.Inspect(by))
	}
	for at := self; direction == 0 || c.Compare(at, limit) != direction; at = rt.Read[date](c, at).plus(c, by, 1).as(c, c.ClassOf(self)) {
		if v := c.Iterate(at); v.IsUnwinding() {
			return v
		}
	}
	return self
}
