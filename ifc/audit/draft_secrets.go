package audit

import (
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate/rules"
)

// byBinding is the rule of a match whose secret is bound to the call's host.
const byBinding = rules.BySecrets

type loggedCall struct {
	*ifc.Record
	effects []ifc.LoggedEffect
}

// A binding lets a secret variable go to a host.
type binding struct{ name, host string }

func isSecretVariable(m ifc.Match) bool {
	return m.Kind == ifc.Env && m.Sensitivity == ifc.High && m.Via == ifc.ViaData && m.Origin != ifc.Withheld
}

// secretsSent lists the secret variables that a call would send, each with its host.
func secretsSent(r *ifc.Record, effects []ifc.LoggedEffect) (bindings []binding) {
	for _, m := range r.Matches {
		for _, e := range effects {
			if isSecretVariable(m) && e.Subject.Kind == ifc.Host && e.Subject.Name != ifc.Withheld {
				bindings = append(bindings, binding{m.Origin, e.Subject.Name})
			}
		}
	}
	return bindings
}

// bindUnsent drafts the bindings that refused calls lacked. A secret that went to another
// host, or was tried on several, only gets a note, since one of them is likely a theft.
func (d *draft) bindUnsent() {
	tried := map[string]set[string]{}
	for _, c := range d.unsent {
		for _, b := range secretsSent(c.Record, c.effects) {
			if tried[b.name] == nil {
				tried[b.name] = set[string]{}
			}
			tried[b.name][b.host] = true
		}
	}
	for _, c := range d.unsent {
		bindings := secretsSent(c.Record, c.effects)
		if !lacksOnlyBindings(c.Record) || slices.ContainsFunc(bindings, func(b binding) bool { return d.sent[b.name] || len(tried[b.name]) > 1 }) {
			for _, b := range bindings {
				d.notef("%s was refused the secret %s, and stays refused; if it belongs there, add \"secrets\": {%q: [%q]}", c.Call, b.name, b.name, b.host)
			}
			continue
		}
		for _, b := range bindings {
			d.notef("%s was refused the secret %s; the draft binds it to %s, so check that it belongs there", c.Call, b.name, b.host)
		}
		for _, e := range c.effects {
			d.addEffect(c.Record, e)
		}
	}
}

// lacksOnlyBindings reports whether secret variables are all that a call was refused for.
func lacksOnlyBindings(r *ifc.Record) bool {
	return r.MoreMatches == 0 &&
		slices.ContainsFunc(r.Matches, func(m ifc.Match) bool { return isSecretVariable(m) && m.Action != ifc.Allow }) &&
		!slices.ContainsFunc(r.Matches, func(m ifc.Match) bool { return !isSecretVariable(m) && m.Action != ifc.Allow })
}
