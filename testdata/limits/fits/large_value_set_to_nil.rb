# prints: 2300000
text = "x" * 36_000_000
puts "no" if text.empty?
text = nil
rows = Array.new(2_300_000, 0)
p rows.size
