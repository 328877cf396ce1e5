package store

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// fastPoll is how soon a waiter learns what another instance has done, if the database sends no notifications.
	fastPoll = 100 * time.Millisecond
	// slowPoll only makes up for a notification that is lost.
	slowPoll = 2 * time.Second
)

// watchers wakes those who wait for a run to change.
type watchers struct {
	// announce, if it is set, tells the other instances of a change.
	announce func(run string)
	// notified says that their announcements are arriving, and news has a signal after each.
	notified atomic.Bool
	news     chan struct{}

	mu    sync.Mutex
	byRun map[string]map[*watcher]bool
}

type watcher struct {
	ready func(*Run) bool
	// found takes the first change made here that is ready. A change made elsewhere signals stale.
	found chan *Run
	stale chan struct{}
}

// signal leaves a signal in a channel with room for one.
func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (w *watchers) watch(id string, ready func(*Run) bool) (one *watcher, stop func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byRun == nil {
		w.byRun = map[string]map[*watcher]bool{}
	}
	if w.byRun[id] == nil {
		w.byRun[id] = map[*watcher]bool{}
	}
	one = &watcher{ready, make(chan *Run, 1), make(chan struct{}, 1)}
	w.byRun[id][one] = true
	return one, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.byRun[id], one)
		if len(w.byRun[id]) == 0 {
			delete(w.byRun, id)
		}
	}
}

func (w *watchers) changedHere(r *Run) {
	if w.announce != nil {
		w.announce(r.ID)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for one := range w.byRun[r.ID] {
		if len(one.found) == 0 && one.ready(r) {
			one.found <- new(*r)
		}
	}
}

func (w *watchers) changedElsewhere(runs []string) {
	signal(w.news)
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, id := range runs {
		for one := range w.byRun[id] {
			signal(one.stale)
		}
	}
}

// AwaitNews returns when another instance may have changed a run, or ctx ends. It serves one caller at a time.
func (s *Store) AwaitNews(ctx context.Context) {
	rest := fastPoll
	if s.watched.notified.Load() {
		rest = slowPoll
	}
	select {
	case <-s.watched.news:
	case <-time.After(rest):
	case <-ctx.Done():
	}
}

// Notified reports whether the database tells this instance of the others' changes. If not, it polls.
func (s *Store) Notified() bool { return s.watched.notified.Load() }

// Await returns a run once ready says so, or as it is when patience runs out.
func (s *Store) Await(ctx context.Context, ref Ref, patience time.Duration, ready func(*Run) bool) (*Run, error) {
	w, stop := s.watched.watch(ref.ID, ready)
	defer stop()
	for deadline := time.Now().Add(patience); ; {
		r, err := s.Run(ctx, ref.Owner, ref.ID)
		left := time.Until(deadline)
		if err != nil || ready(r) || left <= 0 {
			return r, err
		}
		rest := 2 * fastPoll
		if s.Notified() || r.Cleanup == Pending && r.Private.Instance == s.Instance { // the worker's instance has the last word
			rest = slowPoll
		}
		select {
		case r := <-w.found:
			return r, nil
		case <-w.stale:
		case <-time.After(min(left, rest)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
