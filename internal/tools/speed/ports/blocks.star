def each(items, f):
    for i, item in enumerate(items):
        if f(item, i):
            return

def inject(items, a, f):
    for item in items:
        a = f(a, item)
    return a

def counter(step):
    count = [0]
    def tick():
        count[0] += step
        return count[0]
    return tick

def twice(x, f):
    return f(f(x))

def main():
    numbers, total = list(range(1, 1001)), [0]
    def add(n, i):
        total[0] += n
    def take(n, i):
        if i > 400:
            return True
        total[0] -= n
    for round in range(1300):
        each(numbers, add)
        shift, keep = lambda n: n + round, lambda n: n % 3 == 0
        total[0] += inject([n for n in [shift(n) for n in numbers] if keep(n)], 0, lambda a, n: a + n)
        tick = counter(round)
        for i in range(500):
            total[0] += tick() + twice(i, lambda v: v + 1)
        each(numbers, take)
        total[0] %= 1000000007
    return total[0]

puts(main())
