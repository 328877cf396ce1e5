package filelock

import (
	"context"
	"os"
	"time"
)

// Wait is Try until it succeeds or ctx ends. It tries again after each pause.
func Wait(ctx context.Context, file *os.File, pause time.Duration) error {
	for ; ctx.Err() == nil; time.Sleep(pause) {
		if held, err := Try(file); held || err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}
