package data

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// JSON writes v to be shown or digested, with numbers as [Finite] spells them. A
// value that encoding/json cannot write, such as a host's channel, becomes "(object)".
func JSON(v any) json.RawMessage {
	text, err := json.Marshal(v)
	if err != nil {
		text, _ = json.Marshal(Plain(v)) // Plain leaves nothing that can fail
	}
	return text
}

// Decode is json.Unmarshal with every number kept as it was written.
func Decode(text []byte, into any) error {
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	return d.Decode(into)
}

// AppendString writes a JSON string with no more escapes than JSON needs.
func AppendString(out []byte, s string) []byte {
	out = append(out, '"')
	for i := range len(s) {
		if short := strings.IndexByte("\"\\\n\r\t", s[i]); short >= 0 {
			out = append(out, '\\', `"\nrt`[short])
		} else if s[i] < ' ' {
			out = fmt.Appendf(out, `\u%04x`, s[i])
		} else {
			out = append(out, s[i])
		}
	}
	return append(out, '"')
}

// Part is a json.RawMessage that is not copied out of the text given to json.Unmarshal,
// which must therefore never change.
type Part []byte

// UnmarshalJSON implements [json.Unmarshaler].
func (p *Part) UnmarshalJSON(text []byte) error {
	*p = slices.Clip(text)
	return nil
}
