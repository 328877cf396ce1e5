package data

import (
	"encoding/json"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"
	"time"
)

// Map copies v, and replaces each value that is not a list or a map with what leaf returns.
func Map(v any, leaf func(any) any) any {
	switch v := v.(type) {
	case []any:
		list := make([]any, len(v))
		for i := range v {
			list[i] = Map(v[i], leaf)
		}
		return list
	case map[string]any:
		entries := make(map[string]any, len(v))
		for key, value := range v {
			entries[key] = Map(value, leaf)
		}
		return entries
	}
	return leaf(v)
}

// IsFinite reports whether JSON can hold f.
func IsFinite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }

// Finite copies v with "NaN", "Infinity" and "-Infinity" in place of those numbers.
func Finite(v any) any { return Map(v, finite) }

func finite(v any) any {
	switch f, ok := v.(float64); {
	case !ok || IsFinite(f):
		return v
	case f > 0:
		return "Infinity"
	case f < 0:
		return "-Infinity"
	}
	return "NaN"
}

// Plain is [Finite] that also turns times into text, and replaces whatever is not
// plain data, such as the payload of a host's object, with "(object)".
func Plain(v any) any {
	return Map(v, func(v any) any {
		switch v := v.(type) {
		case nil, bool, int, int64, float64, string, *big.Int:
			return finite(v)
		case time.Time:
			return v.Format(time.RFC3339Nano)
		}
		return "(object)"
	})
}

// longestInteger bounds an integer's digits. Past it parsing is slow, and a float is infinite.
const longestInteger = 400

// Numbers copies what [Decode] returned, with each number as a script would hold it.
func Numbers(object map[string]any) map[string]any {
	return Map(object, func(v any) any {
		number, ok := v.(json.Number)
		if !ok {
			return v
		}
		if n, err := number.Int64(); err == nil {
			return n
		}
		if len(number) <= longestInteger && !strings.ContainsAny(string(number), ".eE") {
			n, _ := new(big.Int).SetString(string(number), 10)
			return n
		}
		f, _ := number.Float64()
		return f
	}).(map[string]any)
}

// Storable reports whether v is nested at most depth deep, and has no number that JSON lacks.
func Storable(v any, depth int) bool {
	var inner []any
	switch v := v.(type) {
	case map[string]any:
		inner = slices.Collect(maps.Values(v))
	case []any:
		inner = v
	case float64:
		return IsFinite(v)
	default:
		return true
	}
	return depth > 0 && !slices.ContainsFunc(inner, func(v any) bool { return !Storable(v, depth-1) })
}

// EachString visits the strings in v, which stands under key. Each comes with its
// nearest key, and with whether that is still the one that was passed in.
func EachString(key string, v any, visit func(key, text string, top bool)) {
	eachString(key, v, true, visit)
}

func eachString(key string, v any, top bool, visit func(key, text string, top bool)) {
	switch v := v.(type) {
	case string:
		visit(key, v, top)
	case []any:
		for _, element := range v {
			eachString(key, element, top, visit)
		}
	case map[string]any:
		for _, inner := range slices.Sorted(maps.Keys(v)) {
			eachString(inner, v[inner], false, visit)
		}
	}
}
