# prints: 150000000
def dive(n) = n.zero? ? 0 : ("x" * 100_000).size + dive(n - 1)
p dive(1_500)
