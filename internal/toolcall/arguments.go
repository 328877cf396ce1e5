package toolcall

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/convert"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// Form says how a tool takes its arguments.
type Form uint8

// The forms.
const (
	// AsJSON refuses whatever JSON cannot hold.
	AsJSON Form = iota
	// AsValues replaces each argument's Value with a copy that no script can reach.
	AsValues
)

// Argument is one argument of a call.
type Argument struct {
	Name  string
	Value rt.Value
	// Position counts from 1 for a positional argument, and is 0 for a keyword.
	Position int
	// Rest says that it is one element of the list called Name.
	Rest bool
	// OmitNil says that nil is Ruby's way of leaving it out.
	OmitNil bool
	// Target says that it only chooses what the call acts on. The tool is not sent
	// it as data, and a guard cannot replace it.
	Target bool

	// Plain and Label are set when the argument is read. The label is that of
	// everything which can be reached from it.
	Plain any
	Label gate.Label
	// Rebuilt says that a guard supplied it.
	Rebuilt bool

	member []byte     // "name":value, or nil if it is not sent as JSON
	sealed gate.Label // the part of Label that is masked in Plain
}

// Keywords names the entries of a hash, which may be nil, and then the call's
// keywords. The call's total gains only the labels of the names.
func (c *Call) Keywords(hash *rt.Hash) (arguments []Argument) {
	var keys []rt.Value
	for _, given := range []*rt.Hash{hash, c.Call.Keywords()} {
		if given == nil {
			continue
		}
		for key, value := range given.All {
			keys, arguments = append(keys, key), append(arguments, Argument{Value: value})
		}
	}
	for i, key := range keys { // to_s is script code, which could change the hash
		arguments[i].Name = keyText(c.Call, key)
	}
	return arguments
}

func keyText(c *rt.Call, key rt.Value) string {
	if c.Kind(key) == rt.KindSymbol {
		return c.Symbol(key).String()
	}
	return strings.Clone(c.ToS(key).Text())
}

func (c *Call) readArguments() {
	for i := range c.Arguments {
		c.read(&c.Arguments[i])
	}
	c.Named = map[string]any{}
	c.gather()
	if c.tool.Check != nil {
		c.tool.Check(c)
	}
}

// read is the one place where an argument's content is looked at. Its label stays
// out of the call's total, so that the gate can tell the arguments apart.
func (c *Call) read(a *Argument) {
	a.Label = c.Measure(func(inner *rt.Call) {
		switch {
		case a.OmitNil && inner.IsNil(a.Value):
		case a.Target:
			a.Plain = convert.ToGo(inner, a.Value)
		case c.tool.Form == AsJSON:
			w := jsonWriter{c: inner}
			a.Plain = w.member(a.Name, a.Value, 0)
			a.member, a.sealed = w.text, w.sealed
		default:
			a.Value = convert.Snapshot(inner, a.Value)
			if inner.Kind(a.Value) != rt.KindProc {
				var shown rt.Value
				shown, a.sealed = masked(inner, a.Value)
				a.Plain = convert.ToGo(inner, shown)
			}
		}
	})
	a.Label = c.Interp().Labels.Join(a.Label, a.sealed)
}

// gather fills Named and JSON from the arguments. It keeps the same map, which the gate may hold.
func (c *Call) gather() {
	clear(c.Named)
	c.JSON = []byte("{")
	for _, a := range c.Arguments {
		earlier, taken := c.Named[a.Name]
		switch {
		case a.Target, c.tool.Form == AsJSON && a.member == nil:
		case a.Rest:
			list, _ := earlier.([]any)
			c.Named[a.Name] = append(list, a.Plain)
		case taken && c.tool.Form == AsJSON:
			c.Raise(rt.ArgumentError, "the key %q is given twice", a.Name)
		default:
			if len(c.JSON) > 1 {
				c.JSON = append(c.JSON, ',')
			}
			c.Named[a.Name], c.JSON = a.Plain, append(c.JSON, a.member...)
		}
	}
	c.JSON = append(c.JSON, '}')
}

// rebuild puts a guard's values in the place of arguments, and of their labels.
func (c *Call) rebuild(rebuilt map[string]any) {
	c.Arguments = slices.DeleteFunc(c.Arguments, func(a Argument) bool {
		_, replaced := rebuilt[a.Name]
		return replaced && !a.Target
	})
	for _, name := range slices.Sorted(maps.Keys(rebuilt)) {
		a := Argument{Name: name, Value: convert.FromGo(c.Call, rebuilt[name], nil), Rebuilt: true}
		c.read(&a)
		c.Arguments = append(c.Arguments, a)
	}
	c.gather()
	for _, a := range c.Arguments {
		if a.Rebuilt && c.tool.Accepts != nil && !c.tool.Accepts(c, a.Name) {
			c.CheckGate(fmt.Errorf("policy: a guard rebuilds %q, which this call of %s cannot be given", a.Name, c.Method().Native.Name))
		}
	}
}

// Reject raises an error whose message depends on the arguments.
func (c *Call) Reject(class *rt.Class, format string, args ...any) {
	for _, a := range c.Arguments {
		c.AddLabel(c.Interp().Labels.Without(a.Label, a.sealed))
	}
	c.Raise(class, format, args...)
}
