package ifc

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/adjutant/adjutant/internal/syntax/diag"
	"github.com/adjutant/adjutant/risk"
)

// maxExpandedBytes bounds what YAML aliases may expand to, counting a byte for each node.
const maxExpandedBytes = 2 * maxPolicyBytes

// A decoder reads a policy's tree and keeps the first fault.
type decoder struct {
	file     string
	fault    *PolicyError
	expanded int
}

// A value is one place in the format: its JSON Schema, and how to read it.
type value struct {
	schema func() schema
	read   func(n *yaml.Node, what string)
}

type schema = map[string]any

type key struct {
	name, doc string
	value
}

// Schema returns the JSON Schema of the policy format, with values in their
// usual letter case. Rules may use hostTags beside the built-in tags.
func Schema(hostTags ...risk.Tag) []byte {
	l := loader{tags: tagNames(hostTags)}
	s := l.nested(l.documentKeys(new(Document))).schema()
	s["$schema"], s["title"] = "https://json-schema.org/draft/2020-12/schema", "Adjutant policy"
	text, _ := json.MarshalIndent(s, "", "  ") // maps of strings and numbers always marshal
	return append(text, '\n')
}

func (d *decoder) failf(n *yaml.Node, format string, args ...any) {
	if d.fault == nil {
		d.fault = &PolicyError{d.file, n.Line, fmt.Sprintf(format, args...)}
	}
}

// expect follows an alias, and gives nil after any fault.
func (d *decoder) expect(n *yaml.Node, kind yaml.Kind, what, shape string) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if d.expanded += 1 + len(n.Value); d.expanded > maxExpandedBytes {
		d.failf(n, "the policy's aliases expand past %d MiB", maxExpandedBytes>>20)
	}
	if n.Tag == "!!null" {
		d.failf(n, "%s has no value: give it %s, or remove it", what, shape)
	} else if n.Kind != kind {
		d.failf(n, "%s must be %s", what, shape)
	}
	if d.fault != nil {
		return nil
	}
	return n
}

func (d *decoder) object(n *yaml.Node, what string, keys []key, required ...string) {
	if n = d.expect(n, yaml.MappingNode, what, "an object of keys and values"); n == nil {
		return
	}
	var seen []string
	for i := 0; i+1 < len(n.Content) && d.fault == nil; i += 2 {
		name := n.Content[i]
		at := slices.IndexFunc(keys, func(k key) bool { return k.name == name.Value })
		switch {
		case name.Tag == "!!merge":
			d.failf(name, "%s: YAML's merge key << is not supported: write the keys out", what)
		case at < 0:
			var names []string
			for _, k := range keys {
				names = append(names, k.name)
			}
			d.failf(name, "%s: %v", what, unknownName("key", names, name.Value))
		case slices.Contains(seen, name.Value):
			d.failf(name, "%s has the key %q twice: remove one", what, name.Value)
		default:
			seen = append(seen, name.Value)
			keys[at].read(n.Content[i+1], name.Value)
		}
	}
	for _, name := range required {
		if !slices.Contains(seen, name) {
			d.failf(n, "%s needs the key %q", what, name)
		}
	}
}

func (d *decoder) nested(keys []key, required ...string) value {
	return value{func() schema {
		properties := schema{}
		for _, k := range keys {
			property := k.schema()
			property["description"] = k.doc
			properties[k.name] = property
		}
		s := schema{"type": "object", "properties": properties, "additionalProperties": false}
		if len(required) > 0 {
			s["required"] = required
		}
		return s
	}, func(n *yaml.Node, what string) { d.object(n, what, keys, required...) }}
}

func (d *decoder) list(item value) value {
	return value{func() schema { return schema{"type": "array", "items": item.schema()} }, func(n *yaml.Node, what string) {
		if n = d.expect(n, yaml.SequenceNode, what, "a list"); n != nil {
			for _, child := range n.Content {
				if d.fault == nil {
					item.read(child, "an entry of "+what)
				}
			}
		}
	}}
}

// then runs check once v has been read without fault.
func (d *decoder) then(v value, check func() error) value {
	return value{v.schema, func(n *yaml.Node, what string) {
		v.read(n, what)
		if d.fault == nil {
			if err := check(); err != nil {
				d.failf(n, "%s: %v", what, err)
			}
		}
	}}
}

// optional reads a value that may be left out.
func optional[T any](into **T, of func(*T) value) value {
	var scratch T
	v := of(&scratch)
	return value{v.schema, func(n *yaml.Node, what string) {
		v.read(n, what)
		*into = new(scratch)
	}}
}

// entries reads a list. Each entry is read into one scratch value, which is then
// copied. An empty list is not nil.
func entries[T any](d *decoder, name string, into *[]T, of func(*T) value) value {
	var entry, zero T
	v := of(&entry)
	list := d.list(value{v.schema, func(n *yaml.Node, what string) {
		entry = zero
		if name != "" {
			what = fmt.Sprintf("%s[%d]", name, len(*into))
		}
		v.read(n, what)
		*into = append(*into, entry)
	}})
	return value{list.schema, func(n *yaml.Node, what string) {
		*into = []T{}
		list.read(n, what)
	}}
}

func (d *decoder) texts(into *[]string) value { return entries(d, "", into, d.text) }

// at notes the line on which v is written.
func at(line *int, v value) value {
	return value{v.schema, func(n *yaml.Node, what string) {
		*line = n.Line
		v.read(n, what)
	}}
}

// word reads one of names, as it is spelled there.
func word[T ~string](d *decoder, names []string, into *T) value {
	var i int
	return d.then(choice(d, names, &i), func() error {
		*into = T(names[i])
		return nil
	})
}

// scalar reads text that parse must accept; shape says what that is.
func (d *decoder) scalar(jsonType any, shape string, parse func(string) bool) value {
	return value{func() schema { return schema{"type": jsonType} }, func(n *yaml.Node, what string) {
		if n = d.expect(n, yaml.ScalarNode, what, shape); n != nil && !parse(n.Value) {
			d.failf(n, "%s must be %s, not %q", what, shape, diag.Clip(n.Value))
		}
	}}
}

func (d *decoder) text(into *string) value {
	return d.scalar("string", "some text", func(s string) bool {
		*into = s
		return s != ""
	})
}

func (d *decoder) boolean(into *bool) value {
	return d.scalar("boolean", "true or false", func(s string) bool {
		*into = strings.EqualFold(s, "true")
		return *into || strings.EqualFold(s, "false")
	})
}

// wholeNumber also takes "10.0" and "1e6", which JSON counts as integers.
func wholeNumber(s string) (int64, bool) {
	f, err := strconv.ParseFloat(strings.ReplaceAll(s, "_", ""), 64)
	return int64(f), err == nil && f == math.Trunc(f) && math.Abs(f) <= 1<<53
}

func (d *decoder) integer(into *int) value {
	return d.scalar("integer", "a whole number", func(s string) bool {
		n, ok := wholeNumber(s)
		*into = int(n)
		return ok && int64(*into) == n
	})
}

func count[T int | int64](d *decoder, into *T) value {
	return d.scalar("integer", "a whole number above 0", func(s string) bool {
		n, ok := wholeNumber(s)
		*into = T(n)
		return ok && n > 0 && int64(*into) == n
	})
}

func (d *decoder) duration(into *time.Duration) value {
	return d.scalar("string", `a time above 0 with a unit, such as "500ms", "10s" or "2m"`, func(s string) bool {
		var err error
		*into, err = time.ParseDuration(strings.ToLower(strings.ReplaceAll(s, " ", "")))
		return err == nil && *into > 0
	})
}

func (d *decoder) size(into *int64) value {
	return d.scalar([]string{"string", "integer"}, `a size above 0, such as "512KiB" or "256MiB"`, func(s string) bool {
		var err error
		*into, err = ParseSize(s)
		return err == nil
	})
}

// ParseSize reads a positive number of bytes as a policy's limits spell it,
// such as "4096", "64MiB" or "1.5 GB".
func ParseSize(text string) (int64, error) {
	lower := strings.ToLower(strings.TrimSpace(text))
	digits := strings.TrimRight(lower, "kmgib")
	unit := map[string]float64{
		"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9,
		"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30,
	}[lower[len(digits):]]
	n, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if n *= unit; err == nil && n >= 1 && n <= 1<<62 {
		return int64(n), nil
	}
	return 0, fmt.Errorf("%q is not a size: write one such as 512KiB or 256MiB", text)
}

// choice reads one of names, as its index.
func choice[T ~uint8 | int](d *decoder, names []string, into *T) value {
	return value{func() schema { return schema{"enum": names} }, func(n *yaml.Node, what string) {
		if n = d.expect(n, yaml.ScalarNode, what, "one name, such as "+names[0]); n != nil {
			i, err := findName(what, names, strings.TrimSpace(n.Value))
			*into = T(i)
			if err != nil {
				d.failf(n, "%v", err)
			}
		}
	}}
}
