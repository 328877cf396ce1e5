package script

import (
	"slices"
	"strings"
	"sync"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
)

// mention says which names of natives that change things a program's text holds.
// It is a quick test for whether assessing the program before it starts is of use.
type mention struct {
	// change says that it names such a native, and its class if it has one.
	change bool
	// anyChange says that it names a class or function that leads to one, which a
	// later program could use.
	anyChange bool
}

// changes lists one library's natives that may change something.
type changes struct {
	// owners holds, by method name, the names of the classes. "" is a function.
	owners  map[string][]string
	classes map[string]bool
}

// standardChanges holds the *changes of each *rt.Library that all interpreters share.
var standardChanges sync.Map

func (a *Assessor) changesOf(l *rt.Library) *changes {
	if known, ok := standardChanges.Load(l); ok {
		return known.(*changes)
	}
	if known := a.hostChanges[l]; known != nil {
		return known
	}
	found := findChanges(l)
	if !a.registry.IsAdded(l) {
		standardChanges.Store(l, found)
		return found
	}
	if a.hostChanges == nil {
		a.hostChanges = map[*rt.Library]*changes{}
	}
	a.hostChanges[l] = found
	return found
}

func findChanges(l *rt.Library) *changes {
	l.Declare()
	c := &changes{owners: map[string][]string{}, classes: map[string]bool{}}
	for _, n := range l.Natives() {
		opens := slices.ContainsFunc(n.Delegates, func(call string) bool { return call[0] != '#' && !strings.Contains(call, ".read") })
		if !opens && (n.Profile == nil || !n.Profile.Changes()) {
			continue
		}
		i := strings.LastIndexAny(n.Name, ".#")
		owner := n.Name[:max(i, 0)]
		if i > 0 && n.Name[i] == '#' && (owner == "IO" || owner == "File") {
			continue // an open file comes from a call that is listed itself
		}
		for _, name := range n.Names {
			c.owners[name] = append(c.owners[name], owner[strings.LastIndexByte(owner, ':')+1:])
			c.classes[c.owners[name][len(c.owners[name])-1]] = true
		}
	}
	return c
}

// mentions looks through p, the files that it requires and the libraries that it
// can reach.
func (a *Assessor) mentions(p *Program) mention {
	if a.mentioned.program == p && a.mentioned.loaded == len(a.rt.Loaded()) {
		return a.mentioned.mention
	}
	s := scan{Assessor: a, constants: map[string]bool{"": true}}
	for _, l := range append([]*rt.Library{rt.Core()}, a.rt.Loaded()...) {
		s.library(l)
	}
	s.program(p)
	for _, found := range p.relatives {
		if found.program != nil {
			s.program(found.program)
		}
	}
	m := s.result()
	a.mentioned.program, a.mentioned.loaded, a.mentioned.mention = p, len(a.rt.Loaded()), m
	return m
}

type scan struct {
	*Assessor
	libraries []*rt.Library
	functions []*bytecode.Func
	constants map[string]bool
}

func (s *scan) library(l *rt.Library) {
	if slices.Contains(s.libraries, l) {
		return
	}
	s.libraries = append(s.libraries, l)
	for _, need := range l.Needs {
		s.library(need)
	}
	if l.Source == "" || l.Summary != nil {
		return
	}
	if p, err := libraryProgram(l); err == nil {
		s.function(p.Top)
	}
}

func (s *scan) program(p *Program) {
	s.function(p.Top)
	if !strings.Contains(p.Source, "require") {
		return
	}
	// The program has been compiled, so it has no unknown node.
	_ = ast.Walk(p.Tree, func(n ast.Node) bool {
		if call, ok := n.(*ast.Call); ok && call.Name == "require" {
			name, _ := requiredName(call)
			if l := s.registry.Find(name); l != nil {
				s.library(l)
			}
		}
		return true
	})
}

func (s *scan) function(fn *bytecode.Func) {
	s.functions = append(s.functions, fn)
	for _, name := range fn.Consts {
		s.constants[name] = true
	}
	for i := range fn.Sites {
		if name := fn.Sites[i].Name; name != "" && 'A' <= name[0] && name[0] <= 'Z' {
			s.constants[name] = true // a function such as Pathname() stands for its class
		}
	}
	for _, child := range fn.Children {
		s.function(child)
	}
}

func (s *scan) result() mention {
	var m mention
	for _, l := range s.libraries {
		c := s.changesOf(l)
		if len(c.owners) == 0 {
			continue
		}
		// File has IO's methods.
		named := func(class string) bool { return s.constants[class] || class == "IO" && s.constants["File"] }
		for class := range c.classes {
			m.anyChange = m.anyChange || class != "" && named(class)
		}
		for _, fn := range s.functions {
			for i := range fn.Sites {
				m.change = m.change || slices.ContainsFunc(c.owners[fn.Sites[i].Name], named)
			}
			for _, constant := range fn.Constants {
				if name, ok := constant.(bytecode.Symbol); ok {
					m.change = m.change || slices.ContainsFunc(c.owners[string(name)], named)
				}
			}
		}
	}
	m.anyChange = m.anyChange || m.change
	return m
}
