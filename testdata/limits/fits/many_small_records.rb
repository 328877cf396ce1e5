# prints: 100000
rows = Array.new(100_000) { { id: it, name: "row #{it}" } }
1_000.times { "y" * 100_000 }
p rows.size
