package fs

import (
	"io/fs"
	"path"
	"slices"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/modules/internal/paths"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

const anyoneMay = 0o777

func defineDir(b *rt.Builder) {
	class := b.Class(dirClass).Allocator(rt.NoAllocator).Include(rt.EnumerableModule)
	static := class.Static()
	static.Def("pwd, getwd -> String", dirPwd)
	static.Def("home -> String", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value { return c.NewString(home(c)) })
	static.Def("chdir(path = Dir.home, &block) -> Integer | block", dirChdir).Does(rt.ChangesDir).Risk(reads).ActsOn(ifc.File, 0).Once().Yields("String | Pathname")
	onPath(b, "mkdir", "mode = 0777 -> Integer", creates, dirMkdir, static)
	onPath(b, "rmdir, delete, unlink | rmdir", "-> Integer", deletes, func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		p := newPlan(c)
		p.remove(p.Path(args[0], false), effect.Rmdir, false)
		p.run()
		return rt.Int(0)
	}, static)
	onPath(b, "empty? | ", "", reads, emptiness(func(effect.Info) rt.Value { return rt.False }), static)
	b.Class(pathnameClass).Def("empty?", onSelf(emptiness(isEmptyFile))).Risk(reads)
	for _, list := range []struct {
		all, each string
		names     func(*rt.Call, rt.Value) []string
	}{{"children", "each_child", children}, {"entries", "foreach", entries}} {
		onPath(b, list.all+" | ", "**options -> Array<String>", reads, func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
			return collect(c, list.names(c, args[0]), newString)
		}, static)
		onPath(b, list.each+" | ", "**options, &block -> nil", reads, func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
			return yieldEach(c, rt.Nil, list.names(c, args[0]), newString)
		}, static)[0].Enumerates(nil).Yields("String")
	}
	exclude(static, "use Dir.chdir", "chroot fchdir for_fd")

	onPath(b, "open, new | opendir", "**options, &block -> Dir | block", reads, dirOpen, static)[0].Once().Yields("Dir")
	class.Def("path, to_path -> String", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return c.NewString(rt.Read[listing](c, self).path)
	})
	class.Def("inspect -> String", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return c.NewString("#<Dir:" + rt.Read[listing](c, self).path + ">")
	})
	class.Def("close -> nil", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		rt.Write[listing](c, self).names = nil
		return rt.Nil
	})
	class.Def("children -> Array<String>", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return collect(c, listingOf(c, self).names[len(dots):], newString)
	})
	class.Def("each_child(&block) -> self", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return yieldEach(c, self, listingOf(c, self).names[len(dots):], newString)
	}).Enumerates(nil).Yields("String")
	class.Def("each(&block) -> self", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return yieldEach(c, self, listingOf(c, self).names, newString)
	}).Enumerates(nil).Yields("String")
	class.Def("read -> String", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		l := listingOf(c, self)
		c.Mutate(self)
		if l.position >= len(l.names) {
			return rt.Nil
		}
		l.position++
		return c.NewString(l.names[l.position-1])
	})
	class.Def("pos, tell -> Integer", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return rt.Int(listingOf(c, self).position) })
	class.Def("rewind, seek, pos=(position = 0) -> self", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		c.Mutate(self)
		listingOf(c, self).position = max(intOr(c, args.At(0), 0), 0)
		return self
	})
}

// listing is the payload of a Dir: the names as they were when it was opened.
type listing struct {
	path     string
	names    []string // nil once closed
	position int
}

func listingOf(c *rt.Call, self rt.Value) *listing {
	l := rt.Read[listing](c, self)
	if l.names == nil {
		c.Raise(rt.IOError, "closed directory")
	}
	return l
}

func dirOpen(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	given := disk.Text(c, args[0])
	dir := rt.NewData(c, dirClass, listing{path: given, names: entries(c, c.NewString(given))})
	if !c.HasBlock() {
		return dir
	}
	l := rt.Read[listing](c, dir)
	defer func() { l.names = nil }()
	return c.Yield(dir)
}

var dots = [...]string{".", ".."}

func entries(c *rt.Call, v rt.Value) []string { return slices.Concat(dots[:], children(c, v)) }

func children(c *rt.Call, v rt.Value) (names []string) {
	d := disk.Of(c)
	p := d.Path(v, true)
	d.Read(p, func() { names = namesIn(c, d.Do("dir_initialize", p, effect.FileOp{Op: effect.List}).Entries) })
	c.Source(p.Subject())
	return names
}

func namesIn(c *rt.Call, found []effect.Entry) []string {
	names := make([]string, len(found))
	for i, e := range found {
		c.Charge(len(e.Name) + partCost)
		names[i] = e.Name
	}
	return names
}

// emptiness asks whether a folder is empty, and ofFile for anything else.
func emptiness(ofFile func(effect.Info) rt.Value) rt.Func {
	return func(c *rt.Call, _ rt.Value, args rt.Args) (answer rt.Value) {
		d := disk.Of(c)
		p := d.Path(args[0], true)
		d.Read(p, func() {
			info, exists := d.Probe(p)
			switch {
			case info.Mode.IsDir(), !exists && c.Method().Owner != pathnameClass:
				answer = rt.Bool(len(d.Do("rb_dir_s_empty_p", p, effect.FileOp{Op: effect.List}).Entries) == 0)
			case exists:
				answer = ofFile(info)
			default:
				answer = rt.False
			}
		})
		c.Source(p.Subject())
		return answer
	}
}

func dirPwd(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value { return c.NewString(disk.Of(c).Dir()) }

func dirChdir(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	if len(args) == 0 {
		args = rt.Args{c.NewString(home(c))}
	}
	d := disk.Of(c)
	p := d.Path(args[0], true)
	d.Read(p, func() {
		if !d.Stat("chdir_path", p).Mode.IsDir() {
			disk.RaiseCode(c, effect.ENOTDIR, "chdir_path", p.Given)
		}
	})
	before := d.Dir()
	d.SetDir(p.Name)
	if !c.HasBlock() {
		return rt.Int(0)
	}
	defer d.SetDir(before)
	return c.Yield(args[0])
}

func (p *plan) mkdir(dir disk.Path, mode fs.FileMode) {
	p.add(func() { p.Do("dir_s_mkdir", dir, effect.FileOp{Op: effect.Mkdir, Mode: mode}) }, p.Writing(dir, 0))
}

func dirMkdir(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	p := newPlan(c)
	p.mkdir(p.Path(args[0], false), permissionsOf(c, args.At(1), anyoneMay))
	p.run()
	return rt.Int(0)
}

// makePaths makes folders and those missing above them. A folder outside every
// grant cannot be looked at, and is taken to be there.
func makePaths(c *rt.Call, args []rt.Value) {
	p := newPlan(c)
	present := p.makePaths(p.paths(args, true), permissionsOption(c, "mode", anyoneMay))
	if len(p.effects) == 0 {
		p.Judge(present, func() {})
	}
	p.run()
}

// makePaths plans the folders that are missing, and returns an effect for each target that is there.
func (p *plan) makePaths(targets []disk.Path, mode fs.FileMode) (present []gate.Effect) {
	if p.planned == nil {
		p.planned = map[string]bool{}
	}
	planned := p.planned
	for _, target := range targets {
		var missing []disk.Path
		for dir := target; !planned[dir.Name] && !subject.Within(p.Dir(), dir.Name); {
			info, exists := p.Probe(dir)
			if exists && info.Mode.IsDir() || dir != target && !p.Visible(dir) {
				break
			}
			planned[dir.Name], missing = true, append(missing, dir)
			dir.Given, dir.Name = paths.Dir(dir.Given), path.Dir(dir.Name)
		}
		for _, dir := range slices.Backward(missing) {
			p.mkdir(dir, mode)
		}
		if len(missing) == 0 && p.Granted(target, risk.WritesFiles) {
			present = append(present, p.Effect(target, risk.WritesFiles))
		}
	}
	return present
}
