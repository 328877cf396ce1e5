package csv_test

import (
	"testing"

	"github.com/adjutant/adjutant/modules/internal/scripttest"
)

func TestRowsKeepLabels(t *testing.T) {
	scripttest.Labelled(t, `require "csv"; table = CSV.parse("a\n1", headers: true); row = table[0]`,
		`CSV.parse(secret)[0][0]`, `CSV.parse("a\n#{secret}", headers: true, converters: :integer)["a"][0]`,
		`csv = CSV.new("a\n#{secret}"); csv.shift; csv.shift[0]`, `csv = CSV.new("#{secret}\n"); csv.shift; csv.line`,
		`x = nil; CSV.parse(secret) { x = _1[0] }; x`, `[secret].to_csv`, `CSV.generate { _1 << [secret] }`,
		`out = +""; CSV.new(out, col_sep: secret) << [1, 2]; out`, `row[secret] = 1; table.headers[1]`, `row["a"] = secret; table.to_csv`,
		`table[secret] = 1; row.size`, `row[secret]`, `row.delete(secret); row.size`)
}

func TestLimitsStopRows(t *testing.T) {
	scripttest.Stopped(t, `require "csv"; endless = Object.new; def endless.gets(*) = '"' + "a" * 1000 + '",'`,
		`CSV.parse("a," * 1_000_000)`, `CSV.parse("\n" * 1_000_000)`, `CSV.new(endless).shift`,
		`CSV::Row.new([], [])[2**40] = 1`, `(["a" * 100_000] * 1000).to_csv`)
}

// The reader must give the same rows or error however its input is cut up, and
// read back what the writer makes of them.
func FuzzRead(f *testing.F) {
	scripttest.Fuzz(f, `
		require "csv"
		outcome = lambda do |source, options|
		  CSV.new(source, **options).read
		rescue CSV::MalformedCSVError => e
		  e.message
		end
		[{}, {col_sep: "::", strip: true, skip_lines: "#", skip_blanks: true}, {liberal_parsing: {backslash_quote: true}}].each do |options|
		  pieces, dribble = text.chars, Object.new
		  dribble.define_singleton_method(:gets) { |*| pieces.shift }
		  raise "depends on chunks with #{options}" unless outcome.(text, options) == outcome.(dribble, options)
		end
		rows = outcome.(text, {})
		raise "changed by a round trip" if rows.is_a?(Array) && CSV.parse(CSV.generate_lines(rows), row_sep: "\n") != rows`,
		"a,\"b\"\"c\",,\"\"\r\n\r\n\"é\n\"\r\n", "# x\n a :: \"b\" \n", `"a\"b"c,"`, "a\rb\n", "a\n\xff")
}
