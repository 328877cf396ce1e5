# prints: 50
queue = Array.new(50) { "" }
1_500.times { queue.push("x" * 100_000).shift }
p queue.size
