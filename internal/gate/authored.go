package gate

import (
	"hash/maphash"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/subject"
)

// A file that holds only what the script has just written can tell it nothing new, even if
// it is named .env or holds a key. It keeps the labels of what was written, and gets none for
// its name or content. Anyone may change the file meanwhile, so its bytes are compared.

// maxAuthoredBytes bounds the files that are compared. Settings and keys are far smaller.
const maxAuthoredBytes = 128 << 10

// An authorship sums up what the script has put in one file. The sum has a random seed
// that the script never sees.
type authorship struct {
	sum  maphash.Hash
	size int64
}

// NoteAuthored says that bytes which the script gave have been written to a file, which now has this size.
func (g *Gate) NoteAuthored(file string, data []byte, size int64) {
	if len(data) == 0 && size > 0 || g.rules.FirstRelease {
		return
	}
	m, key := g.memory(), subject.Key(file)
	a := m.authored[key]
	if size == int64(len(data)) {
		a = new(authorship)
		g.NoteMade(file)
	}
	if a == nil || a.size+int64(len(data)) != size || size > maxAuthoredBytes {
		delete(m.authored, key)
		return
	}
	_, _ = a.sum.Write(data) // it never fails
	a.size = size
	put(&m.authored, strings.Clone(key), a)
}

// NoteCopied says that the file to now holds what from did. With an empty from, it is gone.
func (g *Gate) NoteCopied(from, to string) {
	if from != "" && g.Cleared(from) {
		g.NoteMade(to)
	} else {
		delete(g.archiveView().cleared, subject.Key(to))
	}
	if a := g.authorship(from); a != nil {
		g.mem.authored[subject.Key(to)] = new(*a)
	} else if g.mem != nil {
		delete(g.mem.authored, subject.Key(to))
	}
}

func (g *Gate) authorship(file string) *authorship {
	if file == "" || g.mem == nil || len(g.mem.authored) == 0 {
		return nil
	}
	return g.mem.authored[subject.Key(file)]
}

// AuthoredSize returns the size of a file as the script wrote it in this evaluation, if it did.
func (g *Gate) AuthoredSize(file string) (int64, bool) {
	if a := g.authorship(file); a != nil {
		return a.size, true
	}
	return 0, false
}

// Authored reports whether content, the whole of a file, is what the script wrote there.
func (g *Gate) Authored(file string, content []byte) bool {
	a := g.authorship(file)
	return a != nil && a.size == int64(len(content)) && a.sum.Sum64() == maphash.Bytes(a.sum.Seed(), content)
}

// SourceOfAuthored is Source for a file of which Authored is true.
func (g *Gate) SourceOfAuthored(s ifc.Subject, at ifc.Site) (Label, error) {
	return g.source(s, targetOf(s), at, authoredContent)
}

// CarriedOfAuthored is Carried for a file of which Authored is true.
func (g *Gate) CarriedOfAuthored(path string, at ifc.Site) (Label, error) {
	s := ifc.Subject{Kind: ifc.File, Name: path}
	return g.stored(s, targetOf(s), at, authoredContent)
}
