# prints: 3
p (1..1_500).lazy.map { format("%05d", it) * 20_000 }.max(3).size
