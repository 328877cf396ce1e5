# prints: 150000000
p ([" " * 100_000] * 1_500).lazy.map(&:upcase).map(&:size).sum
