package modules

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/core/object"
	"github.com/adjutant/adjutant/modules/internal/stdlib/json"
)

// Exclusions lists the parts of Ruby that are left out.
func Exclusions() []object.Exclusion { return object.Exclusions() }

// DecodeJSON makes Ruby values of JSON text.
func DecodeJSON(c *rt.Call, text []byte) rt.Value { return json.Decode(c, text) }

// JSON is the library that DecodeJSON needs.
var JSON = json.Library
