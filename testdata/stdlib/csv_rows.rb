require "csv"

def show
  p yield
rescue StandardError => e
  puts "#{e.class}: #{e.message}"
end

def table = CSV.parse("a,b,c\n1,2,3\n4,5,6\n", headers: true)

row = table[0]
show { [row[0], row[-1], row[9], row["z"], row.field("b"), row.dig("a"), row.size, row.index("c"), row.field?("2")] }
show { [row.fields("a".."b"), row.values_at(0, "c", 1..2, ["b", 1]), row.fetch("z", 0), row.fetch("z") { _1 * 2 }] }
show { row.map { |header, field| header + field } }
show { row.each.size }
show { row.to_h { |header, field| [header.to_sym, field.to_i] } }
show { row.each_pair.to_a }
show { [row == table[0], row == table[1], row == row.to_a, row.to_s, row.to_csv(col_sep: ";")] }
show { row.dup.tap { _1["a"] = "x" }.fields + row.fields }
show { row.tap { _1["d"] = 4; _1[5] = 6 }.to_a }
show { [row.delete("b"), row.delete(0), row.delete("z"), row.delete(20), row] }
show { (row << ["e", 5] << { "f" => 6 } << 7).push(8, ["g", 9]) }
show { row.delete_if { |header, _| header.nil? } }
show { CSV::Row.new(%i[a b], [1]).then { [_1, _1.deconstruct, _1.deconstruct_keys([:a]), _1.deconstruct_keys(nil)] } }
show { CSV::Row.new(%i[a b], [1, 2]) in { a: 1 } }
show { table.map { |r| r.to_h.merge("n" => 1) } }
show { table.each_with_index.map { |r, i| [r["a"], i] } }
show { table.sort_by { -_1["a"].to_i }.map(&:fields) }
show { table.each_slice(1).map(&:size) }
show { table.group_by { _1["a"] }.keys }
show { table.sum { _1["c"].to_i } }
show { [table["b"], table[0..1].size, table.by_col[0], table.by_row[1], table.dig(0, "a"), table.dig("a", 1), table[5]] }
show { [table.values_at(1), table.values_at("a", "c"), table.by_col.to_a, table.by_col.map { |h, v| [h, v] }, table.mode] }
show { table.tap { _1["d"] = [7] }.to_csv }
show { table.tap { _1["a"] = 0; _1[0] = [7, 8, 9] }.to_csv(write_headers: false) }
show { (table << [7, 8, 9]).push(CSV::Row.new(%w[a], [1])).to_csv(limit: 3) }
show { table.then { [_1.delete("a"), _1.delete(0), _1.delete("b", "c"), _1.headers] } }
show { table.by_col!.delete_if { |header, _| header == "b" }.to_s }
show { table.delete_if { true }.then { [_1.headers, _1.to_csv, _1.empty?] } }
show { [table == table, table.first(1), table.count, table.to_a.transpose] }
show { CSV::Table.new([], headers: %w[x y]).then { [_1.headers, (_1 << [1, 2]).to_s] } }

CSV::Converters[:blank_to_nil] = ->(field) { field && field.empty? ? nil : field }
show { CSV.parse(%(a,"",1), converters: %i[blank_to_nil numeric]) }
show { CSV.parse("a,,b", converters: ->(field) { field.inspect }) }
show { CSV.parse("A, B \n1,2", headers: true, header_converters: [:downcase, ->(h) { h.strip }]).headers }
show { CSV.parse("a,b\n1,2", headers: true, converters: ->(f, info) { [f, info.header, info.index, info.line] })[0].fields }
show { CSV.parse("a,b", converters: proc { |f| f.upcase }) }
show { CSV.parse(" a ,b", converters: :strip.to_proc) }
show { CSV.new("1,2").tap { |csv| csv.convert { |f| f.to_i * 2 } }.read }
show { CSV.new("a\n1\n2\n", headers: :first_row).each_with_object([]) { |r, all| all << r["a"] } }
show { CSV.parse("a\n\"b") rescue [$!.line_number, $!.class.superclass] }
show { CSV.generate(+"x\n", row_sep: "\r\n", quote_char: "'") { _1 << ["it's", 1.5, :a] } }
show { [1, 2].to_csv(row_sep: nil) }
show { CSV.new("#x\na\n", skip_lines: /^#/).then { [_1.shift, _1.lineno] } }
show { CSV.new("\na\n", skip_blanks: true).then { [_1.shift, _1.lineno] } }
show { CSV.generate(headers: true) { |csv| csv << %w[a b]; table.each { csv << _1 } } }
