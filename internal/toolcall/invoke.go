package toolcall

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/vm/effect"
)

// Perform does the work of a call that the gate has allowed. It reports a failure
// in its result, and does not raise.
type Perform func(c *Call) Result

// invoke is the one place where a tool is invoked. The mode of the run chooses how.
func (c *Call) invoke() Result {
	if tape := c.Interp().Tape; tape != nil && tape.Simulating() {
		switch {
		case c.tool.Simulate != nil:
			return c.tool.Simulate(c)
		case c.tool.Changes:
			return Result{Err: tape.Unsimulated(c.Method().Native.Name)}
		}
	}
	return c.tool.Invoke(c)
}

// Exchange passes a request through the effect handler, where a journal records the
// answer or supplies it. Other threads may run meanwhile, so invoke must not use the call.
func (c *Call) Exchange(request effect.ToolCall, invoke effect.Invoke) (json.RawMessage, error) {
	invoke = c.fetchingOnce(request, invoke)
	overlaps := c.Overlaps(c.Slow())
	result, err := rt.Await(c.Call, c.Slow(), func(ctx context.Context, handler effect.Handler) (json.RawMessage, error) {
		return handler.Tool(ctx, request, invoke)
	})
	if overlaps {
		c.ReadSourcesAgain()
	}
	return result, err
}

// Slow describes the call to the scheduler.
func (c *Call) Slow() rt.Slow {
	slow := rt.Slow{Server: c.tool.Server, Label: c.Verdict.Result}
	switch {
	case !c.IsRisky():
		slow.Label = c.Total()
	case !slices.ContainsFunc(c.Subjects, func(s Subject) bool { return s.Kind == ifc.File }):
		slow.Files = rt.MayRead
	case c.tool.Changes:
		slow.Files = rt.ChangesNamed
	default:
		slow.Files = rt.ReadsNamed
	}
	return slow
}

// Reaching returns the origins of all that reaches the call: its arguments, less what
// a rule released, and the control label. A tool that stores data keeps them with it.
func (c *Call) Reaching() []ifc.Provenance {
	in := c.Interp()
	return in.Labels.Provenances(in.Labels.Join(in.Labels.Join(c.Total(), c.resultLabel()), in.Gate.Control()))
}
