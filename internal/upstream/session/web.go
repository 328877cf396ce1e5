package session

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	// maxRedirects is enough for a server that adds a final slash.
	maxRedirects = 3
	// firstBackoff starts the pauses after a 429 that does not say how long to wait,
	// and maxBlindRetries ends them.
	firstBackoff    = 250 * time.Millisecond
	maxBlindRetries = 3
	// maxComplaintBytes is how much of an error's body is read.
	maxComplaintBytes = 16 << 10
)

// Tokens are the OAuth tokens for one server.
type Tokens interface {
	// Token returns the access token, or "" if nobody has signed in. Rejected is the
	// last one, if the server has just turned it down.
	Token(ctx context.Context, rejected string) (string, error)
}

// A StatusError is an HTTP status that refused one request.
type StatusError struct {
	Code int
	// Challenge is the WWW-Authenticate header.
	Challenge string
	// refusal is the JSON-RPC error in the body, if there is one.
	refusal *Refusal
}

func (e *StatusError) Error() string {
	text := fmt.Sprintf("it answered %d %s", e.Code, http.StatusText(e.Code))
	if e.refusal != nil {
		text += ": " + e.refusal.Message
	}
	if e.Code >= http.StatusInternalServerError {
		text += ", and may or may not have acted"
	}
	return text
}

// NeedsSignIn reports whether signing in, or doing so again, could cure the error.
func (e *StatusError) NeedsSignIn() bool {
	return e.Code == http.StatusUnauthorized || e.Code == http.StatusForbidden && strings.Contains(e.Challenge, "insufficient_scope")
}

// Unwrap returns the server's own refusal of a request that was wrong in itself.
func (e *StatusError) Unwrap() error {
	if e.refusal == nil || e.Code != http.StatusBadRequest && e.Code != http.StatusNotFound {
		return nil
	}
	return e.refusal
}

func statusError(response *http.Response) *StatusError {
	defer response.Body.Close()
	e := &StatusError{Code: response.StatusCode, Challenge: strings.Join(response.Header.Values("WWW-Authenticate"), ", ")}
	var m incoming
	if json.NewDecoder(io.LimitReader(response.Body, maxComplaintBytes)).Decode(&m) == nil && m.Error != nil {
		e.refusal = refusal(m.Error)
	}
	return e
}

// A pace holds back all requests to a server that has asked for a pause.
type pace struct {
	mu        sync.Mutex
	notBefore time.Time
}

func (p *pace) hold(d time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if until := time.Now().Add(d); until.After(p.notBefore) {
		p.notBefore = until
	}
}

// wait returns once a request may be sent. It fails at once if that is after the deadline.
func (p *pace) wait(ctx context.Context, deadline time.Time, c *call) error {
	for {
		p.mu.Lock()
		until := p.notBefore
		p.mu.Unlock()
		pause := time.Until(until)
		if pause <= 0 {
			return nil
		}
		if until.After(deadline) {
			return fmt.Errorf("it has had too many requests (429) and asks for a pause of %s, so this one did nothing", pause.Round(time.Second))
		}
		resume := func() {}
		if c != nil {
			resume = c.silence.pause()
		}
		slept := sleep(ctx, pause)
		resume()
		if !slept {
			return context.Cause(ctx)
		}
	}
}

// retryAfter returns the pause that a response asks for, if it asks for one.
func retryAfter(response *http.Response) (time.Duration, bool) {
	text := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, time.Hour.Seconds()) * float64(time.Second)), true
	}
	date, err := http.ParseTime(text)
	return min(time.Until(date), time.Hour), err == nil
}

// exchange makes an HTTP request, and returns a response whose status is a success. It
// repeats the request only after a 401 or a 429, which say that it did nothing.
func (o *Options) exchange(ctx context.Context, verb, address string, m *outgoing, header http.Header) (*http.Response, error) {
	deadline := time.Now().Add(o.Patience)
	rejected := ""
	for limited := 0; ; {
		if err := o.pace.wait(ctx, deadline, m.call); err != nil {
			return nil, err
		}
		response, token, err := o.attempt(ctx, verb, address, m, header, rejected)
		if err != nil || response.StatusCode/100 == 2 {
			return response, err
		}
		refused := statusError(response)
		switch pause, advised := retryAfter(response); {
		case refused.Code == http.StatusUnauthorized && token != "" && rejected == "":
			rejected = token
		case refused.Code == http.StatusTooManyRequests:
			if !advised {
				pause = firstBackoff << min(limited, maxBlindRetries)
			}
			o.pace.hold(max(pause, firstBackoff))
			limited++
			// A script is waiting for a call, but can do with an earlier list.
			if patient := advised && m.call != nil && m.call.silence != nil; !patient && limited > maxBlindRetries {
				return nil, refused
			}
		default:
			return nil, refused
		}
	}
}

func (o *Options) attempt(ctx context.Context, verb, address string, m *outgoing, header http.Header, rejected string) (_ *http.Response, token string, _ error) {
	request, err := http.NewRequestWithContext(ctx, verb, address, bytes.NewReader(m.body))
	if err != nil {
		return nil, "", errors.New("its address is not a URL")
	}
	for name, value := range o.Headers {
		request.Header.Set(name, value)
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	maps.Copy(request.Header, header)
	maps.Copy(request.Header, m.header)
	if o.Tokens != nil && request.Header.Get("Authorization") == "" {
		if token, err = o.Tokens.Token(ctx, rejected); err != nil {
			return nil, "", err
		}
		if token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
	}
	response, err := (&http.Client{Transport: o.Transport, CheckRedirect: checkRedirect}).Do(request)
	if e, ok := errors.AsType[*url.Error](err); ok {
		err = e.Err // the address may hold a key
	}
	return response, token, err
}

func origin(u *url.URL) string { return u.Scheme + "://" + u.Host }

// checkRedirect keeps the credentials and the arguments at the configured origin.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	if origin(next.URL) != origin(earlier[0].URL) || len(earlier) > maxRedirects {
		return fmt.Errorf("it redirects to %s: if that is right, give it as the url", origin(next.URL))
	}
	return nil
}
