package modules_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/adjutant/adjutant"
	"github.com/adjutant/adjutant/modules/effects"
)

func BenchmarkFiles(b *testing.B) {
	const writeLog = `File.open("log", "w") { |f| 100_000.times { f.puts "2024-01-01 INFO a request took 12 ms" } }`
	for name, source := range map[string]string{
		"write_100000_lines": writeLog,
		"read_100000_lines":  `File.foreach("log") { |line| line }`,
		"1000_small_files":   `1000.times { |i| File.write("f#{i}", "x"); File.read("f#{i}") }`,
	} {
		b.Run(name, func(b *testing.B) {
			dir := b.TempDir()
			in := interpreter(b, parsePolicy(b, openPolicy, dir), effects.OS(effects.Options{Dir: dir}), adjutant.Config{})
			_, err := in.Eval(b.Context(), "setup.rb", writeLog)
			require.NoError(b, err)
			b.ReportAllocs()
			for b.Loop() {
				_, err := in.Eval(b.Context(), "bench.rb", source)
				require.NoError(b, err)
			}
		})
	}
}
