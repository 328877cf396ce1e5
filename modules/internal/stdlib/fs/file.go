package fs

import (
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/modules/internal/paths"
	"github.com/adjutant/adjutant/vm/effect"
)

const openParameters = "mode = \"r\", perm = 0666, **options"

func defineFile(b *rt.Builder) {
	constants := b.Class(constantsModule)
	for _, k := range []struct {
		name  string
		value int
	}{
		{"RDONLY", 0}, {"WRONLY", flagWriteOnly}, {"RDWR", flagReadWrite}, {"APPEND", flagAppend},
		{"CREAT", flagCreate}, {"EXCL", flagExclusive}, {"TRUNC", flagTruncate}, {"NOFOLLOW", flagNoFollow},
		{"NONBLOCK", 0x800}, {"NOCTTY", 0x100}, {"SYNC", 0x101000}, {"BINARY", 0}, {"SHARE_DELETE", 0},
		{"LOCK_SH", lockShared}, {"LOCK_EX", lockExclusive}, {"LOCK_NB", lockNoWait}, {"LOCK_UN", lockRelease},
		{"FNM_NOESCAPE", int(paths.NoEscape)}, {"FNM_PATHNAME", int(paths.Pathname)},
		{"FNM_DOTMATCH", int(paths.DotMatch)}, {"FNM_CASEFOLD", int(paths.CaseFold)},
		{"FNM_EXTGLOB", int(paths.ExtGlob)}, {"FNM_SYSCASE", 0}, {"FNM_SHORTNAME", 0},
	} {
		constants.Const(k.name, rt.Int(k.value))
	}
	constants.StringConst("NULL", nullPath)
	b.Class(IOClass).Include(constantsModule)

	class := b.Class(fileClass)
	for _, n := range []*rt.Native{
		class.Static().Def("new(path, "+openParameters+") -> File", fileNew),
		class.Static().Def("open(path, "+openParameters+", &block) -> File | block", fileOpen),
		b.Kernel().Def("open(path, "+openParameters+", &block) -> File | block", fileOpen),
	} {
		n.Risk(copies).Once().Yields("File").ActsOn(ifc.File, 0).Narrow = narrowByMode(1)
	}
	b.Class(pathnameClass).Def("open("+openParameters+", &block) -> File | block", onSelf(fileOpen)).Risk(copies).Once().Yields("File").Narrow = narrowByMode(0)

	defineReading(class, reads)
	defineWriting(class, writes)
	class.Def("size -> Integer", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return rt.Int(fileInfo(c, self).Size)
	}).Risk(reads)
	class.Def("stat, lstat -> File::Stat", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
		return newStat(c, fileInfo(c, self))
	}).Risk(reads)
	for _, name := range timeNames {
		class.Def(name+" -> Time", func(c *rt.Call, self rt.Value, _ rt.Args) rt.Value {
			return fileTime(name)(c, fileInfo(c, self))
		}).Risk(reads)
	}
	class.Def("truncate(length) -> Integer", fileTruncate).Risk(writes)
	class.Def("chmod(mode) -> Integer", func(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
		op := effect.FileOp{Op: effect.Chmod, Mode: permissionsOf(c, c.Integer(args[0]), 0)}
		return changeOpenFile(c, streamOf(c, self), op)
	}).Risk(writes)
	class.Def("flock(operation) -> data", fileLock).Risk(locks)
	exclude(class, "leave the owner as it is", "chown")
}

func fileNew(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	class := fileClass
	if c.Kind(self) == rt.KindClass && c.Interp().Inherits(c.Class(self), fileClass) {
		class = c.Class(self)
	}
	given := disk.Text(c, args[0])
	m := parseMode(c, args.At(1), "r")
	m.permissions = permissionsOf(c, args.At(2), int(m.permissions))
	return newStream(c, class, stream{device: openDevice(c, given, m), path: given}, m)
}

func fileOpen(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	return closeAfter(c, fileNew(c, self, args))
}

func fileInfo(c *rt.Call, self rt.Value) effect.Info {
	if f, ok := streamOf(c, self).device.(*file); ok {
		return f.stat(c)
	}
	return effect.Info{}
}

func fileTruncate(c *rt.Call, self rt.Value, args rt.Args) rt.Value {
	size := c.Int(args[0])
	return changeOpenFile(c, writer(c, self), effect.FileOp{Op: effect.Truncate, Size: int64(size)})
}

func changeOpenFile(c *rt.Call, s *stream, op effect.FileOp) rt.Value {
	f, ok := s.device.(*file)
	if !ok {
		return rt.Int(0)
	}
	if orphan := f.detached(c); orphan == nil {
		if op.Op == effect.Truncate {
			sniff(c, f.path, mode{})
		}
		d := disk.Of(c)
		d.Perform([]gate.Effect{d.Writing(f.path, 0)}, func() {
			if op.Op == effect.Truncate && op.Size == 0 && !f.appends && !c.FirstRelease() {
				f.empty(c)
			} else {
				d.Do("", f.path, op)
			}
		})
	} else if op.Op == effect.Truncate {
		orphan.truncate(c, int(op.Size))
	}
	return rt.Int(0)
}
