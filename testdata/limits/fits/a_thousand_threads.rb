# prints: 499500
puts 1_000.times.map { |i| Thread.new { sleep 1; i } }.sum(&:value)
