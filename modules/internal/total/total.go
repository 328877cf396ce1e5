// Package total adds values up as Array#sum and Enumerable#sum do: exactly while
// they are Integers and Rationals, with Kahan-Babuska compensation once a Float
// joins them, and by + once anything else does.
package total

import (
	"math"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

var symPlus = rt.Intern("+")

type mode uint8

const (
	small    mode = iota // the sum is n
	exact                // the sum is value, an Integer or a Rational
	floating             // the sum is f + lost
	general              // the sum is value
)

// Sum is a running total. The zero Sum is the Integer 0.
type Sum struct {
	mode    mode
	n       int64
	f, lost float64
	value   rt.Value
}

// From starts a sum at initial.
func From(c *rt.Call, initial rt.Value) Sum {
	switch kind := c.Kind(initial); {
	case kind == rt.KindInt:
		return Sum{n: int64(c.Int(initial))}
	case kind == rt.KindFloat:
		return Sum{mode: floating, f: c.Float(initial)}
	case isExact(c, initial):
		return Sum{mode: exact, value: initial}
	}
	return Sum{mode: general, value: initial}
}

func isExact(c *rt.Call, v rt.Value) bool {
	if c.IsInteger(v) {
		return true
	}
	class := c.ClassOf(v)
	return class.IsShared() && class.Name() == "Rational"
}

// Add adds v. The caller charges the step.
func (s *Sum) Add(c *rt.Call, v rt.Value) {
	kind := c.Kind(v)
	if kind == rt.KindInt && s.addSmall(int64(c.Int(v))) {
		return
	}
	switch {
	case s.mode == general:
	case kind == rt.KindFloat:
		if s.mode != floating {
			s.f, s.mode = c.Float(s.Value()), floating
		}
		s.addFloat(c.Float(v))
		return
	case !isExact(c, v):
		s.lost = 0 // as in CRuby, the compensation is dropped here
		s.value, s.mode = s.Value(), general
	case s.mode == floating:
		s.addFloat(c.Float(v))
		return
	default:
		s.value, s.mode = s.Value(), exact
	}
	s.value = c.Send(s.value, symPlus, v)
}

// AddAll adds the elements of a, and charges the steps.
func (s *Sum) AddAll(c *rt.Call, a *rt.Array) {
	for i := 0; i < a.Len(); i++ {
		c.Step(1)
		v := a.At(i)
		if n, ok := v.PlainInt(); ok && s.addSmall(n) {
			continue
		}
		if f, ok := v.PlainFloat(); ok && s.mode == floating {
			s.addFloat(f)
		} else {
			s.Add(c, v)
		}
	}
}

// addSmall adds n if the sum is an int64 and stays one.
func (s *Sum) addSmall(n int64) bool {
	sum := s.n + n
	if s.mode != small || (sum > s.n) != (n > 0) {
		return false
	}
	s.n = sum
	return true
}

func (s *Sum) addFloat(x float64) {
	sum := s.f + x
	switch {
	case math.IsInf(s.f, 0) || math.IsInf(x, 0) || math.IsNaN(sum):
	case math.Abs(s.f) >= math.Abs(x):
		s.lost += (s.f - sum) + x
	default:
		s.lost += (x - sum) + s.f
	}
	s.f = sum
}

// Value is the sum so far.
func (s *Sum) Value() rt.Value {
	switch s.mode {
	case small:
		return rt.Int(s.n)
	case floating:
		return rt.Float(s.f + s.lost)
	}
	return s.value
}
