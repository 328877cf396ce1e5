//go:build amd64 || arm64

package confine

import (
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/adjutant/adjutant/internal/confine/history"
	"github.com/adjutant/adjutant/vm/effect"
)

// committed says what f holds of the secrets in a repository's history.
func (r *request) committed(f *file) history.Finding {
	if f.unnamed || !f.is(unix.S_IFREG) || r.own(f.path) {
		return history.Finding{}
	}
	content := &lazyContent{r: r, file: f}
	defer content.close()
	return r.history.Check(r.ctx, f.path, content)
}

// keepsHistory reports whether a change to f leaves every committed secret known as one.
func (r *request) keepsHistory(f *file, access effect.Access) bool {
	if r.inScratch(f.path) {
		return true
	}
	if err := r.history.Remember(r.ctx, f.path); err != nil {
		return r.permits(doing[access] + " " + f.path + " is refused: " + err.Error())
	}
	if access != effect.Writing {
		return true
	}
	guarded := f
	if pack := history.PackOf(f.path); pack != "" {
		var err error
		if guarded, err = r.pin(pack); err != nil {
			return false
		}
	}
	why := r.committed(guarded).Why
	return why == "" || r.permits(doing[access]+" "+f.path+" is refused: "+why)
}

// openToRead is open for a file that is only read. Git needs a pack for all that it does, so
// it gets one that holds a secret with the secret's bytes blanked. Only reading that file then fails.
func (r *request) openToRead(f *file, flags int) (int, error) {
	if !r.mayReadAsFile(f) {
		return 0, unix.EACCES
	}
	found := r.committed(f)
	switch {
	case found.Why == "":
		return r.reopen(f, flags)
	case found.Spans == nil || !r.readsObjects():
		r.permits(refusalOf(f.path, found))
		return 0, unix.EACCES
	}
	r.permits("reading a part of " + f.path + " is refused: " + found.Why)
	if r.blanked[f.path] == nil {
		copied, err := r.blank(f, found.Spans)
		if err != nil {
			return 0, err
		}
		r.blanked[f.path] = copied
	}
	return r.reopen(&file{fd: int(r.blanked[f.path].Fd())}, flags)
}

// readsObjects reports whether the caller is git, and will check what it takes from a pack.
// Whatever copies one as it is would make a damaged copy with no error.
func (r *request) readsObjects() bool {
	program, _ := os.Readlink(r.proc("exe"))
	line, _ := os.ReadFile(r.proc("cmdline"))
	words := strings.Split(string(line), "\x00")
	command := strings.TrimPrefix(path.Base(words[0]), "git-")
	for i := 1; i < len(words) && (command == "git" || strings.HasPrefix(command, "-")); i++ {
		if command = words[i]; slices.Contains([]string{"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--shallow-file"}, command) {
			i++
		}
	}
	name, _, _ := strings.Cut(path.Base(program), "-")
	return name == "git" && command != "clone" && command != "pack-objects"
}

// blank returns a copy of f that has no name, and zeros in some spans. It never holds their bytes.
func (r *request) blank(f *file, spans []history.Span) (copied *os.File, err error) {
	fd, err := r.reopen(f, unix.O_RDONLY)
	if err != nil {
		return nil, err
	}
	source := os.NewFile(uintptr(fd), f.path)
	defer source.Close()
	if copied, err = os.CreateTemp("", "adjutant-pack-"); err != nil {
		return nil, err
	}
	err = os.Remove(copied.Name())
	at := int64(0)
	for _, span := range append(spans, history.Span{From: f.stat.Size}) {
		for _, end := range []*os.File{source, copied} {
			if err == nil {
				_, err = end.Seek(at, io.SeekStart)
			}
		}
		if err == nil && span.From > at {
			_, err = io.CopyN(copied, source, span.From-at)
		}
		at = max(at, span.To)
	}
	if err != nil {
		_ = copied.Close()
		return nil, err
	}
	return copied, nil
}
