# prints: 500000
p (["x" * 500] * 1_000).sum("").size
