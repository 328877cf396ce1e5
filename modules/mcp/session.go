package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// handshakeProtocol is the last version that starts with initialize.
	handshakeProtocol = "2025-11-25"
	// maxTools and maxPages end a list that never would.
	maxTools = 10_000
	maxPages = 10_000
	// maxRounds bounds how often a server may have one call made again.
	maxRounds = 10
)

// A session is one connection to a server.
type session struct {
	client *sdk.ClientSession
	wire   *wire
	// stale says that the list of tools has changed since it was read, and polled
	// that the server has no way to say so.
	stale  atomic.Bool
	polled bool

	calls    atomic.Int64
	progress sync.Map // of *time.Timer, by progress token
	patience time.Duration
}

// dial tries the newest protocol, and then the handshake, since some older
// servers exit at a request that they do not know.
func dial(ctx context.Context, c Config, o Options) (*session, error) {
	s, err := dialWith(ctx, c, o, "")
	if err != nil && ctx.Err() == nil {
		s, err = dialWith(ctx, c, o, handshakeProtocol)
	}
	return s, err
}

func dialWith(ctx context.Context, c Config, o Options, protocol string) (_ *session, err error) {
	s := &session{wire: new(wire), patience: o.CallTimeout}
	remote := &endpoint{Config: c, base: o.Transport}
	if c.URL != "" {
		s.wire.Connection, err = remote.connect(context.WithoutCancel(ctx))
	} else {
		s.wire.Connection, err = startChild(c, o.Stderr)
	}
	if err != nil {
		return nil, err
	}
	client := sdk.NewClient(&sdk.Implementation{Name: "adjutant", Version: o.Version}, &sdk.ClientOptions{
		Capabilities:                &sdk.ClientCapabilities{},
		MultiRoundTrip:              &sdk.MultiRoundTripOptions{Disabled: true},
		ToolListChangedHandler:      func(context.Context, *sdk.ToolListChangedRequest) { s.stale.Store(true) },
		ProgressNotificationHandler: s.noteProgress,
	})
	client.AddSendingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			if method == "server/discover" { // other older servers never answer it
				var cancel func()
				ctx, cancel = context.WithTimeout(ctx, o.StartTimeout/3)
				defer cancel()
			}
			result, err := next(ctx, method, request)
			if agreed, ok := result.(*sdk.InitializeResult); ok && agreed != nil {
				remote.version.Store(&agreed.ProtocolVersion)
			}
			return result, err
		}
	})
	abort := context.AfterFunc(ctx, func() { _ = s.wire.Close() })
	defer abort()
	if s.client, err = client.Connect(ctx, s.wire, &sdk.ClientSessionOptions{ProtocolVersion: protocol}); err != nil {
		err = s.explain(ctx, err)
		_ = s.wire.Close() // err says more
		return nil, err
	}
	s.polled = c.URL != "" && s.client.InitializeResult().ProtocolVersion <= handshakeProtocol
	return s, nil
}

// close ends the wire first, because the SDK would wait for calls under way.
func (s *session) close() error {
	err := s.wire.Close()
	_ = s.client.Close() // it can only say that the wire is closed
	return err
}

// explain gives the plainest cause of a failed request, without the server's URL.
func (s *session) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if broken := s.wire.broken.Load(); broken != nil && !errors.Is(*broken, io.EOF) {
		err = *broken
	}
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}

func (s *session) noteProgress(_ context.Context, r *sdk.ProgressNotificationClientRequest) {
	if token, ok := r.Params.ProgressToken.(string); ok {
		if timer, ok := s.progress.Load(token); ok {
			timer.(*time.Timer).Reset(s.patience)
		}
	}
}

// list reads every page of the server's tools.
func (s *session) list(ctx context.Context, r redactor) (tools []*definition, err error) {
	s.stale.Store(false)
	if offers := s.client.InitializeResult().Capabilities; offers == nil || offers.Tools == nil {
		return nil, nil
	}
	cursor, size := "", 0
	for range maxPages {
		var decoded *sdk.ListToolsResult
		raw, err := s.wire.tapped(ctx, nil, func(ctx context.Context) (err error) {
			decoded, err = s.client.ListTools(ctx, &sdk.ListToolsParams{Cursor: cursor})
			return err
		})
		if err == nil && raw == nil {
			raw, err = json.Marshal(decoded)
		}
		var page struct{ Tools []definition }
		if err == nil {
			err = json.Unmarshal(r.document(raw), &page)
		}
		if err != nil {
			s.stale.Store(true)
			return nil, s.explain(ctx, err)
		}
		for _, d := range page.Tools {
			tools = append(tools, &d)
		}
		if size += len(raw); size > maxMessageBytes || len(tools) > maxTools {
			break
		}
		if cursor = decoded.NextCursor; cursor == "" {
			return tools, nil
		}
	}
	return nil, fmt.Errorf("its list of tools goes past %d tools, %d pages or %d MiB", maxTools, maxPages, maxMessageBytes>>20)
}

// call gives a tool's envelope. It fails once the server has been silent for too long.
func (s *session) call(ctx context.Context, tool string, arguments json.RawMessage) (*envelope, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	token := strconv.FormatInt(s.calls.Add(1), 10)
	timer := time.AfterFunc(s.patience, func() {
		cancel(fmt.Errorf("it gave no answer or progress for %s, and may or may not have acted", s.patience))
	})
	defer timer.Stop()
	s.progress.Store(token, timer)
	defer s.progress.Delete(token)

	state := ""
	for range maxRounds {
		params := &sdk.CallToolParams{Meta: sdk.Meta{"progressToken": token}, Name: tool, Arguments: arguments, RequestState: state}
		raw, err := s.wire.tapped(ctx, json.RawMessage(`{"content":[]}`), func(ctx context.Context) error {
			_, err := s.client.CallTool(ctx, params)
			return err
		})
		if err != nil {
			return nil, s.explain(ctx, err)
		}
		e := new(envelope)
		if json.Unmarshal(raw, e) != nil {
			return nil, errors.New("its answer is not a tool's result")
		}
		if e.ResultType != "input_required" {
			return e, nil
		}
		if state = e.RequestState; len(e.InputRequests) > 0 {
			return nil, errors.New("it wants input from a person or a model, which a script cannot give")
		}
	}
	return nil, fmt.Errorf("it put the call off %d times", maxRounds)
}
