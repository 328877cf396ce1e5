package process

import (
	"io"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/modules/internal/stdlib/http"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// unconfinable remembers why the effect handler cannot confine programs, so that
// a later call is judged only once.
type unconfinable struct{ why string }

func unconfinableOf(c *rt.Call) *unconfinable {
	return rt.Read[unconfinable](c, rt.State[unconfinable](c))
}

func doubt(why string) string {
	return "the program would run with all your rights and could read any secret, because it cannot be confined to the grants: " + why +
		`. To run it without an ask, list it under "unconfined" in the policy`
}

// boundsOf returns the script's own bounds. Judged lists the files that the
// command names, whose labels the gate has let into the program.
func boundsOf(c *rt.Call, d disk.Disk, judged []string) effect.Bounds {
	policy, sensitivityOf := c.Interp().Gate.Policy(), c.Interp().Gate.Files()
	grants, ctx, whySecret := policy.Grants(), c.Context(), c.Interp().Gate.Archives()
	b := effect.Bounds{Read: grants.Read, Write: grants.Write, Delete: grants.Delete, Net: grants.Net}
	if private := d.PrivateDir(); private != "" {
		b.Read, b.Write, b.Delete = append(b.Read, private), append(b.Write, private), append(b.Delete, private)
	}
	b.Host = func(host string, port int) bool {
		return policy.Granted(risk.NetworkEgress, ifc.Subject{Kind: ifc.Host, Name: address(host, port)})
	}
	b.Private = func(port int) []netip.Addr { return http.GrantedAddresses(policy, port) }
	b.File = func(path string, access effect.Access, content io.ReaderAt) effect.FileRuling {
		tag := [...]risk.Tag{risk.ReadsFiles, risk.WritesFiles, risk.DeletesFiles}[access]
		if policy.Protects(tag, fileAt(path)) {
			return effect.FileRuling{Refusal: "it is protected"}
		}
		if access == effect.Reading && slices.Contains(judged, path) {
			return effect.FileRuling{}
		}
		sensitivity := sensitivityOf(path, content)
		if sensitivity == ifc.High {
			return effect.FileRuling{Refusal: "the policy marks it as secret"}
		}
		if content != nil {
			why := whySecret(ctx, path, content)
			if err := ctx.Err(); err != nil {
				why = err.Error()
			}
			if why != "" {
				return effect.FileRuling{Refusal: why}
			}
		}
		return effect.FileRuling{Labelled: sensitivity != ifc.None}
	}
	return b
}

func fileAt(path string) ifc.Subject { return ifc.Subject{Kind: ifc.File, Name: path} }

// follow labels the program's output with what it read and reached, and the files
// that it wrote with that and with all that the call gave it. Undisturbed says that no
// other thread has moved or copied a file meanwhile.
func follow(c *rt.Call, exit effect.Exit, undisturbed bool) {
	for _, path := range exit.Read {
		c.Step(1)
		c.Source(fileAt(path))
	}
	for _, host := range exit.Reached {
		c.Source(ifc.Subject{Kind: ifc.Host, Name: host})
	}
	for _, path := range exit.Wrote {
		c.CheckGate(c.Interp().Gate.NoteWrite(fileAt(path), c.Total()))
		if undisturbed {
			c.Interp().Gate.NoteMade(path)
		}
	}
}

func address(host string, port int) string {
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	return host + ":" + strconv.Itoa(port)
}
