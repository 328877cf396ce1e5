package worker

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/server/resource"
)

// maxShownArgument bounds what the queue keeps of one argument. The digest covers all of it.
const maxShownArgument = 64 << 10

// Ask is a call that needs a person's answer.
type Ask struct {
	Request, Arguments json.RawMessage
	// Held is the text of a result that is to be released. It may hold a secret, so it is not in Request.
	Held string
	// Digest is the same only for the same call, at the same place, for the same reasons.
	Digest string
}

// NewAsk describes a request for the approval queue.
func NewAsk(r ifc.Request) *Ask {
	whole, shown := map[string]json.RawMessage{}, map[string]json.RawMessage{}
	if r.Args != nil {
		for name, value := range r.Args() {
			whole[name] = data.JSON(value)
			shown[name] = whole[name]
			if len(whole[name]) > maxShownArgument {
				shown[name] = data.JSON(fmt.Sprintf("%s… (%d bytes in all)", whole[name][:maxShownArgument], len(whole[name])))
			}
		}
	}
	sum := sha256.Sum256(data.JSON([]any{data.JSON(r), whole}))
	var held string
	if r.Result != nil {
		rest := *r.Result
		held, rest.Text, r.Result = rest.Text, "", &rest
	}
	// A match names one argument for each origin, which may be in others too.
	if slices.ContainsFunc(r.Matches, func(m ifc.Match) bool { return m.Sensitivity == ifc.High && m.Via == ifc.ViaData }) {
		for name := range shown {
			shown[name] = data.JSON(ifc.Withheld)
		}
	}
	worded := struct {
		ifc.Request
		Reason []string `json:"reason,omitempty"`
	}{r, r.Reason()}
	return &Ask{Request: data.JSON(worded), Held: held, Arguments: data.JSON(shown), Digest: hex.EncodeToString(sum[:])}
}

// toolGranted reports false for an ask about an MCP tool that the server would refuse to call, so that nobody is asked in vain.
func toolGranted(granted resource.Tools, r ifc.Request) bool {
	if strings.HasPrefix(r.Call, resource.Module+".") {
		return true
	}
	return !slices.ContainsFunc(append([]ifc.Subject{r.Subject}, r.Subjects...), func(s ifc.Subject) bool {
		server, tool, _ := strings.Cut(s.Name, "/")
		return s.Kind == ifc.Tool && !granted.Cover(server, tool)
	})
}
