package broker

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"path"
	"slices"
	"time"

	"github.com/adjutant/adjutant/internal/server/store"
	"github.com/adjutant/adjutant/internal/server/worker"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/vm/effect"
)

const (
	// MaxWorkspace bounds an agent's files, which are in memory while a run uses them.
	MaxWorkspace = 16 << 20
	// changeBytes is what a stored change costs besides its data.
	changeBytes = 256
	// slack is how far the list of changes may outgrow twice the files before it is rewritten.
	slack = 1 << 20
)

// A workspace is an agent's files. They live in the store, as the list of changes
// that made them, so every instance has the same and no script touches a real file.
type workspace struct {
	files   *effects.Memory
	changes store.FileChanges // not stored yet
	// listed is the size of the whole list, and tidyAt the size at which to look at it again.
	listed, tidyAt int
}

func loadWorkspace(read store.FileReader) (*workspace, error) {
	w := &workspace{files: &effects.Memory{Dir: worker.Workspace, MaxDisk: MaxWorkspace}, tidyAt: slack}
	err := read(func(c store.FileChange) error {
		if _, err := w.at(c.Time, c.Op); err != nil {
			return fmt.Errorf("a stored workspace does not replay: %w", err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return w, nil
}

func (w *workspace) at(t time.Time, op effect.FileOp) (effect.FileResult, error) {
	_ = w.files.Sleep(context.Background(), t.Sub(w.files.Now())) // that only sets its clock
	result, err := w.do(op)
	if err == nil && op.Op.Changes() {
		w.listed += changeBytes + len(op.Data)
	}
	return result, err
}

func (w *workspace) do(op effect.FileOp) (effect.FileResult, error) {
	result, err := w.files.File(context.Background(), op)
	result.Info.ID = 0 // it would not be the same after the list is rewritten
	return result, err
}

func (w *workspace) perform(op effect.FileOp) (effect.FileResult, error) {
	if op.Op == effect.Link { // a rewritten list would make two files of it
		return effect.FileResult{}, &effect.Error{Code: effect.EOPNOTSUPP, Detail: "a workspace has no hard links: copy the file"}
	}
	if op.Op == effect.TempDir && op.Target == "" {
		op.Target = "/tmp/" + store.NewID("adjutant")
	}
	change := store.FileChange{Time: time.Now().UTC(), Op: op}
	discards := w.discards(op)
	result, err := w.at(change.Time, op)
	if err == nil && op.Op.Changes() {
		w.changes.List, w.changes.Discards = append(w.changes.List, change), w.changes.Discards || discards
	}
	return result, err
}

// discards reports whether an operation would remove or overwrite a name or data.
func (w *workspace) discards(op effect.FileOp) bool {
	if op.Op != effect.Write {
		return op.Op == effect.Truncate || op.Op == effect.Remove || op.Op == effect.Rmdir || op.Op == effect.Rename
	}
	old, _ := w.do(effect.FileOp{Op: effect.Stat, Path: op.Path}) // a missing file has the size 0
	return old.Info.Size > 0 && (op.Flags&effect.Replace != 0 || op.Flags&effect.Append == 0 && op.Offset < old.Info.Size)
}

// unsaved returns the changes to store. Once the list is far longer than the files need, that is a new list.
func (w *workspace) unsaved() store.FileChanges {
	changes := w.changes
	w.changes = store.FileChanges{}
	if len(changes.List) == 0 || w.listed < w.tidyAt {
		return changes
	}
	shortest, size := w.whole(), 0
	for _, c := range shortest.List {
		size += changeBytes + len(c.Op.Data)
	}
	w.tidyAt = 2*size + slack
	if w.listed < w.tidyAt {
		return changes
	}
	w.listed = size
	return shortest
}

// whole returns the shortest list that makes the files as they are now.
func (w *workspace) whole() store.FileChanges {
	return store.FileChanges{List: append(w.rebuild("/"), w.labels()...), Whole: true}
}

// rebuild returns the changes that make one file, link or folder as it is now.
func (w *workspace) rebuild(name string) (changes []store.FileChange) {
	look := func(op effect.FileOp) effect.FileResult {
		op.Path = name
		result, _ := w.do(op) // it exists, and has just been made readable
		return result
	}
	info := look(effect.FileOp{Op: effect.Stat}).Info
	add := func(op effect.FileOp) {
		op.Path = name
		changes = append(changes, store.FileChange{Op: op})
	}
	if info.Mode&fs.ModeSymlink != 0 {
		add(effect.FileOp{Op: effect.Symlink, Target: look(effect.FileOp{Op: effect.ReadLink}).Path})
		return changes
	}
	look(effect.FileOp{Op: effect.Chmod, Mode: 0o700})
	if !info.Mode.IsDir() {
		add(effect.FileOp{Op: effect.Write, Flags: effect.Create, Mode: 0o600, Data: look(effect.FileOp{Op: effect.Read, Size: math.MaxInt64}).Data})
	} else {
		add(effect.FileOp{Op: effect.TempDir, Target: name}) // which makes a folder unless it is there
		for _, entry := range look(effect.FileOp{Op: effect.List}).Entries {
			changes = append(changes, w.rebuild(path.Join(name, entry.Name))...)
		}
	}
	look(effect.FileOp{Op: effect.Chmod, Mode: info.Mode})
	add(effect.FileOp{Op: effect.Touch, Time: info.ModTime})
	add(effect.FileOp{Op: effect.Chmod, Mode: info.Mode})
	return changes
}

// labels returns the changes that give the files the labels that they have now.
func (w *workspace) labels() (changes []store.FileChange) {
	var labels map[string]json.RawMessage
	kept, _ := w.do(effect.FileOp{Op: effect.Labels}) // they are in memory
	_ = json.Unmarshal(kept.Data, &labels)
	for _, name := range slices.Sorted(maps.Keys(labels)) {
		changes = append(changes, store.FileChange{Op: effect.FileOp{Op: effect.Label, Path: name, Data: labels[name]}})
	}
	return changes
}
