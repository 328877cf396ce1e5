package upstream

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/upstream/session"
)

// A Reply is a tool's result as a script gets it.
type Reply struct {
	// Value is the structured result if there is one. Otherwise it is null, the one
	// block of content, or a list of the blocks.
	Value json.RawMessage `json:"value"`
	// Content lists the blocks that came beside a structured result, unless they only repeat it.
	Content json.RawMessage `json:"content"`
	// Secret says that the result repeats a server's credential.
	Secret bool `json:"secret"`
}

// replyMark starts a reply that is more than its value. Any other is written as the
// value alone, which is also how earlier releases wrote every reply in a journal.
const replyMark = `{"adjutant/reply":`

func (r Reply) encode() json.RawMessage {
	var compact bytes.Buffer // as a journal may store it
	_ = json.Compact(&compact, r.Value)
	if r.Content == nil && !r.Secret && !bytes.HasPrefix(compact.Bytes(), []byte(replyMark)) {
		return compact.Bytes()
	}
	out := fmt.Appendf(nil, `%s{"secret":%t,"value":%s`, replyMark, r.Secret, compact.Bytes())
	if r.Content != nil {
		out = append(append(out, `,"content":`...), r.Content...)
	}
	return append(out, "}}"...)
}

// ReadReply reads what [Server.Call] returned.
func ReadReply(text json.RawMessage) Reply {
	var marked map[string]Reply
	if bytes.HasPrefix(text, []byte(replyMark)) && json.Unmarshal(text, &marked) == nil {
		return marked["adjutant/reply"]
	}
	return Reply{Value: text}
}

// An envelope is the protocol's wrapping of a tool's result.
type envelope struct {
	Content           blocks
	StructuredContent data.Part
	IsError           bool
}

// blocks is a list of content, for which some servers send one block or bare text.
type blocks []data.Part

func (b *blocks) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, (*[]data.Part)(b)) != nil {
		*b = blocks{text}
	}
	return nil
}

// unwrapped returns what a result holds outside the protocol's keys, or nil. The earliest
// servers put it under toolResult.
func unwrapped(result json.RawMessage) data.Part {
	var fields map[string]data.Part
	_ = json.Unmarshal(result, &fields) // it has been read as an envelope
	if value, ok := fields["toolResult"]; ok {
		return value
	}
	for key := range fields {
		if !slices.Contains([]string{"content", "structuredContent", "isError", "resultType", "_meta"}, key) {
			return data.Part(result)
		}
	}
	return nil
}

// isWrapper reports whether an object with this one key only holds a value that
// the protocol would not take bare.
func isWrapper(key string) bool { return key == "content" || key == "result" }

func (e *envelope) reply() Reply {
	values := make([]json.RawMessage, len(e.Content))
	for i, block := range e.Content {
		values[i] = blockValue(block)
	}
	structured := json.RawMessage(e.StructuredContent)
	if len(structured) == 0 || string(structured) == "null" {
		return Reply{Value: oneOrList(values)}
	}
	var fields map[string]data.Part
	if json.Unmarshal(structured, &fields) == nil && len(fields) == 1 {
		for key, inner := range fields {
			if isWrapper(key) {
				structured = json.RawMessage(inner)
			}
		}
	}
	if len(values) == 1 && repeats(values[0], structured) {
		return Reply{Value: structured}
	}
	return Reply{Value: structured, Content: list(values)}
}

// repeats reports whether a block is only a structured result over again, as the protocol
// asks for older clients' sake, so that MCP.content can tell it from the result alone.
func repeats(block, structured json.RawMessage) bool {
	if structured[0] != '{' {
		return structured[0] == '"' && bytes.Equal(block, structured)
	}
	text, _ := embeddedJSON(block)
	var a, b map[string]any
	return text != nil && json.Unmarshal(structured, &a) == nil && !slices.ContainsFunc(BlockKeys, func(key string) bool { return a[key] != nil }) &&
		(bytes.Equal(text, structured) || json.Unmarshal(text, &b) == nil && reflect.DeepEqual(a, b))
}

// BlockKeys are those of which a block that is not text has at least one.
var BlockKeys = []string{"type", "uri"}

func oneOrList(values []json.RawMessage) json.RawMessage {
	switch len(values) {
	case 0:
		return json.RawMessage("null")
	case 1:
		return values[0]
	}
	return list(values)
}

func list(values []json.RawMessage) json.RawMessage {
	out := []byte("[")
	for i, value := range values {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, value...)
	}
	return append(out, ']')
}

// blockValue returns a block's text or its resource, or any other block whole.
func blockValue(raw []byte) []byte {
	var block struct {
		Type           string
		Text, Resource data.Part
	}
	switch err := json.Unmarshal(raw, &block); {
	case err == nil && block.Type == "text" && block.Text != nil:
		return block.Text
	case err == nil && block.Type == "resource" && block.Resource != nil:
		return block.Resource
	}
	return raw
}

// complaint returns all the words of a result that is an error.
func (e *envelope) complaint() string {
	var lines []string
	for _, block := range e.Content {
		var other struct {
			Text, Type, URI, Description, MIMEType string
			Blob                                   []byte
		}
		value := blockValue(block)
		if json.Unmarshal(value, &other.Text) != nil {
			_ = json.Unmarshal(value, &other) // what does not fit says nothing
		}
		if other.Text == "" && (strings.HasPrefix(other.MIMEType, "text/") || strings.HasSuffix(other.MIMEType, "json")) {
			other.Text = strings.ToValidUTF8(string(other.Blob), "\uFFFD")
		}
		if line := cmp.Or(other.Text, strings.TrimSpace(other.Description+" "+other.URI)); line != "" {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 && string(e.StructuredContent) != "null" {
		lines = append(lines, string(e.StructuredContent))
	}
	return cmp.Or(strings.Join(lines, "\n"), "the tool failed without saying why")
}

// withDetails returns an error's message and its data, where servers say which argument was wrong.
func withDetails(r *session.Refusal) string {
	var details any
	if json.Unmarshal(r.Data, &details) != nil || details == nil || details == "" {
		return r.Message
	}
	if text, ok := details.(string); ok {
		return r.Message + ": " + text
	}
	return r.Message + ": " + string(r.Data)
}
