package fs

import (
	"io/fs"
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/modules/internal/paths"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// toEach plans a transfer from each source. A destination that is a folder, as
// it must be for a list, takes each under its own name.
func toEach(follow bool, transfer func(p *plan, from, to disk.Path)) func(*rt.Call, rt.Args) {
	return func(c *rt.Call, args rt.Args) {
		p := newPlan(c)
		dest := p.Path(args[1], true)
		info, _ := p.Probe(dest)
		inside := info.Mode.IsDir() || c.Kind(args[0]) == rt.KindArray
		for _, from := range p.paths(listOf(c, args[0]), follow) {
			given := dest.Given
			if inside {
				given = paths.Join(given, paths.Base(from.Given, ""))
			}
			to := p.Resolve(given, follow)
			if !inside {
				to.Label = dest.Label
			}
			transfer(p, from, to)
		}
		p.run()
	}
}

func exactly(transfer func(p *plan, from, to disk.Path)) func(*rt.Call, rt.Args) {
	return func(c *rt.Call, args rt.Args) {
		p := newPlan(c)
		to := p.Path(args[1], true)
		p.preserve = c.Truthy(args.At(2))
		transfer(p, p.Path(args[0], true), to)
		p.run()
	}
}

func (p *plan) refuseSame(from, to disk.Path) {
	if from.Name == to.Name {
		p.c.Raise(rt.ArgumentError, "same file: %s and %s", from.Given, to.Given)
	}
}

func (p *plan) copyFile(from, to disk.Path) {
	p.refuseSame(from, to)
	var change func(fs.FileMode) fs.FileMode
	if mode, ok := option(p.c, "mode"); ok {
		change = parseChmod(p.c, mode)
	}
	preserve := p.c.Flag("preserve", p.preserve)
	p.add(func() {
		p.copyBytes(from, to, preserve)
		if change != nil {
			setMode(p.Disk, p.c, "apply2files", to, change(p.Stat("apply2files", to).Mode))
		}
	}, p.Effect(from, risk.ReadsFiles), p.Writing(to, p.CarriedAway(from)))
}

func (p *plan) copyBytes(from, to disk.Path, preserve bool) {
	_, existed := p.Probe(to)
	write := effect.FileOp{Op: effect.Write, Flags: effect.Create | effect.Replace}
	var source, copied effect.Info
	for more := true; more; write.Offset, write.Flags = write.Offset+readChunk, 0 {
		chunk := p.Do("rb_sysopen", from, effect.FileOp{Op: effect.Read, Offset: write.Offset, Size: readChunk})
		source, more = chunk.Info, len(chunk.Data) == readChunk
		if write.Offset == 0 {
			beforeCopy(p.c, from, to, chunk.Data)
		}
		write.Data, write.Mode = chunk.Data, source.Mode.Perm()|ownerMay
		copied = p.Do("rb_sysopen", to, write).Info
	}
	p.c.Interp().Gate.NoteCopied(from.Name, to.Name)
	if preserve {
		p.keepMetadata(to, source)
	} else if !existed && source.Mode&ownerMay != ownerMay {
		p.Do("apply2files", to, effect.FileOp{Op: effect.Chmod, Mode: copied.Mode & source.Mode.Perm()})
	}
}

func (p *plan) keepMetadata(to disk.Path, source effect.Info) {
	p.Do("apply2files", to, effect.FileOp{Op: effect.Touch, Time: source.ModTime, Accessed: source.AccessTime})
	p.Do("apply2files", to, effect.FileOp{Op: effect.Chmod, Mode: source.Mode.Perm()})
}

// copyEntry copies one entry of a tree: a folder without what it holds, and a
// link as a link.
func (p *plan) copyEntry(from disk.Entry, to disk.Path, preserve bool) {
	switch {
	case from.Type.IsDir():
		if info, _ := p.Probe(to); !info.Mode.IsDir() {
			p.Do("dir_s_mkdir", to, effect.FileOp{Op: effect.Mkdir, Mode: anyoneMay})
		}
		p.Do("dir_initialize", from.Path, effect.FileOp{Op: effect.List}) // planning passed over a failure
	case from.Type&fs.ModeSymlink != 0:
		text := p.Do("rb_readlink", from.Path, effect.FileOp{Op: effect.ReadLink}).Path
		p.Do("rb_file_s_symlink", to, effect.FileOp{Op: effect.Symlink, Target: text})
	default:
		p.copyBytes(from.Path, to, preserve)
	}
}

// copyTree plans a recursive copy. With replace, a link takes the place of what is there, and a
// file takes the place of a link. A file over a file is only written, so it needs no grant to delete.
func (p *plan) copyTree(root, dest disk.Path, replace bool) {
	preserve := p.c.Flag("preserve", p.preserve)
	for _, from := range p.Tree(root) {
		to, isLink := dest, from.Type&fs.ModeSymlink != 0
		if from.Below != "" {
			to = dest.Child(from.Below)
		}
		to.Name = p.Resolve(to.Name, false).Name
		cleared := replace && !from.Type.IsDir() && p.clearForLink(to, isLink)
		if !cleared && !isLink {
			// A link that is there already decides where the copy lands.
			to.Name = p.Resolve(to.Name, true).Name
		}
		p.refuseSame(from.Path, to)
		if from.Below == "" {
			dest = to
			if subject.Within(dest.Name, root.Name) {
				p.c.Raise(rt.ArgumentError, "cannot copy directory %s to itself %s", root.Given, dest.Given)
			}
		}
		p.add(func() { p.copyEntry(from, to, preserve) },
			p.Effect(from.Path, risk.ReadsFiles, risk.Recursive), p.Writing(to, p.CarriedTo(from, to), risk.Recursive))
	}
}

// clearForLink plans to remove what is at a path if it, or what is to be copied there, is a link.
func (p *plan) clearForLink(to disk.Path, linkComes bool) bool {
	info, exists := p.Probe(to)
	if !exists || info.Mode.IsDir() || !linkComes && info.Mode&fs.ModeSymlink == 0 {
		return false
	}
	p.remove(to, effect.Remove, true, risk.Recursive)
	return true
}

// linkTree plans new folders that hold hard links to the files of the old.
func (p *plan) linkTree(root, dest disk.Path) {
	p.refuseSame(root, dest)
	if subject.Within(dest.Name, root.Name) {
		p.c.Raise(rt.ArgumentError, "cannot link directory %s to itself %s", root.Given, dest.Given)
	}
	for _, from := range p.Tree(root) {
		to := dest
		if from.Below != "" {
			to = dest.Child(from.Below)
		}
		if from.Type.IsRegular() {
			p.link(from.Path, to, false)
		} else {
			p.add(func() { p.copyEntry(from, to, false) },
				p.Effect(from.Path, risk.ReadsFiles, risk.Recursive), p.Writing(to, p.CarriedTo(from, to), risk.Recursive))
		}
	}
}

func (p *plan) move(from, to disk.Path) {
	p.refuseSame(from, to)
	tree, force := p.Tree(from), p.c.Flag("force", false)
	p.add(func() {
		if info, _ := p.Probe(to); info.Mode.IsDir() && !force {
			disk.RaiseCode(p.c, effect.EEXIST, "", to.Given)
		}
		err := p.rename(from, to)
		if effect.CodeOf(err) == effect.EXDEV {
			p.moveByCopying(tree, to)
		} else if !force {
			p.Check(err, "rb_file_s_rename", pair(from.Given, to.Given))
		}
	}, p.moveEffects(tree, to)...)
}

func (p *plan) moveByCopying(tree []disk.Entry, to disk.Path) {
	for _, from := range tree {
		p.copyEntry(from, to.Child(from.Below), true)
	}
	for _, from := range slices.Backward(tree) {
		p.Do("apply2files", from.Path, effect.FileOp{Op: removalOf(from.Type)})
	}
}
