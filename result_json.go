package adjutant

import (
	"bytes"
	"encoding/json"

	"github.com/adjutant/adjutant/internal/data"
)

// MarshalJSON writes the result. JSON has no NaN or infinity, so in the value they
// become the strings "NaN", "Infinity" and "-Infinity".
func (r Result) MarshalJSON() ([]byte, error) {
	type fields Result
	r.Value = data.Finite(r.Value)
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // the caller's encoder decides that
	err := encoder.Encode(fields(r))
	return text.Bytes(), err
}
