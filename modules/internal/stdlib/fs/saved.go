package fs

import (
	"strings"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/vm/effect"
)

// What snapshots keep of this package.
func init() {
	rt.Saved[effect.Info]("File::Stat")
	rt.Saved[listing]("Dir")
	rt.Saved[pathname]("Pathname")
	rt.Saved[standardStreams]("standard streams")
	rt.Saved[end]("IO")
	rt.Saved[stream]("stream")
	rt.Saved[nullDevice]("null device")
	rt.Saved[outputDevice]("output device")
	rt.Saved[inputDevice]("input device")
	rt.Saved[stringDevice]("string device")
	rt.Saved[pipeDevice]("pipe device")
	rt.Saved[pipe]("pipe", "readers")
	rt.Saved[pipeLabel]("pipe label")
	rt.Saved[argumentFiles]("ARGF device")

	// The end of an evaluation closes every file, so only its name is left.
	rt.Saved[file]("file device")
	rt.SavedAs(func(f *file) (disk.Path, error) {
		if !f.closed {
			return f.path, rt.ErrNotSaved
		}
		return f.path, nil
	}, func(p disk.Path) (file, error) { return file{path: p, closed: true}, nil })

	rt.SavedAs(func(r *readAhead) (string, error) { return r.text(), nil }, func(text string) (readAhead, error) {
		r := readAhead{bytes: new(strings.Builder)}
		r.bytes.WriteString(text)
		return r, nil
	})
}
