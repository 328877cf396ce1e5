//go:build unix

// Package history finds the secret files that a git repository's objects hold.
//
// An object does not say which file it is a version of. So the package surveys every commit
// and index of the repository, and keeps the names that it finds in the user's state folder.
// A later survey reads only what is new.
package history

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/adjutant/adjutant/internal/gate/rules"
)

// A Guard judges objects for one program. It is not safe for concurrent use.
type Guard struct {
	// Refuses reports whether the program may not read a file. Content is nil to judge the name alone.
	Refuses func(path string, content io.ReaderAt) bool

	repositories map[string]*repository
}

// A Finding says what a file of objects holds that the program may not read. It is zero if there is nothing.
type Finding struct {
	Why string
	// Spans, for a pack, are all the parts that must not be read, in order. With none, that is the whole file.
	Spans []Span
}

// A Span is the bytes from one offset up to another.
type Span struct{ From, To int64 }

const nameless = "it holds a file that no commit or index names, which may be a secret that was once staged (git gc --prune=now removes those)"

func committed(name string) string {
	return "it holds a committed version of " + name + ", which the policy marks as secret (leave that file out, or list git under \"unconfined\")"
}

// Check judges a regular file, given its canonical path and its content.
func (g *Guard) Check(ctx context.Context, path string, content io.ReaderAt) (found Finding) {
	if !rules.IsGitObject(path) {
		return found
	}
	var err error
	if strings.EqualFold(filepath.Ext(path), ".pack") {
		found, err = g.checkPack(ctx, path)
	} else {
		found.Why, err = g.checkLoose(ctx, path, content)
	}
	if err != nil {
		return Finding{Why: fmt.Sprintf("its repository could not be searched for committed secrets: %v", err)}
	}
	return found
}

// Close releases the files that the guard has open. It can still be used.
func (g *Guard) Close() {
	for _, r := range g.repositories {
		r.close()
	}
}

func (g *Guard) repositoryOf(object string) *repository {
	return g.repository(filepath.Dir(filepath.Dir(object)))
}

func (g *Guard) repository(dir string) *repository {
	if g.repositories == nil {
		g.repositories = map[string]*repository{}
	}
	if g.repositories[dir] == nil {
		g.repositories[dir] = openRepository(dir)
	}
	return g.repositories[dir]
}

func (g *Guard) checkLoose(ctx context.Context, path string, content io.ReaderAt) (why string, err error) {
	o, err := new(inflater).loose(content, rules.MaxSniffedBytes)
	if err != nil || o.kind != blob || len(o.data) == 0 {
		return "", nil // if it is no object, the policy has seen it as it is
	}
	id, _ := hex.DecodeString(filepath.Base(filepath.Dir(path)) + filepath.Base(path)) // with half of one, it has no name
	r := g.repositoryOf(path)
	if err := r.survey(ctx, false); err != nil {
		return "", err
	}
	names := r.namesOf(id)
	if len(names) == 0 && r.indexChanged() {
		if err := r.survey(ctx, true); err != nil {
			return "", err
		}
		names = r.namesOf(id)
	}
	for _, name := range names {
		if g.Refuses(filepath.Join(r.Top, name), bytes.NewReader(o.data)) {
			return committed(name), nil
		}
	}
	if len(names) == 0 {
		return nameless, nil
	}
	return "", nil
}

func (g *Guard) checkPack(ctx context.Context, path string) (found Finding, err error) {
	r := g.repositoryOf(path)
	if err := r.survey(ctx, r.pack(path) == nil); err != nil {
		return found, err
	}
	p := r.pack(path)
	if p == nil {
		return found, fmt.Errorf("%s has no index that can be read", filepath.Base(path))
	}
	if r.secrets == nil {
		r.secrets = g.secretsOf(r)
	}
	hide := func(id, why string) {
		if at, ok := p.find(id); ok && err == nil {
			var span Span
			span, err = p.dataAt(at)
			found.Why, found.Spans = why, append(found.Spans, span)
		}
	}
	for _, id := range r.Nameless {
		hide(id, nameless)
	}
	for _, id := range slices.Sorted(maps.Keys(r.secrets)) {
		hide(id, committed(r.secrets[id]))
	}
	slices.SortFunc(found.Spans, func(a, b Span) int { return int(a.From - b.From) })
	return found, err
}

// secretsOf returns the name of each blob that the program may not read.
func (g *Guard) secretsOf(r *repository) map[string]string {
	secrets := map[string]string{}
	judge := func(id, name string) {
		o, err := r.object(id)
		if err != nil || len(o.data) > 0 && g.Refuses(filepath.Join(r.Top, name), bytes.NewReader(o.data)) {
			secrets[id] = name
		}
	}
	for name, ids := range r.Names {
		byName := g.Refuses(filepath.Join(r.Top, name), nil)
		if !byName && len(r.Keys) == 0 {
			continue
		}
		for id := range slices.Chunk(ids, r.idSize) {
			if byName || r.Keys[string(id)] {
				judge(string(id), name)
			}
		}
	}
	return secrets
}
