package bigdecimal

import (
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/bigmath"
)

// The first argument of BigDecimal.mode: the results that can be made to raise,
// or else the rounding.
const (
	trapInfinity   = 1
	trapNaN        = 2
	trapUnderflow  = 4
	trapZeroDivide = 16
	trapAll        = 255
	roundingMode   = 256
)

// settings is what BigDecimal.mode and BigDecimal.limit have set.
type settings struct {
	limit, traps int
	rounding     bigmath.Rounding // zero until it is set
}

func readSettings(c *call) settings {
	s := *rt.Read[settings](c, rt.State[settings](c))
	if s.rounding == 0 {
		s.rounding = bigmath.HalfUp
	}
	return s
}

func writeSettings(c *call) *settings { return rt.Write[settings](c, rt.State[settings](c)) }

// precisionOf is that many digits or, with none, the limit, in the current rounding.
func precisionOf(c *call, digits int) precision {
	s := readSettings(c)
	if digits == 0 {
		digits = s.limit
	}
	return precision{digits, s.rounding}
}

// roundingNames is indexed by a rounding.
var roundingNames = [...]string{"", "up", "down", "half_up", "half_down", "ceiling", "floor", "half_even"}

func defineSettings(k rt.Definer) {
	k.Const("EXCEPTION_ALL", rt.Int(trapAll))
	k.Const("EXCEPTION_NaN", rt.Int(trapNaN))
	k.Const("EXCEPTION_INFINITY", rt.Int(trapInfinity))
	k.Const("EXCEPTION_OVERFLOW", rt.Int(trapInfinity))
	k.Const("EXCEPTION_UNDERFLOW", rt.Int(trapUnderflow))
	k.Const("EXCEPTION_ZERODIVIDE", rt.Int(trapZeroDivide))
	k.Const("ROUND_MODE", rt.Int(roundingMode))
	for mode := bigmath.Up; mode <= bigmath.HalfEven; mode++ {
		k.Const("ROUND_"+strings.ToUpper(roundingNames[mode]), rt.Int(mode))
	}
	k = k.Static()
	k.Def("mode(which, setting = nil) -> Integer", setMode)
	k.Def("limit(digits = nil) -> Integer", func(c *call, _ value, args arguments) value {
		previous := readSettings(c).limit
		if !c.IsNil(args.At(0)) {
			digits := c.Int(args[0])
			if digits < 0 {
				c.Raise(rt.ArgumentError, "argument must be positive")
			}
			writeSettings(c).limit = min(digits, maxExponent)
		}
		return rt.Int(previous)
	})
	saving := func(name string, restore func(now *settings, saved settings)) {
		k.Def(name+"(&block)", func(c *call, _ value, _ arguments) value {
			saved := readSettings(c)
			defer restore(writeSettings(c), saved)
			return c.Yield(rt.Nil)
		}).Once()
	}
	saving("save_limit", func(now *settings, saved settings) { now.limit = saved.limit })
	saving("save_rounding_mode", func(now *settings, saved settings) { now.rounding = saved.rounding })
	saving("save_exception_mode", func(now *settings, saved settings) { now.traps = saved.traps })
}

func setMode(c *call, _ value, args arguments) value {
	if !c.IsInteger(args[0]) {
		c.Raise(rt.TypeError, "wrong argument type %s (expected Integer)", c.TypeName(args[0]))
	}
	which, setting := c.Int(args[0]), args.At(1)
	if which == roundingMode {
		if !c.IsNil(setting) {
			mode := roundingArgument(c, setting)
			writeSettings(c).rounding = mode
		}
		return rt.Int(readSettings(c).rounding)
	}
	if which&trapAll == 0 {
		c.Raise(rt.TypeError, "first argument for BigDecimal.mode invalid")
	}
	which &= trapInfinity | trapNaN | trapUnderflow | trapZeroDivide
	switch c.Kind(setting) {
	case rt.KindNil:
	case rt.KindTrue:
		writeSettings(c).traps |= which
	case rt.KindFalse:
		writeSettings(c).traps &^= which
	default:
		c.Raise(rt.ArgumentError, "second argument must be true or false")
	}
	return rt.Int(readSettings(c).traps)
}

// roundingArgument reads a ROUND_ constant, a symbol, or a hash with half:.
func roundingArgument(c *call, v value) bigmath.Rounding {
	var name string
	switch c.Kind(v) {
	case rt.KindHash:
		if v, _ = c.Hash(v).Get(c, rt.Intern("half").Value()); c.IsNil(v) {
			return readSettings(c).rounding
		}
		name = "half_" + strings.ToLower(c.ToS(v).Text())
	case rt.KindSymbol:
		name = c.Symbol(v).String()
	default:
		if n := c.Int(v); n > 0 && n < len(roundingNames) {
			return bigmath.Rounding(n)
		}
	}
	switch name {
	case "truncate":
		return bigmath.Down
	case "default":
		return bigmath.HalfUp
	case "banker":
		return bigmath.HalfEven
	case "ceil":
		return bigmath.Ceiling
	}
	for mode := bigmath.Up; mode <= bigmath.HalfEven; mode++ {
		if roundingNames[mode] == name {
			return mode
		}
	}
	c.Raise(rt.ArgumentError, "invalid rounding mode (%s)", c.ToS(v).Text())
	return 0
}
