package api

import (
	"context"
	"crypto/subtle"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/adjutant/adjutant/internal/server/store"
)

const cookieName = "adjutant_session"

func (s *server) authenticate(needed access, r *request) (err error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	token = strings.TrimSpace(token)
	if !strings.EqualFold(scheme, "Bearer") {
		token = ""
	}
	if needed == runs {
		r.run, err = s.store.RunOfToken(r.ctx, token)
		return err
	}
	kind := store.OwnerToken
	if cookie, err := r.Cookie(cookieName); err == nil && scheme == "" {
		kind, token, r.session = store.SessionToken, cookie.Value, cookie.Value
	}
	if token == "" {
		return store.ErrUnauthenticated
	}
	if r.owner, err = s.ownerOf(r.ctx, token, kind, needed == revokers); err != nil {
		return err
	}
	if kind == store.SessionToken {
		if err := s.checkPage(r); err != nil {
			return err
		}
	}
	if needed == operators && !r.owner.Operator {
		return store.Refuse(store.Forbidden, "this route is for an operator")
	}
	return nil
}

// checkPage checks that a request with the cookie comes from a page of that same session. The
// browser's tabs share the cookie, so it may have been replaced since the page signed in.
func (s *server) checkPage(r *request) error {
	proof := r.Header.Get("X-CSRF-Token")
	proven := subtle.ConstantTimeCompare([]byte(proof), []byte(csrfOf(r.session))) == 1
	switch safe := r.Method == http.MethodGet || r.Method == http.MethodHead; {
	case safe && proof != "" && !proven:
		return store.Refuse(store.Unauthenticated, "another sign-in has replaced this page's session")
	case !safe && (!proven || s.origins.Check(r.Request) != nil):
		return store.Refuse(store.Forbidden, "a change made with the console's cookie must come from the console: reload it")
	}
	return nil
}

func (s *server) ownerOf(ctx context.Context, token string, kind store.TokenKind, orFromMemory bool) (store.Owner, error) {
	key := string(kind) + store.Hash(token)
	remembered, known := s.known.get(key)
	orFromMemory = orFromMemory && known
	if orFromMemory {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, time.Second)
		defer cancel()
	}
	owner, err := s.store.Authenticate(ctx, token, kind)
	switch {
	case err == nil && !known:
		s.known.set(key, &owner)
	case store.CodeOf(err) != "" && known:
		s.known.set(key, nil)
	case err != nil && orFromMemory:
		return remembered, nil
	}
	return owner, err
}

// knownOwners remembers, by their hashes, the tokens that were good when last used here.
type knownOwners struct {
	mu     sync.Mutex
	owners map[string]store.Owner
}

func (k *knownOwners) get(key string) (store.Owner, bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	owner, ok := k.owners[key]
	return owner, ok
}

func (k *knownOwners) set(key string, owner *store.Owner) {
	const most = 100_000
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.owners == nil || len(k.owners) >= most {
		k.owners = map[string]store.Owner{}
	}
	delete(k.owners, key)
	if owner != nil {
		k.owners[key] = *owner
	}
}

// csrfOf is a value that only a page which can read the session's answers knows.
func csrfOf(session string) string { return store.Hash("csrf " + session) }

func (r *request) setCookie(value string, life int) {
	http.SetCookie(r.w, &http.Cookie{
		Name: cookieName, Value: value, Path: "/", MaxAge: life, HttpOnly: true, SameSite: http.SameSiteStrictMode,
		Secure: r.Header.Get("X-Forwarded-Proto") == "https" || strings.HasPrefix(r.Header.Get("Origin"), "https:"),
	})
}

func (s *server) signIn(r *request) (_ any, err error) {
	if r.session != "" { // or a session could renew itself for ever
		return nil, store.ErrUnauthenticated
	}
	if r.session, err = s.store.StartSession(r.ctx, r.owner.ID); err != nil {
		return nil, err
	}
	r.status = http.StatusCreated
	r.setCookie(r.session, int(store.SessionLife/time.Second))
	return s.session(r)
}

func (*server) session(r *request) (any, error) {
	answer := map[string]any{"owner": r.owner}
	if r.session != "" {
		answer["csrf"] = csrfOf(r.session)
	}
	return answer, nil
}

func (s *server) signOut(r *request) (any, error) {
	r.setCookie("", -1)
	s.known.set(string(store.SessionToken)+store.Hash(r.session), nil)
	return nil, s.store.EndSession(r.ctx, r.session)
}
