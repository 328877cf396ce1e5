//go:build unix

package effects_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/vm/effect"
)

func TestPipesAreRefused(t *testing.T) {
	d := disk{t, realHandler(t, effects.Options{})}
	require.NoError(t, syscall.Mkfifo(d.path("pipe"), 0o600))
	d.fails(effect.EPERM, effect.FileOp{Op: effect.Read, Path: "pipe", Size: 1})
	d.fails(effect.EPERM, effect.FileOp{Op: effect.Write, Path: "pipe", Flags: create})
	d.fails(effect.ENOTDIR, effect.FileOp{Op: effect.Read, Path: "pipe/x"})
}

func TestALinkSwappedInIsNeverFollowed(t *testing.T) {
	for judged, swap := range map[string][2]string{"open/key": {"open", "private"}, "key": {"key", "private/key"}} {
		d := disk{t, realHandler(t, effects.Options{})}
		d.mkdir("private")
		d.mkdir("open")
		d.write("private/key", "secret")
		d.write(judged, "public")
		d.link("link", swap[1])

		var done atomic.Bool
		var swapper sync.WaitGroup
		swapper.Go(func() {
			for name := swap[0]; !done.Load(); {
				for _, move := range [][2]string{{name, "aside"}, {"link", name}, {name, "link"}, {"aside", name}} {
					assert.NoError(t, os.Rename(d.path(move[0]), d.path(move[1])))
				}
			}
		})
		for range 2000 {
			result, _ := d.try(effect.FileOp{Op: effect.Read, Path: judged, Size: 6})
			assert.NotEqual(t, "secret", string(result.Data))
			d.try(effect.FileOp{Op: effect.Write, Path: judged, Flags: effect.Replace, Data: []byte("public")})
		}
		done.Store(true)
		swapper.Wait()
		assert.Equal(t, "secret", d.read("private/key"))
	}
}

func TestCloseRemovesTempDirs(t *testing.T) {
	h := effects.OS(effects.Options{})
	dir := disk{t, h}.do(effect.FileOp{Op: effect.TempDir}).Path
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "locked", "inner"), 0o700))
	require.NoError(t, os.Chmod(filepath.Join(dir, "locked"), 0))
	require.NoError(t, h.Close())
	assert.NoDirExists(t, dir)
}

func TestInputIsKeptAcrossACancelledRead(t *testing.T) {
	r, w := io.Pipe()
	h := realHandler(t, effects.Options{Stdin: r})
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	_, err := h.Read(ctx, 10)
	require.ErrorIs(t, err, context.DeadlineExceeded)
	go func() { _, _ = w.Write([]byte("late")) }()
	data, err := h.Read(t.Context(), 10)
	require.NoError(t, err)
	assert.Equal(t, "late", string(data))
}

func shell(h effect.Handler, script string) effect.Command {
	return effect.Command{Program: "sh", Args: []string{"-c", script}, Dir: h.Process().Dir}
}

func TestRun(t *testing.T) {
	t.Setenv("HOST_SECRET", "leaked")
	h := realHandler(t, effects.Options{})
	cmd := shell(h, `read line; echo "$line $GIVEN [$HOST_SECRET] $0"; pwd -P >&2; exit 3`)
	cmd.Args = append(cmd.Args, "$(two; words)")
	cmd.Stdin, cmd.Env = []byte("in\n"), map[string]string{"GIVEN": "yes", "PATH": "/nowhere"}
	exit, err := h.Run(t.Context(), cmd)
	require.NoError(t, err)
	assert.Equal(t, "in yes [] $(two; words)\n", string(exit.Stdout))
	assert.Equal(t, cmd.Dir+"\n", string(exit.Stderr))
	assert.Equal(t, 3, exit.Status)

	exit, err = h.Run(t.Context(), shell(h, `echo "[$HOST_SECRET]"; kill -TERM $$`))
	require.NoError(t, err)
	assert.Equal(t, "[]\n", string(exit.Stdout))
	assert.Equal(t, int(syscall.SIGTERM), exit.Signal)

	_, err = h.Run(t.Context(), effect.Command{Program: "no-such-program-here", Dir: cmd.Dir})
	assert.Equal(t, effect.ENOENT, effect.CodeOf(err))
}

func TestEndlessOutputIsCut(t *testing.T) {
	h := realHandler(t, effects.Options{MaxCommandOutput: 1000})
	_, err := h.Run(t.Context(), shell(h, `while :; do echo flood; done`))
	assert.Equal(t, effect.TooLarge, effect.CodeOf(err))
}

// The grandchild holds a pipe open, so the pipe's end shows that it has died.
func TestDescendantsDieWithTheContext(t *testing.T) {
	h := realHandler(t, effects.Options{})
	alive := filepath.Join(h.Process().Dir, "alive")
	require.NoError(t, syscall.Mkfifo(alive, 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	failed := make(chan error, 1)
	go func() {
		cmd := shell(h, `sleep 60 >alive & wait`)
		cmd.Unconfined = true // a confined program cannot open our pipe
		cmd.Env = map[string]string{"PATH": os.Getenv("PATH")}
		_, err := h.Run(ctx, cmd)
		failed <- err
	}()
	pipe, err := os.Open(alive)
	require.NoError(t, err)
	defer func() { _ = pipe.Close() }()
	cancel()
	require.ErrorIs(t, <-failed, context.Canceled)
	_ = pipe.SetReadDeadline(time.Now().Add(20 * time.Second)) // not every system has deadlines on pipes
	_, err = io.ReadAll(pipe)
	assert.NoError(t, err)
}
