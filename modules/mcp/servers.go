package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"
)

// defaultTimeout is half of a script's default time, so that a script outlives a
// server that hangs and can rescue the error.
const defaultTimeout = 30 * time.Second

// Options are the same for all of a set of servers. The zero value is usable.
type Options struct {
	// StartTimeout bounds starting a server and listing its tools. CallTimeout
	// bounds a call's wait for an answer or for progress. Zero is 30 seconds.
	StartTimeout, CallTimeout time.Duration
	// Stderr, which must be safe for concurrent use, takes the logs of the servers
	// on stdio. Nil drops them.
	Stderr io.Writer
	// Transport makes the HTTP requests. Nil is http.DefaultTransport.
	Transport http.RoundTripper
	// Version is the host's, as the servers are told it.
	Version string
}

// Servers is a set of connections. It is safe for concurrent use.
type Servers struct {
	options  Options
	list     []*server
	redactor redactor
	started  time.Time
	// forward is set in a mirror, whose servers have no sessions.
	forward func(ctx context.Context, request []byte) (json.RawMessage, error)

	ctx     context.Context // ends at Close
	cancel  context.CancelCauseFunc
	working sync.WaitGroup
}

// Start connects to the servers in the background. It fails only for a malformed
// Config: a server that cannot start raises when a script calls it.
func Start(configs []Config, options Options) (*Servers, error) {
	if options.StartTimeout < 0 || options.CallTimeout < 0 {
		return nil, errors.New("a server's timeout is negative: leave it zero for the default")
	}
	options.StartTimeout, options.CallTimeout = cmp.Or(options.StartTimeout, defaultTimeout), cmp.Or(options.CallTimeout, defaultTimeout)
	options.Transport, options.Version = cmp.Or(options.Transport, http.DefaultTransport), cmp.Or(options.Version, "unknown")
	s := &Servers{options: options, redactor: newRedactor(configs), started: time.Now()}
	names := make([]string, len(configs))
	for i, c := range configs {
		if err := c.validate(); err != nil {
			return nil, fmt.Errorf("server %q: %w", c.Name, err)
		}
		if names[i] = c.Name; slices.Index(names, c.Name) < i {
			return nil, fmt.Errorf("two servers are named %q: rename one", c.Name)
		}
	}
	s.ctx, s.cancel = context.WithCancelCause(context.Background())
	for i, module := range moduleNames(names) {
		one := &server{Config: configs[i], set: s, module: module, folders: foldersOf(configs[i])}
		one.failure = serverErrorf(one.Name, "is still starting")
		s.list = append(s.list, one)
		one.update(true)
	}
	return s, nil
}

// Close disconnects, and ends the servers' processes.
func (s *Servers) Close() error {
	s.cancel(errors.New("the host has closed it"))
	errs := make([]error, len(s.list))
	var closing sync.WaitGroup
	for i, one := range s.list {
		closing.Go(func() { errs[i] = one.close() })
	}
	closing.Wait()
	s.working.Wait()
	return errors.Join(errs...)
}

// Modules lists the names of the servers' Ruby modules.
func (s *Servers) Modules() []string {
	names := make([]string, len(s.list))
	for i, one := range s.list {
		names[i] = one.module
	}
	return names
}

// Redact strikes the servers' credentials from text, as is done to all that they send.
func (s *Servers) Redact(text string) string { return s.redactor.text(text) }

// settle brings the servers up to date. It waits for those that are wanted, and
// for the others only while all are new.
func (s *Servers) settle(ctx context.Context, wanted func(*server) bool) error {
	const grace = 3 * time.Second
	brief, cancel := context.WithDeadline(ctx, s.started.Add(grace))
	defer cancel()
	waits := make([]<-chan struct{}, len(s.list))
	for i, one := range s.list {
		waits[i] = one.update(wanted(one))
	}
	for i, one := range s.list {
		patience := brief
		if wanted(one) {
			patience = ctx
		}
		select {
		case <-waits[i]:
		case <-patience.Done():
		}
	}
	return context.Cause(ctx)
}
