# prints: 150000000
def hold(text) = -> { text.size }
p 1_500.times.sum { hold("x" * 100_000).call }
