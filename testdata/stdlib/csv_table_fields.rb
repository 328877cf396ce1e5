# A table makes its strings late, which must not show.
require "csv"
text = "a,b,c\n" + (1..3000).map { |i| i % 700 == 0 ? "#{i},x,y,extra\n" : i % 11 == 0 ? "#{i}\n" : %(#{i},,"é #{i}"\n) }.join + %(\n"",",",""\n)
table = CSV.parse(text, headers: true)
p table.size, table.map(&:size).tally, table["a"].sum(&:to_i), table.to_csv == CSV.parse(text, headers: true, converters: ->(f) { f }).to_csv
p table[0], table[10], table[699], table[700], table[-2], table[-1], table[0]["c"].encoding

row = table[0]
p row["a"].equal?(row[0]), row["c"].equal?(row.to_h["c"]), row.fields[2].equal?(table["c"][0]), row[3], row[-1], row[-4], row[1..]
row["a"] << "!"
copy = row.dup
copy["c"] << "?"
copy["b"] = "only the copy"
p row, copy, row.to_csv, table.to_csv(limit: 2), row == table[1], table[1] == table[1].dup, row.field?("1!")

kept = table[1]["c"]
table[1] << ["d", 4]
table[2].delete("a")
p table[1]["c"].equal?(kept), table[1], table[2], table[3]

frozen = CSV.parse(text, headers: true)[4].freeze
p frozen["c"], frozen.each.to_a, frozen.deconstruct_keys(["a"])
table["e"] = 0
table.delete("b")
p table[5], table.by_col[0].first(2)

p CSV.parse("1,2\n3\n", headers: %w[x y]).map(&:to_h), CSV.parse("x\n1\n", headers: true, return_headers: true).map(&:header_row?)
p CSV.parse("\n1\n", headers: true).map(&:to_a), CSV.parse("", headers: true).size
puts CSV.generate(write_converters: ->(f) { f << "+" }) { |csv| csv << (row = CSV.parse("x\n1\n", headers: true)[0]) }, row["x"]
