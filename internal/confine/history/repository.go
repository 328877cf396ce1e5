//go:build unix

package history

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/userdir"
)

// A repository is one folder of objects, and what is known of them.
type repository struct {
	// objects is that folder.
	objects string
	idSize  int
	packs   map[string]*pack
	z       inflater

	record
	surveyed, remembered bool
	// unsaved counts the objects that have been read since the record was stored.
	unsaved int
	// secrets holds the guard's verdict on the record, and byID each blob's names, until the record grows.
	secrets map[string]string
	byID    map[string][]string
}

// A record is what surveys have found. It depends on no policy, and forgets no name.
type record struct {
	// Top is where the names of files start from.
	Top string
	// Names holds, for each path, the ids of its versions, joined.
	Names map[string][]byte
	// Keys holds the blobs that may have a private key or are archives, and Nameless those that have no name.
	Keys     map[string]bool
	Nameless []string
	// Orphans holds the blobs that had no name when a script or its program changed the repository.
	Orphans map[string]bool
	// Loose holds the objects outside packs that have been read. Packs says how many
	// entries of each have been, and Indexes has the size and time of each index.
	Loose   map[string]bool
	Packs   map[string]int64
	Indexes map[string]string
}

func emptyRecord() record {
	return record{Names: map[string][]byte{}, Keys: map[string]bool{}, Orphans: map[string]bool{}, Loose: map[string]bool{}, Packs: map[string]int64{}, Indexes: map[string]string{}}
}

func openRepository(objects string) *repository {
	dir := filepath.Dir(objects)
	r := &repository{objects: objects, idSize: 20, packs: map[string]*pack{}, record: emptyRecord()}
	top := dir
	config, _ := readRegular(filepath.Join(dir, "config"), 1<<20) // without one, the defaults hold
	if filepath.Base(dir) == ".git" {
		top = filepath.Dir(dir)
	}
	for _, setting := range regexp.MustCompile(`(?im)^\s*(worktree|objectformat)\s*=\s*(.*\S)`).FindAllStringSubmatch(string(config), -1) {
		switch isFormat, value := strings.EqualFold(setting[1], "objectformat"), setting[2]; {
		case isFormat && value == "sha256":
			r.idSize = sha256.Size
		case isFormat, top != dir:
		case filepath.IsAbs(value):
			top = value
		default: // as in a submodule
			top = filepath.Join(dir, value)
		}
	}
	if stored, err := os.ReadFile(r.recordFile()); err == nil && gob.NewDecoder(bytes.NewReader(stored)).Decode(&r.record) != nil {
		r.record = emptyRecord()
	}
	r.Top = cmp.Or(r.Top, top)
	return r
}

// recordFile is in a folder that neither scripts nor their programs may touch. It is "" if there is none.
func (r *repository) recordFile() string {
	dir, err := userdir.State()
	if err != nil {
		return ""
	}
	sum := sha256.Sum256([]byte(r.objects))
	return filepath.Join(dir, "repositories", hex.EncodeToString(sum[:16])+".v1")
}

// worthSaving is how many objects take about as long to read again as a record takes to write.
const worthSaving = 64

// save stores the record if at least this many objects have been read since it last was.
func (r *repository) save(least int) error {
	if r.unsaved < least {
		return nil
	}
	file := r.recordFile()
	if file == "" {
		return errors.New("this user has no state folder")
	}
	var stored bytes.Buffer
	err := gob.NewEncoder(&stored).Encode(r.record)
	if err == nil {
		err = userdir.WriteFile(file, stored.Bytes())
	}
	if err == nil {
		r.unsaved = 0
	}
	return err
}

func (r *repository) close() {
	for _, p := range r.packs {
		p.close()
	}
	clear(r.packs)
}

// pack returns the open pack at a path, or nil.
func (r *repository) pack(path string) *pack { return r.packs[filepath.Base(path)] }

func (r *repository) name(path string, id []byte) {
	if r.Orphans[string(id)] {
		if !r.standsAt(path, id) {
			return
		}
		delete(r.Orphans, string(id))
	}
	if !bytes.Contains(r.Names[path], id) {
		r.Names[path], r.secrets, r.byID = append(r.Names[path], id...), nil, nil
	}
}

func (r *repository) namesOf(id []byte) []string {
	if r.byID == nil {
		r.byID = make(map[string][]string, len(r.Names))
		for name, ids := range r.Names {
			for one := range slices.Chunk(ids, r.idSize) {
				r.byID[string(one)] = append(r.byID[string(one)], name)
			}
		}
	}
	return slices.Sorted(slices.Values(r.byID[string(id)]))
}

// object fails with [fs.ErrNotExist] for one that is not here, as in a shallow clone.
func (r *repository) object(id string) (object, error) {
	for _, p := range r.packs {
		if at, ok := p.find(id); ok {
			return p.object(at, 0)
		}
	}
	return r.loose(id, rules.MaxSniffedBytes)
}

func (r *repository) loose(id string, limit int64) (object, error) {
	name := hex.EncodeToString([]byte(id))
	f, _, err := openRegular(filepath.Join(r.objects, name[:2], name[2:]))
	if err != nil {
		return object{}, err
	}
	defer f.Close()
	return r.z.loose(f, limit)
}

// contentOf returns the data of an object of one kind, or nil if there is no such object here.
func (r *repository) contentOf(id string, k kind) ([]byte, error) {
	if len(id) != r.idSize {
		return nil, nil
	}
	o, err := r.object(id)
	if errors.Is(err, fs.ErrNotExist) || err == nil && o.kind != k {
		return nil, nil
	}
	return o.data, err
}
