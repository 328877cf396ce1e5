package platform

import "github.com/adjutant/adjutant/internal/runtime/rt"

// Fcntl is fcntl, which has only constants. They have Linux's values on every system, as File's do.
var Fcntl = &rt.Library{Names: []string{"fcntl"}, Define: defineFcntl}

var fcntlModule = rt.NewModule(rt.ObjectClass, "Fcntl")

func defineFcntl(b *rt.Builder) {
	module := b.Class(fcntlModule)
	module.StringConst("VERSION", "1.3.0")
	for _, k := range []struct {
		name  string
		value int
	}{
		{"F_DUPFD", 0}, {"F_GETFD", 1}, {"F_SETFD", 2}, {"F_GETFL", 3}, {"F_SETFL", 4}, {"F_GETLK", 5}, {"F_SETLK", 6},
		{"F_SETLKW", 7}, {"F_SETPIPE_SZ", 1031}, {"F_GETPIPE_SZ", 1032}, {"FD_CLOEXEC", 1},
		{"F_RDLCK", 0}, {"F_WRLCK", 1}, {"F_UNLCK", 2},
		{"O_RDONLY", 0}, {"O_WRONLY", 1}, {"O_RDWR", 2}, {"O_ACCMODE", 3}, {"O_CREAT", 0x40}, {"O_EXCL", 0x80},
		{"O_NOCTTY", 0x100}, {"O_TRUNC", 0x200}, {"O_APPEND", 0x400}, {"O_NONBLOCK", 0x800}, {"O_NDELAY", 0x800},
	} {
		module.Const(k.name, rt.Int(k.value))
	}
}
