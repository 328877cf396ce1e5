// Package traffic bounds how many calls are under way, in all and to each server.
package traffic

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// MaxHold bounds how long one reply can hold back a server's calls. A server may ask
// for an hour, and a script has a minute.
const MaxHold = 10 * time.Second

// Control admits the calls of one evaluation. Join is for one goroutine at a time.
type Control struct {
	slots     chan struct{}
	perServer int
	lanes     map[string]*lane
}

// A lane is the calls to one server. They start in the order in which they joined.
type lane struct {
	slots chan struct{}
	last  chan struct{} // closed once the latest call has started or given up
	held  atomic.Pointer[time.Time]
}

// New returns a control that admits total calls at once, and perServer to each server.
func New(total, perServer int) *Control {
	return &Control{slots: make(chan struct{}, max(total, 1)), perServer: max(perServer, 1), lanes: map[string]*lane{}}
}

// Ticket is one call's place in line.
type Ticket struct {
	control       *Control
	lane          *lane
	ahead, passed chan struct{}
}

// Join puts a call in line for a server.
func (c *Control) Join(server string) *Ticket {
	l := c.lanes[server]
	if l == nil {
		l = &lane{slots: make(chan struct{}, c.perServer), last: make(chan struct{})}
		close(l.last)
		c.lanes[server] = l
	}
	t := &Ticket{c, l, l.last, make(chan struct{})}
	l.last = t.passed
	return t
}

// Enter waits until the call may start, or ctx ends. Unless it fails, Leave must follow.
func (t *Ticket) Enter(ctx context.Context) error {
	defer close(t.passed)
	select {
	case <-t.ahead:
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case t.lane.slots <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	for until := t.lane.held.Load(); until != nil && time.Now().Before(*until) && ctx.Err() == nil; until = t.lane.held.Load() {
		select {
		case <-time.After(time.Until(*until)):
		case <-ctx.Done():
		}
	}
	select {
	case t.control.slots <- struct{}{}:
		if ctx.Err() == nil {
			return nil
		}
		<-t.control.slots
	case <-ctx.Done():
	}
	<-t.lane.slots
	return ctx.Err()
}

// Leave ends the call. The server's later calls start no sooner than hold from now.
func (t *Ticket) Leave(hold time.Duration) {
	if until, held := time.Now().Add(hold), t.lane.held.Load(); hold > 0 && (held == nil || until.After(*held)) {
		t.lane.held.Store(&until)
	}
	<-t.control.slots
	<-t.lane.slots
}

// Hold returns how long a reply with this status and Retry-After header asks its client to wait.
func Hold(status int, retryAfter string) time.Duration {
	if status != http.StatusTooManyRequests {
		return 0
	}
	if seconds, err := strconv.ParseFloat(strings.TrimSpace(retryAfter), 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, MaxHold.Seconds()) * float64(time.Second))
	}
	if at, err := http.ParseTime(retryAfter); err == nil {
		return min(max(time.Until(at), 0), MaxHold)
	}
	return 0
}
