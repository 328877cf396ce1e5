package gate

import (
	"iter"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate/echo"
)

// Entrusted is the secrets that a host may have. Any reply may repeat one, and not only
// the reply to the request that carried it, since a host can store what it is sent.
type Entrusted struct {
	Forms echo.Finder
	Label Label
}

// Entrusted returns what a host has been sent in this evaluation, and the variables that are bound to it.
// Variables yields the names and values that a script could have sent before. It is used only if some name is bound.
func (g *Gate) Entrusted(host ifc.Subject, variables iter.Seq2[string, string], at ifc.Site) *Entrusted {
	m, t := g.memory(), targetOf(host)
	if e := m.entrusted[t]; e != nil {
		return e
	}
	e := new(Entrusted)
	if bound := g.rules.Grants.BoundTo(t); len(bound) > 0 {
		for name, value := range variables {
			if value != "" && slices.Contains(bound, name) {
				e.Forms.AddEncoded(value)
				e.Label = g.labels.Join(e.Label, g.SecretVariable(name, at))
			}
		}
	}
	put(&m.entrusted, t, e)
	return e
}
