package fs

import (
	"cmp"
	"io/fs"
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

const (
	anyDepth       = "**"
	globParameters = "(pattern, flags = 0, flags: 0, base: nil, sort: true, &block)"
)

func defineGlob(b *rt.Builder) {
	static, pathname := b.Class(dirClass).Static(), b.Class(pathnameClass)
	globbing := func(wrap func(*rt.Call, string) rt.Value) rt.Func {
		return func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
			return yieldOrCollect(c, rt.Nil, glob(c, listOf(c, args[0]), args.At(1), baseOption(c)), wrap)
		}
	}
	for _, n := range []*rt.Native{
		static.Def("glob"+globParameters+" -> Array<String>", globbing(newString)).ActsOn(ifc.File, 0),
		static.Def("[](*patterns, base: nil, sort: true) -> Array<String>", func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
			if len(args) == 1 {
				args = listOf(c, args[0])
			}
			return collect(c, glob(c, args, rt.Nil, baseOption(c)), newString)
		}).ActsOn(ifc.File, -1),
		pathname.Static().Def("glob"+globParameters+" -> Array<Pathname>", globbing(newPathname)).ActsOn(ifc.File, 0),
		pathname.Def("glob(pattern, flags = 0, &block) -> Array<Pathname>", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
			base := pathOf(c, self)
			return yieldOrCollect(c, rt.Nil, glob(c, listOf(c, args[0]), args.At(1), base), func(c *rt.Call, found string) rt.Value {
				return newPathname(c, paths.Plus(base, found))
			})
		}),
	} {
		n.Risk(readsTree).Yields(strings.TrimSuffix(strings.TrimPrefix(n.Returns, "Array<"), ">")).Narrow = narrowGlob
	}
}

func narrowGlob(args []any, _ map[string]any) risk.Profile {
	if len(args) != 1 {
		return readsTree
	}
	// Braces could put two stars together.
	if pattern, known := args[0].(string); known && !strings.Contains(pattern, anyDepth) &&
		(!strings.Contains(pattern, "{") || strings.Count(pattern, "*") < len(anyDepth)) {
		return reads
	}
	return readsTree
}

// listOf gives the elements of an array, or v alone.
func listOf(c *rt.Call, v rt.Value) []rt.Value {
	if list, ok := c.AsArray(v); ok {
		c.Charge(list.Len() * partCost)
		return slices.Clone(list.Values())
	}
	return []rt.Value{v}
}

func baseOption(c *rt.Call) string {
	if base, ok := option(c, "base"); ok {
		return disk.Text(c, base)
	}
	return ""
}

// A globber searches within the read grants, and gives up nothing that it found
// until the gate has judged every place that it looked at.
type globber struct {
	disk.Disk
	c        *rt.Call
	flags    paths.Flags
	base     string
	found    []string
	effects  []gate.Effect
	listings map[string][]effect.Entry
	tested   []disk.Path
	names    []string // what the last part stands for, if its braces were left in it
	deep     bool     // the pattern being searched has **
}

func glob(c *rt.Call, patterns []rt.Value, flags rt.Value, base string) []string {
	if keyword, ok := option(c, "flags"); ok {
		flags = keyword
	}
	texts := make([]string, len(patterns))
	for i, v := range patterns {
		texts[i] = disk.Text(c, v)
	}
	g := &globber{c: c, base: base, listings: map[string][]effect.Entry{}}
	g.flags, g.Disk = paths.Flags(intOr(c, flags, 0))&(paths.DotMatch|paths.NoEscape), disk.Of(c)
	for _, text := range texts {
		folders, name := splitDeepName(text)
		g.names = nil
		if name != "" {
			g.names = expandBraces(c, name, g.flags)
		}
		for _, pattern := range expandBraces(c, folders, g.flags) {
			g.search(pattern + name)
		}
	}
	g.Judge(g.effects, func() {})
	for _, e := range g.effects {
		if _, listed := g.listings[e.Subject.Name]; listed {
			c.Source(e.Subject)
		}
	}
	for _, p := range g.tested {
		g.Exists(p)
	}
	return g.found
}

// splitDeepName takes off a last part that follows **. Its braces are matched in
// one walk, so that what "**/*.{rb,md}" finds is in order of name, not of kind.
func splitDeepName(pattern string) (folders, name string) {
	at := strings.LastIndexByte(pattern, '/') + 1
	folders, name = pattern[:at], pattern[at:]
	if !strings.HasSuffix("/"+folders, "/"+anyDepth+"/") || !strings.Contains(name, "{") ||
		strings.Count(folders, "{") != strings.Count(folders, "}") {
		return pattern, ""
	}
	return folders, name
}

func (g *globber) matches(tail []string, name string) bool {
	patterns := tail[:1]
	if len(tail) == 1 && g.names != nil {
		patterns = g.names
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(g.c, pattern, name, g.flags) })
}

func (g *globber) search(pattern string) {
	if pattern == "" {
		return
	}
	parts := strings.Split(pattern, "/")
	parts = slices.CompactFunc(parts[:len(parts)-1], func(a, b string) bool { return a == anyDepth && b == anyDepth })
	parts = append(parts, pattern[strings.LastIndexByte(pattern, '/')+1:])
	g.deep = slices.Contains(parts[:len(parts)-1], anyDepth)
	g.walk("", [][]string{parts}, true)
}

// locate resolves what the search has come to. A place that the pattern names
// outright is refused if it is not granted; one that a wildcard led to, such as
// a link out of the grants, is passed over.
func (g *globber) locate(prefix string, follow, named bool) (disk.Path, bool) {
	p, err := g.TryResolve(cmp.Or(under(g.base, prefix), "."), follow)
	if err != nil {
		return p, false
	}
	granted := g.Granted(p, risk.ReadsFiles)
	if !granted && named {
		g.Read(p, func() {})
	}
	return p, granted
}

func (g *globber) note(p disk.Path) {
	g.c.Charge(effectCost + len(p.Name))
	if g.deep {
		g.effects = append(g.effects, g.Effect(p, risk.ReadsFiles, risk.Recursive))
	} else {
		g.effects = append(g.effects, g.Effect(p, risk.ReadsFiles))
	}
}

func (g *globber) list(prefix string, named bool) []effect.Entry {
	p, ok := g.locate(prefix, true, named)
	if !ok {
		return nil
	}
	found, listed := g.listings[p.Name]
	if !listed {
		result, _ := g.Try(effect.FileOp{Op: effect.List, Path: p.Name}) // what cannot be listed matches nothing
		found = result.Entries
		namesIn(g.c, found)
		g.listings[p.Name] = found
		g.note(p)
	}
	return found
}

// test keeps a path if it is there. With a slash at its end it must be a folder.
func (g *globber) test(found string, named bool) {
	p, ok := g.locate(found, false, named)
	if !ok {
		return
	}
	g.note(p)
	g.tested = append(g.tested, p)
	if info, exists := g.Probe(p); exists && (info.Mode.IsDir() || !strings.HasSuffix(found, "/")) {
		g.keep(found)
	}
}

func (g *globber) keep(found string) {
	g.c.Charge(len(found) + partCost)
	g.found = append(g.found, found)
}

// walk matches what is under prefix against several tails of the pattern at
// once, which is how each path comes out once, and in order.
func (g *globber) walk(prefix string, tails [][]string, named bool) {
	g.c.Enter()
	defer g.c.Leave()
	if len(tails) == 1 {
		if name, ok := paths.Literal(tails[0][0], g.flags); ok {
			if len(tails[0]) > 1 {
				g.walk(prefix+name+"/", [][]string{tails[0][1:]}, named)
			} else if prefix+name != "" {
				g.test(prefix+name, named)
			}
			return
		}
	}
	for _, tail := range tails { // ** also stands for no folder at all
		if len(tail) > 1 && tail[0] == anyDepth {
			tails = withTail(tails, tail[1:])
		}
	}
	wantsFolder := slices.ContainsFunc(tails, func(tail []string) bool { return len(tail) == 1 && tail[0] == "" })
	if wantsFolder && prefix != "" {
		g.test(prefix, named)
	}
	listed := g.list(prefix, named)
	if wantsFolder && prefix == "" && g.base != "" && listed != nil {
		g.keep("/") // how CRuby spells the base itself
	}
	if named && listed != nil {
		listed = append([]effect.Entry{{Name: ".", Type: fs.ModeDir}}, listed...)
	}
	for _, e := range listed {
		g.visit(prefix, e, tails)
	}
}

// withTail adds tail unless it is there. Tails of one pattern differ in length.
func withTail(tails [][]string, tail []string) [][]string {
	if slices.ContainsFunc(tails, func(other []string) bool { return len(other) == len(tail) }) {
		return tails
	}
	return append(slices.Clip(tails), tail)
}

func (g *globber) visit(prefix string, e effect.Entry, tails [][]string) {
	var next [][]string
	matched := false
	for _, tail := range tails {
		switch {
		case len(tail) > 1 && tail[0] == anyDepth:
			if e.Type.IsDir() && e.Name != "." && !paths.Hidden(e.Name, g.flags) {
				next = withTail(next, tail)
			}
		case !g.matches(tail, e.Name):
		case len(tail) == 1:
			matched = true
		case e.Type&(fs.ModeDir|fs.ModeSymlink) != 0:
			next = withTail(next, tail[1:])
		}
	}
	if matched {
		g.keep(prefix + e.Name)
	}
	if len(next) > 0 {
		g.walk(prefix+e.Name+"/", next, false)
	}
}
