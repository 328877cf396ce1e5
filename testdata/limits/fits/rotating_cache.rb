# prints: 50
cache = {}
1_500.times { cache[it] = "x" * 100_000; cache.delete(it - 50) }
p cache.size
