//go:build unix

package history

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/gate/archive"
	"github.com/adjutant/adjutant/internal/gate/rules"
)

// A few trees that name each other can spell more paths, or longer ones, than any disk holds.
const maxNames, maxNameBytes = 2_000_000, 4096

// survey brings the record up to date, once unless again is set. If ctx ends, the next survey goes on from there.
func (r *repository) survey(ctx context.Context, again bool) error {
	if r.surveyed && !again {
		return nil
	}
	defer func() { _ = r.save(worthSaving) }() // without it, the next survey only takes longer
	before := r.unsaved
	for _, name := range namesIn(filepath.Join(r.objects, "pack")) {
		if strings.HasSuffix(name, ".pack") && r.packs[name] == nil {
			if p, err := openPack(filepath.Join(r.objects, "pack", name), r.idSize, &r.z); err == nil { // any other is refused whole
				r.packs[name] = p
			}
		}
	}
	r.surveyIndexes()
	if err := r.surveyLoose(ctx); err != nil {
		return err
	}
	for name, p := range r.packs {
		if err := r.surveyPack(ctx, fmt.Sprint(name, " ", p.size), p); err != nil {
			return err
		}
	}
	if r.unsaved > before && len(r.Nameless) > 0 {
		r.forgetNamed()
	}
	r.surveyed = true
	return nil
}

// namesIn lists a folder. What cannot be listed names no blob, which is then refused.
func namesIn(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

func (r *repository) surveyLoose(ctx context.Context) error {
	present := map[string]bool{}
	for _, folder := range namesIn(r.objects) {
		if len(folder) != 2 {
			continue
		}
		for _, name := range namesIn(filepath.Join(r.objects, folder)) {
			raw, err := hex.DecodeString(folder + name)
			id := string(raw)
			if err != nil || len(id) != r.idSize {
				continue
			}
			if present[id] = true; r.Loose[id] {
				continue
			}
			o, err := r.loose(id, rules.MaxSniffedBytes)
			if err != nil { // it may have been packed meanwhile
				delete(present, id)
				continue
			}
			if o.kind == commit {
				err = r.surveyCommit(ctx, o.data)
			} else if o.kind == blob && len(o.data) > 0 {
				r.Nameless = append(r.Nameless, id)
				r.noteKey(id, o.data)
			}
			if err := errors.Join(err, ctx.Err()); err != nil {
				return err
			}
			r.Loose[id], r.unsaved = true, r.unsaved+1
		}
	}
	r.Loose = present
	return nil
}

func (r *repository) surveyPack(ctx context.Context, key string, p *pack) error {
	if r.Packs[key] >= p.count {
		return nil
	}
	links, err := p.links()
	if err != nil {
		return err
	}
	for i := r.Packs[key]; i < p.count; i++ {
		var o object
		switch e := p.entries[i]; links[i].kind {
		case commit:
			if o, err = p.object(e.at, 0); err == nil {
				err = r.surveyCommit(ctx, o.data)
			}
		case blob:
			o.data, err = p.stored(links[i].header, rules.MaxSniffedBytes)
			r.noteKey(e.id, o.data)
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		r.Packs[key], r.unsaved = i+1, r.unsaved+1
	}
	for i, e := range p.entries {
		for base := links[i].parent; base >= 0 && len(r.Keys) > 0; base = links[base].parent {
			if r.Keys[p.entries[base].id] { // a delta may copy a key's first line, and hold the rest
				r.Keys[e.id] = true
			}
		}
		if links[i].kind == blob && links[i].size > 0 {
			r.Nameless = append(r.Nameless, e.id)
		}
	}
	r.secrets = nil
	return nil
}

func (r *repository) noteKey(id string, content []byte) {
	if archive.MayHoldSecret(content) {
		r.Keys[id] = true
	}
}

// forgetNamed takes out of Nameless the blobs that have names.
func (r *repository) forgetNamed() {
	nameless := make(map[string]bool, len(r.Nameless))
	for _, id := range r.Nameless {
		nameless[id] = true
	}
	for _, ids := range r.Names {
		for id := range slices.Chunk(ids, r.idSize) {
			delete(nameless, string(id))
		}
	}
	r.Nameless = slices.Collect(maps.Keys(nameless))
}

// field returns the id in a commit's first header line of some name, or "".
func field(text []byte, name string) string {
	for line := range bytes.Lines(text) {
		if digits, ok := bytes.CutPrefix(line, []byte(name+" ")); ok {
			id, _ := hex.DecodeString(strings.TrimSpace(string(digits))) // one that is not whole names nothing
			return string(id)
		} else if len(line) == 1 {
			break
		}
	}
	return ""
}

// surveyCommit names what a commit has changed. Its parent, if that is here, names the rest.
func (r *repository) surveyCommit(ctx context.Context, text []byte) error {
	parent, err := r.contentOf(field(text, "parent"), commit)
	if err != nil {
		return err
	}
	return r.surveyTree(ctx, "", field(text, "tree"), field(parent, "tree"))
}

func (r *repository) surveyTree(ctx context.Context, folder, id, earlierID string) error {
	if len(folder) > maxNameBytes || len(r.Names) > maxNames {
		return errors.New("it has too many paths, or too long a one")
	}
	if id == earlierID || ctx.Err() != nil {
		return ctx.Err()
	}
	now, err := r.contentOf(id, tree)
	if err != nil {
		return err
	}
	earlier, err := r.contentOf(earlierID, tree)
	if err != nil {
		return err
	}
	was := map[string]string{} // ids, by mode and name
	for label, id := range r.entriesOf(earlier) {
		was[label] = id
	}
	for label, id := range r.entriesOf(now) {
		switch mode, name, _ := strings.Cut(label, " "); {
		case was[label] == id, mode == "160000": // a submodule has objects of its own
		case strings.TrimLeft(mode, "0") == "40000":
			if err := r.surveyTree(ctx, folder+name+"/", id, was[label]); err != nil {
				return err
			}
		default:
			r.name(folder+name, []byte(id))
		}
	}
	return nil
}

// entriesOf yields the "MODE NAME" and the id of each entry of a tree.
func (r *repository) entriesOf(tree []byte) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for text := string(tree); ; {
			label, rest, _ := strings.Cut(text, "\x00")
			if len(rest) < r.idSize || !yield(label, rest[:r.idSize]) {
				return
			}
			text = rest[r.idSize:]
		}
	}
}
