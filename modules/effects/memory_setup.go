package effects

import (
	"cmp"
	"context"
	"io/fs"
	"math"
	"path"

	"github.com/adjutant/adjutant/vm/effect"
)

func (m *Memory) dir() string { return path.Join("/", cmp.Or(m.Dir, "/workspace")) }

func (m *Memory) absolute(name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(m.dir(), name)
}

// WriteFile sets a file's content, and makes the folders above it. A relative
// name starts at the working directory.
func (m *Memory) WriteFile(name, content string) error {
	return m.put(name, effect.FileOp{Op: effect.Write, Flags: effect.Create | effect.Replace, Mode: 0o644, Data: []byte(content)})
}

// ReadFile gives a file's content. A relative name starts at the working
// directory.
func (m *Memory) ReadFile(name string) (string, error) {
	ctx := context.Background()
	result, err := m.File(ctx, effect.FileOp{Op: effect.Resolve, Path: m.absolute(name), Follow: true})
	if err == nil {
		result, err = m.File(ctx, effect.FileOp{Op: effect.Read, Path: result.Path, Size: math.MaxInt64})
	}
	return string(result.Data), err
}

// CopyFS copies the files, folders and links of fsys into the working
// directory. Files are left writable, and keep their executable bits.
func (m *Memory) CopyFS(fsys fs.FS) error {
	return fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		op := effect.FileOp{Op: effect.Write, Flags: effect.Create | effect.Replace, Mode: 0o644 | info.Mode()&0o111}
		switch {
		case entry.IsDir():
			if err = m.put(name, effect.FileOp{Op: effect.Mkdir, Mode: 0o755}); effect.CodeOf(err) == effect.EEXIST {
				return nil
			}
			return err
		case entry.Type() == fs.ModeSymlink:
			op.Op = effect.Symlink
			op.Target, err = fs.ReadLink(fsys, name)
		default:
			op.Data, err = fs.ReadFile(fsys, name)
		}
		if err != nil {
			return err
		}
		return m.put(name, op)
	})
}

func (m *Memory) put(name string, op effect.FileOp) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	op.Path = m.absolute(name)
	m.makeFolders(path.Dir(op.Path))
	_, err := m.file(op)
	return err
}

// makeFolders stops at a name that is no folder; using the path then fails.
func (m *Memory) makeFolders(p string) {
	dir := m.top()
	_, names := splitPath(p)
	for _, name := range names {
		if !dir.mode.IsDir() {
			return
		}
		if dir.children[name] == nil {
			dir.children[name] = m.newNode(fs.ModeDir | 0o755)
		}
		dir = dir.children[name]
	}
}

func (m *Memory) top() *node {
	if m.root == nil {
		m.root = m.newNode(fs.ModeDir | 0o755)
		m.makeFolders(m.dir())
	}
	return m.root
}
