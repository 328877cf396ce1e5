package fs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/modules/internal/paths"
)

var symJoin = rt.Intern("join")

// defineFileNames declares the methods that compute on a path's text alone.
func defineFileNames(b *rt.Builder) {
	class := b.Class(fileClass)
	class.StringConst("SEPARATOR", "/")
	class.StringConst("Separator", "/")
	class.StringConst("PATH_SEPARATOR", ":")
	class.Const("ALT_SEPARATOR", rt.Nil)

	static := class.Static()
	static.Def("path(path) -> String", textual(func(p string) string { return p }))
	static.Def("extname(path) -> String", textual(paths.Ext))
	static.Def(`basename(path, suffix = "") -> String`, fileBasename)
	static.Def("dirname(path, levels = 1) -> String", fileDirname)
	static.Def("split(path) -> Array<String>", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		p := disk.Text(c, args[0])
		return collect(c, []string{paths.Dir(p), paths.Base(p, "")}, newString)
	})
	static.Def("join(*parts) -> String", fileJoin)
	static.Def("expand_path(path, base = nil) -> String", expandPath(true))
	static.Def("absolute_path(path, base = nil) -> String", expandPath(false))
	static.Def("absolute_path?(path)", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		return rt.Bool(subject.IsAbsolute(disk.Text(c, args[0])))
	})
	static.Def("fnmatch?, fnmatch(pattern, path, flags = 0)", fileMatch)
}

func textual(compute func(string) string) rt.Func {
	return func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		return c.NewString(compute(disk.Text(c, args[0])))
	}
}

func fileBasename(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	p, suffix := disk.Text(c, args[0]), ""
	if len(args) > 1 {
		suffix = c.Str(args[1])
	}
	return c.NewString(paths.Base(p, suffix))
}

func fileDirname(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	p, levels := disk.Text(c, args[0]), intOr(c, args.At(1), 1)
	if levels < 0 {
		c.Raise(rt.ArgumentError, "negative level: %d", levels)
	}
	for range levels {
		c.Step(1 + len(p)/bytesPerStep)
		parent := paths.Dir(p)
		if parent == p {
			break
		}
		p = parent
	}
	return c.NewString(p)
}

// bytesPerStep is how many bytes can be moved or compared in the time of a step.
const bytesPerStep = 64

func fileJoin(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	var parts []string
	var add func(v rt.Value)
	add = func(v rt.Value) {
		if c.Kind(v) != rt.KindArray {
			part := disk.Text(c, v)
			c.Charge(len(part) + partCost)
			parts = append(parts, part)
			return
		}
		list := c.Array(v)
		if list.Len() == 0 {
			c.Charge(partCost)
			parts = append(parts, "")
		}
		if !c.Guard(symJoin, v, rt.Nil, func() {
			for i := 0; i < list.Len(); i++ {
				add(list.At(i))
			}
		}) {
			c.Raise(rt.ArgumentError, "recursive array")
		}
	}
	for _, v := range args {
		add(v)
	}
	return c.NewString(paths.Join(parts...))
}

// partCost is the memory that one more string takes in a growing slice.
const partCost = 32

// home needs no grant: it says no more than the working directory does.
func home(c *rt.Call) string {
	env := c.Effects().Process().Env
	dir := cmp.Or(env["HOME"], strings.ReplaceAll(env["USERPROFILE"], `\`, "/"))
	if dir == "" {
		c.Raise(rt.ArgumentError, "couldn't find HOME environment -- expanding '~'")
	}
	return dir
}

func expandPath(tilde bool) rt.Func {
	return func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		parts := []string{disk.Text(c, args[0])}
		if !c.IsNil(args.At(1)) {
			parts = append(parts, disk.Text(c, args[1]))
		}
		full := ""
		for i, part := range parts {
			if name, _, _ := strings.Cut(part, "/"); tilde && name == "~" {
				part = home(c) + part[1:]
			} else if tilde && strings.HasPrefix(name, "~") {
				c.Raise(rt.ArgumentError, "user %s doesn't exist", name[1:])
			}
			if full = path.Join(part, full); subject.IsAbsolute(full) {
				break
			}
			if i == len(parts)-1 {
				full = path.Join(disk.Of(c).Dir(), full)
			}
		}
		return c.NewString(full)
	}
}

func expandBraces(c *rt.Call, pattern string, flags paths.Flags) []string {
	patterns, err := paths.Expand(pattern, flags)
	if err != nil {
		c.Raise(rt.ArgumentError, "%s", err)
	}
	c.Charge(len(patterns) * len(pattern))
	return patterns
}

func matches(c *rt.Call, pattern, name string, flags paths.Flags) bool {
	if max(len(pattern), len(name)) > paths.MaxLength {
		c.Raise(rt.ArgumentError, "%s", paths.ErrTooComplex)
	}
	c.Step(1 + len(pattern)*len(name)/bytesPerStep)
	return paths.Match(pattern, name, flags)
}

func fileMatch(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	patterns, name := []string{c.Str(args[0])}, disk.Text(c, args[1])
	flags := paths.Flags(intOr(c, args.At(2), 0))
	if flags&paths.ExtGlob != 0 {
		patterns = expandBraces(c, patterns[0], flags)
	}
	return rt.Bool(slices.ContainsFunc(patterns, func(pattern string) bool { return matches(c, pattern, name, flags) }))
}

// under is p as seen from the folder base, which may be empty.
func under(base, p string) string {
	if base == "" || subject.IsAbsolute(p) {
		return p
	}
	return paths.Join(base, p)
}
