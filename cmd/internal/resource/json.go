package resource

import (
	"bytes"
	"encoding/json"
	"math/big"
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
