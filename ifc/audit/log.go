package audit

import (
	"context"
	"crypto"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/filelock"
	"github.com/adjutant/adjutant/internal/userdir"
)

const (
	// lockTimeout keeps a writer that was suspended in mid-entry from hanging the others.
	lockTimeout = 30 * time.Second
	lockRetry   = 200 * time.Microsecond

	// maxTornBytes is how much of a torn entry is kept for a person to read.
	maxTornBytes = 4 << 10
)

// Log appends to an audit log. Any number of goroutines and processes may
// append to one file, provided that they sign with the same key.
type Log struct {
	path string
	// headFolder, unless it is empty, keeps a second head out of reach of those
	// who can write only where the log is.
	headFolder string
	created    bool
	after      *Position

	mu        sync.Mutex
	file      *os.File
	head      *os.File // beside the log; nil until the log has been checked against it
	unflushed bool
	broken    error // a failed flush, after which nothing is known of the file's end
	size      int64 // up to the end of the last entry seen
	chain     Chain
}

// Open opens or creates the log at path, and repairs a torn last entry. It keeps
// a signed head at path + [HeadSuffix], and fails with [ErrCutShort] if the log
// does not reach that. The signer's key must be Ed25519. A host protects all
// these files from scripts with ifc.Policy.WithProtected.
func Open(path string, signer crypto.Signer) (*Log, error) { return openLog(path, signer, "") }

func openLog(path string, signer crypto.Signer, headFolder string) (*Log, error) {
	if _, err := publicKey(signer); err != nil {
		return nil, err
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	_, missing := os.Lstat(path)
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot open the audit log: %w", err)
	}
	l := &Log{path: path, headFolder: headFolder, created: missing != nil, chain: Chain{Signer: signer}, file: file}
	err = l.locked(func() (err error) {
		if l.head, err = os.OpenFile(path+HeadSuffix, os.O_WRONLY|os.O_CREATE, 0o600); err != nil {
			return err
		}
		if err := l.flush(false); err != nil {
			return err
		}
		return errors.Join(l.head.Truncate(headBytes), l.head.Sync(), filelock.SyncFolder(filepath.Dir(path)))
	})
	if err != nil {
		_ = l.head.Close() // it may be nil
		return nil, errors.Join(err, file.Close())
	}
	return l, nil
}

// Attach opens the log at logPath with the key at keyPath, and gives a copy of
// the policy under which no script can change the log or read the key. It keeps
// a second head in the user's state folder.
func Attach(policy *ifc.Policy, logPath, keyPath string) (*Log, *ifc.Policy, error) {
	signer, err := LoadKey(keyPath)
	if err == nil {
		policy, err = policy.WithProtected(ifc.NoAccess, keyPath)
	}
	if err == nil {
		policy, err = policy.WithProtected(ifc.ReadOnly, logPath, logPath+HeadSuffix, keyPath+".pub")
	}
	if err != nil {
		return nil, nil, err
	}
	headFolder := ""
	if state, err := userdir.State(); err == nil {
		headFolder = filepath.Join(state, "audit")
	}
	l, err := openLog(logPath, signer, headFolder)
	if err != nil {
		return nil, nil, err
	}
	return l, policy, nil
}

// Record appends an event. A decision, a lowering and a run's end are flushed
// to disk before it returns; the other entries go with the next flush.
func (l *Log) Record(event ifc.Event) error {
	return l.locked(func() error {
		if err := l.append(Entry{Event: event}); err != nil {
			return err
		}
		first := l.chain.Seq == 1
		if !first && (event.Type == ifc.StartEvent || event.Type == ifc.EffectEvent) {
			return nil
		}
		return l.flush(first || event.Type == ifc.EndEvent)
	})
}

// Close flushes and closes the log.
func (l *Log) Close() error {
	l.mu.Lock()
	unflushed := l.unflushed && l.broken == nil
	l.mu.Unlock()
	var err error
	if unflushed {
		err = l.locked(func() error { return l.flush(true) })
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.broken = fs.ErrClosed
	return errors.Join(err, l.head.Close(), l.file.Close())
}

// locked runs do as the log's only writer, with its end known and whole.
func (l *Log) locked(do func() error) (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer func() {
		if err != nil {
			err = fmt.Errorf("audit log %s: %w", l.path, err)
		}
	}()
	if l.broken != nil {
		return l.broken
	}
	if err := l.lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, filelock.Unlock(l.file)) }()
	if err := l.catchUp(); err != nil {
		return err
	}
	return do()
}

var errLocked = fmt.Errorf("another process has kept it locked for %s", lockTimeout)

func (l *Log) lock() error {
	ctx, cancel := context.WithTimeoutCause(context.Background(), lockTimeout, errLocked)
	defer cancel()
	return filelock.Wait(ctx, l.file, lockRetry)
}

// catchUp reads whatever other writers, dead or alive, have added.
func (l *Log) catchUp() error {
	info, err := l.file.Stat()
	if err != nil {
		return err
	}
	named, err := os.Stat(l.path)
	switch {
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case err != nil || !os.SameFile(info, named):
		return errors.New("it was moved or deleted while in use")
	case info.Size() < l.size:
		return errors.New("it was cut short while in use")
	case info.Size() == l.size && l.head != nil:
		return nil
	}
	t, err := readTail(l.file, info.Size())
	if err != nil {
		return err
	}
	if t.last.Seq > 0 && !signedBy(l.chain.Signer, t.last.Hash, t.last.Sig) {
		return errors.New("it is signed with another key: use that key, or start another log")
	}
	if l.head == nil {
		if err := l.checkHeads(t.last); err != nil {
			return err
		}
	}
	if t.unended {
		if _, err := l.file.WriteAt([]byte("\n"), t.end); err != nil {
			return err
		}
		t.end++
	}
	l.size, l.chain.Seq, l.chain.Hash = t.end, t.last.Seq, t.last.Hash
	if len(t.fragment) == 0 {
		return nil
	}
	// The record overwrites the fragment before the rest is cut off, so a crash
	// at any point here leaves only another fragment.
	torn := &Torn{Bytes: len(t.fragment), SHA256: hashOf(t.fragment), Start: t.fragment[:min(len(t.fragment), maxTornBytes)]}
	if err := l.append(Entry{Event: ifc.Event{Type: TornEvent}, Torn: torn}); err != nil {
		return err
	}
	return l.file.Truncate(l.size)
}

func (l *Log) append(e Entry) error {
	next := l.chain
	if next.Seq == 0 {
		e.After = l.after
	}
	line, err := next.append(e)
	if err != nil {
		return err
	}
	n, err := l.file.WriteAt(append(line, '\n'), l.size)
	if err != nil {
		return err
	}
	l.size, l.chain, l.unflushed = l.size+int64(n), next, true
	return nil
}
