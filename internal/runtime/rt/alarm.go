package rt

import (
	"context"
	"slices"
	"time"
)

// alarm is a Timeout.timeout in progress that has not rung yet.
type alarm struct {
	due       time.Time
	ctx       context.Context // ends when it is due
	exception Value
}

// alarmSize covers an alarm's context and timer.
const alarmSize = 400

// WithAlarm runs body, and raises exception wherever that has got to once d has
// passed: at its next step, or in the sleep or request that it is waiting for.
// The caller keeps exception alive.
func (c *Call) WithAlarm(d time.Duration, exception Value, body func() Value) Value {
	r := c.in.run
	c.Charge(alarmSize)
	a := &alarm{due: time.Now().Add(d), exception: exception}
	ctx, cancel := context.WithDeadline(r.ctx, a.due)
	a.ctx = ctx
	at := slices.IndexFunc(r.alarms, func(other *alarm) bool { return other.due.After(a.due) })
	if at < 0 {
		at = len(r.alarms)
	}
	r.alarms = slices.Insert(r.alarms, at, a)
	defer func() {
		cancel()
		r.alarms = slices.DeleteFunc(r.alarms, func(other *alarm) bool { return other == a })
	}()
	return body()
}

// ringIfDue raises the first alarm's exception, once, if its time has come.
func (in *Interp) ringIfDue() {
	r := in.run
	if a := r.alarms[0]; !time.Now().Before(a.due) {
		r.alarms = slices.Delete(r.alarms, 0, 1)
		in.Call.RaiseValue(a.exception)
	}
}

// Sleep waits, unless the run ends or an alarm rings first.
func (c *Call) Sleep(d time.Duration) {
	r, start := c.in.run, time.Now()
	if len(r.alarms) > 0 {
		d = max(min(d, r.alarms[0].due.Sub(start)), 0)
	}
	if err := c.in.Effects.Sleep(r.ctx, d); err != nil {
		c.CheckLive()
		c.Raise(IOError, "%s", err)
	}
	if len(r.alarms) > 0 {
		// A handler with a clock of its own returns early, and alarms follow it.
		skipped := max(d-time.Since(start), 0)
		for _, a := range r.alarms {
			a.due = a.due.Add(-skipped)
		}
		c.in.ringIfDue()
	}
}
