package audit

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// tailWindow is how much of a log's end is read first. Most entries fit many times over.
const tailWindow = 8 << 10

// A tail is the state of a log's end.
type tail struct {
	last     Entry  // zero in an empty log
	line     []byte // last as written
	end      int64  // where the next entry goes
	unended  bool   // last lacks its line end
	fragment []byte // what follows end: the remains of a torn entry
}

func readTail(file io.ReaderAt, size int64) (tail, error) {
	if size == 0 {
		return tail{}, nil
	}
	// A torn entry and the whole one before it fit in the last window tried.
	for window := int64(tailWindow); window <= 4*maxEntryBytes; window *= 2 {
		start := max(size-window, 0)
		data := make([]byte, size-start)
		if _, err := file.ReadAt(data, start); err != nil {
			return tail{}, err
		}
		cut := bytes.LastIndexByte(data, '\n') + 1
		whole := bytes.TrimRight(data[:cut], " \t\r\n")
		from := bytes.LastIndexByte(whole, '\n') + 1
		if from > 0 || start == 0 {
			return parseTail(trimLine(whole[from:]), data[cut:], size)
		}
	}
	return tail{}, errors.New("it is not an audit log: its last line is too long")
}

func parseTail(line, fragment []byte, size int64) (tail, error) {
	rest := trimLine(fragment)
	if e, err := parseEntry(rest); err == nil {
		return tail{last: e, line: rest, end: size, unended: true}, nil
	}
	t := tail{line: line, end: size - int64(len(fragment)), fragment: fragment}
	if len(line) == 0 {
		// With no entry to vouch for the file, only what a writer could have left may be replaced.
		rest = bytes.TrimRight(rest, "\x00")
		if !bytes.HasPrefix(rest, []byte(entryStart)) && !bytes.HasPrefix([]byte(entryStart), rest) {
			return tail{}, errors.New("it is not an audit log: choose another file")
		}
		return t, nil
	}
	var err error
	if t.last, err = parseEntry(line); err != nil {
		return tail{}, fmt.Errorf("its last line cannot be continued: %w", err)
	}
	return t, nil
}
