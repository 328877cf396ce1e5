package transaction

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/vm/effect"
)

const (
	chunkBytes = 4 << 20
	// maxSummed is the largest file that is known again by its content. A larger
	// one is known by its size and time.
	maxSummed = 1 << 20
)

// Transaction is an effect handler whose changes to files can be taken back. It
// ends with one of Commit, Rollback and Finish.
type Transaction struct {
	effect.Handler
	// Lenient has the transaction give up going back, as [Transaction.Unguard] does,
	// rather than refuse a change whose old content it cannot save.
	Lenient bool

	store    Store
	id, name string
	// lock is written to before each change, so its time says when the process was last at work.
	lock *os.File

	mu                sync.Mutex
	log, pack         *os.File
	logSize, packSize int64
	unwritten         []byte
	saved, results    map[string]*version
	// linked lists the paths that are saved as hard links, by their file's ID.
	linked map[uint64][]string
	links  int
	labels map[string]json.RawMessage // as they were at the first change
	calls  []string
	temps  []string
	// unguarded says that nothing more is saved.
	unguarded bool
	failure   error
}

// Prepare saves paths ahead of their changes, with one flush for all of them.
// The files at rewritten will be written to, and the others moved or removed.
func (t *Transaction) Prepare(rewritten, others []string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i, p := range slices.Concat(rewritten, others) {
		if err := t.save(p, i < len(rewritten)); err != nil {
			return fmt.Errorf("what it would replace could not be saved in %s: %w", t.store.Dir, cause(err))
		}
	}
	return t.flush()
}

// Irreversible notes a call that is about to be made and cannot be taken back.
// From then on the ID is spent, however the transaction ends.
func (t *Transaction) Irreversible(call string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.add(record{Call: call})
	return t.flush()
}

// Calls lists what Irreversible was told.
func (t *Transaction) Calls() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.calls)
}

// Unguard spends the ID and gives up the right to go back: no later recovery
// puts the files back, and nothing more is saved.
func (t *Transaction) Unguard() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.unguard()
}

func (t *Transaction) unguard() error {
	if t.unguarded {
		return nil
	}
	if err := t.close(working); err != nil {
		return err
	}
	t.unguarded = true
	return nil
}

// Concurrent implements [effect.Concurrent].
func (t *Transaction) Concurrent() effect.Handler { return concurrent(t, t.Handler) }

// File implements [effect.Handler].
func (t *Transaction) File(ctx context.Context, op effect.FileOp) (effect.FileResult, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !op.Op.Changes() {
		result, err := t.Handler.File(ctx, op)
		if !t.unguarded && result.Info.Links > 1 { // the saved links are none of the script's business
			result.Info.Links -= int64(len(t.linked[result.Info.ID]))
		}
		return result, err
	}
	if op.Op != effect.TempDir && !t.unguarded {
		err := t.guard(op)
		if err != nil && t.Lenient {
			err = t.unguard()
		}
		if err != nil {
			t.failure = fmt.Errorf("what it would replace could not be saved in %s: %w", t.store.Dir, cause(err))
			return effect.FileResult{}, &effect.Error{Code: effect.EIO, Detail: t.failure.Error()}
		}
	}
	result, err := t.Handler.File(ctx, op)
	if op.Op == effect.TempDir && err == nil {
		t.temps = append(t.temps, result.Path)
	}
	return result, err
}

// Failure returns why the transaction refused a change, if it did.
func (t *Transaction) Failure() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.failure
}

// cause leaves the path out of an error, since it may have been made from a secret.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}

// guard saves all that op could change.
func (t *Transaction) guard(op effect.FileOp) error {
	rewrites := op.Op == effect.Write || op.Op == effect.Truncate
	err := t.save(op.Path, rewrites)
	switch {
	case err != nil:
	case rewrites:
		err = t.unlinkSaved(op.Path)
	case op.Op == effect.Link: // a write under the new name will change the old
		err = t.save(op.Target, true)
	case op.Op == effect.Rename:
		err = t.saveMove(op.Path, op.Target)
	}
	if err == nil {
		err = t.flush()
	}
	if err == nil {
		_, err = t.lock.WriteAt([]byte{'\n'}, 0)
	}
	return err
}

func (t *Transaction) saveMove(from, to string) error {
	if err := errors.Join(t.save(from, false), t.save(to, false)); err != nil {
		return err
	}
	now, err := t.look(from)
	if err != nil || !now.is(fs.ModeDir) {
		return err
	}
	listing, err := t.do(effect.FileOp{Op: effect.List, Path: from})
	for i := 0; err == nil && i < len(listing.Entries); i++ {
		name := "/" + listing.Entries[i].Name
		err = t.saveMove(from+name, to+name)
	}
	return err
}

// is reports whether something of this type is there. A regular file's type is 0.
func (v *version) is(kind fs.FileMode) bool { return v.Info != nil && v.Info.Mode.Type() == kind }

// look describes a path as it is now.
func (t *Transaction) look(p string) (*version, error) {
	stat, err := t.do(effect.FileOp{Op: effect.Stat, Path: p})
	if slices.Contains([]effect.Code{effect.ENOENT, effect.ENOTDIR, effect.ELOOP}, effect.CodeOf(err)) {
		return &version{}, nil // a path through a file or a link names nothing
	}
	if err != nil {
		return nil, err
	}
	v := &version{Info: &stat.Info}
	if v.is(fs.ModeSymlink) {
		link, err := t.do(effect.FileOp{Op: effect.ReadLink, Path: p})
		v.Target = []byte(link.Path)
		return v, err
	}
	return v, nil
}

// save records what is at p, the first time that it is asked to. A file that
// will not be rewritten is saved as a hard link where that is possible, which
// costs the same at any size and keeps its owner and attributes.
func (t *Transaction) save(p string, rewrites bool) error {
	if t.saved[p] != nil || slices.ContainsFunc(t.temps, func(dir string) bool { return subject.Within(p, dir) }) {
		return nil
	}
	v, err := t.look(p)
	switch {
	case err != nil:
		return err
	case v.Info == nil, v.is(fs.ModeDir), v.is(fs.ModeSymlink):
	case !rewrites && t.link(p, v):
	default:
		if err := t.copyIn(v, t.content(p)); err != nil {
			return err
		}
	}
	if t.labels == nil {
		if t.labels, err = t.keptLabels(); err != nil {
			return err
		}
	}
	v.Label = t.labels[p]
	t.add(record{Path: []byte(p), Saved: v})
	return nil
}

// keptLabels returns the labels that outlive interpreters, by path.
func (t *Transaction) keptLabels() (map[string]json.RawMessage, error) {
	labels := map[string]json.RawMessage{}
	kept, err := t.do(effect.FileOp{Op: effect.Labels})
	if effect.CodeOf(err) == effect.EIO {
		return nil, err
	}
	if len(kept.Data) == 0 { // the handler keeps none
		return labels, nil
	}
	return labels, json.Unmarshal(kept.Data, &labels)
}

func (t *Transaction) link(p string, v *version) bool {
	t.links++
	name := strconv.Itoa(t.links)
	if !Local(t.Handler) || v.Info.ID == 0 || os.Link(filepath.FromSlash(p), t.path(name)) != nil {
		return false
	}
	if t.linked == nil {
		t.linked = map[uint64][]string{}
	}
	v.Link, t.linked[v.Info.ID] = name, append(t.linked[v.Info.ID], p)
	return true
}

func (t *Transaction) copyIn(v *version, content io.Reader) error {
	size, err := io.CopyBuffer(io.NewOffsetWriter(t.pack, t.packSize), content, buffer(v))
	if err != nil {
		return err
	}
	v.Offset, v.Info.Size = t.packSize, size
	t.packSize += size
	return nil
}

// buffer has room for a small file and the read that finds its end.
func buffer(v *version) []byte { return make([]byte, min(v.Info.Size, chunkBytes)+1) }

// unlinkSaved copies the file at p if it is saved as a hard link, under whatever
// name, since a write is about to change both.
func (t *Transaction) unlinkSaved(p string) error {
	if len(t.linked) == 0 {
		return nil
	}
	now, err := t.look(p)
	if err != nil || !now.is(0) {
		return err
	}
	for _, name := range t.linked[now.Info.ID] {
		info := *t.saved[name].Info
		copied, link := &version{Info: &info, Label: t.saved[name].Label}, t.path(t.saved[name].Link)
		if err := t.copyIn(copied, t.content(p)); err != nil {
			return err
		}
		t.add(record{Path: []byte(name), Saved: copied})
		if err := t.flush(); err != nil {
			return err
		}
		_ = os.Remove(link) // it is no longer used
	}
	delete(t.linked, now.Info.ID)
	return nil
}

// content reads a file of the world.
func (t *Transaction) content(p string) io.Reader { return &worldFile{t: t, path: p} }

type worldFile struct {
	t      *Transaction
	path   string
	offset int64
}

func (f *worldFile) Read(p []byte) (int, error) {
	read, err := f.t.do(effect.FileOp{Op: effect.Read, Path: f.path, Offset: f.offset, Size: int64(len(p))})
	f.offset += int64(len(read.Data))
	if err == nil && len(read.Data) < len(p) {
		err = io.EOF
	}
	return copy(p, read.Data), err
}

// fingerprint is look, with what it takes to tell later whether a file has changed.
func (t *Transaction) fingerprint(p string) (*version, error) {
	v, err := t.look(p)
	if err == nil && v.is(0) && v.Info.Size <= maxSummed {
		sum := sha256.New()
		if _, err := io.CopyBuffer(sum, t.content(p), buffer(v)); err == nil { // its mode may forbid this
			v.Sum = sum.Sum(nil)
		}
	}
	return v, err
}

// Commit keeps the changes, and what is needed to undo them. If it fails, call Rollback.
func (t *Transaction) Commit() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, p := range t.paths() {
		result, err := t.fingerprint(p)
		if effect.CodeOf(err) == effect.EACCES { // the run has locked its folder, which is a change of its own
			continue
		}
		if err != nil {
			return err
		}
		t.add(record{Path: []byte(p), Result: result})
	}
	if err := t.flush(); err != nil {
		return err
	}
	if err := t.advance(working, committed); err != nil {
		return err
	}
	// Some programs refuse a file that has a second link. An undo makes these again.
	for link := range t.survivors() {
		_ = os.Remove(link)
	}
	t.release()
	return nil
}

// survivors maps each saved link whose file is still in the world to where it is.
func (t *Transaction) survivors() map[string]string {
	at, links := map[uint64]string{}, map[string]string{}
	for p, result := range t.results {
		if result.Info != nil {
			at[result.Info.ID] = p
		}
	}
	for _, v := range t.saved {
		if v.Link != "" && at[v.Info.ID] != "" && !differ(t.path(v.Link), filepath.FromSlash(at[v.Info.ID])) {
			links[t.path(v.Link)] = filepath.FromSlash(at[v.Info.ID])
		}
	}
	return links
}

// differ reports whether two names are of two files, which on two disks can have one ID.
func differ(a, b string) bool {
	first, err := os.Lstat(a)
	second, missing := os.Lstat(b)
	return err == nil && (missing != nil || !os.SameFile(first, second))
}

// Guarded reports whether the transaction can still go back.
func (t *Transaction) Guarded() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return !t.unguarded
}

// Rollback puts every file back. The ID can be used again unless a call was
// irreversible. If it fails, a later recovery tries again.
func (t *Transaction) Rollback() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.goBack(working); err != nil {
		t.abandon()
		return fmt.Errorf("the files could not all be put back, and the next command will try again: %w", err)
	}
	t.release()
	return nil
}

// Finish keeps the changes, and nothing with which to undo them.
func (t *Transaction) Finish() error {
	if err := t.Unguard(); err != nil {
		t.abandon()
		return err
	}
	t.release()
	return nil
}
