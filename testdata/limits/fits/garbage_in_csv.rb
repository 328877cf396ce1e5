# prints: 2000
require "csv"
text = ("x" * 50_000 + ",1\n") * 100
p 20.times.sum { CSV.new(text).each.count }
