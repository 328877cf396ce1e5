package mcp

import (
	"encoding/json"
	"errors"
	"math/big"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// maxExpansion bounds the schemas that can apply to one value, which only
// references that loop or multiply can pass.
const maxExpansion = 1000

// validator gives the check of a tool's arguments. What cannot be checked here is
// left to the server: a pattern beyond RE2, or a whole schema that refers
// elsewhere or to itself without end.
func validator(text json.RawMessage) func(arguments any) error {
	unchecked := func(any) error { return nil }
	var root map[string]any
	if json.Unmarshal(text, &root) != nil || !tame(root, root) {
		return unchecked
	}
	if draft, _ := root["$schema"].(string); strings.Contains(draft, "draft-0") {
		root["$schema"] = "http://json-schema.org/draft-07/schema#"
	} else {
		delete(root, "$schema")
	}
	var schema jsonschema.Schema
	if text, err := json.Marshal(root); err != nil || json.Unmarshal(text, &schema) != nil {
		return unchecked
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return unchecked
	}
	return func(arguments any) error {
		if err := resolved.Validate(withFloats(arguments)); err != nil {
			return errors.New(plainComplaint(err.Error()))
		}
		return nil
	}
}

// plainComplaint keeps the last of the places that the validator names.
func plainComplaint(text string) string {
	place := ""
	for strings.HasPrefix(text, "validating ") {
		place, text, _ = strings.Cut(strings.TrimPrefix(text, "validating "), ": ")
	}
	if place = strings.NewReplacer("/properties/", ".", "/items", "[]").Replace(place); place == "root" || place == "" {
		return text
	}
	return strings.TrimPrefix(place, ".") + ": " + text
}

// tame drops the patterns that Go cannot compile, and reports whether validating
// by every reference ends.
func tame(root, node any) bool {
	switch node := node.(type) {
	case []any:
		for _, child := range node {
			if !tame(root, child) {
				return false
			}
		}
	case map[string]any:
		if pattern, ok := node["pattern"].(string); ok {
			if _, err := regexp.Compile(pattern); err != nil {
				delete(node, "pattern")
			}
		}
		for key, child := range node {
			if _, isText := child.(string); isText && key == "$id" {
				delete(node, key) // it would change what a reference means
			} else if isText && key == "$dynamicRef" || isText && key == "$ref" && !expands(root, node, new(maxExpansion)) || !tame(root, child) {
				return false
			}
		}
	}
	return true
}

// expands follows all that applies to the same value as node, within a budget.
func expands(root, node any, budget *int) bool {
	if *budget--; *budget < 0 {
		return false
	}
	var next []any
	switch node := node.(type) {
	case []any:
		next = node
	case map[string]any:
		if ref, ok := node["$ref"].(string); ok {
			if next = append(next, pointee(root, ref)); next[0] == nil {
				return false
			}
		}
		for key, child := range node {
			switch key {
			case "allOf", "anyOf", "oneOf", "not", "if", "then", "else":
				next = append(next, child)
			case "dependencies", "dependentSchemas":
				table, _ := child.(map[string]any)
				for _, dependent := range table {
					next = append(next, dependent)
				}
			}
		}
	}
	for _, child := range next {
		if !expands(root, child, budget) {
			return false
		}
	}
	return true
}

// pointee follows a JSON pointer within the schema, or gives nil.
func pointee(node any, ref string) any {
	ref, err := url.PathUnescape(ref)
	steps := strings.Split(ref, "/")
	if err != nil || steps[0] != "#" {
		return nil
	}
	for _, step := range steps[1:] {
		list, _ := node.([]any)
		table, _ := node.(map[string]any)
		node = table[strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")]
		if i, err := strconv.Atoi(step); err == nil && 0 <= i && i < len(list) {
			node = list[i]
		}
	}
	return node
}

// withFloats copies data for the validator, which knows no integer past 64 bits.
func withFloats(data any) any {
	switch data := data.(type) {
	case *big.Int:
		f, _ := data.Float64()
		return f
	case []any:
		list := make([]any, len(data))
		for i, element := range data {
			list[i] = withFloats(element)
		}
		return list
	case map[string]any:
		table := make(map[string]any, len(data))
		for key, element := range data {
			table[key] = withFloats(element)
		}
		return table
	}
	return data
}
