# prints: 144000000
sizes = 4.times.map do
  text = "x" * 36_000_000
  text.size
end
p sizes.sum
