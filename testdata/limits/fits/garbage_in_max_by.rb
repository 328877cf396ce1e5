# prints: 1500
p (1..1_500).max_by { format("%05d", it) * 20_000 }
