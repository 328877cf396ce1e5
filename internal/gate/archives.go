package gate

import (
	"context"
	"io"
	"maps"
	"path"
	"strings"
	"sync/atomic"

	"github.com/adjutant/adjutant/internal/gate/archive"
	"github.com/adjutant/adjutant/internal/gate/rules"
	"github.com/adjutant/adjutant/internal/subject"
)

// An archive that holds a secret file is a secret, as is one that cannot be searched. One that this evaluation has made is not
// searched: whatever went into it was judged on the way, and its labels were kept.

// archiveView is what the gate has learnt of archives in one evaluation.
type archiveView struct {
	// cleared holds the files that were searched in vain, or made by the script or its programs.
	cleared map[string]bool
	// shuffles counts the times that a file may have been given another's content.
	shuffles atomic.Int64
}

func (g *Gate) archiveView() *archiveView {
	m := g.memory()
	if m.archives == nil {
		m.archives = new(archiveView)
	}
	return m.archives
}

// Shuffles returns a number that changes whenever a file may have been given another's content.
func (g *Gate) Shuffles() int64 { return g.archiveView().shuffles.Load() }

// NoteMade says that a file holds only what the script or a confined program has written.
func (g *Gate) NoteMade(file string) {
	put(&g.archiveView().cleared, strings.Clone(subject.Key(file)), true)
}

// NoteShuffle says that a file is about to be given another's content. With no file named, any may be.
func (g *Gate) NoteShuffle(file string) {
	v := g.archiveView()
	v.shuffles.Add(1)
	if file == "" {
		clear(v.cleared)
	}
	delete(v.cleared, subject.Key(file))
}

// Cleared reports whether a file needs no search.
func (g *Gate) Cleared(file string) bool { return g.archiveView().cleared[subject.Key(file)] }

// A ReadFunc returns the bytes of one file from an offset on, or none if it cannot be read.
type ReadFunc func(offset int) []byte

// NoteArchive searches a file that starts with head, if it is an archive, before a script can
// see any of it or change it in place. If ctx ends, it has noted nothing and the script must not go on.
func (g *Gate) NoteArchive(ctx context.Context, file string, head []byte, read ReadFunc) {
	key := subject.Key(file)
	if !archive.Is(head) || g.Cleared(file) || g.memory().contents[key] == rules.HoldsSecret {
		return
	}
	switch why := whySecret(ctx, g.rules, key, &chunks{read, head, len(head)}); {
	case ctx.Err() != nil:
	case why != "":
		g.NoteSecretContent(file)
	default:
		g.NoteMade(file)
	}
}

type chunks struct {
	read   ReadFunc
	unread []byte
	next   int
}

func (r *chunks) Read(p []byte) (int, error) {
	if len(r.unread) == 0 {
		r.unread = r.read(r.next)
		r.next += len(r.unread)
	}
	if len(r.unread) == 0 {
		return 0, io.EOF
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// Archives returns a function that says why an archive is a secret, or returns "".
// It is safe on any goroutine. If ctx ends, its result means nothing.
func (g *Gate) Archives() func(ctx context.Context, file string, content io.ReaderAt) string {
	set, v := g.rules, g.archiveView()
	cleared, asOf := maps.Clone(v.cleared), v.shuffles.Load()
	return func(ctx context.Context, file string, content io.ReaderAt) string {
		key, head := subject.Key(file), make([]byte, archive.HeadBytes)
		if n, _ := content.ReadAt(head, 0); !archive.Is(head[:n]) || cleared[key] && v.shuffles.Load() == asOf {
			return ""
		}
		return whySecret(ctx, set, key, io.NewSectionReader(content, 0, 1<<62))
	}
}

// whySecret judges each member as if it had been unpacked beside the archive.
func whySecret(ctx context.Context, set *rules.Set, file string, content io.Reader) string {
	isHigh := func(name string, found rules.Content) bool {
		t := rules.TargetOf(rules.File, name)
		t.Content = found
		marking, _ := set.Classify(t) // a tie counts as High
		return marking.Sensitivity == rules.High
	}
	if !isHigh(file, rules.HoldsSecret) {
		return "" // the policy says that it is no secret, whatever it holds
	}
	member, partial := archive.Find(ctx, path.Base(file), content, func(member string, found rules.Content) bool {
		return isHigh(path.Join(path.Dir(file), member), found)
	})
	switch {
	case member != "":
		return "it is an archive that holds " + member + ", which the policy marks as secret"
	case partial:
		return "it is an archive that cannot be searched for secret files, because of its size or its kind. " + markAsPlain
	}
	return ""
}
