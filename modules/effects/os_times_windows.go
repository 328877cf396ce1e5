package effects

import (
	"io/fs"
	"syscall"
	"time"

	"github.com/adjutant/adjutant/vm/effect"
)

// addTimes takes the time of creation for ctime, as CRuby does on Windows.
func addTimes(to *effect.Info, info fs.FileInfo) {
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		to.AccessTime, to.BirthTime = time.Unix(0, data.LastAccessTime.Nanoseconds()), time.Unix(0, data.CreationTime.Nanoseconds())
		to.ChangeTime = to.BirthTime
	}
}

func addBirthTime(*effect.Info, string) {}
