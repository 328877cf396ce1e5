# Makes calls and prints one line for each. Both interpreters run this file,
# after the definitions of VALUES, so it is plain Ruby.
Pair = Struct.new(:a, :b)
Point = Data.define(:a, :b)

class Thing
  attr_reader :value
  def initialize(value = nil) = @value = value
  def to_s = "thing"
  def inspect = "#<#{self.class}>"
end
class AsInt < Thing; alias to_int value; end
class AsStr < Thing; alias to_str value; end
class AsAry < Thing; alias to_ary value; end
class AsHash < Thing; alias to_hash value; end

class AsFloat < Thing; alias to_f value; end

class Text < String; end
class List < Array; end
class Table < Hash; end
class Bag < Set; end
class Span < Range; end
class Pattern < Regexp; end
class Moment < Time; end

class Rank < Thing
  include Comparable
  def <=>(other) = Rank === other ? value <=> other.value : nil
  def succ = Rank.new(value + 1)
  def inspect = "#<Rank #{value}>"
end

class Amount < Numeric
  attr_reader :value
  def initialize(value) = @value = value
  def coerce(other) = [other, value]
  def to_f = value.to_f
  def to_i = value.to_i
  def to_s = "amount"
  def inspect = "#<Amount #{value}>"
  %i[+ - * / <=> < >].each { |name| define_method(name) { |other| value.send(name, other) } }
end

class Zone < Thing
  def utc_to_local(time) = time + value
  def local_to_utc(time) = time - value
  def abbr(_) = "ZT"
end

class Coercing < Thing
  def coerce(other) = [other, value]
end

class Each < Thing
  include Enumerable
  def initialize(*rows) = super(rows)
  def each(*) = value.each { |row| yield(*row) } && self
end

MOST_DEPTH = 5
MOST_ITEMS = 12 # taken from an enumerator, which may be endless
MOST_YIELDS = 40

def attempt
  yield
rescue StandardError, NotImplementedError => e
  "!#{e.class} «#{plain(e.message)}»"
end

# plain is text in ASCII on one line, without addresses.
def plain(text) = text.b.inspect[1..-2].gsub(/0x\h{8,}( [-\w.]+:\d+)?/, "0x")

def show_all(values, depth) = values.map { |v| show(v, depth + 1) }.join(", ")

def marks(v, usual) = "#{"frozen " if v.frozen?}#{v.class if v.class != usual}"

# show is like inspect, but also tells subclasses, encodings, defaults and enumerators apart.
def show(v, depth = 0)
  return "..." if depth > MOST_DEPTH
  case v
  when String then "#{marks(v, String)}\"#{plain(v)}\"#{"@#{v.encoding}" if v.encoding != Encoding::UTF_8}"
  when Array then "#{marks(v, Array)}[#{show_all(v, depth)}]"
  when Hash then "#{marks(v, Hash)}{#{show_all(v.to_a, depth)}#{" default" if v.default || v.default_proc}#{" identity" if v.compare_by_identity?}}"
  when Set, Struct then "#{marks(v, nil)}[#{show_all(v.to_a, depth)}]"
  when Range, Regexp then marks(v, nil) + plain(v.inspect)
  when Time then "#{marks(v, nil)} #{v.inspect} #{v.zone.inspect}"
  when Proc then v.lambda? ? "lambda" : "proc"
  when Enumerator then depth > 0 ? v.class.name : "#{v.class}(#{attempt { show(v.size, 1) }})#{attempt { show(v.first(MOST_ITEMS), 1) }}"
  else plain(v.inspect)
  end
end

WARNINGS = []
$stderr = Class.new { def write(*texts) = WARNINGS << texts.join[/warning: (.*)/, 1] }.new

# watch is a block like body, which notes what it is given.
def watch(body, yields)
  note = proc do |given|
    throw :enough, "endless" if yields.size == MOST_YIELDS
    yields << show(given)
    body.call(*given)
  end
  return proc { |*given| note.call(given) } unless body.lambda?
  body.arity == 1 ? ->(a) { note.call([a]) } : ->(a, b) { note.call([a, b]) }
end

def outcome(receiver, name, arguments, keywords, body)
  yields = []
  block = body && watch(body, yields)
  match = nil
  WARNINGS.clear
  result = catch(:enough) do
    attempt do
      value = receiver.public_send(name, *arguments, **keywords, &block)
      match = $~
      value.equal?(receiver) && !value.frozen? ? "self" : show(value)
    end
  end
  [result, yields.join, show_all([receiver, *arguments], 0), show(match && [match.pre_match, *match]), plain(WARNINGS.uniq.join)].join("\t")
end

# A call is the method's name, then places in VALUES, with -1 for none.
def perform(call)
  name, receiver, keywords, block, *arguments = call
  outcome(VALUES[receiver].call, name, arguments.map { |i| VALUES[i].call },
          keywords < 0 ? {} : VALUES[keywords].call, block < 0 ? nil : VALUES[block].call)
end
