package api

import (
	"sync"

	"golang.org/x/time/rate"

	"github.com/adjutant/adjutant/internal/server/store"
)

// A limiter refuses what there is no room for. Nothing waits in it.
type limiter struct {
	rate             float64
	ordinary, urgent chan struct{}

	mu sync.Mutex
	// callers has a few entries for each owner, so it needs no eviction.
	callers map[string]*allowance
}

type allowance struct {
	*rate.Limiter
	underWay int
}

func newLimiter(perSecond float64, most int) *limiter {
	return &limiter{rate: perSecond, ordinary: make(chan struct{}, most), urgent: make(chan struct{}, most), callers: map[string]*allowance{}}
}

// enter takes one of the instance's places.
func (l *limiter) enter(urgent bool) (leave func(), err error) {
	places := l.ordinary
	if urgent {
		places = l.urgent
	}
	select {
	case places <- struct{}{}:
		return func() { <-places }, nil
	default:
		return nil, store.Refuse(store.Overloaded, "the server has too many requests under way: try again shortly")
	}
}

// admit charges a caller, who can burst for two seconds and hold half of the places.
func (l *limiter) admit(caller string) (done func(), err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	a := l.callers[caller]
	if a == nil {
		a = &allowance{Limiter: rate.NewLimiter(rate.Limit(l.rate), max(int(2*l.rate), 1))}
		l.callers[caller] = a
	}
	if a.underWay > cap(l.ordinary)/2 || !a.Allow() {
		return nil, store.Refuse(store.Overloaded, "too many requests: make at most %g a second, and %d at once", l.rate, cap(l.ordinary)/2)
	}
	a.underWay++
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		a.underWay--
	}, nil
}
