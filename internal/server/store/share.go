package store

import (
	"context"
	"sync"
	"time"
)

// shares limit how many transactions each owner has under way, so that an owner who
// is busy, or whose rows are locked, leaves connections for the others.
type shares struct {
	most    int
	mu      sync.Mutex
	byOwner map[string]*share
}

type share struct {
	places chan struct{}
	// users counts those who hold a place or wait for one.
	users int
}

// take waits for one of an owner's places. It fails with [ErrBusy] at the deadline.
func (s *shares) take(ctx context.Context, owner string, deadline time.Time) (release func(), err error) {
	own := s.join(owner)
	late := time.NewTimer(time.Until(deadline))
	defer late.Stop()
	select {
	case own.places <- struct{}{}:
		return func() {
			<-own.places
			s.leave(owner, own)
		}, nil
	case <-late.C:
	case <-ctx.Done():
	}
	s.leave(owner, own)
	return nil, ErrBusy
}

func (s *shares) join(owner string) *share {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byOwner == nil {
		s.byOwner = map[string]*share{}
	}
	if s.byOwner[owner] == nil {
		s.byOwner[owner] = &share{places: make(chan struct{}, s.most)}
	}
	s.byOwner[owner].users++
	return s.byOwner[owner]
}

func (s *shares) leave(owner string, own *share) {
	s.mu.Lock()
	defer s.mu.Unlock()
	own.users--
	if own.users == 0 {
		delete(s.byOwner, owner)
	}
}
