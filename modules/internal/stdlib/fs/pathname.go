package fs

import (
	"path"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/modules/internal/paths"
)

var symSub = rt.Intern("sub")

type pathname struct{ text string }

func newPathname(c *rt.Call, text string) rt.Value {
	c.Charge(len(text))
	return rt.NewData(c, pathnameClass, pathname{text})
}

func pathOf(c *rt.Call, self rt.Value) string { return rt.Read[pathname](c, self).text }

// asPathname wraps the string that one of File's functions gives.
func asPathname(fn rt.Func) rt.Func {
	return func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return newPathname(c, c.Str(fn(c, self, args)))
	}
}

func deriving(compute func(string) string) rt.Func {
	return func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return newPathname(c, compute(pathOf(c, self))) }
}

func asking(test func(string) bool) rt.Func {
	return func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return rt.Bool(test(pathOf(c, self))) }
}

// definePathname declares what Pathname does not share with File and Dir.
func definePathname(b *rt.Builder) {
	class := b.Class(pathnameClass).Allocator(func(c *rt.Call, class *rt.Class) rt.Value { return rt.NewData(c, class, pathname{}) })
	class.Def("initialize(path)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		text := disk.Text(c, args[0])
		rt.Write[pathname](c, self).text = text
		return rt.Nil
	})
	b.Kernel().Def("Pathname(path) -> Pathname", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		if c.IsA(args[0], pathnameClass) {
			return args[0]
		}
		return newPathname(c, disk.Text(c, args[0]))
	})
	class.Static().Def("pwd, getwd -> Pathname", asPathname(dirPwd))
	class.Static().Def("mktmpdir(&block) -> Pathname | block", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value {
		return withTempDir(c, nil, newPathname)
	}).Risk(creates).Once().Yields("Pathname")
	definePathnameText(class)

	class.Def("realpath(base = nil) -> Pathname", asPathname(onSelf(realPath(true)))).Risk(reads)
	class.Def("realdirpath(base = nil) -> Pathname", asPathname(onSelf(realPath(false)))).Risk(reads)
	class.Def("readlink -> Pathname", asPathname(onSelf(fileReadLink))).Risk(reads)
	class.Def("children(with_directory = true) -> Array<Pathname>", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return collect(c, childPaths(c, self, args), newPathname)
	}).Risk(reads)
	class.Def("each_child(with_directory = true, &block) -> Array<Pathname>", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		found := childPaths(c, self, args)
		return yieldEach(c, collect(c, found, newPathname), found, newPathname)
	}).Risk(reads).Enumerates(nil).Yields("Pathname")
	class.Def("entries -> Array<Pathname>", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return collect(c, entries(c, self), newPathname)
	}).Risk(reads)
	class.Def("each_entry(&block) -> Array<Pathname>", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return yieldEach(c, rt.Nil, entries(c, self), newPathname)
	}).Risk(reads).Enumerates(nil).Yields("Pathname")
	class.Def("find(ignore_error: true, &block) -> Array<Pathname>", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		c.Load(Find) // for Find.prune
		here := pathOf(c, self) == "."
		return find(c, rt.Args{self}, func(c *rt.Call, found string) rt.Value {
			if here {
				found = strings.TrimPrefix(found, "./")
			}
			return newPathname(c, found)
		})
	}).Calls("require find").Risk(readsTree).Enumerates(nil).Yields("Pathname")

	class.Def("mkpath(mode: nil) -> self", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		makePaths(c, rt.Args{self})
		return self
	}).Risk(creates)
	class.Def("delete, unlink -> Integer", pathnameDelete).Risk(deletes)
	class.Def("rmtree(secure: nil) -> self", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		removeTrees(c, rt.Args{self}, true)
		return self
	}).Risk(deletesTree)
	last := func(fn rt.Func) rt.Func {
		return func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
			return fn(c, rt.Nil, append(slices.Clone(args), self))
		}
	}
	class.Def("chmod(mode) -> Integer", last(fileChmod)).Risk(writes)
	class.Def("utime(atime, mtime) -> Integer", last(fileUtime)).Risk(writes)
	class.Def("make_symlink(target) -> Integer", last(fileSymlink)).Risk(copies)
	class.Def("make_link(file) -> Integer", last(fileLink)).Risk(copies)
	exclude(class, "leave the owner, and a link's own mode and times, as they are", "chown lchown lchmod lutime")
	exclude(class, "devices and descriptors are not known", "mountpoint? sysopen")
}

func definePathnameText(class rt.Definer) {
	class.Def("to_s, to_path -> String", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return c.NewString(pathOf(c, self)) })
	class.Def("inspect -> String", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return c.NewString("#<Pathname:" + pathOf(c, self) + ">")
	})
	class.Def("==, ===, eql?(other)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		other, ok := rt.As[pathname](c, args[0])
		return rt.Bool(ok && other.text == pathOf(c, self))
	})
	class.Def("hash -> Integer", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return rt.Int(int64(c.HashOf(c.NewString(pathOf(c, self))) >> 2))
	})
	class.Def("<=>(other) -> Integer", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		other, ok := rt.As[pathname](c, args[0])
		if !ok {
			return rt.Nil
		}
		// A slash sorts first, so that a folder's entries stay together.
		return rt.Int(strings.Compare(strings.ReplaceAll(pathOf(c, self), "/", "\x00"), strings.ReplaceAll(other.text, "/", "\x00")))
	})
	class.Def("+, /(other) -> Pathname", pathnameJoin)
	class.Def("join(*parts) -> Pathname", pathnameJoin)
	class.Def("parent -> Pathname", deriving(func(p string) string { return paths.Plus(p, "..") }))
	class.Def("dirname -> Pathname", deriving(paths.Dir))
	class.Def(`basename(suffix = "") -> Pathname`, asPathname(onSelf(fileBasename)))
	class.Def("extname -> String", onSelf(textual(paths.Ext)))
	class.Def("expand_path(base = nil) -> Pathname", asPathname(onSelf(expandPath(true))))
	class.Def("cleanpath(consider_symlink = false) -> Pathname", pathnameClean)
	class.Def("split -> Array<Pathname>", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		p := pathOf(c, self)
		return collect(c, []string{paths.Dir(p), paths.Base(p, "")}, newPathname)
	})
	class.Def("sub_ext(extension) -> Pathname", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		p := pathOf(c, self)
		return newPathname(c, strings.TrimSuffix(p, paths.Ext(p))+disk.Text(c, args[0]))
	})
	class.Def("sub(*args, &block) -> Pathname", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return newPathname(c, disk.Text(c, c.SendWith(c.NewString(pathOf(c, self)), symSub, c.Forward(args))))
	}).Yields("String")
	class.Def("absolute?", asking(subject.IsAbsolute))
	class.Def("relative?", asking(func(p string) bool { return !subject.IsAbsolute(p) }))
	class.Def("root?", asking(func(p string) bool { return p != "" && strings.Trim(p, "/") == "" }))
	class.Def("fnmatch?, fnmatch(pattern, flags = 0)", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return fileMatch(c, rt.Nil, rt.Args{args[0], self, args.At(1)})
	})
	class.Def("relative_path_from(base) -> Pathname", pathnameRelative)
	class.Def("each_filename(&block) -> data", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return yieldEach(c, rt.Nil, paths.Names(splittable(c, pathOf(c, self))), newString)
	}).Enumerates(nil).Yields("String")
	class.Def("descend(&block) -> Array<Pathname>", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return yieldEach(c, rt.Nil, paths.Descent(splittable(c, pathOf(c, self))), newPathname)
	}).Enumerates(nil).Yields("Pathname")
	class.Def("ascend(&block) -> Array<Pathname>", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		steps := paths.Descent(splittable(c, pathOf(c, self)))
		slices.Reverse(steps)
		return yieldEach(c, rt.Nil, steps, newPathname)
	}).Enumerates(nil).Yields("Pathname")
}

// splittable pays for taking p apart at its slashes.
func splittable(c *rt.Call, p string) string {
	c.Charge(strings.Count(p, "/") * partCost)
	return p
}

func pathnameJoin(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	p := pathOf(c, self)
	for _, v := range args {
		part := disk.Text(c, v)
		c.Charge(len(p) + len(part))
		p = paths.Plus(p, part)
	}
	return newPathname(c, p)
}

func pathnameClean(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	p := pathOf(c, self)
	if !c.Truthy(args.At(0)) {
		return newPathname(c, path.Clean(p))
	}
	// A link may come before "..", so only "." and spare slashes can go.
	names := slices.DeleteFunc(paths.Names(splittable(c, p)), func(name string) bool { return name == "." })
	root := ""
	if strings.HasPrefix(p, "/") {
		for root = "/"; len(names) > 0 && names[0] == ".."; {
			names = names[1:]
		}
	}
	clean := root + strings.Join(names, "/")
	switch {
	case len(names) == 0:
		clean = path.Clean(root)
	case names[len(names)-1] == "..":
	case path.Base(p) == ".":
		clean += "/."
	case strings.HasSuffix(p, "/"):
		clean += "/"
	}
	return newPathname(c, clean)
}

func pathnameRelative(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	p, base := splittable(c, pathOf(c, self)), splittable(c, disk.Text(c, args[0]))
	relative, ok := paths.Relative(p, base)
	quoted := func(text string) string { return c.Inspect(c.NewString(text)) }
	switch {
	case subject.IsAbsolute(p) != subject.IsAbsolute(base):
		prefix := map[bool]string{true: "/"}[subject.IsAbsolute(p)]
		c.Raise(rt.ArgumentError, "different prefix: %s and %s", quoted(prefix), quoted(path.Clean(base)))
	case !ok:
		c.Raise(rt.ArgumentError, "base_directory has ..: %s", quoted(path.Clean(base)))
	}
	return newPathname(c, relative)
}

func childPaths(c *rt.Call, self rt.Value, args rt.Args) []string {
	dir, names := pathOf(c, self), children(c, self)
	if dir != "." && (len(args) == 0 || c.Truthy(args[0])) {
		for i, name := range names {
			c.Charge(len(dir))
			names[i] = paths.Join(dir, name)
		}
	}
	return names
}

func pathnameDelete(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
	p := newPlan(c)
	target := p.Path(self, false)
	info, _ := p.Probe(target)
	p.remove(target, removalOf(info.Mode), false)
	p.run()
	if info.Mode.IsDir() {
		return rt.Int(0)
	}
	return rt.Int(1)
}
