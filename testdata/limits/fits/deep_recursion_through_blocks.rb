# prints: 2500
def dive(n) = n.zero? ? 0 : [n].sum { 1 + dive(it - 1) }
p dive(2_500)
