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

// Sleep waits for d, unless the run ends or an alarm rings first. It returns how long it
// slept, which is less if another thread woke it.
func (c *Call) Sleep(d time.Duration) time.Duration {
	if c.HasThreads() {
		start := c.in.Effects.Now()
		if c.WaitUntil(nil, d, nil) {
			return c.in.Effects.Now().Sub(start)
		}
		return d
	}
	r, start, left := c.in.run, time.Now(), d
	if len(r.alarms) > 0 {
		left = max(min(d, r.alarms[0].due.Sub(start)), 0)
	}
	if err := c.in.Effects.Sleep(r.ctx, left); err != nil {
		c.CheckLive()
		c.Raise(IOError, "%s", err)
	}
	if len(r.alarms) > 0 {
		c.in.skipAlarms(left - time.Since(start))
		c.in.ringIfDue()
	}
	return d
}

// skipAlarms brings the alarms forward. A handler with a clock of its own returns early
// from a sleep, and alarms follow that clock.
func (in *Interp) skipAlarms(skipped time.Duration) {
	for _, a := range in.run.alarms {
		a.due = a.due.Add(-max(skipped, 0))
	}
}
