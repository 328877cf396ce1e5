package effects

import (
	"io/fs"
	"syscall"
	"time"

	"github.com/adjutant/adjutant/vm/effect"
)

func addTimes(to *effect.Info, info fs.FileInfo) {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		to.AccessTime, to.ChangeTime = time.Unix(stat.Atimespec.Unix()), time.Unix(stat.Ctimespec.Unix())
		to.BirthTime = time.Unix(stat.Birthtimespec.Unix())
	}
}

func addBirthTime(*effect.Info, string) {}
