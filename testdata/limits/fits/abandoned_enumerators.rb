# prints: 10000
p 10_000.times.sum { [1, 2].each.next }
