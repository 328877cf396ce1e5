package adjutant

import (
	"bytes"
	"io"

	"github.com/adjutant/adjutant/internal/data"
)

// MarshalJSON writes the result. JSON has no NaN or infinity, so in the value they
// become the strings "NaN", "Infinity" and "-Infinity".
func (r Result) MarshalJSON() ([]byte, error) {
	var text bytes.Buffer
	err := r.WriteJSON(&text)
	return text.Bytes(), err
}

// WriteJSON writes what [Result.MarshalJSON] returns, which ends with a newline. It never holds
// the text whole: with its escapes, that can be many times the size of the result.
func (r Result) WriteJSON(w io.Writer) error {
	s := data.NewStream(w)
	for _, member := range []struct {
		before string
		value  any
	}{{`{"status":`, r.Status}, {`,"value":`, r.Value}, {`,"stdout":`, r.Stdout}, {`,"stderr":`, r.Stderr}} {
		s.Raw(member.before)
		s.Value(member.value)
	}
	s.Raw(",")
	type fields Result
	s.Members(struct {
		fields
		// These hide the fields that have been written.
		Status any `json:"status,omitempty"`
		Value  any `json:"value,omitempty"`
		Stdout any `json:"stdout,omitempty"`
		Stderr any `json:"stderr,omitempty"`
	}{fields: fields(r)})
	s.Raw("}\n")
	return s.Close()
}
