// Package transaction makes a run's changes to files all or nothing.
//
// A [Transaction] is an effect handler. Before a path first changes, it saves what
// is there in a [Store]. Going back makes each saved path what it was, which can
// be repeated, so a process that dies at any point leaves work that the next one
// can finish. A store is a folder:
//
//	pending/ID     exists, and is locked, while a process works on ID
//	runs/ID/STAGE  the log, whose name says how far ID has come
//	runs/ID/pack   the content of the saved files
//	runs/ID/N      a hard link to a saved file that was only moved or removed
//	found/…        what a recovery displaced that may have been someone else's work
package transaction

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/adjutant/adjutant/internal/filelock"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/vm/effect"
)

// Retention is how long a committed transaction can be undone.
const Retention = 14 * 24 * time.Hour

// The stages, as names of the log. A rename needs no space, so it works on a full disk.
const (
	working   = "working"
	committed = "committed"
	undoing   = "undoing"
	// A closed transaction has no saved files left, and only says that its ID is spent.
	closed = "closed"
)

// The reasons for which a store refuses.
var (
	ErrSpent      = errors.New("it can be used only once")
	ErrBusy       = fmt.Errorf("%w, and another process is using it", ErrSpent)
	ErrNotApplied = errors.New("it has not been applied, was undone already, or was applied too long ago")
	ErrChanged    = errors.New("a file has changed since")
)

var plainID = regexp.MustCompile(`^\w+$`)

// Store keeps the transactions on one world.
type Store struct {
	Dir   string
	World effect.Handler
}

// Local reports whether a handler's files are this machine's.
func Local(world effect.Handler) bool {
	_, real := world.(*effects.Real)
	return real
}

// claim locks a transaction for this process. Nothing is loaded yet.
func (s Store) claim(id string) (*Transaction, error) {
	if !plainID.MatchString(id) {
		return nil, fmt.Errorf("%q is not the name of a run", id)
	}
	name := filepath.Join(s.Dir, "pending", id)
	for _, dir := range []string{"pending", "runs"} {
		if err := os.MkdirAll(filepath.Join(s.Dir, dir), 0o700); err != nil {
			return nil, err
		}
	}
	lock, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	held, err := filelock.Try(lock)
	if !held || !sameFile(lock, name) { // its last holder may have removed it meanwhile
		return nil, cmp.Or(err, lock.Close(), ErrBusy)
	}
	return &Transaction{Handler: s.World, store: s, id: id, lock: lock, saved: map[string]*version{}}, nil
}

func sameFile(file *os.File, name string) bool {
	opened, err := file.Stat()
	named, missing := os.Stat(name)
	return err == nil && missing == nil && os.SameFile(opened, named)
}

// Begin starts the transaction that has this ID, which can be committed only
// once. The name describes it to whoever has to recover it.
func (s Store) Begin(id, name string) (*Transaction, error) {
	t, err := s.claim(id)
	if err != nil {
		return nil, err
	}
	if _, err := t.settle(); err != nil {
		t.abandon()
		return nil, err
	}
	if t.stage() != "" {
		t.release()
		return nil, ErrSpent
	}
	*t = Transaction{Handler: s.World, store: s, id: id, lock: t.lock, saved: map[string]*version{}}
	if err := t.create(name); err != nil {
		err = errors.Join(err, t.closeFiles(), os.RemoveAll(t.path("")))
		t.release()
		return nil, err
	}
	s.prune()
	return t, nil
}

// prune drops the saved files of the transactions that are too old to undo.
func (s Store) prune() {
	mark := filepath.Join(s.Dir, "pruned")
	if info, err := os.Stat(mark); err == nil && time.Since(info.ModTime()) < 24*time.Hour {
		return
	}
	_ = os.WriteFile(mark, []byte("\n"), 0o600) // a failure only has this done again
	runs, _ := os.ReadDir(filepath.Join(s.Dir, "runs"))
	for _, run := range runs {
		info, err := os.Stat(filepath.Join(s.Dir, "runs", run.Name(), committed))
		if err != nil || time.Since(info.ModTime()) < Retention {
			continue
		}
		if t, err := s.claim(run.Name()); err == nil {
			if t.stage() == committed {
				_ = t.close(committed)
			}
			t.release()
		}
	}
}

// A Recovery is a transaction that has been taken back.
type Recovery struct {
	Name string
	// Calls are those that it had begun, which cannot be taken back.
	Calls []string
	// Found, if set, is a folder with copies of the files that someone may have
	// changed after the process died.
	Found string
}

// Recover takes back every transaction whose process has died.
func (s Store) Recover() (recovered []Recovery, err error) {
	pending, _ := os.ReadDir(filepath.Join(s.Dir, "pending")) // there may be no store yet
	for _, entry := range pending {
		t, failed := s.claim(entry.Name())
		if failed != nil {
			continue
		}
		recovery, failed := t.settle()
		if failed != nil {
			err = errors.Join(err, fmt.Errorf("%s was left half done, and its files cannot be put back yet: %w", t.name, failed))
			t.abandon()
			continue
		}
		t.release()
		if recovery != nil {
			recovered = append(recovered, *recovery)
		}
	}
	return recovered, err
}

// settle finishes what a dead process left of this transaction, if anything.
func (t *Transaction) settle() (*Recovery, error) {
	stage := t.stage()
	switch stage {
	case "":
		return nil, os.RemoveAll(t.path(""))
	case committed:
		return nil, nil
	case closed:
		return nil, t.close(closed)
	}
	died, err := t.lock.Stat()
	if err == nil {
		err = t.load(stage)
	}
	if err != nil {
		return nil, err
	}
	found, err := t.keepNewerThan(died.ModTime())
	if err == nil {
		err = t.goBack(stage)
	}
	return &Recovery{t.name, t.calls, found}, err
}

// Undo puts back the files of a committed transaction, unless one has changed
// since. Check sees each path first, and may refuse it. If a dead process left
// the transaction, Undo recovers it instead.
func (s Store) Undo(id string, check func(path string) error) (*Recovery, error) {
	t, err := s.claim(id)
	if err != nil {
		return nil, err
	}
	recovery, err := t.settle()
	if err == nil && recovery == nil {
		if err := t.prepareUndo(check); err != nil {
			t.release()
			return nil, err
		}
		recovery, err = &Recovery{Name: t.name, Calls: t.calls}, t.goBack(undoing)
	}
	if err != nil {
		t.abandon()
		return nil, err
	}
	t.release()
	return recovery, nil
}

func (t *Transaction) stage() string {
	for _, stage := range []string{working, committed, undoing, closed} {
		if _, err := os.Lstat(t.path(stage)); !errors.Is(err, fs.ErrNotExist) {
			return stage
		}
	}
	return ""
}

func (t *Transaction) path(name string) string { return filepath.Join(t.store.Dir, "runs", t.id, name) }

func (t *Transaction) advance(from, to string) error {
	if err := errors.Join(t.closeFiles(), os.Rename(t.path(from), t.path(to))); err != nil {
		return err
	}
	return filelock.SyncFolder(t.path(""))
}

// close keeps nothing but the fact that the ID is spent.
func (t *Transaction) close(from string) error {
	if err := t.advance(from, closed); err != nil {
		return err
	}
	files, err := os.ReadDir(t.path(""))
	for _, file := range files {
		if file.Name() != closed {
			err = errors.Join(err, os.Remove(t.path(file.Name())))
		}
	}
	return errors.Join(err, os.Truncate(t.path(closed), 0))
}

// release ends this process's work on the transaction, which needs no recovery.
func (t *Transaction) release() {
	_ = t.closeFiles()
	err := os.Remove(t.lock.Name())
	_ = t.lock.Close()
	if err != nil { // Windows removes no file that is open
		_ = os.Remove(t.lock.Name())
	}
}

// abandon leaves the transaction for a later recovery.
func (t *Transaction) abandon() { _ = errors.Join(t.closeFiles(), t.lock.Close()) }

// do is for the transaction's own work, which goes on when the run is cancelled.
func (t *Transaction) do(op effect.FileOp) (effect.FileResult, error) {
	result, err := t.Handler.File(context.Background(), op)
	if err != nil {
		return result, &fs.PathError{Op: string(op.Op), Path: op.Path, Err: err}
	}
	return result, nil
}
