# prints: 108000000
a = ("x" * 36_000_000).size
b = [1, 2, ("y" * 36_000_000).size].last
c = ("z" * 36_000_000).size
p a + b + c
