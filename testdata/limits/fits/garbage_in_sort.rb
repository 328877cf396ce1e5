# prints: 300
p (1..300).sort { |a, b| ("x" * 500_000).size * (b <=> a) }.first
