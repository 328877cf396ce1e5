package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/server/store"
)

const (
	maxBody = 1 << 20
	maxWait = 60 * time.Second
	// requestPatience bounds a request, its wait included.
	requestPatience = maxWait + time.Minute
)

// A request is one that has been authenticated.
type request struct {
	*http.Request
	w   http.ResponseWriter
	ctx context.Context
	// owner is set for an owner's token or cookie, session for a cookie, and run for a run's token.
	owner   store.Owner
	session string
	run     *store.Run
	// id is the path's id or name.
	id string
	// status is that of a successful answer. 0 says that the handler has written it.
	status int
	// parameters are the names that have been read from query, and fault refuses a bad one.
	query      url.Values
	parameters []string
	fault      error
}

var statuses = map[store.Code]int{
	store.Invalid: 400, store.Unauthenticated: 401, store.Forbidden: 403, store.GrantDenied: 403, store.GrantEnded: 403, store.Rejected: 403,
	store.NotFound: 404, store.Conflict: 409, store.VersionConflict: 409, store.TooLarge: 413, store.Overloaded: 429, store.Unavailable: 503,
}

func (s *server) serve(route route) http.HandlerFunc {
	return func(w http.ResponseWriter, raw *http.Request) {
		for name, value := range map[string]string{
			"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
		} {
			w.Header().Set(name, value)
		}
		ctx, cancel := context.WithTimeout(raw.Context(), requestPatience)
		defer cancel()
		r := &request{Request: raw, w: w, ctx: ctx, id: raw.PathValue("id") + raw.PathValue("name"), status: http.StatusOK}
		var err error
		if r.query, err = url.ParseQuery(raw.URL.RawQuery); err != nil {
			r.fault = store.Refuse(store.Invalid, "the query is not well formed: %.200v", err)
		}
		result, err := s.handle(route, r)
		if err != nil {
			result = s.refuse(route, r, err)
		}
		if r.status == 0 {
			return
		} else if result == nil {
			w.WriteHeader(http.StatusNoContent)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(r.status)
		_ = json.NewEncoder(w).Encode(result) // only the caller's going away can fail it
	}
}

func (s *server) handle(route route, r *request) (any, error) {
	// A revocation is how an overload is ended, so it has places of its own.
	leave, err := s.limiter.enter(route.access == revokers)
	if err != nil {
		return nil, err
	}
	defer leave()
	if route.access != anyone {
		if err := s.authenticate(route.access, r); err != nil {
			return nil, err
		}
		done, err := s.limiter.admit(r.caller(route.access))
		if err != nil {
			return nil, err
		}
		defer done()
	}
	if r.id != "" && !store.IsName(r.id) && r.Method != http.MethodPut {
		return nil, store.ErrNotFound
	}
	return route.handle(r)
}

// caller names the allowance that a request draws on. A run cannot use up its owner's.
func (r *request) caller(a access) string {
	switch a {
	case runs:
		return "runs of " + r.run.Owner
	case revokers:
		return "revocations of " + r.owner.ID
	}
	return r.owner.ID
}

func (s *server) refuse(route route, r *request, err error) any {
	if r.status == 0 {
		panic(http.ErrAbortHandler) // part of the answer has gone, and must not look whole
	}
	refusal, ok := errors.AsType[*store.Refusal](err)
	if errors.Is(err, store.ErrBusy) {
		refusal = store.Refuse(store.Unavailable, "nothing was changed, because the data is locked by another transaction: try again")
	} else if !ok {
		if r.Context().Err() == nil {
			s.Log.Error("a request failed", "route", route.pattern, "error", err)
		}
		refusal = store.Refuse(store.Unavailable, "the store is failing or the server is stopping: try again")
	}
	r.status = statuses[refusal.Code]
	switch refusal.Code {
	case store.Overloaded, store.Unavailable:
		r.w.Header().Set("Retry-After", "1")
	case store.Unauthenticated:
		r.w.Header().Set("WWW-Authenticate", "Bearer")
	}
	return map[string]any{"error": refusal}
}

func (r *request) body(limit int64) ([]byte, error) {
	tooLarge := store.Refuse(store.TooLarge, "the request's body can be at most %d MiB", limit>>20)
	if r.ContentLength > limit {
		return nil, tooLarge
	}
	data, err := io.ReadAll(http.MaxBytesReader(r.w, r.Body, limit))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, tooLarge
	} else if err != nil {
		return nil, store.Refuse(store.Invalid, "the request's body could not be read")
	}
	return data, nil
}

// decode reads the body as one JSON object with no unknown key.
func (r *request) decode(into any) error {
	data, err := r.body(maxBody)
	if err != nil {
		return err
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if !utf8.Valid(data) {
		return store.Refuse(store.Invalid, "the body is not UTF-8: save it as that")
	}
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	d.DisallowUnknownFields()
	err = d.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return store.Refuse(store.Invalid, "%q cannot be this %.40s: /openapi.json has the shapes", wrong.Field, wrong.Value)
	} else if errors.Is(err, io.EOF) {
		return store.Refuse(store.Invalid, "the body is empty, and must be a JSON object")
	} else if err != nil {
		return store.Refuse(store.Invalid, "the body is not the JSON that this route takes: %.200s", strings.TrimPrefix(err.Error(), "json: "))
	}
	if _, err := d.Token(); !errors.Is(err, io.EOF) {
		return store.Refuse(store.Invalid, "the body goes on after its JSON object")
	}
	return r.fault
}

// once reads the header that makes a start safe to repeat. The body is the one that has been decoded.
func (r *request) once(body any) (store.Once, error) {
	const maxKey = 255
	key := r.Header.Get("Idempotency-Key")
	if key == "" {
		return store.Once{}, nil
	} else if len(key) > maxKey {
		return store.Once{}, store.Refuse(store.Invalid, "an Idempotency-Key can be at most %d bytes", maxKey)
	}
	asked, err := json.Marshal([]any{r.URL.Path, body})
	return store.Once{Key: key, Request: store.Hash(string(asked))}, err
}

func (r *request) ref() store.Ref { return store.Ref{Owner: r.owner.ID, ID: r.id} }

// write answers with something other than JSON.
func (r *request) write(contentType string, data []byte) (any, error) {
	r.status = 0
	r.w.Header().Set("Content-Type", contentType)
	_, err := r.w.Write(data)
	return nil, err
}
