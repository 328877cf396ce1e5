package archive

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/adjutant/adjutant/internal/gate/rules"
)

// A zip file is read by the header in front of each member. Package zip goes by the
// directory at the end, and a script that may append to the file could write a false one.

const zipMember = "PK\x03\x04"

// zipHeader follows that signature. See section 4.3.7 of PKWARE's APPNOTE.
type zipHeader struct {
	Version, Flags, Method, Time, Date uint16
	CRC, PackedSize, Size              uint32
	NameLength, ExtraLength            uint16
}

// The flags that matter here.
const (
	zipEncrypted   = 1 << 0
	zipSizeFollows = 1 << 3
)

// zipLookAhead is how much is seen of a stored member whose size is not in its header.
const zipLookAhead = 64 << 10

func (s *search) zip(folder string, packed io.Reader, depth int) string {
	r, inflater := bufio.NewReaderSize(packed, zipLookAhead), flate.NewReader(nil)
	for {
		h, name, err := nextZipMember(r)
		if err != nil {
			return ""
		}
		isFolder := strings.HasSuffix(name, "/")
		name = below(folder, name)
		sized, found := h.Flags&zipSizeFollows == 0 && h.PackedSize != math.MaxUint32, ""
		var data io.Reader = r
		if sized {
			data = io.LimitReader(r, int64(h.PackedSize))
		}
		switch {
		case isFolder:
		case h.Flags&zipEncrypted != 0 || h.Method != zip.Store && h.Method != zip.Deflate:
			if s.isSecret(name, rules.Unseen) {
				found = name
			}
		case h.Method == zip.Deflate:
			_ = inflater.(flate.Resetter).Reset(data, nil) // it never fails
			content := s.meter(inflater, 1)
			if found = s.file(name, content, depth); found == "" && !sized {
				_, _ = io.Copy(io.Discard, content) // if it is damaged, the next header is searched for
			}
		case sized:
			found = s.file(name, data, depth)
		default:
			start, _ := r.Peek(zipLookAhead)
			start, _, _ = bytes.Cut(start, []byte("PK\x07\x08")) // the signature of the sizes that follow
			found = s.file(name, s.meter(bytes.NewReader(start), 1), depth)
		}
		if found != "" {
			return found
		}
		if sized {
			_, _ = io.Copy(io.Discard, data) // a failure recurs at the next header
		}
	}
}

// nextZipMember reads up to the content of the next member.
func nextZipMember(r *bufio.Reader) (h zipHeader, name string, err error) {
	for {
		if _, err := r.ReadSlice(zipMember[0]); errors.Is(err, bufio.ErrBufferFull) {
			continue
		} else if err != nil {
			return h, "", err
		}
		if rest, _ := r.Peek(len(zipMember) - 1); string(rest) == zipMember[1:] {
			break
		}
	}
	_, _ = r.Discard(len(zipMember) - 1) // they are in the buffer
	if err := binary.Read(r, binary.LittleEndian, &h); err != nil {
		return h, "", err
	}
	text := make([]byte, int(h.NameLength)+int(h.ExtraLength))
	_, err = io.ReadFull(r, text)
	return h, strings.ReplaceAll(string(text[:h.NameLength]), `\`, "/"), err
}
