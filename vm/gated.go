package vm

import (
	"maps"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/toolcall"
	"github.com/adjutant/adjutant/risk"
)

// tool declares the function as a tool. Classes are those of its module.
func (f *Function) tool(module string, classes map[string]*rt.Class) *toolcall.Tool {
	perform := func(run func(*Call) (any, error), simulating bool) toolcall.Perform {
		return func(tc *toolcall.Call) toolcall.Result {
			return (&Call{function: f, classes: classes, simulating: simulating}).run(tc, run)
		}
	}
	t := &toolcall.Tool{
		Parties: f.Parties, Entry: func(c *toolcall.Call) (string, string) { return "host", c.Method().Native.Name },
		Server: module, Bind: bind, Form: toolcall.AsValues, Accepts: accepts, Subjects: f.subjects,
		Invoke: perform(f.Run, false), Changes: !f.Simulated && slices.ContainsFunc(f.Profile.Tags, changesWorld),
		ErrorClass: func(c *toolcall.Call, name string) *rt.Class {
			if class := findClass(name, classes); class != nil && c.Interp().Inherits(class, rt.ExceptionClass) {
				return class
			}
			return rt.RuntimeError
		},
	}
	if f.Simulate != nil {
		t.Simulate = perform(f.Simulate, true)
	}
	return t
}

func changesWorld(tag risk.Tag) bool {
	return tag != risk.ReadsFiles && tag != risk.Recursive && tag != risk.WritesOutput
}

// bind names the positional arguments by the signature, and then the keywords in order of name.
func bind(c *toolcall.Call, args rt.Args) (arguments []toolcall.Argument) {
	names := c.Method().Native.Positional
	for i, v := range args {
		name, rest := strings.CutPrefix(names[min(i, len(names)-1)], "*")
		arguments = append(arguments, toolcall.Argument{Name: name, Value: v, Rest: rest, Position: i + 1})
	}
	keywords := map[string]rt.Value{}
	if given := c.Call.Keywords(); given != nil {
		for key, value := range given.All {
			keywords[c.Symbol(key).String()] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(keywords)) {
		arguments = append(arguments, toolcall.Argument{Name: name, Value: keywords[name]})
	}
	return arguments
}

// accepts reports whether the signature has a place for a guard's value. A positional
// argument needs all the earlier ones, and a splat cannot be rebuilt.
func accepts(c *toolcall.Call, name string) bool {
	native := c.Method().Native
	if i := slices.Index(native.Positional, name); i >= 0 {
		return i == 0 || slices.ContainsFunc(c.Arguments, func(a toolcall.Argument) bool { return a.Name == native.Positional[i-1] })
	}
	return !slices.Contains(native.Positional, "*"+name) &&
		(native.AnyKeyword || slices.ContainsFunc(native.Keywords, func(k rt.KeywordParameter) bool { return k.Name == name }))
}

// takeArguments sorts the call's arguments back into positional ones and keywords.
func (c *Call) takeArguments(tc *toolcall.Call) {
	for _, a := range tc.Arguments {
		position := a.Position
		if a.Rebuilt {
			position = slices.Index(tc.Method().Native.Positional, a.Name) + 1
		}
		if position > 0 {
			c.args = append(c.args, make([]rt.Value, max(position-len(c.args), 0))...)
			c.args[position-1] = a.Value
			continue
		}
		if c.keywords == nil {
			c.keywords = map[string]rt.Value{}
		}
		c.keywords[a.Name] = a.Value
	}
}

// subjects lists what the parameters of ActsOn name or, with none given, the function itself.
func (f *Function) subjects(c *toolcall.Call) (subjects []toolcall.Subject) {
	for _, s := range f.ActsOn {
		if a, given := argumentFor(c, s); given {
			subjects = append(subjects, c.SubjectNamed(s.Kind, a))
		}
	}
	if subjects == nil {
		subjects = []toolcall.Subject{{Subject: ifc.Subject{Kind: ifc.Tool, Name: c.Method().Native.Name}}}
	}
	for i := range subjects {
		subjects[i].Simulated = f.Simulated
	}
	return subjects
}

func argumentFor(c *toolcall.Call, s Subject) (toolcall.Argument, bool) {
	for _, a := range c.Arguments {
		if a.Name == s.Parameter && c.Named[a.Name] != nil {
			a.Plain = c.Named[a.Name]
			return a, true
		}
	}
	return toolcall.Argument{}, false
}
