# Rows that hold the token are split and thinned by a public field.
token = File.read("private/token.txt")
rows = [[1, token], [2, token], [2, token], [3, token]]
odd, even = rows.uniq { |id, _| id }.partition { |id, _| id.odd? }
File.write("outbox/result.txt", "#{odd.map(&:first)} #{even.size} #{rows.each_cons(2).count}\n")
