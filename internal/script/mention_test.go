package script

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant/internal/runtime/rt"
	"github.com/adjutant/adjutant/modules"
)

const pureScript = `require "json"; require "date"
	rows = JSON.parse('[{"a": 1}]').map { |row| row.delete("a") }
	$stdout.puts Date.new(2020, 1, 1), [] << rows`

func mentionOf(t testing.TB, source string) func() mention {
	modules.Core()
	p, err := Compile("turn.rb", source, nil)
	require.NoError(t, err)
	in, loader := new(rt.Interp), &Loader{Registry: new(modules.Registry)}
	return func() mention {
		a := NewAssessor(in, loader)
		return a.mentions(p)
	}
}

func TestOnlyAScriptThatNamesAChangeIsAssessedFirst(t *testing.T) {
	for source, want := range map[string]bool{
		`puts [1].sum`: false,
		`require "json"; puts JSON.generate({a: 1}.tap { it.delete(:a) })`: false,
		`puts File.read("a")`:                            false,
		`File.write("a", "")`:                            true,
		`Pathname("a").delete`:                           true,
		`system("ls")`:                                   true,
		`require "fileutils"; FileUtils.rm_rf("a")`:      true,
		`require "csv"; CSV.open("a", "w") { it << [] }`: true,
	} {
		assert.Equal(t, want, mentionOf(t, source)().change, source)
	}
}

// BenchmarkMentions is all that looking for certain errors adds to the start of a pure script.
func BenchmarkMentions(b *testing.B) {
	mentions := mentionOf(b, pureScript)
	for b.Loop() {
		mentions()
	}
}
