package data

import (
	"encoding/json"
	"math"
	"math/big"
	"reflect"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestJSONNamesTheNumbersThatItLacks(t *testing.T) {
	v := map[string]any{"a": []any{math.NaN(), math.Inf(1), math.Inf(-1), 1.5}, "b": "kept"}
	assert.JSONEq(t, `{"a": ["NaN", "Infinity", "-Infinity", 1.5], "b": "kept"}`, string(JSON(v)))
	assert.True(t, math.IsNaN(v["a"].([]any)[0].(float64)), "the original stays as it was")
	assert.False(t, Storable(v, 10))
}

func TestNumbersKeepTheirDigits(t *testing.T) {
	var v map[string]any
	require.NoError(t, Decode([]byte(`{"n": [9007199254740993, 100000000000000000000, 0.5]}`), &v))
	large, _ := new(big.Int).SetString("100000000000000000000", 10)
	assert.Equal(t, map[string]any{"n": []any{int64(9007199254740993), large, 0.5}}, Numbers(v))
}

func TestDescribe(t *testing.T) {
	type node struct {
		DueAt    time.Time
		Size     *int `json:"bytes"`
		Children []node
		Tags     map[string]bool
	}
	assert.Equal(t, `{"due_at" => Time, "bytes" => Integer | nil, "children" => Array<Hash>, "tags" => Hash<String, true | false>}`,
		Describe(reflect.TypeFor[node]()))
}

func FuzzAppendString(f *testing.F) {
	f.Add("a\"\\\n\x00é")
	f.Fuzz(func(t *testing.T, s string) {
		var back string
		require.NoError(t, json.Unmarshal(AppendString(nil, s), &back))
		if utf8.ValidString(s) {
			assert.Equal(t, s, back)
		}
	})
}
