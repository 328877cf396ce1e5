// Package resource says what a protected resource is to the gate, and what its
// actions do. Scripts and HTTP calls share it, so both are judged alike.
package resource

import (
	"fmt"
	"maps"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/risk"
)

// Module is the Ruby module whose methods are the actions.
const Module = "Resources"

// Server is the server of every resource, where a policy or a label names one as a tool.
const Server = "resources"

// Effect is what an action does to its document.
type Effect string

// The effects.
const (
	Read    Effect = "read"
	Merge   Effect = "merge"   // a JSON merge patch, as in RFC 7386
	Replace Effect = "replace" // the arguments become the document
	Append  Effect = "append"  // the arguments join the document's "items"
	Delete  Effect = "delete"
)

// Effects lists them all.
var Effects = []Effect{Read, Merge, Replace, Append, Delete}

// Profile is the risk of an action with this effect.
func (e Effect) Profile() risk.Profile {
	switch e {
	case Read:
		return risk.Profile{Tags: []risk.Tag{risk.ReadsFiles}}
	case Delete:
		return risk.Profile{Tags: []risk.Tag{risk.ModifiesData}, Reversible: risk.No, Severity: risk.Error}
	}
	return risk.Profile{Tags: []risk.Tag{risk.ModifiesData}, Reversible: risk.Depends, Severity: risk.Warning, Note: "the receipts hold every earlier version"}
}

// HasRoomForItems reports whether [Append] would lose nothing: "items" is a list, null or missing.
func HasRoomForItems(document map[string]any) bool {
	_, isList := document["items"].([]any)
	return isList || document["items"] == nil
}

// Apply returns the document that results, and leaves the given one as it was.
func (e Effect) Apply(document, arguments map[string]any) map[string]any {
	switch e {
	case Merge:
		return merge(document, arguments)
	case Replace:
		return clone(arguments)
	case Append:
		items, _ := document["items"].([]any)
		next := clone(document)
		next["items"] = append(slices.Clip(items), clone(arguments))
		return next
	case Delete:
		return nil
	}
	return document
}

func clone(object map[string]any) map[string]any {
	next := make(map[string]any, len(object))
	maps.Copy(next, object)
	return next
}

func merge(target, patch map[string]any) map[string]any {
	next := clone(target)
	for key, value := range patch {
		switch value := value.(type) {
		case nil:
			delete(next, key)
		case map[string]any:
			inner, _ := next[key].(map[string]any)
			next[key] = merge(inner, value)
		default:
			next[key] = value
		}
	}
	return next
}

// Subject is a resource as labels and policies name it.
func Subject(name string) ifc.Subject { return ifc.Subject{Kind: ifc.Tool, Name: Server + "/" + name} }

// Granted is one resource of a run's grant.
type Granted struct {
	Name    string   `json:"name"`
	Actions []string `json:"actions"`
	// Version is what the run's next change expects.
	Version int64 `json:"version"`
}

// Find returns the entry that covers an action on a resource, or nil.
func Find(grant []Granted, name, action string) *Granted {
	for i := range grant {
		if g := &grant[i]; g.Name == name && slices.Contains(g.Actions, action) {
			return g
		}
	}
	return nil
}

// Judged is a call's one effect, for the gate.
func Judged(grant []Granted, name, action string, data []gate.Argument) gate.Effect {
	e := gate.Effect{Subject: Subject(name), Data: data}
	if Find(grant, name, action) == nil {
		e.Ungranted = fmt.Sprintf("start a run whose grant lists %s for that resource", action)
	}
	return e
}

// Call is one action that the gate has allowed.
type Call struct {
	Resource string `json:"resource"`
	Action   string `json:"action"`
	// Effect is the one that was judged.
	Effect    Effect         `json:"effect"`
	Arguments map[string]any `json:"arguments,omitempty"`
	// Origins are the labels that a change leaves on the document.
	Origins []ifc.Provenance `json:"origins,omitempty"`
}

// Answer is what a call returns.
type Answer struct {
	Version  int64            `json:"version"`
	Document map[string]any   `json:"document,omitzero"`
	Origins  []ifc.Provenance `json:"origins,omitempty"`
}
