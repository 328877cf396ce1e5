package ahead

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"maps"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/vm/effect"
)

// maxSavedReads bounds the bytes of the answers that wait with a paused run. A read whose
// answer does not fit is made again.
const maxSavedReads = 8 << 20

// saved is a turn that has paused at an ask, as its journal stores it. A second look could
// find other calls than the person was shown, so the first one's are kept.
type saved struct {
	Calls []savedCall
	Reads []savedRead
}

type savedCall struct {
	Name, Target, Placeholder string
	Args                      []byte
	// Request is nil for a call that needs no answer.
	Request *ifc.Request
}

type savedRead struct {
	Request string
	Result  []byte
	Failure *savedFailure
}

// savedFailure is an error's text, and the class that a script gets it as.
type savedFailure struct{ Class, Message string }

// Save returns what [Resume] needs of a turn that has paused. It returns nil for a nil turn.
func (t *Turn) Save() []byte {
	if t == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	var s saved
	for _, c := range t.shown.calls {
		one := savedCall{Name: c.name, Target: c.target, Placeholder: c.placeholder, Args: data.JSON(c.args)}
		if c.asked {
			one.Request = &c.request
		}
		s.Calls = append(s.Calls, one)
	}
	room := maxSavedReads
	for _, request := range slices.Sorted(maps.Keys(t.reads)) {
		a := t.reads[request]
		one, size := savedRead{Request: request, Result: a.result}, len(request)+len(a.result)
		if a.err != nil {
			one.Failure = &savedFailure{Message: a.err.Error()}
			size += len(one.Failure.Message)
		}
		if e, ok := errors.AsType[*effect.ToolError](a.err); ok {
			one.Failure.Class = e.Class
		}
		if size <= room {
			s.Reads, room = append(s.Reads, one), room-size
		}
	}
	var stored bytes.Buffer
	if gob.NewEncoder(&stored).Encode(s) != nil {
		return nil
	}
	return stored.Bytes()
}

// Resume is [Begin] for an evaluation that has paused. The ask that was put off is made again
// with the same later calls. If nothing was saved, it is made with none.
func Resume(ctx context.Context, stored []byte) context.Context {
	ctx = Begin(ctx)
	t := TurnOf(ctx)
	t.resuming = true
	var s saved
	if gob.NewDecoder(bytes.NewReader(stored)).Decode(&s) != nil {
		return ctx
	}
	for i, one := range s.Calls {
		var args map[string]any
		_ = data.Decode(one.Args, &args) // it is JSON
		c := &call{name: one.Name, args: normal(args)}
		if one.Request != nil {
			one.Request.Args = func() map[string]any { return args }
			c = callOf(*one.Request)
		}
		c.target, c.placeholder, c.claimed = one.Target, one.Placeholder, i == 0
		t.shown.calls = append(t.shown.calls, c)
	}
	for _, one := range s.Reads {
		a := answer{result: one.Result}
		if f := one.Failure; f != nil && f.Class != "" {
			a.err = &effect.ToolError{Class: f.Class, Err: errors.New(f.Message)}
		} else if f != nil {
			a.err = errors.New(f.Message)
		}
		t.reads[one.Request] = a
	}
	return ctx
}
