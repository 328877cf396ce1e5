// Package upstream keeps a host's connections to MCP servers, and knows their tools.
// It starts each server, follows changes to its tools, starts it again when it is lost,
// and keeps its credentials out of what is shown. Package mcp makes Ruby modules of them.
//
// Beneath it, config reads clients' settings, session speaks the protocol, oauth signs
// in, schema reads tools' schemas, and rank orders a search.
package upstream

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

	"github.com/adjutant/adjutant/internal/upstream/config"
)

// defaultTimeout is half of a script's default time, so that a script outlives a
// server that hangs and can rescue the error.
const defaultTimeout = 30 * time.Second

// Options are the same for all of a set of servers. Those that a host can set are
// described at mcp.Options.
type Options struct {
	StartTimeout, CallTimeout time.Duration
	Stderr                    io.Writer
	Transport                 http.RoundTripper
	Version                   string
	SignedIn                  bool
	// Elicits tells servers that they may put questions to the session.Person of a call.
	Elicits bool
	// MaxMemory, if set, is the scripts' limit, of which a message may take a quarter.
	MaxMemory int64
}

// A Set is some servers. It is safe for concurrent use. An mcp.Servers is a Set with
// only the methods that hosts need, so a pointer to either converts to the other.
type Set struct {
	options Options
	servers []*Server
	secrets config.Secrets
	// forward is set in a mirror, whose servers have no sessions.
	forward func(ctx context.Context, request []byte) (json.RawMessage, error)

	ctx     context.Context // ends at Close
	cancel  context.CancelCauseFunc
	working sync.WaitGroup
}

// Start connects to servers in the background. It fails only for a malformed
// configuration: a server that cannot start says so when it is called.
func Start(configs []config.Server, options Options) (*Set, error) {
	if options.StartTimeout < 0 || options.CallTimeout < 0 {
		return nil, errors.New("a server's timeout is negative: leave it zero for the default")
	}
	s := &Set{options: options.withDefaults()}
	names := make([]string, len(configs))
	for i, c := range configs {
		if err := c.Validate(); err != nil {
			return nil, fmt.Errorf("server %q: %w", c.Name, err)
		}
		if slices.Contains(names, c.Name) {
			return nil, fmt.Errorf("two servers are named %q: rename one", c.Name)
		}
		names[i] = c.Name
		s.secrets.Add(c.Credentials()...)
	}
	s.ctx, s.cancel = context.WithCancelCause(context.Background())
	for i, module := range distinctNames(names, moduleName) {
		s.servers = append(s.servers, s.newServer(configs[i], module))
	}
	for _, one := range s.servers {
		one.update(true)
	}
	return s, nil
}

func (o Options) withDefaults() Options {
	o.StartTimeout, o.CallTimeout = cmp.Or(o.StartTimeout, defaultTimeout), cmp.Or(o.CallTimeout, defaultTimeout)
	o.Transport, o.Version = cmp.Or(o.Transport, http.DefaultTransport), cmp.Or(o.Version, "unknown")
	return o
}

// Close disconnects, and ends the servers' processes.
func (s *Set) Close() error {
	s.cancel(errors.New("the host has closed it"))
	errs := make([]error, len(s.servers))
	var closing sync.WaitGroup
	for i, one := range s.servers {
		closing.Go(func() { errs[i] = one.close() })
	}
	closing.Wait()
	s.working.Wait()
	return errors.Join(errs...)
}

// Servers lists the servers. Do not change the slice.
func (s *Set) Servers() []*Server { return s.servers }

// Server returns the server with this name, or nil.
func (s *Set) Server(name string) *Server {
	if i := slices.IndexFunc(s.servers, func(one *Server) bool { return one.Name == name }); i >= 0 {
		return s.servers[i]
	}
	return nil
}

// Secrets returns the credentials of all the servers.
func (s *Set) Secrets() *config.Secrets { return &s.secrets }

// Settle brings the servers up to date. It waits only for those whose modules source
// names, so one that hangs holds up no other script. An empty source names all.
func (s *Set) Settle(ctx context.Context, source string) error {
	if s.forward != nil {
		return nil
	}
	part, computes := naming(source)
	if computes {
		s.Glance(ctx, 3*time.Second)
	}
	var waits []<-chan struct{}
	for _, one := range s.servers {
		wanted := source == "" || Mentions(part, one.Module)
		done := one.update(wanted)
		if wanted {
			waits = append(waits, done)
		}
	}
	for _, done := range waits {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

// Glance brings all the servers up to date, but waits for none that has already been
// at work for as long as patience.
func (s *Set) Glance(ctx context.Context, patience time.Duration) {
	for _, one := range s.servers {
		one.update(true)
	}
	for _, one := range s.servers {
		one.mu.Lock()
		done, deadline := one.updated, one.began.Add(patience)
		one.mu.Unlock()
		select {
		case <-done:
		case <-time.After(time.Until(deadline)):
		case <-ctx.Done():
		}
	}
}

// logf tells the person who runs the host about a server.
func (s *Set) logf(server, format string, args ...any) {
	if s.options.Stderr != nil {
		fmt.Fprintf(s.options.Stderr, "adjutant: server %q: %s\n", server, Clip(s.secrets.Redact(fmt.Sprintf(format, args...)), fullDescription))
	}
}
