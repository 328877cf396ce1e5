package fs

import (
	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/modules/internal/disk"
	"github.com/adjutant/adjutant/vm/effect"
)

// Opening a file with "w" empties it in CRuby. Here a refusal may follow, which
// would leave neither the old content nor the new. So the emptying is held back,
// with what is written, until the file is closed or flushed or something could
// see it. A refusal that ends the work before then leaves the old content.

// maxHeldBack is how much new content waits in memory before the file is emptied.
const maxHeldBack = 8 << 20

// A replacement is the state of a file that has yet to be emptied.
type replacement struct {
	pending bool
	// refused says that the gate has refused a write.
	refused bool
	// inRescue says that a refusal was already being handled at the latest write
	// or at the open, so that one is not what ended the work.
	inRescue bool
}

// cutShort reports whether a refusal has ended the writing of the file.
func (f *file) cutShort(in *rt.Interp) bool {
	r := f.replacing
	return r.pending && (r.refused && len(f.behind) == 0 || in.Refusing() && !r.inRescue)
}

// empty is truncate(0), which is held back in the same way.
func (f *file) empty(c *rt.Call) {
	for _, h := range disk.Of(c).Handles() {
		if other := h.(*file); other.path.Name == f.path.Name {
			other.Flush(c)
			other.forget()
		}
	}
	f.knownSize, f.replacing = 0, replacement{pending: true, inRescue: c.Interp().Refusing()}
}

// FlushBefore implements [disk.Handle].
func (f *file) FlushBefore(c *rt.Call, op effect.FileOp) {
	name := f.path.Name
	concerned := op.Path == name || op.Op == effect.Rename && op.Target == name || op.Op.Changes() && op.Path != "" && subject.Within(name, op.Path)
	leavesContent := op.Op == effect.Lock || op.Op == effect.Chmod && op.Mode&ownerMay == ownerMay
	if !f.replacing.pending || concerned && !leavesContent {
		f.Flush(c)
	}
}
