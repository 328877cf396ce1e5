# prints: 150000000
p (1..1_500).lazy.map { "x" * 100_000 }.sum(&:size)
