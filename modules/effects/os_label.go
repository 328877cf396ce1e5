package effects

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/adjutant/adjutant/internal/userdir"
	"github.com/adjutant/adjutant/vm/effect"
)

// A label is kept in a file of its own in the user's state folder, so that processes need
// no lock. It is written before the file that it is about, and so is not stale at once.
const labelGrace = time.Hour

const labelVersion = 1

// A keptLabel is the content of one such file.
type keptLabel struct {
	Version int             `json:"version"`
	Path    string          `json:"path"`
	Label   json.RawMessage `json:"label"`
}

func labelFolder() (string, error) {
	state, err := userdir.State()
	return filepath.Join(state, "labels"), err
}

func keepLabel(name string, label []byte) error {
	folder, err := labelFolder()
	if err != nil {
		return err
	}
	file := filepath.Join(folder, fmt.Sprintf("%x.json", sha256.Sum256([]byte(name))))
	if len(label) == 0 {
		return os.RemoveAll(file)
	}
	text, err := json.Marshal(keptLabel{labelVersion, name, label})
	if err != nil {
		return err
	}
	return userdir.WriteFile(file, text)
}

// keptLabels returns the labels of the files that still exist.
func keptLabels() ([]byte, error) {
	folder, err := labelFolder()
	if err != nil {
		return nil, nil // with no home, none can have been kept
	}
	entries, _ := os.ReadDir(folder) // nor in a folder that this user cannot list
	labels := map[string]json.RawMessage{}
	for _, e := range entries {
		if !strings.HasSuffix(e.Name(), ".json") {
			continue
		}
		var kept keptLabel
		file := filepath.Join(folder, e.Name())
		text, err := os.ReadFile(file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil || json.Unmarshal(text, &kept) != nil {
			return nil, &effect.Error{Code: effect.EIO, Detail: file + " cannot be read"}
		} else if kept.Version != labelVersion {
			return nil, &effect.Error{Code: effect.EIO, Detail: fmt.Sprintf("%s has version %d: upgrade Adjutant", file, kept.Version)}
		}
		if _, err := os.Lstat(kept.Path); !errors.Is(err, fs.ErrNotExist) {
			labels[kept.Path] = kept.Label
		} else if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > labelGrace {
			_ = os.Remove(file) // the next look tries again
		}
	}
	return json.Marshal(labels)
}

// linksIn carries out effect.Links by way of another operation.
func linksIn(folder string, file func(effect.FileOp) (effect.FileResult, error)) ([]byte, error) {
	listing, err := file(effect.FileOp{Op: effect.List, Path: folder})
	if err != nil {
		return nil, err
	}
	links := map[string]string{}
	for _, e := range listing.Entries {
		if e.Type&fs.ModeSymlink == 0 {
			continue
		}
		if target, err := file(effect.FileOp{Op: effect.Resolve, Path: path.Join(folder, e.Name), Follow: true}); err == nil {
			links[e.Name] = target.Path
		}
	}
	return json.Marshal(links)
}
