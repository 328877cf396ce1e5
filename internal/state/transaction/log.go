package transaction

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/adjutant/adjutant/internal/filelock"
	"github.com/adjutant/adjutant/vm/effect"
)

const logVersion = 1

// A record is one line of the log, in JSON. Paths are bytes, which need not be UTF-8.
type record struct {
	Version int    `json:"version,omitempty"`
	Name    string `json:"name,omitempty"`
	// Call is one that cannot be taken back, and was about to be made.
	Call string `json:"call,omitempty"`
	// Saved replaces any earlier record of the path. Result is what the commit left there.
	Path   []byte   `json:"path,omitempty"`
	Saved  *version `json:"saved,omitempty"`
	Result *version `json:"result,omitempty"`
}

// A version is what was at a path.
type version struct {
	// Info is nil if nothing was there.
	Info *effect.Info `json:"info,omitempty"`
	// Target is a symbolic link's text.
	Target []byte `json:"target,omitempty"`
	// A saved file is the hard link of this name, or else lies at Offset in the pack.
	Link   string `json:"link,omitempty"`
	Offset int64  `json:"offset,omitempty"`
	// Label is what the world kept for the path, as effect.Labels returns it.
	Label json.RawMessage `json:"label,omitempty"`
	// Sum is the SHA-256 of a small file that a commit left.
	Sum []byte `json:"sum,omitempty"`
}

func (t *Transaction) create(name string) (err error) {
	if err := os.Mkdir(t.path(""), 0o700); err != nil {
		return err
	}
	if t.pack, err = os.OpenFile(t.path("pack"), os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return err
	}
	if t.log, err = os.OpenFile(t.path(working), os.O_WRONLY|os.O_CREATE, 0o600); err != nil {
		return err
	}
	t.add(record{Version: logVersion, Name: name})
	return errors.Join(t.flush(), filelock.SyncFolder(filepath.Dir(t.path(""))), filelock.SyncFolder(filepath.Dir(t.lock.Name())))
}

// add notes a record, which is on disk after the next flush.
func (t *Transaction) add(r record) {
	line, _ := json.Marshal(r) // it is plain data
	t.unwritten = append(append(t.unwritten, line...), '\n')
	t.follow(r)
}

func (t *Transaction) follow(r record) {
	switch {
	case r.Saved != nil:
		t.saved[string(r.Path)] = r.Saved
	case r.Result != nil:
		if t.results == nil {
			t.results = map[string]*version{}
		}
		t.results[string(r.Path)] = r.Result
	case r.Call != "":
		t.calls = append(t.calls, r.Call)
	default:
		t.name = r.Name
	}
}

// flush makes the saved files durable, and then the records that name them.
func (t *Transaction) flush() error {
	if len(t.unwritten) == 0 {
		return nil
	}
	if err := errors.Join(t.pack.Sync(), filelock.SyncFolder(t.path(""))); err != nil {
		return err
	}
	if _, err := t.log.WriteAt(t.unwritten, t.logSize); err != nil {
		return err
	}
	t.logSize, t.unwritten = t.logSize+int64(len(t.unwritten)), nil
	return t.log.Sync()
}

// load reads the log. A last line that is torn was never acted on.
func (t *Transaction) load(stage string) error {
	text, err := os.ReadFile(t.path(stage))
	if err != nil {
		return err
	}
	for line := range bytes.Lines(text[:bytes.LastIndexByte(text, '\n')+1]) {
		var r record
		if err := json.Unmarshal(line, &r); err != nil {
			return fmt.Errorf("%s is damaged: %w", t.path(stage), err)
		}
		if r.Version > logVersion {
			return fmt.Errorf("%s has version %d, and this release reads %d: upgrade Adjutant", t.path(stage), r.Version, logVersion)
		}
		if v := r.Saved; v != nil && (v.Offset < 0 || v.Info != nil && v.Info.Size < 0 || v.Link != "" && !plainID.MatchString(v.Link)) {
			return fmt.Errorf("%s is damaged", t.path(stage))
		}
		t.follow(r)
	}
	t.pack, err = os.Open(t.path("pack"))
	return err
}

func (t *Transaction) closeFiles() (err error) {
	for _, file := range []**os.File{&t.log, &t.pack} {
		if *file != nil {
			err = errors.Join(err, (*file).Close())
			*file = nil
		}
	}
	return err
}

// paths lists the saved paths, each folder before what it holds.
func (t *Transaction) paths() []string { return slices.Sorted(maps.Keys(t.saved)) }
