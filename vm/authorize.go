package vm

import (
	"fmt"
	"maps"
	"net"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/convert"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/webport"
	"github.com/adjutant/adjutant/vm/effect"
)

// gated is what the gate has said about a call of a host's native.
type gated struct {
	verdict  gate.Verdict
	effects  []gate.Effect
	subjects []ifc.Subject
	args     func() map[string]any
	// judged is the label of all that the native may know without a second look.
	judged gate.Label
}

// authorize swaps the arguments for copies, and takes those through the gate.
func (c *Call) authorize(rc *rt.Call) {
	native, labels := rc.Method().Native, &c.owner.Labels
	rc.Touch(c.self)
	named := map[string]any{}
	var data []gate.Argument
	take := func(name string, v rt.Value) rt.Value {
		var plain any
		l := rc.Measure(func(inner *rt.Call) {
			if v = convert.Snapshot(inner, v); inner.Kind(v) != rt.KindProc {
				plain = convert.ToGo(inner, v)
			}
		})
		if splat, ok := strings.CutPrefix(name, "*"); ok {
			earlier, _ := named[splat].([]any)
			name, plain = splat, append(earlier, plain)
		}
		named[name], data = plain, append(data, gate.Argument{Name: name, Label: l})
		c.gated.judged = labels.Join(c.gated.judged, l)
		return v
	}
	for i, v := range c.args {
		c.args[i] = take(native.Positional[min(i, len(native.Positional)-1)], v)
	}
	for _, name := range slices.Sorted(maps.Keys(c.keywords)) {
		c.keywords[name] = take(name, c.keywords[name])
	}

	c.gated.judged = labels.Join(c.gated.judged, rc.Total())
	c.gated.args = func() map[string]any { return named }
	restrict := func(rebuilt map[string]any) []gate.Effect {
		for _, name := range slices.Sorted(maps.Keys(rebuilt)) {
			c.replace(rc, name, convert.FromGo(rc, rebuilt[name], nil))
			data = append(slices.DeleteFunc(slices.Clone(data), func(a gate.Argument) bool { return a.Name == name }), gate.Argument{Name: name})
			named[name] = rebuilt[name]
		}
		return c.effects(rc, named, data)
	}
	c.gated.verdict = rc.AuthorizeRestrictable(c.gated.args, restrict, c.effects(rc, named, data)...)
}

// replace puts a guard's value in the place of an argument.
func (c *Call) replace(rc *rt.Call, name string, v rt.Value) {
	native := rc.Method().Native
	switch i := slices.Index(native.Positional, name); {
	case i >= 0 && i <= len(c.args):
		c.args = slices.Replace(c.args, i, min(i+1, len(c.args)), v)
	case i < 0 && (native.AnyKeyword || slices.ContainsFunc(native.Keywords, func(k rt.KeywordParameter) bool { return k.Name == name })):
		if c.keywords == nil {
			c.keywords = map[string]rt.Value{}
		}
		c.keywords[name] = v
	default:
		rc.CheckGate(fmt.Errorf("policy: a guard rebuilds %q, which this call of %s cannot be given", name, native.Name))
	}
}

// effects works out what the call does with these arguments.
func (c *Call) effects(rc *rt.Call, named map[string]any, data []gate.Argument) []gate.Effect {
	c.gated.subjects, c.gated.effects = nil, nil
	for _, s := range c.function.ActsOn {
		i := slices.IndexFunc(data, func(a gate.Argument) bool { return a.Name == s.Parameter })
		if i >= 0 && named[s.Parameter] != nil {
			subject := resolve(rc, s, named[s.Parameter], data[i].Label)
			c.gated.subjects = append(c.gated.subjects, subject)
			c.gated.effects = append(c.gated.effects, gate.Effect{Subject: subject, SubjectLabel: data[i].Label})
		}
	}
	if len(c.gated.effects) == 0 {
		c.gated.effects = []gate.Effect{{Subject: ifc.Subject{Kind: ifc.Tool, Name: rc.Method().Native.Name}}}
	}
	for i := range c.gated.effects {
		c.gated.effects[i].Data, c.gated.effects[i].Simulated = data, c.function.Simulated
	}
	return c.gated.effects
}

// recheck goes through the gate again if a risky native has just read something
// more guarded than its arguments, such as its block's answer.
func (c *Call) recheck(rc *rt.Call) {
	if labels := &c.owner.Labels; c.function.Profile.Risky() && !labels.Covers(c.gated.judged, rc.Total()) {
		judged := labels.Join(c.gated.judged, rc.Total())
		verdict := rc.Authorize(c.gated.args, c.gated.effects...)
		rc.Done(c.gated.verdict, nil)
		c.gated.verdict, c.gated.judged = verdict, judged
	}
}

// resolve names a subject as the policy does.
func resolve(rc *rt.Call, s Subject, argument any, label gate.Label) ifc.Subject {
	fail := func(class *rt.Class, complaint string) {
		rc.AddLabel(label)
		rc.Raise(class, "%s %s", s.Parameter, complaint)
	}
	name, ok := argument.(string)
	if !ok {
		fail(rt.TypeError, "must be a String")
	}
	switch s.Kind {
	case ifc.File:
		if name = filepath.ToSlash(name); !path.IsAbs(name) && !filepath.IsAbs(name) {
			name = rc.Effects().Process().Dir + "/" + name
		}
		resolved, err := rc.Effects().File(rc.Context(), effect.FileOp{Op: effect.Resolve, Path: name, Follow: true})
		if rc.CheckLive(); err != nil {
			fail(rt.ArgumentError, "is not a path that can be resolved")
		}
		name = resolved.Path
	case ifc.Host:
		if !strings.Contains(name, "://") {
			name = "//" + name
		}
		address, err := url.Parse(name)
		if err != nil || address.Hostname() == "" {
			fail(rt.ArgumentError, "is not a URL or a host name")
		}
		port := webport.Of(address)
		if name = strings.ToLower(address.Hostname()); port != "" {
			name = net.JoinHostPort(name, port)
		}
	}
	return ifc.Subject{Kind: s.Kind, Name: name}
}
