package disk

import (
	"slices"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/vm/effect"
)

// Handle is a file that a script holds open. The effect handler knows files only
// by name, so a handle is told when its name comes to mean something else.
type Handle interface {
	// Flush writes what the handle has held back.
	Flush(c *rt.Call)
	// FlushBefore is Flush, but may keep holding what op could not see.
	FlushBefore(c *rt.Call, op effect.FileOp)
	// Changing is called before an operation changes the canonical path name,
	// and Changed after it has succeeded.
	Changing(c *rt.Call, name string, unlinks bool)
	Changed(op effect.FileOp)
}

// Track has h told of changes, until the result is called.
func (d Disk) Track(h Handle) (untrack func()) {
	s := d.state
	s.handles = append(s.handles, h)
	return func() { s.handles = slices.DeleteFunc(s.handles, func(other Handle) bool { return other == h }) }
}

// Handles lists the open files.
func (d Disk) Handles() []Handle { return d.handles }

// Flush writes what every open file has held back. It comes before anything
// that could see a file, so that no script can tell when a write was made, or
// change what is left by choosing when to flush.
func (d Disk) Flush() {
	for _, h := range d.handles {
		h.Flush(d.c)
	}
}

func (d Disk) change(op effect.FileOp) (effect.FileResult, error) {
	for _, h := range d.handles {
		if op.Op != effect.Rename {
			h.Changing(d.c, op.Path, op.Op == effect.Remove)
		} else if op.Target != op.Path {
			h.Changing(d.c, op.Target, true)
		}
	}
	result, err := d.call(op)
	if err != nil {
		return result, err
	}
	for _, h := range d.handles {
		h.Changed(op)
	}
	if op.Op == effect.Rename {
		d.c.Interp().Gate.NoteCopied(op.Path, op.Target)
	}
	if op.Op == effect.Rename || op.Op == effect.Remove {
		d.c.Interp().Gate.NoteCopied("", op.Path)
	}
	return result, nil
}
