package modules_test

import (
	"os"
	"path/filepath"
	"strings"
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
		"3000_files_renamed": `Dir.mkdir("f"); 3000.times { File.write("f/#{_1}", "x" * 99) }
			Dir["f/*"].each { File.read(_1); File.rename(_1, "#{_1}.b"); File.delete("#{_1}.b") }; Dir.rmdir("f")`,
		"1000_small_files": `1000.times { |i| File.write("f#{i}", "x"); File.read("f#{i}") }`,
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

func BenchmarkCSVTable(b *testing.B) {
	for name, width := range map[string]int{"narrow": 3, "wide": 100} {
		b.Run(name, func(b *testing.B) {
			dir, row := b.TempDir(), strings.Repeat("12.5,", width-1)
			text := row + "n\n" + strings.Repeat(row+"1\n", 1_000_000/width)
			require.NoError(b, os.WriteFile(filepath.Join(dir, "rows.csv"), []byte(text), 0o600))
			in := interpreter(b, parsePolicy(b, openPolicy, dir), effects.OS(effects.Options{Dir: dir}), adjutant.Config{})
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				_, err := in.Eval(b.Context(), "bench.rb", `require "csv"; CSV.read("rows.csv", headers: true).sum { it["n"].to_i }`)
				require.NoError(b, err)
			}
		})
	}
}
