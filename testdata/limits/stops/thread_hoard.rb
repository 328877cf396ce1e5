100.times.map { Thread.new { kept = "x" * 1_000_000; sleep } }.each(&:join)
