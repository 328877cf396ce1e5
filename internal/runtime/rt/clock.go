package rt

import (
	"context"
	"sync"
	"time"
)

// A clock measures an evaluation's time, less what it spends waiting for a person.
// It is safe for concurrent use, since a tool may ask from its own goroutine.
type clock struct {
	mu    sync.Mutex
	timer *time.Timer
	limit time.Duration
	// spent is the time charged before since. The clock runs while waits is zero.
	spent time.Duration
	since time.Time
	waits int
}

type clockKey struct{}

// start calls expire when limit has been charged, and returns a context for [WaitForPerson].
func (c *clock) start(ctx context.Context, limit time.Duration, expire func()) context.Context {
	c.limit, c.since, c.timer = limit, time.Now(), time.AfterFunc(limit, expire)
	return context.WithValue(ctx, clockKey{}, c)
}

// hold stops the clock until a matching release, and returns the time charged so far.
func (c *clock) hold() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.waits == 0 {
		c.timer.Stop()
		c.spent += time.Since(c.since)
	}
	c.waits++
	return c.spent
}

func (c *clock) release() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.waits--
	if c.waits == 0 {
		c.since = time.Now()
		c.timer.Reset(c.limit - c.spent)
	}
}

// Waiting stops the clock while a person is asked, and starts it again.
func (in *Interp) Waiting(waiting bool) {
	in.noteUnderWay(waiting)
	if waiting {
		in.run.clock.hold()
	} else {
		in.run.clock.release()
	}
}

// WaitForPerson stops the clock of the evaluation that made ctx, if one did, until done is called.
func WaitForPerson(ctx context.Context) (done func()) {
	c, ok := ctx.Value(clockKey{}).(*clock)
	if !ok {
		return func() {}
	}
	c.hold()
	return c.release
}
