# prints: 1500
p 1_500.times.count { raise "x" * 100_000 rescue true }
