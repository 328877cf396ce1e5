package adjutant

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/vm/effect"
)

// emptyWorld is what scripts act on when a host gives no Effects: files in memory, the
// real clock and real random bytes. Their output is only in each Result.
type emptyWorld struct{ effects.Memory }

func newEmptyWorld() *emptyWorld { return &emptyWorld{effects.Memory{Start: time.Now().UTC()}} }

func (*emptyWorld) Write(effect.Stream, []byte) error { return nil }

func (*emptyWorld) Now() time.Time { return time.Now().UTC() }

func (*emptyWorld) Random(p []byte) error {
	_, err := rand.Read(p)
	return err
}

func (*emptyWorld) Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// File keeps the clock that stamps files in step with the real one.
func (w *emptyWorld) File(ctx context.Context, op effect.FileOp) (effect.FileResult, error) {
	if err := w.Memory.Sleep(ctx, time.Since(w.Memory.Now())); err != nil {
		return effect.FileResult{}, err
	}
	return w.Memory.File(ctx, op)
}

func (w *emptyWorld) Concurrent() effect.Handler { return w }
