def t
  p yield
rescue Exception => e
  puts "#{e.class}: #{e.message.lines.first.chomp}"
end
Thread.report_on_exception = false

t { f = Fiber.new { |a, b| c = Fiber.yield(a + b); d = Fiber.yield(c, 0); [:end, d] }; [f.resume(1, 2), f.resume(4), f.alive?, f.resume(5, 6), f.alive?] }
t { f = Fiber.new {}; f.resume; f.resume }
t { f = Fiber.new { f.resume }; f.resume }
t { a = Fiber.new { Fiber.new { a.resume }.resume }; a.resume }
t { Fiber.yield }
t { Fiber.new }
t { f = Fiber.new { raise IOError, "shut" }; [(f.resume rescue $!.message), f.alive?] }
t { f = Fiber.new { Fiber.yield rescue $!.message }; f.resume; f.raise("in") }
t { Fiber.new {}.raise("early") }
t { log = []; f = Fiber.new { begin; Fiber.yield; ensure; log << :ensure; end }; f.resume; [f.kill.alive?, log] }
t { Fiber.new {}.kill.alive? }
t { f = Fiber.new { Fiber.current }; [f.resume.equal?(f), Fiber.current.equal?(Fiber.current)] }
t { Thread.current[:a] = 1; Thread.current.thread_variable_set(:a, 2); Fiber.new { [Thread.current[:a], Thread.current.thread_variable_get(:a)] }.resume }
t { Fiber[:k] = 1; [Fiber.new { Fiber[:k] += 1 }.resume, Thread.new { Fiber[:k] }.value, Fiber.new(storage: {k: 5}) { Fiber[:k] }.resume, Fiber[:k]] }
t { f = Fiber.new { loop { Fiber.yield } }; f.resume; Thread.new { f.resume }.join }
t { 2.times.map { |i| Thread.new { f = Fiber.new { sleep 0.01; Fiber.yield i; sleep 0.01; i + 10 }; [f.resume, f.resume] } }.map(&:value) }
t { f = Fiber.new { [1, 2].each { Fiber.yield _1 }; :done }; 3.times.map { f.resume } }
t { Fiber.new { break }.resume }
t { a, b = 0, 1; f = Fiber.new { loop { Fiber.yield a; a, b = b, a + b } }; 10.times.map { f.resume } }
