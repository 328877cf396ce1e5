package walker_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/walker"
	"github.com/adjutant/adjutant/internal/walker/natives"
	"github.com/adjutant/adjutant/modules"
	"github.com/adjutant/adjutant/parser"
	"github.com/adjutant/adjutant/risk"
)

// world is a small stand-in for the libraries.
type world struct {
	loaded   []*walker.Library
	features map[string]*walker.Library
	files    map[string]*ast.Program
}

func (w *world) Loaded() []*walker.Library              { return w.loaded }
func (w *world) Require(feature string) *walker.Library { return w.features[feature] }
func (w *world) Features() []string                     { return []string{"csv", "journal", "pathname", "tools"} }

func (w *world) Files(_ string, accepts func(string) bool) (files []walker.File) {
	for path, p := range w.files {
		if accepts(path) {
			files = append(files, walker.File{Path: path, Program: p})
		}
	}
	return files
}

func methods(prefix, pure string, special ...*walker.Native) map[string]*walker.Native {
	table := map[string]*walker.Native{}
	for _, name := range strings.Fields(pure) {
		table[name] = &walker.Native{Name: prefix + name}
	}
	for _, native := range special {
		table[strings.TrimPrefix(native.Name, prefix)] = native
	}
	return table
}

var (
	reads   = risk.Profile{Tags: []risk.Tag{risk.ReadsFiles}}
	writes  = risk.Profile{Tags: []risk.Tag{risk.WritesFiles}, Severity: risk.Warning, Reversible: risk.No}
	deletes = risk.Profile{Tags: []risk.Tag{risk.DeletesFiles}, Severity: risk.Error, Reversible: risk.No}
	runs    = risk.Profile{Tags: []risk.Tag{risk.ExecutesCode}, Severity: risk.Error, Reversible: risk.No}
	path    = []walker.Subject{{Kind: "File"}}
	text    = []string{"String"}
	number  = []string{"Integer"}
)

// coreLibrary returns the runtime's own core, whose declarations the walker relies on.
func coreLibrary() *walker.Library {
	modules.Core()
	return new(natives.World).Loaded()[0]
}

func fileLibrary() *walker.Library {
	open := &walker.Native{
		Name: "File.open", Subjects: path, Once: true, Returns: []string{"File", "block"}, Yields: []string{"File"},
		Profile: risk.Profile{Tags: []risk.Tag{risk.ReadsFiles, risk.WritesFiles}, Severity: risk.Warning},
	}
	open.Narrow = func(args walker.Arguments) risk.Profile {
		if len(args.Positional) < 2 || args.Positional[1] == (walker.Literal{Text: "r", Known: true}) {
			return reads
		}
		return open.Profile
	}
	return &walker.Library{Classes: map[string]*walker.Class{"File": {
		Includes: []string{"Enumerable"},
		ClassMethods: methods("File.", "join", open,
			&walker.Native{Name: "File.read", Profile: reads, Subjects: path, MinArgs: 1, Returns: text},
			&walker.Native{Name: "File.foreach", Enumerates: true, Profile: reads, Subjects: path, MinArgs: 1, Returns: []string{"nil"}, Yields: text},
			&walker.Native{Name: "File.write", Profile: writes, Subjects: path, MinArgs: 2, Returns: number},
			&walker.Native{Name: "File.delete", Profile: deletes, Subjects: []walker.Subject{{Kind: "File", Rest: true}}, Returns: number}),
		Methods: methods("File#", "close",
			&walker.Native{Name: "File#write", Profile: writes, Returns: number},
			&walker.Native{Name: "File#each", Profile: reads, Returns: []string{"self"}, Yields: text}),
	}}}
}

var testWorld = sync.OnceValue(func() *world {
	parse := func(file, src string) *ast.Program {
		p, err := parser.Parse(file, []byte(src))
		if err != nil {
			panic(err)
		}
		return p
	}
	return &world{
		loaded: []*walker.Library{coreLibrary(), fileLibrary()},
		files:  map[string]*ast.Program{"cleanup": parse("cleanup.rb", "\n\ndef clean(x) = File.delete(x)")},
		features: map[string]*walker.Library{
			"pathname": {Classes: map[string]*walker.Class{"Pathname": {
				Methods: methods("Pathname#", "parent", &walker.Native{Name: "Pathname#delete", Profile: deletes}),
			}}},
			"csv": {Classes: map[string]*walker.Class{"CSV": {
				ClassMethods: methods("CSV.", "", &walker.Native{Name: "CSV.read", Returns: []string{"data"}, Calls: []string{"File.open(...)"}}),
				Methods:      methods("CSV#", "", &walker.Native{Name: "CSV#<<", Returns: []string{"self"}, Calls: []string{"#write"}}),
			}}},
			"tools": {Classes: map[string]*walker.Class{"Object": {Methods: methods("", "",
				&walker.Native{Name: "subscribe", Opaque: true, Private: true}, &walker.Native{Name: "publish", Opaque: true, Private: true},
			)}}},
			"journal": {Source: parse("journal.rb", `
				class Journal
				  def initialize(path) = @path = path
				  def note(text) = save(text)
				  def save(text) = File.write(@path, text)
				  def around = yield
				end`)},
		},
	}
})

func parse(t testing.TB, src string, locals ...string) *ast.Program {
	t.Helper()
	p, err := parser.Parse("a.rb", []byte(src), locals...)
	require.NoError(t, err)
	return p
}

func assess(t testing.TB, src string) *walker.Assessment {
	t.Helper()
	a, err := new(walker.History).Assess(testWorld(), parse(t, src))
	require.NoError(t, err)
	return a
}
