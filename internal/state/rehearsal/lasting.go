package rehearsal

import (
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/risk"
)

// Irreversible reports whether a call may change something that putting files back
// does not restore. A host's native is taken to reach its files by a way of its own.
func Irreversible(c gate.Call) bool {
	return slices.ContainsFunc(c.Effects, func(e gate.Effect) bool {
		tags := e.Tags
		if len(tags) == 0 {
			tags = c.Profile.Tags
		}
		switch {
		case e.Simulated:
			return false
		case c.ByHost:
			return c.Profile.Reversible != risk.Yes || slices.ContainsFunc(tags, func(tag risk.Tag) bool {
				return !slices.Contains([]risk.Tag{risk.ReadsFiles, risk.Recursive, risk.NetworkEgress, risk.WritesOutput}, tag)
			})
		case e.Subject.Kind == ifc.Host:
			return !fetches(c)
		}
		return e.Subject.Kind == ifc.Program
	})
}

// fetches reports whether a call is a request that a rehearsal really makes.
func fetches(c gate.Call) bool {
	if c.ByHost || c.Args == nil || len(c.Effects) == 0 || c.Effects[0].Subject.Kind != ifc.Host {
		return false
	}
	method := c.Args()["method"]
	return method == "GET" || method == "HEAD"
}
