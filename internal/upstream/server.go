package upstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/adjutant/adjutant/internal/lazy"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/internal/upstream/config"
	"github.com/adjutant/adjutant/internal/upstream/oauth"
	"github.com/adjutant/adjutant/internal/upstream/session"
	"github.com/adjutant/adjutant/vm/effect"
)

// ServerError is the class of a failure that is the server's and not a tool's.
const ServerError = "MCP::ServerError"

// quickFailure is the longest that a failed start can take and still be tried again
// before any script has been told of it.
const quickFailure = 3 * time.Second

// A Server is one configuration and its present session, if it has one.
type Server struct {
	// Name is the server's in a policy, and Module in Ruby.
	Name, Module string
	// Remote says that it is reached by URL.
	Remote bool
	// Loopback says that its URL leads to this machine.
	Loopback bool
	// Folders lists where its relative paths may start.
	Folders []string

	set     *Set
	options *session.Options

	mu      sync.Mutex
	session *session.Session
	// tools outlasts a session, so that a dead server's methods say why they fail.
	tools        []*Tool
	instructions string
	// listed says when the tools expire. Unread says that the last try to read them failed.
	listed session.Listing
	unread bool
	// failure is why there is no session. With neither, the session has expired and is
	// replaced unseen. After any other loss a script is told first, so that it does not
	// go on as if the server still had its state. Retry is when it may be started again.
	failure error
	retry   time.Time
	// starting says that the first try to start it has not ended.
	starting bool
	// updated is open while the server is being started or its tools are being read,
	// and began is when that work began.
	updated chan struct{}
	began   time.Time
}

func (s *Set) newServer(c config.Server, module string) *Server {
	one := &Server{Name: c.Name, Module: module, Remote: c.URL != "", Loopback: isLoopback(c.URL), Folders: foldersOf(c), set: s, options: s.sessionOptions(c)}
	one.failure, one.starting = one.errorf("is still starting"), true
	for _, note := range c.Notes {
		s.logf(c.Name, "%s", note)
	}
	if c.Err != nil {
		s.logf(c.Name, "it is left out: %v", c.Err)
	}
	return one
}

// leastMessageBytes leaves room for a list of tools under any limit on memory.
const leastMessageBytes = 4 << 20

func (s *Set) sessionOptions(c config.Server) *session.Options {
	o := &session.Options{
		Server: c, Version: s.options.Version, Patience: cmp.Or(c.CallTimeout, s.options.CallTimeout), Elicits: s.options.Elicits,
		Stderr: s.options.Stderr, Secrets: &s.secrets, Transport: s.options.Transport,
	}
	if limit := s.options.MaxMemory; limit > 0 {
		o.MaxMessage = int(min(max(limit/4, leastMessageBytes), session.MaxMessageBytes))
	}
	o.StartTimeout = cmp.Or(c.StartTimeout, s.options.StartTimeout)
	if s.options.SignedIn && c.URL != "" {
		o.Tokens = oauth.NewStore(c, o.Transport, &s.secrets)
	}
	return o
}

// foldersOf returns the folders among a server's arguments, as a file server takes
// them, and then its working directory.
func foldersOf(c config.Server) (folders []string) {
	dir, _ := filepath.Abs(c.Dir) // without a working directory, relative paths stay so
	for _, arg := range c.Args {
		arg = config.ExpandHome(arg)
		if !filepath.IsAbs(arg) {
			arg = filepath.Join(dir, arg)
		}
		if info, err := os.Stat(arg); err == nil && info.IsDir() {
			folders = append(folders, filepath.ToSlash(arg))
		}
	}
	return append(folders, filepath.ToSlash(dir))
}

// update starts what is due, and returns a channel that closes when that is done.
// Wanted says that a script is about to use the server.
func (s *Server) update(wanted bool) <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.updated != nil {
		select {
		case <-s.updated:
		default:
			return s.updated
		}
	}
	current := s.live()
	starts := current == nil && (s.updated == nil || wanted && (s.failure == nil || !s.retry.IsZero() && !time.Now().Before(s.retry)))
	lists := current != nil && (current.Changed() || wanted && (s.unread || current.Expired(s.listed)))
	if s.set.ctx.Err() == nil && (starts || lists) {
		done := make(chan struct{})
		s.updated, s.began = done, time.Now()
		s.set.working.Go(func() {
			defer close(done)
			limit := s.options.StartTimeout
			ctx, cancel := context.WithTimeoutCause(s.set.ctx, limit, fmt.Errorf("it gave no answer in %s", limit))
			defer cancel()
			if starts || !s.refresh(ctx, current) {
				s.start(ctx)
			}
		})
	}
	return s.updated
}

// live returns the session unless it has ended. The caller holds mu.
func (s *Server) live() *session.Session {
	lost := s.session
	if lost == nil || lost.Err() == nil {
		return lost
	}
	s.session = nil
	if !errors.Is(lost.Err(), session.ErrExpired) {
		s.failure, s.retry = s.fault("has stopped", lost.Err()), time.Time{}
		s.set.working.Go(func() { _ = lost.Close() }) // the failure says more
	}
	return nil
}

// refresh reads the tools again. If that fails the last list stands, since the session
// may well be healthy. It returns false if the session has expired.
func (s *Server) refresh(ctx context.Context, current *session.Session) bool {
	listed, err := current.Tools(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unread = err != nil
	if err == nil {
		s.adopt(current, listed)
	}
	return s.live() != nil || s.failure != nil
}

func (s *Server) start(ctx context.Context) {
	var fresh *session.Session
	var listed session.Listing
	err := s.options.Err
	if err == nil {
		fresh, err = session.Dial(ctx, s.options)
	}
	if err == nil {
		if listed, err = fresh.Tools(ctx); err != nil {
			_ = fresh.Close() // err says more
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.starting = false
	if err != nil {
		s.failure, s.retry = s.fault("could not start", err), time.Time{}
		if time.Since(s.began) < quickFailure {
			s.retry = time.Now().Add(time.Second)
		}
		return
	}
	s.session, s.failure, s.unread, s.listed = fresh, nil, false, session.Listing{}
	s.instructions = s.set.secrets.Redact(fresh.Instructions)
	s.adopt(fresh, listed)
}

// adopt takes a new list of tools. The caller holds mu.
func (s *Server) adopt(from *session.Session, listed session.Listing) {
	if s.listed.Items == nil || !slices.EqualFunc(listed.Items, s.listed.Items, slices.Equal) {
		s.tools = s.catalogue(s.readTools(from, listed.Items))
	}
	s.listed = listed
}

func (s *Server) close() error {
	if done := s.update(false); done != nil {
		<-done
	}
	s.mu.Lock()
	last := s.session
	s.session, s.failure = nil, s.fault("has stopped", context.Cause(s.set.ctx))
	s.mu.Unlock()
	if last == nil {
		return nil
	}
	return last.Close()
}

// State returns the tools, and why they cannot be called now, if that is so.
func (s *Server) State() ([]*Tool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.live()
	return s.tools, s.failure
}

// IsStarting reports whether it is too early to say what the server has.
func (s *Server) IsStarting() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.starting
}

// Instructions returns what the server says about using it.
func (s *Server) Instructions() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.instructions
}

// reach returns the session and its tools for a script, which is told of any failure.
func (s *Server) reach(ctx context.Context) (*session.Session, []*Tool, error) {
	const renewals = 3
	for i := range renewals {
		select {
		case <-s.update(i > 0):
		case <-ctx.Done():
			return nil, nil, context.Cause(ctx)
		}
		s.mu.Lock()
		current, tools, failure := s.live(), s.tools, s.toldFailure()
		s.mu.Unlock()
		if current != nil || failure != nil {
			return current, tools, failure
		}
	}
	return nil, nil, s.errorf("forgets each session as soon as it begins")
}

// tell returns the reason that the server is not running, if it is not, without waiting for it.
func (s *Server) tell() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.live()
	return s.toldFailure()
}

// toldFailure notes that a script has been told of the failure, if there is one. The caller holds mu.
func (s *Server) toldFailure() error {
	if s.failure == nil || s.options.Err != nil {
		return s.failure
	}
	s.retry = time.Now()
	return fmt.Errorf("%w. The next script that names %s tries it afresh", s.failure, s.Module)
}

func (s *Server) errorf(format string, args ...any) error {
	return &effect.ToolError{Class: ServerError, Err: fmt.Errorf("the MCP server %q %s", s.Name, fmt.Sprintf(format, args...))}
}

var wantedScope = lazy.Regexp(`\bscope="([^"]{1,200})"`)

// fault describes a failure for the model, without the server's address or credentials.
func (s *Server) fault(what string, cause error) error {
	text := cause.Error()
	if s.Remote {
		text = strings.ReplaceAll(text, s.options.URL, "its address")
	}
	if refused, ok := errors.AsType[*session.StatusError](cause); ok && refused.NeedsSignIn() && s.options.Tokens != nil {
		text += fmt.Sprintf("; unless its settings give it a token, have the user run `adjutant mcp login %s --servers FILE`", s.Name)
		if scope := wantedScope().FindStringSubmatch(refused.Challenge); scope != nil && refused.Code == http.StatusForbidden {
			text += fmt.Sprintf(` after adding %s to the entry's "scopes"`, scope[1])
		}
	}
	return s.errorf("%s: %s", what, s.set.secrets.Redact(text))
}

func isLoopback(address string) bool {
	u, err := url.Parse(address)
	return err == nil && subject.IsLoopback(u.Hostname())
}
