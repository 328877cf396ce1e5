package numeric

import (
	"cmp"
	"math"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// onInt is the quick form of a method without arguments, for a small integer.
// The least one is left out, because it cannot be negated.
func onInt(answer func(n int64) value) rt.QuickFunc {
	return func(_ *rt.Interp, self value, args arguments) value {
		if n, ok := self.PlainInt(); ok && len(args) == 0 && n != math.MinInt64 {
			return answer(n)
		}
		return rt.Missing
	}
}

// onFloat is the quick form of a method without arguments, for a float.
func onFloat(answer func(f float64) value) rt.QuickFunc {
	return func(_ *rt.Interp, self value, args arguments) value {
		if f, ok := self.PlainFloat(); ok && len(args) == 0 {
			return answer(f)
		}
		return rt.Missing
	}
}

// quickRounding is the quick form of a method that makes a whole number.
func quickRounding(round func(float64) float64) rt.QuickFunc {
	return func(_ *rt.Interp, self value, args arguments) value {
		if f, ok := self.PlainFloat(); ok && len(args) == 0 && math.Abs(f) < 1<<62 {
			return rt.Int(int64(round(f)))
		}
		return rt.Missing
	}
}

func quickCompare(_ *rt.Interp, self value, args arguments) value {
	if x, ok := self.PlainInt(); ok {
		if y, ok := args[0].PlainInt(); ok {
			return rt.Int(cmp.Compare(x, y))
		}
	} else if x, ok := self.PlainFloat(); ok {
		if y, ok := args[0].PlainFloat(); ok && (x < y || x >= y) {
			return rt.Int(cmp.Compare(x, y))
		}
	}
	return rt.Missing
}

func quickSquare(_ *rt.Interp, self value, args arguments) value {
	if args[0] != rt.Int(2) {
		return rt.Missing
	}
	if f, ok := self.PlainFloat(); ok {
		return rt.Float(f * f)
	}
	if n, ok := self.PlainInt(); ok && n == int64(int32(n)) {
		return rt.Int(n * n)
	}
	return rt.Missing
}

func quickSqrt(_ *rt.Interp, _ value, args arguments) value {
	if f, ok := args[0].PlainFloat(); ok && f > 0 {
		return rt.Float(math.Sqrt(f))
	}
	return rt.Missing
}

// quickSign is the quick form of a method that compares an integer with zero by its operators.
func quickSign(holds func(n int64) bool) rt.QuickFunc {
	return func(in *rt.Interp, self value, _ arguments) value {
		if n, ok := self.PlainInt(); ok && in.Fast.Numbers() {
			return rt.Bool(holds(n))
		}
		return rt.Missing
	}
}
