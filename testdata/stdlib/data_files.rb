require "csv"
require "json"
require "yaml"
require "stringio"

def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

CSV.open("people.csv", "w", headers: %w[name note], write_headers: true) do |csv|
  csv << ["Zoë", "two\nlines"] << { "name" => "Bo" }
end
CSV.open("people.csv", "a") { |csv| csv << ["Cy", 3] }
show { File.read("people.csv") }
show { CSV.read("people.csv") }
show { CSV.table("people.csv").map(&:to_h) }
show { CSV.foreach("people.csv", headers: true).with_index(2).map { |row, line| [line, row["name"]] } }
show { CSV.foreach("people.csv").first(2) }
show { CSV.open("people.csv", &:readline) }
show { CSV.open("people.csv", headers: true) { |csv| csv.map { _1["note"] } } }
show { File.open("people.csv") { |file| CSV.new(file, headers: true).read.headers } }
show { File.open("copy.csv", "w") { |file| CSV.new(file) << [1, 2] && nil } }
show { CSV.read("copy.csv", converters: :integer) }
csv = CSV.open("people.csv")
show { [csv.shift, csv.lineno, csv.eof?, csv.rewind, csv.shift, csv.path, csv.close, csv.closed?] }
CSV.open("empty.csv", "w", headers: %w[a b], write_headers: true) {}
show { File.read("empty.csv") }
show { CSV.read("missing.csv") rescue $!.class }

File.write("excel.csv", "\uFEFF\"id\",name\r\n1,Zoë\r\n\r\n")
show { CSV.read("excel.csv", headers: true, skip_blanks: true).map(&:to_h) }
show { CSV.read("excel.csv", encoding: "bom|utf-8") }
show { CSV.foreach("excel.csv", "r:bom|utf-8").to_a }
File.binwrite("latin.csv", "caf\xE9,1\n".b)
show { CSV.read("latin.csv", encoding: "ISO-8859-1:UTF-8") }
show { CSV.read("latin.csv") }

# Rows and separators that straddle the reader's chunks, and a field longer than one.
rows = Array.new(9000) { |i| ["é" * (i % 7), "q\"#{i}\r\n", nil, i.to_s] } << ["x" * 200_000, "end"]
text = CSV.generate_lines(rows, col_sep: "::", row_sep: "\r\n")
File.write("long.csv", text)
show { CSV.read("long.csv", col_sep: "::") == rows }
show { CSV.new(StringIO.new(text), col_sep: "::").to_a == rows }
CSV($stdout) { |out| out << %w[to stdout] }

File.write("a.json", JSON.pretty_generate(a: [1]))
show { JSON.load_file("a.json", symbolize_names: true) }
show { File.open("a.json") { JSON.load(_1) } }
File.open("b.json", "w") { JSON.dump({ b: 1 }, _1) }
show { File.read("b.json") }

File.open("a.yml", "w") { YAML.dump({ "a" => [:b] }, _1) }
show { YAML.load_file("a.yml") }
show { YAML.safe_load_file("a.yml") }
show { File.open("a.yml") { YAML.load(_1, symbolize_names: true) } }
File.write("b.yml", "\uFEFFa: |\r\n  x\r\n  y\r\nb: [\r\n")
show { YAML.load_file("b.yml") }
File.write("b.yml", "\uFEFFa: |\r\n  x\r\n  y\r\n")
show { YAML.safe_load_file("b.yml") }
