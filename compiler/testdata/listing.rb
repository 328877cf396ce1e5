def fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2)

def tally(items, counts)
  i = 0
  while i < items.size && items[i]
    counts[items[i]] += 1
    last = i if i % 2 == 0
    i += 1
  end
  last
end

def step(a, b)
  a, b = b, a + b
  case a
  when 0, "none" then "#{a}-#{b}"
  when 1..9 then a&.succ
  end
end

def total(list)
  sum = 0
  list.each { |x| sum += x }
  sum + list.pop
rescue TypeError
  0
ensure
  list.clear
end
