//go:build unix

package effects

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/adjutant/adjutant/internal/confine/history"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/vm/effect"
)

// surveyLife is how long one survey of a repository serves a script's changes to it.
const surveyLife = time.Second

// gitGuard keeps a script from disguising a committed secret, which a confined program could then read.
type gitGuard struct {
	mu      sync.Mutex
	history history.Guard
	expires time.Time
}

// beforeChange refuses a change that could do so, and otherwise has the repository's names stored.
func (g *gitGuard) beforeChange(ctx context.Context, op *effect.FileOp) error {
	if garblesObject(op) || forgesIndex(op) {
		return &effect.Error{Code: effect.EACCES, Detail: "git's objects cannot be changed in part, nor a pack's index at all"}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	defer g.history.Close()
	if time.Now().After(g.expires) {
		g.history = history.Guard{}
		defer func() { g.expires = time.Now().Add(surveyLife) }()
	}
	err := g.history.Remember(ctx, op.Path)
	if err == nil && (op.Op == effect.Rename || op.Op == effect.Link) {
		err = g.history.Remember(ctx, op.Target)
	}
	if err != nil && ctx.Err() == nil {
		return &effect.Error{Code: effect.EACCES, Detail: err.Error()}
	}
	return err
}

// garblesObject reports whether op would leave some of an object's bytes in a file that is no longer that object.
func garblesObject(op *effect.FileOp) bool {
	from := op.Offset
	switch {
	case op.Op == effect.Truncate && op.Size > 0:
		from = op.Size
	case op.Op != effect.Write || len(op.Data) == 0 || op.Flags&(effect.Append|effect.Replace) != 0:
		return false
	}
	if !rules.IsGitObject(op.Path) {
		return false
	}
	info, err := os.Lstat(op.Path)
	return err == nil && from < info.Size()
}

// forgesIndex reports whether op would decide what the index of an existing pack holds.
func forgesIndex(op *effect.FileOp) bool {
	isInUse := func(index string) bool {
		pack := history.PackOf(index)
		if pack == "" {
			return false
		}
		_, err := os.Lstat(pack)
		return err == nil
	}
	switch op.Op {
	case effect.Write, effect.Truncate, effect.Symlink:
		return isInUse(op.Path)
	case effect.Rename:
		return isInUse(op.Target)
	case effect.Link:
		return isInUse(op.Path) || isInUse(op.Target)
	}
	return false
}
