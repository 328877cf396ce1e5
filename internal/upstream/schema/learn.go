package schema

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/lazy"
)

// These bound what is read of one result, and what is kept of many.
const (
	maxLearntDepth  = 4
	maxLearntFields = 40
	maxSampled      = 5
)

// fieldName matches the keys that a programmer chose. An object with any other key
// is a table of data, and data is for scripts alone to read.
var fieldName = lazy.Regexp(`^[@$_]{0,2}[A-Za-z][A-Za-z_]{0,39}[0-9]{0,3}$`)

// Learn returns the shape of a value that a tool returned. It keeps no data: only
// types, and the keys of records.
func Learn(value json.RawMessage) *Shape { return learn(value, 0) }

func learn(value json.RawMessage, depth int) *Shape {
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.UseNumber()
	first, _ := decoder.Token() // what is not JSON counts as null
	switch first := first.(type) {
	case bool:
		return &Shape{Types: []string{"boolean"}}
	case string:
		return &Shape{Types: []string{"string"}}
	case json.Number:
		if strings.ContainsAny(first.String(), ".eE") {
			return &Shape{Types: []string{"number"}}
		}
		return &Shape{Types: []string{"integer"}}
	case json.Delim:
		if first == '{' {
			return learnObject(value, depth)
		}
		list := &Shape{Types: []string{"array"}}
		for i := 0; i < maxSampled && depth < maxLearntDepth && decoder.More(); i++ {
			var element json.RawMessage
			if decoder.Decode(&element) != nil {
				break
			}
			list.Items = Merge(list.Items, learn(element, depth+1))
		}
		return list
	}
	return &Shape{Types: []string{"null"}}
}

func learnObject(value json.RawMessage, depth int) *Shape {
	object := &Shape{Types: []string{"object"}}
	isRecord := depth < maxLearntDepth
	eachMember(value, func(name string, member json.RawMessage) {
		isRecord = isRecord && fieldName().MatchString(name)
		if isRecord && len(object.Fields) < maxLearntFields {
			object.Fields = append(object.Fields, Field{name, true, learn(member, depth+1)})
		}
	})
	if !isRecord {
		object.Fields = nil
	}
	return object
}

// Merge returns a shape that fits the values of two learnt ones. Either may be nil.
func Merge(a, b *Shape) *Shape {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	out := &Shape{Types: slices.Clone(a.Types), Items: Merge(a.Items, b.Items)}
	for _, t := range b.Types {
		if !slices.Contains(out.Types, t) {
			out.Types = append(out.Types, t)
		}
	}
	if slices.Contains(out.Types, "number") {
		out.Types = slices.DeleteFunc(out.Types, func(t string) bool { return t == "integer" })
	}
	bothObjects := slices.Contains(a.Types, "object") && slices.Contains(b.Types, "object")
	for _, f := range a.Fields {
		if other := b.Field(f.Name); other != nil {
			f.Required, f.Shape = f.Required && other.Required, Merge(f.Shape, other.Shape)
		} else if bothObjects {
			f.Required = false
		}
		out.Fields = append(out.Fields, f)
	}
	for _, f := range b.Fields {
		if a.Field(f.Name) == nil && len(out.Fields) < maxLearntFields {
			f.Required = f.Required && !bothObjects
			out.Fields = append(out.Fields, f)
		}
	}
	return out
}
