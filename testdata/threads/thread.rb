def t
  p yield
rescue Exception => e
  puts "#{e.class}: #{e.message.lines.first.chomp}"
end
Thread.report_on_exception = false

def settled(thread)
  Thread.pass until thread.stop?
  thread
end

t { Thread.new(1, 2) { |a, b| a + b }.value }
t { Thread.start([1, 2]) { |a, b| [b, a] }.value }
t { Thread.new(k: 1) { |k:| k }.value }
t { Thread.new(3, &:succ).value }
t { Thread.new }
t { [0.06, 0.02, 0.04].each_with_object([]) { |d, out| (@all ||= []) << Thread.new { sleep d; out << d } }.tap { @all.each(&:join) } }
t { th = Thread.new { sleep }; [th.join(0.01), th.status, th.alive?, th.kill.join.status, th.value] }
t { th = Thread.new { raise IOError, "shut" }; [(th.join rescue $!.message), (th.value rescue $!.class), th.status] }
t { log = []; settled(Thread.new { begin; sleep; rescue Exception; log << :no; ensure; log << :ensure; end }).kill.join; log }
t { th = settled(Thread.new { begin; sleep; rescue => e; e.message; end }); th.raise("stop"); th.value }
t { th = settled(Thread.new { sleep }); th.raise(ArgumentError); th.join }
t { th = Thread.new {}.join; [th.raise("late"), th.kill.equal?(th)] }
t { Thread.current.raise("own") }
t { Thread.new { Thread.exit; 1 }.value }
t { Thread.current.join }
t { Thread.new { Thread.main.join }.join }
t { th = settled(Thread.new { Thread.stop; :woken }); th.wakeup; th.value }
t { th = settled(Thread.new { sleep 30 }); th.run; th.value }
t { Thread.new {}.join.wakeup }
t { Thread.stop }
t { Thread.new { throw :x }.join }
t { def leave = Thread.new { return 1 }.join; leave }
t { Thread.new { next 4 }.value }
t { th = Thread.new { Thread.current[:a] = 1; Thread.current.thread_variable_set("b", 2) }.join; [th[:a], th.keys, th.key?("a"), th[:b], th.thread_variables, Thread.current[:a]] }
t { [Thread.current.fetch(:none, 1), Thread.current.fetch(:none) { _1 }] }
t { Thread.current.fetch(:none) }
t { th = Thread.new { sleep }; th.name = "w"; [th.name, th.inspect[/@w/], Thread.list.size, Thread.main == Thread.current].tap { th.kill.join } }
t { Thread.new { Thread.current.abort_on_exception = true; raise "aborts" }; sleep 5 }
t { Thread.new { exit 3 }; sleep 5 }
t { Class.new(Thread) { def initialize(n) = super() { n * 2 } }.new(4).value }
t { Class.new(Thread) { def initialize = nil; def self.to_s = "W" }.new rescue $!.class }
t { done = false; Thread.new { done = true }; nil until done; :polled }
t { done = false; Thread.new { sleep 0.01; done = true }; loop { break if done }; :polled }
t { begin; raise "outer"; rescue; [Thread.new { $! }.value, $!.message]; end }
t { %w[a1 b2 c3].map { |s| Thread.new { s =~ /(\d)/; sleep 0.01; $1 } }.map(&:value) }
t { "x" =~ /x/; [Thread.new { $~ }.value, $~[0]] }
t { e = [1, 2].map.with_index; e.next; Thread.new { e.next }.value }
t do
  log, gate = [], Queue.new
  th = settled(Thread.new { Thread.handle_interrupt(RuntimeError => :never) { gate.pop; log << Thread.pending_interrupt? }; log << :no })
  th.raise("held")
  gate << 1
  [(th.join rescue $!.message), log]
end
t { 1000.times.map { |i| Thread.new { sleep 0.01; i } }.sum(&:value) }

require "timeout"
t { Timeout.timeout(0.02) { Thread.new { sleep 0.2 }.join } }
t { [0.01, 5].map { |limit| Thread.new { Timeout.timeout(limit) { sleep 0.1; :done } rescue $!.class } }.map(&:value) }
t { Timeout.timeout(0.01) { Queue.new.pop } }

settled(Thread.new { begin; sleep; ensure; puts "killed at the end"; end })
at_exit { puts "at_exit" }
