// Package schema reads the JSON Schemas of tools: to write their signatures, and to
// check their arguments. It also learns the shape of results that have no schema.
package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/data"
)

// maxShapeDepth and maxShapeNodes bound what is read of a schema, which may refer to itself.
const (
	maxShapeDepth = 6
	maxShapeNodes = 2000
)

// A Shape is as much of a JSON Schema as a signature shows, in the schema's order.
type Shape struct {
	Types        []string
	Description  string
	choices      []json.RawMessage
	Default      json.RawMessage
	Items        *Shape
	alternatives []*Shape
	Fields       []Field
	// Open says that keys other than the fields are expected, and Closed that they are
	// forbidden. Most schemas say neither.
	Open, Closed bool
}

// A Field is one key of an object.
type Field struct {
	Name     string
	Required bool
	*Shape
}

// ShapeOf reads a schema. Whatever it cannot read is left out.
func ShapeOf(schema json.RawMessage) *Shape {
	r := shapeReader{root: schema}
	return r.read(schema, 0)
}

type shapeReader struct {
	root    json.RawMessage
	defined map[string]json.RawMessage
	nodes   int
}

func (r *shapeReader) read(schema json.RawMessage, depth int) *Shape {
	var s struct {
		Type                                                                       any
		Nullable                                                                   bool
		Description                                                                string
		Ref                                                                        string `json:"$ref"`
		Required                                                                   []string
		Enum, AnyOf, OneOf, AllOf                                                  []json.RawMessage
		Const, Default, Items, Properties, AdditionalProperties, PatternProperties json.RawMessage
	}
	if r.nodes++; depth > maxShapeDepth || r.nodes > maxShapeNodes {
		return &Shape{Open: true}
	}
	_ = json.Unmarshal(schema, &s) // what does not fit is left out, and a Checker has the last word
	if s.Ref != "" {
		out := r.read(r.referent(s.Ref), depth+1)
		if s.Description != "" {
			out.Description = s.Description
		}
		return out
	}
	out := &Shape{Description: s.Description, choices: s.Enum, Default: s.Default}
	types, ok := s.Type.([]any)
	if !ok {
		types = []any{s.Type}
	}
	for _, t := range types {
		if name, ok := t.(string); ok {
			out.Types = append(out.Types, strings.ToLower(name))
		}
	}
	if s.Nullable && len(out.Types) > 0 && !out.May("null") {
		out.Types = append(out.Types, "null")
	}
	if s.Const != nil {
		out.choices = []json.RawMessage{s.Const}
	}
	if s.Items != nil {
		out.Items = r.read(s.Items, depth+1)
	}
	for _, alternative := range slices.Concat(s.AnyOf, s.OneOf, s.AllOf) {
		out.alternatives = append(out.alternatives, r.read(alternative, depth+1))
	}
	required := map[string]bool{}
	for _, name := range s.Required {
		required[name] = true
	}
	eachMember(s.Properties, func(name string, value json.RawMessage) {
		out.Fields = append(out.Fields, Field{name, required[name], r.read(value, depth+1)})
	})
	out.Closed = string(s.AdditionalProperties) == "false" && s.PatternProperties == nil && len(out.alternatives) == 0
	out.Open = !out.Closed && (s.AdditionalProperties != nil || s.PatternProperties != nil || len(out.Fields) == 0 || len(out.alternatives) > 0)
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

// Field finds the one field that a script's key means: as the schema spells it,
// or in snake case.
func (s *Shape) Field(key string) (found *Field) {
	if i := slices.IndexFunc(s.Fields, func(f Field) bool { return f.Name == key }); i >= 0 {
		return &s.Fields[i]
	}
	for i, f := range s.Fields {
		if strings.Join(data.Words(f.Name), "_") == key {
			if found != nil {
				return nil
			}
			found = &s.Fields[i]
		}
	}
	return found
}

// May reports whether a value of this JSON type could fit.
func (s *Shape) May(jsonType string) bool {
	return len(s.Types) == 0 || slices.Contains(s.Types, jsonType)
}

// Any reports whether test holds for a field at any depth.
func (s *Shape) Any(test func(Field) bool) bool {
	return s != nil && (s.Items.Any(test) ||
		slices.ContainsFunc(s.alternatives, func(a *Shape) bool { return a.Any(test) }) ||
		slices.ContainsFunc(s.Fields, func(f Field) bool { return test(f) || f.Any(test) }))
}

// Members returns the fields of the objects that a value may be or may list.
func (s *Shape) Members() []Field {
	if s == nil {
		return nil
	}
	fields := slices.Concat(s.Fields, s.Items.Members())
	for _, alternative := range s.alternatives {
		for _, f := range alternative.Members() {
			if !slices.ContainsFunc(fields, func(other Field) bool { return other.Name == f.Name }) {
				fields = append(fields, f)
			}
		}
	}
	return fields
}

// rubyTypes names each JSON type as Ruby does.
var rubyTypes = map[string]string{
	"string": "String", "integer": "Integer", "number": "Numeric", "boolean": "true | false", "null": "nil", "array": "Array", "object": "Hash",
}

// String spells the shape as a Ruby programmer would.
func (s *Shape) String() string {
	var parts []string
	for _, choice := range s.choices {
		parts = append(parts, string(choice))
	}
	if len(parts) > 0 {
		return strings.Join(parts, " | ")
	}
	for _, t := range s.Types {
		switch {
		case t == "array" && s.Items != nil:
			parts = append(parts, "["+s.Items.String()+"]")
		case t == "object" && len(s.Fields) > 0:
			parts = append(parts, "{"+s.Parameters()+"}")
		default:
			parts = append(parts, cmp.Or(rubyTypes[t], "Object"))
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

// Parameters lists the fields, with ? before each that may be left out.
func (s *Shape) Parameters() string {
	parts := make([]string, len(s.Fields))
	for i, f := range s.Fields {
		parts[i] = f.Keyword() + ": " + f.String()
		if !f.Required {
			parts[i] = "?" + parts[i]
		}
	}
	return strings.Join(parts, ", ")
}

// Keyword returns the field's name as a script writes it.
func (f Field) Keyword() string {
	if IsIdentifier(f.Name) {
		return f.Name
	}
	return string(data.AppendString(nil, f.Name))
}

// IsIdentifier reports whether name is an ASCII name that Ruby takes without quotes.
func IsIdentifier(name string) bool {
	const digits = "0123456789"
	return name != "" && !strings.Contains(digits, name[:1]) &&
		strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz_"+digits) == ""
}
