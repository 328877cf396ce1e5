package modules_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/modules/effects"
)

const openPolicy = `{"risk_flow_rules": [{"action": "Allow"}], "grants": {"read": ["."], "write": ["."], "delete": ["."]}}`

func TestFileScriptsGiveTheSameOutputInMemory(t *testing.T) {
	scripts, err := filepath.Glob("../testdata/files/*.rb")
	require.NoError(t, err)
	require.NotEmpty(t, scripts)
	for _, script := range scripts {
		t.Run(filepath.Base(script), func(t *testing.T) {
			source, err := os.ReadFile(script)
			require.NoError(t, err)
			want, err := os.ReadFile(strings.TrimSuffix(script, ".rb") + ".out")
			require.NoError(t, err)
			memory := &effects.Memory{}
			require.NoError(t, memory.CopyFS(os.DirFS("../testdata/files/workspace")))
			in := interpreter(t, parsePolicy(t, openPolicy, memory.Process().Dir), memory, adjutant.Config{})
			_, err = in.Eval(t.Context(), filepath.Base(script), string(source))
			require.NoError(t, err)
			assert.Equal(t, string(want), memory.Stdout())
		})
	}
}

func TestNothingLeavesTheGrants(t *testing.T) {
	s := newSandbox(t, openPolicy, effects.Options{}, map[string]string{"a": "a", "tree/b": "b", "../outside/b": "secret"})
	require.NoError(t, os.Symlink("../outside", s.path("folder")))
	require.NoError(t, os.Symlink("../outside/b", s.path("file")))
	require.NoError(t, os.Symlink("../outside/new", s.path("dangling")))
	before := s.contents()
	s.raises(grantDenied,
		`File.read("../outside/b")`, `File.read("file")`, `File.read("folder/b")`, `File.read("folder/../outside/b")`,
		`File.exist?("../outside/b")`, `File.size("file")`, `File.foreach("file") {}`, `Pathname("file").read`,
		`File.write("dangling", "x")`, `File.open("file", "a")`, `File.truncate("file", 0)`, `File.chmod(0, "file")`,
		`File.delete("a", "folder/b")`, `File.rename("a", "folder/a")`, `File.rename("folder/b", "mine")`,
		`File.symlink("../outside/b", "link")`, `Dir.children("folder")`, `Dir.chdir("..")`, `Dir.mkdir("../new")`,
		`Dir.glob("../*")`, `Dir.glob("folder/*")`, `Dir.glob("b", base: "folder")`, `Find.find("../outside") {}`,
		`FileUtils.cp("file", "mine")`, `FileUtils.cp("a", "folder")`, `FileUtils.cp_r("tree/.", "folder")`,
		`FileUtils.rm_rf("..")`, `FileUtils.rm_rf("folder/")`, `FileUtils.mkdir_p("../new/deep")`, `FileUtils.touch("dangling")`,
		`IO.copy_stream("file", "mine")`, `Tempfile.create("t", "..")`, `ARGV << "file"; gets`,
	)
	assert.Equal(t, before, s.contents())

	s.prints("[\"tree/b\"]\n", `p Dir.glob("*/b")`)
	s.prints("", `FileUtils.rm_rf("folder")`)
	assert.FileExists(t, s.path("../outside/b"))
}

func TestNoGrantImpliesAnother(t *testing.T) {
	s := newSandbox(t, `{"grants": {"read": ["in", "both"], "write": ["out", "both"], "delete": ["out"]}}`,
		effects.Options{}, map[string]string{"in/a": "a", "out/b": "b", "both/c": "c"})
	before := s.contents()
	s.raises(grantDenied,
		`File.write("in/a", "")`, `File.open("in/a", "r+")`, `File.open("in/a", File::RDONLY | File::TRUNC)`,
		`File.read("out/b")`, `File.open("out/b", "a+")`, `File.delete("both/c")`, `FileUtils.mv("in/a", "out")`,
		`File.rename("out/b", "both/b")`,
	)
	s.prints("c", `print File.read("both/c", mode: "w+")`)
	assert.Equal(t, before, s.contents())
	s.prints("", `FileUtils.mkdir_p("out/x/y"); FileUtils.cp("in/a", "out/x"); File.rename("out/b", "out/x/y/b")`)
}

func TestARecursiveCallIsJudgedWholeFirst(t *testing.T) {
	s := newSandbox(t, `{
		"action_rules": [{"subject": {"kind": "File", "pattern_type": "glob", "pattern": "**/keep"}, "action": "Reject"}, {"action": "Allow"}],
		"grants": {"read": ["."], "write": ["."], "delete": ["."]}
	}`, effects.Options{}, map[string]string{"tree/a": "", "tree/m/keep/x": "", "tree/z": ""})
	before := s.contents()
	s.raises(flowRejected,
		`FileUtils.rm_rf("tree")`, `Pathname("tree").rmtree`, `FileUtils.cp_r("tree", "copy")`, `FileUtils.mv("tree", "moved")`,
		`File.rename("tree", "moved")`, `FileUtils.chmod_R(0, "tree")`, `Dir.glob("**/*") { |name| File.write("seen", name) }`,
	)
	s.raises("ArgumentError", `FileUtils.cp_r("tree", "tree/m")`)
	assert.Equal(t, before, s.contents())
}

func TestThePolicyAndTheKeyAreOutOfReach(t *testing.T) {
	s := newSandbox(t, openPolicy, effects.Options{}, map[string]string{"audit/policy.json": "{}", "audit/key": "k", "new/policy.json": ""})
	require.NoError(t, os.Symlink("audit", s.path("link")))
	before := s.contents()
	for _, source := range []string{
		`File.write("link/policy.json", "")`, `File.delete("audit/policy.json")`, `File.rename("new/policy.json", "audit/policy.json")`,
		`File.rename("audit", "old")`, `FileUtils.rm_rf("audit")`, `FileUtils.cp_r("new/.", "audit")`,
		`File.read("link/key")`, `FileUtils.cp_r("audit", "copy")`,
	} {
		decisions := s.eval(source).Decisions
		if assert.Len(t, decisions, 1, source) {
			assert.Equal(t, "protected", decisions[0].Rule, source)
		}
	}
	if failure := s.eval(`load "./audit/key"`).Error; assert.NotNil(t, failure) {
		assert.Contains(t, failure.Hint, "no grant lets")
	}
	assert.Equal(t, before, s.contents())
}

func TestAPipeIsRefused(t *testing.T) {
	s := newSandbox(t, openPolicy, effects.Options{}, nil)
	require.NoError(t, exec.Command("mkfifo", s.path("pipe")).Run())
	s.raises("Errno::EPERM", `File.read("pipe")`, `File.write("pipe", "x")`, `FileUtils.cp("pipe", "copy")`)
}

func TestChdirMovesOnlyTheScript(t *testing.T) {
	s := newSandbox(t, openPolicy, effects.Options{}, map[string]string{"sub/a": "inside"})
	before, _ := os.Getwd()
	s.prints("inside", `Dir.chdir("sub"); print File.read("a")`)
	after, _ := os.Getwd()
	assert.Equal(t, before, after)
}

func TestTemporaryFilesNeedNoGrant(t *testing.T) {
	s := newSandbox(t, `{}`, effects.Options{}, nil)
	s.prints("x", `Dir.mktmpdir { |dir| File.write("#{dir}/a", "x"); print File.read("#{dir}/a") }`)
	s.raises(grantDenied, `Dir.children("#{Dir.tmpdir}/..")`)
}

func TestHandlesCloseWhenTheRunEnds(t *testing.T) {
	s := newSandbox(t, openPolicy, effects.Options{}, nil)
	s.raises("RuntimeError", `log = File.open("log", "w"); log.write("kept"); raise "stop"`)
	assert.Equal(t, "kept", s.contents()["/work/log"])
	s.raises("IOError", `log.write("late")`)
	assert.Equal(t, adjutant.StatusLimit, s.eval(`loop { File.open("log") }`).Status)
}

func TestALargeFileStreamsUnderOneDecision(t *testing.T) {
	s := newSandbox(t, openPolicy, effects.Options{}, nil)
	result := s.prints("48000000\n", `
		line = "x" * 999 + "\n"
		File.open("big", "w") { |f| 48_000.times { f.puts line } }
		total = 0
		File.foreach("big") { |row| total += row.size }
		p total`)
	assert.Len(t, result.Decisions, 2)
	assert.Equal(t, adjutant.StatusLimit, s.eval(`File.read("big")`).Status)
	assert.Equal(t, adjutant.StatusLimit, s.eval(`File.open("big") { |f| f.gets("never") }`).Status)
}

// Under data tracking nothing but the file's or stream's own label can stop these.
func TestLabelsFollowFilesAndStreams(t *testing.T) {
	const policy = `{
		"tracking": "data",
		"sensitivity_patterns": [{"kind": "File", "pattern_type": "glob", "pattern": "**/token", "priority": 0, "sensitivity": "High"}],
		"risk_flow_rules": [{"subject": {"kind": "File", "pattern_type": "glob", "pattern": "out/**"}, "action": "Reject"}, {"action": "Allow"}],
		"grants": {"read": ["."], "write": ["."], "delete": ["."]}
	}`
	for _, leak := range []string{
		`File.write("s/a", secret); leak File.read("s/a")`,
		`File.write("s/a", secret); leak File.size("s/a")`,
		`File.write("s/a", secret); leak File.stat("s/a").size`,
		`File.open("s/a", "w") { |f| f << secret }; leak File.readlines("s/a")[0]`,
		`File.write("s/a", secret); File.rename("s", "t"); leak File.read("t/a")`,
		`File.write("s/a", secret); leak File.open("s/a", "a", &:pos)`,
		`f = File.open("s/public"); File.write("s/public", secret); leak f.read`,
		`f = File.open("s/public"); File.write("s/public", secret); File.delete("s/public"); leak f.read`,
		`f = File.open("s/a", "w"); File.rename("s/a", "out/a"); f.write(secret)`,
		`f = File.open("s/a", "w"); f.write(secret); File.rename("s/a", "out/a")`,
		`f = File.open("out/a", "w"); f.write("public"); f.write(secret)`,
		`f = File.open("out/a", "w"); f.seek(secret.size); f.write("x")`,
		`f = File.open("s/public"); g = f.dup; f.read(secret.size); leak g.getc`,
		`FileUtils.cp_r("private", "s/copy"); leak File.read("s/copy/deep/token")`,
		`FileUtils.mv("private/deep/token", "s/a"); leak File.read("s/a")`,
		`FileUtils.cp_r("private", "out")`,
		`File.rename("private", "out/moved")`,
		`File.symlink("../private", "out/link")`,
		`IO.copy_stream("private/deep/token", "out/a")`,
		`File.write("s/#{secret}", ""); leak Dir.children("s")[0]`,
		`File.write("s/#{secret}", ""); leak Dir.glob("s/*")[0]`,
		`File.write("s/#{secret}", ""); leak File.exist?("s/pub")`,
		`File.symlink("../s/#{secret}lic", "s/link"); leak File.read("s/link")`,
		`File.chmod(0o600 + secret.size, "s/public"); leak File.stat("s/public").mode`,
		`File.truncate("s/public", secret.size); leak File.read("s/public")`,
		`Dir.mkdir("pub"); Dir.chdir(secret); d = Dir.pwd; Dir.chdir(".."); leak d`,
		`leak FileUtils.cmp("private/deep/token", "s/public")`,
		`leak Pathname(secret).basename.to_s`,
		`io = StringIO.new("abcdef"); io.pos = secret.size; leak io.getc`,
		`text = +""; StringIO.new(text).puts(secret); leak text`,
		`ENV["A"] = secret; leak ENV["A"]`,
		`ENV[secret] = "1"; leak ENV.keys[0]`,
		`ENV.update("A" => secret); leak ENV.to_h["A"]`,
		`Tempfile.create { |f| f.write(secret); leak File.read(f.path) }`,
	} {
		s := newSandbox(t, policy, effects.Options{}, map[string]string{"private/deep/token": "pub", "s/public": "abcdef", "out/.keep": ""})
		s.prints("", `secret = File.read("private/deep/token"); def leak(value) = File.write("out/leak", value); leak File.read("s/public")`)
		s.raises(flowRejected, leak)
	}
}

func TestNoScriptMakesAProgramRunAsItsOwner(t *testing.T) {
	s := newSandbox(t, openPolicy, effects.Options{}, map[string]string{"a": "a"})
	s.raises("Errno::EPERM", `File.chmod(0o4755, "a")`, `FileUtils.chmod("g+s", "a")`, `FileUtils.install("a", "b", mode: 0o4755)`)
	s.prints("[false, false]\n", `p [File.setuid?("a"), File.setgid?("a")]`)
}
