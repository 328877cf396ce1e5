// Package timeout is Ruby's timeout library, on the runtime's alarms.
package timeout

import (
	_ "embed"
	"time"

	"github.com/adjutant/adjutant/internal/runtime/rt"
)

//go:embed timeout.rb
var source string

var (
	// Library is timeout.
	Library = &rt.Library{Names: []string{"timeout"}, Define: define, Source: source}

	module = rt.NewModule(rt.ObjectClass, "Timeout")
)

// longest is beyond any run's own limit, and still fits a Duration.
const longest = 1e9 // seconds

func define(b *rt.Builder) {
	b.Class(module).Static().Def("__alarm__(seconds, exception, &block) -> block", alarm).Once()
}

func alarm(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	seconds := c.Float(args[0])
	if !(seconds >= 0) {
		c.Raise(rt.ArgumentError, "Timeout sec must be a non-negative number")
	}
	if !c.IsA(args[1], rt.ExceptionClass) {
		c.Raise(rt.TypeError, "exception class/object expected")
	}
	return c.WithAlarm(time.Duration(min(seconds, longest)*float64(time.Second)), args[1], func() rt.Value { return c.YieldAll() })
}
