def t
  puts yield.inspect.gsub(/0x\h+/, "0x")
rescue Exception => e
  puts "#{e.class}: #{e.message}".gsub(/0x\h+/, "0x")
end
class Custom < StandardError; def initialize(msg = "custom", code: 0) = (super(msg); @code = code); attr_reader :code; end
def caught = begin; yield; rescue Exception => e; e; end
t { raise }
t { raise "text" }
t { raise Custom }
t { raise Custom, "given" }
t { caught { raise Custom, code: 3 }.code }
t { raise Custom.new("a"), "b" }
t { raise 1 }
t { raise String }
t { raise "a", "b" }
t { raise nil }
t { raise Custom, "a", [], 1 }
t { raise cause: nil }
t { raise "a", cause: 1 }
t { raise Object.new.tap { def it.exception(*) = 1 } }
t { raise Object.new.tap { def it.exception(m = "duck") = IOError.new(m) } }
t { caught { raise "a", cause: IOError.new("why") }.cause }
t { caught { begin; raise "a"; rescue; raise "b", cause: nil; end }.cause }
t { caught { begin; raise "a"; rescue => e; raise e; end }.cause }
t { caught { raise Custom, "a", ["x:1"] }.then { [it.backtrace, it.backtrace_locations] } }
t { caught { raise "a" }.then { [it.backtrace, it.backtrace.equal?(it.backtrace), it.backtrace_locations[0].lineno] } }
t { caught { [1].each { Integer("z") } }.backtrace.take(3) }
t { caught { raise "a" }.then { [it.set_backtrace("a"), it.set_backtrace(nil), it.backtrace] } }
t { RuntimeError.new.set_backtrace([1]) }
t { [RuntimeError.new, RuntimeError.new(""), RuntimeError.new("a\nb"), RuntimeError.new(:sym), RuntimeError.new.backtrace, RuntimeError.exception("x")] }
t { e = RuntimeError.new("a"); [e.exception.equal?(e), e.exception("b"), e == RuntimeError.new("a"), e == IOError.new("a"), e.dup.message] }
t { [RuntimeError.new("a\nb").detailed_message, RuntimeError.new("").detailed_message, IOError.new("").detailed_message, Class.new(IOError).new("a").detailed_message] }
t { [RuntimeError.new("a\nb\n").detailed_message, RuntimeError.new("a\n").detailed_message, RuntimeError.new("a\nb").detailed_message(highlight: true)] }
t { RuntimeError.new("a").full_message(highlight: false) }
t { caught { raise IOError, "a\nb", %w[x y z] }.then { [it.full_message(highlight: false), it.full_message(highlight: true), it.full_message(highlight: false, order: :bottom)] } }
t { caught { begin; raise IOError, "a", %w[x]; rescue; raise TypeError, "b", %w[y z]; end }.full_message(highlight: false) }
t { RuntimeError.new.full_message(order: :sideways) }
t { RuntimeError.new.full_message(highlight: 1) }
t { Class.new(StandardError) { def to_s = "own" }.new.message }
t { caught { 1.nope(2) }.then { [it.name, it.receiver, it.args] } }
t { caught { Nope }.then { [it.name, it.receiver] } }
t { [NameError.new("a", :b).name, NameError.new("a", receiver: 1).receiver, NoMethodError.new("a", :b, [1]).args] }
t { NameError.new.receiver }
t { caught { { a: 1 }.fetch(:b) }.then { [it.key, it.receiver] } }
t { [KeyError.new("a", key: 1).key, KeyError.new.message] }
t { KeyError.new.key }
t { caught { :a.instance_variable_set(:@a, 1) }.receiver }
t { [SystemExit.new.status, SystemExit.new(false, "a").status, SystemExit.new("a").message, SystemExit.new(2).message, StopIteration.new.result] }
t { [Errno::ENOENT.new, Errno::ENOENT.new("a"), Errno::EACCES.new("a", "f"), Errno::ENOENT::Errno, Errno::EPIPE.new.errno] }
t { [SystemCallError.new("a", 2), SystemCallError.new(13), SystemCallError.new("a"), SystemCallError.new("a", 9999), SystemCallError === Errno::EIO.new] }
t { [Interrupt.new, Interrupt.new.signo, SignalException.new("TERM"), SignalException.new(2).signm] }
t { begin; raise "a"; rescue; [$!, $@.class]; end }
t { begin; raise "a"; rescue 1; end }
t { begin; raise "a"; rescue Module.new { def self.===(e) = e.message == "a" }; :matched; end }
def endless = endless
t { endless }

earlier = (raise "earlier" rescue $!)
p((raise "later" rescue (raise earlier rescue $!.cause)))
p((raise RuntimeError, "a", nil rescue $!.backtrace.class))
def needs_block = yield
p((needs_block rescue $!.reason))
def earlier.marked = true
p earlier.exception("copy").respond_to?(:marked), SyntaxError.new.message
