package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
)

// An envelope is the protocol's wrapping of a tool's result.
type envelope struct {
	Content           []json.RawMessage
	StructuredContent json.RawMessage
	IsError           bool
	ResultType        string
	RequestState      string
	InputRequests     map[string]json.RawMessage
}

// isWrapper reports whether an object with this one key only holds a value that
// the protocol would not take bare.
func isWrapper(key string) bool { return key == "content" || key == "result" }

// value is the result alone: the structured one if there is one, and otherwise
// nothing, the one block of content, or a list of them.
func (e *envelope) value() json.RawMessage {
	if structured := e.StructuredContent; len(structured) > 0 && string(structured) != "null" {
		var fields map[string]json.RawMessage
		if json.Unmarshal(structured, &fields) == nil && len(fields) == 1 {
			for key, inner := range fields {
				if isWrapper(key) {
					return inner
				}
			}
		}
		return structured
	}
	blocks := make([][]byte, len(e.Content))
	for i, block := range e.Content {
		blocks[i] = blockValue(block)
	}
	switch len(blocks) {
	case 0:
		return json.RawMessage("null")
	case 1:
		return blocks[0]
	}
	return append(append([]byte("["), bytes.Join(blocks, []byte(","))...), ']')
}

func blockValue(raw json.RawMessage) json.RawMessage {
	var block struct {
		Type           string
		Text, Resource json.RawMessage
	}
	switch err := json.Unmarshal(raw, &block); {
	case err == nil && block.Type == "text" && block.Text != nil:
		return block.Text
	case err == nil && block.Type == "resource" && block.Resource != nil:
		return block.Resource
	}
	return raw
}

// complaint is the text of a result that is an error.
func (e *envelope) complaint() string {
	var lines []string
	for _, block := range e.Content {
		var text string
		if json.Unmarshal(blockValue(block), &text) == nil {
			lines = append(lines, text)
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), string(e.StructuredContent), "the tool failed without saying why")
}
