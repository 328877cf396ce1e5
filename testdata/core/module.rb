def t
  puts yield.inspect.gsub(/0x\h+/, "0x")
rescue Exception => e
  puts "#{e.class}: #{e.message}".gsub(/0x\h+/, "0x")
end
module A; X = 1; def a = 1; end
module B; include A; def b = 2; end
module P; def c = [:p, super]; end
class C; include B; prepend P; Y = 2; @@v = 1; class Inner; Z = 3; end; def c = :c; protected def d = 1; private def e = 1; end
class D < C; @@w = 2; end
t { [C.ancestors.take(5), D.included_modules.take(3), C.include?(A), A.include?(A), C.instance_method(:c).owner] }
t { C.include?(C) }
t { [C < A, A < C, C < C, C <= C, A > C, C < String, C <=> D, D <=> C, C <=> 1, C === D.new] }
t { C < 1 }
t { [C.name, C::Inner.name, Class.new.name, Class.new.to_s, Module.new.inspect, C.singleton_class.name, C.name.frozen?] }
t { m = Module.new; m.const_set(:K, Class.new); n = m::K.name; Object.const_set(:Late, m); [n, m.name, m::K.name] }
t { m = Module.new; [m.set_temporary_name("fake<x>").name, m.set_temporary_name(nil).name] }
t { C.set_temporary_name("x") }
t { [C.constants.sort, C.constants(false).sort, D.const_get(:X), Object.const_get("C::Inner::Z"), C.const_get("::A"), C.const_get(:String)] }
t { [C.const_defined?(:X), C.const_defined?(:X, false), C.const_defined?("Inner::Q"), A.const_defined?(:String)] }
t { C.const_get(:x) }
t { C.const_get("Inner::String") }
t { C.const_get(:Nope) }
t { C.const_get("Y::Z") }
t { C.const_get(:"Inner::Z") }
t { D.const_get(:Y, false) }
t { C.const_set("a", 1) }
t { C.const_get(1) }
t { m = Module.new; m.const_set(:K, 1); [m.send(:remove_const, :K), m.constants] }
t { C.send(:remove_const, :Nope) }
module Secret; K = 1; private_constant :K; def self.k = K; def self.const_missing(n) = n == :K ? super : n; end
t { [Secret.k, Secret.constants, Secret::Other, defined?(Secret::K)] }
t { Secret::K }
t { [D.class_variables, D.class_variables(false), D.class_variable_get(:@@v), C.class_variable_defined?(:@@w)] }
t { C.class_variable_get(:@@nope) }
t { C.class_variable_get(:v) }
t { D.remove_class_variable(:@@v) }
t { [C.instance_methods(false).sort, C.private_instance_methods(false), C.protected_instance_methods, B.instance_methods.sort] }
t { [C.method_defined?(:d), C.method_defined?(:e), C.private_method_defined?(:e), D.method_defined?(:c, false), C.public_method_defined?(:a)] }
t { Class.new { p attr_accessor(:a, "b"), attr_reader(:c), attr_writer(:d), attr(:e) }.instance_methods(false).sort }
t { Class.new { attr_reader "a?" } }
t { Class.new { private; attr_accessor :a; define_method(:b) {}; def c = 1; public; def d = 1 }.private_instance_methods(false).sort }
t { Class.new { def a = 1; def b = 1; p private(:a), private(:a, :b), public([:a]), private }.public_instance_methods(false) }
t { Class.new { private :nope } }
t { Class.new { def self.a = 1; private_class_method :a, :new }.new }
t { Module.new { def a = 1; module_function :a; module_function; def b = 2 }.then { [it.a, it.b, it.private_instance_methods.sort] } }
t { k = Class.new(C) { define_method(:c) { |x = 1| [x, super()] }; alias_method :f, :c }; [k.new.c, k.new.f(2)] }
t { Class.new { define_method(:a) { |x| return x } }.new.a(1, 2) }
t { Class.new { define_method(:a) } }
t { Class.new { define_method(:a, 1) } }
t { Class.new { define_method(:a, C.instance_method(:d)) } }
t { Class.new { define_method(:x, A.instance_method(:a)); define_method(:y, &:to_s) }.new.then { [it.x, it.y(5)] } }
t { Class.new { define_method(:a) { |*a, k: 1, &b| [a, k, b.call] } }.new.a(1, k: 2) { 3 } }
t { Class.new(C) { undef_method :a }.then { [it.undefined_instance_methods, it.new.respond_to?(:a)] } }
t { Class.new(C) { remove_method :a } }
t { C.undef_method(:nope) }
t { A.alias_method(:x, :nope) }
t { Class.new.freeze.define_method(:a) {} }
t { Module.new.freeze.const_set(:A, 1) }
t { Object.new.freeze.define_singleton_method(:a) {} }
t { k = Class.new; [k.class_eval { |x| def a = 1; x == self }, k.class_exec(2) { it }, k.new.a] }
t { Class.new { include C } }
t { A.include(B) }
module Hooks
  %i[included extended prepended method_added method_removed method_undefined const_added singleton_method_added].each do |hook|
    define_singleton_method(hook) { |x| puts "#{hook} #{x.is_a?(Symbol) ? x : x.class}" }
  end
  def a = 1
  alias b a
  remove_method :b
  undef a
  K = 1
end
t { Class.new { include Hooks; extend Hooks; prepend Hooks }.class }
t { k = Class.new { def self.inherited(sub) = puts("inherited") }; a = Class.new(k) { puts "body" }; k.subclasses == [a] }
t { [D.superclass, BasicObject.superclass, D.singleton_class.superclass, C.singleton_class.attached_object, C.allocate.class, Class.class] }
t { C.attached_object }
t { Class.new(1) }
t { Class.new(A) }
t { Class.new(Class) }
t { C.singleton_class.new }
t { A.new }
t { Integer.allocate }
t { k = C.dup; [k.name, k.new.c, k::Y, k.superclass] }
t { Class.new(Module) { def initialize(n) = define_method(n) { n } }.new(:hi).then { |m| Object.new.extend(m).hi } }
module Outer; module Mid; NESTING = Module.nesting; end; end
t { Outer::Mid::NESTING }
