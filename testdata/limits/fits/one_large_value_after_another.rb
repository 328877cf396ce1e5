# prints: 144000000
def work = ("x" * 36_000_000).size
p [work, work, work, work].sum
