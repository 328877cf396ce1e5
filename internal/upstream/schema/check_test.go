package schema

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var checks = []struct{ schema, value, fault string }{
	{`{"multipleOf":0.01}`, `19.99`, ""},
	{`{"multipleOf":0.01}`, `123456789012.34`, ""},
	{`{"multipleOf":0.01}`, `19.995`, "multipleOf: it must be a multiple of 0.01"},
	{`{"type":"string","nullable":true,"enum":["a"]}`, `null`, ""},
	{`{"$ref":"#/x","nullable":true,"x":{"type":"string"}}`, `null`, ""},
	{`{"type":"string","x-nullable":true}`, `null`, ""},
	{`{"type":"string"}`, `null`, "type: it must be String"},
	{`{"type":"STRING"}`, `"a"`, ""},
	{`{"type":"any"}`, `1`, ""},
	{`{"type":"integer"}`, `2.0`, ""},
	{`{"type":"integer"}`, `2.5`, "type: it must be Integer"},
	{`{"type":"integer","enum":["1"]}`, `1`, ""},
	{`{"enum":[1,"a"]}`, `"b"`, `enum: it must be one of [1,"a"]`},
	{`{"minimum":1,"exclusiveMinimum":true}`, `2`, ""},
	{`{"exclusiveMinimum":1}`, `1`, "exclusiveMinimum: it must be more than 1"},
	{`{"minLength":2,"maxLength":1}`, `"😀"`, ""},
	{`{"pattern":"^\\w+$"}`, `"é"`, ""},
	{`{"pattern":"^(?!a)"}`, `"a"`, ""},
	{`{"pattern":"^\\d+$"}`, `"a"`, `pattern: it must match ^\d+$`},
	{`{"format":"email"}`, `"a"`, ""},
	{`{"oneOf":[{"type":"number"},{"type":"integer"}]}`, `1`, ""},
	{`{"anyOf":[{"type":"string"},{"type":"null"}]}`, `1`, "it fits no alternative (type: it must be String; type: it must be nil)"},
	{`{"items":[{"type":"string"}]}`, `["a",1]`, ""},
	{`{"prefixItems":[{"type":"string"}],"items":{"type":"integer"}}`, `["a",1,"b"]`, "[2]: type: it must be Integer"},
	{`{"allOf":[{"properties":{"a":{}},"additionalProperties":false},{"properties":{"b":{}}}]}`, `{"a":1,"b":2}`, ""},
	{`{"properties":{"a":{"additionalProperties":false}}}`, `{"a":{"b":1}}`, "a.b: it is not allowed"},
	{`{"required":["a"],"properties":{"a":{"default":1}}}`, `{}`, ""},
	{`{"required":["a"]}`, `{}`, "missing keyword: :a"},
	{`{"required":true}`, `{}`, ""},
	{`{"allOf":[{"$ref":"#"},{"$ref":"#"}]}`, `1`, ""},
	{`{"$ref":"https://example.com/schema"}`, `1`, ""},
}

func TestOnlyWhatEveryDialectForbidsIsRefused(t *testing.T) {
	for _, c := range checks {
		var value any
		require.NoError(t, json.Unmarshal([]byte(c.value), &value))
		err := NewChecker([]byte(c.schema)).Check(value)
		if c.fault == "" {
			assert.NoError(t, err, c)
		} else {
			assert.EqualError(t, err, c.fault, c)
		}
	}
}

func FuzzSchema(f *testing.F) {
	for _, c := range checks {
		f.Add(c.schema, c.value)
	}
	f.Fuzz(func(t *testing.T, schema, text string) {
		var value any
		_ = json.Unmarshal([]byte(text), &value)
		checker := NewChecker([]byte(schema))
		assert.Equal(t, checker.Check(value), checker.Check(value))
		checker.TakesNull("a")
		assert.NotEmpty(t, ShapeOf([]byte(schema)).String()+Merge(Learn([]byte(text)), Learn([]byte(schema))).String())
	})
}
