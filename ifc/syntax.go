package ifc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxPolicyDepth is twice the nesting of any valid policy.
const maxPolicyDepth = 8

// PolicyError says what is wrong with a policy, and where.
type PolicyError struct {
	File    string `json:"file"`
	Line    int    `json:"line"` // 0 when the fault is the whole file's
	Message string `json:"message"`
}

func (e *PolicyError) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// readTree gives either format as YAML's tree, which carries line numbers.
func readTree(name string, data []byte) (*yaml.Node, *PolicyError) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, &PolicyError{name, 0, err.Error()}
	}
	data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	for i, line := range bytes.Split(data, []byte("\n")) {
		if bytes.IndexByte(line, 0) >= 0 || !bytes.Equal(line, bytes.ToValidUTF8(line, nil)) {
			return nil, &PolicyError{name, i + 1, "the text is not UTF-8: save the file as UTF-8"}
		}
	}
	start := bytes.TrimSpace(data)
	if len(start) == 0 {
		return nil, &PolicyError{name, 0, "the policy is empty: write {} for one with no rules, or start from `adjutant policy init`"}
	}
	if bytes.HasPrefix(start, []byte("```")) {
		return nil, &PolicyError{name, 1, "the policy is inside a Markdown code fence: remove the lines of backticks"}
	}
	switch ext := strings.ToLower(filepath.Ext(name)); {
	case ext == ".json", ext != ".yaml" && ext != ".yml" && (start[0] == '{' || start[0] == '/'):
		return readJSON(name, data)
	default:
		return readYAML(name, data)
	}
}

func readYAML(name string, data []byte) (*yaml.Node, *PolicyError) {
	var document, extra yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return nil, &PolicyError{name, 0, "the policy holds only comments: write {} for one with no rules"}
	}
	for err == nil {
		if err = decoder.Decode(&extra); err == nil && extra.Content[0].Tag != "!!null" {
			return nil, &PolicyError{name, extra.Line, "a second YAML document starts here: a policy is one document"}
		}
	}
	if errors.Is(err, io.EOF) {
		return document.Content[0], nil
	}
	fault := &PolicyError{name, 0, strings.TrimPrefix(err.Error(), "yaml: ")}
	if where, message, ok := strings.Cut(fault.Message, ": "); ok {
		if line, err := strconv.Atoi(strings.TrimPrefix(where, "line ")); err == nil {
			fault.Line, fault.Message = line, message
		}
	}
	if strings.Contains(fault.Message, "anchor") || strings.Contains(fault.Message, "alphabetic or numeric") {
		fault.Message += " (put quotes around a pattern that starts with *)"
	} else if strings.Contains(fault.Message, "cannot start any token") {
		fault.Message += " (indent with spaces, not tabs)"
	} else if before, _, found := bytes.Cut(data, []byte("\u00a0")); found {
		fault.Message += fmt.Sprintf(" (line %d holds a non-breaking space: use a plain one)", 1+bytes.Count(before, []byte("\n")))
	}
	fault.Message = "invalid YAML: " + fault.Message
	return nil, fault
}

func readJSON(name string, data []byte) (*yaml.Node, *PolicyError) {
	if !json.Valid(data) {
		return nil, explainJSON(name, data)
	}
	r := jsonReader{data: data, decoder: json.NewDecoder(bytes.NewReader(data)), line: 1}
	r.decoder.UseNumber()
	root, err := r.value(0)
	if err != nil {
		return nil, &PolicyError{name, r.line, err.Error()}
	}
	return root, nil
}

// explainJSON names the usual slips of JSON that was written by hand.
func explainJSON(name string, data []byte) *PolicyError {
	err := json.Unmarshal(data, new(json.RawMessage))
	bad, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return &PolicyError{name, 0, fmt.Sprint("invalid JSON: ", err)}
	}
	at := min(max(int(bad.Offset)-1, 0), len(data)-1)
	before, rest := bytes.TrimSpace(data[:at]), string(data[at:min(at+4, len(data))])
	message := "invalid JSON: " + bad.Error()
	switch {
	case strings.Contains(message, "unexpected end"):
		message = "invalid JSON: the file ends before a bracket, brace or quote is closed"
	case strings.Contains(message, "escape"):
		message += ` (write a backslash as \\)`
	case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "/*"), rest[0] == '#':
		message = "JSON does not allow a comment: remove it, or write the policy as YAML"
	case (rest[0] == ']' || rest[0] == '}') && bytes.HasSuffix(before, []byte(",")):
		at, message = bytes.LastIndexByte(data[:at], ','), "JSON does not allow a trailing comma: remove it"
	case rest[0] == '\'', strings.HasPrefix(rest, "“"), strings.HasPrefix(rest, "”"):
		message = `JSON needs straight double quotes (") around text`
	case strings.HasPrefix(rest, "\u00a0"):
		message = "JSON does not allow a non-breaking space here: use a plain space"
	}
	return &PolicyError{name, 1 + bytes.Count(data[:at], []byte("\n")), message}
}

type jsonReader struct {
	data    []byte
	decoder *json.Decoder
	offset  int64 // how much of data line accounts for
	line    int
}

func (r *jsonReader) value(depth int) (*yaml.Node, error) {
	if depth > maxPolicyDepth {
		return nil, errors.New("this is nested more deeply than any part of a policy")
	}
	token, err := r.decoder.Token()
	if err != nil {
		return nil, err
	}
	end := r.decoder.InputOffset()
	r.line += bytes.Count(r.data[r.offset:end], []byte("\n"))
	r.offset = end

	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch token := token.(type) {
	case json.Delim:
		if node.Kind = yaml.SequenceNode; token == '{' {
			node.Kind = yaml.MappingNode
		}
		for r.decoder.More() {
			child, err := r.value(depth + 1)
			if err != nil {
				return nil, err
			}
			node.Content = append(node.Content, child)
		}
		_, err = r.decoder.Token()
	case nil:
		node.Tag = "!!null"
	case string:
		node.Value = token
	default:
		node.Value = fmt.Sprint(token)
	}
	return node, err
}
