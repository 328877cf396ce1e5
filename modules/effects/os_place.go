package effects

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/adjutant/adjutant/vm/effect"
)

// A place is one name in a folder that is held open. Whatever happens to the
// path afterwards, an operation on the place stays in that folder.
type place struct {
	dir  *os.Root
	name string
	path string
}

func swapped() error {
	return &effect.Error{Code: effect.ELOOP, Detail: "the path changed while it was being opened"}
}

// locate walks a canonical path one name at a time. os.Root alone would follow
// a link that stays inside the root, which could still lead from a file that
// was judged to one that was not, so every step is checked to be no link.
func locate(p string) (place, error) {
	root, names, err := splitCanonical(p)
	if err != nil {
		return place{}, err
	}
	dir, err := os.OpenRoot(filepath.FromSlash(root))
	if err != nil {
		return place{}, err
	}
	if len(names) == 0 {
		return place{dir, ".", p}, nil
	}
	folders := names[:len(names)-1]
	for len(folders) > 0 {
		next, used, err := descend(dir, folders)
		_ = dir.Close()
		if err != nil {
			return place{}, err
		}
		dir, folders = next, folders[used:]
	}
	return place{dir, names[len(names)-1], p}, nil
}

// descend opens the first of folders that can be opened, and says how many it
// passed. One that may be crossed but not read, as homes often are, cannot be
// held open, so the step after it is taken by its full name.
func descend(dir *os.Root, folders []string) (*os.Root, int, error) {
	lstat, open, name := dir.Lstat, dir.OpenRoot, folders[0]
	for used := 1; ; used++ {
		seen, err := lstat(name)
		if err == nil {
			err = requireFolder(seen.Mode())
		}
		if err != nil {
			return nil, 0, err
		}
		next, err := open(name)
		if errors.Is(err, fs.ErrPermission) && used < len(folders) {
			lstat, open = os.Lstat, os.OpenRoot
			name = filepath.Join(dir.Name(), filepath.Join(folders[:used+1]...))
			continue
		}
		if err != nil {
			return nil, 0, err
		}
		if opened, err := next.Stat("."); err != nil || !os.SameFile(seen, opened) || used > 1 && !linkFree(name) {
			_ = next.Close()
			if err == nil {
				err = swapped()
			}
			return nil, 0, err
		}
		return next, used, nil
	}
}

func linkFree(name string) bool {
	resolved, err := filepath.EvalSymlinks(name)
	return err == nil && resolved == name
}

// open opens what is at the place, if require accepts its mode. Nothing is
// created or emptied, so opening the wrong file in a race does no harm.
func (p place) open(flag int, require func(fs.FileMode) error) (*os.File, fs.FileInfo, error) {
	seen, err := p.dir.Lstat(p.name)
	if err == nil {
		err = require(seen.Mode())
	}
	if err != nil {
		return nil, nil, err
	}
	f, err := p.dir.OpenFile(p.name, flag|openFlags, 0)
	if err != nil {
		return nil, nil, err
	}
	// The type is compared too, since a new file can take a removed one's number.
	opened, err := f.Stat()
	if err != nil || !os.SameFile(seen, opened) || seen.Mode().Type() != opened.Mode().Type() {
		_ = f.Close()
		return nil, nil, swapped()
	}
	return f, opened, nil
}

func requireFileOrFolder(mode fs.FileMode) error {
	if mode.IsDir() {
		return nil
	}
	return requireRegular(mode)
}

// check looks at what is at the place without opening it.
func (p place) check(require func(fs.FileMode) error) error {
	info, err := p.dir.Lstat(p.name)
	if err != nil {
		return err
	}
	return require(info.Mode())
}

func checkPlace(p string, require func(fs.FileMode) error) error {
	at, err := locate(p)
	if err != nil {
		return err
	}
	defer func() { _ = at.dir.Close() }()
	return at.check(require)
}
