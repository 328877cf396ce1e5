package audit

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// HeadSuffix turns the path of a log into that of the head which is kept beside it.
const HeadSuffix = ".head"

// headBytes is more than a head takes, and no more than one sector. Each head is
// padded to it and written over the last, so a crash leaves one or the other.
const headBytes = 512

// ErrCutShort says that a log no longer reaches an entry that it once held.
var ErrCutShort = errors.New("it was cut short")

// Position names one entry of a log.
type Position struct {
	Seq  uint64 `json:"seq"`
	Hash string `json:"hash"`
}

// readHead returns the head in a file, or nil if the file is missing or empty.
func readHead(path string) (head *Entry, line []byte, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxEntryBytes))
	if line = trimLine(text); err != nil || len(line) == 0 {
		return nil, nil, err
	}
	e, err := parseEntry(line)
	if err != nil {
		return nil, nil, fmt.Errorf("%s is not its head: %w", path, err)
	}
	return &e, line, nil
}

// names returns the entry that a head, or a copy of an entry, stands for.
func (e *Entry) names() Position {
	if e.Type == headEvent {
		return Position{e.Seq, e.Prev}
	}
	return Position{e.Seq, e.Hash}
}

// keptHead is where the user's state folder has this log's head. It goes by the
// hash of the first entry, so it follows a log that is moved or copied.
func (l *Log) keptHead() string {
	if l.headFolder == "" {
		return ""
	}
	for first, err := range Entries(io.NewSectionReader(l.file, 0, maxEntryBytes)) {
		if err == nil {
			return filepath.Join(l.headFolder, first.Hash+HeadSuffix)
		}
		break
	}
	return ""
}

// checkHeads fails if the log does not reach its heads. It comes before any
// repair, so a log that was cut stays as it was found.
func (l *Log) checkHeads(last Entry) error {
	const advice = "keep it as evidence, and give the next run another log"
	found := false
	for _, path := range []string{l.path + HeadSuffix, l.keptHead()} {
		head, _, err := readHead(path)
		switch {
		case err != nil:
			return err
		case head == nil:
			continue
		case l.created && last.Seq == 0:
			if at := head.names(); at.Seq > 0 {
				l.after = &at
			}
			return nil
		case !signedBy(l.chain.Signer, head.Hash, head.Sig):
			return fmt.Errorf("%s is signed with another key: use that key, or start another log", path)
		}
		found = found || head.Type == headEvent // anyone can copy an entry
		switch at := head.names(); {
		case at.Seq > last.Seq:
			return fmt.Errorf("%w: %s names entry %d, and the log has %d; %s", ErrCutShort, path, at.Seq, last.Seq, advice)
		case at.Seq > 0 && at != last.names() && !l.holds(at):
			return fmt.Errorf("%w or replaced: its entry %d is not the one that %s names; %s", ErrCutShort, at.Seq, path, advice)
		}
	}
	if last.Headed && !found {
		return fmt.Errorf("%w, or has lost its head %s: put the head back, or %s", ErrCutShort, l.path+HeadSuffix, advice)
	}
	return nil
}

// holds searches the log, which is needed only after a writer died.
func (l *Log) holds(at Position) bool {
	for e, err := range Entries(io.NewSectionReader(l.file, 0, 1<<62)) {
		if err != nil || e.Seq >= at.Seq {
			return e.names() == at
		}
	}
	return false
}

// flush puts the entries on disk, and only then moves the head beside the log up
// to them. With keep, it moves the one in the state folder too.
func (l *Log) flush(keep bool) error {
	if l.broken = l.file.Sync(); l.broken != nil {
		return l.broken
	}
	line, err := l.chain.head()
	if err != nil {
		return err
	}
	line = append(append(line, bytes.Repeat([]byte{' '}, headBytes-len(line)-1)...), '\n')
	if _, err := l.head.WriteAt(line, 0); err != nil {
		return err
	}
	l.unflushed = false
	if !keep {
		return nil
	}
	// A user may have no state folder. The head beside the log then stands alone.
	if path := l.keptHead(); path != "" && os.MkdirAll(l.headFolder, 0o700) == nil {
		if kept, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
			_, _ = kept.Write(line)
			_ = kept.Close()
		}
	}
	return nil
}

// Replaces returns the last entry of the log that had this one's name before,
// if Open found only its head. The new log's first entry records it.
func (l *Log) Replaces() *Position { return l.after }
