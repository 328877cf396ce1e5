package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// maxExpansion bounds the schemas that can apply to one value, which only references
// that loop or multiply can pass. The other bounds the work for a whole call.
const (
	maxExpansion = 32
	maxSteps     = 200_000
)

// A Checker refuses the arguments that a tool's schema forbids in every dialect: JSON
// Schema from draft 3 on, OpenAPI 3.0 and Gemini's. Whatever the dialects or their
// validators disagree about is left for the server to judge. A validator for one dialect
// would not do, since it refuses what servers of the others accept.
type Checker struct{ root any }

// NewChecker returns the checker of a schema. One that cannot be read forbids nothing.
func NewChecker(schema json.RawMessage) Checker {
	var c Checker
	decoder := json.NewDecoder(bytes.NewReader(schema))
	decoder.UseNumber()
	_ = decoder.Decode(&c.root)
	return c
}

// Check returns what is wrong with a tool's arguments, which are plain Go data.
func (c Checker) Check(arguments any) error {
	run := check{root: c.root, patterns: map[string]*regexp.Regexp{}}
	if fault := run.value(c.root, arguments, 0); fault != nil {
		return fault
	}
	return nil
}

// Unknown stands for an argument whose value is not known yet. It fits any schema.
type Unknown struct{}

// TakesNull reports whether null may be given for an argument.
func (c Checker) TakesNull(name string) bool {
	run := check{root: c.root, partial: true}
	return run.value(c.root, map[string]any{name: nil}, 0) == nil
}

const notAllowed = "it is not allowed"

// A fault is one broken rule, and the way to the value that broke it.
type fault struct{ path, text string }

func faultf(format string, args ...any) *fault { return &fault{text: fmt.Sprintf(format, args...)} }

func (f *fault) Error() string {
	if f.path == "" {
		return f.text
	}
	return strings.TrimPrefix(f.path, ".") + ": " + f.text
}

// A check is one pass over a value.
type check struct {
	root     any
	steps    int
	patterns map[string]*regexp.Regexp
	// partial says that required keys may be missing.
	partial bool
}

func (c *check) value(node, v any, expansion int) *fault {
	c.steps++
	if v == (Unknown{}) {
		return nil
	}
	if node == false {
		return faultf(notAllowed)
	}
	schema, _ := node.(map[string]any)
	if schema == nil || c.steps > maxSteps || expansion > maxExpansion || v == nil && (schema["nullable"] == true || schema["x-nullable"] == true) {
		return nil
	}
	if ref, ok := schema["$ref"].(string); ok { // older drafts ignore what stands beside it
		return c.value(pointee(c.root, ref), v, expansion+1)
	}
	if f := checkType(schema, v); f != nil {
		return f
	}
	if f := checkChoices(schema, v); f != nil {
		return f
	}
	if f := c.combinations(schema, v, expansion+1); f != nil {
		return f
	}
	switch v := v.(type) {
	case string:
		return c.text(schema, v)
	case []any:
		return c.list(schema, v)
	case map[string]any:
		return c.object(schema, v)
	}
	if n, ok := number(v); ok {
		return checkNumber(schema, n)
	}
	return nil
}

// combinations takes oneOf as anyOf, as the servers that generate it from a union do.
func (c *check) combinations(schema map[string]any, v any, expansion int) *fault {
	all, _ := schema["allOf"].([]any)
	for _, part := range all {
		// Generators close each part of an intersection, which taken strictly allows nothing.
		if f := c.value(part, v, expansion); f != nil && (f.text != notAllowed || len(all) == 1) {
			return f
		}
	}
	for _, key := range []string{"anyOf", "oneOf"} {
		alternatives, _ := schema[key].([]any)
		var faults []string
		fits := slices.ContainsFunc(alternatives, func(alternative any) bool {
			f := c.value(alternative, v, expansion)
			if f != nil && !slices.Contains(faults, f.Error()) {
				faults = append(faults, f.Error())
			}
			return f == nil
		})
		if !fits && len(faults) > 0 {
			return faultf("it fits no alternative (%.300s)", strings.Join(faults, "; "))
		}
	}
	return nil
}

func checkType(schema map[string]any, v any) *fault {
	types, ok := schema["type"].([]any)
	if !ok {
		types = []any{schema["type"]}
	}
	var wanted []string
	for _, t := range types {
		name, _ := t.(string)
		if name = strings.ToLower(name); rubyTypes[name] == "" || hasType(v, name) {
			return nil
		}
		wanted = append(wanted, rubyTypes[name])
	}
	// Some generators put null only among the choices, and a 64-bit integer in a string.
	choices, _ := schema["enum"].([]any)
	_, isText := v.(string)
	if wanted == nil || v == nil && slices.Contains(choices, nil) || isText && (schema["format"] == "int64" || schema["x-kubernetes-int-or-string"] == true) {
		return nil
	}
	return faultf("type: it must be %s", strings.Join(wanted, " | "))
}

func hasType(v any, name string) bool {
	switch v.(type) {
	case nil:
		return name == "null"
	case bool:
		return name == "boolean"
	case string:
		return name == "string"
	case []any:
		return name == "array"
	case map[string]any:
		return name == "object"
	}
	n, ok := number(v)
	return !ok || name == "number" || name == "integer" && n == math.Trunc(n)
}

func checkChoices(schema map[string]any, v any) *fault {
	choices, _ := schema["enum"].([]any)
	if only, ok := schema["const"]; ok {
		choices = []any{only}
	}
	if v == nil && schema["type"] != nil { // the type has allowed it
		return nil
	}
	switch v.(type) {
	case []any, map[string]any:
		return nil
	}
	n, isNumber := number(v)
	if len(choices) == 0 || slices.ContainsFunc(choices, func(choice any) bool {
		m, ok := number(choice)
		return ok && isNumber && m == n || reflect.DeepEqual(choice, v) || isNumber && choice == fmt.Sprint(v) // Gemini quotes its numbers
	}) {
		return nil
	}
	listed, _ := json.Marshal(choices) // they came from JSON
	return faultf("enum: it must be one of %.300s", listed)
}

// number returns the nearest float. Rounding keeps order, so a bound that the floats
// break is broken by the exact numbers too.
func number(v any) (float64, bool) {
	switch v := v.(type) {
	case int64:
		return float64(v), true
	case float64:
		return v, true
	case *big.Int:
		f, _ := v.Float64()
		return f, true
	case json.Number:
		f, err := v.Float64()
		return f, err == nil
	}
	return 0, false
}

func checkNumber(schema map[string]any, n float64) *fault {
	const exact = 1 << 53
	for _, bound := range []struct {
		key, want string
		broken    func(limit float64) bool
	}{
		{"minimum", "at least", func(limit float64) bool { return n < limit }},
		{"maximum", "at most", func(limit float64) bool { return n > limit }},
		{"exclusiveMinimum", "more than", func(limit float64) bool { return n <= limit && math.Abs(n) < exact }},
		{"exclusiveMaximum", "less than", func(limit float64) bool { return n >= limit && math.Abs(n) < exact }},
		// 19.99 / 0.01 is 1998.9999999999998.
		{"multipleOf", "a multiple of", func(step float64) bool {
			times := n / step
			return step > 0 && math.Abs(times-math.Round(times)) > 1e-6+1e-9*math.Abs(times)
		}},
	} {
		if limit, ok := number(schema[bound.key]); ok && bound.broken(limit) {
			return faultf("%s: it must be %s %v", bound.key, bound.want, schema[bound.key])
		}
	}
	return nil
}

// checkSize takes the size that is kindest to each bound.
func checkSize(schema map[string]any, of string, least, most int) *fault {
	if limit, ok := number(schema["min"+of]); ok && float64(most) < limit {
		return faultf("min%s: its size must be at least %v", of, limit)
	}
	if limit, ok := number(schema["max"+of]); ok && float64(least) > limit {
		return faultf("max%s: its size must be at most %v", of, limit)
	}
	return nil
}

func (c *check) text(schema map[string]any, text string) *fault {
	units := 0 // JavaScript counts UTF-16
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	if f := checkSize(schema, "Length", utf8.RuneCountInString(text), units); f != nil {
		return f
	}
	// Engines disagree about \d, \w, . and $ beyond printable ASCII. A pattern may also
	// have lost its flags on the way into the schema.
	pattern, _ := schema["pattern"].(string)
	if pattern == "" || strings.Contains(pattern, "{,") || strings.Contains(pattern, "[:") || strings.HasPrefix(pattern, "/") ||
		strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r >= unicode.MaxASCII }) {
		return nil
	}
	compiled, known := c.patterns[pattern]
	if !known {
		compiled, _ = regexp.Compile("(?i)" + pattern) // one beyond RE2 is left to the server
		c.patterns[pattern] = compiled
	}
	if compiled != nil && !compiled.MatchString(text) {
		return faultf("pattern: it must match %.200s", pattern)
	}
	return nil
}

func (c *check) list(schema map[string]any, list []any) *fault {
	if f := checkSize(schema, "Items", len(list), len(list)); f != nil {
		return f
	}
	leading, _ := schema["prefixItems"].([]any)
	if tuple, ok := schema["items"].([]any); ok {
		leading = tuple
	}
	for i, element := range list {
		node := schema["items"]
		if i < len(leading) {
			node = leading[i]
		}
		if f := c.value(node, element, 0); f != nil {
			f.path = fmt.Sprintf("[%d]%s", i, f.path)
			return f
		}
	}
	return nil
}

func (c *check) object(schema, object map[string]any) *fault {
	properties, _ := schema["properties"].(map[string]any)
	required, _ := schema["required"].([]any)
	for _, key := range required {
		name, ok := key.(string)
		if _, given := object[name]; ok && !given && !c.partial && !mayBeLeftOut(properties[name]) {
			return faultf("missing keyword: :%s", name)
		}
	}
	closable := schema["patternProperties"] == nil && schema["allOf"] == nil && schema["anyOf"] == nil && schema["oneOf"] == nil
	for _, name := range slices.Sorted(maps.Keys(object)) {
		node, declared := properties[name]
		if !declared && closable {
			node = schema["additionalProperties"]
		}
		if f := c.value(node, object[name], 0); f != nil {
			f.path = "." + name + f.path
			return f
		}
	}
	return nil
}

// mayBeLeftOut reports whether a server fills in a property that it lists as required.
func mayBeLeftOut(property any) bool {
	schema, _ := property.(map[string]any)
	_, hasDefault := schema["default"]
	return hasDefault || schema["readOnly"] == true
}

// pointee follows a JSON pointer within the schema. It returns nil for any other reference.
func pointee(node any, ref string) any {
	ref, err := url.PathUnescape(ref)
	steps := strings.Split(ref, "/")
	if err != nil || steps[0] != "#" {
		return nil
	}
	for _, step := range steps[1:] {
		list, _ := node.([]any)
		table, _ := node.(map[string]any)
		node = table[strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")]
		if i, err := strconv.Atoi(step); err == nil && 0 <= i && i < len(list) {
			node = list[i]
		}
	}
	return node
}
