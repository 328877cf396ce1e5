def split = 2.times.map { Thread.new { split } }.each(&:join)
split
