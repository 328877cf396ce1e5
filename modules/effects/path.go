package effects

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/adjutant/adjutant/vm/effect"
)

// Linux's bounds, held on every system so that scripts behave alike.
const (
	maxLinks = 40   // links followed in one path
	maxPath  = 4095 // bytes in a path
	maxName  = 255  // bytes in one name
)

func failure(code effect.Code) error { return &effect.Error{Code: code} }

// splitPath separates the root of a path ("/", "C:/", or "" if it is relative)
// from the names under it.
func splitPath(p string) (root string, names []string) {
	volume := filepath.ToSlash(filepath.VolumeName(p))
	rest := filepath.ToSlash(p[len(volume):])
	if strings.HasPrefix(rest, "/") {
		root = volume + "/"
	}
	return root, strings.FieldsFunc(rest, func(r rune) bool { return r == '/' })
}

func joinPath(root string, names []string) string { return root + strings.Join(names, "/") }

func splitAbsolute(p string) (root string, names []string, err error) {
	if len(p) > maxPath {
		return "", nil, failure(effect.ENAMETOOLONG)
	}
	if root, names = splitPath(p); root == "" || strings.ContainsRune(p, 0) {
		return "", nil, &effect.Error{Code: effect.EINVAL, Detail: "the path must be absolute, with no null byte"}
	}
	return root, names, nil
}

// splitCanonical refuses any spelling of a path other than the one that the
// gate would have judged.
func splitCanonical(p string) (root string, names []string, err error) {
	if root, names, err = splitAbsolute(p); err != nil {
		return "", nil, err
	}
	clean := joinPath(root, names) == p
	for _, name := range names {
		if len(name) > maxName {
			return "", nil, failure(effect.ENAMETOOLONG)
		}
		clean = clean && name != "." && name != ".." && plainName(name)
	}
	if !clean {
		return "", nil, &effect.Error{Code: effect.EINVAL, Detail: "the path is not canonical"}
	}
	return root, names, nil
}

// resolve makes p canonical. readLink gives the text of a link, and false for
// anything else. It cannot fail, so resolving tells a script nothing about
// folders that it may not look into.
func resolve(p string, follow bool, readLink func(string) (string, bool)) (string, error) {
	root, pending, err := splitAbsolute(p)
	if err != nil {
		return "", err
	}
	follow = follow || strings.HasSuffix(p, "/")
	var done []string
	for links := 0; len(pending) > 0; {
		name := pending[0]
		pending = pending[1:]
		switch name {
		case ".":
			continue
		case "..":
			done = done[:max(len(done)-1, 0)]
			continue
		}
		done = append(done, name)
		if len(pending) == 0 && !follow {
			break
		}
		here := joinPath(root, done)
		if len(here) > maxPath {
			return "", failure(effect.ENAMETOOLONG)
		}
		text, isLink := readLink(here)
		if !isLink {
			continue
		}
		if links++; links > maxLinks {
			return "", failure(effect.ELOOP)
		}
		done = done[:len(done)-1]
		linkRoot, linkNames := splitPath(text)
		if linkRoot != "" {
			root, done = linkRoot, nil
		}
		pending = append(linkNames, pending...)
	}
	return joinPath(root, done), nil
}

// within reports whether p lies strictly under the folder dir.
func within(p, dir string) bool {
	return p != dir && strings.HasPrefix(p, strings.TrimSuffix(path.Clean(dir), "/")+"/")
}

// requireRegular gives the error for reading or writing a file of this mode.
func requireRegular(mode fs.FileMode) error {
	switch {
	case mode.IsRegular():
		return nil
	case mode.IsDir():
		return failure(effect.EISDIR)
	case mode&fs.ModeSymlink != 0:
		return failure(effect.ELOOP)
	}
	return &effect.Error{Code: effect.EPERM, Detail: "devices, pipes and sockets are refused: use a regular file"}
}

// requireFolder gives the error for looking inside a file of this mode.
func requireFolder(mode fs.FileMode) error {
	switch {
	case mode.IsDir():
		return nil
	case mode&fs.ModeSymlink != 0:
		return failure(effect.ELOOP)
	}
	return failure(effect.ENOTDIR)
}

func unknownOp(op effect.Op) error {
	return &effect.Error{Code: effect.ENOSYS, Detail: "unknown file operation " + string(op)}
}

// limitOf applies a request's own cap, which can only lower the handler's.
func limitOf(handler, request int64) int64 {
	if request > 0 {
		return min(handler, request)
	}
	return handler
}
