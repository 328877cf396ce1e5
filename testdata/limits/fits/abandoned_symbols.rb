# prints: 150004890
p 1_500.times.sum { :"#{it}#{"x" * 100_000}".size }
