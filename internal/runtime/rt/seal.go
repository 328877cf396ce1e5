package rt

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/vm/effect"
)

// A native reaches a payload only through accessors, which add its label to the call's
// total before they hand over a byte. That is the one place where a secret is opened.

// open has the gate decide whether the script may look inside what is sealed in l, and
// raises if it may not.
func (c *Call) open(l gate.Label) {
	in := c.in
	sealed := in.Gate.Sealed(l)
	if sealed == 0 {
		return
	}
	if !in.Gate.Running() && in.Site() == (ifc.Site{}) {
		return // the host itself looks, and no script's code is running
	}
	outermost := c
	for p := c; p != nil && p.frame == c.frame; p = p.parent {
		if in.Labels.Covers(p.total, sealed) {
			return // the running native carries it
		}
		if p.method != nil && p.method.Native != nil {
			outermost = p
		}
	}
	if in.keepsSealed {
		in.metSealed = true
		c.CheckGate(&gate.Refusal{Message: "the value is sealed"})
	}
	if m := outermost.method; m != nil && m.Native != nil && m.Native.Traits&Prints != 0 {
		c.RefuseToPrint(m.Native.Name, sealed)
	}
	c.CheckGate(in.Gate.Open(in.run.ctx, sealed, in.Site()))
}

// open is [Call.open] for the machine's own work.
func (in *Interp) open(l gate.Label) {
	if in.Gate.Sealed(l) == 0 {
		return
	}
	top := in.Call.top
	if f := in.Frame; f != in.Call.frame {
		top = f.Advance(f.Code.Func.Registers)
	}
	c := in.PushCall(nil, nil, top)
	c.frame = nil // so that no native is taken to carry l
	c.open(l)
	c.Finish(Value{}, Value{})
}

// RefuseToPrint raises if the policy rejects sealed data at the output. That spares
// the person a question about opening what could never be shown.
func (c *Call) RefuseToPrint(call string, sealed gate.Label) {
	c.CheckGate(c.in.Gate.RefuseOutput(c.in.run.ctx, call, c.in.Site(), sealed))
}

// IsSealed reports whether any of v's own labels is that of a secret which has not been opened.
func (in *Interp) IsSealed(v Value) bool {
	return !v.RawUnlabelled() && in.Gate.Sealed(in.Labels.Join(v.RawOwnLabels())) != 0
}

// Carry adds l to the call's total without opening it, so that the call can move sealed
// data. The call's own work on the data must not depend on it. The result and whatever the
// call changes are sealed too, and if the call then raises, the data counts as opened.
func (c *Call) Carry(l gate.Label) {
	sealed := c.in.Gate.Sealed(l)
	c.AddLabel(c.in.Labels.Without(l, sealed))
	c.total = c.in.Labels.Join(c.total, sealed)
}

// KeepingSealed runs body, in which any opening is refused without a decision. It reports
// whether body tried one. It is for turning a value into a result.
func (c *Call) KeepingSealed(body func()) (tried bool) {
	in := c.in
	in.keepsSealed, in.metSealed = true, false
	defer func() { in.keepsSealed = false }()
	if u := c.Protect(body); u != nil && !in.metSealed {
		panic(u)
	}
	return in.metSealed
}

// SealedFunc is a native's sealed form: what it does when it is given sealed values.
// It may use plain, which is the native itself, on values that are not sealed. It reports
// false, having done nothing, if there is no sealed value or it cannot keep one sealed.
//
// It must neither raise nor cost differently by what a secret holds.
type SealedFunc func(c *Call, self Value, args Args, plain Func) (Value, bool)

// Sealed gives the native a sealed form. Without one, it opens whatever it reads.
func (n *Native) Sealed(form SealedFunc) *Native {
	plain := n.Fn
	n.Fn = func(c *Call, self Value, args Args) Value {
		if c.in.Labels.Bytes() > 0 && c.in.Gate.HasSecrets() {
			if result, ok := form(c, self, args, plain); ok {
				return result
			}
		}
		return plain(c, self, args)
	}
	return n
}

// Sealed gives a sealed form to natives that this library has declared, by their names.
func (d Definer) Sealed(form SealedFunc, names ...string) {
	for _, name := range names {
		d.declared(Intern(name)).Native.Sealed(form)
	}
}

func (d Definer) declared(name *Symbol) *Method {
	if d.owns() {
		return d.class.methods[name]
	}
	for _, x := range d.library.extensions {
		if x.Class == d.class && x.Method != nil && x.Method.Name == name {
			return x.Method
		}
	}
	panic(name.name + " is not declared yet")
}

// disk answers the gate's questions about files through the effect handler. A handler
// that does not know these operations has no links and keeps no labels.
type disk struct {
	in       *Interp
	noLabels bool
}

func (d *disk) ask(op effect.FileOp, into any) error {
	ctx := context.Background() // for a survey between evaluations
	if d.in.Gate.Running() {
		ctx = d.in.run.ctx
	}
	result, err := d.in.Effects.File(ctx, op)
	if err != nil || len(result.Data) == 0 {
		return err
	}
	return json.Unmarshal(result.Data, into)
}

// Dir implements [gate.Disk].
func (d *disk) Dir() string { return d.in.Effects.Process().Dir }

// Links implements [gate.Disk].
func (d *disk) Links(folder string) (links map[string]string) {
	_ = d.ask(effect.FileOp{Op: effect.Links, Path: folder}, &links) // a folder that cannot be listed shows none
	return links
}

// Labels implements [gate.Disk].
func (d *disk) Labels() (labels map[string][]ifc.Provenance, err error) {
	err = d.ask(effect.FileOp{Op: effect.Labels}, &labels)
	failure, _ := errors.AsType[*effect.Error](err)
	d.noLabels = err != nil && (failure == nil || failure.Code != effect.EIO)
	if d.noLabels {
		return nil, nil
	}
	return labels, err
}

// Label implements [gate.Disk].
func (d *disk) Label(path string, secrets []ifc.Provenance) error {
	if d.noLabels {
		return nil
	}
	op := effect.FileOp{Op: effect.Label, Path: path}
	if len(secrets) > 0 {
		op.Data, _ = json.Marshal(secrets) // text and names always marshal
	}
	return d.ask(op, new(any))
}
