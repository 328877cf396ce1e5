a, b = Queue.new, Queue.new
Thread.new { loop { b << a.pop } }
loop { a << 1; b.pop }
