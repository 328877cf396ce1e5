require "csv"

out = StringIO.new
CSV.filter("a;1\nb;2\n", out, in_col_sep: ";", out_col_sep: "|") { it[1] = it[1].to_i * 2 }
CSV.filter("k,v\na,1\n", out, headers: true, out_write_headers: true, out_headers: %w[K V]) { it["v"] = "x" }
CSV.filter("k,v\na,1\n", out, headers: true, write_headers: true) { it[1] = it[1].succ }
CSV.filter("k,v\na,1\n", out, headers: true) { it["v"] = "y" }
p out.string
File.write("a.csv", "a,b\r\n1,2\r\n")
p CSV.new("a\r\nb\r\n").row_sep, CSV.open("a.csv") { [it.row_sep, it.read] }, CSV.open("b.csv", "w", &:row_sep)
p CSV.new("1", converters: :numeric, max_field_size: 5).then { [it.converters, it.header_converters, it.field_size_limit, it.encoding] }
p CSV.parse("1,a\n", converters: :integer, unconverted_fields: true).map { [it, it.unconverted_fields] }
p CSV.parse("caf\xE9\n".b, encoding: "ISO-8859-1:UTF-8"), CSV.generate(encoding: "ISO-8859-1") { it << ["a"] }.encoding
p CSV::TSV.parse("a\tb,c\n"), CSV::TSV.generate_line([1, 2]), CSV::TSV.new("1\t2").shift
