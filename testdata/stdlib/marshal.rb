require "bigdecimal"
require "csv"
require "date"
require "delegate"
require "ostruct"
require "stringio"
require "uri"

Pair = Struct.new(:a, :b)
Point = Data.define(:x)
class List < Array; end
class Word < String; end
module Mark; end

class Account
  attr_reader :owner, :log
  def initialize(owner) = (@owner, @log = owner, [owner])
  def ==(other) = owner == other.owner
end

class Packed
  attr_reader :n
  def initialize(n) = @n = n
  def _dump(_level) = n.to_s
  def self._load(text) = new(text.to_i)
  def ==(other) = n == other.n
end

class Parted < Packed
  def marshal_dump = [n]
  def marshal_load(parts) = @n = parts[0]
end

shared = "s"
[
  nil, true, false, 0, 1, -1, 122, 123, -123, -124, 255, 256, -256, -257, 65_536, 2**30 - 1, 2**30, -2**30, -2**30 - 1, 2**64, -2**70,
  [1.5, 1.5, 100.0, 123.0, 1e20, 1e-5, 0.0001, -0.0, 0.0, 1.2345678901234568e17, Float::INFINITY],
  "", "é", "a".b, "a".encode("US-ASCII"), ["é".encode("ISO-8859-1")] * 2, :a, :é, [:a, :a, :b], [shared, shared, "s"],
  { a: 1, "b" => [2] }, Hash.new(1), {}.compare_by_identity, 1..2, ("a"..."c"), (1..), 3r, Complex(1, 2), /a/i, /é/,
  Pair.new(1, "x"), Point.new(1), List[1], Word.new("w"), [].extend(Mark), String, Mark, File::Stat, Set[1, 2], Pathname("a"),
  Account.new("ann"), Packed.new(7), Parted.new(8), RuntimeError.new("x"), Errno::ENOENT.new, Encoding::UTF_8,
  Time.utc(2020, 1, 2, 3, 4, 5, 123_456.789r), Time.new(2020, 1, 2, 3, 4, 5, "+02:00"), Time.utc(1800), Time.at(5),
  Date.new(2020, 1, 2), DateTime.new(2020, 1, 2, 1, 4, 5.5r, "+02:00"), OpenStruct.new(a: 1),
  Gem::Version.new("1.2"), SimpleDelegator.new(1)
].each do |object|
  bytes = Marshal.dump(object)
  copy = Marshal.load(bytes)
  p [bytes, copy == object, copy.class == object.class, Exception === copy || Marshal.dump(copy) == bytes]
end

def copy(object) = Marshal.load(Marshal.dump(object))

p copy(BigDecimal("1.5")), copy(URI("https://u:p@example.com/a?b#c")), copy(Float::NAN), copy(Point.new(1)).frozen?
table = copy(CSV.parse("a,b\n1,2\n", headers: true))
p table.to_a, table[0]["b"]
loop_ = [1]
loop_ << loop_ << { self: loop_ }
again = copy(loop_)
p again, again[1].equal?(again), again[2][:self].equal?(again)
account = copy(Account.new("bo"))
p account.owner.equal?(account.log[0])
error = copy((raise KeyError.new("gone", key: 1) rescue $!))
p error, error.key, error.backtrace.size
p Marshal.load(Marshal.dump([["a"], { "k" => "v" }]), freeze: true).then { [it.frozen?, it[0][0].frozen?, it[1]["k"].frozen?] }
p Marshal.load(Marshal.dump([1, [2]]), ->(item) { item.is_a?(Integer) ? item * 10 : item })

File.open("two.bin", "wb") { |file| Marshal.dump(Marshal.dump(1, file).class, file) }
File.open("two.bin", "rb") { |file| p Marshal.load(file), Marshal.load(file), (Marshal.load(file) rescue $!) }
p Marshal.load(StringIO.new(Marshal.dump("é")))

single = Object.new
def single.x = 1
[proc {}, $stdout, Hash.new {}, "a".match(/a/), [1].each, single, single.singleton_class, StringIO.new].each do |object|
  Marshal.dump(object)
rescue TypeError => e
  puts e.message
end
p((Marshal.dump(Class.new.new) rescue $!.message[0, 26]), (Marshal.dump([[[1]]], 2) rescue $!))
["", "\4\b", "\3\0x", "\4\bx", "\4\bo:\6X\0", "\4\b@\6", "\4\b;\0", "\4\bc\tMark", "\4\bm\tList", "\4\b[\7i\6", "\4\bS:\tPair\6:\6a0", 1].each do |bytes|
  Marshal.load(bytes)
rescue ArgumentError, TypeError => e
  p e
end
