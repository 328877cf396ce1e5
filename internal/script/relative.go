package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/parser"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// relativeKey is one require_relative: the file it stands in, and its argument.
type relativeKey struct{ from, path string }

// relative is what a require_relative found when the program was compiled.
type relative struct {
	program *Program // named by its canonical path
	failure string   // why there is none
}

// maxRelatives bounds the files of one program.
const maxRelatives = 256

// ReadRelatives compiles the files that p names with require_relative, and those
// that they name. It must be called before p is shared.
func (p *Program) ReadRelatives(handler effect.Handler, g *gate.Gate) error {
	return reader{handler, g}.readRelatives(p, p)
}

// reader reads the files that a script may load.
type reader struct {
	handler effect.Handler
	gate    *gate.Gate
}

// readRelatives compiles the files that file requires, and lists them in root.
func (r reader) readRelatives(root, file *Program) error {
	if !strings.Contains(file.Source, "require_relative") {
		return nil
	}
	var names []string
	err := ast.Walk(file.Tree, func(n ast.Node) bool {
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
		err = r.readRelative(root, relativeKey{file.Name(), names[i]})
	}
	return err
}

func (r reader) readRelative(root *Program, key relativeKey) error {
	if len(root.relatives) >= maxRelatives {
		return &Error{Fault: ast.Error{Code: "too-large", File: key.from, Message: fmt.Sprintf("more than %d files are named by require_relative", maxRelatives)}}
	}
	found := new(relative)
	root.relatives[key] = found
	file, source, err := r.readScript(key)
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
	if found.program, err = Compile(file, source, nil); err != nil {
		return err
	}
	return r.readRelatives(root, found.program)
}

// readScript reads a required file, if the script may read it and did not write it.
func (r reader) readScript(key relativeKey) (file, source string, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("the effect handler panicked")
		}
	}()
	handler, ctx := r.handler, context.Background()
	file = strings.TrimSuffix(key.path, ".rb") + ".rb"
	file = subject.From(path.Dir(filepath.ToSlash(key.from)), file)
	resolved, err := subject.Resolve(ctx, handler, handler.Process().Dir, file, true)
	if err != nil {
		return "", "", errors.New("its path does not resolve")
	}
	named, policy := ifc.Subject{Kind: ifc.File, Name: resolved}, r.gate.Policy()
	sensitivity, err := policy.Sensitivity(named)
	switch {
	case !policy.Granted(risk.ReadsFiles, named) || policy.Protects(risk.ReadsFiles, named):
		return "", "", errors.New("reading it is not granted: add --allow-read for its folder")
	case err != nil || sensitivity != ifc.None:
		return "", "", errors.New("the policy marks it sensitive, and code carries no label")
	case r.gate.Wrote(named.Name):
		return "", "", errors.New("a script of this interpreter wrote it, which would be eval by another name")
	}
	read, err := handler.File(ctx, effect.FileOp{Op: effect.Read, Path: named.Name, Size: parser.MaxSourceBytes + 1})
	return named.Name, string(read.Data), err
}

// File is one require_relative of a program, in a form that can be stored.
type File struct {
	// From is the file that the call stands in, and Path its argument.
	From, Path string
	// Name and Source are what it found, or else Failure says why it found nothing.
	Name, Source, Failure string
}

// Files lists what the program's calls of require_relative found, in a fixed order.
func (p *Program) Files() (files []File) {
	for key, found := range p.relatives {
		file := File{From: key.from, Path: key.path, Failure: found.failure}
		if found.program != nil {
			file.Name, file.Source = found.program.Name(), found.program.Source
		}
		files = append(files, file)
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.Path, b.Path)) })
	return files
}

// SetFiles is ReadRelatives from what Files returned. It reads no file.
func (p *Program) SetFiles(files []File) (err error) {
	p.relatives = map[relativeKey]*relative{}
	compiled := map[string]*Program{"": nil}
	for _, file := range files {
		if _, done := compiled[file.Name]; !done {
			if compiled[file.Name], err = Compile(file.Name, file.Source, nil); err != nil {
				return err
			}
		}
		p.relatives[relativeKey{file.From, file.Path}] = &relative{compiled[file.Name], file.Failure}
	}
	return nil
}
