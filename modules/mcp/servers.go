package mcp

import (
	"io"
	"net/http"
	"time"

	"github.com/adjutant/adjutant/internal/upstream"
	"github.com/adjutant/adjutant/internal/upstream/config"
)

// Options are the same for all of a set of servers. The zero value is usable.
type Options struct {
	// StartTimeout bounds starting a server and listing its tools. CallTimeout
	// bounds a call's wait for an answer or for progress. Zero is 30 seconds.
	StartTimeout, CallTimeout time.Duration
	// Stderr, which must be safe for concurrent use, takes the logs of the servers on
	// stdio, and notes about any server or tool that is left out. Nil drops them.
	Stderr io.Writer
	// Transport makes the HTTP requests. Nil is http.DefaultTransport.
	Transport http.RoundTripper
	// Version is the host's, as the servers are told it.
	Version string
	// SignedIn has the servers use the tokens that adjutant mcp login stored for the
	// user who runs the host.
	SignedIn bool
}

// Servers is a set of connections. It is safe for concurrent use.
type Servers upstream.Set

func (s *Servers) set() *upstream.Set { return (*upstream.Set)(s) }

// Start connects to the servers in the background. It fails only for a malformed
// Config: a server that cannot start raises when a script calls it.
func Start(configs []Config, options Options) (*Servers, error) {
	servers := make([]config.Server, len(configs))
	for i, c := range configs {
		servers[i] = config.Server(c)
	}
	set, err := upstream.Start(servers, upstream.Options{
		StartTimeout: options.StartTimeout, CallTimeout: options.CallTimeout, Stderr: options.Stderr,
		Transport: options.Transport, Version: options.Version, SignedIn: options.SignedIn,
	})
	return (*Servers)(set), err
}

// Close disconnects, and ends the servers' processes.
func (s *Servers) Close() error { return s.set().Close() }

// Modules lists the names of the servers' Ruby modules.
func (s *Servers) Modules() (names []string) {
	for _, one := range s.set().Servers() {
		names = append(names, one.Module)
	}
	return names
}
