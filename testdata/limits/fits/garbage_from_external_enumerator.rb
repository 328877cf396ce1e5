# prints: 150000000
source = Enumerator.produce { "x" * 100_000 }
p 1_500.times.sum { source.next.size }
