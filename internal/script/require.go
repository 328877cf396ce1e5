package script

import (
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/script/hint"
)

var (
	symLoadPath   = rt.Intern("$:")
	symFile       = rt.Intern("File")
	symExpandPath = rt.Intern("expand_path")
	symRead       = rt.Intern("read")
)

// LoadPath implements rt.Loader.
func (l *Loader) LoadPath() []string { return l.Registry.LoadPath }

// Require implements rt.Loader.
func (l *Loader) Require(c *rt.Call, name string) bool {
	if library := l.Registry.Find(name); library != nil {
		return c.Load(library)
	}
	return l.runOnce(c, l.search(c, name, withSuffix(name), false))
}

// Load implements rt.Loader.
func (l *Loader) Load(c *rt.Call, name string) { l.run(c, l.search(c, name, name, true)) }

// RequireRelative implements rt.Loader.
func (l *Loader) RequireRelative(c *rt.Call, name string) bool {
	from, r := c.Interp().ScriptFile(), readerOf(c)
	if l.Running != nil {
		switch known := l.Running.relatives[relativeKey{from, name}]; {
		case known == nil:
		case known.failure != "":
			c.Raise(rt.LoadError, "%s", known.failure)
		case known.program != nil && (l.Required[known.program.Name()] || !r.gate.Wrote(known.program.Name())):
			return l.runOnce(c, sighting{file: known.program.Name(), standing: plainFile})
		}
	}
	found := r.look(beside(from, withSuffix(name)))
	c.CheckLive()
	if found.standing != plainFile && found.standing != madeFile {
		raiseLoadError(c, name, found.standing, "")
	}
	return l.runOnce(c, found)
}

func readerOf(c *rt.Call) reader { return reader{c.Context(), c.Effects(), c.Interp().Gate} }

// search finds the file that require or load means, or raises LoadError.
func (l *Loader) search(c *rt.Call, name, file string, tryHere bool) sighting {
	var folders []rt.Value
	if !isPath(file) {
		folders = slices.Clone(c.Array(c.Global(symLoadPath)).Values())
	}
	if isPath(file) || tryHere {
		folders = append(folders, rt.Nil)
	}
	worst := absentFile
	for _, folder := range folders {
		full := c.Send(c.Const(rt.ObjectClass, symFile), symExpandPath, c.NewString(file), folder)
		found := readerOf(c).look(strings.Clone(c.Str(full)))
		c.CheckLive()
		if found.standing == plainFile || found.standing == madeFile {
			return found
		}
		worst = max(worst, found.standing)
	}
	raiseLoadError(c, name, worst, hint.Library(name, l.Registry.All()))
	return sighting{}
}

func raiseLoadError(c *rt.Call, name string, why standing, advice string) {
	exception := c.NewError(rt.LoadError, "cannot load such file -- %s", name)
	e := rt.Write[rt.Exception](c, exception)
	e.Code, e.Hint = "unknown-library", advice
	switch why {
	case ungrantedFile:
		e.Hint = "reading it is not granted: add --allow-read for its folder"
	case protectedFile:
		e.Hint = "it is one of Adjutant's own files, which no grant lets a script read"
	}
	c.SetIvar(exception, rt.Intern("path"), c.NewString(name))
	c.RaiseValue(exception)
}

func (l *Loader) runOnce(c *rt.Call, found sighting) bool {
	c.Decide() // which files are loaded has no label of its own
	if l.Required[found.file] {
		return false
	}
	if l.Required == nil {
		l.Required = map[string]bool{}
	}
	loaded := false
	l.Required[found.file] = true
	defer func() { l.Required[found.file] = loaded }()
	l.run(c, found)
	loaded = true
	return true
}

func (l *Loader) run(c *rt.Call, found sighting) {
	file := found.file
	if found.standing == madeFile {
		checkEvalAllowed(c)
		source := l.readAsData(c, file)
		c.RunFile(metered(c, source, func() (*Program, error) { return compileMade(file, source, []string{madeFileWord}) }).Top)
		return
	}
	p := l.Running.file(file)
	if p == nil {
		source, err := readerOf(c).read(file)
		c.CheckLive()
		if err != nil {
			c.Raise(rt.LoadError, "cannot load such file -- %s (%s)", file, err)
		}
		p = metered(c, source, func() (*Program, error) { return Compile(file, source, nil) })
	}
	c.RunFile(p.Top)
}

// readAsData reads a file through the gate, so that its labels come with it.
func (l *Loader) readAsData(c *rt.Call, file string) string {
	l.reading = true
	defer func() { l.reading = false }()
	return strings.Clone(c.Str(c.Send(c.Const(rt.ObjectClass, symFile), symRead, c.NewString(file))))
}
