# prints: 1000
text = "x" * 1_000_000
rows = Array.new(1_000) { text.dup }
1_000.times { "y" * 100_000 }
p rows.size
