package modules_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/internal/filelock"
	"github.com/adjutant/adjutant/modules/effects"
)

const replacePolicy = `{
	"sensitivity_patterns": [{"kind": "File", "pattern": ".env", "priority": 0, "sensitivity": "High"}],
	"risk_flow_rules": [{"tag": "WritesFiles", "sensitivity": "High", "via": "data", "action": "Reject"}, {"action": "Allow"}],
	"grants": {"read": ["."], "write": ["."]}
}`

func TestARefusalDoesNotEmptyAFile(t *testing.T) {
	for source, want := range map[string]string{
		`File.open("conf", "w") { |f| f.puts File.read(".env") }`:                                            "old",
		`File.open("conf", "w") { |f| f.puts "#" * 100_000; f.puts File.read(".env") }`:                      "old",
		`File.open("conf", "w") { |f| f.puts "head"; f.puts File.read(outside) }`:                            "old",
		`File.open("conf", "w") { |f| f.chmod(0o600); f.write File.read(".env") }`:                           "old",
		`File.open("conf", "r+") { |f| f.truncate(0); f.write File.read(".env") }`:                           "old",
		`require "zlib"; Zlib::GzipWriter.open("conf") { it.write File.read(".env") }`:                       "old",
		`File.open("conf", "r+") { |f| f.truncate(0); f.write "n"; f.rewind; f.write f.read + f.size.to_s }`: "nn1",
		`f = File.open("conf", "w"); f.puts "head"; f.puts File.read(".env")`:                                "old",
		`f = File.open("conf", "w"); begin; f.puts "head"; File.read(outside); ensure; f.close; end`:         "old",
		`File.open("conf", "w") { |f| f.puts File.read(".env") rescue nil }`:                                 "old",
		`IO.copy_stream(".env", "conf")`:                                                                     "old",
		`require "csv"; CSV.open("conf", "w") { |rows| rows << ["a"]; rows << [File.read(outside)] }`:        "old",

		`File.open("conf", "w") { |f| f.print "new"; f.puts File.read(".env") rescue nil }`:               "new",
		`File.open("conf", "w") { |f| f.print "new"; f.flush; File.read(outside) }`:                       "new",
		`begin; File.read(outside); rescue GrantDeniedError; File.open("conf", "w") { _1 << "new" }; end`: "new",
		`f = File.open("conf", "w"); f.print "new"; File.read(outside) rescue nil`:                        "new",
		`File.open("conf", "w") { |f| 9.times { f.print "n" * (1 << 20) } }`:                              strings.Repeat("n", 9<<20),
	} {
		s := newSandbox(t, replacePolicy, effects.Options{}, map[string]string{".env": "KEY=1", "conf": "old"})
		s.eval(`outside = ARGV.fetch(0, "../outside").reverse.reverse; ` + source)
		got, err := os.ReadFile(s.path("conf"))
		require.NoError(t, err)
		assert.True(t, want == string(got), "%s left %.20q", source, got)
	}
}

func TestALockBindsOtherProcessesUntilTheRunEnds(t *testing.T) {
	s := newSandbox(t, replacePolicy, effects.Options{}, map[string]string{"lock": ""})
	other, err := os.Open(s.path("lock"))
	require.NoError(t, err)
	defer other.Close()
	const take = `p File.open("lock", "a").flock(File::LOCK_EX | File::LOCK_NB)`
	s.prints("0\n", take)
	held, err := filelock.Try(other)
	require.NoError(t, err)
	assert.True(t, held)
	s.prints("false\n", take)
}
