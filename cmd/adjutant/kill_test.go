//go:build unix

package main

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/require"
)

var applyKills = flag.Int("kills", 6, "how many times the crash test kills apply")

const reorganise = `require "fileutils"
Dir["src/*.txt"].each_with_index do |name, i|
  case i % 4
  when 0 then File.write(name, File.read(name).upcase)
  when 1 then File.open(name, "a") { _1.puts "more" }
  when 2 then File.write("#{name}.tmp", "replaced"); File.rename("#{name}.tmp", name)
  else File.delete(name)
  end
end
File.open("large.bin", "w") { |f| 20.times { f.write("n" * 65_536); f.flush } }
FileUtils.mkdir_p("out/deep")
FileUtils.mv("docs", "out/deep/docs")
File.write("out/deep/docs/0.txt", "edited after the move")
FileUtils.rm_rf("cache")
File.symlink("out/deep/docs", "docs")
File.chmod(0o600, "src/0.txt")
`

// TestAKilledApplyLeavesTheOldTreeOrTheNew kills apply at random moments after it has
// begun its transaction, and sometimes kills the recovery too.
func TestAKilledApplyLeavesTheOldTreeOrTheNew(t *testing.T) {
	root := t.TempDir()
	dir, plan, state := filepath.Join(root, "app"), filepath.Join(root, "plan"), filepath.Join(root, "state")
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command("adjutant", append([]string{name, "--allow-read", ".", "--allow-write", ".", "--allow-delete", "."}, args...)...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + root, "XDG_STATE_HOME=" + state}
		return cmd
	}
	run := func(name string, args ...string) string {
		out, err := command(name, args...).CombinedOutput()
		require.NoError(t, err, "%s", out)
		return string(out)
	}
	tree := func() map[string]string {
		all := map[string]string{}
		require.NoError(t, filepath.Walk(dir, func(name string, info fs.FileInfo, err error) error {
			require.NoError(t, err)
			content, _ := os.ReadFile(name)
			all[name] = info.Mode().String() + string(content)
			return nil
		}))
		return all
	}
	write := func(name, text string) {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	for i := range 60 {
		write(fmt.Sprintf("%s/%d.txt", []string{"src", "docs", "src", "cache"}[i%4], i-i%2), fmt.Sprintln("old", i))
	}
	write("large.bin", strings.Repeat("o", 1<<20))

	// startApply returns once the transaction has saved its files, or apply has ended.
	startApply := func() (*exec.Cmd, chan error) {
		require.NoError(t, os.RemoveAll(state))
		cmd, ended := command("apply", plan), make(chan error, 1)
		require.NoError(t, cmd.Start())
		go func() { ended <- cmd.Wait() }()
		for len(ended) == 0 {
			if links, _ := filepath.Glob(state + "/adjutant/transactions/runs/*/[0-9]*"); len(links) > 0 {
				break
			}
			time.Sleep(200 * time.Microsecond)
		}
		return cmd, ended
	}
	old := tree()
	run("rehearse", "--out", plan, "-e", reorganise)
	_, ended := startApply()
	began := time.Now()
	require.NoError(t, <-ended)
	span, applied := time.Since(began), tree()
	run("undo", plan)
	require.Empty(t, cmp.Diff(old, tree()))

	random, outcomes := rand.New(rand.NewPCG(7, 8)), map[string]int{}
	for kills := 0; kills < *applyKills; {
		run("rehearse", "--out", plan, "-e", reorganise)
		cmd, ended := startApply()
		time.Sleep(time.Duration(random.Int64N(int64(span))))
		_ = cmd.Process.Kill()
		left := "ended first"
		if <-ended != nil {
			kills, left = kills+1, "killed half way"
			if found := tree(); cmp.Equal(found, old) || cmp.Equal(found, applied) {
				left = "killed with the tree whole"
			}
		} else {
			span = span * 9 / 10
		}
		if kills%3 == 0 {
			recovery := command("run", "-e", "1")
			require.NoError(t, recovery.Start())
			time.Sleep(time.Duration(random.Int64N(int64(span))))
			_ = recovery.Process.Kill()
			_ = recovery.Wait()
		}
		run("run", "-e", "1")
		if cmp.Equal(tree(), applied) {
			left += ", then new"
			run("undo", plan)
		}
		require.Empty(t, cmp.Diff(old, tree()), left)
		outcomes[left]++
	}
	t.Log(outcomes)
}
