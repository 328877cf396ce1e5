package effects_test

import (
	"math/rand/v2"
	"path"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/vm/effect"
)

func furnished(t *testing.T) disk {
	m := new(effects.Memory)
	for _, name := range []string{"a/a/a", "a/a/b", "a/b", "b"} {
		require.NoError(t, m.WriteFile(name, "text of "+name))
	}
	d := disk{t, m}
	d.link("a/c", "a")
	return d
}

// tree maps each path under dir to its mode and content.
func tree(d disk, dir string, into map[string]string) map[string]string {
	for _, e := range d.do(effect.FileOp{Op: effect.List, Path: dir}).Entries {
		name := path.Join(dir, e.Name)
		read, _ := d.try(effect.FileOp{Op: effect.Read, Path: name, Size: 1 << 20})
		link, _ := d.try(effect.FileOp{Op: effect.ReadLink, Path: name})
		into[d.path(name)] = d.do(effect.FileOp{Op: effect.Stat, Path: name}).Info.Mode.String() + string(read.Data) + link.Path
		if e.Type.IsDir() {
			tree(d, name, into)
		}
	}
	return into
}

// underRoot starts a disk one folder up, so that its working directory has a name.
type underRoot struct{ effect.Handler }

func (underRoot) Process() effect.Process { return effect.Process{} }

func whole(d disk) map[string]string {
	return tree(disk{d.TestingT, underRoot{d.Handler}}, "workspace", map[string]string{})
}

func TestOverlayActsAsItsBaseWould(t *testing.T) {
	ops := []effect.Op{
		effect.Stat, effect.List, effect.Read, effect.ReadLink, effect.Write, effect.Write, effect.Truncate,
		effect.Mkdir, effect.Remove, effect.Rmdir, effect.Rename, effect.Rename, effect.Symlink, effect.Chmod,
	}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		name := func() (p string) {
			for range 1 + random.IntN(3) {
				p = path.Join(p, string(rune('a'+random.IntN(3))))
			}
			return p
		}
		direct, base := furnished(t), furnished(t)
		before, overlay := whole(base), effects.NewOverlay(base.Handler, time.Time{})
		view := disk{t, overlay}
		for range 30 {
			op := effect.FileOp{
				Op: ops[random.IntN(len(ops))], Path: name(), Target: name(), Flags: effect.WriteFlags(random.IntN(16)),
				Mode: 0o750, Offset: random.Int64N(4), Size: random.Int64N(20), Data: []byte("new")[:random.IntN(4)],
			}
			want, wantCode := direct.try(op)
			got, gotCode := view.try(op)
			want.Info.ID, got.Info.ID = 0, 0
			want.Data, got.Data = append([]byte{}, want.Data...), append([]byte{}, got.Data...) // nil is as good as empty
			require.Equal(t, wantCode, gotCode, "seed %d: %+v", seed, op)
			require.Equal(t, want, got, "seed %d: %+v", seed, op)
		}
		listed, after := map[string]bool{}, whole(direct)
		for _, change := range overlay.Changes() {
			listed[change.Path] = true
		}
		require.Equal(t, after, whole(view), "seed %d", seed)
		require.Equal(t, before, whole(base), "seed %d", seed)
		for _, paths := range []map[string]string{before, after} {
			for p := range paths {
				require.True(t, before[p] == after[p] || listed[p], "seed %d: %s is not among the changes", seed, p)
			}
		}
	}
}
