package rehearsal

import (
	"github.com/adjutant/adjutant/internal/state/journal"
	"github.com/adjutant/adjutant/modules/effects"
)

// Fingerprint stands for what is at a path before a plan changes it. A script
// can replace or delete a file that it never read.
type Fingerprint struct {
	Path   string
	Before journal.Digest
}

// Fingerprints gives one for each change.
func Fingerprints(changes []effects.Change) []Fingerprint {
	prints := make([]Fingerprint, len(changes))
	for i, c := range changes {
		prints[i].Path = c.Path
		switch v := c.Before; {
		case v == nil:
		case v.Whole:
			prints[i].Before = journal.Sum(v.Info.Mode, v.Data)
		default:
			prints[i].Before = journal.Sum(v.Info.Mode, v.Info.Size, v.Info.ModTime.UTC())
		}
	}
	return prints
}

// FirstDifference gives a path at which two lists differ.
func FirstDifference(then, now []Fingerprint) (path string, differs bool) {
	if len(now) > len(then) {
		then, now = now, then
	}
	for i := range then {
		if i == len(now) {
			return then[i].Path, true
		} else if then[i] != now[i] {
			return min(then[i].Path, now[i].Path), true
		}
	}
	return "", false
}
