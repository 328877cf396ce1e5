package upstream

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"
	"unicode"

	"github.com/adjutant/adjutant/internal/data"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules"
)

func methodName(tool string) string {
	name := strings.Join(data.Words(tool), "_")
	if name == "" || unicode.IsDigit([]rune(name)[0]) {
		name = strings.TrimSuffix("tool_"+name, "_")
	}
	if reserved().methods[name] {
		name += "_tool"
	}
	return name
}

func moduleName(server string) string {
	var name []rune
	for _, word := range data.Words(server) {
		letters := []rune(word)
		name = append(append(name, unicode.ToUpper(letters[0])), letters[1:]...)
	}
	switch {
	case len(name) == 0 || !unicode.IsUpper(name[0]):
		return "Server" + string(name)
	case reserved().constants[strings.ToLower(string(name))]:
		return string(name) + "Server"
	}
	return string(name)
}

// distinctNames converts names. Where several come out the same, one that needed
// no change keeps the result and the others gain a digest of their own spelling,
// so that no name depends on the order of the list.
func distinctNames(given []string, convert func(string) string) []string {
	names, uses := make([]string, len(given)), map[string]int{}
	for i, name := range given {
		names[i] = convert(name)
		uses[names[i]]++
	}
	for i, name := range names {
		if uses[name] > 1 && name != given[i] {
			sum := sha256.Sum256([]byte(given[i]))
			for names[i] = fmt.Sprintf("%s_%x", name, sum[:2]); uses[names[i]] > 0; {
				names[i] += "_"
			}
			uses[names[i]]++
		}
	}
	return names
}

// reservedNames are Ruby's own, with constants in lower case.
type reservedNames struct{ methods, constants map[string]bool }

var reserved = sync.OnceValue(func() reservedNames {
	modules.Core()
	r := reservedNames{map[string]bool{}, map[string]bool{"mcp": true}}
	var pristine rt.Interp
	for _, class := range pristine.Ancestors(rt.ModuleClass) {
		for _, m := range pristine.OwnMethods(class) {
			// Kernel's private functions, such as open, are no loss to a module.
			if m.Visibility != rt.Private || class != rt.KernelModule {
				r.methods[m.Name.String()] = true
			}
		}
	}
	// Ruby calls these by itself on whatever it is given.
	for name := range strings.FieldsSeq("call coerce each initialize_copy initialize_dup initialize_clone " +
		"to_a to_ary to_f to_h to_hash to_i to_int to_io to_json to_path to_proc to_str to_sym") {
		r.methods[name] = true
	}
	for _, constant := range pristine.OwnConstants(rt.ObjectClass) {
		r.constants[strings.ToLower(constant.Name.String())] = true
	}
	for _, library := range new(modules.Registry).All() {
		for _, feature := range library.Names {
			outer, _, _ := strings.Cut(feature, "/")
			r.constants[strings.Join(data.Words(outer), "")] = true
		}
	}
	return r
})

// IsReserved reports whether every Ruby module has a method of this name, or Ruby calls one by itself.
func IsReserved(method string) bool { return reserved().methods[method] }
