package session

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
)

// endBytes is how much is kept of each end of a line that is too long.
const endBytes = 1 << 10

// A lineReader reads lines that are then the caller's own. Unlike a bufio.Scanner it keeps
// no buffer the size of the longest, and holds no more than limit of any.
type lineReader struct {
	from  *bufio.Reader
	limit int
	err   error // how the stream ended
}

func newLineReader(from io.Reader, limit int) *lineReader {
	return &lineReader{from: bufio.NewReaderSize(from, 64<<10), limit: limit}
}

// next returns a line without its ending. Of one that is past the limit it returns only the
// two ends, around a byte that JSON cannot hold, and whole is false. One that is past
// MaxMessageBytes may never end, and is an error.
func (r *lineReader) next() (line []byte, whole bool, err error) {
	if r.err != nil {
		return nil, false, r.err
	}
	var pieces [][]byte
	for size := 0; ; {
		piece, err := r.from.ReadSlice('\n')
		size += len(piece)
		switch {
		case size > MaxMessageBytes:
			return nil, false, tooLarge(r.limit)
		case size > r.limit && len(pieces) > 2:
			pieces = append(pieces[:1:1], pieces[len(pieces)-1])
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			pieces = append(pieces, bytes.Clone(piece))
			continue
		}
		if r.err = err; size == 0 {
			return nil, false, err
		}
		line = bytes.TrimSuffix(bytes.TrimSuffix(bytes.Join(append(pieces, piece), nil), []byte("\n")), []byte("\r"))
		if size > r.limit && len(line) > 2*endBytes {
			line = slices.Concat(line[:endBytes], []byte{0}, line[len(line)-endBytes:])
		}
		return line, size <= r.limit, nil
	}
}
