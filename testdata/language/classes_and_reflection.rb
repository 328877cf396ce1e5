def t; puts yield.inspect.gsub(/0x\h+/, ""); rescue Exception => e; puts "#{e.class}: #{e.message}".gsub(/0x\h+/,""); end
t { class A2; def initialize_dup(o) = super; def respond_to_missing?(*) = false; end; A2.private_instance_methods(false).sort }
t { o = Object.new; def o.x = 1; o.singleton_class.send(:private, :x); o.x }
t { class A3; def self.inherited(k) = p(k.name); end; class A4 < A3; end; Class.new(A3).name }
t { module M1; def self.included(b) = b.extend(CM); module CM; def x = 1; end; end; Class.new { include M1 }.x }
t { module M2; end; class A5; include M2; end; module M3; def z = 1; end; M2.include(M3); A5.new.z }
t { class A6; def x = 1; end; module M4; def x = super + 1; end; A6.prepend(M4); A6.class_eval { alias y x }; A6.new.y }
t { class A7; class << self; private; attr_accessor :v; def w = 1; end; end; A7.singleton_methods }
t { class A8; private; def self.a = 1; [1].each { def b = 1 }; public def c = 1; end; [A8.a, A8.private_instance_methods(false)] }
t { class A9; private; def self.mk = attr_reader(:q); mk; end; A9.public_instance_methods(false) }
t { module M5; extend self; def a = 1; end; [M5.a, M5.singleton_class.include?(M5), M5.method(:a).owner] }
t { module M6; module_function; def a = self; def b = a; end; [M6.b, M6.instance_methods] }
t { k = Class.new { def to_s = "x" }; k.new.inspect.gsub(/0x\h+/, "") }
t { k = Class.new { def self.name = "Fake" }; k.new.nope }
t { k = Class.new(StandardError) { def self.name = "Fake" }; k.new.message.size > 0 }
t { Comparable.instance_method(:<).bind(1).call(2) }
t { 1.method(:+).unbind.bind(2).call(3) }
t { [1.method(:+).arity, [].method(:first).arity, "".method(:sub).arity, method(:puts).owner, method(:puts).arity, method(:t).owner, method(:t).inspect[/#<Method: \S+/]] }
t { [1,2].each(&method(:p)) }
t { %w[1 2].map(&method(:Integer)) }
t { o = Object.new; o.instance_eval { @a = 1; def x = @a }; o.clone.x }
t { class B1; X = 1; end; B1.class_eval { defined?(X) } }
t { B1.instance_eval { def z = 1 }; B1.z }
t { e = (raise "a" rescue $!).freeze; raise e }
t { e = RuntimeError.new("a"); (raise e rescue 0); b = e.backtrace; (raise e rescue 0); e.backtrace.equal?(b) }
t { e = (raise "a" rescue $!); (raise e, "b" rescue [$!.message, $!.backtrace == e.backtrace, $!.cause]) }
t { Foo }
t { raise Class.new(StandardError) { def initialize(a, b) = super("#{a}#{b}") } }
t { raise Class.new(StandardError) { def initialize; end } }
t { Struct.new(:a) { def initialize(a: 1) = super(a) }.new(a: 2).a }
t { Struct.new(:a, :b).new(1, 2).then { a, b = *it; [a, b] } }
t { Struct.new(:size, :class, :members).new(1, 2, 3).then { [it.size, it.to_h] } }
t { Struct.new(:a, keyword_init: true).new({ "a" => 1 }).a }
t { D1 = Data.define(:a) { def initialize(a: 0) = super(a: Integer(a)); def self.x = new("3") }; [D1.new, D1.x.with(a: "4")] }
t { class D2 < Data.define(:a, :b); def s = a + b; end; [D2.new(1, 2), D2.new(1, 2).with(b: 5).s] }
t { Data.define(:a).new(1).then { case it; in {a:} then a; end } }
t { Data.define(:a).new(1).inspect }
t { Struct.new(:a).new(1).then { |a| [[a]].flatten.size } }
t { Struct.new(:a, :b).new(1, 2).each_pair.map { |k, v| [k, v] } }
t { x = Object.new; x.singleton_class.instance_methods(false) }
t { [Kernel.respond_to?(:puts), 1.respond_to?(:puts), Object.private_method_defined?(:puts), Kernel.puts("a")] }
t { [1.frozen?, :a.dup, nil.dup, 1.5.clone, (1..2).dup.frozen?, (1..2).clone.frozen?, proc { 1 }.clone.call, Class.new.freeze.clone.frozen?] }
t { require "stringio"; o = $stdout; $stdout = StringIO.new; puts 1; p 2; pp 3; print 4; s = $stdout.string; $stdout = o; s }
t { def dd(n) = n == 0 ? 0 : 1 + dd(n - 1); dd(9000) }
t { Object.const_get(:"Fooé") }
t { private_methods.include?(:t) }
t { [self.class, to_s, respond_to?(:t), respond_to?(:t, true)] }
t { o = Object.new; def o.inspect = 1; p o; [o].inspect }
t { BasicObject.new.instance_eval { self == self } }
t { "#{BasicObject.new}" }
