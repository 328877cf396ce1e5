package effects

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/vm/effect"
)

var oddPaths = []string{
	"file", "folder", "folder/inner", "missing", "missing/below", "file/below", "pipe", "link", "dangling", "loop", "through", "through/inner",
	"through/new", "folder/", "through/", "link/", "folder/../link", "missing/../link", "folder/./inner", "folder//inner", "nu\x00ll",
}

func oddTree(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, os.Mkdir(dir+"/folder", 0o700))
	require.NoError(t, os.Chmod(dir+"/folder", 0o700|fs.ModeSticky))
	require.NoError(t, os.WriteFile(dir+"/file", []byte("content"), 0o640))
	require.NoError(t, os.WriteFile(dir+"/folder/inner", nil, 0o600))
	require.NoError(t, syscall.Mkfifo(dir+"/pipe", 0o600))
	for link, text := range map[string]string{"link": "file", "dangling": "missing", "loop": "loop", "through": "folder"} {
		require.NoError(t, os.Symlink(text, dir+"/"+link))
	}
	return dir
}

func TestResolvingDirectlyAgreesWithWalking(t *testing.T) {
	dir := oddTree(t)
	for _, name := range oddPaths {
		for _, follow := range []bool{false, true} {
			want, wantErr := resolveByWalking(dir+"/"+name, follow)
			got, err := resolveReal(dir+"/"+name, follow)
			assert.Equal(t, []any{want, wantErr}, []any{got, err}, "%s, follow %t", name, follow)
		}
	}
}

func TestDirectOperationsAgreeWithWalking(t *testing.T) {
	if !hasDirectCalls() {
		t.Skip("this kernel has no openat2")
	}
	ops := []effect.FileOp{
		{Op: effect.Stat}, {Op: effect.List}, {Op: effect.Read, Size: 100}, {Op: effect.Read, Offset: 2, Size: 3}, {Op: effect.Read, Offset: 50, Size: 3}, {Op: effect.Remove},
		{Op: effect.Rename, Target: "new"}, {Op: effect.Rename, Target: "folder/inner"}, {Op: effect.Rename, Target: "through/new"},
	}
	for _, flags := range []effect.WriteFlags{0, effect.Create | effect.Replace, effect.Create | effect.Exclusive, effect.Create | effect.Append, effect.Append | effect.Replace} {
		ops = append(ops, effect.FileOp{Op: effect.Write, Flags: flags, Offset: 1, Data: []byte("new"), Mode: 0o600})
	}
	outcome := func(op effect.FileOp, name string, do func(effect.FileOp) (effect.FileResult, error)) (seen []any) {
		dir := oddTree(t)
		op.Path, op.Target = dir+"/"+name, dir+"/"+op.Target
		result, err := do(op)
		if err != nil {
			result = effect.FileResult{}
		}
		info := &result.Info
		for _, at := range []*time.Time{&info.ModTime, &info.AccessTime, &info.ChangeTime, &info.BirthTime} {
			seen, *at = append(seen, at.IsZero()), time.Time{}
		}
		info.ID = min(info.ID, 1) // like the times, it differs from tree to tree
		seen = append(seen, portable(err), result)
		require.NoError(t, filepath.WalkDir(dir, func(p string, entry fs.DirEntry, err error) error {
			seen = append(seen, p[len(dir):], entry.Type())
			if entry.Type().IsRegular() {
				content, _ := os.ReadFile(p)
				seen = append(seen, string(content))
			}
			return err
		}))
		return seen
	}
	h := OS(Options{})
	for _, op := range ops {
		for _, name := range oddPaths {
			assert.Equal(t, outcome(op, name, h.fileByWalking), outcome(op, name, h.file), "%+v on %s", op, name)
		}
	}
}

func TestADirectStatIsTheSameToTheLastField(t *testing.T) {
	h, op := OS(Options{}), effect.FileOp{Op: effect.Stat, Path: oddTree(t) + "/file"}
	want, err := h.fileByWalking(op)
	require.NoError(t, err)
	got, err := h.file(op)
	require.NoError(t, err)
	assert.Equal(t, want, got)
}
