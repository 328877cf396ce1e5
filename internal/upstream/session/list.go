package session

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// maxItems and maxPages end a list that never would.
const (
	maxItems = 10_000
	maxPages = 10_000
)

// A Listing is every page of a list.
type Listing struct {
	Items []json.RawMessage
	// expires is when the server said that the list goes stale, or zero if it did not.
	expires time.Time
}

// List reads every page of a method's list, whose items are under key.
func (s *Session) List(ctx context.Context, method, key string) (Listing, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, max(s.options.Patience, s.options.StartTimeout), errors.New("its list took too long"))
	defer cancel()
	var all Listing
	params, size, seen := map[string]any{}, 0, map[string]bool{}
	for range maxPages {
		raw, err := s.roundTrip(ctx, Request{Method: method, Params: params}, nil)
		if _, refused := errors.AsType[*Refusal](err); refused && params["cursor"] == "" {
			return all, nil // the server did mean the end by an empty cursor
		}
		if err != nil {
			return all, err
		}
		var members map[string]json.RawMessage
		var items []json.RawMessage
		if json.Unmarshal(raw, &members) != nil || members[key] != nil && json.Unmarshal(members[key], &items) != nil {
			return all, fmt.Errorf("its answer to %s is not a list", method)
		}
		var page struct {
			NextCursor *string
			TTLMs      float64
		}
		_ = json.Unmarshal(raw, &page) // what does not fit is absent
		for _, item := range items {
			if !seen[string(item)] {
				seen[string(item)], all.Items = true, append(all.Items, item)
			}
		}
		const longest = float64(24 * time.Hour / time.Millisecond)
		expires := time.Now().Add(time.Duration(min(page.TTLMs, longest)) * time.Millisecond)
		if page.TTLMs > 0 && (all.expires.IsZero() || expires.Before(all.expires)) {
			all.expires = expires
		}
		size += len(raw)
		if size > MaxMessageBytes || len(all.Items) > maxItems {
			break
		}
		// An empty cursor is a cursor, but many servers write one for the end, and
		// then start again when they are sent it.
		if page.NextCursor == nil || seen["cursor "+*page.NextCursor] {
			return all, nil
		}
		seen["cursor "+*page.NextCursor] = true
		params = map[string]any{"cursor": *page.NextCursor}
	}
	return all, fmt.Errorf("its list goes past %d items, %d pages or %d MiB", maxItems, maxPages, MaxMessageBytes>>20)
}

// Tools lists the server's tools.
func (s *Session) Tools(ctx context.Context) (Listing, error) {
	s.changed.Store(false)
	if s.Capabilities.Tools != nil {
		return s.List(ctx, "tools/list", "tools")
	}
	// Some servers that have tools forget to say so.
	ctx, cancel := context.WithTimeout(ctx, discoverPatience)
	defer cancel()
	listing, _ := s.List(ctx, "tools/list", "tools")
	return listing, s.Err()
}

// Changed reports whether the server has said that its tools changed since [Session.Tools].
func (s *Session) Changed() bool { return s.changed.Load() }

// Expired reports whether a listing of the tools may be out of date although the
// server has not said so.
func (s *Session) Expired(l Listing) bool {
	if l.expires.IsZero() {
		return !s.notified.Load()
	}
	return time.Now().After(l.expires)
}
