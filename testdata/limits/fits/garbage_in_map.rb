# prints: 150000000
p (1..1_500).map { ("x" * 100_000).size }.sum
