def t
  puts yield.inspect.gsub(/0x\h+/, "0x")
rescue Exception => e
  puts "#{e.class}: #{e.message}".gsub(/0x\h+/, "0x")
end
class Sample
  def all(a, (b, c), d = 1, *e, f, g: 1, h:, **i, &j) = 1
  def none = 1
  def forward(...) = 1
  def anonymous(*, **, &) = 1
  def no_keys(a, **nil) = 1
  def add(a, b = 2, c = 3) = a + b + c
  def keys(a, k: 1) = 1
  def needs(a, b = 1, k:) = 1
  alias plus add
  attr_accessor :v
  def self.make = new
  def inspect = "sample"
  def respond_to_missing?(name, _) = name == :ghost
  def method_missing(name, *args) = name == :ghost ? args : super
  private def hidden = 1
end
class Sub < Sample; def none = 2; end
S = Sample.new
t { %i[all none forward anonymous no_keys keys needs v v= ghost].each { m = S.method(it); p [m.arity, m.parameters] }.size }
t { %i[all forward anonymous no_keys plus].each { puts S.method(it).inspect }.size }
t { [Sub.new.method(:add), Sample.method(:make), Sub.method(:make), Sub.instance_method(:add), S.method(:itself), [].method(:push), String.method(:name)] }
t { m = S.method(:plus); [m.name, m.original_name, m.owner, m.receiver, m.source_location, m == S.method(:add), m.unbind.class] }
t { [S.method(:add).call(1), S.method(:add)[1, 1], [1, 2].map(&S.method(:add)), S.method(:ghost).call(1), S.method(:add).to_proc.lambda?] }
t { S.method(:nope) }
t { S.public_method(:hidden) }
t { S.singleton_method(:none) }
t { Sample.instance_method(:nope) }
t { Sample.public_instance_method(:hidden) }
t { m = Sub.new.method(:none); [m.super_method.call, m.super_method.owner, m.super_method.super_method] }
t { u = Sample.instance_method(:none); [u.bind(Sub.new).call, u.bind_call(S), u == Sample.instance_method(:none)] }
t { Sample.instance_method(:none).bind(1) }
t { Kernel.instance_method(:class).bind_call(BasicObject.new) }
t { [S.method(:add).curry[1], S.method(:add).curry(3)[1][1][1], (S.method(:add) >> :to_s.to_proc).call(1), (S.method(:add) << ->(x) { x * 2 }).call(1)] }
t { [proc {}, proc { || }, proc { |a| }, proc { |a,| }, proc { |a, b = 1| }, proc { |a = 1| }, proc { |*a| }, proc { |a, *b, c| }, proc { |k:| }, proc { |k: 1| }, proc { |a, k: 1| }, proc { |a = 1, k:| }, proc { |*a, k:| }, proc { it }, proc { _2 }, proc { |**k| }].map(&:arity) }
t { [-> {}, ->(a = 1) {}, ->(a, b = 1) {}, ->(k: 1) {}, ->(a, k:) {}, ->(a = 1, k:) {}, ->(&b) {}, -> { it }, :a.to_proc].map(&:arity) }
t { [proc { |a, b = 1, *c, k:, &d| }.parameters, proc { |a| }.parameters(lambda: true), proc { it }.parameters, -> { it }.parameters, proc { _1 }.parameters, :a.to_proc.parameters] }
t { [proc {}, -> {}, :a.to_proc, proc {}.source_location] }
t { f = proc { |a, b| [a, b] }; [f.call(1), f.([1, 2]), f[1, 2, 3], f.yield(1), f === 1, f.to_proc.equal?(f), f == f.dup, f == proc {}] }
t { [proc { |a, k: 1| [a, k] }.call([1, 2]), proc { |a = 5| a }.call([1, 2]), proc { |*a| a }.call([1, 2]), proc { |a = 5, b = 6| [a, b] }.call([1, 2]), proc { |*a, k: 1| a }.call([1, 2]), proc { |a, **k| a }.call([1, 2]), proc { |*a, b| [a, b] }.call([1, 2])] }
t { ->(a, b) {}.call([1, 2]) }
t { [[1, 2]].each(&->(a, b) {}) }
t { f = ->(a, b, c) { a + b + c }; [f.curry[1][2][3], f.curry[1, 2][3], f.curry.lambda?, f.curry.arity, proc { |a, b| [a, b] }.curry(3)[1][2][3], -> { 1 }.curry] }
t { ->(a) {}.curry(2) }
t { f, g = ->(x) { x + 1 }, proc { |x| x * 2 }; [(f >> g)[1], (f << g)[1], (f >> g).lambda?, (g >> f).lambda?, (f << g).lambda?, (g << f).lambda?] }
t { proc {} >> 1 }
t { Proc.new }
t { Class.new(Proc) { def initialize(a) = @a = a; attr_reader :a }.new(1) { 2 }.then { [it.a, it.call] } }
t { proc { |&b| b.call }.call { 1 } }
