thread = Thread.new { Thread.handle_interrupt(Object => :never) { sleep } }
Thread.pass
loop { thread.raise("x" * 1_000) }
