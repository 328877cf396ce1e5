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

t { Queue.new.pop }
t { q = Queue.new; out = []; ws = 3.times.map { Thread.new { while (n = q.pop) do out << n * 2 end } }; 6.times { q << _1 }; q.close; ws.each(&:join); out.sort }
t { q = Queue.new; th = settled(Thread.new { q.pop }); [q.num_waiting, (q << 1).class, th.value, q.num_waiting] }
t { [Queue.new.pop(timeout: 0.01), Queue.new.pop(timeout: 0), Queue.new([1]).pop(timeout: 1)] }
t { Queue.new.pop(true) }
t { Queue.new.pop(true, timeout: 1) }
t { Queue.new.close << 1 }
t { q = Queue.new; a = settled(Thread.new { q.pop }); b = settled(Thread.new { q.pop }); q << 1; a.kill; q << 2; b.value.nil? }
t { q = SizedQueue.new(2); th = settled(Thread.new { 5.times { q << _1 }; q.close }); [q.size, q.max, 6.times.map { q.pop }] }
t { q = SizedQueue.new(1) << 1; [q.push(2, timeout: 0.01), (q.push(2, true) rescue $!.message)] }
t { q = SizedQueue.new(1) << 1; th = settled(Thread.new { q << 2 }); q.close; th.join }
t { q = SizedQueue.new(1) << 1; th = settled(Thread.new { q << 2 }); q.max = 2; th.join; q.size }
t { SizedQueue.new(0) }

t { m, n = Mutex.new, 0; 5.times.map { Thread.new { 3.times { m.synchronize { was = n; sleep 0.001; n = was + 1 } } } }.each(&:join); n }
t { m = Mutex.new.lock; Thread.new { [m.locked?, m.owned?, m.try_lock, (m.unlock rescue $!.message)] }.value }
t { m = Mutex.new; Thread.new { m.lock }.join; m.locked? }
t { m = Mutex.new; settled(Thread.new { m.synchronize { sleep } }).kill.join; m.locked? }
t { Mutex.new.unlock }
t { Mutex.new.freeze.synchronize { 1 } }
t { m = Mutex.new; m.synchronize { [m.sleep(0.01), m.owned?] } }

t do
  m, v, ready = Mutex.new, ConditionVariable.new, false
  ths = 3.times.map { |i| settled(Thread.new { m.synchronize { v.wait(m) until ready; i } }) }
  m.synchronize { ready = true; v.broadcast }
  ths.map(&:value)
end
t { m, v = Mutex.new, ConditionVariable.new; m.synchronize { v.wait(m, 0.01) } }
t { m, v = Mutex.new, ConditionVariable.new; th = settled(Thread.new { m.synchronize { v.wait(m) } }); v.signal; th.value }
t { m, v = Mutex.new, ConditionVariable.new; th = settled(Thread.new { m.synchronize { v.wait(m) rescue m.owned? } }); th.raise("x"); th.value }
t { ConditionVariable.new.wait(Mutex.new) }

t { m = Monitor.new; m.synchronize { m.synchronize { Thread.new { [m.try_enter, m.mon_locked?, m.mon_owned?] }.value } } }
t { Monitor.new.exit }
t { m = Monitor.new; m.synchronize { m.new_cond.wait(0.01) } }
class Box
  include MonitorMixin
  def initialize
    super()
    @items, @filled = [], new_cond
  end
  def put(item) = synchronize { @items << item; @filled.signal }
  def take = synchronize { synchronize { @filled.wait_while { @items.empty? }; @items.shift } }
end
t { box = Box.new; th = settled(Thread.new { [box.take, box.take] }); box.put(1); box.put(2); th.value }
