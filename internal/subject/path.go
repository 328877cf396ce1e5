package subject

import (
	"context"
	"iter"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/adjutant/adjutant/vm/effect"
)

// FoldsCase is true where the usual file system ignores letter case.
const FoldsCase = runtime.GOOS == "darwin" || runtime.GOOS == "windows"

// IsAbsolute reports whether a path starts at a root.
func IsAbsolute(name string) bool { return strings.HasPrefix(name, "/") || filepath.IsAbs(name) }

// From returns name as seen from the folder dir. It does not clean the result,
// because what ".." means depends on the links before it.
func From(dir, name string) string {
	if IsAbsolute(name) {
		return name
	}
	return dir + "/" + name
}

// Files is the part of an effect handler that knows where links lead.
type Files interface {
	File(ctx context.Context, op effect.FileOp) (effect.FileResult, error)
}

// Resolve returns the canonical path of name, as seen from the folder dir. A link
// in the last place is followed only if follow is set.
func Resolve(ctx context.Context, files Files, dir, name string, follow bool) (string, error) {
	if dir == "" && !IsAbsolute(name) {
		return "", &effect.Error{Code: effect.ENOENT, Detail: "there is no working directory"}
	}
	result, err := files.File(ctx, effect.FileOp{Op: effect.Resolve, Path: From(dir, name), Follow: follow})
	return result.Path, err
}

// Fold folds letter case where the file system does, and composes accents. A
// pattern thus guards the name that it looks like, however an editor spelled it.
func Fold(name string) string {
	if FoldsCase {
		name = strings.ToLower(name)
	}
	return norm.NFC.String(name)
}

// Key returns the spelling in which paths are compared. Callers pass canonical
// paths. A relative one is taken from the process's working directory, so that
// it cannot slip past every pattern.
func Key(name string) string {
	if !IsAbsolute(name) {
		if abs, err := filepath.Abs(name); err == nil {
			name = abs
		}
	}
	return Fold(path.Clean(filepath.ToSlash(name)))
}

// Within reports whether a clean path is folder or lies beneath it.
func Within(name, folder string) bool {
	rest, ok := strings.CutPrefix(name, folder)
	return ok && (rest == "" || rest[0] == '/' || strings.HasSuffix(folder, "/"))
}

// Lineage yields a clean path and then each folder above it.
func Lineage(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := name; yield(name); {
			i := strings.LastIndexByte(name, '/')
			if i < 0 || name == "/" {
				return
			}
			name = name[:max(i, 1)]
		}
	}
}
