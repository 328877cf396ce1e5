require "monitor"
def t
  puts yield.inspect.gsub(/0x\h+/, "0x")
rescue Exception => e
  puts "#{e.class}: #{e.message}".gsub(/0x\h+/, "0x")
end
class Thing; attr_accessor :a; def initialize(a = 1) = @a = a; def pub = 1; protected def pro = 2; private def pri = 3; end
t { [Thing.new, Object.new, Thing.new.tap { it.a = it }] }
t { Class.new(Thing) { def initialize = (@a, @b = 1, 2); private def instance_variables_to_inspect = [:@b] }.new }
t { [1.object_id, nil.object_id, true.object_id, false.object_id, :a.object_id == :a.object_id, "a".object_id == "a".object_id] }
t { [1.is_a?(Comparable), 1.instance_of?(Numeric), Thing.is_a?(Module), nil.frozen?, Thing.new.frozen?] }
t { 1.is_a?(1) }
t { [Thing.new <=> 1, (x = Thing.new) <=> x, x === x, x.eql?(x.dup)] }
t { Thing.new !~ 1 }
t { Thing.new.send(:pri) }
t { Thing.new.public_send(:pri) }
t { Thing.new.public_send("pro") }
t { Thing.new.send }
t { Thing.new.send(1) }
t { [Thing.new.respond_to?(:pri), Thing.new.respond_to?("pro", true), Thing.new.respond_to?(:a=)] }
t { Thing.new.instance_variable_get(:a) }
t { Thing.new.instance_variable_get("@1") }
t { Thing.new.instance_variable_set(:@@a, 1) }
t { Thing.new.freeze.instance_variable_set(:@a, 1) }
t { 1.instance_variable_set(:@a, 1) }
t { x = Thing.new; [x.remove_instance_variable(:@a), x.instance_variables, x.instance_variable_defined?(:@a)] }
t { Thing.new.remove_instance_variable(:@b) }
t { s = +"a"; s.instance_variable_set(:@x, 1); [s.dup.instance_variables, s.singleton_methods, s.class] }
t { x = Thing.new; def x.hi = 1; x.freeze; [x.dup.frozen?, x.clone.frozen?, x.clone(freeze: false).frozen?, x.clone.hi, x.dup.respond_to?(:hi)] }
t { 1.clone(freeze: false) }
t { Thing.new.clone(freeze: 1) }
t { Class.new { def initialize_copy(o) = puts("copy"); def initialize_dup(o) = (puts "dup"; super) }.new.then { [it.dup, it.clone].size } }
t { [Array(nil), Array(1..3), Array({ a: 1 }), Array("a"), String(nil), String(1), Hash(nil), Hash([])] }
t { Hash(1) }
t { String(BasicObject.new) }
t { [1.then { it + 1 }, 1.then.size, 1.tap { break 5 }, 1.itself] }
t { 1.tap }
t { e = [1].each; loop { e.next } }
t { loop.size }
t { i = 0; loop { raise StopIteration if (i += 1) > 2 } }
t { loop { raise ClosedQueueError } }
t { [catch { |tag| throw tag, 1 }, catch(:a) { throw :a }, catch(:a) { 3 }] }
t { throw :nowhere }
t { catch("a") { throw "a" } }
t { begin; throw :x, 2; rescue UncaughtThrowError => e; [e.tag, e.value]; end }
t { lambda(&proc {}) }
t { proc }
t { [lambda {}.lambda?, proc(&-> {}).lambda?, lambda(&-> {}).lambda?] }
t { a = 1; [2].map { |b| local_variables.sort } }
def named = [__method__, [1].map { __method__ }]
t { [named, __method__] }
t { exit }
t { begin; exit 3; rescue SystemExit => e; [e.status, e.success?]; end }
t { begin; exit false; rescue SystemExit => e; e.status; end }
t { exit nil }
t { sleep(-1) }
t { sleep "1" }
t { sleep 0.001 }
t { puts }
t { puts [] }
t { puts [], [] }
t { puts [1, [nil, []]], "a\n", :b }
t { a = [1]; a << a; puts a }
t { print 1, :a, nil, "\n" }
t { [p, p(1), p(1, 2), p(a: 1)] }
t { putc 65; putc "BC"; putc 10 }
t { 1.display }
t { Thing.new.instance_eval { [@a, pri] } }
t { Thing.new.instance_exec(1, k: 2) { |a, k:| [a, k, @a] } }
t { x = Thing.new; x.instance_eval { def solo = 1 }; x.singleton_methods }
t { 1.instance_eval { def solo = 1 } }
t { Thing.new.instance_eval }
t { Thing.new.instance_eval(1) {} }
t { Thing.new.instance_exec }
t { x = Thing.new; x.extend(Module.new { def m = 1 }); x.define_singleton_method(:n) { 2 }; [x.singleton_methods.sort, x.singleton_methods(false), x.methods(false)] }
t { Thing.new.extend(Thing) }
t { Thing.new.freeze.extend(Comparable) }
t { [Thing.new.public_methods(false).sort, Thing.new.protected_methods, Thing.new.private_methods(false).sort] }
t { [1.singleton_class] }
t { [nil.singleton_class, Thing.singleton_class, Thing.new.singleton_class, Thing.singleton_class.singleton_class, singleton_class] }
t { [self, to_s, BasicObject.new == 1, !BasicObject.new, BasicObject.instance_methods.sort] }
t { BasicObject.new.inspect }
t { Object.new(1) }
t { nope }
t { Thing.nope(1) }
t { Kernel.nope }
def frames = [caller(0), caller, caller(1, 1), caller(0..0), caller(99), caller_locations(0, 1).map { [it.lineno, it.label, it.base_label, it.path] }]
t { frames }
t { [nil.to_a, nil.to_h, nil.to_s, nil.to_i, nil.to_f, nil.to_r, nil.to_c, nil & 1, nil | 1, nil =~ /a/, nil.to_s.frozen?] }
t { [true & nil, true | nil, true ^ 1, false ^ 1, true.to_s.encoding, !true] }
t { NilClass.new }
class Level; include Comparable; attr_reader :n; def initialize(n) = @n = n; def <=>(o) = o.is_a?(Level) ? n - o.n : nil; end
t { [Level.new(1) < Level.new(2), Level.new(1) == Level.new(1), Level.new(1) == 1, Level.new(2).between?(Level.new(1), Level.new(2))] }
t { Level.new(1) < 1 }
t { Level.new(1) >= "a" }
t { [5.clamp(1, 3), 5.clamp(..3), 5.clamp(7..), 5.clamp(nil, 9), "b".clamp("c", "d")] }
t { 5.clamp(3, 1) }
t { 5.clamp(1...3) }
t { 5.clamp(1) }
t { Class.new { include Comparable }.then { it.new == it.new } }
t { m = Mutex.new; [m.synchronize { m.locked? }, m.locked?, m.try_lock, m.try_lock] }
t { m = Mutex.new; m.synchronize { m.synchronize {} } }
t { m = Monitor.new; m.synchronize { m.synchronize { 1 } } }
t { Thread.current[:a] = 1; [Thread.current["a"], Thread.current.key?(:b)] }
t { q = Queue.new([1]); q << 2; [q.pop, q.size, q.close.pop, q.pop, q.empty?] }
t { [Warning[:deprecated], Warning[:experimental], Warning.categories, $VERBOSE.class.name.size > 0, GC.start] }
t { Warning[:nope] }
