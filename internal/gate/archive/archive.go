// Package archive finds a secret file that someone has packed into another file, such as
// the .env in a backup of a project.
//
// It goes by content, since a script can rename an archive, and reads only forwards, so
// that one archive may lie inside another. What is damaged is searched as far as it can be read.
package archive

import (
	"archive/tar"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"path"
	"slices"

	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"

	"github.com/adjutant/adjutant/internal/gate/rules"
)

const (
	// HeadBytes is how much of a file's start Is needs.
	HeadBytes = 512
	// maxWork keeps a search to a second or two. Each byte that is read or unpacked costs one.
	maxWork = 256 << 20
	// slowWork is what a byte of bzip2 or xz costs, since they unpack that much more slowly.
	slowWork = 8
	// maxWindow is the memory that the highest usual level of xz or zstd needs, and
	// windowWork the cost of setting it aside.
	maxWindow, windowWork = 64 << 20, 1 << 20
	// maxDepth counts each layer, so a compressed tar file has two.
	maxDepth = 6
)

type format uint8

const (
	plain format = iota
	tarFormat
	zipFormat
	gzipFormat
	bzip2Format
	xzFormat
	zstdFormat
	gitBundle
	// unreadable is an archive of a kind that is not searched.
	unreadable
)

// signatures are the bytes by which each format's specification says to know it.
var signatures = [...]struct {
	format
	at   int
	text string
}{
	{tarFormat, 257, "ustar\x00"}, {tarFormat, 257, "ustar  \x00"}, {zipFormat, 0, zipMember},
	{gzipFormat, 0, "\x1f\x8b\x08"}, {bzip2Format, 4, "1AY&SY"}, {xzFormat, 0, "\xfd7zXZ\x00"}, {zstdFormat, 0, "\x28\xb5\x2f\xfd"},
	{gitBundle, 0, "# v2 git bundle\n"}, {gitBundle, 0, "# v3 git bundle\n"},
	{unreadable, 0, "7z\xbc\xaf\x27\x1c"}, {unreadable, 0, "Rar!\x1a\x07"},
}

func formatOf(head []byte) format {
	for _, s := range signatures {
		if end := s.at + len(s.text); len(head) >= end && string(head[s.at:end]) == s.text {
			return s.format
		}
	}
	return plain
}

// Is reports whether a file that starts with head is an archive.
func Is(head []byte) bool { return formatOf(head) != plain }

// MayHoldSecret reports whether a file that starts with head has a key in it, or needs a search.
func MayHoldSecret(head []byte) bool {
	return Is(head) || rules.FileContent(head, false) == rules.HoldsSecret
}

// A Judge reports whether a file is a secret. Its name is a clean path below the archive's folder.
type Judge func(name string, content rules.Content) bool

// Find returns the name of the first secret file in an archive that has the base name given.
// If it finds none, partial says that the archive is past what can be searched. If ctx ends, the results mean nothing.
func Find(ctx context.Context, name string, content io.Reader, isSecret Judge) (found string, partial bool) {
	s := &search{ctx: ctx, isSecret: isSecret, work: maxWork}
	found = s.file(name, s.meter(content, 1), 0)
	return found, found == "" && s.partial
}

type search struct {
	ctx      context.Context
	isSecret Judge
	work     int  // what is left
	partial  bool // something was left unread that another program could read
	head     bytes.Buffer
}

// file searches the archive itself, at depth zero, or a file within it.
func (s *search) file(name string, content io.Reader, depth int) string {
	s.head.Reset()
	_, err := s.head.ReadFrom(io.LimitReader(content, rules.MaxSniffedBytes))
	head := s.head.Bytes()
	if len(head) == 0 {
		return ""
	}
	kind, found := formatOf(head), rules.HoldsSecret
	switch {
	case kind == gitBundle, rules.IsGitObject("/" + name):
	case kind == plain:
		found = rules.FileContent(head, err == nil && len(head) < rules.MaxSniffedBytes)
	default:
		found = rules.Unseen
	}
	if s.isSecret(name, found) {
		return name
	}
	if kind == plain {
		return ""
	}
	if kind == unreadable || depth == maxDepth {
		s.partial = true
		return ""
	}
	return s.unpack(kind, name, io.MultiReader(bytes.NewReader(slices.Clone(head)), content), depth+1)
}

func (s *search) unpack(kind format, name string, packed io.Reader, depth int) string {
	folder, inner := path.Dir(name), name[:len(name)-len(path.Ext(name))]
	switch kind {
	case tarFormat:
		return s.tar(folder, packed, depth)
	case zipFormat:
		return s.zip(folder, packed, depth)
	case gzipFormat:
		if r, err := gzip.NewReader(packed); err == nil {
			if r.Name != "" {
				inner = below(folder, r.Name)
			}
			return s.file(inner, s.meter(r, 1), depth)
		}
	case bzip2Format:
		return s.file(inner, s.meter(bzip2.NewReader(packed), slowWork), depth)
	case xzFormat:
		s.work -= windowWork
		r, err := xz.NewReader(packed, maxWindow)
		if err == nil {
			return s.file(inner, s.meter(r, slowWork), depth)
		}
		s.noteFailure(err)
	case zstdFormat:
		s.work -= windowWork
		if r, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow)); err == nil {
			defer r.Close()
			return s.file(inner, s.meter(r, 1), depth)
		}
	}
	return ""
}

func (s *search) tar(folder string, packed io.Reader, depth int) string {
	members := tar.NewReader(packed)
	for {
		header, _ := members.Next()
		if header == nil {
			return ""
		}
		// A sparse member unpacks to more than it takes up, so it is metered too.
		if found := s.file(below(folder, header.Name), s.meter(members, 1), depth); found != "" {
			return found
		}
	}
}

// below returns where a member would be unpacked.
func below(folder, member string) string { return path.Join(folder, path.Clean("/" + member)[1:]) }

// meter returns a reader that fails once the search has done all its work, or has been cancelled.
func (s *search) meter(r io.Reader, cost int) io.Reader { return &metered{s, r, cost} }

type metered struct {
	*search
	r    io.Reader
	cost int
}

func (m *metered) Read(p []byte) (int, error) {
	if m.work <= 0 || m.ctx.Err() != nil {
		m.partial = true
		return 0, io.ErrNoProgress
	}
	n, err := m.r.Read(p)
	m.work -= n * m.cost
	m.noteFailure(err)
	return n, err
}

// noteFailure tells a decoder's own limit from damage, at which any reader would stop.
func (s *search) noteFailure(err error) {
	for _, limit := range [...]error{xz.ErrMemlimit, xz.ErrOptions, xz.ErrUnsupportedCheck, zstd.ErrWindowSizeExceeded, zstd.ErrDecoderSizeExceeded} {
		s.partial = s.partial || errors.Is(err, limit)
	}
}
