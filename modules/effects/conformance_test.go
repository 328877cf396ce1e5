package effects_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/vm/effect"
)

const create = effect.Create | effect.Replace

// disk runs file operations with paths relative to the working directory.
type disk struct {
	require.TestingT
	effect.Handler
}

func (d disk) path(name string) string { return d.Process().Dir + "/" + name }

func (d disk) try(op effect.FileOp) (effect.FileResult, effect.Code) {
	op.Path = d.path(op.Path)
	if op.Op == effect.Rename {
		op.Target = d.path(op.Target)
	}
	result, err := d.File(context.Background(), op)
	return result, effect.CodeOf(err)
}

func (d disk) do(op effect.FileOp) effect.FileResult {
	result, code := d.try(op)
	require.Empty(d, code, "%+v", op)
	return result
}

func (d disk) fails(want effect.Code, op effect.FileOp) {
	_, code := d.try(op)
	assert.Equal(d, want, code, "%+v", op)
}

func (d disk) write(name, text string) {
	d.do(effect.FileOp{Op: effect.Write, Path: name, Flags: create, Mode: 0o644, Data: []byte(text)})
}

func (d disk) read(name string) string {
	return string(d.do(effect.FileOp{Op: effect.Read, Path: name, Size: 1 << 40}).Data)
}

func (d disk) mkdir(name string) { d.do(effect.FileOp{Op: effect.Mkdir, Path: name, Mode: 0o755}) }

func (d disk) link(name, text string) {
	d.do(effect.FileOp{Op: effect.Symlink, Path: name, Target: text})
}

func realHandler(t *testing.T, options effects.Options) *effects.Real {
	options.Dir = t.TempDir()
	h := effects.OS(options)
	t.Cleanup(func() { assert.NoError(t, h.Close()) })
	return h
}

func needsUnix(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix links, modes or programs")
	}
}

func onBoth(t *testing.T, test func(*testing.T, disk)) {
	t.Run("real", func(t *testing.T) {
		needsUnix(t)
		test(t, disk{t, realHandler(t, effects.Options{})})
	})
	t.Run("memory", func(t *testing.T) { test(t, disk{t, &effects.Memory{}}) })
	t.Run("overlay", func(t *testing.T) { test(t, disk{t, effects.NewOverlay(&effects.Memory{}, time.Now())}) })
}

func TestReadAndWrite(t *testing.T) {
	onBoth(t, func(t *testing.T, d disk) {
		d.write("é.txt", "hello")
		d.do(effect.FileOp{Op: effect.Write, Path: "é.txt", Flags: effect.Append, Data: []byte("!")})
		info := d.do(effect.FileOp{Op: effect.Write, Path: "é.txt", Offset: 8, Data: []byte("x")}).Info
		assert.EqualValues(t, 9, info.Size)
		assert.Equal(t, "hello!\x00\x00x", d.read("é.txt"))
		assert.Equal(t, "ell", string(d.do(effect.FileOp{Op: effect.Read, Path: "é.txt", Offset: 1, Size: 3}).Data))
		assert.Empty(t, d.do(effect.FileOp{Op: effect.Read, Path: "é.txt", Offset: 99, Size: 3}).Data)
		d.do(effect.FileOp{Op: effect.Truncate, Path: "é.txt", Size: 2})
		assert.Equal(t, "he", d.read("é.txt"))

		d.fails(effect.EEXIST, effect.FileOp{Op: effect.Write, Path: "é.txt", Flags: effect.Create | effect.Exclusive})
		d.fails(effect.ENOENT, effect.FileOp{Op: effect.Write, Path: "none"})
		d.fails(effect.ENOTDIR, effect.FileOp{Op: effect.Read, Path: "é.txt/x"})
		d.fails(effect.EINVAL, effect.FileOp{Op: effect.Read, Path: "é.txt", Offset: -1})
		d.fails(effect.ENAMETOOLONG, effect.FileOp{Op: effect.Stat, Path: strings.Repeat("n", 256)})
		d.fails(effect.ENOSYS, effect.FileOp{Op: "format", Path: "é.txt"})
	})
}

func TestModesAndTimes(t *testing.T) {
	onBoth(t, func(t *testing.T, d disk) {
		d.write("a", "x")
		when := time.Date(2001, 2, 3, 4, 5, 6, 0, time.UTC)
		d.do(effect.FileOp{Op: effect.Touch, Path: "a", Time: when})
		d.do(effect.FileOp{Op: effect.Chmod, Path: "a"})
		if os.Geteuid() != 0 {
			d.fails(effect.EACCES, effect.FileOp{Op: effect.Read, Path: "a"})
		}
		d.do(effect.FileOp{Op: effect.Chmod, Path: "a", Mode: 0o750 | fs.ModeSetuid})
		info := d.do(effect.FileOp{Op: effect.Stat, Path: "a"}).Info
		assert.Equal(t, fs.FileMode(0o750), info.Mode)
		assert.True(t, when.Equal(info.ModTime))

		d.mkdir("home")
		d.mkdir("home/project")
		d.write("home/project/a", "reached")
		d.do(effect.FileOp{Op: effect.Chmod, Path: "home", Mode: 0o100})
		assert.Equal(t, "reached", d.read("home/project/a"), "a folder that can be crossed but not listed")
		d.do(effect.FileOp{Op: effect.Chmod, Path: "home", Mode: 0o700})
	})
}

func TestResolve(t *testing.T) {
	onBoth(t, func(t *testing.T, d disk) {
		d.mkdir("a")
		d.mkdir("a/b")
		d.link("near", "a/b")
		d.link("far", d.path("near"))
		d.link("dangling", "a/new")
		d.link("loop", "loop")
		for from, want := range map[string]string{
			"./a//b/": "a/b", "far/x": "a/b/x", "near/..": "a", "dangling": "a/new", "none/../near": "a/b",
		} {
			assert.Equal(t, d.path(want), d.do(effect.FileOp{Op: effect.Resolve, Path: from, Follow: true}).Path)
		}
		assert.Equal(t, d.path("far"), d.do(effect.FileOp{Op: effect.Resolve, Path: "a/../far"}).Path)
		d.fails(effect.ELOOP, effect.FileOp{Op: effect.Resolve, Path: "loop/x"})
		d.fails(effect.EINVAL, effect.FileOp{Op: effect.Resolve, Path: "a\x00"})
	})
}

func TestNoOperationFollowsALink(t *testing.T) {
	onBoth(t, func(t *testing.T, d disk) {
		d.mkdir("private")
		d.write("private/key", "secret")
		d.write("plain", "")
		d.link("folder", "private")
		d.link("file", "private/key")
		d.link("dangling", "private/new")
		for _, op := range []effect.Op{effect.Read, effect.Write, effect.Truncate, effect.Chmod, effect.Touch, effect.List} {
			d.fails(effect.ELOOP, effect.FileOp{Op: op, Path: "file", Flags: create})
			d.fails(effect.ELOOP, effect.FileOp{Op: op, Path: "dangling", Flags: create})
			d.fails(effect.ELOOP, effect.FileOp{Op: op, Path: "folder/key", Flags: create})
			d.fails(effect.EINVAL, effect.FileOp{Op: op, Path: "private/../private/key", Flags: create})
		}
		d.fails(effect.ELOOP, effect.FileOp{Op: effect.Remove, Path: "folder/key"})
		d.fails(effect.ELOOP, effect.FileOp{Op: effect.Rename, Path: "plain", Target: "folder/key"})
		d.do(effect.FileOp{Op: effect.Remove, Path: "file"})
		assert.Equal(t, "secret", d.read("private/key"))
		assert.Equal(t, []effect.Entry{{Name: "key"}}, d.do(effect.FileOp{Op: effect.List, Path: "private"}).Entries)
	})
}

func TestTempDirsArePrivate(t *testing.T) {
	onBoth(t, func(t *testing.T, d disk) {
		first, second := d.do(effect.FileOp{Op: effect.TempDir}).Path, d.do(effect.FileOp{Op: effect.TempDir}).Path
		assert.NotEqual(t, first, second)
		result, err := d.File(t.Context(), effect.FileOp{Op: effect.Stat, Path: first})
		require.NoError(t, err)
		assert.Equal(t, fs.ModeDir|0o700, result.Info.Mode)
	})
}

func TestAnEndedContextStopsEverything(t *testing.T) {
	onBoth(t, func(t *testing.T, d disk) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := d.File(ctx, effect.FileOp{Op: effect.Mkdir, Path: d.path("a")})
		require.ErrorIs(t, err, context.Canceled)
		_, err = d.Run(ctx, effect.Command{Program: "true", Dir: d.Process().Dir})
		require.ErrorIs(t, err, context.Canceled)
		require.ErrorIs(t, d.Sleep(ctx, time.Hour), context.Canceled)
	})
}

// Linux is the reference for which of two applicable errors comes first.
func TestHandlersAgreeOnRandomOperations(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("compares with Linux")
	}
	names := rapid.SampledFrom([]string{"a", "b", "a/a", "a/b", "b/a", "a/a/a"})
	ops := rapid.SampledFrom([]effect.Op{
		effect.Resolve, effect.List, effect.ReadLink, effect.Read, effect.Write, effect.Truncate,
		effect.Mkdir, effect.Mkdir, effect.Remove, effect.Rmdir, effect.Rename, effect.Symlink,
	})
	script := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) effect.FileOp {
		return effect.FileOp{
			Op: ops.Draw(t, "op"), Path: names.Draw(t, "path"), Target: names.Draw(t, "target"), Follow: true,
			Flags: effect.WriteFlags(rapid.IntRange(0, 15).Draw(t, "flags")), Mode: 0o700, Data: []byte("xy"),
			Offset: rapid.Int64Range(0, 3).Draw(t, "offset"), Size: rapid.Int64Range(0, 5).Draw(t, "size"),
		}
	}), 40, 40)
	for seed := range 60 {
		actual := disk{t, realHandler(t, effects.Options{})}
		memory := disk{t, &effects.Memory{Dir: actual.Process().Dir}}
		for _, op := range script.Example(seed) {
			want, wantCode := actual.try(op)
			got, gotCode := memory.try(op)
			require.Equal(t, wantCode, gotCode, "seed %d: %+v", seed, op)
			require.Equal(t, want.Path, got.Path)
			require.Equal(t, string(want.Data), string(got.Data))
			require.Equal(t, want.Info.Size, got.Info.Size)
			require.ElementsMatch(t, want.Entries, got.Entries)
		}
	}
}

func TestStreams(t *testing.T) {
	var stdout, stderr bytes.Buffer
	memory := &effects.Memory{Input: "abc"}
	actual := realHandler(t, effects.Options{Stdin: strings.NewReader("abc"), Stdout: &stdout, Stderr: &stderr})
	for _, h := range []effect.Handler{memory, actual} {
		require.NoError(t, h.Write(effect.Stdout, []byte("out")))
		require.NoError(t, h.Write(effect.Stderr, []byte("err")))
		for _, want := range []string{"ab", "c", ""} {
			got, err := h.Read(t.Context(), 2)
			require.NoError(t, err)
			assert.Equal(t, want, string(got))
		}
	}
	assert.Equal(t, []string{"out", "err", "out", "err"}, []string{stdout.String(), stderr.String(), memory.Stdout(), memory.Stderr()})
}

func TestMemoryRepeatsExactly(t *testing.T) {
	draw := func(seed uint64) (p [16]byte) {
		require.NoError(t, (&effects.Memory{Seed: seed}).Random(p[:]))
		return p
	}
	first, again := draw(1), draw(1)
	assert.Equal(t, first, again)
	assert.NotEqual(t, first, draw(2))

	m := &effects.Memory{}
	start := m.Now()
	require.NoError(t, m.Sleep(t.Context(), time.Hour))
	assert.Equal(t, time.Hour, m.Now().Sub(start))
}

func TestMemoryDiskIsBounded(t *testing.T) {
	d := disk{t, &effects.Memory{MaxDisk: 10}}
	d.write("a", "12345678")
	d.fails(effect.ENOSPC, effect.FileOp{Op: effect.Write, Path: "b", Flags: create, Mode: 0o644, Data: []byte("123")})
	d.fails(effect.ENOSPC, effect.FileOp{Op: effect.Truncate, Path: "a", Size: 1 << 62})
	d.do(effect.FileOp{Op: effect.Remove, Path: "a"})
	d.write("b", "1234567890")
}

func TestMemoryCopiesAFileSystem(t *testing.T) {
	m := &effects.Memory{}
	require.NoError(t, m.CopyFS(fstest.MapFS{
		"docs/a.txt": {Data: []byte("text")},
		"latest":     {Data: []byte("docs/a.txt"), Mode: fs.ModeSymlink},
	}))
	text, err := m.ReadFile("latest")
	require.NoError(t, err)
	assert.Equal(t, "text", text)
}

func TestAnErrorSurvivesJSON(t *testing.T) {
	_, err := (&effects.Memory{}).ReadFile("none")
	text, jsonErr := json.Marshal(err)
	require.NoError(t, jsonErr)
	var back *effect.Error
	require.NoError(t, json.Unmarshal(text, &back))
	assert.EqualError(t, back, "No such file or directory")
}
