package upstream

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/adjutant/adjutant/internal/upstream/session"
)

// Call calls a tool, provided that it is still the one that the gate judged, and returns
// what [ReadReply] reads. With a nil tool it only says why the server is not running.
func (s *Server) Call(ctx context.Context, judged *Tool, arguments json.RawMessage) (json.RawMessage, error) {
	switch {
	case s.set.forward != nil:
		return s.forward(ctx, judged, arguments)
	case judged == nil:
		return json.RawMessage("null"), s.tell()
	}
	var t *Tool
	var reply Reply
	err := s.use(ctx, judged.Name, func(current *session.Session, tools []*Tool) (err error) {
		if t = findTool(tools, judged.Name); t == nil || !t.ActsLike(judged) {
			return errors.New("it has changed or removed the tool since this script began: look it up again")
		}
		if t.builtin != nil {
			reply.Value, err = t.builtin(ctx, current, arguments)
		} else {
			reply, err = t.call(ctx, current, arguments)
		}
		return err
	})
	if refusal, ok := errors.AsType[*session.Refusal](err); ok {
		return nil, fmt.Errorf("%s.%s: %s", s.Module, t.Method, s.set.secrets.Redact(withDetails(refusal)))
	}
	if err != nil {
		return nil, err
	}
	reply.Secret = s.set.secrets.InJSON(reply.Value) || s.set.secrets.InJSON(reply.Content)
	return reply.encode(), nil
}

// use runs work with the server's session, and once more with a new one if the server
// turned it away for having expired. Its error is a session.Refusal, or is fit for the model.
func (s *Server) use(ctx context.Context, what string, work func(*session.Session, []*Tool) error) error {
	for renewed := false; ; renewed = true {
		current, tools, err := s.reach(ctx)
		if err != nil {
			return err
		}
		err = work(current, tools)
		if _, refused := errors.AsType[*session.Refusal](err); err == nil || refused {
			return err
		}
		if errors.Is(err, session.ErrExpired) && !renewed {
			continue
		}
		if current.Err() != nil {
			if stopped := s.tell(); stopped != nil {
				return stopped
			}
		}
		return s.fault("failed at "+what, err)
	}
}

func (t *Tool) call(ctx context.Context, current *session.Session, arguments json.RawMessage) (Reply, error) {
	raw, err := current.Call(ctx, session.Request{
		Method: "tools/call", Params: map[string]any{"name": t.Name, "arguments": arguments}, Header: t.headers.Header(arguments),
	})
	if err != nil {
		return Reply{}, err
	}
	var e envelope
	if json.Unmarshal(raw, &e) != nil {
		return Reply{}, errors.New("its answer is not a tool's result, but it may have acted")
	}
	if e.Content == nil && e.StructuredContent == nil {
		e.StructuredContent = unwrapped(raw)
	}
	if e.IsError {
		return Reply{}, &session.Refusal{Message: e.complaint()}
	}
	return e.reply(), nil
}
