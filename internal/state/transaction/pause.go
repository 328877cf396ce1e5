package transaction

import (
	"context"
	"crypto/sha256"
	"sync"
	"time"

	"github.com/adjutant/adjutant/vm/effect"
)

// clockTick is the most by which the time on a file lags behind the clock.
const clockTick = 10 * time.Millisecond

// A PauseGuard is the effect handler of a run that is being resumed. It keeps
// the run from overwriting or removing a file that changed while it was paused.
type PauseGuard struct {
	effect.Handler
	// The pause lasted from since to until. Since is zero if that is not known.
	since, until time.Time
	refuse       func(path string) error

	mu sync.Mutex
	// known holds the content of the files that the run had seen whole.
	known map[string]content
	// changed says, of each path that the run has touched since, whether the pause changed it.
	changed map[string]bool
}

type content struct {
	size int64
	sum  [sha256.Size]byte
}

func contentOf(data []byte) content { return content{int64(len(data)), sha256.Sum256(data)} }

// GuardPause guards a world whose run paused at a time by this machine's clock.
// With a zero time, only the files that the run had seen whole are guarded. The
// error for a change that is not made comes from refuse.
func GuardPause(world effect.Handler, paused time.Time, refuse func(path string) error) *PauseGuard {
	g := &PauseGuard{Handler: world, since: paused, refuse: refuse, known: map[string]content{}, changed: map[string]bool{}}
	if !paused.IsZero() {
		g.until = time.Now()
		time.Sleep(clockTick) // so that what the run's own programs change is dated later
	}
	return g
}

// Concurrent implements [effect.Concurrent].
func (g *PauseGuard) Concurrent() effect.Handler { return concurrent(g, g.Handler) }

func concurrent(wrapper, inner effect.Handler) effect.Handler {
	if !effect.IsConcurrent(inner) {
		return nil
	}
	return wrapper
}

// Saw tells the guard of an operation that succeeded before the pause.
func (g *PauseGuard) Saw(op effect.FileOp, result effect.FileResult) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case op.Op == effect.Read && op.Offset == 0 && int64(len(result.Data)) == result.Info.Size:
		g.known[op.Path] = contentOf(result.Data)
	case op.Op == effect.Write && op.Offset == 0 && int64(len(op.Data)) == result.Info.Size:
		g.known[op.Path] = contentOf(op.Data)
	case op.Op == effect.Write && len(op.Data) == 0, op.Op == effect.Label: // its content is the same
	case op.Op.Changes():
		delete(g.known, op.Path)
		delete(g.known, op.Target)
	}
}

// File implements [effect.Handler].
func (g *PauseGuard) File(ctx context.Context, op effect.FileOp) (effect.FileResult, error) {
	if op.Op.Changes() && op.Op != effect.TempDir && op.Op != effect.Label {
		if lost := g.wouldLose(ctx, op); lost != "" {
			return effect.FileResult{}, g.refuse(lost)
		}
	}
	return g.Handler.File(ctx, op)
}

// wouldLose returns the path whose new content op would destroy, if there is one.
func (g *PauseGuard) wouldLose(ctx context.Context, op effect.FileOp) string {
	g.mu.Lock()
	defer g.mu.Unlock()
	changed := g.hasChanged(ctx, op.Path)
	overwrites := op.Op == effect.Write && (op.Flags&effect.Replace != 0 || op.Flags&effect.Append == 0 && len(op.Data) > 0)
	switch {
	case op.Op == effect.Rename && g.hasChanged(ctx, op.Target):
		return op.Target
	case op.Op == effect.Link:
		g.changed[op.Path] = g.hasChanged(ctx, op.Target)
	case op.Op == effect.Rename:
		g.changed[op.Target] = changed
	case changed && (overwrites || op.Op == effect.Truncate || op.Op == effect.Remove):
		return op.Path
	}
	return ""
}

// hasChanged looks only once, before the run's own changes hide the answer.
func (g *PauseGuard) hasChanged(ctx context.Context, p string) (changed bool) {
	if changed, seen := g.changed[p]; seen {
		return changed
	}
	defer func() { g.changed[p] = changed }()
	was, known := g.known[p]
	if !known && g.since.IsZero() {
		return false
	}
	stat, err := g.Handler.File(ctx, effect.FileOp{Op: effect.Stat, Path: p})
	during := func(t time.Time) bool { return t.After(g.since) && !t.After(g.until) }
	switch info := stat.Info; {
	case err != nil, info.Mode.IsDir(), !g.since.IsZero() && !during(info.ChangeTime) && !during(info.ModTime):
		return false
	case !known, info.Size != was.size:
		return true
	}
	now, err := g.Handler.File(ctx, effect.FileOp{Op: effect.Read, Path: p, Size: was.size})
	return err != nil || contentOf(now.Data) != was
}
