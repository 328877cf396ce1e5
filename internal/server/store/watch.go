package store

import (
	"context"
	"sync"
	"time"
)

// pollInterval is how soon a waiter learns what another instance has done.
const pollInterval = 250 * time.Millisecond

// watchers wakes those who wait for a run, when this instance changes it.
type watchers struct {
	mu    sync.Mutex
	byRun map[string]map[chan struct{}]bool
}

func (w *watchers) watch(id string) (woken chan struct{}, stop func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byRun == nil {
		w.byRun = map[string]map[chan struct{}]bool{}
	}
	if w.byRun[id] == nil {
		w.byRun[id] = map[chan struct{}]bool{}
	}
	woken = make(chan struct{}, 1)
	w.byRun[id][woken] = true
	return woken, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if delete(w.byRun[id], woken); len(w.byRun[id]) == 0 {
			delete(w.byRun, id)
		}
	}
}

func (w *watchers) wake(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for woken := range w.byRun[id] {
		select {
		case woken <- struct{}{}:
		default:
		}
	}
}

// Await gives a run once ready says so, or as it is when patience runs out.
func (s *Store) Await(ctx context.Context, ref Ref, patience time.Duration, ready func(*Run) bool) (*Run, error) {
	woken, stop := s.watched.watch(ref.ID)
	defer stop()
	for deadline := time.Now().Add(patience); ; {
		r, err := s.Run(ctx, ref.Owner, ref.ID)
		left := time.Until(deadline)
		if err != nil || ready(r) || left <= 0 {
			return r, err
		}
		select {
		case <-woken:
		case <-time.After(min(left, pollInterval)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
