package fs

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/modules/internal/paths"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// FileUtils is the library fileutils.
var FileUtils = &rt.Library{Names: []string{"fileutils"}, Define: defineFileUtils}

var (
	fileUtilsModule = rt.NewModule(rt.ObjectClass, "FileUtils")
	verboseModule   = rt.NewModule(fileUtilsModule, "Verbose")
	noWriteModule   = rt.NewModule(fileUtilsModule, "NoWrite")
	dryRunModule    = rt.NewModule(fileUtilsModule, "DryRun")
)

func defineFileUtils(b *rt.Builder) {
	module := b.Class(fileUtilsModule).Functions()
	defineCommands(module, false, false)
	defineCommands(b.Class(verboseModule).Include(fileUtilsModule).Functions(), true, false)
	defineCommands(b.Class(noWriteModule).Include(fileUtilsModule).Functions(), false, true)
	defineCommands(b.Class(dryRunModule).Include(fileUtilsModule).Functions(), true, true)

	module.Def("pwd, getwd -> String", dirPwd)
	module.Def("cd, chdir(path, verbose: nil, &block) -> Integer | block", dirChdir).Does(rt.ChangesDir).Risk(reads).Once().Yields("String | Pathname")
	module.Def("compare_file, identical?, cmp(a, b) -> Boolean", compareFiles).Risk(reads)
	module.Def("compare_stream(a, b) -> Boolean", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		read := rt.Intern("read")
		return rt.Bool(c.Str(c.Send(args[0], read)) == c.Str(c.Send(args[1], read)))
	}).Calls("#read")
	module.Def("uptodate?(path, sources)", upToDate).Risk(reads)
	module.Def("copy_stream(source, destination) -> Integer", copyStream).Risk(copies).Calls("#read", "#write")
	exclude(module, "leave the owner as it is", "chown chown_R")
}

// defineCommands declares what takes verbose and noop, with either always on.
func defineCommands(module rt.Definer, verbose, noop bool) {
	// command declares a function that takes noop and verbose, which prints it as
	// the shell would have it.
	command := func(names, parameters, shell string, p risk.Profile, run func(c *rt.Call, args rt.Args)) *rt.Native {
		declaration := names + "(" + parameters + ", noop: nil, verbose: nil) -> data"
		native := module.Def(declaration, func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
			if verbose || c.Flag("verbose", false) {
				announce(c, shell, args)
			}
			if !noop && !c.Flag("noop", false) {
				run(c, args)
			} else if shell != "mkdir -p" {
				return rt.Nil
			}
			switch {
			case strings.HasPrefix(parameters, "list"):
				return collect(c, textsOf(c, args[0]), newString)
			case strings.HasPrefix(parameters, "mode, list"):
				return collect(c, textsOf(c, args[1]), newString)
			case shell == "mv" || strings.HasPrefix(shell, "ln"):
				return rt.Int(0)
			}
			return rt.Nil
		})
		if noop {
			return new(rt.Native) // it has no effect, so what follows about its subjects is dropped
		}
		return native.Risk(p)
	}
	forced := func(c *rt.Call) bool { return c.Flag("force", false) }

	command("mkdir_p, makedirs, mkpath", "list, mode: nil", "mkdir -p", creates, func(c *rt.Call, args rt.Args) {
		makePaths(c, listOf(c, args[0]))
	}).ActsOn(ifc.File, 0)
	command("mkdir", "list, mode: nil", "mkdir", creates, func(c *rt.Call, args rt.Args) {
		planEach(c, args[0], false, func(p *plan, dir disk.Path) { p.mkdir(dir, permissionsOption(c, "mode", anyoneMay)) })
	}).ActsOn(ifc.File, 0)
	command("touch", "list, mtime: nil, nocreate: nil", "touch", writes, func(c *rt.Call, args rt.Args) {
		planEach(c, args[0], true, (*plan).touch)
	}).ActsOn(ifc.File, 0)
	command("rmdir", "list, parents: nil", "rmdir", deletes, func(c *rt.Call, args rt.Args) {
		planEach(c, args[0], false, (*plan).removeFolder)
	}).ActsOn(ifc.File, 0)
	command("rm, remove", "list, force: nil", "rm", deletes, func(c *rt.Call, args rt.Args) {
		removeFiles(c, args[0], forced(c))
	}).ActsOn(ifc.File, 0)
	command("rm_f, safe_unlink", "list", "rm -f", deletes, func(c *rt.Call, args rt.Args) {
		removeFiles(c, args[0], true)
	}).ActsOn(ifc.File, 0)
	command("remove_file", "path, force = false", "rm", deletes, func(c *rt.Call, args rt.Args) {
		removeFiles(c, args[0], c.Truthy(args.At(1)))
	}).ActsOn(ifc.File, 0)
	command("rm_r", "list, force: nil, secure: nil", "rm -r", deletesTree, func(c *rt.Call, args rt.Args) {
		removeTrees(c, listOf(c, args[0]), forced(c))
	}).ActsOn(ifc.File, 0)
	command("rm_rf, rmtree", "list, secure: nil", "rm -rf", deletesTree, func(c *rt.Call, args rt.Args) {
		removeTrees(c, listOf(c, args[0]), true)
	}).ActsOn(ifc.File, 0)
	command("remove_entry, remove_entry_secure, remove_dir", "path, force = false", "rm -r", deletesTree, func(c *rt.Call, args rt.Args) {
		removeTrees(c, args[:1], c.Truthy(args.At(1)))
	}).ActsOn(ifc.File, 0)

	command("cp, copy", "source, destination, preserve: nil", "cp", copies, toEach(true, (*plan).copyFile)).ActsOn(ifc.File, 0).ActsOn(ifc.File, 1)
	command("install", "source, destination, mode: nil, preserve: nil", "install -c", copies, func(c *rt.Call, args rt.Args) {
		if strings.HasSuffix(disk.Text(c, args[1]), "/") { // a folder, even if it is not there yet
			args = rt.Args{c.ArrayOf(listOf(c, args[0])...), args[1]}
		}
		toEach(true, func(p *plan, from, to disk.Path) {
			p.makePaths([]disk.Path{{Given: paths.Dir(to.Given), Name: path.Dir(to.Name), Label: to.Label}}, anyoneMay)
			p.copyFile(from, to)
		})(c, args)
	}).ActsOn(ifc.File, 0).ActsOn(ifc.File, 1)
	command("copy_file", "source, destination, preserve = false, dereference = true", "cp", copies, exactly((*plan).copyFile)).ActsOn(ifc.File, 0).ActsOn(ifc.File, 1)
	unlessReplacing := func(args []any, keywords map[string]any) risk.Profile {
		if _, ok := keywords["remove_destination"]; ok || len(args) > 4 {
			return replacesTree
		}
		return copiesTree
	}
	command("cp_r", "source, destination, preserve: nil, dereference_root: true, remove_destination: nil", "cp -r", replacesTree, func(c *rt.Call, args rt.Args) {
		toEach(c.Flag("dereference_root", true), func(p *plan, from, to disk.Path) {
			p.copyTree(from, to, c.Flag("remove_destination", false))
		})(c, args)
	}).ActsOn(ifc.File, 0).ActsOn(ifc.File, 1).Narrow = unlessReplacing
	command("copy_entry", "source, destination, preserve = false, dereference_root = false, remove_destination = false", "cp -r", replacesTree, func(c *rt.Call, args rt.Args) {
		p := newPlan(c)
		p.preserve = c.Truthy(args.At(2))
		p.copyTree(p.Path(args[0], c.Truthy(args.At(3))), p.Path(args[1], false), c.Truthy(args.At(4)))
		p.run()
	}).ActsOn(ifc.File, 0).ActsOn(ifc.File, 1).Narrow = unlessReplacing
	command("mv, move", "source, destination, force: nil, secure: nil", "mv", moves, toEach(false, (*plan).move)).ActsOn(ifc.File, 0).ActsOn(ifc.File, 1)
	unlessForced := func(_ []any, keywords map[string]any) risk.Profile {
		if _, ok := keywords["force"]; ok {
			return moves
		}
		return copies
	}
	command("ln, link", "source, destination, force: nil", "ln", moves, toEach(false, func(p *plan, from, to disk.Path) {
		p.link(p.Resolve(from.Given, true), to, forced(p.c))
	})).Narrow = unlessForced
	command("cp_lr", "source, destination", "cp -lr", copiesTree, toEach(true, (*plan).linkTree))
	command("link_entry", "source, destination", "cp -lr", copiesTree, exactly((*plan).linkTree))
	command("ln_s, symlink", "source, destination, force: nil, relative: false", "ln -s", moves, toEach(false, func(p *plan, from, to disk.Path) {
		p.symlink(linkText(p, from, to, p.c.Flag("relative", false)), to, forced(p.c))
	})).Narrow = unlessForced
	command("ln_sr", "source, destination, force: nil", "ln -sr", moves, toEach(false, func(p *plan, from, to disk.Path) {
		p.symlink(linkText(p, from, to, true), to, forced(p.c))
	})).Narrow = unlessForced
	command("ln_sf", "source, destination", "ln -sf", moves, toEach(false, func(p *plan, from, to disk.Path) {
		p.symlink(from.Given, to, true)
	}))
	command("chmod", "mode, list", "chmod", writes, func(c *rt.Call, args rt.Args) {
		planEach(c, args[1], true, func(p *plan, target disk.Path) { p.chmod(target, parseChmod(c, args[0])) })
	})
	command("chmod_R", "mode, list, force: nil", "chmod -R", writesTree, chmodTrees)
}

func textsOf(c *rt.Call, list rt.Value) (texts []string) {
	for _, v := range listOf(c, list) {
		texts = append(texts, disk.Text(c, v))
	}
	return texts
}

func planEach(c *rt.Call, list rt.Value, follow bool, add func(*plan, disk.Path)) {
	p := newPlan(c)
	for _, target := range p.paths(listOf(c, list), follow) {
		add(p, target)
	}
	p.run()
}

func removeFiles(c *rt.Call, list rt.Value, force bool) {
	planEach(c, list, false, func(p *plan, target disk.Path) { p.remove(target, effect.Remove, force) })
}

func removeTrees(c *rt.Call, roots []rt.Value, force bool) {
	p := newPlan(c)
	for _, root := range p.paths(roots, false) {
		p.removeTree(root, force)
	}
	p.run()
}

func (p *plan) removeTree(root disk.Path, force bool) {
	first := len(p.effects)
	for _, e := range slices.Backward(p.Tree(root)) {
		p.remove(e.Path, removalOf(e.Type), force, risk.Recursive)
	}
	slices.Reverse(p.effects[first:]) // a report names the first
}

// removeFolder plans rmdir. With the keyword parents it goes on upwards, through the
// names that were given, for as long as they are empty.
func (p *plan) removeFolder(dir disk.Path) {
	p.remove(dir, effect.Rmdir, false)
	for above := paths.Dir(dir.Given); p.c.Flag("parents", false) && above != paths.Dir(above); above = paths.Dir(above) {
		parent := p.Resolve(above, false)
		if !p.Granted(parent, risk.DeletesFiles) {
			return
		}
		p.remove(parent, effect.Rmdir, true)
	}
}

func linkText(p *plan, target, link disk.Path, relative bool) string {
	if !relative {
		return target.Given
	}
	text, _ := paths.Relative(p.Resolve(target.Given, true).Name, path.Dir(link.Name)) // both are canonical
	return text
}

func (p *plan) touch(target disk.Path) {
	mtime, _ := p.c.Keyword("mtime")
	when, create := timeOf(p.c, mtime), !p.c.Flag("nocreate", false)
	p.add(func() {
		if _, exists := p.Probe(target); !exists && create {
			p.Do("rb_sysopen", target, effect.FileOp{Op: effect.Write, Flags: effect.Create, Mode: 0o666})
		}
		p.Do("apply2files", target, effect.FileOp{Op: effect.Touch, Time: when})
	}, p.Writing(target, 0))
}

func (p *plan) chmod(target disk.Path, change func(fs.FileMode) fs.FileMode, more ...risk.Tag) {
	p.add(func() {
		setMode(p.Disk, p.c, "apply2files", target, change(p.Stat("apply2files", target).Mode))
	}, p.Writing(target, 0, more...))
}

func chmodTrees(c *rt.Call, args rt.Args) {
	planEach(c, args[1], false, func(p *plan, root disk.Path) {
		change := parseChmod(c, args[0])
		for _, e := range slices.Backward(p.Tree(root)) {
			if e.Type&fs.ModeSymlink == 0 {
				p.chmod(e.Path, change, risk.Recursive)
			}
		}
	})
}

func compareFiles(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	d := disk.Of(c)
	a, b := d.Path(args[0], true), d.Path(args[1], true)
	same := false
	d.Judge([]gate.Effect{d.Effect(a, risk.ReadsFiles), d.Effect(b, risk.ReadsFiles)}, func() {
		same = d.Stat("rb_file_s_size", a).Size == d.Stat("rb_file_s_size", b).Size
		for op := (effect.FileOp{Op: effect.Read, Size: readChunk}); same; op.Offset += readChunk {
			data := d.Do("rb_sysopen", a, op).Data
			same = bytes.Equal(data, d.Do("rb_sysopen", b, op).Data)
			if len(data) < readChunk {
				break
			}
		}
	})
	c.Source(a.Subject())
	c.Source(b.Subject())
	return rt.Bool(same)
}

func upToDate(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	p := newPlan(c)
	var made effect.Info
	fresh := true
	for i, target := range p.paths(append([]rt.Value{args[0]}, listOf(c, args[1])...), true) {
		p.add(func() {
			info, exists := p.Probe(target)
			c.Source(target.Subject())
			if i == 0 {
				made, fresh = info, exists
			} else if exists && !made.ModTime.After(info.ModTime) {
				fresh = false
			}
		}, p.Effect(target, risk.ReadsFiles))
	}
	p.run()
	return rt.Bool(fresh)
}
