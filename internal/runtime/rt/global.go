package rt

import (
	"maps"
	"slices"
	"strings"
)

// Global is a global variable that a library computes.
type Global struct {
	// Class is the class of its usual value, for the walker. It may be nil.
	Class *Class
	Get   func(c *Call) Value
	Set   func(c *Call, v Value) // nil makes the variable read-only
}

// global is one interpreter's variable, shared by its aliases.
type global struct {
	value    Value
	computed *Global
	assigned bool
}

func (in *Interp) global(name *Symbol) *global {
	g := in.globals[name]
	if g == nil {
		if in.globals == nil {
			in.globals = map[*Symbol]*global{}
		}
		in.charge(methodSize)
		g = &global{computed: coreLibrary.globals[name]}
		in.globals[name] = g
	}
	return g
}

// RawGlobal is where a global variable keeps its value, if it has been assigned
// and is not computed.
func (in *Interp) RawGlobal(name *Symbol) *Value {
	if g := in.globals[name]; g != nil && g.assigned && g.computed == nil {
		return &g.value
	}
	return nil
}

// Global reads a global variable.
func (c *Call) Global(name *Symbol) Value {
	g := c.in.global(name)
	if g.computed != nil {
		return g.computed.Get(c)
	}
	return g.value
}

// SetGlobal writes a global variable.
func (c *Call) SetGlobal(name *Symbol, v Value) {
	switch g := c.in.global(name); {
	case g.computed == nil:
		g.value, g.assigned = v, true
	case g.computed.Set == nil:
		c.RaiseName(NameError, Nil, name, "%s is a read-only variable", name)
	default:
		g.computed.Set(c, v)
	}
}

// HasGlobal reports whether a global variable has a value.
func (in *Interp) HasGlobal(name *Symbol) bool {
	g := in.global(name)
	return g.assigned || g.computed != nil || name.name == "$_"
}

// AliasGlobal makes name another name for old.
func (in *Interp) AliasGlobal(name, old *Symbol) {
	g := in.global(old)
	in.globals[name] = g
}

// GlobalNames lists the global variables, by name.
func (in *Interp) GlobalNames() []*Symbol {
	names := slices.AppendSeq(slices.Collect(maps.Keys(coreLibrary.globals)), maps.Keys(in.globals))
	slices.SortFunc(names, func(a, b *Symbol) int { return strings.Compare(a.name, b.name) })
	return slices.Compact(names)
}

// LineNumber is $., which is not read by being given.
func (c *Call) LineNumber() Value {
	if n := c.in.lineNumber; n.RawKind() == KindInt {
		return n
	}
	return Int(0)
}

// SetLineNumber sets $. to an integer, labelled with all that the call has read.
func (c *Call) SetLineNumber(n Value) { c.in.lineNumber = c.Labelled(n) }
