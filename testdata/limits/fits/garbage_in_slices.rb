# prints: 2998
count = 0
(1..1_500).lazy.map { "x" * 100_000 }.each_slice(3) { count += it.size }
(1..1_500).lazy.map { "x" * 100_000 }.each_cons(3) { count += 1 }
p count
