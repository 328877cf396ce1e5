Hash.new { |table, n| table[n + 1] }[0]
