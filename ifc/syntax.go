package ifc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"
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

// readTree returns either format as YAML's tree, which carries line numbers.
func readTree(name string, data []byte) (*yaml.Node, *PolicyError) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	switch {
	case err != nil:
		return nil, &PolicyError{name, 0, err.Error()}
	case len(bytes.TrimSpace(data)) == 0:
		return nil, &PolicyError{name, 0, "the policy is empty: write {} for one with no rules, or start from `adjutant policy init`"}
	case strings.EqualFold(filepath.Ext(name), ".json") || jsontext.Value(data).IsValid():
		return readJSON(name, data)
	}
	return readYAML(name, data)
}

func lineAt(data []byte, offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }

func readYAML(name string, data []byte) (*yaml.Node, *PolicyError) {
	var document, extra yaml.Node
	loader, err := yaml.NewLoader(bytes.NewReader(data))
	if err == nil {
		err = loader.Load(&document)
	}
	if errors.Is(err, io.EOF) {
		return nil, &PolicyError{name, 0, "the policy holds only comments: write {} for one with no rules"}
	}
	for err == nil {
		if err = loader.Load(&extra); err == nil && extra.Content[0].Tag != "!!null" {
			return nil, &PolicyError{name, extra.Line, "a second YAML document starts here: a policy is one document"}
		}
	}
	if errors.Is(err, io.EOF) {
		return document.Content[0], nil
	}
	bad, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return nil, &PolicyError{name, 0, "invalid YAML: " + err.Error()}
	}
	return nil, explainYAML(name, data, bad)
}

// explainYAML names the line of a mistake, and the usual slips that cause one.
func explainYAML(name string, data []byte, bad *yaml.LoadError) *PolicyError {
	lines := strings.Split(string(data), "\n")
	line := func(n int) string { return lines[min(max(n, 1), len(lines))-1] }
	fault := &PolicyError{name, bad.Mark.Line, "invalid YAML: " + bad.Message}
	// A bracket, quote or key that is left open is noticed only on a later line.
	if opened := bad.ContextMark; opened.Line > 0 && opened.Line < fault.Line {
		start := string([]rune(line(opened.Line) + " ")[min(max(opened.Column, 1)-1, utf8.RuneCountInString(line(opened.Line)))])
		if strings.Contains(`[{"'`, start) && !isInside(line(fault.Line), line(opened.Line)) || bad.Stage == yaml.ScannerStage && !strings.Contains(line(opened.Line), ":") {
			fault.Line = opened.Line
		}
	}
	switch text := line(fault.Line); {
	case !utf8.Valid(data):
		fault.Line, fault.Message = 1+slices.IndexFunc(lines, func(l string) bool { return !utf8.ValidString(l) }), notUTF8
	case strings.HasPrefix(text, "```"):
		fault.Message = "the policy is inside a Markdown code fence: remove the lines of backticks"
	case strings.Contains(text[:indentation(text)], "\t"):
		fault.Message += " (indent with spaces, not tabs)"
	case strings.Contains(text, " *"):
		fault.Message += " (put quotes around a pattern that starts with *)"
	case bytes.Contains(data, []byte("\u00a0")):
		fault.Message += fmt.Sprintf(" (line %d holds a non-breaking space: use a plain one)", lineAt(data, bytes.Index(data, []byte("\u00a0"))))
	}
	return fault
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// isInside reports whether a line is indented as a part of what an earlier one opened.
func isInside(line, opening string) bool {
	return strings.TrimSpace(line) != "" && indentation(line) > indentation(opening) && strings.ContainsAny(strings.TrimSpace(opening)[len(strings.TrimSpace(opening))-1:], "[{,")
}

const notUTF8 = "the text is not UTF-8: save the file as UTF-8"

func readJSON(name string, data []byte) (*yaml.Node, *PolicyError) {
	// The decoder of the policy's keys has a better message for a repeated one.
	r := jsonReader{data: data, decoder: jsontext.NewDecoder(bytes.NewReader(data), jsontext.AllowDuplicateNames(true)), line: 1}
	root, err := r.value(0)
	if err == nil {
		if _, err = r.decoder.ReadToken(); errors.Is(err, io.EOF) {
			return root, nil
		} else if err == nil {
			return nil, &PolicyError{name, lineAt(data, int(r.decoder.InputOffset())), "invalid JSON: more follows the closing brace"}
		}
	}
	if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, explainJSON(name, data, bad)
	}
	return nil, &PolicyError{name, r.line, err.Error()}
}

// explainJSON names the usual slips of JSON that was written by hand.
func explainJSON(name string, data []byte, bad *jsontext.SyntacticError) *PolicyError {
	at := min(int(bad.ByteOffset), len(data)-1)
	rest := string(data[at:])
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(rest, p) })
	}
	comma := bytes.LastIndexByte(data[:at+1], ',')
	next := bytes.TrimSpace(data[comma+1:])
	message := fmt.Sprint("invalid JSON: ", bad.Err)
	switch first, size := utf8.DecodeRuneInString(rest); {
	case errors.Is(bad, io.ErrUnexpectedEOF):
		message = "invalid JSON: the file ends before a bracket, brace or quote is closed"
	case first == utf8.RuneError && size == 1:
		message = notUTF8
	case starts(`\`):
		message += ` (write a backslash as \\)`
	case starts("//", "/*", "#"):
		message = "JSON does not allow a comment: remove it, or write the policy as YAML"
	case starts("```"):
		message = "the policy is inside a Markdown code fence: remove the lines of backticks"
	case comma >= 0 && len(next) > 0 && (next[0] == ']' || next[0] == '}'):
		at, message = comma, "JSON does not allow a trailing comma: remove it"
	case starts("'", "“", "”"):
		message = `JSON needs straight double quotes (") around text`
	case starts("\u00a0"):
		message = "JSON does not allow a non-breaking space here: use a plain space"
	}
	return &PolicyError{name, lineAt(data, at), message}
}

type jsonReader struct {
	data    []byte
	decoder *jsontext.Decoder
	offset  int64 // how much of data line accounts for
	line    int
}

func (r *jsonReader) value(depth int) (*yaml.Node, error) {
	if depth > maxPolicyDepth {
		return nil, errors.New("this is nested more deeply than any part of a policy")
	}
	token, err := r.decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	end := r.decoder.InputOffset()
	r.line += bytes.Count(r.data[r.offset:end], []byte("\n"))
	r.offset = end

	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch token.Kind() {
	case 'n':
		node.Tag = "!!null"
		return node, nil
	case '[':
		node.Kind = yaml.SequenceNode
	case '{':
		node.Kind = yaml.MappingNode
	default:
		node.Value = token.String()
		return node, nil
	}
	for kind := r.decoder.PeekKind(); kind != ']' && kind != '}'; kind = r.decoder.PeekKind() {
		child, err := r.value(depth + 1)
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, child)
	}
	_, err = r.decoder.ReadToken()
	return node, err
}
