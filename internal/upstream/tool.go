package upstream

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/adjutant/adjutant/internal/upstream/config"
	"github.com/adjutant/adjutant/internal/upstream/rank"
	"github.com/adjutant/adjutant/internal/upstream/schema"
	"github.com/adjutant/adjutant/internal/upstream/session"
)

// A Tool is as its server lists it. Its fields do not change once it is in a catalogue.
type Tool struct {
	Server *Server
	// Name is the server's own for it, and Method is its name in Ruby.
	Name, Method              string
	Title, Description        string
	InputSchema, OutputSchema json.RawMessage
	Hints                     Hints
	// Unstated says which of the hints the server left out.
	Unstated Hints
	Input    *schema.Shape
	// Checker and Document are built at first use, since most tools are never used.
	Checker  func() schema.Checker
	Document func() *rank.Document

	headers session.HeaderArguments
	// builtin is set for a tool that stands for another part of the protocol.
	builtin func(context.Context, *session.Session, json.RawMessage) (json.RawMessage, error)
	learnt  learnt
}

// Hints are a tool's annotations, with the protocol's defaults filled in.
type Hints struct{ ReadOnly, Destructive, OpenWorld bool }

// hintsOf takes any value but a boolean for the default, which is the worst case.
func hintsOf(readOnly, destructive, openWorld any) Hints {
	return Hints{readOnly == true, readOnly != true && destructive != false, openWorld != false}
}

// readTools reads each item of a list by itself, so that a malformed one costs no other.
func (s *Server) readTools(from *session.Session, items []json.RawMessage) (tools []*Tool) {
	secrets := &s.set.secrets
	for _, item := range items {
		var listed struct {
			Name, Title, Description  string
			InputSchema, OutputSchema json.RawMessage
			Annotations               map[string]any
		}
		_ = json.Unmarshal(item, &listed) // what does not fit is absent
		headers, err := from.HeaderArguments(listed.InputSchema)
		switch {
		case listed.Name == "":
			s.set.logf(s.Name, "a tool with no name is left out")
		case secrets.In(listed.Name):
			s.set.logf(s.Name, "a tool whose name holds a credential is left out")
		case err != nil:
			s.set.logf(s.Name, "the tool %q is left out: %v", listed.Name, err)
		default:
			a := listed.Annotations
			tools = append(tools, &Tool{
				Name: listed.Name, Title: secrets.Redact(listed.Title), Description: secrets.Redact(listed.Description),
				InputSchema: s.shown(listed.InputSchema), OutputSchema: s.shown(listed.OutputSchema),
				Hints: hintsOf(a["readOnlyHint"], a["destructiveHint"], a["openWorldHint"]), headers: headers,
				Unstated: Hints{a["readOnlyHint"] == nil, a["destructiveHint"] == nil, a["openWorldHint"] == nil},
			})
		}
	}
	if from.Capabilities.Resources != nil {
		tools = withResources(tools)
	}
	return slices.DeleteFunc(tools, func(t *Tool) bool { return !s.options.Offers(t.Name) })
}

// shown returns the copy of a schema from which signatures are written for the model.
// It differs only if the schema holds a credential, and then checks no arguments.
func (s *Server) shown(text json.RawMessage) json.RawMessage {
	if !s.set.secrets.InJSON(text) {
		return text
	}
	if text = json.RawMessage(s.set.secrets.Redact(string(text))); !json.Valid(text) || s.set.secrets.InJSON(text) {
		return nil
	}
	return text
}

// catalogue sorts tools by name, drops repeats, and works out what follows from each.
// A tool that has not changed stays the same value. The caller holds mu.
func (s *Server) catalogue(tools []*Tool) []*Tool {
	slices.SortStableFunc(tools, func(a, b *Tool) int { return strings.Compare(a.Name, b.Name) })
	tools = slices.CompactFunc(tools, func(a, b *Tool) bool { return a.Name == b.Name })
	names := make([]string, len(tools))
	for i, t := range tools {
		names[i] = t.Name
	}
	for i, method := range distinctNames(names, methodName) {
		t := tools[i]
		t.Server, t.Method = s, method
		if was := findTool(s.tools, t.Name); was != nil && was.equal(t) {
			tools[i] = was
			continue
		}
		t.Input, t.Document = schema.ShapeOf(t.InputSchema), sync.OnceValue(t.document)
		t.Checker = sync.OnceValue(func() schema.Checker {
			if bytes.Contains(t.InputSchema, []byte(config.Redacted)) {
				return schema.Checker{}
			}
			return schema.NewChecker(t.InputSchema)
		})
	}
	return tools
}

func findTool(catalogue []*Tool, name string) *Tool {
	i, found := slices.BinarySearchFunc(catalogue, name, func(t *Tool, name string) int { return strings.Compare(t.Name, name) })
	if !found {
		return nil
	}
	return catalogue[i]
}

// ActsLike reports whether the gate would judge the two alike.
func (t *Tool) ActsLike(other *Tool) bool {
	return t == other || t.Name == other.Name && t.Hints == other.Hints && bytes.Equal(t.InputSchema, other.InputSchema)
}

func (t *Tool) equal(other *Tool) bool {
	return t.ActsLike(other) && t.Method == other.Method && t.Title == other.Title && t.Description == other.Description &&
		bytes.Equal(t.OutputSchema, other.OutputSchema) && len(t.headers) == len(other.headers) && (t.builtin == nil) == (other.builtin == nil)
}
