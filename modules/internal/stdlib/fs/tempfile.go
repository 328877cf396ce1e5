package fs

import (
	_ "embed"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/modules/internal/paths"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

//go:embed tmpname.rb
var tmpName string

// TmpDir is the library tmpdir.
var TmpDir = &rt.Library{Names: []string{"tmpdir"}, Needs: []*rt.Library{FileUtils}, Source: tmpName, Define: func(b *rt.Builder) {
	static := b.Class(dirClass).Static()
	static.Def("tmpdir -> String", func(c *rt.Call, _ rt.Value, _ rt.Args) rt.Value {
		return c.NewString(disk.Of(c).TempDir())
	}).Risk(creates)
	temporary(static.Def("mktmpdir(name = nil, folder = nil, **options, &block) -> String | block", makeTempDir).Yields("String"), creates, risk.Recursive)
}}

// Tempfile is the library tempfile.
var Tempfile = &rt.Library{Names: []string{"tempfile"}, Needs: []*rt.Library{TmpDir}, Define: defineTempfile}

var tempfileClass = rt.NewClass(rt.ObjectClass, "Tempfile", fileClass)

const tempfileParameters = `(name = "", folder = nil, anonymous: false, **options, &block)`

// temporary gives n the profile own, plus deleting if the script names a folder.
// Clearing up in the private folder deletes nothing that anybody else has.
func temporary(n *rt.Native, own risk.Profile, more ...risk.Tag) {
	elsewhere := profile(risk.Warning, risk.Yes, slices.Concat(own.Tags, []risk.Tag{risk.DeletesFiles}, more)...)
	n.Risk(elsewhere).Once().Narrow = func(args []any, _ map[string]any) risk.Profile {
		if len(args) < 2 {
			return own
		}
		return elsewhere
	}
}

func defineTempfile(b *rt.Builder) {
	class, opens := b.Class(tempfileClass), profile(risk.Info, risk.Yes, risk.ReadsFiles, risk.WritesFiles)
	class.Static().Def("new"+tempfileParameters+" -> Tempfile", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return newTempfile(c, c.Class(self), args)
	}).Risk(opens)
	class.Static().Def("open"+tempfileParameters+" -> Tempfile | block", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		return closeAfter(c, newTempfile(c, c.Class(self), args))
	}).Risk(opens).Once().Yields("Tempfile")
	temporary(class.Static().Def("create"+tempfileParameters+" -> File | block", createTempfile).Yields("File"), opens)

	class.Def("open -> self", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		_, s := endOf(c, self)
		streamClose(c, self, nil)
		m := mode{read: true, write: true, permissions: ownerMay, encoding: s.encoding}
		*rt.Write[end](c, self) = newEnd(c, stream{device: openFile(c, s.path, m), path: s.path}, m)
		return self
	}).Risk(opens)
	class.Def("path, to_path -> String", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		if _, s := endOf(c, self); s.path == "" {
			return rt.Nil
		}
		return streamPath(c, self, nil)
	})
	class.Def("size, length -> Integer", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		if e, s := endOf(c, self); e.closed(s) {
			return describing("rb_file_s_size", true, fileSize)(c, rt.Nil, rt.Args{c.NewString(s.path)})
		}
		return rt.Int(fileInfo(c, self).Size)
	}).Risk(reads)

	unlinks := profile(risk.Info, risk.Yes, risk.DeletesFiles)
	class.Def("unlink, delete -> Boolean", unlinkTempfile).Risk(unlinks)
	class.Def("close! -> Boolean", closeAndUnlink).Risk(unlinks)
	class.Def("close(unlink = false) -> nil", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		if c.Truthy(args.At(0)) {
			return closeAndUnlink(c, self, nil)
		}
		return streamClose(c, self, nil)
	}).Risk(unlinks).Narrow = func(args []any, _ map[string]any) risk.Profile {
		if len(args) == 0 {
			return risk.Profile{}
		}
		return unlinks
	}
}

// tempName makes an unguessable path from a name, which is a prefix or
// [prefix, suffix], and a folder.
func tempName(c *rt.Call, args rt.Args, prefix string) string {
	suffix := ""
	if !c.IsNil(args.At(0)) {
		parts := rt.Args(listOf(c, args[0]))
		prefix = c.Str(parts.At(0))
		if !c.IsNil(parts.At(1)) {
			suffix = c.Str(parts[1])
		}
	}
	var folder string
	if c.IsNil(args.At(1)) {
		folder = disk.Of(c).TempDir()
	} else {
		folder = disk.Text(c, args[1])
	}
	var random [8]byte
	if err := c.Random(random[:]); err != nil {
		disk.Raise(c, err, "", "")
	}
	name := prefix + c.Effects().Now().In(c.Effects().Location()).Format("20060102") + "-" +
		strconv.Itoa(c.Effects().Process().PID) + "-" + strconv.FormatUint(binary.BigEndian.Uint64(random[:]), 36) + suffix
	return paths.Join(folder, strings.NewReplacer("/", "", `\`, "", "\x00", "").Replace(name))
}

// discard removes a temporary file or folder, if it is still there.
func discard(c *rt.Call, name string, tree bool) {
	p := newPlan(c)
	target := p.Resolve(name, false)
	if tree {
		p.removeTree(target, true)
	} else {
		p.remove(target, effect.Remove, true)
	}
	if !p.Private(target.Name) {
		p.run()
		return
	}
	for _, step := range p.steps {
		step()
	}
}

// discardAfter runs body, and then removes what is at the canonical path name.
func discardAfter(c *rt.Call, name string, tree bool, body func() rt.Value) (result rt.Value) {
	c.Ensure(func() { result = body() }, func() {
		c.Fresh(func(c *rt.Call) rt.Value {
			discard(c, name, tree)
			return rt.Nil
		})
	})
	return result
}

func makeTempDir(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	return withTempDir(c, args, newString)
}

func withTempDir(c *rt.Call, args rt.Args, wrap func(*rt.Call, string) rt.Value) rt.Value {
	name := tempName(c, args, "d")
	p := newPlan(c)
	dir := p.Resolve(name, false)
	p.mkdir(dir, 0o700)
	p.run()
	if !c.HasBlock() {
		return wrap(c, name)
	}
	return discardAfter(c, dir.Name, true, func() rt.Value { return c.Yield(wrap(c, name)) })
}

func openTempfile(c *rt.Call, args rt.Args) (*file, mode) {
	name := tempName(c, args, "")
	m := parseMode(c, rt.Nil, "w+")
	m.read, m.write, m.permissions = true, true, ownerMay
	m.flags = m.flags&effect.Append | effect.Create | effect.Exclusive
	return openFile(c, name, m), m
}

func newTempfile(c *rt.Call, class *rt.Class, args rt.Args) rt.Value {
	f, m := openTempfile(c, args)
	return newStream(c, class, stream{device: f, path: f.path.Given}, m)
}

func createTempfile(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	f, m := openTempfile(c, args)
	name, opened := f.path.Name, newStream(c, fileClass, stream{device: f, path: f.path.Given}, m)
	if c.Flag("anonymous", false) {
		discard(c, name, false)
		return closeAfter(c, opened)
	}
	if !c.HasBlock() {
		return opened
	}
	return discardAfter(c, name, false, func() rt.Value { return closeAfter(c, opened) })
}

func unlinkTempfile(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
	_, s := endOf(c, self)
	if s.path == "" {
		return rt.Nil
	}
	c.Mutate(self)
	discard(c, s.path, false)
	s.path = ""
	return rt.True
}

func closeAndUnlink(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
	streamClose(c, self, nil)
	return unlinkTempfile(c, self, nil)
}
