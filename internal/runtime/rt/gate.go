package rt

import (
	"errors"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/vm/effect"
)

// Effects is the effect handler. The clock is free to use; for
// anything else a native calls [Call.Authorize] first.
func (c *Call) Effects() effect.Handler { return c.in.Effects }

// entropy stands for the place in the handler's random bytes, which a script can
// tell if the handler is seeded.
type entropy struct{}

// Random fills p from the effect handler.
func (c *Call) Random(p []byte) error {
	Write[entropy](c, State[entropy](c))
	return c.in.Effects.Random(p)
}

// Authorize takes the running native through the gate, raising if it is
// refused. Arguments must have been read by now: whatever of the call's total an
// effect's Data lacks is added to it. Afterwards the total is what the result
// inherits, and the verdict goes to [Call.Done] once the effect has happened.
// Args names the arguments for a rule's condition, and may be nil.
func (c *Call) Authorize(args func() map[string]any, effects ...gate.Effect) gate.Verdict {
	return c.AuthorizeRestrictable(args, nil, effects...)
}

// AuthorizeRestrictable is Authorize for a native whose arguments a guard may
// replace, by way of restrict, as [gate.Call] describes it.
func (c *Call) AuthorizeRestrictable(args func() map[string]any, restrict func(map[string]any) []gate.Effect, effects ...gate.Effect) gate.Verdict {
	in, n := c.in, c.method.Native
	if n.Profile == nil {
		panic(n.Name + " has effects but no risk profile")
	}
	longest := 0
	for i := range effects {
		longest = max(longest, len(effects[i].Subject.Name))
	}
	in.charge(longest)
	in.run.reported += longest
	c.flush()
	call := gate.Call{Name: n.Name, ByHost: n.ByHost, Profile: *n.Profile, Site: in.Site(), Effects: c.withTotal(effects), Args: args}
	var restricted *gate.Call // apart from call, which can then stay on the stack
	if restrict != nil {
		later := new(call)
		call.Restrict = func(rebuilt map[string]any) []gate.Effect {
			later.Effects = c.withTotal(restrict(rebuilt))
			if in.Observe != nil {
				in.Observe(*later, true)
			}
			return later.Effects
		}
		later.Restrict, restricted = call.Restrict, later
	}
	if in.Observe != nil {
		in.Observe(call, false)
	}
	verdict, err := in.Gate.Check(in.run.ctx, call)
	if restricted != nil {
		call = *restricted
	}
	if err != nil {
		// Whether a label is there at all can depend on the secret, so a refusal does.
		for _, e := range call.Effects {
			for _, argument := range e.Data {
				c.read(in.Labels.Without(argument.Label, in.Gate.Sealed(argument.Label)))
			}
		}
	}
	c.CheckGate(err)
	if in.run.threads != nil {
		c.settleFiles(&call)
	}
	result := verdict.Result
	if !slices.ContainsFunc(call.Effects, answersByContent) {
		result = in.Labels.Without(result, in.Labels.Without(in.Gate.Sealed(result), c.total))
	}
	if in.Allowed != nil {
		c.CheckGate(in.Allowed(call))
	}
	c.total, in.run.rebuilt = result, verdict.Rebuilt
	return verdict
}

// answersByContent reports whether what comes of an effect may depend on the data that it
// is given. The call then carries any secret that no rule released.
func answersByContent(e gate.Effect) bool {
	return e.Subject.Kind != ifc.File && e.Subject.Kind != ifc.Env
}

// withTotal adds to each effect whatever of the call's total its Data lacks.
func (c *Call) withTotal(effects []gate.Effect) []gate.Effect {
	switch {
	case len(effects) == 0:
		effects = []gate.Effect{{}}
	case c.total == 0:
		return effects
	default:
		effects = slices.Clone(effects)
	}
	for i := range effects {
		e := &effects[i]
		var listed gate.Label
		for _, argument := range e.Data {
			listed = c.in.Labels.Join(listed, argument.Label)
		}
		if !c.in.Labels.Covers(listed, c.total) {
			e.Data = append(slices.Clip(e.Data), gate.Argument{Label: c.total})
		}
	}
	return effects
}

// Rebuilt names the arguments that a guard replaced in the last risky call that was allowed.
func (c *Call) Rebuilt() []string { return c.in.run.rebuilt }

// Done records whether an authorized effect succeeded.
func (c *Call) Done(verdict gate.Verdict, effectErr error) { c.CheckGate(verdict.Done(effectErr)) }

// Source says that the call's result comes from subject, and so takes the label
// that the policy gives it.
func (c *Call) Source(subject ifc.Subject) { c.read(c.LabelOf(subject)) }

// LabelOf returns the label that Source would add.
func (c *Call) LabelOf(subject ifc.Subject) gate.Label {
	l, err := c.in.Gate.Source(subject, c.in.Site())
	c.CheckGate(err)
	return l
}

// SourceOfMetadata is Source for a file's size, mode or times.
func (c *Call) SourceOfMetadata(subject ifc.Subject) {
	l, err := c.in.Gate.Metadata(subject, c.in.Site())
	c.CheckGate(err)
	c.read(l)
}

// CheckGate raises a refusal, and ends the run on any other error of the gate's.
func (c *Call) CheckGate(err error) {
	if err == nil {
		return
	}
	c.checkRun()
	var refusal *gate.Refusal
	switch {
	case errors.As(err, &refusal):
		class := RiskFlowRejectedError
		if refusal.Grant {
			class = GrantDeniedError
		}
		// The message holds no labelled data; only being refused depends on it.
		c.in.run.refusal = refusal.Message
		c.spill()
		c.Decide()
		c.in.RaiseControl(refusal.Label)
		c.Fresh(func(c *Call) Value {
			c.method = nil // or the backtrace would name the native twice
			return c.Raise(class, "%s", refusal.Message)
		})
	case errors.Is(err, ifc.ErrPaused):
		c.in.Halt(&Stop{Reason: StopPaused, Code: "paused", Message: err.Error(), Cause: err})
	case errors.Is(err, gate.ErrTooManyCalls):
		c.in.Halt(&Stop{Reason: StopLimit, Code: "call-limit", Message: err.Error(), Cause: err})
	}
	c.in.Halt(&Stop{Reason: StopFault, Code: "gate-failure", Message: err.Error(), Cause: err})
}

// LastRefusal is the message of the evaluation's last refused call, or empty.
func (in *Interp) LastRefusal() string { return in.run.refusal }

// Enforce has the gate enforce another policy, as [gate.Gate.Replace] says.
func (in *Interp) Enforce(policy *ifc.Policy) {
	if policy != in.Gate.Policy() {
		in.Gate.Replace(policy)
		in.tracking, in.Covered = policy.Tracking(), 0
		in.Fast.Expect(0)
	}
}
