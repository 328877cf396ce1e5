package resource

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"
)

// Decode is json.Unmarshal with every number kept as it was written.
func Decode(data []byte, into any) error {
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	return d.Decode(into)
}

// Plain copies decoded data with its numbers as a script's would reach a rule's condition.
func Plain(object map[string]any) map[string]any { return plain(object).(map[string]any) }

func plain(v any) any {
	switch v := v.(type) {
	case map[string]any:
		next := make(map[string]any, len(v))
		for key, value := range v {
			next[key] = plain(value)
		}
		return next
	case []any:
		next := make([]any, len(v))
		for i, value := range v {
			next[i] = plain(value)
		}
		return next
	case json.Number:
		if n, err := v.Int64(); err == nil {
			return n
		}
		const longestInteger = 400 // past this, parsing is slow and a float says infinity
		if len(v) <= longestInteger && !strings.ContainsAny(string(v), ".eE") {
			n, _ := new(big.Int).SetString(string(v), 10)
			return n
		}
		f, _ := v.Float64()
		return f
	}
	return v
}

// MaxDepth bounds a document, so that Ruby's JSON can read it inside an [Answer].
const MaxDepth = 64

// Storable reports whether data is no deeper than [MaxDepth], and has no number that JSON lacks.
func Storable(object map[string]any) bool { return storable(object, MaxDepth) }

func storable(v any, room int) bool {
	var inner []any
	switch v := v.(type) {
	case map[string]any:
		inner = slices.Collect(maps.Values(v))
	case []any:
		inner = v
	case float64:
		return !math.IsInf(v, 0) && !math.IsNaN(v)
	default:
		return true
	}
	return room > 0 && !slices.ContainsFunc(inner, func(v any) bool { return !storable(v, room-1) })
}
