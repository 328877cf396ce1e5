// Package hint suggests what a script may have meant, for an error's report.
package hint

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/syntax/diag"
)

// maxHintKeys bounds the keys that a misspelt one is compared with.
const maxHintKeys = 1000

// Exception returns what the script may have meant by a name or key that was
// not found, or "". Libraries lists those that it could require.
func Exception(c *rt.Call, libraries []*rt.Library, exception rt.Value, details *rt.Exception) string {
	receiver, known := c.Ivar(exception, rt.FieldReceiver)
	if details.Hint != "" || !known {
		return details.Hint
	}
	var wanted string
	var candidates []string
	if key, ok := c.Ivar(exception, rt.FieldKey); ok && c.Kind(receiver) == rt.KindHash {
		wanted = c.Inspect(key)
		for other := range c.Hash(receiver).All {
			if kind := c.Kind(other); len(candidates) < maxHintKeys && (kind == rt.KindString || kind == rt.KindSymbol) {
				candidates = append(candidates, c.Inspect(other))
			}
		}
	} else if name, ok := c.Ivar(exception, rt.FieldName); ok && c.Kind(name) == rt.KindSymbol {
		wanted = c.Symbol(name).String()
		if slices.Contains(socketClasses, wanted) {
			return onlyHTTP
		}
		if library := providerOf(c, libraries, receiver, c.Symbol(name)); library != "" {
			return `add require "` + library + `"`
		}
		candidates = slices.Concat(namesOf(c, receiver, wanted), details.Locals())
	}
	if nearest := diag.Nearest(wanted, candidates); nearest != "" {
		return "did you mean " + nearest + "?"
	}
	return ""
}

// namesOf lists the receiver's constants or methods, whichever wanted looks like.
func namesOf(c *rt.Call, receiver rt.Value, wanted string) (names []string) {
	in := c.Interp()
	if c.Kind(receiver) == rt.KindClass && wanted != "" && wanted[0] >= 'A' && wanted[0] <= 'Z' {
		for _, class := range append(slices.Clip(in.Ancestors(c.Class(receiver))), rt.ObjectClass) {
			for _, constant := range in.OwnConstants(class) {
				names = append(names, constant.Name.String())
			}
		}
		return names
	}
	if c.IsNil(receiver) { // the mistake is the nil, not the spelling
		return nil
	}
	for _, class := range in.Ancestors(c.DispatchClass(receiver)) {
		for _, m := range in.OwnMethods(class) {
			if m.Kind != rt.MethodUndefined && (m.Visibility == rt.Public || !class.IsShared() || c.Identical(receiver, in.Main())) {
				names = append(names, m.Name.String())
			}
		}
	}
	return names
}

// providerOf names a library that is not loaded and would define the name.
func providerOf(c *rt.Call, libraries []*rt.Library, receiver rt.Value, name *rt.Symbol) string {
	in := c.Interp()
	return Provider(libraries, in.Loaded(), name.String(), func(k *rt.Class) bool { return c.IsA(receiver, k) })
}

// Provider names one of libraries that is not loaded, and that defines a top-level
// constant, or a method of a class that accepts is true of. It returns "" if none does.
func Provider(libraries, loaded []*rt.Library, name string, accepts func(*rt.Class) bool) string {
	for _, library := range libraries {
		if slices.Contains(loaded, library) {
			continue
		}
		if definesConstant(library.Source, name) {
			return library.Names[0]
		}
		library.Declare()
		for _, x := range library.Extensions() {
			if x.Constant != nil && x.Constant.Name.String() == name && x.Class == rt.ObjectClass ||
				x.Method != nil && x.Method.Name.String() == name && accepts(x.Class) {
				return library.Names[0]
			}
		}
	}
	return ""
}

// definesConstant reports whether a library's Ruby opens a class or module of
// that name at its top level.
func definesConstant(source, name string) bool {
	for line := range strings.Lines(source) {
		if strings.HasPrefix(line, "class ") || strings.HasPrefix(line, "module ") {
			if strings.Fields(line)[1] == name {
				return true
			}
		}
	}
	return false
}
