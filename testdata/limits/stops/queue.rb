queue = Queue.new
loop { queue << "x" * 1_000 }
