def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)

def tak(x, y, z):
    return tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y)) if y < x else z

puts(fib(33))
puts(tak(24, 16, 8))
