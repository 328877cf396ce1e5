package effects

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/vm/effect"
)

// File implements [effect.Handler].
func (h *Real) File(ctx context.Context, op effect.FileOp) (effect.FileResult, error) {
	if err := ctx.Err(); err != nil {
		return effect.FileResult{}, err
	}
	if op.Op.Changes() && op.Op != effect.Label && op.Op != effect.TempDir {
		if err := h.git.beforeChange(ctx, &op); err != nil {
			return effect.FileResult{}, err
		}
	}
	result, err := h.file(op)
	if err != nil {
		return effect.FileResult{}, portable(err)
	}
	return result, nil
}

func (h *Real) file(op effect.FileOp) (result effect.FileResult, err error) {
	switch {
	case op.Offset < 0 || op.Size < 0:
		return result, failure(effect.EINVAL)
	case op.Op == effect.Resolve:
		result.Path, err = resolveReal(op.Path, op.Follow)
		return result, err
	case op.Op == effect.Unlock:
		return result, h.unlock(op.Target)
	case op.Op == effect.Links:
		result.Data, err = linksIn(op.Path, h.file)
		return result, err
	case op.Op == effect.Labels:
		result.Data, err = keptLabels()
		return result, err
	case op.Op == effect.Label:
		return result, keepLabel(op.Path, op.Data)
	case op.Op == effect.TempDir:
		result.Path, err = h.tempDir(op.Target)
		return result, err
	}
	if result, done, err := fileDirectly(&op); done {
		return result, err
	}
	return h.fileByWalking(op)
}

func (h *Real) fileByWalking(op effect.FileOp) (result effect.FileResult, err error) {
	at, err := locate(op.Path)
	if err != nil {
		return result, err
	}
	defer func() { _ = at.dir.Close() }()

	switch op.Op {
	case effect.Stat:
		var info fs.FileInfo
		if info, err = at.dir.Lstat(at.name); err == nil {
			result.Info = describe(info)
			addBirthTime(&result.Info, op.Path)
		}
	case effect.Lock:
		err = h.lock(at, op)
	case effect.List:
		result.Entries, err = at.list()
	case effect.ReadLink:
		result.Path, err = at.dir.Readlink(at.name)
		result.Path = filepath.ToSlash(result.Path)
	case effect.Read:
		return at.read(op.Offset, op.Size)
	case effect.Write:
		result.Info, err = at.write(op)
	case effect.Truncate:
		err = at.truncate(op.Size)
	case effect.Mkdir:
		err = at.dir.Mkdir(at.name, op.Mode.Perm())
	case effect.Remove, effect.Rmdir:
		err = at.remove(op.Op == effect.Rmdir)
	case effect.Rename:
		var to place
		if to, err = locate(op.Target); err == nil {
			err = at.rename(to)
			_ = to.dir.Close()
		}
	case effect.Link:
		var file place
		if file, err = locate(op.Target); err == nil {
			if err = file.check(requireLinkable); err == nil {
				err = file.link(at)
			}
			_ = file.dir.Close()
		}
	case effect.Symlink:
		err = at.dir.Symlink(op.Target, at.name)
	case effect.Chmod:
		err = at.chmod(op.Mode)
	case effect.Touch:
		if err = at.check(requireFileOrFolder); err == nil {
			err = at.touch(cmp.Or(op.Accessed, op.Time), op.Time)
		}
	default:
		err = unknownOp(op.Op)
	}
	return result, err
}

func resolveReal(p string, follow bool) (string, error) {
	if resolved, ok := resolveDirectly(p, follow); ok {
		return resolved, nil
	}
	return resolveByWalking(p, follow)
}

func resolveByWalking(p string, follow bool) (string, error) {
	resolved, err := resolve(p, follow, func(p string) (string, bool) {
		text, err := os.Readlink(filepath.FromSlash(p))
		return text, err == nil
	})
	if err != nil {
		return "", err
	}
	return longName(resolved), nil
}

const tempPrefix = "adjutant-"

// reclaim makes sure that dir is a private folder such as tempDir makes, since
// Close will remove it.
func reclaim(dir string) error {
	parent, err := resolveReal(filepath.ToSlash(os.TempDir()), true)
	if err != nil || filepath.Dir(dir) != filepath.FromSlash(parent) || !strings.HasPrefix(filepath.Base(dir), tempPrefix) {
		return &effect.Error{Code: effect.EPERM, Detail: "it is not one of this machine's temporary folders"}
	}
	if err := os.Mkdir(dir, 0o700); !errors.Is(err, fs.ErrExist) {
		return err
	}
	info, err := os.Lstat(dir)
	if err == nil && (!info.IsDir() || runtime.GOOS != "windows" && info.Mode().Perm() != 0o700) {
		return failure(effect.EEXIST)
	}
	return err
}

func (h *Real) tempDir(earlier string) (dir string, err error) {
	if dir = filepath.FromSlash(earlier); dir != "" {
		err = reclaim(dir)
	} else if dir, err = os.MkdirTemp("", tempPrefix); err == nil {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return "", err
	}
	h.mu.Lock()
	if !slices.Contains(h.temps, dir) {
		h.temps = append(h.temps, dir)
	}
	h.mu.Unlock()
	return resolveReal(filepath.ToSlash(dir), true)
}

func describe(info fs.FileInfo) effect.Info {
	described := effect.Info{Mode: info.Mode(), Size: info.Size(), ModTime: info.ModTime()}
	addIdentity(&described, info)
	addTimes(&described, info)
	return described
}

func (p place) list() ([]effect.Entry, error) {
	f, _, err := p.open(os.O_RDONLY, requireFolder)
	if err != nil {
		return nil, err
	}
	return listAndClose(f)
}

func listAndClose(f *os.File) ([]effect.Entry, error) {
	defer func() { _ = f.Close() }()
	found, err := f.ReadDir(-1)
	entries := make([]effect.Entry, len(found))
	for i, e := range found {
		entries[i] = effect.Entry{Name: e.Name(), Type: e.Type()}
	}
	sortEntries(entries)
	return entries, err
}

func sortEntries(entries []effect.Entry) {
	slices.SortFunc(entries, func(a, b effect.Entry) int { return strings.Compare(a.Name, b.Name) })
}

func (p place) read(offset, size int64) (effect.FileResult, error) {
	f, info, err := p.open(os.O_RDONLY, requireRegular)
	if err != nil {
		return effect.FileResult{}, err
	}
	defer func() { _ = f.Close() }()
	data, err := readPart(f, offset, size, info.Size())
	return effect.FileResult{Data: data, Info: describe(info)}, err
}

// readPart reads up to size bytes. The file's stated size is only a hint: it may grow,
// and some report none.
func readPart(f io.ReaderAt, offset, size, stated int64) ([]byte, error) {
	size = min(size, math.MaxInt64-offset)
	room := int64(bytes.MinRead) // some files of the kernel's must be read in one piece
	if stated > 0 {
		room = max(stated-offset, 0) + 1 // one more finds the end
	}
	data := make([]byte, 0, min(size, room))
	for int64(len(data)) < size {
		if len(data) == cap(data) {
			data = slices.Grow(data, bytes.MinRead)
		}
		n, err := f.ReadAt(data[len(data):min(int64(cap(data)), size)], offset+int64(len(data)))
		data = data[:len(data)+n]
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
	}
	return data, nil
}

func (p place) openToWrite(op effect.FileOp) (*os.File, error) {
	flag := os.O_WRONLY
	if op.Flags&effect.Append != 0 && op.Flags&effect.Replace == 0 {
		flag |= os.O_APPEND
	}
	if op.Flags&effect.Create != 0 {
		// An exclusive create never follows a link.
		f, err := p.dir.OpenFile(p.name, flag|os.O_CREATE|os.O_EXCL, op.Mode.Perm())
		if !errors.Is(err, fs.ErrExist) || op.Flags&effect.Exclusive != 0 {
			return f, err
		}
	}
	f, _, err := p.open(flag, requireRegular)
	return f, err
}

func (p place) write(op effect.FileOp) (_ effect.Info, err error) {
	f, err := p.openToWrite(op)
	if err != nil {
		return effect.Info{}, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	if op.Flags&effect.Replace != 0 {
		if err := f.Truncate(0); err != nil {
			return effect.Info{}, err
		}
	}
	if op.Flags&effect.Append != 0 {
		_, err = f.Write(op.Data)
	} else {
		_, err = f.WriteAt(op.Data, op.Offset)
	}
	if err != nil {
		return effect.Info{}, err
	}
	info, err := f.Stat()
	if err != nil {
		return effect.Info{}, err
	}
	return describe(info), nil
}

func (p place) truncate(size int64) error {
	f, _, err := p.open(os.O_WRONLY, requireRegular)
	if err != nil {
		return err
	}
	return errors.Join(f.Truncate(size), f.Close())
}

func (p place) remove(folder bool) error {
	err := p.check(func(mode fs.FileMode) error { return requireRemovable(mode, folder) })
	if err != nil {
		return err
	}
	return p.dir.Remove(p.name)
}

// settable returns the part of mode that a file of this kind may be given.
func settable(mode, kind fs.FileMode) fs.FileMode {
	if kind.IsDir() {
		return mode & (fs.ModePerm | fs.ModeSticky | fs.ModeSetgid)
	}
	return mode.Perm()
}

func requireLinkable(mode fs.FileMode) error {
	if mode.IsDir() {
		return failure(effect.EPERM)
	}
	return requireRegular(mode)
}

func requireRemovable(mode fs.FileMode, folder bool) error {
	switch {
	case folder && !mode.IsDir():
		return failure(effect.ENOTDIR)
	case !folder && mode.IsDir():
		return failure(effect.EISDIR)
	}
	return nil
}
