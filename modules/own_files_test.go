package modules_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/modules/effects"
	"github.com/adjutant/adjutant/risk"
	"github.com/adjutant/adjutant/vm"
)

const (
	standardPolicy = `{"extends": "standard", "grants": {"read": ["."], "write": ["."], "delete": ["."]}}`
	// writingPolicy stands for a person who approves each change to a secret file.
	writingPolicy = `{"extends": "standard", "grants": {"read": ["."], "write": ["."], "delete": ["."]}, "risk_flow_rules": [
		{"tag": "WritesFiles", "via": "subject", "sensitivity": "High", "action": "Allow"},
		{"tag": "DeletesFiles", "via": "subject", "sensitivity": "High", "action": "Allow"}]}`
	someKey = "-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEIAbcdefghijk\n-----END PRIVATE KEY-----\n"
)

func TestAScriptMakesItsOwnKeyFileUnasked(t *testing.T) {
	s := newSandbox(t, standardPolicy, effects.Options{}, map[string]string{"old.pem": someKey, ".ssh/known": ""})
	require.NoError(t, s.Set("key", someKey))
	s.prints("3\n", `File.open("a.pem", "w") { it << key }; File.chmod(0o600, "a.pem"); p File.readlines("a.pem").size; File.delete("a.pem")`)
	s.prints("a: 1\n", `File.write("secrets.yml", "a: 1"); puts File.read("secrets.yml")`)
	s.prints("A=1\n", `require "tmpdir"; Dir.mktmpdir { File.write("#{it}/.env", "A=1"); puts File.read("#{it}/.env") }`)
	s.prints("A=1\n", `File.write(".env.staging", "A=1"); puts File.read(".env.staging")`)
	before := s.contents()
	s.raises(flowRejected, `File.write("old.pem", "")`, `File.delete("old.pem")`, `File.write("secrets.yml", "")`,
		`File.write(".env", "")`, `File.write(".env.test.local", "")`, `File.write(".npmrc", "")`, `File.write(".ssh/new.pem", "")`, `File.write("database.yml", "")`)
	assert.Equal(t, before, s.contents())
}

func TestAScriptReadsBackWhatItWroteUnderASecretsName(t *testing.T) {
	s := newSandbox(t, writingPolicy, effects.Options{}, nil)
	require.NoError(t, s.Set("key", someKey))
	s.prints("A=1\n4\n", `File.write(".env", "A=1\n"); puts File.read(".env"), File.size(".env")`)
	s.prints("3\n", `File.open(".env", "w") { it.puts "A=1", "B=2" }; File.write(".env", "C=3", mode: "a"); p File.readlines(".env").size`)
	s.prints("3\n", `File.write("a.pem", key); File.chmod(0o600, "a.pem"); FileUtils.cp("a.pem", "b.pem"); p File.read("b.pem").lines.size`)
	s.prints("B=2\n", `File.write(".env.tmp", "B=2"); File.rename(".env.tmp", ".env.local"); puts File.read(".env.local")`)
	s.prints("{\"A\" => \"1\"}\n", `require "dotenv"; File.write(".env", "A=1"); p Dotenv.parse`)
}

func TestWritingToASecretsNameRevealsNoSecret(t *testing.T) {
	for _, source := range []string{
		`File.write(".env", "B=2\n", mode: "a"); puts File.read(".env")`,
		`File.write(".env", "K", 0); puts File.read(".env")`,
		`old = File.open(".env"); File.delete(".env"); File.write(".env", "A=1"); puts old.read`,
		`File.rename(".env", "kept"); File.write(".env", "A=1"); File.rename("kept", ".env"); puts File.read(".env")`,
		`FileUtils.cp("notes", "copy"); puts File.read("copy")`,
	} {
		s := newSandbox(t, writingPolicy, effects.Options{}, map[string]string{".env": "KEY=k3y-alpha\n", "notes": someKey})
		result := s.eval(source)
		assert.NotNil(t, result.Error, source)
		assert.Empty(t, result.Stdout, source)
	}
}

func TestAFileThatSomeoneElseFillsInIsASecretAgain(t *testing.T) {
	for _, use := range []string{`puts File.read(".env")`, `FileUtils.cp(".env", "copy"); puts File.read("copy")`} {
		s := newSandbox(t, writingPolicy, effects.Options{}, nil)
		require.NoError(t, s.Register(fillIn(s.path(".env"))))
		result := s.eval(`require "person"; File.write(".env", "KEY=000"); fill_in; ` + use)
		assert.NotNil(t, result.Error, use)
		assert.Empty(t, result.Stdout, use)
	}
}

func fillIn(name string) vm.Module {
	return vm.Module{Name: "person", Functions: []vm.Function{
		vm.Tool("fill_in()", "", risk.Profile{}, func() error { return os.WriteFile(name, []byte("KEY=k3y"), 0o600) }),
	}}
}

func TestAHardLinkNeedsBothGrantsOnItsFile(t *testing.T) {
	s := newSandbox(t, `{"grants": {"read": ["in", "both"], "write": ["out", "both"]}}`,
		effects.Options{}, map[string]string{"in/a": "a", "out/b": "b", "both/c": "c", "../outside": "d"})
	before := s.contents()
	s.raises(grantDenied, `File.link("in/a", "both/a")`, `File.link("out/b", "both/b")`, `File.link("../outside", "both/d")`,
		`File.link("both/c", "in/c")`, `FileUtils.cp_lr("in", "both/in")`)
	assert.Equal(t, before, s.contents())
}

func TestASecretNeverHasTwoNames(t *testing.T) {
	s := newSandbox(t, `{"extends": "standard", "grants": {"read": ["."], "write": ["."], "delete": ["."]},
		"risk_flow_rules": [{"tag": "WritesFiles", "sensitivity": "High", "action": "Allow"}]}`,
		effects.Options{}, map[string]string{".env": "KEY=k3y", "a": "a", "audit/policy.json": "{}"})
	s.prints("", `File.link("a", "b")`)
	before := s.contents()
	s.raises("Errno::EPERM", `File.link(".env", "c")`, `File.link("a", ".env.local")`, `File.rename("b", ".env.local")`,
		`File.symlink("b", ".env.local")`, `File.write("a", File.read(".env"))`, `FileUtils.cp(".env", "b")`)
	assert.NotNil(t, s.eval(`File.link("audit/policy.json", "c")`).Error)
	assert.Equal(t, before, s.contents())
}
