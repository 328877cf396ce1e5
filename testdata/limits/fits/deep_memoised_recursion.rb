# prints: 3000
memo = Hash.new { |table, n| table[n] = n.zero? ? 0 : table[n - 1] + 1 }
p memo[3_000]
