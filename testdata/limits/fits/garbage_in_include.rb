# prints: false
p (1..1_500).lazy.map { "x" * 100_000 }.include?("y")
