package audit

import (
	"bufio"
	"bytes"
	"crypto"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"time"

	"github.com/adjutant/adjutant/ifc"
)

const (
	formatVersion = 1

	// maxEntryBytes bounds a line, so that a reader needs constant memory.
	maxEntryBytes = 8 << 20

	// signingContext keeps a signature made here from meaning anything elsewhere.
	signingContext = "adjutant-audit-v1:"

	// A line is its body and then a seal of fixed length: ,"hash":"…","sig":"…"}
	sealFormat = `,"hash":"%s","sig":"%s"}`
	sealBytes  = len(sealFormat) - len("%s%s") + 2*sha256.Size + (ed25519.SignatureSize+2)/3*4

	entryStart  = `{"v":`
	bundleStart = `{"bundle":`
	bom         = "\uFEFF"
)

// The types of entry that the log adds to the gate's events.
const (
	// TornEvent stands where a writer died in the middle of an entry.
	TornEvent ifc.EventType = "torn"
	// ChangeEvent records a change that was made outside any run, such as a new policy. Its Reason says what changed.
	ChangeEvent ifc.EventType = "change"
	headEvent   ifc.EventType = "head"
)

// Entry is one line of a log.
type Entry struct {
	Version int       `json:"v"`
	Seq     uint64    `json:"seq"` // counts from 1
	Time    time.Time `json:"time"`
	Prev    string    `json:"prev"`          // the Hash of the entry before
	Key     []byte    `json:"key,omitempty"` // the public key, in the first entry
	// Headed says that the writer keeps a signed head, without which the log does not verify.
	Headed bool `json:"headed,omitempty"`
	// After, in a first entry, is the end of the log that had this one's name before.
	After *Position `json:"after,omitempty"`
	ifc.Event
	Torn *Torn  `json:"torn,omitempty"`
	Hash string `json:"hash,omitempty"`
	Sig  []byte `json:"sig,omitempty"`
}

// Torn describes the fragment that a TornEvent replaced.
type Torn struct {
	Bytes  int    `json:"bytes"`
	SHA256 string `json:"sha256"`
	Start  []byte `json:"start"`
}

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// seal gives e as a signed line, without a line end, and the hash in it.
func seal(e Entry, signer crypto.Signer) (line []byte, hash string, err error) {
	e.Version, e.Time = formatVersion, time.Now().UTC()
	body, err := json.Marshal(e)
	if err != nil {
		return nil, "", err
	}
	body = body[:len(body)-1]
	if len(body)+sealBytes > maxEntryBytes {
		return nil, "", fmt.Errorf("the entry is larger than the limit of %d MiB", maxEntryBytes>>20)
	}
	hash = hashOf(body)
	sig, err := signer.Sign(rand.Reader, []byte(signingContext+hash), crypto.Hash(0))
	if err != nil {
		return nil, "", fmt.Errorf("signing failed: %w", err)
	}
	// A key service is checked, since one bad signature would spoil the log for good.
	if _, local := signer.(ed25519.PrivateKey); !local && !signedBy(signer, hash, sig) {
		return nil, "", errors.New("the signer's signature does not match its public key")
	}
	return fmt.Appendf(body, sealFormat, hash, base64.StdEncoding.EncodeToString(sig)), hash, nil
}

func signedBy(signer crypto.Signer, hash string, sig []byte) bool {
	key, err := publicKey(signer)
	return err == nil && ed25519.Verify(key, []byte(signingContext+hash), sig)
}

// trimLine drops what an editor may have added around a line.
func trimLine(line []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(line, []byte(bom))) }

// parseEntry reads a trimmed line, and checks its hash but not its signature.
func parseEntry(line []byte) (Entry, error) {
	var e Entry
	if !bytes.HasPrefix(line, []byte(entryStart)) || len(line) < sealBytes {
		return e, errors.New("it is not a whole audit entry")
	}
	err := json.Unmarshal(line, &e)
	switch {
	case e.Version > formatVersion:
		return e, fmt.Errorf("it has format version %d, and this release reads %d: upgrade Adjutant", e.Version, formatVersion)
	case err != nil:
		return e, fmt.Errorf("it is not a whole audit entry: %w", err)
	case e.Hash != hashOf(line[:len(line)-sealBytes]):
		return e, errors.New("its content was altered: check the log with adjutant-verify")
	}
	return e, nil
}

// Entries reads a log or a bundle in constant memory, and stops after the first
// error. It passes over a last entry that is still being written. It does not
// check links or signatures: that is adjutant-verify's job.
func Entries(r io.Reader) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		ended := false // whether the line just read had a line end
		lines := bufio.NewScanner(r)
		lines.Buffer(nil, maxEntryBytes+len(bom+"\r\n"))
		lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
			advance, line, err := bufio.ScanLines(data, atEOF)
			ended = advance > 0 && data[advance-1] == '\n'
			return advance, line, err
		})
		found := false
		for number := 1; lines.Scan(); number++ {
			line := trimLine(lines.Bytes())
			if len(line) == 0 || !found && bytes.HasPrefix(line, []byte(bundleStart)) {
				continue
			}
			e, err := parseEntry(line)
			if err != nil {
				if ended || !found {
					yield(Entry{}, fmt.Errorf("line %d of the log: %w", number, err))
				}
				return
			}
			found = true
			if !yield(e, nil) {
				return
			}
		}
		if err := lines.Err(); err != nil {
			yield(Entry{}, fmt.Errorf("cannot read the log: %w", err))
		} else if !found {
			yield(Entry{}, errEmpty)
		}
	}
}

var errEmpty = errors.New("the log is empty")
