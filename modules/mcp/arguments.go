package mcp

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/convert"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/syntax/diag"
	rubyjson "github.com/adjutant/adjutant/modules/internal/stdlib/json"
)

const (
	// maxArgumentDepth is past any real argument, and ends one that contains itself.
	maxArgumentDepth = 100
	// nodeBytes is what a value takes besides its text, in Go data and in JSON.
	nodeBytes = 64
)

// arguments are one call's, read once: as JSON in the script's order for the
// server, and as Go data for the gate.
type arguments struct {
	text   []byte
	named  map[string]any
	labels []gate.Argument
}

// readArguments takes keywords, a hash, or both. The call's total gains only the
// labels of the names.
func (t *tool) readArguments(c *rt.Call, args rt.Args) *arguments {
	a := &arguments{text: []byte("{"), named: map[string]any{}}
	var keys, values []rt.Value
	take := func(given *rt.Hash) {
		for key, value := range given.All {
			keys, values = append(keys, key), append(values, value)
		}
	}
	if len(args) > 0 {
		if c.Kind(args[0]) != rt.KindHash || len(args) > 1 {
			c.Raise(rt.ArgumentError, "a tool takes keyword arguments: %s", t.signature())
		}
		take(c.Hash(args[0]))
	}
	if keywords := c.Keywords(); keywords != nil {
		take(keywords)
	}
	for i, key := range keys {
		name := keyText(c, key)
		f := t.input.field(name)
		if f != nil {
			name = f.name
		} else if !t.input.open {
			t.refuseKeyword(c, name)
		}
		label := c.Measure(func(c *rt.Call) {
			if f == nil || f.required || f.may("null") || !c.IsNil(values[i]) { // nil is Ruby for leaving it out
				a.member(c, a.named, name, values[i], 0)
			}
		})
		a.labels = append(a.labels, gate.Argument{Name: name, Label: label})
	}
	a.text = append(a.text, '}')
	return a
}

// replace puts a guard's values in the place of arguments, and of their labels.
func (a *arguments) replace(c *rt.Call, rebuilt map[string]any) {
	next := arguments{text: []byte("{"), named: map[string]any{}}
	eachMember(a.text, func(name string, value json.RawMessage) {
		if _, replaced := rebuilt[name]; !replaced {
			next.member(c, next.named, name, rubyjson.Decode(c, value), 0)
		}
	})
	next.labels = slices.DeleteFunc(slices.Clone(a.labels), func(old gate.Argument) bool {
		_, replaced := rebuilt[old.Name]
		return replaced
	})
	for _, name := range slices.Sorted(maps.Keys(rebuilt)) {
		next.member(c, next.named, name, convert.FromGo(c, rebuilt[name], nil), 0)
		next.labels = append(next.labels, gate.Argument{Name: name})
	}
	clear(a.named) // the gate may hold this very map
	maps.Copy(a.named, next.named)
	a.text, a.labels = append(next.text, '}'), next.labels
}

func (t *tool) refuseKeyword(c *rt.Call, name string) {
	known := make([]string, len(t.input.fields))
	for i, f := range t.input.fields {
		known[i] = f.name
	}
	advice := ""
	if nearest := diag.Nearest(name, known); nearest != "" {
		advice = fmt.Sprintf(" (did you mean %s?)", nearest)
	}
	c.Raise(rt.ArgumentError, "unknown keyword: :%s%s. The signature is %s", name, advice, t.signature())
}

// check raises unless the arguments fit the tool's schema.
func (t *tool) check(c *rt.Call, a *arguments) {
	err := t.validate()(a.named)
	for _, f := range t.input.fields {
		if _, given := a.named[f.name]; f.required && !given {
			err = fmt.Errorf("missing keyword: :%s", f.name)
			break
		}
	}
	if err != nil {
		for _, argument := range a.labels {
			c.AddLabel(argument.Label)
		}
		c.Raise(rt.ArgumentError, "%s. The signature is %s", err, t.signature())
	}
}

func keyText(c *rt.Call, key rt.Value) string {
	if c.Kind(key) == rt.KindSymbol {
		return c.Symbol(key).String()
	}
	return strings.Clone(c.ToS(key).Text())
}

func (a *arguments) member(c *rt.Call, into map[string]any, name string, v rt.Value, depth int) {
	if _, taken := into[name]; taken {
		c.Raise(rt.ArgumentError, "the key %q is given twice", name)
	}
	if len(into) > 0 {
		a.text = append(a.text, ',')
	}
	a.string(c, name)
	a.text = append(a.text, ':')
	into[name] = a.value(c, v, depth+1)
}

// value writes v as JSON, and gives the same as Go data.
func (a *arguments) value(c *rt.Call, v rt.Value, depth int) any {
	c.Step(1)
	if c.Charge(nodeBytes); depth > maxArgumentDepth {
		c.Raise(rt.ArgumentError, "an argument contains itself, or is nested more than %d deep", maxArgumentDepth)
	}
	switch c.Kind(v) {
	case rt.KindArray:
		from, list := c.Array(v), []any{}
		a.text = append(a.text, '[')
		for i := 0; i < from.Len(); i++ {
			if i > 0 {
				a.text = append(a.text, ',')
			}
			list = append(list, a.value(c, from.At(i), depth+1))
		}
		a.text = append(a.text, ']')
		return list
	case rt.KindHash:
		table := map[string]any{}
		a.text = append(a.text, '{')
		for key, element := range c.Hash(v).All {
			a.member(c, table, keyText(c, key), element, depth)
		}
		a.text = append(a.text, '}')
		return table
	}
	data := convert.ToGo(c, v)
	switch x := data.(type) {
	case nil:
		a.text = append(a.text, "null"...)
	case bool, int64, *big.Int:
		a.text = fmt.Append(a.text, x)
	case float64:
		if math.IsNaN(x) || math.IsInf(x, 0) {
			c.Raise(rt.ArgumentError, "NaN and Infinity cannot be sent to a tool")
		}
		digits := strconv.FormatFloat(x, 'g', -1, 64)
		if a.text = append(a.text, digits...); !strings.ContainsAny(digits, ".e") {
			a.text = append(a.text, ".0"...)
		}
	case string:
		a.string(c, x)
	case time.Time:
		return a.string(c, x.Format(time.RFC3339Nano))
	case []any:
		return a.value(c, c.Send(v, rt.Intern("to_a")), depth+1)
	case map[string]any: // a Struct or the like, whose order that has lost
		return a.value(c, c.Send(v, rt.Intern("to_h")), depth+1)
	default:
		c.Raise(rt.TypeError, "a %s cannot be sent to a tool", c.ClassOf(v))
	}
	return data
}

func (a *arguments) string(c *rt.Call, s string) string {
	if !utf8.ValidString(s) {
		c.Raise(rt.ArgumentError, "a tool takes only UTF-8 text: encode other bytes, as with [bytes].pack(\"m0\")")
	}
	c.Charge(2 * len(s))
	a.text = appendString(a.text, s)
	return s
}

// appendString writes a JSON string with no more escapes than JSON needs.
func appendString(out []byte, s string) []byte {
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
