package adjutant_test

import (
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/ifc"
	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/vm/effect"
)

// folderContents maps each path under dir to its mode and content.
func folderContents(t *testing.T, dir string) map[string]string {
	t.Helper()
	contents := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		require.NoError(t, err)
		info, err := entry.Info()
		require.NoError(t, err)
		if contents[name] = info.Mode().String(); info.Mode().IsRegular() {
			contents[name] += readFile(t, filepath.Join(dir, name))
		}
		return nil
	}))
	return contents
}

func journalingIn(t *testing.T, dir string) *adjutant.Interpreter {
	t.Helper()
	policy, err := ifc.Standard().WithGrants(ifc.Grants{Read: []string{dir}, Write: []string{dir}, Delete: []string{dir}})
	require.NoError(t, err)
	handler := effects.OS(effects.Options{Dir: dir, Location: time.UTC})
	t.Cleanup(func() { require.NoError(t, handler.Close()) })
	in, err := adjutant.New(adjutant.Config{Policy: policy, Decide: deny, Effects: handler, Journal: true, Value: adjutant.ValueDropped})
	require.NoError(t, err)
	return in
}

func mustRehearse(t *testing.T, in *adjutant.Interpreter, source string) *adjutant.Plan {
	t.Helper()
	plan, err := in.Rehearse(t.Context(), "turn.rb", source)
	require.NoError(t, err)
	sealed, err := plan.Seal(sealKey)
	require.NoError(t, err)
	opened, err := adjutant.OpenPlan(sealed, sealKey)
	require.NoError(t, err)
	require.Equal(t, plan.Text(), opened.Text())
	return opened
}

func TestApplyingDoesWhatARunDoes(t *testing.T) {
	scripts, err := filepath.Glob("testdata/files/*.rb")
	require.NoError(t, err)
	require.NotEmpty(t, scripts)
	sources := map[string]string{"temporary": `require "tmpdir"; require "fileutils"
		Dir.mktmpdir { |d| File.write("#{d}/a", "x"); FileUtils.mv("#{d}/a", "moved"); p Dir.children(d) }
		folder = Dir.children(".").sort.find { File.directory?(_1) }
		File.rename(folder, "renamed"); p Dir.glob("renamed/**/*"), File.exist?(folder)`}
	for _, script := range scripts {
		sources[filepath.Base(script)] = readFile(t, script)
	}
	for name, source := range sources {
		t.Run(name, func(t *testing.T) {
			direct, dir := t.TempDir(), t.TempDir()
			require.NoError(t, os.CopyFS(direct, os.DirFS("testdata/files/workspace")))
			require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/files/workspace")))
			want, before := mustEval(t, journalingIn(t, direct), source), folderContents(t, dir)

			plan := mustRehearse(t, journalingIn(t, dir), source)
			require.Equal(t, before, folderContents(t, dir))
			assert.Equal(t, want.Stdout, plan.Result.Stdout)

			result, err := journalingIn(t, dir).Apply(t.Context(), plan)
			require.NoError(t, err)
			assert.Equal(t, want.Stdout, result.Stdout)
			after := folderContents(t, dir)
			assert.Equal(t, folderContents(t, direct), after)

			listed := map[string]bool{}
			root, err := filepath.EvalSymlinks(dir)
			require.NoError(t, err)
			for _, f := range plan.Files {
				listed[strings.TrimPrefix(f.Path, filepath.ToSlash(root)+"/")] = true
			}
			for _, contents := range []map[string]string{before, after} {
				for name := range contents {
					assert.True(t, before[name] == after[name] || listed[name], "the plan lacks %s", name)
				}
			}
		})
	}
}

func TestRehearsingChangesNothing(t *testing.T) {
	b := newBank(t)
	in := b.interpreter(t)
	mustEval(t, in, `require "bank"; list = [1]; pay(1); nil`)
	plan := mustRehearse(t, in, `list << 2; File.write("out.txt", list.inspect + rand.to_s); puts pay(7)["number"]; File.read("out.txt")`)
	assert.True(t, plan.Complete)
	assert.Equal(t, "0\n", plan.Result.Stdout)
	assert.Equal(t, map[string]any{"amount": 7.0}, plan.Calls[1].Arguments)
	assert.Equal(t, ifc.Ask, plan.Calls[1].Action)
	assert.Equal(t, []int{1}, b.paid)
	assert.Empty(t, b.world.Stdout())
	list, _, err := in.Get("list")
	require.NoError(t, err)
	assert.Equal(t, []any{int64(1)}, list)

	result, err := in.Apply(t.Context(), plan)
	require.NoError(t, err)
	assert.Equal(t, "2\n", result.Stdout, "the script is given the real answer")
	assert.Equal(t, []int{1, 7}, b.paid)
	assert.Equal(t, plan.Result.Value, b.file(t, "out.txt"))
	_, err = in.Apply(t.Context(), plan)
	require.ErrorIs(t, err, adjutant.ErrDiverged)

	restored := b.interpreter(t)
	require.NoError(t, restored.Restore(t.Context(), carried(t, in)))
	assert.Equal(t, "[1, 2]", mustEval(t, restored, "list.inspect").Value)
}

func TestApplyRefusesBeforeTheFirstEffect(t *testing.T) {
	const script = `require "bank"; require "net/http"; require_relative "lib"
		File.write("first.txt", "x"); pay(1)
		File.read("page.txt"); File.exist?("absent"); Dir.children("sub"); Net::HTTP.get(URI("http://example.com/"))
		File.write("old.txt", "new"); File.delete("doomed.txt")`
	write := func(name string) func(*bank, *adjutant.Plan) {
		return func(b *bank, _ *adjutant.Plan) { require.NoError(t, b.world.WriteFile(name, "# other")) }
	}
	for name, change := range map[string]func(*bank, *adjutant.Plan){
		"nothing": nil, "read": write("page.txt"), "absent": write("absent"), "listed": write("sub/b"),
		"overwritten": write("old.txt"), "deleted": write("doomed.txt"), "created": write("first.txt"), "loaded": write("lib.rb"),
		"served": func(b *bank, _ *adjutant.Plan) { b.mood = "other" },
		"denied": func(b *bank, _ *adjutant.Plan) { b.answers = []ifc.Answer{ifc.Deny} },
		"edited": func(_ *bank, p *adjutant.Plan) { p.Files = p.Files[1:] },
	} {
		t.Run(name, func(t *testing.T) {
			b := newBank(t)
			b.world.Serve = func(effect.Request) (effect.Response, error) { return effect.Response{Body: []byte(b.mood)}, nil }
			for _, name := range []string{"lib.rb", "sub/a", "old.txt", "doomed.txt"} {
				require.NoError(t, b.world.WriteFile(name, "# first"))
			}
			plan := mustRehearse(t, b.interpreter(t), script)
			if change != nil {
				change(b, plan)
			}
			result, err := b.interpreter(t).Apply(t.Context(), plan)
			if change == nil {
				require.NoError(t, err)
				return
			}
			require.ErrorContains(t, err, "nothing was done")
			assert.Nil(t, result)
			assert.Empty(t, b.paid)
			first, _ := b.world.ReadFile("first.txt")
			assert.NotEqual(t, "x", first)
		})
	}
}

func TestApplyStopsAScriptThatLeavesItsPlan(t *testing.T) {
	b := newBank(t)
	in := b.interpreter(t)
	plan := mustRehearse(t, in, `require "bank"; File.delete("page.txt") if pay(1)["number"] > 0; File.write("done", "")`)
	result, err := in.Apply(t.Context(), plan)
	require.ErrorIs(t, err, adjutant.ErrDiverged)
	assert.Equal(t, "left-plan", result.Error.Code)
	assert.Equal(t, "a page\n", b.file(t, "page.txt"))
	require.NoError(t, b.interpreter(t).Restore(t.Context(), carried(t, in)))
	assert.Equal(t, []int{1}, b.paid)
}

func TestIncompletePlans(t *testing.T) {
	for call, reason := range map[string]string{
		`visit(1) { 2 }`: "visit", `system("make", "all")`: "a program",
		`Net::HTTP.post(URI("http://example.com/a"), "body")`: "other than GET",
	} {
		b := newBank(t)
		b.world.Serve = func(effect.Request) (effect.Response, error) { panic("a request was made") }
		b.world.Programs = map[string]func(effect.Command) effect.Exit{"make": func(effect.Command) effect.Exit { panic("it ran") }}
		in := b.interpreter(t)
		plan := mustRehearse(t, in, "require 'bank'; require 'net/http'; File.write('a', 'b')\nbegin; "+call+"; rescue Exception; end; File.write('c', 'd')")
		assert.False(t, plan.Complete)
		assert.Equal(t, adjutant.StatusIncomplete, plan.Result.Status)
		assert.Equal(t, 2, plan.Result.Error.Line)
		assert.Contains(t, plan.Result.Error.Message, reason)
		assert.Len(t, plan.Files, 1)
		require.Len(t, plan.Calls, 2)
		assert.NotEmpty(t, plan.Calls[1].Arguments)
		assert.Zero(t, b.visits)
		_, err := in.Apply(t.Context(), plan)
		require.ErrorContains(t, err, "incomplete")
	}
}

func TestAPlanShowsNoWithheldData(t *testing.T) {
	const secret = `s = File.read("secret.txt").chomp; `
	for _, source := range []string{
		secret + `File.write("copy.txt", s)`,
		secret + `File.write(s, "x")`,
		secret + `File.symlink(s, "link")`,
		secret + `File.write("bits", s.chars.map { |c| ("0".."z").find { _1 == c } }.join)`,
		secret + `require "net/http"; Net::HTTP.get(URI("http://example.com/" + s))`,
		secret + `require "bank"; visit(s) {}`,
		secret + `system("make", s)`,
		`File.write("secret.txt", "new")`,
		`File.write("secret.txt", "more", mode: "a")`,
		`File.rename("secret.txt", "moved.txt")`,
		`require "fileutils"; FileUtils.cp("secret.txt", "page.txt")`,
		`File.write("/drop/unreadable", "new")`,
		`File.write("/drop/unreadable", "more", mode: "a")`,
	} {
		b := newBank(t)
		require.NoError(t, b.world.WriteFile("/drop/unreadable", "hunter2\n"))
		plan := mustRehearse(t, b.interpreter(t), source)
		shown, err := json.Marshal(plan)
		require.NoError(t, err)
		assert.NotContains(t, string(shown)+plan.Text(), "hunter2", source)
		assert.True(t, plan.Withheld, source)
	}
}

func TestWhatAPlanShowsRaisesControl(t *testing.T) {
	b := newBank(t)
	in := b.interpreter(t)
	assert.Contains(t, mustRehearse(t, in, `File.write("page.txt", "new\n"); nil`).Text(), "-a page")
	restored := b.interpreter(t)
	require.NoError(t, restored.Restore(t.Context(), carried(t, in)))
	for _, in := range []*adjutant.Interpreter{in, restored} {
		assert.Equal(t, []ifc.Provenance{{Kind: ifc.File, Origin: "/workspace/page.txt", Sensitivity: ifc.Elevated}}, mustEval(t, in, "1").Control)
	}
}

var writeFixtures = flag.Bool("write-fixtures", false, "write the journals and plans that testdata/formats lacks")

// TestFormats keeps the files of each version usable.
func TestFormats(t *testing.T) {
	const script = `require "bank"; File.write("page.txt", File.read("page.txt") + "#{rand(100)}\n"); puts "paying"; pay(3); nil`
	fixture := func(name string, made func() ([]byte, error)) []byte {
		name = filepath.Join("testdata", "formats", name)
		if *writeFixtures && !exists(name) {
			data, err := made()
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(name, data, 0o644))
		}
		return []byte(readFile(t, name))
	}
	b := newBank(t)
	plan := mustRehearse(t, b.under(t, `"grants"`, `"extends": "none", "grants"`), script)
	old, err := adjutant.OpenPlan(fixture("v1.plan", func() ([]byte, error) { return plan.Seal(sealKey) }), sealKey)
	require.NoError(t, err)
	_, err = b.interpreter(t).Apply(t.Context(), old)
	require.NoError(t, err)
	assert.Equal(t, []int{3}, b.paid)

	plan.Result.Usage = adjutant.Usage{}
	plan.Calls[len(plan.Calls)-1].Irreversible = false // the key is newer than the fixture
	shown, err := json.MarshalIndent(plan, "", "  ")
	require.NoError(t, err)
	assert.JSONEq(t, string(fixture("v1.plan.json", func() ([]byte, error) { return append(shown, '\n'), nil })), string(shown))

	for _, name := range []string{"v1.journal", "v2.paused.journal"} {
		b = newBank(t)
		j, err := adjutant.OpenJournal(fixture(name, func() ([]byte, error) {
			b.answers = []ifc.Answer{ifc.Later}
			in := b.interpreter(t)
			_, _ = in.Eval(t.Context(), "turn.rb", script)
			return carried(t, in).Seal(nil)
		}), nil)
		require.NoError(t, err)
		result, err := b.interpreter(t).Resume(t.Context(), j)
		require.NoError(t, err)
		assert.Equal(t, "paying\n", result.Stdout)
		assert.Equal(t, []int{3}, b.paid)
	}

	b = newBank(t)
	plan, err = adjutant.OpenPlan(fixture("v2.plan", func() ([]byte, error) {
		return mustRehearse(t, b.interpreter(t), script).Seal(sealKey)
	}), sealKey)
	require.NoError(t, err)
	_, err = b.interpreter(t).Apply(t.Context(), plan)
	require.NoError(t, err)
	assert.Equal(t, []int{3}, b.paid)
}

// Root may write where the owner may not, and a plan must say what a run would do.
func TestRehearsingInAReadOnlyFolder(t *testing.T) {
	const script = `p((File.write("locked/a", "x") rescue $!.class))`
	direct, dir := t.TempDir(), t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(direct, "locked"), 0o555))
	require.NoError(t, os.Mkdir(filepath.Join(dir, "locked"), 0o555))
	want := mustEval(t, journalingIn(t, direct), script)
	result, err := journalingIn(t, dir).Apply(t.Context(), mustRehearse(t, journalingIn(t, dir), script))
	require.NoError(t, err)
	assert.Equal(t, want.Stdout, result.Stdout)
	assert.Equal(t, folderContents(t, direct), folderContents(t, dir))
}

// mortal hides that its process is root's, so the view refuses what it would not.
type mortal struct{ effect.Handler }

func (m mortal) Process() effect.Process {
	p := m.Handler.Process()
	p.Superuser = false
	return p
}

func TestApplySkipsAChangeThatFailedInRehearsal(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "locked"), 0o555))
	policy, err := ifc.Standard().WithGrants(ifc.Grants{Write: []string{dir}})
	require.NoError(t, err)
	in, err := adjutant.New(adjutant.Config{Policy: policy, Decide: deny, Effects: mortal{effects.OS(effects.Options{Dir: dir})}, Journal: true})
	require.NoError(t, err)
	plan := mustRehearse(t, in, `File.write("locked/a", "x") rescue nil`)
	require.Empty(t, plan.Files)
	_, err = in.Apply(t.Context(), plan)
	require.NoError(t, err)
	assert.NoFileExists(t, filepath.Join(dir, "locked", "a"))
}
