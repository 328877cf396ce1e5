package broker

import (
	"context"
	"fmt"
	"io/fs"
	"math"
	"path"
	"strings"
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
	changes []store.FileChange // not stored yet
	// listed is the size of the whole list, and tidyAt the size at which to look at it again.
	listed, tidyAt int
}

func loadWorkspace(read func(func(store.FileChange) error) error) (*workspace, error) {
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
	if op.Op == effect.TempDir && op.Target == "" {
		op.Target = "/tmp/" + store.NewID("adjutant")
	}
	change := store.FileChange{Time: time.Now().UTC(), Op: op}
	result, err := w.at(change.Time, op)
	if err == nil && op.Op.Changes() {
		w.changes = append(w.changes, change)
	}
	return result, err
}

// unsaved gives the changes to store, and whether they stand for the whole list.
func (w *workspace) unsaved() (changes []store.FileChange, whole bool) {
	if changes, w.changes = w.changes, nil; w.listed < w.tidyAt {
		return changes, false
	}
	shortest, size := w.rebuild("/"), 0
	for _, c := range shortest {
		size += changeBytes + len(c.Op.Data)
	}
	if w.tidyAt = 2*size + slack; w.listed < w.tidyAt {
		return changes, false
	}
	w.listed = size
	return shortest, true
}

// rebuild gives the changes that make one file, link or folder as it is now.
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

// File is one file of a workspace.
type File struct {
	Path string `json:"path"`
	Size int    `json:"size"`
}

func (b *Broker) workspaceOf(ctx context.Context, owner, agent string) (*workspace, error) {
	if _, err := b.store.Agent(ctx, owner, agent); err != nil {
		return nil, err
	}
	return loadWorkspace(func(visit func(store.FileChange) error) error { return b.store.Workspace(ctx, agent, visit) })
}

// Files lists the files in an agent's workspace.
func (b *Broker) Files(ctx context.Context, owner, agent string) ([]File, error) {
	w, err := b.workspaceOf(ctx, owner, agent)
	if err != nil {
		return nil, err
	}
	files := []File{}
	for _, c := range w.rebuild("/") {
		if name, inside := strings.CutPrefix(c.Op.Path, worker.Workspace+"/"); inside && c.Op.Op == effect.Write {
			files = append(files, File{name, len(c.Op.Data)})
		}
	}
	return files, nil
}

func inWorkspace(name string) (string, error) {
	if !fs.ValidPath(name) || name == "." || strings.ContainsRune(name, 0) {
		return "", store.Refuse(store.Invalid, "the path must be relative to the workspace, such as data/orders.csv")
	}
	return path.Join(worker.Workspace, name), nil
}

// ReadFile gives an owner a file of its agent's workspace.
func (b *Broker) ReadFile(ctx context.Context, owner, agent, name string) (string, error) {
	w, err := b.workspaceOf(ctx, owner, agent)
	if err == nil {
		name, err = inWorkspace(name)
	}
	if err != nil {
		return "", err
	}
	content, err := w.files.ReadFile(name)
	if err != nil {
		return "", store.Refuse(store.NotFound, "the file cannot be read: %v", err)
	}
	return content, nil
}

// WriteFile puts a file in an idle agent's workspace, with the folders above it.
func (b *Broker) WriteFile(ctx context.Context, owner, agent, name string, data []byte) error {
	return b.store.EditFiles(ctx, owner, agent, func(read func(func(store.FileChange) error) error) ([]store.FileChange, bool, error) {
		name, err := inWorkspace(name)
		if err != nil {
			return nil, false, err
		}
		w, err := loadWorkspace(read)
		if err != nil {
			return nil, false, err
		}
		for i := 1; i < len(name); i++ {
			if name[i] == '/' {
				_, _ = w.perform(effect.FileOp{Op: effect.Mkdir, Path: name[:i], Mode: 0o755}) // if that matters, the write fails
			}
		}
		if _, err := w.perform(effect.FileOp{Op: effect.Write, Path: name, Flags: effect.Create | effect.Replace, Mode: 0o644, Data: data}); err != nil {
			return nil, false, store.Refuse(store.Conflict, "the file cannot be written: %v", err)
		}
		changes, whole := w.unsaved()
		return changes, whole, nil
	})
}
