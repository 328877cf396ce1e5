package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/adjutant/adjutant/vm/effect"
)

// serverErrorName is the class of a failure that is the server's and not a tool's.
const serverErrorName = "MCP::ServerError"

// serverErrorf returns such a failure of the server with this name.
func serverErrorf(name, format string, args ...any) error {
	return &effect.ToolError{Class: serverErrorName, Err: fmt.Errorf("the MCP server %q %s", name, fmt.Sprintf(format, args...))}
}

// A server is one Config and its present session, if it has one.
type server struct {
	Config
	set     *Servers
	module  string
	folders []string

	mu      sync.Mutex
	session *session
	// tools outlasts a session, so that a dead server's methods say why they fail.
	tools []*definition
	// failure is why there is no session. Once a script has been told, the next
	// that wants the server starts it again; sooner would hide that its state is lost.
	failure error
	told    bool
	// updated is open while the server is being started or its tools are being read.
	updated chan struct{}
}

// update starts what is due, and gives a channel that closes when that is done.
func (s *server) update(wanted bool) <-chan struct{} {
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
	starts := current == nil && (s.updated == nil || wanted && s.told)
	lists := current != nil && (current.stale.Load() || wanted && current.polled)
	if s.set.ctx.Err() == nil && (starts || lists) {
		done := make(chan struct{})
		s.updated = done
		s.set.working.Go(func() {
			defer close(done)
			s.connect(current)
		})
	}
	return s.updated
}

// live gives the session unless it has broken. The caller holds mu.
func (s *server) live() *session {
	if s.session != nil {
		if broken := s.session.wire.broken.Load(); broken != nil {
			s.lose(s.session, s.session.explain(s.set.ctx, *broken))
		}
	}
	return s.session
}

// lose gives up a session. The caller holds mu.
func (s *server) lose(lost *session, cause error) {
	if s.session == lost {
		s.session, s.failure, s.told = nil, s.fault("has stopped", cause), false
		s.set.working.Go(func() { _ = lost.close() }) // the cause says more
	}
}

// connect reads the tools, after starting a session if current is nil.
func (s *server) connect(current *session) {
	limit := s.set.options.StartTimeout
	ctx, cancel := context.WithTimeoutCause(s.set.ctx, limit, fmt.Errorf("it gave no answer in %s", limit))
	defer cancel()
	var tools []*definition
	var err error
	starting := current == nil
	if starting {
		current, err = dial(ctx, s.Config, s.set.options)
	}
	if err == nil {
		if tools, err = current.list(ctx, s.set.redactor); err != nil && starting {
			_ = current.close() // err says more
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case err != nil && starting:
		s.failure, s.told = s.fault("could not start", err), false
	case err != nil:
		s.lose(current, fmt.Errorf("listing its tools: %w", err))
	case starting:
		s.session, s.failure = current, nil
		fallthrough
	default:
		if tools = catalogue(tools); !slices.EqualFunc(tools, s.tools, (*definition).equal) {
			s.tools = tools
		}
	}
}

func (s *server) close() error {
	<-s.update(false)
	s.mu.Lock()
	last := s.session
	s.session, s.failure = nil, s.fault("has stopped", context.Cause(s.set.ctx))
	s.mu.Unlock()
	if last == nil {
		return nil
	}
	return last.close()
}

func (s *server) fault(what string, cause error) error {
	text := cause.Error()
	if s.URL != "" {
		text = strings.ReplaceAll(text, s.URL, "its address")
	}
	return serverErrorf(s.Name, "%s: %s", what, s.set.Redact(text))
}

// state gives the tools, and why they cannot be called now, if that is so.
func (s *server) state() ([]*definition, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.live()
	return s.tools, s.failure
}

// reach gives the session and its tools for a script, which is told of any failure.
func (s *server) reach(ctx context.Context) (*session, []*definition, error) {
	select {
	case <-s.update(false):
	case <-ctx.Done():
		return nil, nil, context.Cause(ctx)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.live() == nil {
		return nil, nil, s.toldFailure()
	}
	return s.session, s.tools, nil
}

// tell gives a script the reason that the server is not running, without waiting for it.
func (s *server) tell() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.live() == nil {
		return s.toldFailure()
	}
	return nil
}

// toldFailure notes that a script has been told. The caller holds mu.
func (s *server) toldFailure() error {
	s.told = true
	return fmt.Errorf("%w. The next script that names %s tries it afresh", s.failure, s.module)
}

// call calls a tool, provided that it is still the one that the gate judged.
func (s *server) call(ctx context.Context, d *definition, arguments json.RawMessage) (json.RawMessage, error) {
	current, tools, err := s.reach(ctx)
	if err != nil {
		return nil, err
	}
	if now := findTool(tools, d.Name); now == nil || !now.actsLike(d) {
		return nil, serverErrorf(s.Name, "has changed or removed %s since this script began: look it up again", d.Name)
	}
	e, err := current.call(ctx, d.Name, arguments)
	refusal, refused := errors.AsType[*jsonrpc.Error](err)
	switch {
	case err == nil && !e.IsError:
		return s.set.redactor.document(e.value()), nil
	case err == nil:
		return nil, s.toolError(d, e.complaint())
	case current.wire.broken.Load() != nil, errors.Is(err, sdk.ErrConnectionClosed):
		s.mu.Lock()
		s.lose(current, err)
		s.mu.Unlock()
		if _, _, stopped := s.reach(ctx); stopped != nil {
			return nil, stopped
		}
	case refused && err.Error() == `calling "tools/call": `+refusal.Error(): // the SDK's own faults are longer
		return nil, s.toolError(d, refusal.Message)
	}
	return nil, s.fault("failed at "+d.Name, err)
}

func (s *server) toolError(d *definition, complaint string) error {
	return fmt.Errorf("%s.%s: %s", s.module, d.method, s.set.Redact(complaint))
}
