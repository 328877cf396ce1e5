package mcp

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/data"
)

// maxShapeDepth and maxShapeNodes bound what is read of a schema, which may refer to itself.
const (
	maxShapeDepth = 6
	maxShapeNodes = 2000
)

// A shape is as much of a JSON Schema as a signature shows, in the schema's order.
type shape struct {
	types        []string
	description  string
	choices      []json.RawMessage
	fallback     json.RawMessage
	items        *shape
	alternatives []*shape
	fields       []field
	// open says that keys other than the fields are expected.
	open bool
}

type field struct {
	name     string
	required bool
	*shape
}

func shapeOf(schema json.RawMessage) *shape {
	r := shapeReader{root: schema}
	return r.read(schema, 0)
}

type shapeReader struct {
	root    json.RawMessage
	defined map[string]json.RawMessage
	nodes   int
}

func (r *shapeReader) read(schema json.RawMessage, depth int) *shape {
	var s struct {
		Type                                                                       any
		Description                                                                string
		Ref                                                                        string `json:"$ref"`
		Required                                                                   []string
		Enum, AnyOf, OneOf, AllOf                                                  []json.RawMessage
		Const, Default, Items, Properties, AdditionalProperties, PatternProperties json.RawMessage
	}
	if r.nodes++; depth > maxShapeDepth || r.nodes > maxShapeNodes {
		return &shape{open: true}
	}
	_ = json.Unmarshal(schema, &s) // what does not fit is left out, and the validator has the last word
	if s.Ref != "" {
		out := r.read(r.referent(s.Ref), depth+1)
		if s.Description != "" {
			out.description = s.Description
		}
		return out
	}
	out := &shape{description: s.Description, choices: s.Enum, fallback: s.Default}
	types, ok := s.Type.([]any)
	if !ok {
		types = []any{s.Type}
	}
	for _, t := range types {
		if name, ok := t.(string); ok {
			out.types = append(out.types, name)
		}
	}
	if s.Const != nil {
		out.choices = []json.RawMessage{s.Const}
	}
	if s.Items != nil {
		out.items = r.read(s.Items, depth+1)
	}
	for _, alternative := range slices.Concat(s.AnyOf, s.OneOf, s.AllOf) {
		out.alternatives = append(out.alternatives, r.read(alternative, depth+1))
	}
	required := map[string]bool{}
	for _, name := range s.Required {
		required[name] = true
	}
	eachMember(s.Properties, func(name string, value json.RawMessage) {
		out.fields = append(out.fields, field{name, required[name], r.read(value, depth+1)})
	})
	// JSON Schema allows any key by default, but there a stray one is nearly always a slip.
	out.open = string(s.AdditionalProperties) != "false" &&
		(s.AdditionalProperties != nil || len(out.fields) == 0 || len(out.alternatives) > 0) || s.PatternProperties != nil
	return out
}

func (r *shapeReader) referent(ref string) json.RawMessage {
	if r.defined == nil {
		r.defined = map[string]json.RawMessage{}
		eachMember(r.root, func(table string, members json.RawMessage) {
			eachMember(members, func(name string, value json.RawMessage) { r.defined["#/"+table+"/"+name] = value })
		})
	}
	return r.defined[ref]
}

// eachMember visits an object's members in order, and nothing of any other value.
func eachMember(object json.RawMessage, visit func(name string, value json.RawMessage)) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return
	}
	for decoder.More() {
		var value json.RawMessage
		key, _ := decoder.Token()
		name, ok := key.(string)
		if !ok || decoder.Decode(&value) != nil {
			return
		}
		visit(name, value)
	}
}

// field finds the one field that a script's key means: as the schema spells it,
// or in snake case.
func (s *shape) field(key string) (found *field) {
	if i := slices.IndexFunc(s.fields, func(f field) bool { return f.name == key }); i >= 0 {
		return &s.fields[i]
	}
	for i, f := range s.fields {
		if snakeCase(f.name) == key {
			if found != nil {
				return nil
			}
			found = &s.fields[i]
		}
	}
	return found
}

// may reports whether a value of this JSON type could fit.
func (s *shape) may(jsonType string) bool {
	return len(s.types) == 0 || slices.Contains(s.types, jsonType)
}

// names reports whether a field at any depth is named for a subject of this kind.
func (s *shape) names(kind ifc.Kind) bool {
	return s != nil && (s.items.names(kind) ||
		slices.ContainsFunc(s.alternatives, func(a *shape) bool { return a.names(kind) }) ||
		slices.ContainsFunc(s.fields, func(f field) bool {
			return kindOfKey(f.name) == kind && (f.may("string") || f.may("array")) || f.names(kind)
		}))
}

// String spells the shape as a Ruby programmer would.
func (s *shape) String() string {
	var parts []string
	for _, choice := range s.choices {
		parts = append(parts, string(choice))
	}
	if len(parts) > 0 {
		return strings.Join(parts, " | ")
	}
	for _, t := range s.types {
		switch {
		case t == "array" && s.items != nil:
			parts = append(parts, "["+s.items.String()+"]")
		case t == "object" && len(s.fields) > 0:
			parts = append(parts, "{"+s.parameters()+"}")
		default:
			parts = append(parts, map[string]string{
				"string": "String", "integer": "Integer", "number": "Numeric", "boolean": "true | false", "null": "nil", "array": "Array", "object": "Hash",
			}[t])
		}
	}
	if len(parts) == 0 {
		for _, alternative := range s.alternatives {
			parts = append(parts, alternative.String())
		}
	}
	if len(parts) == 0 {
		return "Object"
	}
	return strings.Join(parts, " | ")
}

// parameters lists the fields, with ? before each that may be left out.
func (s *shape) parameters() string {
	parts := make([]string, len(s.fields))
	for i, f := range s.fields {
		if parts[i] = f.keyword() + ": " + f.String(); !f.required {
			parts[i] = "?" + parts[i]
		}
	}
	return strings.Join(parts, ", ")
}

func (f field) keyword() string {
	if isIdentifier(f.name) {
		return f.name
	}
	return string(data.AppendString(nil, f.name))
}

func isIdentifier(name string) bool {
	const digits = "0123456789"
	return name != "" && !strings.Contains(digits, name[:1]) &&
		strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz_"+digits) == ""
}
