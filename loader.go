package adjutant

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/runtime/bytecode"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/syntax/diag"
	"github.com/adjutant/adjutant/parser"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// loader is an Interpreter as the runtime's require sees it.
type loader Interpreter

// Require implements rt.Loader.
func (l *loader) Require(c *rt.Call, name string) bool {
	library := l.registry.Find(name)
	if library == nil {
		exception := c.NewError(rt.LoadError, "cannot load such file -- %s", name)
		e := rt.Write[rt.Exception](c, exception)
		e.Code, e.Hint = "unknown-library", (*Interpreter)(l).libraryHint(name)
		c.SetIvar(exception, rt.Intern("path"), c.NewString(name))
		c.RaiseValue(exception)
	}
	return c.Load(library)
}

// insteadOfLibrary says what to write in place of a library that scripts often ask for.
func insteadOfLibrary(name string) string {
	family, _, _ := strings.Cut(name, "/")
	switch {
	case name == "pstore" || family == "sqlite3":
		return "keep the data in a file of your own, with yaml/store, or File.write and JSON.generate"
	case family == "minitest" || family == "rspec" || name == "test/unit":
		return "use minitest/autorun, which has Minitest::Test, describe and it, but no mocks"
	case family == "rexml" || family == "nokogiri" || family == "rss":
		return "use rexml/document for XML; read HTML with scan or StringScanner and CGI.unescapeHTML"
	case family == "socket" || family == "resolv" || name == "net/smtp" || family == "httparty" || family == "faraday":
		return "the network is reached only by HTTP: use net/http or open-uri"
	case family == "readline" || family == "reline":
		return "read a line with gets"
	case family == "bundler":
		return "remove it: gems cannot be loaded, and the standard library needs no set-up"
	case strings.HasPrefix(name, "json/add/"):
		return "give the class a to_json, and build objects yourself from what JSON.parse gives"
	}
	return ""
}

func (in *Interpreter) libraryHint(name string) string {
	if instead := insteadOfLibrary(name); instead != "" {
		return instead
	}
	var known []string
	for _, library := range in.registry.All() {
		known = append(known, library.Names...)
	}
	if nearest := diag.Nearest(name, known); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "/") {
		return "load a file of your own with require_relative"
	}
	return "gems cannot be loaded; use the standard library, or write the code in the script"
}

// librarySources holds the Program of each *rt.Library that has Ruby of its own.
var librarySources sync.Map

// libraryProgram compiles a library's Source, once in a process.
func libraryProgram(library *rt.Library) (*Program, error) {
	if p, ok := librarySources.Load(library); ok {
		return p.(*Program), nil
	}
	p, err := compile(rt.LibraryFilePrefix+library.Names[0], library.Source, nil)
	if err != nil {
		return nil, err
	}
	shared, _ := librarySources.LoadOrStore(library, p)
	return shared.(*Program), nil
}

// Compile implements rt.Loader.
func (l *loader) Compile(c *rt.Call, library *rt.Library) *bytecode.Func {
	p, err := libraryProgram(library)
	if err != nil {
		c.Raise(rt.LoadError, "%s", err)
	}
	return p.top()
}

// relativeKey is one require_relative: the file it stands in, and its argument.
type relativeKey struct{ from, path string }

// relative is what a require_relative found when the program was compiled.
type relative struct {
	program *Program // named by its canonical path
	failure string   // why there is none
}

// maxRelatives bounds the files of one program.
const maxRelatives = 256

// RequireRelative implements rt.Loader.
func (l *loader) RequireRelative(c *rt.Call, name string) bool {
	var found *relative
	if l.running != nil {
		found = l.running.relatives[relativeKey{c.Interp().Site().File, name}]
	}
	switch {
	case found == nil:
		c.Raise(rt.LoadError, "require_relative takes a literal path, and runs in the evaluation that names it")
	case found.program == nil:
		c.Raise(rt.LoadError, "%s", found.failure)
	case l.required[found.program.Name()]:
		return false
	}
	if l.required == nil {
		l.required = map[string]bool{}
	}
	file, loaded := found.program.Name(), false
	l.required[file] = true
	defer func() { l.required[file] = loaded }()
	c.RunFile(found.program.top())
	loaded = true
	return true
}

// readRelatives compiles the files that file requires, and lists them in root.
func (in *Interpreter) readRelatives(root, file *Program) error {
	if !strings.Contains(file.source, "require_relative") {
		return nil
	}
	var names []string
	err := ast.Walk(file.tree, func(n ast.Node) bool {
		if call, ok := n.(*ast.Call); ok && call.Name == "require_relative" && len(call.Args) == 1 {
			if literal, ok := call.Args[0].(*ast.String); ok {
				names = append(names, literal.Value)
			}
		}
		return true
	})
	if root.relatives == nil {
		root.relatives = map[relativeKey]*relative{}
	}
	for i := 0; i < len(names) && err == nil; i++ {
		err = in.readRelative(root, relativeKey{file.Name(), names[i]})
	}
	return err
}

func (in *Interpreter) readRelative(root *Program, key relativeKey) error {
	if len(root.relatives) >= maxRelatives {
		return syntaxError("too-large", fmt.Sprintf("more than %d files are named by require_relative", maxRelatives), "", key.from, "", 0, 0)
	}
	found := new(relative)
	root.relatives[key] = found
	file, source, err := in.readScript(key)
	if err != nil {
		found.failure = fmt.Sprintf("cannot load such file -- %s (%s)", key.path, err)
		return nil
	}
	for other := range maps.Values(root.relatives) {
		if other.program != nil && other.program.Name() == file {
			found.program = other.program
			return nil
		}
	}
	if found.program, err = compile(file, source, nil); err != nil {
		return err
	}
	return in.readRelatives(root, found.program)
}

// readScript reads a required file, if the script may read it and did not write it.
func (in *Interpreter) readScript(key relativeKey) (file, source string, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("the effect handler panicked")
		}
	}()
	handler, gate, ctx := in.rt.Effects, in.rt.Gate, context.Background()
	file = strings.TrimSuffix(key.path, ".rb") + ".rb"
	for _, base := range []string{path.Dir(filepath.ToSlash(key.from)), handler.Process().Dir} {
		if !path.IsAbs(file) && !filepath.IsAbs(file) {
			file = base + "/" + file
		}
	}
	resolved, err := handler.File(ctx, effect.FileOp{Op: effect.Resolve, Path: file, Follow: true})
	if err != nil {
		return "", "", errors.New("its path does not resolve")
	}
	subject, policy := ifc.Subject{Kind: ifc.File, Name: resolved.Path}, gate.Policy()
	sensitivity, err := policy.Sensitivity(subject)
	switch {
	case !policy.Granted(risk.ReadsFiles, subject) || policy.Protects(risk.ReadsFiles, subject):
		return "", "", errors.New("reading it is not granted: add --allow-read for its folder")
	case err != nil || sensitivity != ifc.None:
		return "", "", errors.New("the policy marks it sensitive, and code carries no label")
	case gate.Wrote(subject.Name):
		return "", "", errors.New("a script of this interpreter wrote it, which would be eval by another name")
	}
	read, err := handler.File(ctx, effect.FileOp{Op: effect.Read, Path: subject.Name, Size: parser.MaxSourceBytes + 1})
	return subject.Name, string(read.Data), err
}
