# prints: 20000
puts 20_000.times.count { Thread.new { "x" * 10_000 }.join }
