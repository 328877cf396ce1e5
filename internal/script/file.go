package script

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/internal/gate"
	"github.com/adjutant/adjutant/internal/subject"
	"github.com/adjutant/adjutant/parser"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm/effect"
)

// standing says what may be done with a file that a script asks to load.
type standing uint8

const (
	absentFile    standing = iota
	ungrantedFile          // the grants do not cover it, whether or not it is there
	protectedFile          // no grant could
	// A plainFile is code like the script's own, which the walker may see beforehand.
	plainFile
	// A madeFile was written by a script, is sensitive, or is not named as Ruby. It is code made at run time.
	madeFile
)

// sighting is what lies at a path.
type sighting struct {
	file string // canonical
	standing
	// source is the text of a plain file, if it had to be read to tell that it is one.
	source string
}

// reader reads the files that a script may load.
type reader struct {
	ctx     context.Context
	handler effect.Handler
	gate    *gate.Gate
}

func withSuffix(name string) string { return strings.TrimSuffix(name, ".rb") + ".rb" }

// isPath reports whether require takes a name as it is, without the load path.
func isPath(name string) bool {
	return subject.IsAbsolute(name) || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../")
}

// beside returns the path of a file that is named from the folder of another.
func beside(other, file string) string { return subject.From(path.Dir(filepath.ToSlash(other)), file) }

// granted resolves a path, and reports whether the script may read what is there.
func (r reader) granted(file string) (named ifc.Subject, ok bool) {
	resolved, err := subject.Resolve(r.ctx, r.handler, r.handler.Process().Dir, file, true)
	named, policy := ifc.Subject{Kind: ifc.File, Name: resolved}, r.gate.Policy()
	return named, err == nil && policy.Granted(risk.ReadsFiles, named) && !policy.Protects(risk.ReadsFiles, named)
}

func (r reader) look(file string) sighting {
	named, ok := r.granted(file)
	if !ok && r.gate.Policy().Protects(risk.ReadsFiles, named) {
		return sighting{standing: protectedFile}
	}
	if !ok {
		return sighting{standing: ungrantedFile}
	}
	found, err := r.handler.File(r.ctx, effect.FileOp{Op: effect.Stat, Path: named.Name})
	if err != nil || !found.Info.Mode.IsRegular() {
		return sighting{}
	}
	if sensitivity, err := r.gate.Policy().Sensitivity(named); err != nil || sensitivity != ifc.None ||
		r.gate.Wrote(named.Name) || !strings.HasSuffix(named.Name, ".rb") {
		return sighting{file: named.Name, standing: madeFile}
	}
	if !r.gate.SeesContent() {
		return sighting{file: named.Name, standing: plainFile}
	}
	// A file may be labelled for what it holds, for what an earlier interpreter wrote to it, or for a
	// link that leads to it. Code carries no label, and a syntax error quotes it, so that must be read as data.
	source, _ := r.read(named.Name) // whoever loads it reports that it cannot be read
	if origins, err := r.gate.Survey()(named.Name, []byte(source), true); err != nil || len(origins) > 0 {
		return sighting{file: named.Name, standing: madeFile}
	}
	return sighting{named.Name, plainFile, source}
}

func (r reader) read(file string) (string, error) {
	read, err := r.handler.File(r.ctx, effect.FileOp{Op: effect.Read, Path: file, Size: parser.MaxSourceBytes + 1})
	return string(read.Data), err
}

// list returns the names of the Ruby files in a folder, without their suffix.
func (r reader) list(folder string) (names []string) {
	named, ok := r.granted(folder)
	if !ok {
		return nil
	}
	found, _ := r.handler.File(r.ctx, effect.FileOp{Op: effect.List, Path: named.Name}) // a missing folder has none
	for _, entry := range found.Entries {
		if name, isRuby := strings.CutSuffix(entry.Name, ".rb"); isRuby {
			names = append(names, name)
		}
	}
	return names
}

// ResolveLoadPath returns folders as canonical paths.
func ResolveLoadPath(handler effect.Handler, folders []string) (resolved []string, err error) {
	for _, folder := range folders {
		name, err := subject.Resolve(context.Background(), handler, handler.Process().Dir, filepath.ToSlash(folder), true)
		if err != nil {
			return nil, fmt.Errorf("adjutant: the load path's folder %q: %w", folder, err)
		}
		resolved = append(resolved, name)
	}
	return resolved, nil
}
