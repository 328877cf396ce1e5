first, second = IO.pipe, IO.pipe
p IO.select([first[0], second[0]], nil, nil, 0.002), first[0].wait_readable(0)
Thread.new { second[1] << "a" }
p IO.select([first[0], second[0]]) == [[second[0]], [], []], IO.select([first[0]], [first[1]]).map(&:size)
first[1].close
p first[0].wait_readable.equal?(first[0])
