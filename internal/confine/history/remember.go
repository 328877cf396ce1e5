//go:build unix

package history

import (
	"context"
	"crypto/sha1" //nolint:gosec // git's ids are made with it
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/adjutant/adjutant/internal/gate/rules"
)

// Whoever may write in a repository could erase a secret's name and give it another. So the
// names are stored before the first change, and a blob that has none then gets one only
// from a file that holds the same bytes.

// Remember must be called before a change to a canonical path. If it fails, refuse the change.
func (g *Guard) Remember(ctx context.Context, path string) error {
	objects := objectsAbove(path)
	if objects == "" {
		return nil
	}
	r := g.repository(objects)
	if r.remembered && !r.indexChanged() {
		return nil
	}
	if err := r.survey(ctx, true); err != nil {
		return fmt.Errorf("its repository could not be searched for committed secrets: %w", err)
	}
	for _, id := range r.Nameless {
		if !r.remembered && !r.Orphans[id] { // a later one may be the changer's own, and about to be named
			r.Orphans[id], r.unsaved = true, r.unsaved+1
		}
	}
	if err := r.save(1); err != nil && g.mayHoldSecret(r) {
		return fmt.Errorf("its repository may hold a secret, whose name could not be stored: %w", err)
	}
	r.remembered = true
	return nil
}

// objectsAbove returns the folder of objects whose names a change to path could alter, or "".
func objectsAbove(path string) string {
	lower := strings.ToLower(path)
	base := filepath.Base(lower)
	inGit := strings.Contains(lower, ".git") || strings.Contains(lower, "/objects") || strings.Contains(lower, "/worktrees") ||
		base == "index" || base == "config" || strings.HasPrefix(base, "sharedindex.")
	if !inGit || strings.HasSuffix(base, ".lock") { // git status makes a lock, and seldom more
		return ""
	}
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(filepath.Join(dir, "objects")); err == nil && info.IsDir() {
			objects, _ := filepath.EvalSymlinks(filepath.Join(dir, "objects")) // it is "" if that has just gone
			return objects
		}
	}
	return ""
}

func (g *Guard) mayHoldSecret(r *repository) bool {
	for name := range r.Names {
		if path := filepath.Join(r.Top, name); rules.IsSecretName(path) || g.Refuses != nil && g.Refuses(path, nil) {
			return true
		}
	}
	return len(r.Keys)+len(r.Nameless) > 0
}

// standsAt reports whether the file with this name, which must not be a link, holds a blob.
func (r *repository) standsAt(name string, id []byte) bool {
	path := filepath.Join(r.Top, name)
	if target, err := filepath.EvalSymlinks(path); err != nil || target != path {
		return false
	}
	f, size, err := openRegular(path)
	if err != nil {
		return false
	}
	defer f.Close()
	sum := sha1.New() //nolint:gosec // as above
	if r.idSize == sha256.Size {
		sum = sha256.New()
	}
	_, err = io.Copy(sum, io.MultiReader(strings.NewReader(fmt.Sprintf("blob %d\x00", size)), f))
	return err == nil && string(sum.Sum(nil)) == string(id)
}

// PackOf returns the pack of which path is the index, or "". A false index would pass one
// object off as another, so it must be guarded as its pack is.
func PackOf(path string) string {
	extension := filepath.Ext(path)
	if pack := strings.TrimSuffix(path, extension) + ".pack"; strings.EqualFold(extension, ".idx") && rules.IsGitObject(pack) {
		return pack
	}
	return ""
}
