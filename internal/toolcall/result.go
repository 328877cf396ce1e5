package toolcall

import (
	"errors"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/runtime/convert"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/vm/effect"
)

// Result is how a tool ended.
type Result struct {
	// The value is JSON if that is not nil, and otherwise Data. Unwrap finds the
	// script's own values inside Data, and may be nil.
	JSON   []byte
	Data   any
	Unwrap convert.Wrapper
	// Origins are labels that the tool has kept with the data.
	Origins []ifc.Provenance
	// Beside, if it is not nil, is JSON that came with the value, for [Beside] to find.
	Beside []byte

	// Err is raised in the script. Unwind, if it is set, is passed on in its place:
	// script code that the tool called has raised, or has left it with break or return.
	Err    error
	Unwind *rt.Unwind
}

// labelSources reads the labels of where the result will come from. It runs before
// the tool does, because an error comes from there too.
func (c *Call) labelSources() {
	for _, s := range c.Subjects {
		if s.IsSource {
			c.Source(s.Subject)
			c.Carry(s.Holds)
		}
	}
	if c.tool.Allowed != nil {
		c.tool.Allowed(c)
	}
}

// Source says that the result comes from subject, and so takes the label that the
// policy gives it. The tool knows that data already, so it needs no second judgement.
func (c *Call) Source(subject ifc.Subject) {
	c.Carry(c.LabelOf(subject))
	c.sources = append(c.sources, subject)
	c.judged = c.Interp().Labels.Join(c.judged, c.Total())
}

// ReadSourcesAgain follows a wait, during which other threads may have put labelled data
// where the result comes from.
func (c *Call) ReadSourcesAgain() {
	if c.Interp().Live() == nil {
		for _, subject := range c.sources {
			c.Carry(c.LabelOf(subject))
		}
	}
}

// AddOrigins labels the result with origins that the tool has kept.
func (c *Call) AddOrigins(origins []ifc.Provenance) {
	in := c.Interp()
	for _, origin := range origins {
		c.Carry(in.Labels.Of(origin, in.Site()))
	}
	c.judged = in.Labels.Join(c.judged, c.Total())
}

// finish is the one place where a result becomes Ruby values. They take the call's total as their label.
func (c *Call) finish(r Result) rt.Value {
	if c.IsRisky() {
		c.Done(c.Verdict, r.Err)
	}
	c.CheckLive()
	if r.Unwind != nil {
		panic(r.Unwind)
	}
	c.AddOrigins(r.Origins)
	switch {
	case r.Err != nil:
		return c.Fail(r.Err)
	case r.JSON != nil:
		return c.decode(r)
	}
	return convert.FromGo(c.Call, r.Data, r.Unwrap)
}

// Fail raises a tool's failure. The exception keeps err, for the host to find with errors.Is.
func (c *Call) Fail(err error) rt.Value {
	name := ""
	if e, ok := errors.AsType[*effect.ToolError](err); ok {
		name = e.Class
	}
	exception := c.NewError(c.tool.ErrorClass(c, name), "%s", err)
	rt.Read[rt.Exception](c.Call, exception).Err = err
	return c.RaiseValue(exception)
}
