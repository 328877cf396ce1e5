package fs

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

var (
	symTime = rt.Intern("Time")
	symAt   = rt.Intern("at")
	symNsec = rt.Intern("nsec")
)

// A fileTest is a question that File, FileTest, Pathname and File::Stat all answer.
type fileTest struct {
	name string
	ask  func(effect.Info) rt.Value
	// missing is the answer for a file that is not there.
	missing rt.Value
	// inside says that the answer depends on more than the file's being there.
	inside bool
}

func hasType(name string, want fs.FileMode) fileTest {
	return fileTest{name, func(i effect.Info) rt.Value { return rt.Bool(i.Mode.Type() == want) }, rt.False, false}
}

func hasBit(name string, bit fs.FileMode) fileTest {
	return fileTest{name, func(i effect.Info) rt.Value { return rt.Bool(i.Mode&bit != 0) }, rt.False, true}
}

func worldMay(name string, bit fs.FileMode) fileTest {
	return fileTest{name, func(i effect.Info) rt.Value { return nonZero(int64(i.Mode.Perm()), i.Mode&bit != 0) }, rt.Nil, true}
}

func nonZero(n int64, wanted bool) rt.Value {
	if n == 0 || !wanted {
		return rt.Nil
	}
	return rt.Int(n)
}

// The permissions are the owner's, whoever asks.
func fileTests() []fileTest {
	return []fileTest{
		hasType("file?", 0), hasType("directory?", fs.ModeDir), hasType("symlink?", fs.ModeSymlink),
		hasType("pipe?", fs.ModeNamedPipe), hasType("socket?", fs.ModeSocket),
		hasType("blockdev?", fs.ModeDevice), hasType("chardev?", fs.ModeDevice|fs.ModeCharDevice),
		hasBit("readable?, readable_real?", 0o400), hasBit("writable?, writable_real?", 0o200),
		hasBit("executable?, executable_real?", 0o100),
		hasBit("setuid?", fs.ModeSetuid), hasBit("setgid?", fs.ModeSetgid), hasBit("sticky?", fs.ModeSticky),
		worldMay("world_readable?", 0o004), worldMay("world_writable?", 0o002),
		{"zero?", isEmptyFile, rt.False, true},
		{"size?", func(i effect.Info) rt.Value { return nonZero(i.Size, true) }, rt.Nil, true},
	}
}

func isEmptyFile(i effect.Info) rt.Value { return rt.Bool(i.Size == 0 && !i.Mode.IsDir()) }

func (t fileTest) onPath(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	given := disk.Text(c, args[0])
	d := disk.Of(c)
	p, err := d.TryResolve(given, t.name != "symlink?")
	if err != nil {
		return t.missing
	}
	var result effect.FileResult
	d.Read(p, func() { result, err = d.Try(effect.FileOp{Op: effect.Stat, Path: p.Name}) })
	d.Exists(p)
	if err != nil {
		return t.missing
	}
	if t.inside {
		c.SourceOfMetadata(p.Subject())
	}
	return t.ask(result.Info)
}

func defineFileTests(b *rt.Builder) {
	static, module, stat := b.Class(fileClass).Static(), b.Class(fileTestModule).Functions(), b.Class(statClass)
	questions := map[string]rt.Func{}
	question := func(names, parameters string, fn rt.Func, owners ...rt.Definer) {
		onPath(b, names, parameters, reads, fn, owners...)
		for name := range strings.SplitSeq(strings.TrimSuffix(names, " | "), ", ") {
			questions[name] = fn
		}
	}
	defineTestCommand(b, questions)
	for _, t := range fileTests() {
		question(t.name, "-> data", t.onPath, static, module)
		stat.Def(t.name+" -> data", ofStat(func(_ *rt.Call, i effect.Info) rt.Value { return t.ask(i) }))
	}
	for name, owns := range map[string]func(effect.Info, effect.Process) bool{
		"owned?":    func(i effect.Info, p effect.Process) bool { return i.UID == p.UID },
		"grpowned?": func(i effect.Info, p effect.Process) bool { return i.GID == p.GID },
	} {
		answer := func(c *rt.Call, i effect.Info) rt.Value { return rt.Bool(owns(i, c.Effects().Process())) }
		stat.Def(name, ofStat(answer))
		question(name, "", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
			return fileTest{name, func(i effect.Info) rt.Value { return answer(c, i) }, rt.False, true}.onPath(c, self, args)
		}, static, module)
	}
	exists := fileTest{ask: func(effect.Info) rt.Value { return rt.True }, missing: rt.False}
	question("exist?", "", exists.onPath, static, module)
	onPath(b, "exist? | ", "", reads, hasType("", fs.ModeDir).onPath, b.Class(dirClass).Static())
	onPath(b, "empty? | ", "", reads, fileTest{"", isEmptyFile, rt.False, true}.onPath, static, module)
	onPath(b, "size", "-> Integer", reads, describing("rb_file_s_size", true, fileSize), static, module)
	onPath(b, "ftype", "-> String", reads, describing("rb_file_s_ftype", false, fileType), static)
	onPath(b, "stat", "-> File::Stat", reads, describing("rb_file_s_stat", true, newStat), static)
	onPath(b, "lstat", "-> File::Stat", reads, describing("rb_file_s_lstat", false, newStat), static)
	onPath(b, "new | ", "-> File::Stat", reads, describing("rb_stat_init", true, newStat), stat.Static())
	question("identical? | ", "other", fileIdentical, static, module)
	onPath(b, "readlink | ", "-> String", reads, fileReadLink, static)
	onPath(b, "realpath | ", "base = nil -> String", reads, realPath(true), static)
	onPath(b, "realdirpath | ", "base = nil -> String", reads, realPath(false), static)

	stat.Allocator(rt.NoAllocator).Include(rt.ComparableModule)
	stat.Def("size -> Integer", ofStat(fileSize))
	for _, name := range timeNames {
		question(name, "-> Time", describing("rb_file_s_"+name, true, fileTime(name)), static)
		stat.Def(name+" -> Time", ofStat(fileTime(name)))
	}
	stat.Def("ftype -> String", ofStat(fileType))
	stat.Def("mode -> Integer", ofStat(func(_ *rt.Call, i effect.Info) rt.Value { return rt.Int(unixMode(i.Mode)) }))
	stat.Def("ino -> Integer", ofStat(func(_ *rt.Call, i effect.Info) rt.Value { return rt.Int(int64(i.ID)) }))
	stat.Def("<=>(other) -> Integer", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		if other, ok := rt.As[effect.Info](c, args[0]); ok {
			return rt.Int(rt.Read[effect.Info](c, self).ModTime.Compare(other.ModTime))
		}
		return rt.Nil
	})
	stat.Def("inspect -> String", ofStat(func(c *rt.Call, i effect.Info) rt.Value {
		return c.NewString(fmt.Sprintf("#<File::Stat ino=%d, mode=0%o, size=%d, mtime=%s>", i.ID, unixMode(i.Mode), i.Size, c.Inspect(fileTime("mtime")(c, i))))
	}))
	for name, read := range map[string]func(effect.Info) int64{
		"nlink":   func(i effect.Info) int64 { return max(i.Links, 1) },
		"uid":     func(i effect.Info) int64 { return i.UID },
		"gid":     func(i effect.Info) int64 { return i.GID },
		"dev":     func(i effect.Info) int64 { return i.Device },
		"blksize": func(effect.Info) int64 { return blockBytes },
		"blocks":  func(i effect.Info) int64 { return (i.Size + blockBytes - 1) / blockBytes * (blockBytes / 512) },
	} {
		stat.Def(name+" -> Integer", ofStat(func(_ *rt.Call, i effect.Info) rt.Value { return rt.Int(read(i)) }))
	}
	exclude(stat, "devices are refused", "rdev")
}

// blockBytes is the unit in which common file systems give out space.
const blockBytes = 4096

func newStat(c *rt.Call, i effect.Info) rt.Value { return rt.NewData(c, statClass, i) }

func fileSize(_ *rt.Call, i effect.Info) rt.Value { return rt.Int(i.Size) }

var timeNames = []string{"mtime", "atime", "ctime", "birthtime"}

// fileTime returns the method that has one of timeNames.
func fileTime(name string) func(c *rt.Call, i effect.Info) rt.Value {
	return func(c *rt.Call, i effect.Info) rt.Value {
		t := [...]time.Time{i.ModTime, i.AccessTime, i.ChangeTime, i.BirthTime}[slices.Index(timeNames, name)]
		if i.ChangeTime.IsZero() { // the handler, or an old journal, knows of only one time
			t = i.ModTime
		} else if t.IsZero() {
			c.Raise(rt.NotImplementedError, "%s is unimplemented on this filesystem", name)
		}
		return c.Send(c.Const(rt.ObjectClass, symTime), symAt, rt.Int(t.Unix()), rt.Int(t.Nanosecond()), symNsec.Value())
	}
}

var fileTypes = [...]struct {
	mode fs.FileMode
	name string
	unix int
}{
	{0, "file", 0o100000},
	{fs.ModeDir, "directory", 0o040000},
	{fs.ModeSymlink, "link", 0o120000},
	{fs.ModeNamedPipe, "fifo", 0o010000},
	{fs.ModeSocket, "socket", 0o140000},
	{fs.ModeDevice, "blockSpecial", 0o060000},
	{fs.ModeDevice | fs.ModeCharDevice, "characterSpecial", 0o020000},
}

func typeOf(mode fs.FileMode) (name string, unix int) {
	for _, t := range fileTypes {
		if t.mode == mode.Type() {
			return t.name, t.unix
		}
	}
	return "unknown", 0
}

func fileType(c *rt.Call, i effect.Info) rt.Value {
	name, _ := typeOf(i.Mode)
	return c.NewString(name)
}

func unixMode(mode fs.FileMode) int {
	_, bits := typeOf(mode)
	for i, special := range specialModes {
		if mode&special != 0 {
			bits |= 0o1000 << i
		}
	}
	return bits | int(mode.Perm())
}

func ofStat(answer func(*rt.Call, effect.Info) rt.Value) rt.Func {
	return func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value { return answer(c, *rt.Read[effect.Info](c, self)) }
}

func describing(where string, follow bool, answer func(*rt.Call, effect.Info) rt.Value) rt.Func {
	return func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		d := disk.Of(c)
		p := d.Path(args[0], follow)
		var info effect.Info
		d.Read(p, func() { info = d.Stat(where, p) })
		c.SourceOfMetadata(p.Subject())
		return answer(c, info)
	}
}

func fileIdentical(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	d := disk.Of(c)
	a, b := d.Path(args[0], true), d.Path(args[1], true)
	same := false
	d.Judge([]gate.Effect{d.Effect(a, risk.ReadsFiles), d.Effect(b, risk.ReadsFiles)}, func() {
		first, exists := d.Probe(a)
		if same = exists && a.Name == b.Name; !same && first.Links > 1 && first.ID != 0 {
			second, _ := d.Probe(b)
			same = first.ID == second.ID && first.Device == second.Device
		}
	})
	d.Exists(a)
	d.Exists(b)
	return rt.Bool(same)
}

func fileReadLink(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
	d := disk.Of(c)
	p := d.Path(args[0], false)
	var text string
	d.Read(p, func() { text = d.Do("rb_readlink", p, effect.FileOp{Op: effect.ReadLink}).Path })
	c.SourceOfMetadata(p.Subject())
	return c.NewString(text)
}

func realPath(mustExist bool) rt.Func {
	return func(c *rt.Call, _ rt.Value, args rt.Args) rt.Value {
		given := disk.Text(c, args[0])
		if !c.IsNil(args.At(1)) {
			given = under(disk.Text(c, args[1]), given)
		}
		d := disk.Of(c)
		p := d.Resolve(given, true)
		d.Read(p, func() {
			if mustExist {
				d.Stat("rb_realpath_internal", p)
			}
		})
		d.Exists(p)
		return c.NewString(p.Name)
	}
}
