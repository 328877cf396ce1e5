package transaction

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/adjutant/adjutant/vm/effect"
)

const ownerMay = 0o700

// goBack restores the files, and then ends the transaction at this stage.
func (t *Transaction) goBack(stage string) error {
	if err := t.restore(); err != nil {
		return err
	}
	if stage == undoing || len(t.calls) > 0 {
		return t.close(stage)
	}
	// Without its log, the rest of the folder means nothing.
	if err := errors.Join(t.closeFiles(), os.Remove(t.path(stage))); err != nil {
		return err
	}
	return os.RemoveAll(t.path(""))
}

// restore makes each saved path what it was, from any state between then and now.
// It frees space before it takes any, so it works on the disk that the run filled.
func (t *Transaction) restore() error {
	down := t.paths()
	up := slices.Clone(down)
	slices.Reverse(up)
	// A secret is never without its label: one that was dropped comes back first,
	// and one that was added goes last.
	relabel := func(p string) error {
		return t.change(effect.FileOp{Op: effect.Label, Path: p, Data: t.saved[p].Label})
	}
	for _, p := range down {
		if t.saved[p].Label == nil {
			continue
		}
		if err := relabel(p); err != nil {
			return err
		}
	}
	for _, pass := range []struct {
		paths []string
		step  func(p string, saved, now *version) error
	}{{down, t.open}, {up, t.clear}, {down, t.rebuild}, {up, t.finish}} {
		for _, p := range pass.paths {
			now, err := t.look(p)
			if err == nil {
				err = pass.step(p, t.saved[p], now)
			}
			if err != nil {
				return err
			}
		}
	}
	labels, _ := t.keptLabels() // a label that stays is only too strict
	for p := range labels {
		if saved := t.saved[p]; saved != nil && saved.Label == nil {
			_ = relabel(p)
		}
	}
	return nil
}

func (t *Transaction) change(op effect.FileOp) error {
	_, err := t.do(op)
	return err
}

// open undoes a chmod that would keep the other steps out.
func (t *Transaction) open(p string, saved, now *version) error {
	changed := now.Info != nil && (saved.Info == nil || saved.Info.Mode != now.Info.Mode)
	if now.is(fs.ModeDir) && now.Info.Mode&ownerMay != ownerMay || now.is(0) && changed && now.Info.Mode&0o600 != 0o600 {
		_ = t.change(effect.FileOp{Op: effect.Chmod, Path: p, Mode: now.Info.Mode | ownerMay}) // a step that needs it will fail
	}
	return nil
}

// sameNode reports whether what is at a path is the saved thing, whatever its content.
func sameNode(saved, now *version) bool {
	if saved.Info == nil || !now.is(saved.Info.Mode.Type()) {
		return false
	}
	return now.is(fs.ModeDir) || now.is(fs.ModeSymlink) && bytes.Equal(saved.Target, now.Target) ||
		!now.is(fs.ModeSymlink) && now.Info.ID == saved.Info.ID
}

// intact reports whether the saved thing is at p with its content.
func (t *Transaction) intact(p string, saved, now *version) bool {
	switch {
	case !sameNode(saved, now):
		return false
	case !now.is(0) || saved.Link != "":
		return true
	case now.Info.Size != saved.Info.Size:
		return false
	}
	want, have := buffer(saved), buffer(saved)
	packed, file := t.packed(saved), t.content(p)
	for {
		n, end := io.ReadFull(packed, want)
		if m, _ := io.ReadFull(file, have); !bytes.Equal(want[:n], have[:m]) {
			return false
		}
		if end != nil {
			return true
		}
	}
}

func (t *Transaction) packed(v *version) io.Reader {
	return io.NewSectionReader(t.pack, v.Offset, v.Info.Size)
}

// clear removes what does not belong at p. A file that was rewritten is emptied
// instead, so that it keeps its owner and its other links.
func (t *Transaction) clear(p string, saved, now *version) error {
	switch {
	case now.Info == nil, t.intact(p, saved, now):
		return nil
	case sameNode(saved, now):
		if now.Info.Mode&0o200 == 0 {
			_ = t.change(effect.FileOp{Op: effect.Chmod, Path: p, Mode: now.Info.Mode | 0o600}) // or the next step fails
		}
		return t.change(effect.FileOp{Op: effect.Truncate, Path: p})
	case !now.is(fs.ModeDir):
		return t.change(effect.FileOp{Op: effect.Remove, Path: p})
	}
	err := t.change(effect.FileOp{Op: effect.Rmdir, Path: p})
	if effect.CodeOf(err) == effect.ENOTEMPTY && saved.Info == nil {
		return nil // what is left in it is someone else's
	}
	return err
}

func (t *Transaction) rebuild(p string, saved, now *version) error {
	switch {
	case saved.Info == nil, now.Info != nil && (!now.is(0) || now.Info.Size == saved.Info.Size || saved.Link != ""):
		return nil // clear has left only what is right
	case saved.is(fs.ModeDir):
		return t.change(effect.FileOp{Op: effect.Mkdir, Path: p, Mode: ownerMay})
	case saved.is(fs.ModeSymlink):
		return t.change(effect.FileOp{Op: effect.Symlink, Path: p, Target: string(saved.Target)})
	case saved.Link != "":
		folder, err := t.look(path.Dir(p)) // which fails on a path through a link
		if err != nil || !folder.is(fs.ModeDir) {
			return errors.Join(err, fmt.Errorf("%s is no longer a folder", path.Dir(p)))
		}
		return os.Link(t.path(saved.Link), filepath.FromSlash(p))
	}
	packed, chunk := t.packed(saved), buffer(saved)
	for offset := int64(0); ; {
		n, err := io.ReadFull(packed, chunk[:min(int64(len(chunk)), saved.Info.Size-offset)])
		if err != nil {
			return fmt.Errorf("%s is damaged: %w", t.pack.Name(), err)
		}
		err = t.change(effect.FileOp{Op: effect.Write, Path: p, Flags: effect.Create, Mode: 0o600, Offset: offset, Data: chunk[:n]})
		offset += int64(n)
		if err != nil || offset == saved.Info.Size {
			return err
		}
	}
}

// finish puts back the mode and the time.
func (t *Transaction) finish(p string, saved, now *version) error {
	if !saved.is(0) && !saved.is(fs.ModeDir) || now.Info == nil {
		return nil
	}
	if !now.Info.ModTime.Equal(saved.Info.ModTime) {
		err := t.change(effect.FileOp{Op: effect.Touch, Path: p, Time: saved.Info.ModTime, Accessed: saved.Info.AccessTime})
		if err != nil && effect.CodeOf(err) != effect.EPERM { // only a file's owner may set its time
			return err
		}
	}
	if now.Info.Mode == saved.Info.Mode {
		return nil
	}
	return t.change(effect.FileOp{Op: effect.Chmod, Path: p, Mode: saved.Info.Mode})
}

// keepNewerThan copies the files that restore would displace and that were
// written after a time. It returns the folder of the copies, if there are any.
func (t *Transaction) keepNewerThan(died time.Time) (folder string, err error) {
	for _, p := range t.paths() {
		now, err := t.look(p)
		if err != nil || !now.is(0) || now.Info.Size == 0 || !now.Info.ModTime.After(died) || t.intact(p, t.saved[p], now) {
			continue
		}
		if folder == "" {
			if err := os.MkdirAll(filepath.Join(t.store.Dir, "found"), 0o700); err != nil {
				return "", err
			}
			if folder, err = os.MkdirTemp(filepath.Join(t.store.Dir, "found"), ""); err != nil {
				return "", err
			}
		}
		name := filepath.Join(folder, p[len(filepath.VolumeName(p)):])
		if err := t.copyOut(name, p, now); err != nil {
			return "", errors.Join(err, os.RemoveAll(folder))
		}
	}
	return folder, nil
}

func (t *Transaction) copyOut(name, p string, v *version) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, t.content(p))
	return errors.Join(err, file.Sync(), file.Close())
}

// prepareUndo checks that the world is as the commit left it, and moves to the stage undoing.
func (t *Transaction) prepareUndo(check func(path string) error) error {
	if t.stage() != committed {
		return ErrNotApplied
	}
	if err := t.load(committed); err != nil {
		return err
	}
	for _, p := range t.paths() {
		if err := check(p); err != nil {
			return err
		}
		if changed := t.changedSince(p); changed != "" {
			return &fs.PathError{Op: "undo", Path: changed, Err: ErrChanged}
		}
	}
	for link, file := range t.survivors() {
		if err := os.Link(file, link); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	if _, err := t.lock.WriteAt([]byte{'\n'}, 0); err != nil {
		return err
	}
	if err := t.advance(committed, undoing); err != nil {
		return err
	}
	var err error
	t.pack, err = os.Open(t.path("pack"))
	return err
}

// changedSince returns p, or a path near it, if putting p back would lose later work or fail.
func (t *Transaction) changedSince(p string) string {
	then, saved := t.results[p], t.saved[p]
	now, err := t.fingerprint(p)
	switch {
	case then == nil:
		return ""
	case err != nil, (then.Info == nil) != (now.Info == nil):
		return p
	case now.Info == nil:
		if folder, err := t.look(path.Dir(p)); saved.Info != nil && t.saved[path.Dir(p)] == nil && (err != nil || !folder.is(fs.ModeDir)) {
			return path.Dir(p)
		}
		return ""
	case then.Info.Mode != now.Info.Mode, !bytes.Equal(then.Target, now.Target), !bytes.Equal(then.Sum, now.Sum):
		return p
	case now.is(0) && now.Sum == nil && (then.Info.Size != now.Info.Size || !then.Info.ModTime.Equal(now.Info.ModTime)):
		return p
	case now.is(fs.ModeDir) && !saved.is(fs.ModeDir):
		listing, _ := t.do(effect.FileOp{Op: effect.List, Path: p})
		for _, entry := range listing.Entries {
			if t.saved[p+"/"+entry.Name] == nil {
				return p + "/" + entry.Name
			}
		}
	}
	return ""
}
