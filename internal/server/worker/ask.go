package worker

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/server/resource"
	"github.com/adjutant/adjutant/risk"
)

const (
	// maxWhole bounds the arguments of an ask's calls. Nobody is asked about more.
	maxWhole = 8 << 20
	// The queue keeps maxQueued bytes of each argument of a lone call. In a batch it keeps
	// maxCell, so that one call does not push the others off the screen.
	maxQueued, maxCell = 64 << 10, 400
)

// TooLargeToShow is the denial of a request for which there is no [Ask].
var TooLargeToShow = ifc.Decision{By: fmt.Sprintf("(its arguments take more than %d MiB, which is too much to show a person)", maxWhole>>20)}

// Ask is the calls that need one answer from a person.
type Ask struct {
	// Request and Arguments are for the queue, where long arguments are cut and secrets withheld.
	Request, Arguments json.RawMessage
	Calls              int
	// Whole lists each call's arguments in full, if the queue does not have them so.
	Whole json.RawMessage `json:",omitempty"`
	// Withheld says that Whole may hold a secret.
	Withheld bool
	// Held is the text of a result that is to be released. It may hold a secret, so it is not in Request.
	Held string
	// Digest is the same only for the same calls, at the same places, for the same reasons.
	Digest string
}

// arguments are one call's, by name.
type arguments map[string]json.RawMessage

// A laterCall is what the queue keeps of a call after the first. The reason speaks for them all.
type laterCall struct {
	Call      string        `json:"call"`
	Profile   risk.Profile  `json:"profile"`
	Site      ifc.Site      `json:"site"`
	Subjects  []ifc.Subject `json:"subjects,omitempty"`
	Rule      string        `json:"rule"`
	Arguments arguments     `json:"arguments"`
}

// NewAsk describes a request for the approval queue. It returns nil if the arguments are too large to show.
func NewAsk(r ifc.Request) *Ask {
	var whole []arguments
	for _, call := range r.Calls() {
		whole = append(whole, argumentsOf(call))
	}
	ask := &Ask{Calls: len(whole), Whole: data.JSON(whole)}
	if len(ask.Whole) > maxWhole {
		return nil
	}
	digested := []any{data.JSON(r)}
	for _, one := range whole {
		digested = append(digested, one)
	}
	sum := sha256.Sum256(data.JSON(digested))
	ask.Digest = hex.EncodeToString(sum[:])
	if r.Result != nil {
		rest := *r.Result
		ask.Held, rest.Text, r.Result = rest.Text, "", &rest
	}
	// A match names one argument for each origin, which may be in others too.
	ask.Withheld = slices.ContainsFunc(r.Matches, func(m ifc.Match) bool { return m.Sensitivity == ifc.High && m.Via == ifc.ViaData })
	if !ask.shorten(whole) {
		ask.Whole = nil
	}
	worded := struct {
		ifc.Request
		Later  []laterCall `json:"later,omitempty"`
		Reason []string    `json:"reason,omitempty"`
		Text   string      `json:"text"`
	}{Request: r, Reason: r.Reason(), Text: r.Text(nil)}
	for i, call := range r.Later {
		worded.Later = append(worded.Later, laterCall{call.Call, call.Profile, call.Site, call.Subjects, call.Rule, whole[1+i]})
	}
	ask.Request, ask.Arguments = data.JSON(worded), data.JSON(whole[0])
	return ask
}

func argumentsOf(r ifc.Request) arguments {
	all := arguments{}
	if r.Args != nil {
		for name, value := range r.Args() {
			all[name] = data.JSON(value)
		}
	}
	return all
}

// shorten cuts or withholds what the queue must not keep, and reports whether there was any.
func (ask *Ask) shorten(calls []arguments) (shortened bool) {
	room := maxQueued
	if len(calls) > 1 {
		room = maxCell
	}
	for _, call := range calls {
		for name, value := range call {
			switch {
			case ask.Withheld:
				call[name] = data.JSON(ifc.Withheld)
			case len(value) > room:
				call[name] = data.JSON(fmt.Sprintf("%s… (%d bytes in all)", bytes.TrimPrefix(value[:room], []byte(`"`)), len(value)))
			}
			shortened = shortened || !bytes.Equal(call[name], value)
		}
	}
	return shortened
}

// toolGranted reports false for an ask about an MCP tool that the server would refuse to call, so that nobody is asked in vain.
func toolGranted(granted resource.Tools, r ifc.Request) bool {
	return !slices.ContainsFunc(append([]ifc.Subject{r.Subject}, r.Subjects...), func(s ifc.Subject) bool {
		return s.Kind == ifc.Tool && !covers(granted, s.Name)
	})
}

// covers reports whether a run may call the tool with this origin. The gate holds a resource to its own grant.
func covers(granted resource.Tools, name string) bool {
	server, tool, _ := strings.Cut(name, "/")
	return server == resource.Server || granted.Cover(server, tool)
}
