package disk

import (
	"io/fs"

	"github.com/adjutant/adjutant/vm/effect"
)

// usualUmask is what a script starts with. The real one is the host's business.
const usualUmask = 0o022

// Umask returns the permissions that the script's new files and folders go without.
func (d Disk) Umask() fs.FileMode {
	if d.umask == nil {
		return usualUmask
	}
	return *d.umask
}

// SetUmask changes them, for this script alone.
func (d Disk) SetUmask(mask fs.FileMode) {
	d.PathsDepend()
	d.umask = &mask
}

// createMasked makes a file or folder, and then gives it what the host's own mask took away.
func (d Disk) createMasked(op effect.FileOp) (effect.FileResult, error) {
	_, absent := d.call(effect.FileOp{Op: effect.Stat, Path: op.Path})
	mode := op.Mode.Perm() &^ *d.umask
	op.Mode = mode
	result, err := d.change(op)
	if err == nil && absent != nil && result.Info.Mode.Perm() != mode {
		result.Info.Mode = mode
		_, err = d.call(effect.FileOp{Op: effect.Chmod, Path: op.Path, Mode: mode})
	}
	return result, err
}
