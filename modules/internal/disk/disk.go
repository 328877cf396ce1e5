// Package disk is how the Ruby libraries reach files. It keeps a script's
// working directory, makes paths canonical, takes a call's effects through the
// gate, and turns the effect handler's errors into Errno exceptions.
//
// The order is always the same: [Disk.Resolve] the paths, plan with
// [Disk.Probe] and [Disk.Tree] if need be, then [Disk.Perform].
package disk

import (
	"cmp"
	"io/fs"
	"path"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/modules/internal/paths"
	"github.com/adjutant/adjutant/vm/effect"
)

// state is one interpreter's. Its label is that of whatever has changed the
// meaning of paths: the working directory, and the text of links.
type state struct {
	dir     string
	temp    string
	handles []Handle
	twins   map[string]*twinSet
	umask   *fs.FileMode // nil until the script sets it
	links   []string     // where the script has put a symbolic link; some may be gone
}

// Disk is one native call's view of the file system.
type Disk struct {
	c *rt.Call
	*state
}

// Of gives the call's view.
func Of(c *rt.Call) Disk { return Disk{c, rt.Read[state](c, rt.State[state](c))} }

// Path is a file that a script has named.
type Path struct {
	// Given is the script's spelling, for messages, and Name the canonical one.
	Given, Name string
	// Label is that of the values which the name was made from.
	Label gate.Label
}

// Subject is the path as the gate knows it.
func (p Path) Subject() ifc.Subject { return ifc.Subject{Kind: ifc.File, Name: p.Name} }

// Child is the entry of the folder p with this name. If it is a link, it is not
// followed.
func (p Path) Child(name string) Path {
	return Path{paths.Join(p.Given, name), path.Join(p.Name, name), p.Label}
}

var symToPath = rt.Intern("to_path")

// Text converts v as File's methods convert a path.
func Text(c *rt.Call, v rt.Value) string {
	if c.Kind(v) != rt.KindString {
		if converted, ok := c.TrySend(v, symToPath); ok {
			v = converted
		}
	}
	text := c.Str(v)
	if strings.IndexByte(text, 0) >= 0 {
		c.Raise(rt.ArgumentError, "path name contains null byte")
	}
	return text
}

// Dir is the script's working directory.
func (d Disk) Dir() string {
	if d.dir == "" {
		d.dir = d.c.Effects().Process().Dir
	}
	return d.dir
}

// WorkingDir is Dir for a tool. It always asks the handler where the script started,
// because stored journals hold that request at this place.
func (d Disk) WorkingDir() string {
	start := d.c.Effects().Process().Dir
	if d.c.FirstRelease() { // its tools did not follow Dir.chdir
		return start
	}
	return cmp.Or(d.dir, start)
}

// SetDir moves the script to the canonical path dir.
func (d Disk) SetDir(dir string) {
	d.PathsDepend()
	d.dir = dir
}

// PathsDepend says that what paths mean from now on depends on what the call
// has read.
func (d Disk) PathsDepend() { d.c.Mutate(rt.State[state](d.c)) }

// Label is that of whatever has changed the meaning of paths.
func (d Disk) Label() (l gate.Label) {
	d.c.Fresh(func(c *rt.Call) rt.Value {
		c.Touch(rt.State[state](c))
		l = c.Total()
		return rt.Nil
	})
	return l
}

// Resolve makes given canonical. A link in last place is followed only if
// follow is set.
func (d Disk) Resolve(given string, follow bool) Path {
	p, err := d.TryResolve(given, follow)
	d.Check(err, "rb_sysopen", given)
	return p
}

// TryResolve is Resolve for a caller that goes on if the path leads nowhere.
func (d Disk) TryResolve(given string, follow bool) (Path, error) {
	if given == "" {
		return Path{}, &effect.Error{Code: effect.ENOENT}
	}
	dir := ""
	if !subject.IsAbsolute(given) {
		dir = d.Dir()
	}
	name, err := subject.Resolve(d.c.Context(), d.c.Effects(), dir, given, follow)
	d.charge(err)
	if err == nil {
		d.noteLinks(subject.From(dir, given), name)
	}
	return Path{given, name, d.c.Total()}, err
}

// Path converts and resolves an argument.
func (d Disk) Path(v rt.Value, follow bool) Path { return d.Resolve(Text(d.c, v), follow) }

func (d Disk) call(op effect.FileOp) (effect.FileResult, error) {
	result, err := d.c.Effects().File(d.c.Context(), op)
	d.charge(err)
	return result, err
}

// charge pays for one request to the handler, whose failure may mean that the run has ended.
func (d Disk) charge(err error) {
	if err != nil {
		d.c.CheckLive()
	}
	d.c.Step(1)
}

// Try carries out an operation that the gate has allowed.
func (d Disk) Try(op effect.FileOp) (effect.FileResult, error) {
	for _, h := range d.handles {
		h.FlushBefore(d.c, op)
	}
	if op.Op == effect.Chmod {
		d.c.Decide() // which later calls on the file fail
	}
	if op.Op == effect.Symlink || op.Op == effect.Link || op.Op == effect.Rename {
		d.c.Settle(rt.MayRead) // text that a tool was sent could come to name a guarded file
	}
	if d.umask != nil && (op.Op == effect.Mkdir || op.Op == effect.Write && op.Flags&effect.Create != 0) {
		return d.createMasked(op)
	}
	if op.Op.Changes() {
		return d.change(op)
	}
	return d.call(op)
}

// Do is Try on p, raising if it fails. Where is CRuby's name for the step, which
// its messages show.
func (d Disk) Do(where string, p Path, op effect.FileOp) effect.FileResult {
	op.Path = p.Name
	result, err := d.Try(op)
	d.Check(err, where, p.Given)
	return result
}

// Stat describes p, raising if it is not there.
func (d Disk) Stat(where string, p Path) effect.Info {
	return d.Do(where, p, effect.FileOp{Op: effect.Stat}).Info
}

// Check raises err, if there is one, as an Errno exception.
func (d Disk) Check(err error, where, what string) {
	if err != nil {
		Raise(d.c, err, where, what)
	}
}
