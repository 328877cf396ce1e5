package main

import (
	"bytes"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
)

// A batch's signatures are checked on every core. Its bounds keep memory constant.
const (
	batchLines = 512
	batchBytes = 1 << 20
)

// A head says that a log reached entry seq, whose hash was hash.
type head struct {
	seq  uint64
	hash string
	// trusted is false for a copy of an entry that came with the log, which
	// anyone who shortened the log could have made.
	trusted bool
}

type verifier struct {
	key    ed25519.PublicKey
	checks []check
	heads  []head
	// headFolder, unless it is empty, is searched for the head of a log that is no bundle.
	headFolder string
	progress   func(entries uint64, bytes int64)

	previous entry
	count    uint64
	torn     int
	// replaced is the length of the log that had this one's name before.
	replaced uint64
}

type pendingLine struct {
	text   []byte
	number int
	ended  bool
	entry  entry
	err    error
}

func (v *verifier) verify(log io.Reader) error {
	lines := newLineReader(log)
	var batch []pendingLine
	for size, first := 0, true; ; first = false {
		text, readErr := lines.next()
		switch {
		case readErr != nil:
		case first && bytes.HasPrefix(text, []byte(bundleStart)):
			if err := v.addHead(text, false); err != nil {
				return fmt.Errorf("the bundle's head: %w", err)
			}
			if v.heads[len(v.heads)-1].trusted {
				v.headFolder = "" // the log may have grown since it was exported
			}
		default:
			if err := v.findKeptHead(text); err != nil {
				return err
			}
			batch, size = append(batch, pendingLine{text: text, number: lines.number, ended: lines.ended}), size+len(text)
		}
		if readErr == nil && len(batch) < batchLines && size < batchBytes {
			continue
		}
		if err := v.verifyBatch(batch); err != nil {
			return err
		}
		clear(batch)
		batch, size = batch[:0], 0
		if v.progress != nil {
			v.progress(v.count, lines.bytes)
		}
		if errors.Is(readErr, io.EOF) {
			return v.verifyEnd()
		} else if readErr != nil {
			return readErr
		}
	}
}

// findKeptHead looks in the head folder, given the first entry.
func (v *verifier) findKeptHead(line []byte) error {
	folder := v.headFolder
	if folder == "" {
		return nil
	}
	v.headFolder = ""
	first, err := parseEntry(line, v.key)
	if err != nil || !first.signed {
		return nil // the checks will say so
	}
	return v.findHead(filepath.Join(folder, first.hash+headSuffix))
}

func (v *verifier) verifyBatch(batch []pendingLine) error {
	var workers sync.WaitGroup
	stride := runtime.GOMAXPROCS(0)
	for start := range min(stride, len(batch)) {
		workers.Go(func() {
			for i := start; i < len(batch); i += stride {
				batch[i].entry, batch[i].err = parseEntry(batch[i].text, v.key)
			}
		})
	}
	workers.Wait()
	for i := range batch {
		if err := v.verifyLine(&batch[i]); err != nil {
			return fmt.Errorf("entry %d (line %d): %w", v.count+1, batch[i].number, err)
		}
	}
	return nil
}

func (v *verifier) verifyLine(line *pendingLine) error {
	if line.err != nil && !line.ended {
		return fmt.Errorf("%w; if a writer died here, the next one to open the log will record that", line.err)
	} else if line.err != nil {
		return line.err
	}
	e := &line.entry
	for _, c := range v.checks {
		if !c.passes(&v.previous, e) {
			return errors.New(c.failure)
		}
	}
	for _, h := range v.heads {
		if h.seq == e.Seq && h.hash != e.hash {
			return errors.New("it is not the entry that the head names: the log was rewritten at or before it")
		}
	}
	if e.Type == "torn" {
		v.torn++
	}
	if e.After != nil {
		v.replaced = e.After.Seq
	}
	v.previous, v.count = *e, v.count+1
	return nil
}

func (v *verifier) verifyEnd() error {
	if v.count == 0 && v.reached() == 0 {
		return errors.New("the log is empty")
	}
	for _, h := range v.heads {
		if h.seq > v.count {
			return fmt.Errorf("cut short: the head names entry %d, but the log has %d", h.seq, v.count)
		}
	}
	if v.previous.Headed && v.reached() == 0 {
		return errors.New("no head: it may be cut short. Keep LOG.head beside it, give --head, or check a whole bundle")
	}
	return nil
}

// reached returns the last entry that a trusted head names.
func (v *verifier) reached() (seq uint64) {
	for _, h := range v.heads {
		if h.trusted {
			seq = max(seq, h.seq)
		}
	}
	return seq
}

func (v *verifier) readHead(path string, keptElsewhere bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := newLineReader(file)
	line, err := lines.next()
	if errors.Is(err, io.EOF) {
		return errEmptyHead
	} else if err != nil {
		return err
	}
	// A log given as a head would vouch only for its first entry.
	if _, err := lines.next(); !errors.Is(err, io.EOF) && !bytes.HasPrefix(line, []byte(bundleStart)) {
		return errors.New("it has several lines: give one head or entry, or a bundle")
	}
	return v.addHead(line, keptElsewhere)
}

// addHead takes a head, an entry, or the first line of a bundle.
func (v *verifier) addHead(line []byte, keptElsewhere bool) error {
	if bytes.HasPrefix(line, []byte(bundleStart)) {
		var bundle struct {
			Version int             `json:"bundle"`
			Key     []byte          `json:"key"`
			Head    json.RawMessage `json:"head"`
		}
		switch err := json.Unmarshal(line, &bundle); {
		case err != nil:
			return fmt.Errorf("altered content: %w", err)
		case bundle.Version != formatVersion:
			return fmt.Errorf("it has version %d, and this verifier reads %d", bundle.Version, formatVersion)
		case !bytes.Equal(bundle.Key, v.key):
			return errors.New("bad signature: the bundle was made for another key")
		}
		line = bundle.Head
	}
	e, err := parseEntry(line, v.key)
	if err != nil {
		return err
	}
	for _, c := range []check{contentCheck, signatureCheck} {
		if !c.passes(nil, &e) {
			return errors.New(c.failure)
		}
	}
	if e.Type == "head" {
		v.heads = append(v.heads, head{e.Seq, e.Prev, true})
	} else {
		v.heads = append(v.heads, head{e.Seq, e.hash, keptElsewhere})
	}
	return nil
}

func (v *verifier) summary() string {
	text := fmt.Sprintf("%d entries, the last with hash %s.", v.count, v.previous.hash)
	if v.torn > 0 {
		text += fmt.Sprintf("\n%d of them record an entry torn by a crash.", v.torn)
	}
	if v.replaced > 0 {
		text += fmt.Sprintf("\nIt took the place of a log of %d entries.", v.replaced)
	}
	reached := v.reached()
	if reached == 0 {
		return text + "\nEntries removed from its end would not show: check that with --head."
	}
	return text + fmt.Sprintf("\nIt reaches the signed head at entry %d.", reached)
}
