package transaction

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/vm/effect"
)

// A bench is a store, and a folder of its world.
type bench struct {
	*testing.T
	Store
	root string
}

func newBench(t *testing.T, inMemory bool) bench {
	if runtime.GOOS == "windows" {
		t.Skip("needs links and modes")
	}
	b := bench{T: t, Store: Store{Dir: t.TempDir(), World: &effects.Memory{}}}
	if !inMemory {
		b.World = effects.OS(effects.Options{Dir: t.TempDir()})
	}
	b.root = b.World.Process().Dir
	b.must(b.World, effect.FileOp{Op: effect.Mkdir, Path: "b", Mode: 0o750}, write("a", "old a"), write("b/a", "old b/a"), write("b/c", ""),
		effect.FileOp{Op: effect.Symlink, Path: "b/b", Target: "../a"})
	return b
}

func write(name, text string) effect.FileOp {
	return effect.FileOp{Op: effect.Write, Path: name, Flags: effect.Create | effect.Replace, Mode: 0o644, Data: []byte(text)}
}

func (b bench) try(h effect.Handler, op effect.FileOp) error {
	op.Path = b.root + "/" + op.Path
	if op.Op == effect.Rename || op.Op == effect.Link {
		op.Target = b.root + "/" + op.Target
	}
	_, err := h.File(b.Context(), op)
	return err
}

func (b bench) must(h effect.Handler, ops ...effect.FileOp) {
	for _, op := range ops {
		require.NoError(b, b.try(h, op))
	}
}

func (b bench) begin() *Transaction {
	t, err := b.Begin("ID", "test.rb")
	require.NoError(b, err)
	return t
}

// tree describes all that is in the folder.
func (b bench) tree() map[string]string {
	all := map[string]string{}
	for pending := []string{b.root}; len(pending) > 0; pending = pending[1:] {
		ask := func(op effect.Op) effect.FileResult {
			result, _ := b.World.File(b.Context(), effect.FileOp{Op: op, Path: pending[0], Size: 1 << 20})
			return result
		}
		info := ask(effect.Stat).Info
		all[pending[0]] = fmt.Sprint(info.Mode, ask(effect.ReadLink).Path, string(ask(effect.Read).Data))
		if info.Mode.IsRegular() {
			all[pending[0]] += info.ModTime.UTC().String()
		}
		for _, entry := range ask(effect.List).Entries {
			pending = append(pending, pending[0]+"/"+entry.Name)
		}
	}
	return all
}

func (b bench) scramble(h effect.Handler, random *rand.Rand) {
	name := func() string {
		return strings.Join([]string{string(rune('a' + random.IntN(3))), string(rune('a' + random.IntN(3)))}[:1+random.IntN(2)], "/")
	}
	for i := range 25 {
		ops := []effect.FileOp{
			write(name(), fmt.Sprint("new ", i%10)), {Op: effect.Write, Flags: effect.Append, Data: []byte("+")}, {Op: effect.Truncate, Size: 2},
			{Op: effect.Mkdir, Mode: 0o755}, {Op: effect.Remove}, {Op: effect.Rmdir}, {Op: effect.Rename, Target: name()}, {Op: effect.Rename, Target: name()},
			{Op: effect.Symlink, Target: "b"}, {Op: effect.Link, Target: name()},
			{Op: effect.Chmod, Mode: []fs.FileMode{0o500, 0o700}[i%2]}, {Op: effect.Touch, Time: time.Unix(int64(i), 0)},
		}
		op := ops[random.IntN(len(ops))]
		op.Path = name()
		_ = b.try(h, op) // many fail, as a script's may
	}
}

// failing refuses every change after the first few.
type failing struct {
	effect.Handler
	left *int
}

func (f failing) File(ctx context.Context, op effect.FileOp) (effect.FileResult, error) {
	if op.Op.Changes() {
		*f.left--
		if *f.left < 0 {
			return effect.FileResult{}, &effect.Error{Code: effect.EIO}
		}
	}
	return f.Handler.File(ctx, op)
}

func TestAnyChangesCanBeTakenBack(t *testing.T) {
	for seed := range uint64(64) {
		random, b := rand.New(rand.NewPCG(seed, 1)), newBench(t, seed%8 >= 4)
		before, tx := b.tree(), b.begin()
		if seed%3 == 0 {
			require.NoError(t, tx.Prepare([]string{b.root + "/b/a"}, []string{b.root + "/a", b.root + "/c"}))
		}
		b.scramble(tx, random)
		switch seed % 4 {
		case 0:
			require.NoError(t, tx.Rollback(), seed)
		case 1:
			require.NoError(t, tx.Commit(), seed)
			_, err := b.Undo("ID", func(string) error { return nil })
			require.NoError(t, err, seed)
		case 2: // the process dies, and so does the first one to recover
			tx.abandon()
			left := random.IntN(6)
			_, _ = Store{b.Dir, failing{b.World, &left}}.Recover()
			fallthrough
		default:
			tx.abandon()
			_, err := b.Recover()
			require.NoError(t, err, seed)
		}
		require.Equal(t, before, b.tree(), seed)
	}
}

func TestAnIDIsUsedOnce(t *testing.T) {
	b := newBench(t, false)
	tx := b.begin()
	_, err := b.Begin("ID", "")
	assert.ErrorIs(t, err, ErrBusy)
	recovered, err := b.Recover()
	require.NoError(t, err)
	assert.Empty(t, recovered, "a live transaction is left alone")
	require.NoError(t, tx.Rollback())

	tx = b.begin()
	require.NoError(t, tx.Irreversible("pay"))
	tx.abandon()
	recovered, err = b.Recover()
	require.NoError(t, err)
	assert.Equal(t, []Recovery{{Name: "test.rb", Calls: []string{"pay"}}}, recovered)
	_, err = b.Begin("ID", "")
	assert.ErrorIs(t, err, ErrSpent)
}

func TestUndoLeavesLaterWorkAlone(t *testing.T) {
	for name, later := range map[string]effect.FileOp{
		"a": write("a", "edit!"), "d/new": write("d/new", ""), "b/a": write("b/a", ""), "d/a": {Op: effect.Chmod, Path: "d/a", Mode: 0o600},
	} {
		b := newBench(t, false)
		tx := b.begin()
		b.must(tx, write("a", "new a"), effect.FileOp{Op: effect.Mkdir, Path: "d", Mode: 0o755}, effect.FileOp{Op: effect.Rename, Path: "b/a", Target: "d/a"})
		require.NoError(t, tx.Commit())
		assert.NoFileExists(t, tx.path(tx.saved[b.root+"/b/a"].Link), "a moved file has no second link")
		b.must(b.World, later)
		edited := b.tree()
		_, err := b.Undo("ID", func(string) error { return nil })
		assert.ErrorIs(t, err, ErrChanged)
		assert.ErrorContains(t, err, b.root+"/"+name)
		assert.Equal(t, edited, b.tree())
	}
}

func TestRecoveryKeepsWhatWasWrittenAfterTheDeath(t *testing.T) {
	b := newBench(t, false)
	before, tx := b.tree(), b.begin()
	b.must(tx, write("a", "new a"))
	tx.abandon()
	b.must(b.World, write("a", "the user's"), effect.FileOp{Op: effect.Touch, Path: "a", Time: time.Now().Add(time.Minute)})
	recovered, err := b.Recover()
	require.NoError(t, err)
	assert.Equal(t, before, b.tree())
	kept, err := os.ReadFile(filepath.Join(recovered[0].Found, b.root, "a"))
	require.NoError(t, err)
	assert.Equal(t, "the user's", string(kept))
}

func TestRollbackOnAFullDisk(t *testing.T) {
	b := newBench(t, true)
	b.World.(*effects.Memory).MaxDisk = 20
	before, tx := b.tree(), b.begin()
	b.must(tx, write("a", ""), effect.FileOp{Op: effect.Remove, Path: "b/a"}, write("z", strings.Repeat("z", 16)))
	assert.Equal(t, effect.ENOSPC, effect.CodeOf(b.try(tx, write("y", "y"))))
	require.NoError(t, tx.Rollback())
	assert.Equal(t, before, b.tree())
}

func TestOldTransactionsAreOnlyRemembered(t *testing.T) {
	b := newBench(t, false)
	tx := b.begin()
	b.must(tx, write("a", "new a"))
	old := time.Now().Add(-Retention - time.Hour)
	require.NoError(t, errors.Join(tx.Commit(), os.Chtimes(tx.path(committed), old, old), os.Remove(filepath.Join(b.Dir, "pruned"))))
	b.prune()
	assert.NoFileExists(t, tx.path("pack"))
	_, err := b.Undo("ID", nil)
	assert.ErrorIs(t, err, ErrNotApplied)
	_, err = b.Begin("ID", "")
	assert.ErrorIs(t, err, ErrSpent)
}

// The fixture is a transaction whose process died after it had rewritten /workspace/a.
func TestAVersionOneStoreIsRecovered(t *testing.T) {
	b := newBench(t, true)
	before := b.tree()
	b.must(b.World, write("a", "half"))
	require.NoError(t, os.CopyFS(b.Dir, os.DirFS("testdata/v1")))
	recovered, err := b.Recover()
	require.NoError(t, err)
	assert.Equal(t, []Recovery{{Name: "test.rb", Calls: []string{"pay"}}}, recovered)
	assert.Equal(t, before, b.tree())
}

func FuzzLog(f *testing.F) {
	log, err := os.ReadFile("testdata/v1/runs/ID/working")
	require.NoError(f, err)
	f.Add(log)
	f.Fuzz(func(t *testing.T, log []byte) {
		b := newBench(t, true)
		require.NoError(t, os.CopyFS(b.Dir, os.DirFS("testdata/v1")))
		require.NoError(t, os.WriteFile(filepath.Join(b.Dir, "runs/ID/working"), log, 0o600))
		if _, err := b.Recover(); err != nil {
			assert.FileExists(t, filepath.Join(b.Dir, "runs/ID/pack"), "nothing is lost")
		}
	})
}
