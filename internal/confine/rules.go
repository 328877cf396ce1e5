package confine

import (
	"bytes"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/internal/userdir"
	"github.com/adjutant/adjutant/vm/effect"
)

const (
	// maxDenials is how many are kept. The last ones are, since a program ends
	// soon after the one that matters.
	maxDenials = 5
	// maxBundleBytes is several times the size of a system's list of authorities.
	maxBundleBytes = 4 << 20
	// semaphores is where the C library keeps named semaphores.
	semaphores = "/dev/shm/sem."
)

// A pathSet is some files, and folders with all beneath them.
type pathSet map[string]bool

func newPathSet(lists ...[]string) pathSet {
	s := pathSet{}
	for _, p := range slices.Concat(lists...) {
		s[p] = true
	}
	return s
}

func (s pathSet) holds(p string) bool {
	for folder := range subject.Lineage(p) {
		if s[folder] {
			return true
		}
	}
	return false
}

// rules decide what one program may do, and remember what it did.
type rules struct {
	bounds  effect.Bounds
	granted [3]pathSet // by effect.Access
	needs   pathSet
	// scratch is the program's own temporary folder.
	scratch string
	// kept holds Adjutant's own folders.
	kept pathSet
	// made holds what the program has created, which it may also read and remove.
	// Only the supervisor uses it.
	made map[string]bool

	mu                   sync.Mutex
	denials              []string
	read, wrote, reached map[string]bool
}

func newRules(bounds effect.Bounds, program, scratch string) *rules {
	writable := newPathSet(bounds.Write)
	r := &rules{
		bounds: bounds, scratch: scratch, needs: needs(program, writable), kept: pathSet{},
		granted: [...]pathSet{newPathSet(bounds.Read, settings(writable)), writable, newPathSet(bounds.Delete)},
		made:    map[string]bool{}, read: map[string]bool{}, wrote: map[string]bool{}, reached: map[string]bool{},
	}
	for _, dir := range userdir.All() {
		r.kept[subject.ResolveLinks(dir)] = true
	}
	return r
}

func (r *rules) inScratch(p string) bool { return subject.Within(p, r.scratch) }

// own reports whether the program itself made the file at p.
func (r *rules) own(p string) bool { return r.made[p] || r.inScratch(p) }

var (
	doing = [...]string{"reading", "writing", "deleting"}
	flags = [...]string{"--allow-read", "--allow-write", "--allow-delete"}
)

// refusal says why an access is refused, or is empty. Content may be nil.
func (r *rules) refusal(p string, access effect.Access, content io.ReaderAt) string {
	needed := access == effect.Reading && r.needs.holds(p)
	switch {
	case r.own(p):
		return ""
	case r.kept.holds(p):
		return doing[access] + " " + p + " is refused: the folder is Adjutant's own"
	case !needed && !r.granted[access].holds(p):
		return doing[access] + " " + p + " needs " + flags[access] + " " + p
	case !needed:
		return r.objection(p, access, content)
	}
	// The system's files are judged by name alone, and its certificates are public.
	why := r.objection(p, access, nil)
	if why != "" && content != nil && onlyCertificates(content) {
		return ""
	}
	return why
}

// objection says why the policy refuses a file whatever the grants, or is empty.
func (r *rules) objection(name string, access effect.Access, content io.ReaderAt) string {
	if r.bounds.File == nil {
		return ""
	}
	ruling := r.bounds.File(name, access, content)
	if ruling.Refusal != "" {
		return doing[access] + " " + name + " is refused: " + ruling.Refusal
	}
	if ruling.Labelled && access == effect.Reading {
		r.note(r.read, name)
	}
	return ""
}

func onlyCertificates(content io.ReaderAt) bool {
	text, err := io.ReadAll(io.NewSectionReader(content, 0, maxBundleBytes))
	return err == nil && len(text) < maxBundleBytes &&
		bytes.Contains(text, []byte("CERTIFICATE-----")) && !bytes.Contains(text, []byte("PRIVATE KEY"))
}

// permits reports whether there is no reason to refuse, and keeps one that there is.
func (r *rules) permits(refusal string) bool {
	if refusal == "" {
		return true
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.denials = append(slices.DeleteFunc(r.denials, func(d string) bool { return d == refusal }), refusal)
	r.denials = r.denials[max(len(r.denials)-maxDenials, 0):]
	return false
}

func (r *rules) note(set map[string]bool, name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	set[name] = true
}

// changed remembers that the program wrote to p.
func (r *rules) changed(p string) {
	if !r.inScratch(p) && !strings.HasPrefix(p, semaphores) {
		r.note(r.wrote, p)
	}
}

// Report adds to exit what the program touched, and what it was refused.
func (r *rules) Report(exit *effect.Exit) {
	r.mu.Lock()
	defer r.mu.Unlock()
	exit.Denials = slices.Clone(r.denials)
	exit.Read = slices.Sorted(maps.Keys(r.read))
	exit.Wrote = slices.Sorted(maps.Keys(r.wrote))
	exit.Reached = slices.Sorted(maps.Keys(r.reached))
}
