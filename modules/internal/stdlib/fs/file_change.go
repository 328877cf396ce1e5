package fs

import (
	"io/fs"
	"path"
	"slices"
	"time"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

var symToI = rt.Intern("to_i")

func defineFileChanges(b *rt.Builder) {
	static := b.Class(fileClass).Static()
	static.Def("delete, unlink(*paths) -> Integer", fileDelete).Risk(deletes).ActsOn(ifc.File, -1)
	onPath(b, "rename", "destination -> Integer", moves, fileRename, static)[0].ActsOn(ifc.File, 1)
	onPath(b, "truncate", "length -> Integer", writes, func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		changeEach(c, args[:1], "rb_file_s_truncate", func() effect.FileOp {
			return effect.FileOp{Op: effect.Truncate, Size: int64(c.Int(args[1]))}
		})
		return rt.Int(0)
	}, static)
	static.Def("symlink(target, link) -> Integer", fileSymlink).Risk(copies)
	static.Def("chmod(mode, *paths) -> Integer", fileChmod).Risk(writes)
	static.Def("utime(atime, mtime, *paths) -> Integer", fileUtime).Risk(writes)
	static.Def("link(file, link) -> Integer", fileLink).Risk(copies).ActsOn(ifc.File, 0).ActsOn(ifc.File, 1)
	static.Def("umask(mask = nil) -> Integer", fileUmask)
	exclude(static, "leave the owner, and a link's own mode and times, as they are", "chown lchown lchmod lutime")
	exclude(static, "use a regular file", "mkfifo")
}

// A plan is all that one call will do, to be judged before any of it is done.
type plan struct {
	disk.Disk
	c       *rt.Call
	effects []gate.Effect
	steps   []func()
	// preserve says that copies keep their times and modes.
	preserve bool
	// planned holds the folders that it will make.
	planned map[string]bool
}

func newPlan(c *rt.Call) *plan { return &plan{Disk: disk.Of(c), c: c} }

func (p *plan) add(step func(), effects ...gate.Effect) {
	p.c.Charge(len(effects) * effectCost)
	p.steps = append(p.steps, step)
	if p.effects == nil {
		p.effects = slices.Clip(effects)
	} else {
		p.effects = append(p.effects, effects...)
	}
}

// effectCost is roughly the memory of one planned effect and its judgement.
const effectCost = 256

func (p *plan) run() {
	p.Perform(p.effects, func() {
		for _, step := range p.steps {
			step()
		}
	})
}

func (p *plan) paths(args []rt.Value, follow bool) []disk.Path {
	all := make([]disk.Path, len(args))
	for i, v := range args {
		all[i] = p.Path(v, follow)
		p.c.Charge(len(all[i].Name))
	}
	return all
}

// remove plans the removal of one entry. With force, a failure is passed over.
func (p *plan) remove(target disk.Path, op effect.Op, force bool, more ...risk.Tag) {
	p.add(func() {
		_, err := p.Try(effect.FileOp{Op: op, Path: target.Name})
		switch {
		case force:
		case op == effect.Rmdir:
			p.Check(err, "dir_s_rmdir", target.Given)
		default:
			p.Check(err, "apply2files", target.Given)
		}
	}, p.Effect(target, append([]risk.Tag{risk.DeletesFiles}, more...)...))
}

func removalOf(kind fs.FileMode) effect.Op {
	if kind.IsDir() {
		return effect.Rmdir
	}
	return effect.Remove
}

func fileDelete(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	p := newPlan(c)
	for _, target := range p.paths(args, false) {
		p.remove(target, effect.Remove, false)
	}
	p.run()
	return rt.Int(len(args))
}

// changeEach applies one operation to each path. Its arguments are read after
// the paths, whose names do not depend on them.
func changeEach(c *rt.Call, args []rt.Value, where string, operation func() effect.FileOp) rt.Value {
	p := newPlan(c)
	targets, op := p.paths(args, true), operation()
	for _, target := range targets {
		if op.Op == effect.Truncate {
			sniff(c, target, mode{})
		}
		p.add(func() { p.Do(where, target, op) }, p.Writing(target, 0))
	}
	p.run()
	return rt.Int(len(args))
}

func fileChmod(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	p := newPlan(c)
	targets, mode := p.paths(args[1:], true), modeOf(c, args[0])
	for _, target := range targets {
		p.add(func() { setMode(p.Disk, c, "apply2files", target, mode) }, p.Writing(target, 0))
	}
	p.run()
	return rt.Int(len(targets))
}

func timeOf(c *rt.Call, v rt.Value) time.Time {
	if c.IsNil(v) {
		return c.Effects().Now()
	}
	v = c.Send(c.Const(rt.ObjectClass, symTime), symAt, v)
	return time.Unix(int64(c.Int(c.Send(v, symToI))), int64(c.Int(c.Send(v, symNsec))))
}

func fileUtime(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	return changeEach(c, args[2:], "apply2files", func() effect.FileOp {
		op := effect.FileOp{Op: effect.Touch, Time: timeOf(c, args[1])}
		if !c.IsNil(args[0]) || !c.IsNil(args[1]) {
			op.Accessed = timeOf(c, args[0])
		}
		return op
	})
}

// moveEffects judges a move on every entry that it takes along.
func (p *plan) moveEffects(tree []disk.Entry, to disk.Path) []gate.Effect {
	effects := make([]gate.Effect, 0, 2*len(tree))
	for _, from := range tree {
		dest := to
		if from.Below != "" {
			dest = to.Child(from.Below)
		}
		effects = append(effects, p.Effect(from.Path, risk.DeletesFiles), p.Writing(dest, p.CarriedTo(from, dest)))
		p.Moving(from.Path, dest)
		// Moving a file to where it can be read is reading it.
		if p.Granted(dest, risk.ReadsFiles) && !p.Granted(from.Path, risk.ReadsFiles) {
			effects = append(effects, p.Effect(from.Path, risk.ReadsFiles))
		}
	}
	return effects
}

func (p *plan) rename(from, to disk.Path) error {
	beforeRename(p.c, from)
	_, err := p.Try(effect.FileOp{Op: effect.Rename, Path: from.Name, Target: to.Name})
	return err
}

func pair(a, b string) string { return "(" + a + ", " + b + ")" }

func fileRename(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	p := newPlan(c)
	from, to := p.Path(args[0], false), p.Path(args[1], false)
	p.add(func() {
		p.Check(p.rename(from, to), "rb_file_s_rename", pair(from.Given, to.Given))
	}, p.moveEffects(p.Tree(from), to)...)
	p.run()
	return rt.Int(0)
}

// symlink plans a link. Another program may follow it, so it is judged as a
// copy of what it leads to.
func (p *plan) symlink(text string, link disk.Path, replace bool) {
	p.PathsDepend()
	var effects []gate.Effect
	if target, err := p.TryResolve(under(path.Dir(link.Name), text), true); err == nil {
		effects = append(effects, p.Effect(target, risk.ReadsFiles))
	}
	carried := p.Linking(link, text)
	if _, exists := p.Probe(link); exists && replace {
		p.remove(link, effect.Remove, true)
	}
	p.add(func() {
		_, err := p.Try(effect.FileOp{Op: effect.Symlink, Path: link.Name, Target: text})
		if effect.CodeOf(err) == effect.EEXIST {
			p.Check(err, "syserr_fail2_in", link.Given)
		}
		p.Check(err, "rb_file_s_symlink", pair(text, link.Given))
	}, append(effects, p.Writing(link, carried))...)
}

func fileSymlink(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	p := newPlan(c)
	link := p.Path(args[1], false)
	p.symlink(disk.Text(c, args[0]), link, false)
	p.run()
	return rt.Int(0)
}

// link plans a hard link.
func (p *plan) link(file, link disk.Path, replace bool) {
	effects := p.Twinning(file, link)
	if _, exists := p.Probe(link); exists && replace {
		p.remove(link, effect.Remove, true)
	}
	p.add(func() {
		beforeRename(p.c, file)
		_, err := p.Try(effect.FileOp{Op: effect.Link, Path: link.Name, Target: file.Name})
		if effect.CodeOf(err) == effect.EEXIST {
			p.Check(err, "syserr_fail2_in", link.Given)
		}
		p.Check(err, "rb_file_s_link", pair(file.Given, link.Given))
	}, effects...)
}

func fileLink(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	p := newPlan(c)
	p.link(p.Path(args[0], true), p.Path(args[1], false), false)
	p.run()
	return rt.Int(0)
}

func fileUmask(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	d := disk.Of(c)
	old := d.Umask()
	if len(args) > 0 {
		d.SetUmask(fs.FileMode(c.Int(args[0]) & anyoneMay))
	}
	return rt.Int(int(old))
}
