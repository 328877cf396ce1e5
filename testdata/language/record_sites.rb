# A call site that makes records stays right as their classes differ and change.
Plain = Struct.new(:a, :b)
Named = Struct.new(:a, :b, keyword_init: true)
Placed = Struct.new(:a, :b, keyword_init: false)
Longer = Struct.new(:a, :b, :c)
Fixed = Data.define(:a, :b)
Reversed = Data.define(:b, :a)
class Child < Fixed; end
class Checked < Fixed
  def initialize(a:, b:) = super(a: a * 10, b:)
end
class Own < Plain
  def self.new(*, **) = :own
end

def make(kind)
  [-> { kind.new(1, 2) }, -> { kind.new(a: 1, b: 2) }, -> { kind[1, 2] }].map do |attempt|
    record = attempt.call
    [record, record.frozen?, record.instance_variables]
  rescue ArgumentError => e
    e.message
  end
end

2.times { [Plain, Named, Placed, Longer, Fixed, Reversed, Child, Checked, Own].each { p make(it) } }
Plain.define_method(:initialize) { |*| super(:changed) }
p make(Plain)

# A string literal after << or + is the receiver's own to keep and change.
class Keeper
  def <<(text) = text << "!"
  def +(text) = text << "?"
end
2.times do
  list = [1, 2, 3].tap(&:pop)
  list << "a"
  list.last << "b"
  p list, Keeper.new << "a", Keeper.new + "a", (+"" << "a") << "b", ("" + "a") << "b"
end

# An index is evaluated before the value, which may assign it.
list, i = [0, 0], 0
list[i] = (i += 1)
p list, (list[i] = i), [i <= 1, i > 1, i >= 1, i < 1, i != 1, 32_767 <= i, i <= 32_767, i > -32_768]
p [-7, -6, 0, 7].map { |n| [n % 3, n / 3, n % (i + 2), n / (i + 2), n * 2**61, "#{n}#{10**9 - n}"] }

# One lookup meets hashes whose keys lie in different places, or have gone.
key, twin = Object.new, Class.new { def hash = 1; def eql?(_) = true }
rows = [{a: 1, b: 2}, {b: 3}, {c: 0, a: 4, b: 5}.tap { it.delete(:a) }, {"a" => 6, "b" => 7}, {"b" => 8}, {"b" => 9}.compare_by_identity,
        Hash.new { |_, k| k }, {key => 10, twin.new => 11}]
2.times { p rows.map { |row| [row[:b], row["b"], row.key?(key) && row[key], row.key?(twin.new)] } }
