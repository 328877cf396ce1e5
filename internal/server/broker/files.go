package broker

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/server/store"
	"github.com/adjutant/adjutant/internal/server/worker"
	"github.com/adjutant/adjutant/vm/effect"
)

// File is one file of a workspace.
type File struct {
	Path string `json:"path"`
	Size int    `json:"size"`
}

func (b *Broker) workspaceOf(ctx context.Context, owner, agent string) (*workspace, error) {
	if _, err := b.store.Agent(ctx, owner, agent); err != nil {
		return nil, err
	}
	return loadWorkspace(b.store.Workspace(ctx, agent))
}

// Files lists the files in an agent's workspace whose paths come after one, in that order.
func (b *Broker) Files(ctx context.Context, owner, agent, after string, limit int) (page store.Page[File], _ error) {
	w, err := b.workspaceOf(ctx, owner, agent)
	if err != nil {
		return page, err
	}
	files := []File{}
	for _, c := range w.rebuild("/") {
		if name, inside := strings.CutPrefix(c.Op.Path, worker.Workspace+"/"); inside && c.Op.Op == effect.Write && name > after {
			files = append(files, File{name, len(c.Op.Data)})
		}
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	page.Items = files[:min(len(files), limit)]
	if len(files) > limit {
		page.Next = files[limit-1].Path
	}
	return page, nil
}

func inWorkspace(name string) (string, error) {
	if !fs.ValidPath(name) || name == "." || strings.ContainsRune(name, 0) {
		return "", store.Refuse(store.Invalid, "the path must be relative to the workspace, such as data/orders.csv")
	}
	return path.Join(worker.Workspace, name), nil
}

// ReadFile returns a file of an agent's workspace.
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

// editFile changes one file of an idle agent's workspace. Edit is given its absolute path.
func (b *Broker) editFile(ctx context.Context, owner, agent, name string, edit func(w *workspace, name string) error) error {
	return b.store.EditFiles(ctx, owner, agent, func(read store.FileReader) (none store.FileChanges, _ error) {
		name, err := inWorkspace(name)
		if err != nil {
			return none, err
		}
		w, err := loadWorkspace(read)
		if err != nil {
			return none, err
		}
		err = edit(w, name)
		return w.unsaved(), err
	})
}

// WriteFile puts a file in an idle agent's workspace, with the folders above it.
func (b *Broker) WriteFile(ctx context.Context, owner, agent, name string, content []byte) error {
	return b.editFile(ctx, owner, agent, name, func(w *workspace, name string) error {
		for i := 1; i < len(name); i++ {
			if name[i] == '/' {
				_, _ = w.perform(effect.FileOp{Op: effect.Mkdir, Path: name[:i], Mode: 0o755}) // if that matters, the write fails
			}
		}
		if _, err := w.perform(effect.FileOp{Op: effect.Write, Path: name, Flags: effect.Create | effect.Replace, Mode: 0o644, Data: content}); err != nil {
			return store.Refuse(store.Conflict, "the file cannot be written: %v", err)
		}
		return nil
	})
}

// RemoveFile removes a file from an idle agent's workspace.
func (b *Broker) RemoveFile(ctx context.Context, owner, agent, name string) error {
	return b.editFile(ctx, owner, agent, name, func(w *workspace, name string) error {
		if _, err := w.perform(effect.FileOp{Op: effect.Remove, Path: name}); err != nil {
			return store.Refuse(store.NotFound, "the file cannot be removed: %v", err)
		}
		return nil
	})
}
