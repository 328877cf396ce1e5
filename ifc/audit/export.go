package audit

import (
	"crypto"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
)

// Head gives a signed line that says how far the log at path reaches now. Kept
// elsewhere, it lets adjutant-verify detect a log that was cut short or
// rewritten. With a nil signer it is the head beside the log. Failing that, it is
// a copy of the last entry, which serves as well when kept elsewhere.
func Head(path string, signer crypto.Signer) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	head, _, err := headOf(file, signer)
	if err != nil {
		return nil, err
	}
	return append(head, '\n'), nil
}

// headOf also gives the offset just past the last whole entry.
func headOf(file *os.File, signer crypto.Signer) (head []byte, end int64, err error) {
	// The head is read first, since a writer moves it last.
	kept, keptLine, err := readHead(file.Name() + HeadSuffix)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, 0, err
	}
	t, err := readTail(file, info.Size())
	switch {
	case err != nil:
	case t.last.Seq == 0:
		err = errEmpty
	case kept != nil && kept.Seq > t.last.Seq:
		err = fmt.Errorf("%w: its head names entry %d, and it has %d", ErrCutShort, kept.Seq, t.last.Seq)
	case signer == nil && kept != nil && kept.Seq > 0:
		head = keptLine
	case signer == nil:
		head = t.line
	case !signedBy(signer, t.last.Hash, t.last.Sig):
		err = errors.New("it is signed with another key")
	default:
		head, err = (&Chain{signer, t.last.Seq, t.last.Hash}).head()
	}
	if err != nil {
		return nil, 0, fmt.Errorf("audit log %s: %w", file.Name(), err)
	}
	return head, t.end, nil
}

// Export writes the log at path as one bundle: a line with the public key and
// the Head, then every whole entry. Writers may go on appending meanwhile.
func Export(w io.Writer, path string, signer crypto.Signer) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	head, end, err := headOf(file, signer)
	if err != nil {
		return err
	}
	start := make([]byte, len(bundleStart))
	if _, err := file.ReadAt(start, 0); err == nil && string(start) == bundleStart {
		return fmt.Errorf("%s is already a bundle", path)
	}
	var first Entry
	for first, err = range Entries(io.NewSectionReader(file, 0, end)) {
		break
	}
	if err != nil {
		return err
	}
	if first.Seq != 1 {
		return fmt.Errorf("audit log %s: it starts at entry %d, so its beginning is missing", path, first.Seq)
	}
	if _, err := w.Write(append(bundleHeader(first.Key, head), '\n')); err != nil {
		return err
	}
	_, err = io.Copy(w, io.NewSectionReader(file, 0, end))
	return err
}

func bundleHeader(key, head []byte) []byte {
	encoded, _ := json.Marshal(key) // bytes always marshal
	return fmt.Appendf(nil, `%s%d,"key":%s,"head":%s}`, bundleStart, formatVersion, encoded, head)
}
