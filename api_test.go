package adjutant_test

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

var updateAPI = flag.Bool("update-api", false, "rewrite testdata/api.txt")

const (
	modulePath = "github.com/adjutant/adjutant"
	apiListing = "testdata/api.txt"
)

// forHosts are the packages beneath modules that a host may use. The rest are the Ruby libraries.
var forHosts = []string{"modules/effects", "modules/mcp", "modules/sample"}

// TestTheAPIIsAsListed fails at any change to what hosts can use. Once a line has
// been released it must stay; a new one is added with -update-api.
func TestTheAPIIsAsListed(t *testing.T) {
	if testing.Short() {
		t.Skip("it loads every package")
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, "./...")
	require.NoError(t, err)
	var listing []string
	for _, p := range loaded {
		require.Empty(t, p.Errors)
		if p.Name == "main" || regexp.MustCompile(`/(internal|samples)\b`).MatchString(p.PkgPath) {
			continue
		}
		name := shortPath(p.Types)
		if strings.HasPrefix(name, "modules") && !slices.Contains(forHosts, name) {
			// The Ruby libraries export names for one another, and must give hosts no name for the runtime's types.
			for _, line := range exportsOf(p.Types) {
				assert.NotRegexp(t, `^type \w+ = `, line, name)
			}
			continue
		}
		for _, line := range exportsOf(p.Types) {
			assert.NotContains(t, line, "internal/", "%s shows hosts an internal type", name)
			listing = append(listing, name+": "+line+"\n")
		}
	}
	slices.Sort(listing)
	if *updateAPI {
		require.NoError(t, os.WriteFile(apiListing, []byte(strings.Join(listing, "")), 0o644))
	}
	listed, err := os.ReadFile(apiListing)
	require.NoError(t, err)
	assert.Empty(t, cmp.Diff(slices.Collect(strings.Lines(strings.ReplaceAll(string(listed), "\r\n", "\n"))), listing))
}

func shortPath(p *types.Package) string {
	return strings.TrimPrefix(strings.Replace(p.Path(), modulePath, "adjutant", 1), "adjutant/")
}

// exportsOf gives a line for each exported name, field and method.
func exportsOf(p *types.Package) (lines []string) {
	qualify := func(other *types.Package) string {
		if other == p {
			return ""
		}
		return shortPath(other)
	}
	add := func(format string, a ...any) { lines = append(lines, fmt.Sprintf(format, a...)) }
	for _, name := range p.Scope().Names() {
		switch object := p.Scope().Lookup(name).(type) {
		case *types.Const:
			if object.Exported() {
				add("%s = %s", types.ObjectString(object, qualify), object.Val().ExactString())
			}
		case *types.TypeName:
			if object.Exported() {
				lines = append(lines, membersOf(object, qualify)...)
			}
		default:
			if object.Exported() {
				add("%s", types.ObjectString(object, qualify))
			}
		}
	}
	return lines
}

func membersOf(object *types.TypeName, qualify types.Qualifier) (lines []string) {
	fields, isStruct := object.Type().Underlying().(*types.Struct)
	if !isStruct || object.IsAlias() {
		lines = append(lines, types.ObjectString(object, qualify))
	} else {
		lines = append(lines, "type "+object.Name()+" struct")
		for i := range fields.NumFields() {
			if f := fields.Field(i); f.Exported() {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("type %s, field %s %s %s", object.Name(), f.Name(), types.TypeString(f.Type(), qualify), fields.Tag(i))))
			}
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		if m := method.Obj(); m.Exported() && !object.IsAlias() {
			lines = append(lines, fmt.Sprintf("type %s, method %s%s", object.Name(), m.Name(), strings.TrimPrefix(types.TypeString(m.Type(), qualify), "func")))
		}
	}
	return lines
}
