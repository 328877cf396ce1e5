package session

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

const (
	versionHeader = "Mcp-Protocol-Version"
	sessionHeader = "Mcp-Session-Id"
)

// standardHeaders returns what the stateless protocol repeats from a request's body.
func standardHeaders(r Request) http.Header {
	header := http.Header{versionHeader: {statelessProtocol}, "Mcp-Method": {r.Method}}
	maps.Copy(header, r.Header)
	for _, key := range []string{"name", "uri"} {
		if name, ok := r.Params[key].(string); ok {
			header.Set("Mcp-Name", headerValue(name))
		}
	}
	return header
}

// headerValue wraps text in Base64 unless a header can carry it as it is.
func headerValue(text string) string {
	const prefix, suffix = "=?base64?", "?="
	if strings.TrimSpace(text) != text || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) ||
		strings.HasPrefix(text, prefix) && strings.HasSuffix(text, suffix) {
		return prefix + base64.StdEncoding.EncodeToString([]byte(text)) + suffix
	}
	return text
}

// HeaderArguments are those that a tool's schema marks with x-mcp-header: for each
// header, the keys that lead to its argument.
type HeaderArguments map[string][]string

// HeaderArguments reads the marks in a tool's input schema. It returns an error if one
// is invalid, and then the protocol has the tool left out. Under a transport or
// protocol that has no such headers, the marks mean nothing.
func (s *Session) HeaderArguments(schema json.RawMessage) (HeaderArguments, error) {
	if _, overHTTP := s.transport.(*streamable); !overHTTP || !s.stateless() || !strings.Contains(string(schema), "x-mcp-header") {
		return nil, nil
	}
	var root any
	_ = json.Unmarshal(schema, &root) // a number too large for a float is skipped
	found := HeaderArguments{}
	return found, found.collect(root, nil, true)
}

// collect visits a schema. Direct says that only "properties" lead to it from the root.
func (h HeaderArguments) collect(node any, path []string, direct bool) error {
	if list, ok := node.([]any); ok {
		for _, element := range list {
			if err := h.collect(element, nil, false); err != nil {
				return err
			}
		}
	}
	schema, _ := node.(map[string]any)
	for key, value := range schema {
		var err error
		switch key {
		case "x-mcp-header":
			err = h.add(value, schema["type"], path, direct)
		case "properties":
			properties, _ := value.(map[string]any)
			for name, property := range properties {
				if err := h.collect(property, append(slices.Clip(path), name), direct); err != nil {
					return err
				}
			}
		case "default", "examples", "enum", "const":
		default:
			err = h.collect(value, nil, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (h HeaderArguments) add(mark, jsonType any, path []string, direct bool) error {
	name, _ := mark.(string)
	header := http.CanonicalHeaderKey("Mcp-Param-" + name)
	if types, ok := jsonType.([]any); ok {
		if types = slices.DeleteFunc(slices.Clone(types), func(t any) bool { return t == "null" }); len(types) == 1 {
			jsonType = types[0]
		}
	}
	switch {
	case !httpguts.ValidHeaderFieldName(name):
		return fmt.Errorf("its x-mcp-header %.40q is not a header's name", name)
	case h[header] != nil:
		return fmt.Errorf("it has the x-mcp-header %.40q twice", name)
	case !direct || len(path) == 0 || jsonType != "string" && jsonType != "integer" && jsonType != "boolean":
		return fmt.Errorf("its x-mcp-header %.40q is not on a property that is a string, an integer or a boolean", name)
	}
	h[header] = path
	return nil
}

// Header returns the headers that mirror one call's arguments.
func (h HeaderArguments) Header(arguments json.RawMessage) http.Header {
	header := http.Header{}
	for name, path := range h {
		value := arguments
		for _, key := range path {
			var members map[string]json.RawMessage
			_ = json.Unmarshal(value, &members) // any other value has no members
			value = members[key]
		}
		if value == nil || string(value) == "null" {
			continue
		}
		var text string
		if json.Unmarshal(value, &text) != nil {
			text = strings.TrimSuffix(string(value), ".0")
		}
		header.Set(name, headerValue(text))
	}
	return header
}
