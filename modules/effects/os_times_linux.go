package effects

import (
	"io/fs"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/adjutant/adjutant/vm/effect"
)

func addTimes(to *effect.Info, info fs.FileInfo) {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		to.AccessTime, to.ChangeTime = time.Unix(stat.Atim.Unix()), time.Unix(stat.Ctim.Unix())
	}
}

// addBirthTime asks by path, and believes the answer only if it is of the same file.
func addBirthTime(to *effect.Info, p string) {
	var stat unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, p, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME|unix.STATX_INO, &stat)
	if err == nil && stat.Mask&unix.STATX_BTIME != 0 && stat.Ino == to.ID {
		to.BirthTime = time.Unix(stat.Btime.Sec, int64(stat.Btime.Nsec))
	}
}
