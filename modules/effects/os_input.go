package effects

import (
	"context"
	"errors"
	"io"
)

const inputChunk = 64 << 10

// inputReader makes a blocking reader obey a context. A read that outlives its
// context is kept for the next caller, so no input is lost.
type inputReader struct {
	turn    chan struct{} // a lock that can be waited for under a context
	pending chan inputResult
	unread  []byte
}

type inputResult struct {
	data []byte
	err  error
}

func (in *inputReader) read(ctx context.Context, from io.Reader, limit int) ([]byte, error) {
	select {
	case in.turn <- struct{}{}:
		defer func() { <-in.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if len(in.unread) == 0 {
		if in.pending == nil {
			in.pending = make(chan inputResult, 1)
			go func(done chan<- inputResult) {
				buf := make([]byte, inputChunk)
				n, err := io.ReadAtLeast(from, buf, 1)
				done <- inputResult{buf[:n], err}
			}(in.pending)
		}
		select {
		case r := <-in.pending:
			in.pending, in.unread = nil, r.data
			if r.err != nil && !errors.Is(r.err, io.EOF) {
				return nil, portable(r.err)
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	n := min(limit, len(in.unread))
	data := in.unread[:n:n]
	in.unread = in.unread[n:]
	return data, nil
}
