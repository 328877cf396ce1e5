package script

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ast"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/walker"
	"github.com/adjutant/adjutant/modules"
	"github.com/adjutant/adjutant/vm/effect"
)

// relativeKey is one way to name a file: the argument of a require_relative and the
// file that it stands in, or else as [walker.FileKey] says.
type relativeKey struct{ from, path string }

// relative is what a name led to when the program was compiled. With neither field
// set, it is code made at run time.
type relative struct {
	program *Program // named by its canonical path
	failure string   // why there is none, in a journal of version 1
}

// maxRelatives bounds the names of files that are followed for one program. Any
// further file is read when it is loaded.
const maxRelatives = 4096

// ReadFiles compiles the files that p can be seen to load, and those that they load,
// so that the walker can follow them. It must be called before p is shared.
func (l *Loader) ReadFiles(ctx context.Context, p *Program, handler effect.Handler, g *gate.Gate) (err error) {
	defer func() {
		if recover() != nil {
			err = nil // the run reports an effect handler that panics
		}
	}()
	c := collector{reader: reader{ctx, handler, g}, Loader: l, root: p, folders: slices.Clone(l.Registry.LoadPath)}
	c.scan(p)
	return cmp.Or(c.fault, context.Cause(ctx))
}

// collector gathers the files of one program.
type collector struct {
	reader
	*Loader
	root *Program
	// folders is the load path, with what the scripts can be seen to add.
	folders  []string
	compiled map[string]*Program
	fault    error
	// inLocal is set while pathOf follows a variable.
	inLocal bool
}

func loadsFiles(source string) bool {
	return strings.Contains(source, "require") || strings.Contains(source, "load")
}

func (c *collector) scan(file *Program) {
	if !loadsFiles(file.Source) {
		return
	}
	// The program has been compiled, so it has no unknown node.
	_ = ast.Walk(file.Tree, func(n ast.Node) bool {
		call, ok := n.(*ast.Call)
		if !ok || len(call.Args) == 0 {
			return true
		}
		if global, ok := call.Receiver.(*ast.Global); ok && (global.Name == "$:" || global.Name == "$LOAD_PATH") {
			for _, arg := range call.Args {
				if folder, known := c.pathOf(file, arg); known && !slices.Contains(c.folders, folder) {
					c.folders = slices.Insert(c.folders, 0, folder)
				}
			}
		}
		switch call.Name {
		case "require", "require_relative":
			c.follow(file, call, call.Name, call.Args[0])
		case "autoload":
			c.follow(file, call, "require", call.Args[len(call.Args)-1])
		case "load":
			if class, _ := call.Receiver.(*ast.Const); call.Receiver == nil || class != nil && class.Name == "Kernel" {
				c.follow(file, call, "load", call.Args[0])
			}
		}
		return c.fault == nil && c.ctx.Err() == nil
	})
}

func (c *collector) follow(from *Program, call *ast.Call, how string, argument ast.Node) {
	key := func(name string) relativeKey {
		first, second := walker.FileKey(how, from.Name(), name)
		return relativeKey{first, second}
	}
	if literal, ok := argument.(*ast.String); ok {
		c.add(key(literal.Value), from, how, literal.Value)
		return
	}
	if name, known := c.pathOf(from, argument); known {
		c.add(relativeKey{from.Name(), walker.SiteKey(call.Pos)}, from, how, name)
		return
	}
	// In "formats/#{name}", any file of that folder may be meant.
	prefix := leadingText(argument)
	folder, _ := path.Split(prefix)
	if folder == "" || how == "load" {
		return
	}
	for _, place := range c.places(from, how, folder) {
		for _, name := range c.list(place) {
			if strings.HasPrefix(folder+name, prefix) {
				c.add(key(folder+name), from, how, folder+name)
			}
		}
	}
}

// places lists the paths at which a name is looked for.
func (c *collector) places(from *Program, how, name string) (places []string) {
	switch {
	case how == "require_relative":
		return []string{beside(from.Name(), name)}
	case isPath(name):
		return []string{name}
	}
	for _, folder := range c.folders {
		places = append(places, folder+"/"+name)
	}
	if how == "load" {
		places = append(places, name)
	}
	return places
}

func (c *collector) add(key relativeKey, from *Program, how, name string) {
	root := c.root
	if root.relatives[key] != nil || len(root.relatives) >= maxRelatives || how == "require" && c.Registry.Find(name) != nil {
		return
	}
	if how != "load" {
		name = withSuffix(name)
	}
	for _, place := range c.places(from, how, name) {
		found := c.look(place)
		if found.standing != plainFile && found.standing != madeFile {
			continue
		}
		if root.relatives == nil {
			root.relatives, c.compiled = map[relativeKey]*relative{}, map[string]*Program{}
		}
		entry := &relative{program: c.compiled[found.file]}
		root.relatives[key] = entry
		if found.standing == plainFile && entry.program == nil {
			c.compile(entry, found, how)
		}
		return
	}
}

func (c *collector) compile(entry *relative, found sighting, how string) {
	file, source := found.file, found.source
	var err error
	switch {
	case c.Required[file] && how != "load":
		source = "" // it will not run again, and the walker has seen it
	case source == "":
		source, err = c.read(file)
	}
	if err != nil {
		return
	}
	p, err := Await(c.ctx, source, func() (*Program, error) { return Compile(file, source, nil) })
	if err != nil {
		// A library may hold files for other Rubies, which it never loads.
		if !onLoadPath(c.Registry, file) {
			c.fault = cmp.Or(c.fault, err)
		}
		return
	}
	entry.program = p
	if source != "" {
		c.compiled[file] = p
		c.scan(p)
	}
}

// onLoadPath reports whether a file lies in a folder that the host gave.
func onLoadPath(registry *modules.Registry, file string) bool {
	return slices.ContainsFunc(registry.LoadPath, func(folder string) bool { return strings.HasPrefix(file, folder+"/") })
}

// file returns the program of a file that p can be seen to load, or nil.
func (p *Program) file(name string) *Program {
	if p == nil {
		return nil
	}
	for _, found := range p.relatives {
		if found.program != nil && found.program.Name() == name && found.program.Source != "" {
			return found.program
		}
	}
	return nil
}

// File is one way in which a program names a file, in a form that can be stored.
type File struct {
	// From is the file that the call stands in, and Path its argument.
	From, Path string
	// Name and Source are what it found, or else Failure says why it found nothing.
	Name, Source, Failure string
}

// Files lists the files that the program can be seen to load, in a fixed order.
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

// SetFiles is [Loader.ReadFiles] from what Files returned. It reads no file.
func (p *Program) SetFiles(files []File) (err error) {
	p.relatives = map[relativeKey]*relative{}
	compiled := map[[2]string]*Program{{}: nil}
	for _, file := range files {
		text := [2]string{file.Name, file.Source}
		if _, done := compiled[text]; !done {
			if compiled[text], err = Compile(file.Name, file.Source, nil); err != nil {
				return err
			}
		}
		p.relatives[relativeKey{file.From, file.Path}] = &relative{compiled[text], file.Failure}
	}
	return nil
}
