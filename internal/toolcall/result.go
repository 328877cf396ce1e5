package toolcall

import (
	"errors"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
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
	c.readSource(subject)
	c.sources = append(c.sources, subject)
	c.judged = c.Interp().Labels.Join(c.judged, c.Total())
}

// readSource leaves the subject's own origin for finish to add, record by record. A block
// may be given the data before that.
func (c *Call) readSource(subject ifc.Subject) {
	l := c.LabelOf(subject)
	if rest, own, ok := c.Interp().Gate.Apart(l, subject); ok && c.IsRisky() && c.Block() == nil {
		l = rest
		if !slices.Contains(c.origins, own) {
			c.origins = append(c.origins, own)
		}
	}
	c.Carry(l)
}

// ReadSourcesAgain follows a wait, during which other threads may have put labelled data
// where the result comes from.
func (c *Call) ReadSourcesAgain() {
	if c.Interp().Live() == nil {
		for _, subject := range c.sources {
			c.readSource(subject)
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
	c.noteFinished(r)
	c.absorb()
	// Records are looked for only in what is all the tool's own, and no secret.
	apart := len(c.origins) > 0 && r.Err == nil && len(r.Origins) == 0 && c.Interp().Gate.Sealed(c.Total()) == 0 && !c.Interp().Gate.ControlBarred()
	if !apart {
		c.Carry(c.resultLabel())
	}
	var v rt.Value
	switch {
	case r.Err != nil:
		return c.Fail(r.Err)
	case r.JSON != nil:
		v = c.decode(r)
	default:
		v = convert.FromGo(c.Call, r.Data, func(x any) (own rt.Value, ok bool) {
			if r.Unwrap != nil {
				own, ok = r.Unwrap(x)
			}
			if ok && apart {
				apart = false
				c.Carry(c.resultLabel())
			}
			return own, ok
		})
	}
	if apart {
		c.labelRecords(v)
	}
	return v
}

// absorb takes out of the result's label the data of other servers that this one has been
// allowed to have, so that going on with its answer does not ask again. Its own origin takes their place.
func (c *Call) absorb() {
	if len(c.origins) == 0 || !c.isOpenWorld() {
		return
	}
	in, own := c.Interp(), c.origins[0]
	var foreign gate.Label
	for e := range in.Labels.Entries(in.Labels.Without(c.Verdict.Result, in.Gate.Lasting(c.Verdict.Result, own.Subject()))) {
		if !strings.HasPrefix(e.Provenance.Origin, c.tool.Server+"/") {
			foreign = in.Labels.Join(foreign, in.Labels.Of(e.Provenance, e.Site))
		}
	}
	if foreign != 0 {
		c.Drop(foreign)
		c.Carry(in.Labels.Of(own, in.Site()))
	}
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
